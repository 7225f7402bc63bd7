"""The colours, the cards, and what comes in the box."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations


class Colour(StrEnum):
    RED = "red"
    ORANGE = "orange"
    YELLOW = "yellow"
    WHITE = "white"
    BLUE = "blue"
    PURPLE = "purple"


KITE_COLOURS = tuple(colour for colour in Colour if colour is not Colour.WHITE)
EASY_COLOURS = (Colour.RED, Colour.YELLOW, Colour.WHITE, Colour.BLUE)


@dataclass(frozen=True)
class Kite:
    """A kite card: one or two colours, in colour order."""

    colours: tuple[Colour, ...]

    @classmethod
    def of(cls, *colours: Colour) -> "Kite":
        return cls(tuple(colour for colour in KITE_COLOURS if colour in colours))

    @property
    def is_single(self) -> bool:
        return len(self.colours) == 1

    def __str__(self) -> str:
        return " ".join(self.colours)


class EventCard(StrEnum):
    STORM = "storm"
    CROSSED_LINES = "crossed lines"
    AIRPLANE = "airplane"


Card = Kite | EventCard

UNSEEN = Kite(())
"""A physical card that nobody has called yet. It can turn out to be anything."""

SECRET_CARDS = (EventCard.CROSSED_LINES, EventCard.AIRPLANE)
KITES = tuple(Kite(colours) for size in (1, 2) for colours in combinations(KITE_COLOURS, size))


def parse_card(name: str) -> Card:
    """Read "red", "Blue Red" or "storm". Raises ValueError for anything else."""
    words = name.casefold().split()
    for kite in KITES:
        if sorted(words) == sorted(kite.colours):
            return kite
    return EventCard(" ".join(words))


def colour_order(card: Card) -> tuple[int, ...]:
    """A sort key: kite cards by their colours, then event cards."""
    if isinstance(card, EventCard):
        return (len(KITE_COLOURS), list(EventCard).index(card))
    return tuple(KITE_COLOURS.index(colour) for colour in card.colours)


# The publisher gives only the total of 53, so this make-up is an estimate.
ESTIMATED_DECK: Mapping[str, int] = {
    "red": 7,
    "orange": 5,
    "yellow": 4,
    "blue": 4,
    "purple": 3,
    "red orange": 4,
    "red yellow": 4,
    "red blue": 4,
    "red purple": 3,
    "orange yellow": 3,
    "orange blue": 3,
    "orange purple": 2,
    "yellow blue": 3,
    "yellow purple": 2,
    "blue purple": 2,
}


def fits(card: Card, colours: Iterable[Colour]) -> bool:
    """Whether a card belongs in a game with only these timers."""
    return isinstance(card, EventCard) or set(card.colours) <= set(colours)
