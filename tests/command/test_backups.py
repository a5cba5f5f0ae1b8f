"""An export never costs the last good one, and an import takes all that can be taken."""

import bz2
import gzip
import json
import re
import resource
import subprocess

import pytest

from service import keys
from service.games import archive
from tests.command.helpers import EXPORT, GAMES, ndjson
from tests.helpers import cardfold
from tests.servers import CARDFOLD, RedisServer, environment, program
from tests.store.finished import expire_all, finish

LINES = EXPORT.read_bytes().splitlines(keepends=True)
LONGEST = max(GAMES, key=lambda game: len(game["events"]))


@pytest.fixture
def run(redis_url):
    return lambda *arguments, **more: cardfold(*arguments, env={"REDIS_URL": redis_url}, **more)


@pytest.fixture
def backup(tmp_path):
    """An earlier export, which must outlast the test, with nothing left beside it."""
    (file := tmp_path / "backups" / "games.ndjson").parent.mkdir()
    file.write_bytes(LINES[0])
    yield file
    assert (file.read_bytes(), list(file.parent.iterdir())) == (LINES[0], [file])


def test_a_folder_without_a_store_is_left_alone_and_so_is_the_backup(tmp_path, backup):
    (folder := tmp_path / "empty").mkdir()
    ran = cardfold("export", backup, "--data-dir", folder, env={"REDIS_URL": None})
    assert (ran.exit_code, "There is no store" in ran.stderr) == (1, True)
    assert not list(folder.iterdir())


def test_an_empty_store_replaces_no_backup(run, backup, tmp_path):
    ran = run("export", backup)
    assert (ran.exit_code, "left as it was" in ran.stderr) == (1, True)
    assert [run("export", tmp_path / "first").exit_code for _ in range(2)] == [0, 0]


def refused(ran, file, before):
    """The games that went beside a backup, which is as it was."""
    (beside,) = set(file.parent.iterdir()) - {file}
    assert (ran.exit_code, file.read_bytes(), str(beside) in ran.stderr) == (1, before, True)
    assert not beside.stat().st_mode & 0o077
    return beside.read_bytes().splitlines(keepends=True)


@pytest.mark.parametrize("stored", [LINES[:1], LINES[1:]], ids=["one", "all but one"])
def test_another_store_replaces_no_backup_of_games_that_it_lacks(run, tmp_path, stored):
    (file := tmp_path / "games.ndjson").write_bytes(EXPORT.read_bytes())
    run("import", input=b"".join(stored))
    assert refused(run("export", file), file, EXPORT.read_bytes()) == stored
    assert run("export", file).exit_code == 1  # nor does asking twice
    assert len(list(tmp_path.iterdir())) == 3


def test_nor_does_the_same_store_once_a_game_is_damaged(run, store, tmp_path):
    run("import", EXPORT)
    run("export", file := tmp_path / "games.ndjson")
    store.redis.xdel(keys.game(LONGEST["id"], "events"), "0-5")
    assert len(refused(ran := run("export", file), file, EXPORT.read_bytes())) == 5
    assert f"{LONGEST['id']}, cannot be read" in ran.stderr


@pytest.mark.parametrize("loss", ["a game", "moves", "a shard"])
def test_nor_does_one_that_has_gone_back_in_time(run, api, store, tmp_path, loss):
    game = api.create()
    copy = {name: store.redis.dump(name) for name in store.redis.keys("*")}
    game = api.create() if loss == "a game" else game.play(moves=1)
    while loss == "a shard" and api.create().id[0] == game.id[0]:
        pass
    run("export", file := tmp_path / "games.ndjson")
    before = file.read_bytes()
    if loss == "a shard":
        store.redis.delete(*store.redis.keys(keys.key(game.id[0], "*")))
    else:
        store.redis.flushall()
        for name, value in copy.items():
            store.redis.restore(name, 0, value)
    assert refused(run("export", file), file, before)


