"""Sound to the mel spectrum that Whisper takes."""

from functools import cache

import numpy as np

from kites_voice.hearing.types import RATE, Samples

HOP = 160
_SIZE = 400


def spectrum(samples: Samples, steps: int, bands: int) -> Samples:
    """A row for each band and a column for each 10 ms, filled up with silence to `steps` columns."""
    scaled = levelled(samples)[: steps * HOP]
    padded = np.pad(scaled, (_SIZE // 2, steps * HOP + _SIZE // 2 - len(scaled)))
    mel = np.log10(np.maximum(mel_filters(bands) @ powers(padded, _SIZE, HOP, steps), 1e-10))
    return np.ascontiguousarray((np.maximum(mel, mel.max() - 8) + 4) / 4, np.float32)


def levelled(samples: Samples) -> Samples:
    return samples * np.float32(0.5 / max(float(np.abs(samples).max()), 1e-6))


def powers(samples: Samples, size: int, hop: int, steps: int) -> Samples:
    """A row for each frequency and a column for each step."""
    slices = np.lib.stride_tricks.sliding_window_view(samples, size)[::hop][:steps]
    return np.asarray(np.abs(np.fft.rfft(slices * _hann(size))).T ** 2, np.float32)


@cache
def _hann(size: int) -> Samples:
    return np.hanning(size + 1)[:-1].astype(np.float32)


@cache
def mel_filters(bands: int, size: int = _SIZE) -> Samples:
    """Triangles of equal area on Slaney's scale: linear up to 1 kHz (15 mel), logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    corners = np.lib.stride_tricks.sliding_window_view(edges, 3)
    return np.array([np.interp(hertz, at, [0, 2 / (at[2] - at[0]), 0]) for at in corners], np.float32)
