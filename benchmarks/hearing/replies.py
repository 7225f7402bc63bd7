"""What the game itself says to what was heard, at a physical table where any card may be called."""

from dataclasses import replace
from typing import Literal

from benchmarks.hearing.scoring import Events
from kites_voice.hearing import Utterance
from tests.table import Table

# Seconds after which no call waits for its rest.
SETTLED = 2


def _after_hearing(events: Events, language: str, seconds: float) -> tuple[Table, bool]:
    """The game so long after the last utterance, if nobody speaks again, and whether it said anything."""
    table = Table(f"table --players 2 --pace 10 --lang {language}")
    table.type("start")
    before, zero = len(table.said), table.now
    for now, event in events:
        if isinstance(event, Utterance):
            table.wait(zero + now - table.now)
            table.ears._table._pass_on(replace(event, start=zero + event.start, end=zero + event.end))
    table.wait(seconds)
    return table, len(table.said) > before


def replies(events: Events, language: str, seconds: float) -> bool:
    return _after_hearing(events, language, seconds)[1]


def half_a_card(events: Events, language: str) -> Literal["asked", "left"] | None:
    """If a pair's call ends as a card of one colour: whether the game then asks about a pair."""
    table, _ = _after_hearing(events, language, SETTLED)
    cards = table.values("played", "card")
    if not cards or " " in cards[-1]:
        return None
    return (
        "asked" if any(len(command.split()) > 2 for command in table.values("asked", "command")) else "left"
    )
