"""The deal of the day."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

from kites_voice.modes.game.setup import Setup, dealt_game, kite_cards
from kites_voice.modes.stage.host import Host
from kites_voice.rules import HAND_SIZE, Card, EventCard, cards_dealt
from kites_voice.storage import Settings

from .levels import LADDER, box_settings

DAY = "day "
"""With the date, this is its activity."""


def deck_of_the_day(day: str) -> list[Card]:
    """One order for any number of seats, so no event card lies among those that could be dealt."""
    kites, most_dealt = _shuffled(kite_cards(Settings()), day), max(map(cards_dealt, HAND_SIZE))
    return kites[:most_dealt] + _shuffled([*kites[most_dealt:], *EventCard], f"{day} pile")


def _shuffled(cards: Sequence[Card], seed: str) -> list[Card]:
    """Python does not promise that `shuffle` stays the same from one version to the next."""
    order = sorted(range(len(cards)), key=lambda place: sha256(f"{seed} {place}".encode()).digest())
    return [cards[place] for place in order]


def deal_day(host: Host, day: str) -> Setup:
    settings = box_settings(host.settings, pace="voice", storms=1, lines=1, airplanes=1)
    setup = dealt_game(host, LADDER, settings, deck_of_the_day(day), draw_first=False)
    return replace(setup, activity=DAY + day)
