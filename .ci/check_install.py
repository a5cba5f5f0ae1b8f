"""In a fresh environment, run the Procfile on the requirements alone, and then a wheel.

The wheel is built from this repository's git URL, and used outside the checkout.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from tests.client import Api  # noqa: E402
from tests.servers import RedisServer, procfile, serving  # noqa: E402

with tempfile.TemporaryDirectory() as temporary:
    folder = Path(temporary)
    venv = folder / "venv"
    pip = [venv / "bin" / "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([*pip, "install", "-r", ROOT / "requirements.txt"], check=True)
    with RedisServer(folder / "redis") as redis, procfile(folder, redis.url, venv / "bin") as url:
        assert Api(url).create(players=["human", "greedy", "random"]).play().view()["result"]
    print("The Procfile works with only requirements.txt installed")

    subprocess.run([*pip, "wheel", "--no-deps", "-w", folder, f"git+{ROOT.as_uri()}"], check=True)
    (wheel,) = folder.glob("*.whl")
    subprocess.run([*pip, "install", "-c", ROOT / "requirements.txt", wheel], check=True)
    installed = {path: path.stat().st_mtime_ns for path in venv.rglob("*") if path.is_file()}

    command, cache = venv / "bin" / "cardfold", folder / "cache"
    with serving(folder, command=command, XDG_CACHE_HOME=cache, PYTHONPATH="") as served:
        api = Api(served.url)
        assert api.create(players=["human", "greedy", "random"]).play().view()["result"]
        assert api.simulate(game="war", players=2, games=1_000)["games_done"] == 1_000
        for page in (ROOT / "service" / "web").rglob("*.*"):
            address = page.relative_to(ROOT / "service").as_posix()
            assert api.get(f"/{address}").content == page.read_bytes(), address
        assert api.get("/").status == api.get("/docs").status == 200

    assert installed == {
        path: path.stat().st_mtime_ns for path in venv.rglob("*") if path.is_file()
    }
    print(f"{wheel.name} works outside the checkout, and writes nothing into its installation")
