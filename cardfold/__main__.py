import sys
from pathlib import Path

if __name__ == "__main__":
    # `python -m` puts the current folder first, where a user's files would be run as our modules.
    if not sys.flags.safe_path and Path(sys.path[0]) != Path(__file__).parents[1]:
        sys.path.append(sys.path.pop(0))

    from cardfold.cli import main

    main(prog_name="cardfold")