@pytest.mark.parametrize("older", [b"my notes", LINES[0] + b"\xff\xfe{", b"PK\x03\x04"])
def test_a_file_that_cannot_be_compared_is_not_replaced(run, tmp_path, older):
    (file := tmp_path / "games.ndjson").write_bytes(older)
    run("import", EXPORT)
    assert refused(run("export", file), file, older) == LINES


@pytest.mark.parametrize("way", ["exported", "piped", "restored", "saved again"])
def test_games_that_were_deleted_or_have_expired_are_no_reason_to_refuse(
    run, api, store, tmp_path, way
):
    deleted, expired, file = api.create(), finish(api), tmp_path / "games.ndjson"
    run("export", file) if way == "exported" else file.write_text(run("export").stdout)
    if way == "restored":
        store.redis.flushall()
        run("import", file)
    if way == "saved again":
        games = list(map(json.loads, file.read_text().splitlines()))
        file.write_text(json.dumps(games, indent=2), "utf-16")
    kept = api.create()
    assert api.call("DELETE", deleted.path, token=deleted.owner).status == 204
    expire_all(store)
    assert (expired.get().status, run("export", file).exit_code) == (404, 0)
    assert (json.loads(file.read_text())["id"], list(tmp_path.iterdir())) == (kept.id, [file])
    api.call("DELETE", kept.path, token=kept.owner)
    assert (run("export", file).exit_code, file.read_text()) == (0, "")


def test_redis_dies_during_an_export(tmp_path, backup, monkeypatch):
    def export_and_kill(log, game_id, export_game=archive.export_game):
        archived = export_game(log, game_id)
        redis.kill()
        return archived

    with RedisServer(tmp_path / "redis") as redis:
        cardfold("import", EXPORT, env={"REDIS_URL": redis.url})
        monkeypatch.setattr(archive, "export_game", export_and_kill)
        ran = cardfold("export", backup, env={"REDIS_URL": redis.url})
    assert (ran.exit_code, "Redis failed" in ran.stderr) == (1, True)


def test_an_export_runs_out_of_room(run, redis_url, backup):
    run("import", EXPORT)
    ran = subprocess.run(
        [CARDFOLD, "export", backup],
        env=environment(REDIS_URL=redis_url, PYTHONDONTWRITEBYTECODE=1),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5_000, 5_000)),
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, ran.stderr) == (1, "Error: File too large\n")


def rewrite(redis, stream, seq, event):
    entries = redis.xrange(stream)
    entries[seq - 1][1][b"event"] = event
    redis.delete(stream)
    for entry, fields in entries:
        redis.xadd(stream, fields, id=entry)


@pytest.mark.parametrize(
    "damage",
    [
        lambda redis, stream: redis.xdel(stream, "0-1"),
        lambda redis, stream: redis.xdel(stream, "0-5"),
        lambda redis, stream: redis.xdel(stream, f"0-{redis.xlen(stream)}"),
        lambda redis, stream: redis.xtrim(stream, 0, approximate=False),
        lambda redis, stream: rewrite(redis, stream, 5, b"\xff"),
        lambda redis, stream: rewrite(redis, stream, 2, b'{"type": "dealt", "at": 1}'),
        lambda redis, stream: redis.set(stream, "text"),
    ],
    ids=["first", "middle", "last", "all", "garbled", "misshapen", "no stream"],
)
def test_a_damaged_game_is_named_and_the_rest_exported(run, store, tmp_path, damage):
    program("redis-server", "valkey-server")
    run("import", EXPORT)
    damage(store.redis, keys.game(LONGEST["id"], "events"))
    ran = run("export", file := tmp_path / "games")
    named, summary = ran.stderr.splitlines()
    assert (ran.exit_code, summary) == (1, "5 games exported, 1 at fault.")
    assert LONGEST["id"] in named
    exported = list(map(json.loads, file.read_text().splitlines()))
    assert exported == [game for game in GAMES if game is not LONGEST]


