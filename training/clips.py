"""Clean speech with its text, and the folder in which every slow step keeps its result."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import parselmouth
from filelock import FileLock

from kites_voice.hearing import RATE

WORK = Path(__file__).parents[1] / ".cache" / "training"

T = TypeVar("T")


@dataclass(frozen=True)
class Clip:
    text: str
    speaker: str
    samples: np.ndarray
    cuts: tuple[tuple[int, int], ...] = ()
    """The first and last sample of each word, once they are known."""


def kept(name: str, make: Callable[[], T]) -> T:
    """Made once, so that a run that was cut short goes on where it was."""
    path = WORK / f"{name}.pickle"
    WORK.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            path.with_suffix(".part").write_bytes(pickle.dumps(make()))
            path.with_suffix(".part").rename(path)
    return pickle.loads(path.read_bytes())


def revoiced(samples: np.ndarray, formants: float, hertz: float, melody: float) -> np.ndarray:
    """The same words at the same times from another throat, by Praat."""
    sound = parselmouth.Sound(np.pad(samples.astype(float), (0, RATE // 10)), RATE)
    changed = parselmouth.praat.call(sound, "Change gender", 70, 500, formants, hertz, melody, 1)
    return np.resize(changed.values[0], len(samples))
