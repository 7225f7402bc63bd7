"""Training examples: clean speech, roughened anew each time that it is used."""

import numpy as np
import soxr
from scipy import fft
from scipy.signal import fftconvolve

from benchmarks.hearing import game_sound
from benchmarks.hearing.rooms import response, rms
from kites_voice.hearing import RATE

SEATS = range(100, 124)
LONGEST = int(2.6 * RATE)

Spoken = tuple[str, np.ndarray]


class Roughener:
    def __init__(self, speech: list[Spoken], rng: np.random.Generator) -> None:
        self._rng = rng
        self._speech = [(text, samples) for text, samples in speech if len(samples) < LONGEST]
        self._short = [(text, samples) for text, samples in speech if len(samples) < 0.8 * RATE]
        self._rooms = [self._room(seat) for seat in SEATS for _ in range(12)]
        self._talkers = np.concatenate([self._ring(self._level(self._draw()[1])) for _ in range(1500)])
        self._hiss = np.concatenate([self._colour(rng.standard_normal(4 * RATE), 10) for _ in range(100)])
        self._tones = game_sound.tones(120, rng)

    def example(self) -> Spoken:
        """Another throat, microphone and room, cut about where the listener would cut it."""
        rng = self._rng
        text, speech = self._draw()
        if len(speech) < 1.3 * RATE and rng.random() < 0.1:
            text, speech = self._with_pause((text, speech), self._short[rng.integers(len(self._short))])
        speech = soxr.resample(self._level(speech), RATE * np.exp(rng.uniform(-0.15, 0.24)), RATE, "LQ")
        speech = self._colour(speech, 5)
        if rng.random() < 0.2:
            speech = np.clip(speech / np.abs(speech).max() * rng.uniform(1.5, 5), -1, 1)
        lead = int(rng.uniform(0.06, 0.28) * RATE)
        heard = np.pad(speech, (lead, int(rng.uniform(0.02, 0.3) * RATE)))
        if rng.random() < 0.8:
            heard = self._ring(heard)
        heard = heard / rms(heard[lead : lead + len(speech)]) + self._noise(len(heard))
        if rng.random() < 0.08:  # A telephone's or a headset's bandwidth.
            heard = soxr.resample(soxr.resample(heard, RATE, 8000), 8000, RATE)
        return text, heard.astype(np.float32)

    def _draw(self) -> Spoken:
        return self._speech[self._rng.integers(len(self._speech))]

    def _with_pause(self, *halves: Spoken) -> Spoken:
        (first, head), (second, tail) = halves if self._rng.random() < 0.7 else halves[::-1]
        pause = np.zeros(int(self._rng.uniform(0.05, 0.45) * RATE), np.float32)
        tail = self._level(tail) * self._rng.uniform(0.6, 1.5)
        return f"{first} {second}", np.concatenate([self._level(head), pause, tail])

    def _noise(self, length: int) -> np.ndarray:
        rng = self._rng

        def some(sound: np.ndarray, sources: int, loudest: float, softest: float) -> np.ndarray:
            mixed = sum(sound[at : at + length] for at in rng.integers(len(sound) - length, size=sources))
            return mixed / (rms(mixed) + 1e-9) * 10 ** (-rng.uniform(loudest, softest) / 20)

        noise = some(self._hiss, 1, 12, 70)
        if rng.random() < 0.65:
            noise += some(self._talkers, rng.integers(3, 7), 4, 23)
        elif rng.random() < 0.3:
            noise += some(self._talkers, 1, 11, 25)
        if rng.random() < 0.12:  # What the echo canceller leaves of the game's tones.
            noise += some(self._tones, 1, 3, 25)
        return noise

    def _level(self, samples: np.ndarray) -> np.ndarray:
        samples = samples.astype(np.float32)
        return samples / rms(samples)

    def _colour(self, samples: np.ndarray, decibels: float) -> np.ndarray:
        size = 1 << len(samples).bit_length()
        knots = 10 ** (self._rng.normal(0, decibels, 9) / 20)
        gains = np.interp(np.linspace(0, 1, size // 2 + 1) ** 0.5, np.linspace(0, 1, 9), knots)
        return fft.irfft(fft.rfft(samples.astype(np.float32), size) * gains.astype(np.float32))[
            : len(samples)
        ]

    def _room(self, seat: int) -> np.ndarray:
        room = soxr.resample(response(seat)[: RATE // 2], RATE * self._rng.uniform(0.75, 1.3), RATE, "LQ")
        room[100:] *= self._rng.uniform(0.4, 1.5)
        return room

    def _ring(self, samples: np.ndarray) -> np.ndarray:
        return fftconvolve(samples, self._rooms[self._rng.integers(len(self._rooms))])[: len(samples)]
