"""What the game itself says to what was heard, at a physical table where any card may be called."""

from dataclasses import replace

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


def leaves_half_a_card(events: Events, language: str) -> bool:
    """Whether a pair's call ends as a card of one colour, with no question about the other."""
    table, _ = _after_hearing(events, language, SETTLED)
    cards = table.values("played", "card")
    is_asked = any(len(command.split()) > 2 for command in table.values("asked", "command"))
    return bool(cards) and " " not in cards[-1] and not is_asked
