"""Puts clean speech in a room: another throat, a seat, a microphone and noise, anew each time."""

from dataclasses import dataclass

import numpy as np
import soxr
from scipy import fft

from benchmarks.hearing import game_sound
from benchmarks.hearing.rooms import response, rms
from kites_voice.hearing import RATE
from training.clips import Clip, kept

# None of these is a room that the benchmark measures in.
ROOMS = range(100, 140)


@dataclass(frozen=True)
class Seat:
    throat: float
    """Over 1 is higher and quicker."""
    ring: np.ndarray
    colour: np.ndarray
    """Decibels at a few frequencies."""
    clipping: float


class Acoustics:
    def __init__(self, talk: list[Clip], rng: np.random.Generator) -> None:
        self._rng = rng
        self._rooms = kept("rooms", lambda: [response(room)[: int(0.4 * RATE)] for room in ROOMS])
        clips = (talk[n] for n in rng.integers(len(talk), size=700))
        self._talkers = np.concatenate([self.voice(c.samples, self.seat(True), 0)[: 5 * RATE] for c in clips])
        self._hiss = np.concatenate(
            [_filtered(rng.standard_normal(2 * RATE), np.ones(1), rng.normal(0, 10, 9)) for _ in range(200)]
        )
        self._tones = kept("tones", lambda: game_sound.tones(120, np.random.default_rng(0)))

    def seat(self, rings: bool) -> Seat:
        rng, ring = self._rng, np.ones(1, np.float32)
        if rings:
            ring = soxr.resample(
                self._rooms[rng.integers(len(ROOMS))], RATE * rng.uniform(0.8, 1.3), RATE, "LQ"
            )
            ring[100:] *= rng.uniform(0.4, 1.4)
        clipping = rng.uniform(1.5, 4) if rng.random() < 0.1 else 1
        return Seat(np.exp(rng.triangular(-0.2, 0, 0.26)), ring, rng.normal(0, 4, 9), clipping)

    def voice(self, samples: np.ndarray, seat: Seat, ring: float = 0.3) -> np.ndarray:
        """At an average power of 1, followed by `ring` seconds of the room."""
        speech = soxr.resample(samples.astype(np.float32), RATE * seat.throat, RATE, "LQ")
        speech = np.clip(speech / (np.abs(speech).max() + 1e-9) * seat.clipping, -1, 1)
        heard = _filtered(np.pad(speech, (0, round(ring * RATE))), seat.ring, seat.colour)
        return heard / (rms(heard[: len(speech)]) + 1e-9)

    def with_noise(self, heard: np.ndarray, television: bool = True) -> np.ndarray:
        rng = self._rng

        def some(sound: np.ndarray, sources: int, loudest: float, softest: float) -> np.ndarray:
            starts = rng.integers(len(sound) - len(heard), size=sources)
            mixed = sum(sound[at : at + len(heard)] for at in starts)
            return mixed / (rms(mixed) + 1e-9) * 10 ** (-rng.uniform(loudest, softest) / 20)

        heard = heard + some(self._hiss, 1, 15, 70)
        if (lot := rng.random()) < 0.5:
            heard += some(self._talkers, rng.integers(3, 7), 6, 24)
        elif lot < 0.75 and television:
            heard += some(self._talkers, 1, 8, 19) + some(self._talkers, 4, 18, 40)
        if rng.random() < 0.1:  # What the echo canceller leaves of the game's tones.
            heard += some(self._tones, 1, 3, 25)
        if rng.random() < 0.06:  # A telephone's or a headset's bandwidth.
            heard = np.resize(soxr.resample(soxr.resample(heard, RATE, 8000), 8000, RATE), len(heard))
        return heard.astype(np.float32)


def _filtered(samples: np.ndarray, ring: np.ndarray, colour: np.ndarray) -> np.ndarray:
    size = fft.next_fast_len(len(samples) + len(ring), real=True)
    gains = np.interp(np.linspace(0, 1, size // 2 + 1) ** 0.5, np.linspace(0, 1, 9), 10 ** (colour / 20))
    path = fft.rfft(ring.astype(np.float32), size) * gains.astype(np.float32)
    return fft.irfft(fft.rfft(samples.astype(np.float32), size) * path, size)[: len(samples)]
