"""The private Redis: whose it is, who can read it, and how it meets the limits of its machine."""

import json
import os
import re
import shutil
import stat
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from redis import Redis

from cardfold import machine
from cardfold.engine.errors import Unusable
from service.launch.private_redis import default_limit, private_redis
from service.settings import from_environment
from tests.client import Api
from tests.command.helpers import EXPORT
from tests.helpers import cardfold
from tests.servers import CARDFOLD, Process, environment, program, serving, until

pytestmark = pytest.mark.slow
WEB_ONLY = ("--web-workers", 1, "--bot-workers", 0, "--simulation-workers", 0)
WAR = {"game": "war", "players": 2}
MB = 2**20


def on(data_dir, *arguments):
    return cardfold(*arguments, "--data-dir", data_dir, env={"REDIS_URL": None})


def ids(export):
    return {json.loads(line)["id"] for line in export.splitlines()}


def limit_of(url):
    with Redis.from_url(url) as redis:
        return redis.info("memory")["maxmemory"]


@pytest.mark.parametrize(
    "name", ["short", "long name" * 15], ids=["short", "too long for a socket"]
)
def test_a_copy_of_a_data_directory_is_a_store_of_its_own(tmp_path, name):
    (folder := tmp_path / name).mkdir()
    with serving(folder, *WEB_ONLY) as killed:
        game = Api(killed.url).create()
    subprocess.run(["cp", "-a", folder / "data", tmp_path / "copy"], check=True)
    with serving(folder, *WEB_ONLY):
        shutil.copy(folder / "data/redis.url", tmp_path / "copy")  # as a copy of a live one has it
        assert on(tmp_path / "copy", "import", EXPORT).exit_code == 0
        assert ids(on(folder / "data", "export").stdout) == {game.id}
        assert ids(on(tmp_path / "copy", "export").stdout) == {game.id} | ids(EXPORT.read_text())


@pytest.mark.parametrize("shared", [False, True])
def test_other_users_can_read_nothing_of_an_existing_directory(tmp_path, shared):
    def open_to_others():
        paths = (data, *data.rglob("*"))
        return {p.name for p in paths if stat.S_IMODE(p.stat().st_mode) & 0o077} - {"redis.url"}

    on(data := tmp_path / "data", "import", EXPORT)
    if shared:
        (data / "notes").touch()
    subprocess.run(["chmod", "-R", "a+rX", data], check=True)
    with private_redis(data, None) as private, Redis.from_url(private.url) as redis:
        redis.bgrewriteaof()  # which makes new files
        until(lambda: list(data.glob("appendonlydir/*.2.base.*")))
        until(lambda: not list(data.glob("appendonlydir/*.1.*")))
        assert open_to_others() == ({"data", "notes"} if shared else set())


def test_fakeredis_is_closed_to_other_users(tmp_path):
    with serving(tmp_path, *WEB_ONLY, "--in-memory") as served:
        sockets = [one for member in served.family() for one in member.net_connections("all")]
        ports = {one.laddr.port for one in sockets if one.status == "LISTEN"}
        assert ports == {int(served.url.rpartition(":")[2])}
        (path,) = {one.laddr for one in sockets if "redis.sock" in one.laddr}
        assert not Path(path).stat().st_mode & 0o077


def test_the_memory_limit_refuses_new_games_and_outlasts_a_restart(tmp_path):
    with serving(tmp_path, *WEB_ONLY, CARDFOLD_REDIS_MEMORY="16 MB") as served:
        api, url = Api(served.url), (tmp_path / "data/redis.url").read_text()
        game = api.create()
        with Redis.from_url(url) as redis:
            while redis.info("memory")["used_memory"] < 14.7 * MB:
                redis.set(os.urandom(8), os.urandom(10_000))
            api.post("/v1/games", WAR).refused(503, "storage_full")
            game.play(moves=2)
            psutil.Process(redis.info("server")["process_id"]).kill()
        until(lambda: "restarting" in served.log.read_text() and limit_of(url) == 16 * MB)


def test_the_default_limit_follows_the_machine_and_leaves_room(tmp_path, monkeypatch):
    with private_redis(tmp_path, None) as private, Redis.from_url(private.url) as redis:
        assert limit_of(private.url) == machine.memory() // 2
        redis.setrange("stored", 40 * MB, "x")
    monkeypatch.setattr(machine, "memory", lambda: 64 * MB)
    with private_redis(tmp_path, None) as private:
        assert 104 * MB < limit_of(private.url) < 130 * MB
    assert default_limit(4_000 * MB) == 5_000 * MB


