"""Contests: making one, entering it, starting and closing it, and its table and games."""

import hmac
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice

from flask import Response
from msgspec import to_builtins

from cardfold.engine import InvalidInput, Json, invalid
from cardfold.engine.errors import Problem
from cardfold.engine.views import timestamp
from cardfold.games import GAMES
from cardfold.input.players import lacking
from cardfold.input.requests import ReplayRequest
from schemas import contests as shown
from schemas import limits
from schemas.contests import ContestGamesQuery, ContestQuery, ContestRequest, EntryRequest
from schemas.queries import LobbyQuery
from schemas.requests import EmptyRequest
from service.api import guards
from service.api.call import Call
from service.api.callers import identify, require_api_key, require_player
from service.api.routing import Route, no_content, reply
from service.api.tokens import hash_token
from service.contests import contest as rules
from service.contests.contest import AnyEvent, Contest, Counted, Founded, Terms
from service.contests.log import LISTED, UNFINISHED, rows_of
from service.games.schedule import CONTESTS
from service.storage import Store
from service.store import listing
from service.store.receipts import Repeated
from service.store.streams import Stored

UNPLAYED = {
    "ci95": None,
    "win_rate": None,
    "mean_payoff": None,
    "games": 0,
    "faults": 0,
    "forfeits": 0,
}


@Route("POST /v1/contests", shown.CreatedContest, 201, (ContestRequest,), "key", (404, 409))
def create_contest(call: Call) -> Response:
    """Make a tournament of so many `games`, or without them a ladder."""
    require_api_key(call)
    terms, idempotency = _terms(call, call.body(ContestRequest)), call.idempotency("contests")
    receipt, store = idempotency.receipt(terms), call.store
    try:
        store.receipts.refuse_repeat(receipt)
        guards.admit(call)
        detail = "This server has its {} unfinished contests."
        guards.require_room(listing.count(store.shards, UNFINISHED), limits.CONTESTS, detail)
        hashes = hash_token(idempotency.token("owner")), hash_token(idempotency.code())
        founded = Founded(terms, secrets.token_hex(32), *hashes)
        store.contests.append(idempotency.derived_id(), None, [founded], receipt)
    except Repeated as earlier:
        idempotency.repeats(earlier.receipt)
    contest_id = idempotency.derived_id()
    own = {"owner_token": idempotency.token("owner"), "entry_code": idempotency.code()}
    return reply(
        _show(store, contest_id, store.contests.load(contest_id)) | own,
        201,
        f"/v1/contests/{contest_id}",
    )


def _terms(call: Call, body: ContestRequest) -> Terms:
    table = {"game": body.game, "players": body.seats, "options": body.options, "seed": ""}
    try:
        spec = ReplayRequest.read(table)
    except InvalidInput as why:
        errors = why.extra.get("errors", {"options": [why.detail]})
        raise invalid(
            {"seats" if n == "players" else n: told for n, told in errors.items()}
        ) from None
    guards.limit_length(call, spec)
    for number, bot in enumerate(house := tuple(body.house or ())):
        if lack := lacking(GAMES[body.game], bot):
            raise invalid({f"house.{number}": [lack]})
    clock = body.move_seconds, body.bank_seconds or 3 * body.move_seconds
    return Terms(
        body.name,
        body.game,
        body.seats,
        spec.options,
        *clock,
        body.games,
        body.at_once,
        house,
        body.listed,
    )


def _facts(contest_id: str, contest: Contest) -> Json:
    terms: Json = to_builtins(contest.terms)
    return {
        "id": contest_id,
        **terms,
        "status": contest.status,
        "closed": contest.is_closed,
        "created_at": timestamp(contest.founded.at or 0),
        "entrants": len(contest.entrants) - len(contest.terms.house),
        "games_done": contest.done,
        "games_in_progress": len(contest.in_progress),
        "games_void": contest.voided,
    }


def _show(store: Store, contest_id: str, stored: Stored[Contest]) -> Json:
    entrants, kept = stored.state.entrants, dict(enumerate(rows_of(stored)))
    lowest = min((row.get("rating", 0.0) for row in kept.values()), default=0.0)
    players = [one.player for one in entrants if one.player]
    present = {None, *store.presence.among(players, contest_id)}
    rows = [
        {
            "player": one.player,
            "name": one.name,
            "rank": n,
            **UNPLAYED,
            "rating": lowest,
            **kept.get(n, {}),
            "present": one.player in present,
        }
        for n, one in enumerate(entrants)
    ]
    table = sorted(rows, key=lambda row: (-row["rating"], row.pop("rank")))
    return _facts(contest_id, stored.state) | {"table": table}


@Route("GET /v1/contests", shown.Contests)
def list_contests(call: Call[LobbyQuery]) -> Response:
    """The listed contests, newest first."""
    query, found = call.query(), []
    ids, following = listing.page(call.store.shards, LISTED, query.after, query.limit)
    for contest_id in ids:
        with suppress(Problem):  # deleted meanwhile, damaged, or of a newer format
            found.append(_facts(contest_id, call.store.contests.load(contest_id).state))
    return reply({"contests": found, "next": following})


