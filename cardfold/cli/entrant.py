"""A bot's time in a contest: its key, its processes, and its standing."""

import json
import re
import signal
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from math import inf
from pathlib import Path
from queue import SimpleQueue
from random import Random
from threading import Event, Thread

import click
from filelock import FileLock

from cardfold.arena.user_bots import as_function
from cardfold.cli.files import read_json
from cardfold.client import Client, RemoteContest, RemotePlayer, RemoteSeat
from cardfold.client.addresses import root_of
from cardfold.client.games import Choose
from cardfold.engine import InvalidInput, Json, Problem, Unusable
from cardfold.engine.words import literal, look_of
from cardfold.machine import CORES
from cardfold.players.channel import Broken
from cardfold.players.faults import FAULTS_TOLD

ADDRESS = re.compile(r"(.*?)/*(?:/v1/contests|/?#/contests?)/([0-9a-f]{32})\b.*", re.IGNORECASE)
MOST_FAULTS = 10  # in a row, after which the bot leaves, and so holds nobody up
STANDING_SECONDS = 5


def take_part(
    url: str, bot: str, code: str, name: str, fewer: int | None, key: str | None, keys: Path
) -> None:
    if not (found := ADDRESS.fullmatch(url.strip().strip("<>"))):
        raise Unusable("A contest's address is like http://127.0.0.1:8000/#/contest/ID.")
    client = Client(found[1], retry_seconds=inf, contest=found[2].lower())
    contest = client.contest(found[2].lower())
    terms = contest.view()
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    at_once = min(fewer or terms["at_once"], terms["at_once"])
    root = root_of(found[1]).copy_with(userinfo=b"")
    with ExitStack() as stack:
        start = partial(as_function, bot, terms["game"], terms["move_seconds"])
        chooses = [stack.enter_context(start())]  # alone, so that a failure is told once
        with ThreadPoolExecutor(CORES) as pool:  # all before the entry, as then the clocks run
            chooses += pool.map(stack.enter_context, [start() for _ in range(at_once - 1)])
        player = _player(client, str(root), name, key, keys)
        player.enter(contest.id, code, name=name, at_once=at_once)
        click.echo(f"{literal(name)} has entered {literal(terms['name'])}.")
        stack.callback((ended := Event()).set)
        Thread(target=_keep_showing, args=(contest, player, ended), daemon=True).start()
        player.play_each(Bots(bot, chooses).play)
    click.echo(f"The contest has ended. {_standing(contest.view(), player)}")


def _player(client: Client, root: str, name: str, key: str | None, file: Path) -> RemotePlayer:
    """That of the key, or else the same as before in this folder, if the server still knows it."""
    with FileLock(f"{file}.lock"):
        kept = read_json(str(file)).value if file.exists() else {}
        if not isinstance(kept, dict) or not all(isinstance(own, dict) for own in kept.values()):
            raise Unusable(f"{file} is no file of keys. Move it away, or name another with --keys.")
        own = kept.setdefault(root, {})  # no other server may be shown a key
        if key:
            (player := client.player(key)).me()
        else:
            player = _known(client, own.get(look_of(name)), file) or client.register(name)
        own[look_of(name)] = player.key
        (draft := Path(f"{file}.new")).touch(0o600)
        draft.write_text(json.dumps(kept, indent=2))
        draft.replace(file)
        return player


def _known(client: Client, key: str | None, file: Path) -> RemotePlayer | None:
    try:
        return player if key and (player := client.player(key)).me() else None
    except Problem as problem:
        if problem.code != "unauthorized":
            raise
    told = f"The key in {file} is void, so this is a new player."
    click.echo(f"{told} If you have replaced it, give the new one as --key.", err=True)
    return None


class Bots:
    """As in the arena, each process sees one game at a time."""

    def __init__(self, name: str, chooses: Iterable[Choose]) -> None:
        self.name, self._idle = name, SimpleQueue[Choose]()
        self._faults = self._in_a_row = 0
        for choose in chooses:
            self._idle.put(choose)

    def play(self, seat: RemoteSeat) -> None:
        choose = self._idle.get()
        try:
            self._play_to_the_end(seat, choose)
        finally:
            self._idle.put(choose)

    def _play_to_the_end(self, seat: RemoteSeat, choose: Choose) -> None:
        while not self._plays_on(seat, choose):
            view = turn = seat.view()
            while view["legal_moves"] and view["turn"] == turn["turn"]:  # the clock will move
                view = seat.view(wait=inf, after=view["seq"])

    def _plays_on(self, seat: RemoteSeat, choose: Choose) -> bool:
        """To the game's end, or else to a fault."""
        answers = 0

        def counting(view: Json, rng: Random) -> Json:
            nonlocal answers
            self._in_a_row *= not answers  # its move before this one was taken
            answers += 1
            return dict(choose(view, rng))

        try:
            return bool(seat.play(counting))
        except (Broken, InvalidInput, TypeError, ValueError) as why:
            self._faults, self._in_a_row = self._faults + 1, self._in_a_row + 1
            told = f"In game {seat.game.id}, {self.name} failed to move: {why}"
        if self._in_a_row >= MOST_FAULTS:
            raise Unusable(f"{told}\nAfter {MOST_FAULTS} faults in a row, it leaves the contest.")
        if self._faults <= FAULTS_TOLD:
            click.echo(told, err=True)
        return False


def _keep_showing(contest: RemoteContest, player: RemotePlayer, ended: Event) -> None:
    shown = ""
    while not ended.wait(STANDING_SECONDS):
        with suppress(Problem, ConnectionError):
            if (standing := _standing(contest.view(), player)) != shown:
                click.echo(shown := standing)


def _standing(view: Json, player: RemotePlayer) -> str:
    place, row = next(one for one in enumerate(view["table"], 1) if one[1]["player"] == player.id)
    if not (row["games"] and row["ci95"]):
        return (
            "Waiting for the host to start."
            if view["status"] == "open"
            else "No game of yours has ended."
        )
    rating = "rating {:+.0f} ({:+.0f} to {:+.0f})".format(row["rating"], *row["ci95"])
    record = f"{row['win_rate']:.1%} won of {row['games']:,}, faults: {row['faults']:,}"
    return (
        f"{literal(row['name'])} is in place {place} of {len(view['table'])}: {rating}, {record}."
    )
