"""Sound to Whisper's features, on a window just long enough for a command."""

from pathlib import Path

import ctranslate2
import numpy as np

from kites_voice.hearing.types import RATE, Samples

HOP = 160
FULL_WINDOW = 30 * RATE
# Shorter is quicker, but further from the 30 s that Whisper was trained on.
SHORTEST_WINDOW = 3 * RATE
_SIZE = 400
_HANN = np.hanning(_SIZE + 1)[:-1].astype(np.float32)


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=1)
        self._filters = _mel_filters(self._model.n_mels)

    def encode(self, samples: Samples, window: int = SHORTEST_WINDOW) -> Samples:
        """One row for each 20 ms of the window."""
        steps = min(max(window, len(samples) + RATE // 2), FULL_WINDOW) // (2 * HOP) * 2
        scaled = samples[: steps * HOP] * np.float32(0.5 / max(float(np.abs(samples).max()), 1e-6))
        padded = np.pad(scaled, (_SIZE // 2, steps * HOP + _SIZE // 2 - len(scaled)))
        slices = np.lib.stride_tricks.sliding_window_view(padded, _SIZE)[::HOP][:steps]
        mel = np.log10(np.maximum(self._filters @ (np.abs(np.fft.rfft(slices * _HANN)) ** 2).T, 1e-10))
        mel = (np.maximum(mel, mel.max() - 8) + 4) / 4
        features = ctranslate2.StorageView.from_array(np.ascontiguousarray(mel[None], np.float32))
        encoded: Samples = np.array(self._model.encode(features))[0]
        return encoded


def rows_in(samples: Samples) -> int:
    """How many rows of an encoding cover the samples themselves, made even."""
    return (len(samples) // (4 * HOP) + 2) * 2


def _mel_filters(bands: int) -> Samples:
    """Triangles of equal area on Slaney's scale: linear up to 1 kHz (15 mel), logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))
    hertz = np.fft.rfftfreq(_SIZE, 1 / RATE)
    corners = np.lib.stride_tricks.sliding_window_view(edges, 3)
    return np.array([np.interp(hertz, at, [0, 2 / (at[2] - at[0]), 0]) for at in corners], np.float32)
