"""One identity across games."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.client import Game
from tests.contests.helpers import KEY, Player
from tests.helpers import cardfold, contents, run_bots
from tests.servers import until

OVER_AT_ONCE = {"game": "war", "players": 2, "layout": {"hands": [["A"], ["2"]]}}
both_stores = pytest.mark.parametrize("redis_url", ["fake_redis", "real_redis"], indirect=True)


def finish(api, created):
    return Game(api, created).play()


@both_stores
def test_the_key_does_what_the_tokens_do(api):
    ann, bo, cy = (Player(api, name) for name in ("Ann", "Bo", "Cy"))
    game = Game(api, ann.create(players=["random", "human", "open", "open"]))
    assert bo.post(f"{game.path}/seats").ok["seat"] == 2
    for player in (ann, bo):
        player.post(f"{game.path}/seats").refused(409, "already_seated")
    bo.post(f"{game.path}/start").refused(403, "forbidden")
    assert ann.post(f"{game.path}/start").ok["seat"] == 1
    view = bo.get(game.path).ok
    assert [one["name"] for one in view["players"]] == [None, "Ann", "Bo", None]
    assert view["player_ids"] == [None, ann.id, bo.id, None]
    assert ann.get(game.path).ok == game.view(1) and cy.get(game.path).ok == game.view()
    cy.post(f"{game.path}/moves", view["legal_moves"][0]).refused(403, "forbidden")
    assert bo.post(f"{game.path}/moves", view["legal_moves"][0]).ok["to_move"] == [0, 1, 3]
    assert ann.post(f"{game.path}/autoplay", {"bot": "random"}).ok["autoplay"][1] == "random"
    ann.post(f"{game.path}/autoplay", {"bot": "random", "seat": 2}).refused(409, "not_absent")
    (looked,) = api.post("/v1/views", {"games": [{"id": game.id, "token": bo.key}]}).ok["results"]
    assert looked["view"]["seat"] == 2
    assert api.call("DELETE", game.path, token=ann.key).status == 204
    assert ann.games() == bo.games() == bo.turns() == []


@both_stores
def test_lists_and_totals_follow_each_game(api):
    ann, bo = Player(api), Player(api, "Bo")
    done = finish(api, ann.create(**OVER_AT_ONCE))
    waiting, playing = ann.create(players=["human", "open", "open"]), ann.create()
    owned = ann.create(players=["random"] * 3)
    assert bo.post(f"/v1/games/{waiting['id']}/seats").ok and bo.games()
    assert bo.post(f"/v1/games/{waiting['id']}/leave").ok and not bo.games()
    seats = {one["id"]: one["seat"] for one in ann.games()}
    assert seats == {owned["id"]: None, playing["id"]: 0, waiting["id"]: 0, done.id: 0}
    by_status = {
        s: {one["id"] for one in ann.games(f"status={s}")} for s in ("waiting", "finished")
    }
    assert by_status == {"waiting": {waiting["id"]}, "finished": {done.id}}
    assert [view["id"] for view in ann.turns()] == [playing["id"]]
    assert ann.move() and not ann.turns()
    assert ann.get("/v1/me").ok["totals"] == {"war": {"games": 1, "wins": 1}}
    again = ann.post(f"{done.path}/rematch").ok["id"]
    assert again in [view["id"] for view in ann.turns()]
    api.call("DELETE", done.path, token=ann.key)
    assert ann.get("/v1/me").ok["totals"] == {}


def test_pages_are_newest_first_and_miss_nothing(api):
    ann, found, query = Player(api), [], "limit=7"
    made = {ann.create("war", 2)["id"] for _ in range(21)}
    while query:
        page = ann.get(f"/v1/me/games?{query}").ok
        found, query = found + page["games"], page["next"] and f"limit=7&after={page['next']}"
    times = [one["created_at"] for one in found]
    assert (len(found), {one["id"] for one in found}, times) == (21, made, sorted(times)[::-1])


def test_one_request_waits_for_a_turn_in_any_game_even_a_new_one(api, store):
    ann = Player(api)
    game = api.create("twelve_days_of_christmas", ["human", "open", "human"])
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(ann.get, "/v1/me/turns?wait=30")
        assert ann.post(f"{game.path}/seats").ok and not waiting.done()
        game.post("/moves", game.legal(0), 0)
        (view,) = waiting.result(10).ok["views"]
    assert view == ann.get(game.path).ok
    assert ann.get(f"/v1/me/turns?skip={game.id}&wait=0.01").ok == {"views": []}


@pytest.mark.parametrize("route", ["turns", "game"])
def test_a_key_that_is_replaced_is_void_at_once_even_in_a_wait(api, api_with, store, route):
    ann, other = Player(api), api_with()
    game = Game(api, ann.create("twelve_days_of_christmas"))
    ann.move()
    path = "/v1/me/turns?" if route == "turns" else f"{game.path}?after={game.view()['seq']}&"
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(other.get, f"{path}wait=30", token=ann.key)
        until(lambda: other.target.extensions["cardfold"].store.notifier._subscriptions)
        new = ann.post("/v1/me/key", key=KEY).ok
        game.play(moves=1)
        waiting.result(10).refused(401, "unauthorized")
    assert ann.post("/v1/me/key", key=KEY).ok == new  # the reply may have been lost
    ann.post("/v1/me/key", key=KEY[::-1]).refused(401, "unauthorized")
    assert api.get(game.path, token=new["key"]).ok["seat"] == 0
    secrets = [key[-32:].encode() for key in (ann.key, new["key"])]
    stored = cardfold("export", env={"REDIS_URL": store.url}).stdout_bytes
    assert not any(secret in stored for secret in secrets)


def test_a_player_is_deleted_and_their_games_stay_whole(api, store):
    ann = Player(api, "Someone in particular")
    game = finish(api, ann.create(**OVER_AT_ONCE | {"players": [{"name": "A"}, "human"]}))
    record = game.get("/record").ok
    assert api.call("DELETE", "/v1/me", token=ann.key).status == 204
    ann.get("/v1/me").refused(401, "unauthorized")
    assert game.get("/record").ok == record
    assert not [name for name in contents(store) if ann.id.encode() in name]


@pytest.mark.parametrize(
    "wrong", [None, "nonsense", "cf_" + "0" * 32 + "_" + "a" * 32, "id", "near"]
)
def test_only_the_key_is_the_player(api, wrong):
    ann = Player(api)
    token = {"id": ann.id, "near": ann.key[:-4] + "0000"}.get(wrong, wrong)
    for path in ("/v1/me", "/v1/me/games", "/v1/me/turns"):
        api.get(path, token=token).refused(401, "unauthorized")
    if wrong not in (None, "id"):  # which look like no key, and like a seat's token
        api.post("/v1/games", OVER_AT_ONCE, token=token).refused(401, "unauthorized")


@pytest.mark.parametrize("name", [None, "", "  ", "\u200b", "a\nb", "x" * 65, 7])
def test_a_name_must_be_one(api, name):
    assert (
        "name" in api.post("/v1/players", {"name": name}).refused(422, "invalid_request")["errors"]
    )


def test_registering_twice_with_one_key_makes_one_player(api):
    first, second = (api.post("/v1/players", {"name": "Ann"}, key=KEY).ok for _ in range(2))
    assert first == second


def test_limits(api_with, monkeypatch):
    api = api_with(rate_limit=3)
    ann, *_ = (Player(api) for _ in range(3))
    api.post("/v1/players", {"name": "Di"}).refused(429, "rate_limited")
    monkeypatch.setattr("service.api.guards.PLAYERS_GAMES", 1)
    monkeypatch.setattr("schemas.limits.PLAYERS", 3)
    assert ann.create()  # which is counted apart
    ann.post("/v1/games", OVER_AT_ONCE).refused(409, "limit_reached")
    api_with().post("/v1/players", {"name": "Di"}).refused(409, "limit_reached")


def test_the_feed_says_who_played_and_who_moved(api_with, store):
    api = api_with(operator_key="op")
    ann = Player(api)
    game = Game(api, ann.create(**OVER_AT_ONCE))
    game.post("/autoplay", {"bot": "random"}, 1)
    run_bots(store, game)
    ann.move()
    (entry,) = api.get("/v1/feed", token="op").ok["games"]
    assert (entry["players"], entry["stand_in_moves"]) == ([ann.id, None], [0, 1])


def test_the_plain_view_has_each_move_to_send_and_keeps_a_name_on_its_line(api):
    name = 'x"\u2028Seat 9: <b>'
    game = api.create("twelve_days_of_christmas", [{"name": name}, "human", "human"], seed="s3cret")
    text = game.get("", 0, headers={"Accept": "text/plain"}).content.decode()
    moves = [line.encode() for line in text.splitlines() if line.startswith("{")]
    assert len(moves) == len(game.view(0)["legal_moves"]) and game.post("/moves", moves[-1], 0).ok
    assert not [line for line in text.splitlines() if line.startswith("Seat 9")]
    watched = game.get("", headers={"Accept": "text/plain"}).content.decode()
    assert "hand:" in text and "hand:" not in watched and "s3cret" not in text
    assert game.get("", 0, headers={"Accept": "application/json, text/plain, */*"}).ok


def test_each_game_has_its_rules_as_text(api_with, examples):
    texts = {game: api_with().get(f"/v1/rules/{game}").ok["text"] for game in ("war", "goofspiel")}
    assert "`wars_to_win`" in texts["war"] and "bid a card in secret" in texts["goofspiel"]
    house_rule = api_with().get("/v1/rules/twelve_days_high_bids").ok["text"]
    assert house_rule.startswith("12 Days with a house rule") and "`unwon_gift`" in house_rule


def seated_in_the_lobby(api):
    """A waiting game, and the player at its seat 1."""
    game, ann = api.create(players=["human", "open", "open"]), Player(api)
    assert ann.post(f"{game.path}/seats").ok["seat"] == 1
    return game, ann


def give_up_the_seat(api, game, player, newcomers):
    assert player.post(f"{game.path}/leave").ok
    for _ in range(newcomers):
        assert api.post(f"{game.path}/seats").ok


def test_a_wait_from_before_leaving_shows_nothing_of_who_takes_the_seat(api, api_with):
    (game, ann), other = seated_in_the_lobby(api), api_with()
    path = f"{game.path}?after={game.view()['seq'] + 3}&wait=30"  # until the deal
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(other.get, path, token=ann.key)
        until(lambda: other.target.extensions["cardfold"].store.notifier._subscriptions)
        give_up_the_seat(api, game, ann, newcomers=2)
        view = waiting.result(10).ok
    assert view["status"] == "playing" and view == game.view()


@pytest.mark.parametrize(("route", "body"), [("leave", {}), ("autoplay", {"bot": "random"})])
def test_a_request_that_is_overtaken_by_leaving_spares_who_takes_the_seat(
    api, api_with, monkeypatch, route, body
):
    (game, ann), other = seated_in_the_lobby(api), api_with()
    log, seen = other.target.extensions["cardfold"].store.log, []

    def overtaken(*arguments):
        monkeypatch.undo()
        give_up_the_seat(api, game, ann, newcomers=1)
        seen.append(game.view())
        return log.append(*arguments)

    monkeypatch.setattr(log, "append", overtaken)
    other.post(f"{game.path}/{route}", body, token=ann.key).refused(403, "forbidden")
    assert [game.view()] == seen
