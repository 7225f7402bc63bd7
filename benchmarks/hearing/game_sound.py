"""What the game plays, how it comes back as echo, and the other noises of a table."""

import re

import numpy as np
import soxr
from scipy.signal import butter, sosfilt

from benchmarks.hearing.material import vocabulary
from benchmarks.hearing.rooms import reverberate
from benchmarks.hearing.voices import speak
from kites_voice import sound
from kites_voice.hearing import RATE
from kites_voice.language import load_language

GAME_VOICES = {"en": "en-us", "nl": "nl"}


def voice(language: str, seconds: float, rng: np.random.Generator, gaps: tuple[float, float]) -> np.ndarray:
    """The game's lines and, as the worst case, the very commands that it listens for."""
    said = re.findall(r"'([^'{}]{12,70})'", str(load_language(language).says))
    lines = [[line for line in said if line[0].isupper()], list(vocabulary(language).phrases)]
    parts: list[np.ndarray] = []
    while sum(map(len, parts)) < seconds * RATE:
        line = speak(str(rng.choice(lines[rng.integers(2)])), GAME_VOICES[language], "fast")
        parts += [0.5 * line, np.zeros(int(rng.uniform(*gaps) * RATE), np.float32)]
    return np.concatenate(parts)[: round(seconds * RATE)]


def tones(seconds: float, rng: np.random.Generator) -> np.ndarray:
    """The real mixer's warnings, two timers at a time, and now and then a cue."""
    mixer = sound.Mixer(sound.Announcer(sound.SilentVoice(175)))
    parts = []
    for _ in range(int(seconds / 3) + 1):
        mixer.alarm([(str(colour), int(rng.integers(1, 4))) for colour in rng.permutation(list(sound.TONES))])
        mixer.cue(str(rng.choice(list(sound.CUES))))
        parts.append(mixer.render(3 * sound.RATE).mean(axis=1))
    return soxr.resample(np.concatenate(parts), sound.RATE, RATE)[: round(seconds * RATE)]


def echo(played: np.ndarray, level: float, rng: np.random.Generator) -> np.ndarray:
    """From a slightly distorting loudspeaker 30 cm away, 20 to 250 ms late, on a clock up to 20 ppm off.

    `level` is its average amplitude while it sounds.
    """
    peak = np.abs(played).max()
    heard = reverberate(np.tanh(0.7 * played / peak), int(rng.integers(16)), 0.3)
    heard = soxr.resample(heard, RATE, RATE * (1 + rng.uniform(-20e-6, 20e-6)))
    heard = np.pad(heard, (int(rng.uniform(0.02, 0.25) * RATE), 0))[: len(played)]
    sounding = np.mean(np.convolve(np.abs(played), np.ones(160) / 160, "same") > 0.01 * peak)
    return (heard * level * np.sqrt(sounding / np.mean(heard**2))).astype(np.float32)


def noise(kind: str, rng: np.random.Generator) -> np.ndarray:
    """A synthetic knock, clap, cough or shuffle with a peak of 1."""

    def burst(band: tuple[float, float], decay: float) -> np.ndarray:
        time = np.arange(int(6 * decay * RATE)) / RATE
        shaped = sosfilt(butter(2, band, "bandpass", fs=RATE, output="sos"), rng.standard_normal(len(time)))
        return shaped * np.exp(-time / decay)

    def repeated(
        count: int, gaps: tuple[float, float], band: tuple[float, float], decay: float
    ) -> np.ndarray:
        starts = np.cumsum(rng.uniform(*gaps, count) * RATE).astype(int)
        whole = np.zeros(starts[-1] + RATE)
        for start in starts - starts[0]:
            one = burst(band, decay) * rng.uniform(0.6, 1)
            whole[start : start + len(one)] += one
        return np.trim_zeros(whole)

    made = {
        "knock": lambda: repeated(int(rng.integers(1, 4)), (0.15, 0.3), (90, rng.uniform(300, 700)), 0.015),
        "double clap": lambda: repeated(
            2, (0.18, 0.5), (rng.uniform(700, 1200), rng.uniform(2500, 6000)), 0.007
        ),
        "cough": lambda: repeated(int(rng.integers(1, 3)), (0.3, 0.45), (250, rng.uniform(1200, 2500)), 0.08),
        "shuffle": lambda: repeated(30, (0.02, 0.06), (1500, 7000), 0.006),
    }[kind]()
    return (made / np.abs(made).max()).astype(np.float32)
