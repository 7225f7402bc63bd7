"""Has stretches of speech recognised, and decides which of them belong together."""

import contextlib
from collections import deque
from collections.abc import Collection
from concurrent.futures import Future
from dataclasses import dataclass

from kites_voice.hearing.recogniser import Recogniser
from kites_voice.hearing.stretches import Stretch
from kites_voice.hearing.types import Event, Hesitation, Reading, Utterance, Vocabulary

# The longest pause inside a hesitant call. Longer delays every call that might go on.
HESITATION = 0.95
# Seconds that it takes to notice a sound.
NOTICE = 0.1
# Speech this soon after talk is the same sentence ("wait, ... play red"). Longer loses more real calls.
SAME_SENTENCE = 0.6
# A single word or a guess waits this long, in case it opens a sentence ("stop, ... not that one").
# Longer answers later.
AFTER_ONE_WORD = 0.48
# In place of both, after one of the vocabulary's openers ("don't ... play red").
AFTER_OPENER = 1.2
# Decibels between two stretches that one speaker could have said. More ties calls to babble.
SAME_SPEAKER = 10.0
# Seconds of further speech after which it cannot be the end of a hesitant call.
LONGEST_ENDING = 1.6
# Stretches that may wait for a slow recogniser; older ones are dropped.
BACKLOG = 4

_TALK = Reading("", "talk")


@dataclass(frozen=True)
class _Heard:
    stretch: Stretch
    reading: Reading


def _is_slight(reading: Reading) -> bool:
    """Too little to act on if the speaker goes straight on."""
    return reading.guessed or " " not in reading.words


class _StillReadingError(Exception):
    """The recogniser has not answered yet; the step is tried again later."""


class Phraser:
    def __init__(self, recogniser: Recogniser, vocabulary: Vocabulary, blocking: bool) -> None:
        self.vocabulary = vocabulary
        self.may_go_on: Collection[str] = frozenset()
        self._recogniser = recogniser
        self._blocking = blocking
        self._waiting: deque[Stretch] = deque(maxlen=BACKLOG)
        self._readings: dict[Stretch, Future[Reading | None]] = {}
        self._held: _Heard | None = None
        self._events: list[Event] = []

    @property
    def oldest_start(self) -> float | None:
        if self._held and self._held.reading.verdict != "talk":
            return self._held.stretch.start
        return self._waiting[0].start if self._waiting else None

    def add(self, stretch: Stretch) -> None:
        self._waiting.append(stretch)

    def read_ahead(self, stretch: Stretch) -> None:
        """Have the recogniser start on speech that is probably over, so that its work costs no time."""
        if stretch.frames and stretch not in self._readings:
            live = not self._blocking
            self._readings[stretch] = self._recogniser.read(stretch.samples, self.vocabulary, live=live)

    def forget(self) -> None:
        self._waiting.clear()
        self._held = None
        self._forget_readings(keep=0)

    def advance(self, now: float, sound: Stretch | None) -> list[Event]:
        """Settle all that can be settled. `sound` is what is being heard now."""
        with contextlib.suppress(_StillReadingError):
            while self._waiting:
                self._take(self._waiting[0])
                self._waiting.popleft()
            if self._held:
                self._wait_or_release(self._held, now, sound)
        self._forget_readings(keep=BACKLOG)
        events, self._events = self._events, []
        return events

    def _wait_or_release(self, held: _Heard, now: float, sound: Stretch | None) -> None:
        if sound is None or not self._follows(sound):
            if now > held.stretch.end + self._longest_pause(held) + NOTICE:
                self._release()
        elif sound.end - sound.start > LONGEST_ENDING and held.reading.verdict != "talk":
            if self._opens_sentence(held, sound):
                self._held = _Heard(held.stretch, _TALK)
            else:
                self._release()

    def _is_opener(self, held: _Heard) -> bool:
        words = held.reading.words
        return words in self.vocabulary.openers and words not in self.vocabulary.answers

    def _opens_sentence(self, held: _Heard, rest: Stretch) -> bool:
        soon = rest.start - held.stretch.end <= AFTER_ONE_WORD
        return self._is_opener(held) or (soon and _is_slight(held.reading))

    def _longest_pause(self, held: _Heard) -> float:
        if self._is_opener(held):
            return AFTER_OPENER
        complete = held.reading.verdict == "phrase" and self._meaning(held.reading) not in self.may_go_on
        return AFTER_ONE_WORD if complete else HESITATION

    def _take(self, stretch: Stretch) -> None:
        if self._held and self._follows(stretch) and (whole := self._continuation(self._held, stretch)):
            self._hold(whole)
            return
        heard = _Heard(stretch, self._read(stretch))
        if self._held and stretch.peak < self._held.stretch.peak - SAME_SPEAKER and heard.reading == _TALK:
            return  # Murmur in the pause of a hesitant call must not end it.
        self._release()
        self._hold(heard)

    def _follows(self, stretch: Stretch) -> bool:
        if self._held is None:
            return False
        before = self._held.stretch
        soon = stretch.start - before.end <= self._longest_pause(self._held)
        return soon and abs(stretch.peak - before.peak) <= SAME_SPEAKER

    def _continuation(self, held: _Heard, stretch: Stretch) -> _Heard | None:
        """Both as one utterance, or None if they are two."""
        before, whole = held.reading, held.stretch.joined(stretch)
        soon = stretch.start - held.stretch.end < SAME_SENTENCE
        if before.verdict == "talk" and (soon or self._is_opener(held)):
            return _Heard(whole, self._read(whole))
        alone = self._read(stretch)
        if alone.verdict == "phrase" and self.vocabulary.opens_call(alone.words):
            return None
        together = self._read(whole)
        if together.verdict == "phrase":
            adds = before.verdict != "phrase" or self._meaning(together) != self._meaning(before)
            return (
                _Heard(whole, together) if adds and self._meaning(together) != self._meaning(alone) else None
            )
        if alone.verdict == "phrase" or before.verdict == "talk":
            return None
        if self._opens_sentence(held, stretch):
            return _Heard(whole, together)
        # A second colour that was badly heard must not leave the first to be played alone.
        garbled = before.verdict != "phrase" or len(together.words) > len(before.words)
        return _Heard(whole, together) if garbled else None

    def _meaning(self, reading: Reading) -> str | None:
        return self.vocabulary.phrases.get(reading.words) if reading.verdict == "phrase" else None

    def _hold(self, heard: _Heard) -> None:
        self._held = heard
        if heard.reading.verdict == "phrase":
            if self._meaning(heard.reading) in self.may_go_on:
                self._events.append(Hesitation(heard.stretch.start, heard.stretch.end, heard.reading.words))
            elif not _is_slight(heard.reading):
                self._release()

    def _release(self) -> None:
        if self._held:
            stretch, reading = self._held.stretch, self._held.reading
            if reading.verdict == "phrase" and reading.words not in self.vocabulary.phrases:
                reading = _TALK  # The vocabulary changed meanwhile.
            self._events.append(Utterance(stretch.start, stretch.end, reading.words, reading.verdict))
        self._held = None

    def _read(self, stretch: Stretch) -> Reading:
        if not stretch.frames:
            return _TALK
        self.read_ahead(stretch)
        answer = self._readings[stretch]
        if not self._blocking and not answer.done():
            raise _StillReadingError
        return answer.result() or _TALK

    def _forget_readings(self, keep: int) -> None:
        while len(self._readings) > keep:
            self._readings.pop(next(iter(self._readings))).cancel()
