"""`cardfold analyse`."""

import json

import click

from cardfold.engine.errors import Problem


@click.command()
@click.argument("source", metavar="FILE")
@click.option("--deal", metavar="N", help="Which record, in a file with one on each line.")
@click.option("--json", "as_json", is_flag=True, help="Print every move's options and chances.")
def analyse(source: str, deal: str | None, as_json: bool) -> None:
    """Say where a game was won and lost. Needs no server.

    FILE is a record, which may be cut short, or - for standard input.

    \b
    Examples:
      cardfold analyse record.json
      cardfold analyse records.ndjson --deal 3 --json
    """
    from cardfold.analysis import judge, to_judge
    from cardfold.cli.commentary import commentary
    from cardfold.cli.records import read_record
    from cardfold.input.fields import whole_number

    file = read_record(source, deal)
    try:
        record = to_judge(file.value)
        if deal is not None and whole_number(deal) != record.deal:
            raise click.ClickException(f"{source} has only deal {record.deal}.")
        moves = list(judge(record))
    except Problem as problem:
        raise file.blame(problem) from None
    print(json.dumps({"moves": moves}) if as_json else "\n".join(commentary(record, moves)))
