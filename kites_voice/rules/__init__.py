"""The rules of Kites: immutable, with no clock, I/O, randomness or words."""

from . import corrections, events, turns
from .cards import (
    EASY_COLOURS,
    ESTIMATED_DECK,
    KITE_COLOURS,
    KITES,
    UNSEEN,
    Card,
    Colour,
    EventCard,
    Kite,
    fits,
    parse_card,
)
from .events import Event, Play
from .game import HAND_SIZE, Game, Side, cards_dealt, deal
from .pace import BOX_TURN, NAMED_PACES, Pace, SandClock
from .sand import BOX_SECONDS, Sand, Timer
from .turns import NotAllowedError, Reason, Step
from .view import View

__all__ = [
    "BOX_SECONDS",
    "BOX_TURN",
    "EASY_COLOURS",
    "ESTIMATED_DECK",
    "HAND_SIZE",
    "KITES",
    "KITE_COLOURS",
    "NAMED_PACES",
    "UNSEEN",
    "Card",
    "Colour",
    "Event",
    "EventCard",
    "Game",
    "Kite",
    "NotAllowedError",
    "Pace",
    "Play",
    "Reason",
    "Sand",
    "SandClock",
    "Side",
    "Step",
    "Timer",
    "View",
    "cards_dealt",
    "corrections",
    "deal",
    "events",
    "fits",
    "parse_card",
    "turns",
]