def test_sizes_as_people_write_them():
    def read(text):
        return from_environment({"CARDFOLD_REDIS_MEMORY": text}).redis_memory

    sizes = {"512mb": 512 * MB, "1.5 G": 1536 * MB, "8Mi": 8 * MB, "8388608": 8 * MB, "0": 0}
    assert {text: read(text) for text in sizes} == sizes
    for text in ("512", "lots", "-1gb"):
        with pytest.raises(Unusable, match="CARDFOLD_REDIS_MEMORY: Must be a size like"):
            read(text)


def test_the_repair_that_it_prints_mends_a_zero_filled_end(tmp_path):
    on(data := tmp_path / "my data", "import", EXPORT)
    with next(data.glob("appendonlydir/*.incr.aof")).open("ab") as file:
        file.write(bytes(4096))
    command = [CARDFOLD, "serve", "--port", "0", "--data-dir", data]
    # As `make run` has it: a link to the server on its PATH, and no Redis on the user's.
    (tmp_path / "redis-server").symlink_to(program("redis-server"))
    env = environment() | {"PATH": str(tmp_path)}
    ran = subprocess.run(command, env=env, capture_output=True, text=True, timeout=30)
    assert ran.returncode == 1
    repair = re.search("`(.*?)`", ran.stderr)[1]
    subprocess.run(repair, shell=True, env=env, input=b"y\n", check=True)
    assert on(data, "export").stdout == EXPORT.read_text()


class SmallDisk(Process):
    """16 MB at `path`, for those who `enter` the mount namespace that this process holds."""

    def __init__(self, folder):
        self.path = folder / "data"
        self.path.mkdir()
        script = 'mount -t tmpfs -o size=16m small "$0" && echo mounted && exec sleep 600'
        super().__init__([program("unshare"), "-rm", "sh", "-c", script, self.path], folder / "log")
        if "mounted" not in (said := until(self.log.read_text)):
            pytest.skip(f"this machine lets no user mount a tmpfs: {said}")
        self.enter = [
            program("nsenter"),
            "-t",
            self.child.pid,
            "-U",
            "-m",
            "--preserve-credentials",
        ]
        self.filler = Path(f"/proc/{self.child.pid}/root{self.path}", "filler")

    def leave_free(self, size):
        disk = shutil.disk_usage(self.filler.parent)
        assert disk.total == 16 * MB
        with suppress(OSError), self.filler.open("ab") as filler:
            filler.write(bytes(disk.free - size))

    def export(self, file):
        command = map(str, [*self.enter, CARDFOLD, "export", file, "--data-dir", self.path])
        subprocess.run(list(command), env=environment(), check=True, timeout=60)
        return {game["id"]: game for game in map(json.loads, file.read_text().splitlines())}


def test_a_disk_that_fills_up_is_named_loses_nothing_and_can_be_exported(tmp_path):
    def move(game):
        seat = game.view()["to_move"][0]
        return game.post("/moves", game.legal(seat), seat)

    flags = ("--web-workers", 1, "--simulation-workers", 0)
    with SmallDisk(tmp_path) as disk:
        with serving(tmp_path, *flags, within=disk.enter) as served:
            api = Api(served.url)
            game = api.create()
            disk.leave_free(MB)
            api.post("/v1/games", WAR).refused(503, "storage_full")
            assert api.get("/health").ok["status"] == "storage_full"
            seq = move(game).ok["seq"]

            disk.leave_free(0)
            with suppress(AssertionError):  # the file's last block may have room for a few
                while True:
                    seq = move(game).ok["seq"]
            until(lambda: "no space is left" in served.log.read_text() and game.get().status == 200)
            assert (move(game).status, game.view()["seq"]) == (503, seq)
            api.post("/v1/games", WAR).refused(503, "storage_full")
            assert len(disk.export(tmp_path / "live")[game.id]["events"]) == seq
            assert served.log.read_text().count("Redis ended") == 1

        assert len(disk.export(tmp_path / "stopped")[game.id]["events"]) == seq
        with serving(tmp_path, *WEB_ONLY, within=disk.enter) as served:
            game.api = Api(served.url)
            assert game.view()["seq"] == seq
            disk.filler.unlink()
            until(lambda: game.api.post("/v1/games", WAR).status == 201)
            assert game.api.get("/health").ok["durable"]
            seq = move(game).ok["seq"]
        assert len(disk.export(tmp_path / "mended")[game.id]["events"]) == seq
