"""A game whose views and `imagine` follow from its state's annotations."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Any, ClassVar

import msgspec

from cardfold.cards.deck import FRENCH, Cards, Deck
from cardfold.cards.events import Dealt
from cardfold.cards.unseen import Gap, deal_unseen
from cardfold.engine import Game, Generator, Json, Setup, Unusable, replace, with_seat
from cardfold.engine.game import EventT, MoveT, StateT
from cardfold.engine.shapes import fields_of
from cardfold.games.cards import deal_round

SEALED = "?"  # in a view, for another seat's sealed value. A hidden card is null
Place = tuple[str, int | None]  # a field, and a seat if each has a pile


class CardGame(Game[StateT, MoveT, EventT]):
    deck: ClassVar[Deck] = FRENCH

    def cards_in_play(self, setup: Setup) -> Cards:
        """Override it if the seats or the options change the deck."""
        return self.deck.cards

    def ruled_out(self, state: StateT, seat: int) -> Collection[str]:
        """The cards that play has shown not to be in a seat's `Hands`.

        The state has only what one viewer knows: all hidden cards are missing from it.
        """
        return ()

    def dealt(self, setup: Setup, each: int, step: int = 0) -> Dealt:
        """So many cards for each seat, and the rest as a stock. Each `step` is another shuffle."""
        shuffled = setup.chance("deal", step).shuffled(self.cards_in_play(setup))
        hands, stock = deal_round(shuffled, setup.seats, each)
        return Dealt(tuple(map(self.deck.sorted, hands)), stock)

    @cached_property
    def _said(self) -> dict[str, Mapping[str, Any]]:
        kind: type = self.state_type
        return {name: shape.said for name, shape in fields_of(kind).items()}

    @cached_property
    def public(self) -> list[str]:
        return [name for name, said in self._said.items() if said.get("seen_by") == "all"]

    @cached_property
    def piles(self) -> Mapping[str, str]:
        """The kind of each of the state's fields that has one."""
        piles = {name: said["pile"] for name, said in self._said.items() if "pile" in said}
        secrets = [name for name in self._said if name not in (*piles, *self.public)]
        if secrets and type(self).imagine is CardGame.imagine:
            raise Unusable(
                f"Say who sees the state's `{secrets[0]}`: make it a pile, `Public[…]`, "
                "`Remembered` or `sealed(…)`. Any other is secret, and needs your own `imagine`."
            )
        return piles

    def show(self, state: StateT, seat: int | None) -> Mapping[str, object]:
        piles = {name: _seen(kind, getattr(state, name), seat) for name, kind in self.piles.items()}
        return piles | {name: getattr(state, name) for name in self.public}

    def show_secrets(self, state: StateT) -> Mapping[str, object]:
        return {name: getattr(state, name) for name in self.piles}

    def imagine(self, setup: Setup, view: Json) -> StateT:
        shown, chance = view["state"], setup.chance("imagine")
        state = self.known(shown, chance)
        unseen = Counter(self.cards_in_play(setup)) - Counter(self.cards_in(state))
        gaps = self.gaps(shown, state)
        dealt = deal_unseen(list(unseen.elements()), list(gaps.values()), chance)
        for (name, seat), cards in zip(gaps, dealt, strict=True):
            pile = self.deck.sorted(cards) if self.piles[name] == "hands" else tuple(cards)
            value = pile if seat is None else with_seat(getattr(state, name), seat, pile)
            state = replace(state, **{name: value})  # type: ignore[type-var]
        return state

    def known(self, shown: Json, chance: Generator) -> StateT:
        """The state of a view, without its hidden cards, and with sealed values drawn anew."""
        fields = {name: shown[name] for name in (*self.piles, *self.public)}
        for name, kind in self.piles.items():
            if kind == "face_down":
                fields[name] = list(filter(None, shown[name]))
            elif kind in ("hands", "stacks", "remembered"):
                fields[name] = [list(filter(None, pile or ())) for pile in shown[name]]
            elif kind == "sealed":
                choices = self._said[name]["choices"]
                drawn = (choices[chance.below(len(choices))] for _ in shown[name])
                fields[name] = [next(drawn) if one == SEALED else one for one in shown[name]]
        state: StateT = msgspec.convert(fields, self.state_type)
        return state

    def gaps(self, shown: Json, known: StateT) -> dict[Place, Gap]:
        """The piles that a view hides."""
        found: dict[Place, Gap] = {}
        for name, kind in self.piles.items():
            by_seat = enumerate(shown[name]) if kind in ("hands", "stacks") else ()
            for seat, pile in [(None, shown[name])] if kind == "face_down" else by_seat:
                if None in pile:
                    is_hand = kind == "hands" and seat is not None
                    barred = set(self.ruled_out(known, seat or 0)) if is_hand else ()
                    found[name, seat] = Gap(len(pile), barred)
        return found

    def cards_in(self, state: StateT) -> Iterator[str]:
        for name, kind in self.piles.items():
            value = getattr(state, name)
            if kind in ("hands", "stacks", "spreads"):
                yield from (card for pile in value for card in pile)
            elif kind in ("trick", "tricks"):
                yield from (
                    laid.card
                    for trick in (value if kind == "tricks" else [value])
                    for laid in trick
                )
            elif kind in ("face_down", "face_up"):
                yield from value


def _seen(kind: str, value: Any, viewer: int | None) -> object:
    match kind:
        case "face_down":
            return [None] * len(value)
        case "hands" | "stacks":
            own = viewer if kind == "hands" else None
            return [pile if seat == own else [None] * len(pile) for seat, pile in enumerate(value)]
        case "remembered":
            return [pile if seat == viewer else None for seat, pile in enumerate(value)]
        case "sealed":
            return [
                one if seat == viewer or one is None else SEALED for seat, one in enumerate(value)
            ]
    return value