def with_event(seq, **changes):
    events = [e | changes if n == seq else e for n, e in enumerate(LONGEST["events"], 1)]
    return ndjson([LONGEST | {"id": "f" * 32, "events": events}]).encode()


@pytest.mark.parametrize("place", [0, 3])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (LINES[0].replace(b"game_created", b"game_cr\xe9ated"), "not UTF-8"),
        (b"[" * 100_000 + b"\n", "no exported game"),
        (b'{"events":' * 100_000 + b"\n", "nests too deep"),
        (b"{\n", "no exported game"),
        (b"null\n", "no exported game"),
        (with_event(1, game="chess"), '"chess" is not loaded'),
        (with_event(1, game=7), "event 1 is"),
        (with_event(1, players=7), "event 1 is"),
        (with_event(1, deal=10**30), "wrong kind"),
        (with_event(3, at=10**30), "event 3 is"),
        (with_event(3, type=None), "event 3 is"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_costs_only_itself(run, place, line, cause):
    ran = run("import", input=b"".join([*LINES[:place], line, *LINES[place:]]))
    assert (ran.exit_code, ran.stdout) == (1, "6 games imported, 0 already here, 1 at fault.\n")
    assert re.fullmatch(f"-, line {place + 1}: .*{cause}.*\n", ran.stderr), ran.stderr
    assert "Error" not in ran.stderr


@pytest.mark.parametrize(
    "saved",
    [
        json.dumps(GAMES, indent=2).encode(),
        json.dumps(GAMES, indent="\t").replace("\n", "\r\n").encode("utf-16"),
        json.dumps(GAMES).encode(),
        "\n".join(json.dumps(game, indent=2) for game in GAMES).encode(),
        b"\n[\n" + b",".join(LINES) + b"]",
        b"".join(b"\xef\xbb\xbf" + line + b"\n" for line in LINES),
    ],
    ids=["indented array", "from Windows", "one line", "through jq", "leading commas", "joined"],
)
def test_an_export_that_was_saved_again_imports_whole(run, saved):
    assert run("import", input=saved).stdout == "6 games imported, 0 already here, 0 at fault.\n"
    assert run("export").stdout == EXPORT.read_text()


@pytest.mark.parametrize("typo", [b'"id": {', b'"id\xff":', b'"id"'])
def test_a_fault_in_an_indented_array_costs_one_game(run, typo):
    first, *rest = GAMES
    created, *events = first["events"]
    braced = first | {"events": [created | {"seed": '}"}{\\'}, *events]}
    text, second = json.dumps([braced, *rest], indent=1).encode(), f' "{rest[0]["id"]}"'.encode()
    ran = run("import", input=text.replace(b'"id":' + second, typo + second))
    assert ran.stdout == "5 games imported, 0 already here, 1 at fault.\n"
    line = text.count(b"\n", 0, text.index(b'"id":' + second)) - 1
    assert ran.stderr.startswith(f"-, line {line}: ")


def test_gzip_is_read_and_another_compression_gets_one_error(run):
    ran = run("import", input=bz2.compress(EXPORT.read_bytes()))
    assert (ran.exit_code, ran.stderr.count("\n"), "compressed" in ran.stderr) == (1, 1, True)
    assert run("import", input=gzip.compress(EXPORT.read_bytes())).exit_code == 0


def test_a_data_directory_that_is_not_used_is_not_passed_over_in_silence(run, tmp_path):
    assert "--data-dir is not used" in run("verify", "--data-dir", tmp_path).stderr
    assert not run("verify").stderr


def test_a_mistyped_file_name_leaves_no_store_behind(tmp_path):
    ran = cardfold(
        "import", tmp_path / "typo", "--data-dir", tmp_path / "data", env={"REDIS_URL": None}
    )
    assert (ran.exit_code, "No such file" in ran.stderr) == (1, True)
    assert not list(tmp_path.iterdir())


def test_an_empty_file_is_not_imported_in_silence(run):
    ran = run("import", input=b"")
    assert (ran.exit_code, "is empty" in ran.stderr) == (0, True)
