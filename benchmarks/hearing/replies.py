"""What the game itself says when a call is missed and nobody tries again."""

from collections.abc import Iterator

from benchmarks.hearing.rooms import TAIL
from benchmarks.hearing.scoring import Row
from benchmarks.hearing.trials import Trial
from kites_voice.hearing import Recogniser
from tests.table import Table

# Seconds after a call within which a reply is of use.
PATIENCE = 8


def to_missed_calls(recogniser: Recogniser, missed: list[Trial]) -> Iterator[Row]:
    """At a physical table, where any card may be called."""
    replies, count = 0, 0
    for trial in missed:
        table = Table(
            f"table --players 2 --pace 10 --lang {recogniser.model.language}", recogniser=recogniser
        )
        table.type("")
        before = len(table.said)
        table.wait(table.make_sound(trial.recording) - TAIL + PATIENCE)
        if not table.events("played"):
            count, replies = count + 1, replies + (len(table.said) > before)
    yield f"Missed calls that got a question or a hint within {PATIENCE} s", f"{replies} of {count}"
