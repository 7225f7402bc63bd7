"""Sound to Whisper's features, on a window just long enough for a command."""

from pathlib import Path

import ctranslate2
import numpy as np

from kites_voice.hearing.types import RATE, Samples
from kites_voice.hearing.whisper.spectrum import HOP, spectrum

FULL_WINDOW = 30 * RATE
# Shorter is quicker, but further from the 30 s that Whisper was trained on.
SHORTEST_WINDOW = 3 * RATE


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=1)

    def encode(self, samples: Samples, window: int = SHORTEST_WINDOW) -> Samples:
        """One row for each 20 ms of the window."""
        steps = min(max(window, len(samples) + RATE // 2), FULL_WINDOW) // (2 * HOP) * 2
        features = ctranslate2.StorageView.from_array(spectrum(samples, steps, self._model.n_mels)[None])
        encoded: Samples = np.array(self._model.encode(features))[0]
        return encoded
