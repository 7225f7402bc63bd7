"""Has speech searched for calls, both when it has ended and while it runs on."""

import math
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from kites_voice.hearing.recogniser import Recogniser
from kites_voice.hearing.signal.stretches import Stretch
from kites_voice.hearing.types import NO_CALL, Reading, Search, Turn, Vocabulary

# Seconds between looks into speech that does not end. More costs less computing, and answers later.
LOOK_EVERY = 0.5
FIRST_LOOK = 1.5
# Seconds of what follows a call that are needed to know that it is over.
AFTERMATH = 0.55
# Seconds by which two looks may differ about where a word ends.
SLACK = 0.2
# Seconds for which a call that the looks missed may still be found when the speech ends.
HINDSIGHT = 1.5
# Seconds by which a word may sound longer than its letters. Beyond that, the sound is someone else's.
FRINGE = 0.35
# Passages that may wait for a slow recogniser; older ones are dropped.
BACKLOG = 4
# Decibels between two stretches that one speaker could have said. More ties calls to babble.
SAME_SPEAKER = 10.0
# Decibels under a call from which talk may fill a pause in it, as a television does.
UNDER_CALL = 3.0
# Seconds after a call's letters by which its sound has died away.
RING = 0.25

T = TypeVar("T")


@dataclass(frozen=True)
class Heard:
    stretch: Stretch
    reading: Reading
    is_over: bool = False
    """Someone else spoke next, or nobody for a good while."""
    may_be_pause: bool = False
    """What came next was softer, so the speaker may yet go on over it."""
    may_trail: bool = True
    """Whether it is worth hearing again with the sound after it, which nothing else has accounted for."""

    def as_question(self, words: str) -> "Heard":
        """However clear the words were, they may not have been meant as a call."""
        return replace(self, reading=Reading(words, "unclear"), may_trail=False)

    def is_murmur_beside(self, other: "Heard") -> bool:
        return self.reading == NO_CALL and self.stretch.peak < other.stretch.peak - SAME_SPEAKER


class StillReadingError(Exception):
    """The recogniser has not answered yet; the step is tried again later."""


@dataclass(frozen=True)
class _Passage:
    stretch: Stretch
    until: float = math.inf
    """Up to when calls can be trusted to be whole, if the speech goes on."""


class Reader:
    def __init__(self, recogniser: Recogniser, vocabulary: Vocabulary, blocking: bool) -> None:
        self.vocabulary = vocabulary
        self._recogniser, self._live = recogniser, not blocking
        self._waiting: deque[_Passage] = deque(maxlen=BACKLOG)
        self._searches: dict[_Passage, Future[list[Turn] | None]] = {}
        self._answers: dict[Hashable, Future[Any]] = {}
        """A step that is tried again asks all its questions again, so none may go before it is done."""
        self.taken = -math.inf
        """The end of the last speech that was handed on."""
        self._searched = -math.inf

    @property
    def oldest_start(self) -> float | None:
        return max(self._waiting[0].stretch.start, self.taken) if self._waiting else None

    def add(self, ended: Stretch) -> None:
        self._waiting.append(_Passage(ended))

    def look_into(self, speech: Stretch) -> None:
        until = speech.frames[-1].end - AFTERMATH
        due = speech.end - max(speech.start, self.taken) > FIRST_LOOK and until > self._searched + LOOK_EVERY
        if due and not self._waiting:
            self._waiting.append(_Passage(speech, until))

    def read_ahead(self, ending: Stretch) -> None:
        """Have the recogniser start on speech that is probably over, so that its work costs no time."""
        if self._live and not self._waiting and ending.end > self.taken:
            self._search(_Passage(ending))

    def forget(self) -> None:
        self._waiting.clear()
        _forget_oldest(self._searches, keep=0)
        self.forget_answers()

    def forget_answers(self) -> None:
        """Those of `read` and `voice_change`, once the turn that they were for is settled."""
        _forget_oldest(self._answers, keep=0)

    def next_heard(self) -> list[Heard] | None:
        """The turns of the oldest passage, if there is one. Of running speech, only up to its last call."""
        if not self._waiting:
            return None
        passage = self._waiting[0]
        heard: list[Heard] = []
        if passage.stretch.end > self.taken:
            stretch, answer = self._search(passage)
            turns = self._result(answer)
            heard = _as_heard(stretch, turns or [Turn(0, math.inf, NO_CALL)])
        self._waiting.popleft()
        if passage.until < math.inf:
            self._searched = passage.until
            while heard and heard[-1].reading.verdict == "talk":
                heard.pop()
            heard = [replace(each, is_over=True) for each in heard]
        self.taken = heard[-1].stretch.end if heard else self.taken
        return heard

    def read(self, stretch: Stretch) -> Reading:
        """As one utterance."""
        if stretch.headless:
            return NO_CALL
        answer = self._ask(
            stretch, lambda: self._recogniser.read(stretch.samples, self.vocabulary, live=self._live)
        )
        return self._result(answer) or NO_CALL

    def voice_change(self, earlier: Stretch, later: Stretch) -> float:
        """The log odds that they are two people's."""
        whole, pause = earlier.joined(later)
        answer = self._ask(
            (earlier, later), lambda: self._recogniser.voice_change(whole.samples, pause, live=self._live)
        )
        odds = self._result(answer)
        return -math.inf if odds is None else odds

    def _search(self, passage: _Passage) -> tuple[Stretch, Future[list[Turn] | None]]:
        stretch = passage.stretch
        if self.taken > stretch.start:
            stretch = stretch.after(self.taken)
        zero = stretch.frames[0].start
        # A look can miss a change of voice or a pause that shows later, so the last search goes further back.
        since = self._searched - (SLACK if passage.until < math.inf else HINDSIGHT)
        search = Search(stretch.samples, since - zero, passage.until - zero, stretch.headless)
        if passage not in self._searches:
            self._searches[passage] = self._recogniser.turns(search, self.vocabulary, live=self._live)
            _forget_oldest(self._searches, keep=BACKLOG)
        return stretch, self._searches[passage]

    def _ask(self, key: Hashable, question: Callable[[], Future[T]]) -> Future[T]:
        if key not in self._answers:
            self._answers[key] = question()
        return self._answers[key]

    def _result(self, answer: Future[T]) -> T:
        if self._live and not answer.done():
            raise StillReadingError
        return answer.result()


def _forget_oldest(answers: dict[T, Future[Any]], keep: int) -> None:
    while len(answers) > keep:
        answers.pop(next(iter(answers))).cancel()


def _as_heard(stretch: Stretch, turns: list[Turn]) -> list[Heard]:
    heard = []
    for turn in turns:
        start, end = (stretch.frames[0].start + moment for moment in (turn.start, turn.end))
        is_last = turn is turns[-1]
        start = stretch.start if turn is turns[0] and start < stretch.start + FRINGE else start
        end = stretch.end if is_last and end > stretch.end - FRINGE else end
        part = stretch.part(min(start, end), end)
        after = (frame.level for frame in stretch.frames if RING < frame.start - end < AFTERMATH)
        may_be_pause = max(after, default=-math.inf) < part.peak - UNDER_CALL
        # Part of a sentence may be a call by itself, so talk is only heard again whole.
        may_trail = len(turns) == 1 or turn.reading.verdict != "talk"
        heard.append(Heard(part, turn.reading, may_be_pause=may_be_pause, may_trail=may_trail))
    return [
        replace(each, is_over=not all(later.is_murmur_beside(each) for later in heard[number:]))
        for number, each in enumerate(heard, 1)
    ]