@Route("GET /v1/contests/<id>", shown.Contest, needs="optional token")
def get_contest(call: Call[ContestQuery], contest_id: str) -> Response:
    """Its status and table. A wait ends with it, or once `games_done` is above `after`."""
    stored = call.store.contests.load(contest_id)
    identify(call, stored.state.founded.owner_hash)
    query = call.query()

    def ready(now: Stored[Contest]) -> bool:
        has_news = query.after is not None and now.state.done > query.after
        return has_news or now.state.status == "finished"

    if query.wait and not ready(stored):
        stored = call.store.contests.streams.wait(contest_id, ready, query.wait)
    return reply(_show(call.store, contest_id, stored))


@Route(
    "POST /v1/contests/<id>/entrants",
    shown.Entry,
    201,
    (EntryRequest,),
    "token",
    (409, 429),
    also=200,
)
def enter_contest(call: Call, contest_id: str) -> Response:
    """Enter the player whose key it is, at any time before the end. 200 if they have entered."""
    log = call.store.contests
    contest, player = log.load(contest_id).state, require_player(call)
    body, is_new = call.body(EntryRequest), not contest.entrant(player.id)
    code = "".join(filter(str.isalnum, body.entry_code)).upper()
    call.idempotency("entry").receipt(code)  # only checks the key: a repeat changes nothing
    guards.limit_rate(call, "entries")
    if (is_new or code) and not hmac.compare_digest(hash_token(code), contest.founded.code_hash):
        raise Problem("forbidden", "This is not the contest's `entry_code`. Its host has that.")
    decide = partial(
        rules.enter, player=player.id, name=body.name or player.name, at_once=body.at_once
    )
    entrant = log.change(contest_id, decide).state.entrant(player.id)
    entry = {"contest": contest_id, "player": player.id, "name": entrant and entrant.name}
    return reply(entry, 201 if is_new else 200)


def _as_owner(call: Call, contest_id: str, decide: Callable[[Contest], list[AnyEvent]]) -> Response:
    log = call.store.contests
    identify(call, log.load(contest_id).state.founded.owner_hash).require_owner()
    call.idempotency("contest").receipt(call.body(EmptyRequest))  # only checks the key
    if (stored := log.change(contest_id, decide)).state.status == "running":
        log.database.jobs.call(CONTESTS)
    return reply(_show(call.store, contest_id, stored))


@Route("POST /v1/contests/<id>/start", shown.Contest, needs="token", refusals=(409,))
def start_contest(call: Call, contest_id: str) -> Response:
    """Begin to seat the entrants who are present. Only its owner may. Safe to repeat."""
    return _as_owner(call, contest_id, rules.start)


@Route("POST /v1/contests/<id>/close", shown.Contest, needs="token")
def close_contest(call: Call, contest_id: str) -> Response:
    """Seat no more. It is finished once its games in progress are. Only its owner may."""
    return _as_owner(call, contest_id, rules.close)


@Route("DELETE /v1/contests/<id>", status=204, needs="token", refusals=(409,))
def delete_contest(call: Call, contest_id: str) -> Response:
    """Remove one that is not running. Its games stay. Only its owner may."""
    stored = call.store.contests.load(contest_id)
    identify(call, stored.state.founded.owner_hash).require_owner()
    call.query()
    if stored.state.status == "running":
        raise Problem("not_finished", "Close this contest, and let its games end, first.")
    call.store.contests.delete(contest_id, stored.state)
    return no_content()


@Route("GET /v1/contests/<id>/games", shown.ContestGames)
def list_contest_games(call: Call[ContestGamesQuery], contest_id: str) -> Response:
    """Its finished games. With their records, they give its table."""
    stored, query = call.store.contests.load(contest_id), call.query()
    events = enumerate(
        call.store.contests.events(contest_id, query.after, stored.version.seq), query.after + 1
    )
    counted = ((place, event) for place, event in events if isinstance(event, Counted))
    found = [_game(stored.state, *pair) for pair in islice(counted, query.limit + 1)]
    games = found[: query.limit]
    return reply(
        {"games": games, "next": str(games[-1]["place"]) if found[query.limit :] else None}
    )


def _game(contest: Contest, place: int, game: Counted) -> Json:
    entrants = [contest.entrants[number] for number in game.lineup]
    lowest = GAMES[contest.terms.game].payoff_range[0]
    return {
        "id": game.game_id,
        "place": place,
        "players": [entrant.player for entrant in entrants],
        "names": [entrant.name for entrant in entrants],
        "winners": [seat for seat in game.winners if seat not in game.forfeits],
        "payoffs": [lowest if s in game.forfeits else paid for s, paid in enumerate(game.payoffs)],
        "forfeits": game.forfeits,
        "faults": game.faults,
        "finished_at": timestamp(game.at or 0),
    }
