"""The parts of a transformer, in NumPy."""

import numpy as np

from kites_voice.hearing.types import Samples
from kites_voice.hearing.whisper.weights import Weights

HEAD = 64


class Linear:
    def __init__(self, weights: Weights, name: str, correction: Samples | float = 0.0) -> None:
        self._bias = weights.get(f"{name}/bias")
        matrix = weights.get(f"{name}/weight").reshape(len(self._bias), -1)
        self._matrix = np.ascontiguousarray((matrix + correction).T)

    def __call__(self, x: Samples) -> Samples:
        return x @ self._matrix + self._bias


class Norm:
    def __init__(self, weights: Weights, name: str) -> None:
        self._gamma, self._beta = (weights.get(f"{name}/layer_norm/{part}") for part in ("gamma", "beta"))

    def __call__(self, x: Samples) -> Samples:
        return normed(x) * self._gamma + self._beta


def normed(x: Samples) -> Samples:
    x = x - x.mean(axis=1, keepdims=True)
    scaled: Samples = x / np.sqrt((x * x).mean(axis=1, keepdims=True) + 1e-5)
    return scaled


def gelu(x: Samples) -> Samples:
    return np.asarray(0.5 * x * (1 + np.tanh(0.7978846 * x * (1 + 0.044715 * x * x))))


def heads(x: Samples, parts: int) -> Samples:
    return x.reshape(len(x), parts, -1, HEAD).transpose(1, 2, 0, 3)


def attend(queries: Samples, keys_and_values: Samples, bias: Samples | float = 0.0) -> Samples:
    keys, values = keys_and_values
    scores = queries @ keys.transpose(0, 2, 1) * HEAD**-0.5 + bias
    scores = np.exp(scores - scores.max(axis=2, keepdims=True))
    mixed: Samples = scores @ values / scores.sum(axis=2, keepdims=True)
    return mixed.transpose(1, 0, 2).reshape(queries.shape[1], -1)
