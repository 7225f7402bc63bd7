"""Whisper's text decoder over a tree of tokens.

CTranslate2 can only decode freely. Weighing phrases needs the chance of any token after any other,
the end of the text included, with work shared between phrases that begin alike.
"""

from collections.abc import Sequence

import numpy as np

from kites_voice.hearing.types import Samples
from kites_voice.hearing.whisper.layers import HEAD, Linear, Norm, attend, gelu, heads
from kites_voice.hearing.whisper.weights import Weights

MAX_NODES = 128
ROOT = -1


class _Layer:
    def __init__(self, weights: Weights, name: str, silence: Samples) -> None:
        def parts(block: str, count: int) -> list[Linear]:
            return [Linear(weights, f"{name}/{block}/linear_{n}") for n in range(count)]

        self._text_in, self._text_out = parts("self_attention", 2)
        self._query, self._sound_in, self._sound_out = parts("attention", 3)
        self._widen, self._narrow = parts("ffn", 2)
        self._norms = [Norm(weights, f"{name}/{block}") for block in ("self_attention", "attention", "ffn")]
        self._silence = self._sound = heads(self._sound_in(silence), 2)
        self._text = np.zeros((2, silence.shape[1] // HEAD, MAX_NODES, HEAD), np.float32)

    def hear(self, sound: Samples) -> None:
        self._sound = np.concatenate([heads(self._sound_in(sound), 2), self._silence], axis=2)

    def __call__(self, x: Samples, visible: Samples, emphasis: Samples) -> Samples:
        nodes = visible.shape[1]
        projected = heads(self._text_in(self._norms[0](x)), 3)
        self._text[:, :, nodes - len(x) : nodes] = projected[1:]
        x = x + self._text_out(attend(projected[0], self._text[:, :, :nodes], visible))
        x = x + self._sound_out(attend(heads(self._query(self._norms[1](x)), 1)[0], self._sound, emphasis))
        return x + self._narrow(gelu(self._widen(self._norms[2](x))))


class Decoder:
    def __init__(self, weights: Weights, tokens: Sequence[int], silence: Samples, stride: int) -> None:
        """Tokens are numbered by their place in `tokens`.

        Whisper was trained on 30 s. It stutters on a short window unless it can also attend to the silence
        that would have followed: `silence` is every `stride`th row of its encoding.
        """
        self._embeddings = weights.get("decoder/embeddings/weight", list(tokens))
        self._positions = weights.get("decoder/position_encodings/encodings")
        names = (f"decoder/layer_{n}" for n in range(64))
        self._layers = [
            _Layer(weights, name, silence) for name in names if f"{name}/ffn/linear_0/bias" in weights
        ]
        self._norm = Norm(weights, "decoder")
        self._emphasis = self._silence_emphasis = np.full(len(silence), np.log(stride), np.float32)
        self._visible = np.full((MAX_NODES + 1, MAX_NODES), -np.inf, np.float32)  # The last row is ROOT's.
        self.nodes = 0
        """How many tokens the tree holds."""

    def hear(self, sound: Samples) -> None:
        """Start an empty tree for this encoded sound."""
        self.nodes = 0
        self._emphasis = np.concatenate([np.zeros(len(sound), np.float32), self._silence_emphasis])
        for layer in self._layers:
            layer.hear(sound)

    def grow(self, parents: Sequence[int], tokens: Sequence[int]) -> Samples:
        """Add each token under its parent node, numbering on from `nodes`. Returns their states."""
        first, self.nodes = self.nodes, self.nodes + len(tokens)
        for node, parent in enumerate(parents, first):
            self._visible[node] = self._visible[parent]
            self._visible[node, node] = 0
        visible = self._visible[first : self.nodes, : self.nodes]
        x = self._embeddings[list(tokens)] + self._positions[(visible == 0).sum(axis=1) - 1]
        for layer in self._layers:
            x = layer(x, visible, self._emphasis)
        return self._norm(x)

    def next_tokens(self, states: Samples) -> Samples:
        """For each state, the log probability of each of the decoder's tokens."""
        logits = states @ self._embeddings.T
        logits -= logits.max(axis=1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
        return logits
