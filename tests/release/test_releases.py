"""What each release stored opens whole, and every field that it replied then is unchanged."""

import json
from pathlib import Path

import pytest

from service.games.migrations import migrate
from tests.client import Game
from tests.helpers import cardfold, contents
from tests.servers import until, worker


@pytest.fixture(params=["da72aaa", "acf84ea"])
def folder(request):
    return Path(__file__).with_name(request.param)


def lines(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


@pytest.fixture
def restored(store, folder):
    for command in lines(folder / "redis.jsonl"):
        store.redis.execute_command(*(word.encode("latin-1") for word in command))
    migrate(store.scripts)
    return store


def as_then(now, then, name=None):
    """Without the fields and the bots that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: as_then(now[name], then[name], name) for name in then if name in now}
    if name == "bots":
        return now[: len(then)]
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_then(*pair) for pair in zip(now, then, strict=True)]
    return now


def assert_same_replies(api, asked):
    assert asked
    for path, body, headers, status, then in asked:
        reply = api.call("GET" if body is None else "POST", path, body, headers=headers)
        later = b"" if "expert" in str(then) else b" expert,"  # in a list of what is known
        now = json.loads(reply.content.replace(later, b""))
        assert (reply.status, as_then(now, then)) == (status, then), (path, body)


def logs(store):
    return {key: value for key, value in contents(store).items() if key.endswith(b":events")}


@pytest.mark.parametrize("redis_url", ["real_redis"], indirect=True)
def test_every_reply_is_as_it_was_and_a_retry_stores_nothing(api, restored, folder):
    before = logs(restored)
    assert_same_replies(api, lines(folder / "replies.jsonl"))
    assert logs(restored) == before


def test_its_store_exports_the_same_bytes_and_verifies(restored, redis_url, folder):
    where = {"env": {"REDIS_URL": redis_url}}
    assert cardfold("export", **where).stdout_bytes == (folder / "export.ndjson").read_bytes()
    games = len(lines(folder / "export.ndjson"))
    assert cardfold("verify", **where).stdout == f"{games} games verified, 0 at fault.\n"


def test_its_export_imports_whole(api, redis_url, folder):
    where = {"env": {"REDIS_URL": redis_url}}
    assert cardfold("import", (folder / "export.ndjson"), **where).exit_code == 0
    reads = [
        one for one in lines(folder / "replies.jsonl") if one[1] is None and "/games" in one[0]
    ]
    assert_same_replies(api, reads)
    assert cardfold("export", **where).stdout_bytes == (folder / "export.ndjson").read_bytes()


def test_its_unfinished_games_play_on(api, restored, redis_url, folder):
    created = (
        reply for path, body, *_, reply in lines(folder / "replies.jsonl") if "owner_token" in reply
    )
    among_humans = [one for one in created if one["status"] == "playing" and all(one["tokens"])]
    assert len(among_humans) >= 2
    for game in (Game(api, one) for one in among_humans):
        assert game.play(moves=6).view()["seq"] >= game.created["seq"] + 6
    where = {"env": {"REDIS_URL": redis_url}}
    assert cardfold("verify", **where).exit_code == 0


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["acf84ea"], indirect=True)
def test_its_queued_work_gets_done(api, restored, folder, redis_url, tmp_path, compiled):
    def is_done(path):
        shown = api.get(path).ok
        return shown["status"] == "finished" or shown.get("to_move") == [0]

    paths = lines(folder / "queued.jsonl")
    assert paths and not any(map(is_done, paths))
    with worker(tmp_path, redis_url, "bots"), worker(tmp_path, redis_url, "simulations"):
        until(lambda: all(map(is_done, paths)), 60)
