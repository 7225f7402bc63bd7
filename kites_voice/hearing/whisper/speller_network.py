"""Gives the chance of each letter every 20 ms: Whisper tiny's encoder, corrected, and a small head.

`python -m benchmarks.speller` trains the corrections and the head, on short calls in noisy rooms.
"""

from pathlib import Path

import numpy as np

from kites_voice.hearing.types import Samples
from kites_voice.hearing.whisper.layers import Linear, Norm, attend, gelu, heads, normed
from kites_voice.hearing.whisper.spectrum import HOP, spectrum
from kites_voice.hearing.whisper.weights import Weights

WEIGHTS = Path(__file__).with_name("speller.npz")
BANDS = 80
LAYERS = 4
# The corrections suit one model alone, which is known by this tensor.
FINGERPRINT = "encoder/conv1/bias"

Trained = dict[str, Samples]


def load_trained(whisper: Weights, language: str) -> Trained | None:
    """None if it was trained for another Whisper, or not for this language."""
    with np.load(WEIGHTS) as stored:
        ours, theirs = stored[FINGERPRINT], whisper.get(FINGERPRINT)
        if f"language.{language}" not in stored or ours.shape != theirs.shape:
            return None
        if not np.allclose(ours, theirs, atol=0.01):
            return None
        # Matrices are stored as bytes, with a scale for each row.
        return {name: stored[name] * stored.get(f"{name}.scale", np.float32(1)) for name in stored}


class _Layer:
    def __init__(self, whisper: Weights, trained: Trained, number: int) -> None:
        def corrected(block: str, n: int) -> Linear:
            up, down = (trained.pop(f"layers.{number}.{block}.{n}.{part}") for part in ("up", "down"))
            return Linear(whisper, f"encoder/layer_{number}/{block}/linear_{n}", up @ down)

        blocks = ("self_attention", "ffn")
        self._in, self._out, self._widen, self._narrow = (corrected(b, n) for b in blocks for n in range(2))
        self._norms = [Norm(whisper, f"encoder/layer_{number}/{block}") for block in blocks]

    def __call__(self, x: Samples) -> Samples:
        projected = heads(self._in(self._norms[0](x)), 3)
        x = x + self._out(attend(projected[0], projected[1:]))
        return x + self._narrow(gelu(self._widen(self._norms[1](x))))


class SpellerNetwork:
    def __init__(self, whisper: Weights, trained: Trained, language: str) -> None:
        self._convolutions = [Linear(whisper, f"encoder/conv{n}") for n in (1, 2)]
        self._positions = (
            whisper.get("encoder/position_encodings/encodings") + trained[f"language.{language}"]
        )
        self._layers = [_Layer(whisper, trained, number) for number in range(LAYERS)]
        self._norm = Norm(whisper, "encoder")
        self._head, self._language = trained, language

    def chances(self, samples: Samples) -> Samples:
        """Per row, each label's chance beside the likeliest one's."""
        rows = min((len(samples) // (4 * HOP) + 1) * 2, len(self._positions))
        x = self._encode(spectrum(samples, 2 * rows, BANDS).T)
        x = self._linear("entry", x.reshape(rows // 2, -1))
        for block in (name.removesuffix(".taps") for name in self._head if name.endswith(".taps")):
            taps = self._head[f"{block}.taps"]
            mixed = (_windows(normed(x), len(taps)) * taps.T).sum(axis=2)
            x = x + self._linear(f"{block}.narrow", np.maximum(self._linear(f"{block}.widen", mixed), 0))
        logits = self._linear(f"letters.{self._language}", normed(x)).reshape(rows, -1)
        chances: Samples = np.exp(logits - logits.max(axis=1, keepdims=True))
        return chances

    def _encode(self, x: Samples) -> Samples:
        for stride, convolution in enumerate(self._convolutions, 1):
            windows = _windows(x, 3)[::stride]
            x = gelu(convolution(windows.reshape(len(windows), -1)))
        x = x + self._positions[: len(x)]
        for layer in self._layers:
            x = layer(x)
        return self._norm(x)

    def _linear(self, name: str, x: Samples) -> Samples:
        return x @ self._head[f"{name}.weight"].T + self._head[f"{name}.bias"]


def _windows(x: Samples, size: int) -> Samples:
    """Each row with its neighbours, along a third axis."""
    return np.lib.stride_tricks.sliding_window_view(np.pad(x, ((size // 2,) * 2, (0, 0))), size, axis=0)
