"""Crowded calls as a game hears them: the sound goes on while the recogniser is still at work."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partialmethod

import numpy as np

from benchmarks.hearing.scoring import Row, feeding, judge, listen, new_listener, obeyed
from benchmarks.hearing.trials import Trials
from kites_voice.hearing import RATE, Listener, Recogniser
from kites_voice.hearing.types import FRAME_SECONDS

# Seconds for a reading, and for comparing two voices: a computer several times slower than the benchmark's.
READING, COMPARING = 0.15, 0.02
# Seconds of quiet after a recording, by which all must be settled.
AFTERWARDS = 3


class Lagging:
    """The real recogniser's answers, each given once it is due on the recording's clock."""

    losses, ready = 0, True

    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser, self._now, self._free = recogniser, 0.0, 0.0
        self._answers: list[tuple[float, Future, object]] = []

    def _ask(self, question: Callable[..., Future], seconds: float, *arguments: object, live: bool) -> Future:
        answer, self._free = Future(), max(self._free, self._now) + seconds
        self._answers.append(
            (self._free, answer, question(self._recogniser, *arguments, live=False).result())
        )
        return answer

    read = partialmethod(_ask, Recogniser.read, READING)
    turns = partialmethod(_ask, Recogniser.turns, READING)
    voice_change = partialmethod(_ask, Recogniser.voice_change, COMPARING)

    def ping(self) -> None:
        """It never hangs."""

    def tick(self, now: float) -> None:
        self._now = now
        while self._answers and self._answers[0][0] <= now:
            _, answer, result = self._answers.pop(0)
            if not answer.cancelled():
                answer.set_result(result)


def _listen_live(listener: Listener, lagging: Lagging, recording: np.ndarray) -> Iterator[tuple]:
    for now, events in feeding(listener, np.pad(recording, (0, AFTERWARDS * RATE))):
        yield from ((now, event) for event in events)
        lagging.tick(now + FRAME_SECONDS)


def crowded_calls(recogniser: Recogniser, trials: Trials, count: int) -> Iterator[Row]:
    differences, stuck, answered, settled = [], 0, [], []
    for company in trials.companies.values():
        for trial in trials.calls(count, company):
            lagging, words, meaning = Lagging(recogniser), trial.words, trial.clip.meaning
            listener = new_listener(lagging, words, blocking=False)
            events = list(_listen_live(listener, lagging, trial.recording))
            result = judge(events, words, meaning)
            patiently = judge(listen(new_listener(recogniser, words), trial.recording), words, meaning)
            differences.append(result != patiently)
            stuck += listener.under_way is not None
            if result == "right":
                (call,) = obeyed(events, words)
                times = [now - call.end for now, event in events if getattr(event, "words", "") == call.words]
                answered.append(min(times))
                settled.append(max(times))
    yield (
        "Crowded calls that end otherwise live; never settled",
        f"{sum(differences)}; {stuck} of {len(differences)}",
    )
    for label, delays in {"answered": answered, "settled": settled}.items():
        median, high = np.percentile(delays, [50, 95])
        yield f"  seconds until {label}: median, 95th percentile", f"{median:.2f}, {high:.2f}"
