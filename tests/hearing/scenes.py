"""Builds recordings and plays them to a listener."""

import time
from dataclasses import replace

import numpy as np

from kites_voice.hearing import RATE, Listener, Utterance, Vocabulary
from kites_voice.hearing.engines.engine import Engine
from kites_voice.hearing.engines.whisper.speller import Speller
from kites_voice.hearing.types import Reading
from tests.speech import say

COLOURS = ["red", "orange", "yellow", "blue", "purple"]
CARDS = COLOURS + [f"{a} {b}" for n, a in enumerate(COLOURS) for b in COLOURS[n + 1 :]]
WORDS = Vocabulary(
    "en",
    {f"{verb} {card}": f"play {card}" for verb in ("play", "flip") for card in CARDS}
    | {phrase: phrase for phrase in ("pause", "undo", "my cards", "timers")},
    call_words=("play", "flip"),
    decoys=("i", "can", "don't", "is", "almost", "out"),
)
NEWS = "the train to the coast was late again this morning because of all that fog"


def with_own(words: Vocabulary, *phrases: str) -> Vocabulary:
    return replace(words, phrases={**words.phrases, **{phrase: phrase for phrase in phrases}})


def recording(*parts: str | float | np.ndarray, lang: str = "en") -> np.ndarray:
    """Texts are spoken and numbers are seconds of quiet, all over a faint hiss."""
    pieces = [
        say(part, lang) if isinstance(part, str) else part if np.ndim(part) else np.zeros(round(part * RATE))
        for part in parts
    ]
    whole = np.concatenate(pieces)
    return (whole + 0.0002 * np.random.default_rng(0).standard_normal(len(whole))).astype(np.float32)


def in_babble(microphone: np.ndarray, gain: float) -> np.ndarray:
    talk = np.resize(say(NEWS, "en", "en+f2"), len(microphone))
    return microphone + gain * sum(np.roll(talk, shift * 9001) for shift in range(5))


def feed(listener: Listener, microphone, played=None, start: float = 0.0, block: int = 480) -> list:
    played = np.zeros_like(microphone) if played is None else played
    events = []
    for first in range(0, len(microphone), block):
        last = min(first + block, len(microphone))
        events += listener.feed(microphone[first:last], played[first:last], start + last / RATE)
    return events


def hear(recogniser, microphone, played=None, words: Vocabulary = WORDS, block: int = 480) -> list:
    listener = Listener(recogniser, words, blocking=True)
    listener.may_go_on = {f"play {colour}" for colour in COLOURS}
    return feed(listener, microphone, played, block=block) + listener.finish()


def read(engine: Engine, text: str) -> Reading:
    engine.hear(samples := recording(0.2, text, 0.2))
    return engine.read(0, len(samples) / RATE)


def muffled(samples: np.ndarray, hertz: float) -> np.ndarray:
    spectrum = np.fft.rfft(samples) * (np.fft.rfftfreq(len(samples), 1 / RATE) < hertz)
    return np.fft.irfft(spectrum, len(samples)).astype(np.float32)


def muffle_speller(monkeypatch, hertz: float) -> list[np.ndarray]:
    """It gets nothing above that, and its judge all of it. Returns a list that fills with its spellings."""
    spell, spellings = Speller.spell, []

    def spell_muffled(speller, samples):
        spellings.append(spell(speller, muffled(samples, hertz)))
        return spellings[-1]

    monkeypatch.setattr(Speller, "spell", spell_muffled)
    return spellings


def phrases(events: list) -> list[str]:
    return [event.words for event in events if isinstance(event, Utterance) and event.verdict == "phrase"]


def echo_of(played: np.ndarray, delay: float) -> np.ndarray:
    ring = (
        0.02
        * np.random.default_rng(round(delay * RATE)).standard_normal(3000)
        * np.exp(-np.arange(3000) / 700)
    )
    ring[0] = 0.8
    size = len(played) + len(ring)
    heard = np.fft.irfft(np.fft.rfft(played, size) * np.fft.rfft(ring, size), size)
    return recording(delay, heard)[: len(played)]


def wait_until(condition) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "never happened"
        time.sleep(0.02)
