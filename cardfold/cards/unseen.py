"""Dealing the cards that a view does not show into the places that it hides."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from cardfold.engine import Generator
from cardfold.games.unseen import mixed


class Gap(NamedTuple):
    size: int
    ruled_out: Collection[str] = ()


def deal_unseen(cards: Sequence[str], gaps: Sequence[Gap], chance: Generator) -> list[list[str]]:
    """Cards for each gap. If there is any such deal, this finds one."""
    spare = len(cards) - sum(gap.size for gap in gaps)
    if spare < 0:
        raise ValueError("its piles have more cards than the deck.")
    gaps = [*gaps, Gap(spare)]
    piles: list[list[str]] = [[] for _ in gaps]

    def place(card: str, tried: set[int]) -> bool:
        allowed = [n for n, gap in enumerate(gaps) if card not in gap.ruled_out]
        if room := [n for n in allowed for _ in range(gaps[n].size - len(piles[n]))]:
            piles[room[chance.below(len(room))]].append(card)
            return True
        for n in (n for n in allowed if n not in tried):  # another card has to make way
            tried.add(n)
            for other in list(piles[n]):
                if place(other, tried):
                    piles[n][piles[n].index(other)] = card
                    return True
        return False

    bars = {card: sum(card in gap.ruled_out for gap in gaps) for card in cards}
    shuffled = mixed(cards, chance)
    for card in sorted(filter(bars.get, shuffled), key=lambda card: -bars[card]):
        if not place(card, set()):
            raise ValueError(f"with all that is ruled out, there is no place for {card}.")
    free = (card for card in shuffled if not bars[card])
    for pile, gap in zip(piles, gaps, strict=True):
        pile += [next(free) for _ in range(gap.size - len(pile))]
    return [mixed(pile, chance) for pile in piles[:-1]]
