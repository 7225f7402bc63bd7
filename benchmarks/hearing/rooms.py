"""Simulated rooms: reverberation, and babble by average power."""

from collections.abc import Iterable
from functools import cache

import numpy as np
import pyroomacoustics
from scipy.signal import fftconvolve

from benchmarks.hearing.voices import VOICES, speak
from kites_voice.hearing import RATE

# Decibels of speech over babble; None is a close microphone.
SCENES = {"quiet": None, "room": 20, "loud": 10}
REVERBERATION = 0.4
LEAD, TAIL = 1.0, 1.2
HISS = 10 ** (-50 / 20)
_BABBLE = {
    "en": [
        "The train to the coast was late again this morning because of the fog",
        "She keeps her grandmother's letters in a wooden box under the stairs",
        "We ought to mend the garden fence before the winter really sets in",
        "Nobody at the office could remember who had ordered all that paper",
    ],
    "nl": [
        "De trein naar de kust had vanochtend alweer vertraging door de mist",
        "Ze bewaart de brieven van haar oma in een houten kist onder de trap",
        "We moeten het hek in de tuin maken voordat het echt winter wordt",
        "Niemand op kantoor wist nog wie al dat papier besteld had",
    ],
}


def rms(samples: np.ndarray) -> float:
    return float(np.sqrt(np.mean(samples**2)))


@cache
def response(seat: int, distance: float | None = None) -> np.ndarray:
    """From a seat 0.5 to 1.2 m away to a microphone on the table, in a living room of its own size."""
    rng = np.random.default_rng(seat)
    size = rng.uniform([4, 3.5, 2.4], [6, 5, 2.9])
    absorption, order = pyroomacoustics.inverse_sabine(REVERBERATION, size)
    room = pyroomacoustics.ShoeBox(
        size, fs=RATE, materials=pyroomacoustics.Material(absorption), max_order=order
    )
    microphone = np.array([size[0] / 2 + 0.2, size[1] / 2 - 0.15, 0.8])
    angle, distance = rng.uniform(0, 2 * np.pi), distance or rng.uniform(0.5, 1.2)
    room.add_source(microphone + distance * np.array([0.92 * np.cos(angle), 0.92 * np.sin(angle), 0.39]))
    room.add_microphone(microphone)
    room.compute_rir()
    heard = room.rir[0][0]
    return heard[max(np.abs(heard).argmax() - 40, 0) :].astype(np.float32)


def reverberate(samples: np.ndarray, seat: int, distance: float | None = None) -> np.ndarray:
    """With the ring added to its end, and the same average power while it lasts."""
    heard = fftconvolve(samples, response(seat, distance))
    return heard * (rms(samples) / rms(heard[: len(samples)]))


@cache
def _babble(language: str, split: str) -> np.ndarray:
    """Five people who all talk at once."""
    rng = np.random.default_rng(0)
    crowd = np.zeros(40 * RATE, np.float32)
    for seat, voice in enumerate(VOICES[language, split]):
        talk = np.concatenate([speak(sentence, voice) for sentence in _BABBLE[language]])
        talk = np.roll(np.resize(talk / rms(talk), len(crowd)), rng.integers(len(crowd)))
        crowd += reverberate(talk, seat, 1.6)[: len(crowd)]
    return crowd / rms(crowd)


def babble(length: int, language: str, split: str, rng: np.random.Generator) -> np.ndarray:
    crowd = _babble(language, split)
    return np.resize(np.roll(crowd, rng.integers(len(crowd))), length)


def place(
    speech: np.ndarray, ratio: float | None, language: str, split: str, rng: np.random.Generator
) -> np.ndarray:
    """A recording in which `speech` starts after LEAD seconds, `ratio` decibels over the babble."""
    level = rms(speech[speech != 0])
    heard = speech if ratio is None else reverberate(speech, int(rng.integers(8)) + 8 * (split == "report"))
    length = len(speech) + round((LEAD + TAIL) * RATE)
    recording = np.pad(heard, (round(LEAD * RATE), length))[:length] + HISS * level * rng.standard_normal(
        length
    )
    if ratio is not None:
        recording += babble(length, language, split, rng) * level * 10 ** (-ratio / 20)
    return (recording * 10 ** rng.uniform(-1.5, 0) / np.abs(recording).max()).astype(np.float32)


def crowd(
    voices: Iterable[tuple[float, np.ndarray, float]], language: str, split: str, rng: np.random.Generator
) -> np.ndarray:
    """The room, with each voice in a seat of its own: when it starts, its samples, and its decibels."""
    heard = [
        (
            round((LEAD + start) * RATE),
            reverberate(samples / rms(samples), int(seat)) * 10 ** (gain / 20),
            len(samples),
        )
        for (start, samples, gain), seat in zip(
            voices, rng.permutation(8) + 8 * (split == "report"), strict=False
        )
    ]
    length = max(at + spoken for at, _, spoken in heard) + round(TAIL * RATE)
    recording = sum(np.pad(samples, (at, length))[:length] for at, samples, _ in heard)
    recording += HISS * rng.standard_normal(length)
    recording += babble(length, language, split, rng) * 10 ** (-SCENES["room"] / 20)
    return (recording * 10 ** rng.uniform(-1.5, 0) / np.abs(recording).max()).astype(np.float32)
