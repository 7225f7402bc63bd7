"""The one sample format of this package."""

import numpy as np
from numpy.typing import NDArray

RATE = 24_000
"""Enough for speech and every tone, and a simple ratio to both 16 and 48 kHz."""

Samples = NDArray[np.float32]


def frames_in(seconds: float) -> int:
    return round(seconds * RATE)


def limited(samples: Samples) -> Samples:
    """Round off, in place, the peaks that would clip."""
    knee, room = 0.8, 0.19
    size = np.abs(samples)
    if size.max(initial=0) > knee:
        over = size > knee
        samples[over] = np.sign(samples[over]) * (knee + room * np.tanh((size[over] - knee) / room))
    return samples
