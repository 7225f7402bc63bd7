"""Microphone in, events out. The gate that keeps sound from the recogniser is here."""

import math
from collections.abc import Collection
from typing import Literal

import numpy as np

from kites_voice.hearing.endings import Endings
from kites_voice.hearing.passages import Reader
from kites_voice.hearing.phrasing import Phraser
from kites_voice.hearing.recogniser import Recogniser
from kites_voice.hearing.signal.claps import ClapDetector
from kites_voice.hearing.signal.frames import Frame, Framer
from kites_voice.hearing.signal.stretches import END_FRAMES, StretchFinder
from kites_voice.hearing.types import (
    FRAME,
    RATE,
    DoubleClap,
    Event,
    RecogniserBack,
    RecogniserLost,
    Samples,
    Slip,
    Vocabulary,
)

Gate = Literal["open", "closed"]

# Frames that are surely voice before speech is a slip. Fewer also warn a cough; more miss a short word.
SLIP_FRAMES = 4
SURELY_VOICE = 0.7
# Seconds of quiet after which speech is a new slip.
SLIP_GAP = 0.6
PING_SECONDS = 0.25


class Listener:
    """With `blocking`, `feed` waits for the recogniser, so a recording always gives the same events."""

    def __init__(self, recogniser: Recogniser, vocabulary: Vocabulary, *, blocking: bool) -> None:
        self._recogniser = recogniser
        self._framer = Framer()
        self._finder = StretchFinder()
        self._reader = Reader(recogniser, vocabulary, blocking)
        self._endings = Endings(self._finder, self._reader)
        self._phraser = Phraser(self._reader, self._endings)
        self._claps = ClapDetector()
        self._gate: Gate = "open"
        self._now = 0.0
        self._gate_moved = -math.inf
        self._last_slip = -math.inf
        self._blocking = blocking
        self._pinged = -math.inf
        self._losses = 0
        self._lost = False

    @property
    def gate(self) -> Gate:
        """Nothing that is heard while it is closed ever reaches the recogniser."""
        return self._gate

    @gate.setter
    def gate(self, gate: Gate) -> None:
        if gate != self._gate:
            self._gate, self._gate_moved = gate, self._now
            self._finder.forget()
            self._phraser.forget()

    @property
    def may_go_on(self) -> Collection[str]:
        """Meanings that may be the first half of a longer call."""
        return self._endings.may_go_on

    @may_go_on.setter
    def may_go_on(self, meanings: Collection[str]) -> None:
        self._endings.may_go_on = meanings

    @property
    def by_loudness(self) -> bool:
        """The voice detector has failed."""
        return self._framer.detector.by_loudness

    @property
    def speaking(self) -> bool:
        return self._finder.speech is not None

    @property
    def under_way(self) -> float | None:
        """The start of the oldest utterance that has not been answered."""
        start, speech = self._phraser.oldest_start, self._finder.speech
        return speech.start if start is None and speech and self._gate == "open" else start

    def listen_for(self, vocabulary: Vocabulary) -> None:
        self._reader.vocabulary = vocabulary

    def feed(self, microphone: Samples, loudspeaker: Samples, now: float) -> list[Event]:
        """Take what was heard and played, equally long and ending at `now`."""
        self._now = now
        events: list[Event] = []
        for frame in self._framer.frames(microphone, loudspeaker, now):
            events += self._hear(frame)
        if not len(microphone):
            events += self._phraser.advance(now, self._finder.sound)
        return events + self._recogniser_news()

    def break_off(self) -> None:
        """What is fed next does not follow on, so speech that is under way ends here."""
        if self._finder.speech and self._gate == "open":
            self._reader.add(self._finder.speech)
        self._finder.forget()

    def finish(self) -> list[Event]:
        """Settle what a recording left unfinished."""
        silence, end = np.zeros(2 * END_FRAMES * FRAME, np.float32), self._now
        events = self.feed(silence, silence, end + len(silence) / RATE)
        self._now = end
        return events + self._phraser.advance(math.inf, None)

    def _hear(self, frame: Frame) -> list[Event]:
        clap = self._claps.add(frame)
        events: list[Event] = [] if clap is None else [DoubleClap(clap)]
        if frame.start < self._gate_moved - 1e-6:  # Part of it dates from before the gate moved.
            return events
        if frame.path_changed:
            self._finder.forget()
        ended = self._finder.add(frame)
        if self._gate == "closed":
            return events + self._slips()
        if ended:
            self._reader.add(ended)
        elif self._finder.ending:
            self._reader.read_ahead(self._finder.ending)
        elif self._finder.speech:
            self._reader.look_into(self._finder.speech)
        return events + self._phraser.advance(frame.end, self._finder.sound)

    def _slips(self) -> list[Event]:
        speech = self._finder.speech
        if speech is None:
            return []
        if speech.start < self._last_slip + SLIP_GAP:
            self._last_slip = speech.end
        elif sum(frame.voice > SURELY_VOICE for frame in speech.frames) >= SLIP_FRAMES:
            self._last_slip = speech.end
            return [Slip(speech.start)]
        return []

    def _recogniser_news(self) -> list[Event]:
        if not self._blocking and self._now >= self._pinged + PING_SECONDS:
            self._pinged = self._now
            self._recogniser.ping()
        news: list[Event] = []
        if self._recogniser.losses > self._losses and not self._lost:
            self._lost = True
            news.append(RecogniserLost())
        self._losses = self._recogniser.losses
        if self._lost and self._recogniser.ready:
            self._lost = False
            news.append(RecogniserBack())
        return news
