"""Tells whether the voice changes between two words. It compares, and remembers nobody."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kites_voice.hearing.engines.whisper.spectrum import levelled, mel_filters, powers
from kites_voice.hearing.networks.graph import Graph
from kites_voice.hearing.networks.trained import load_trained
from kites_voice.hearing.types import RATE, Samples

WEIGHTS = Path(__file__).with_name("voices.npz")
# Samples from one column to the next, and in each. Whisper's shorter window blurs a man's pitch.
STEP, WINDOW = 320, 800
# Mel bands for the timbre, and the bins up to 2 kHz for the pitch.
BANDS, BINS = 64, 100
DILATIONS = (1, 2, 3, 1)
# Seconds on either side that are compared. The short reach places a change, the long one is surer of it.
REACHES = (0.2, 0.45, 0.9)

Join = tuple[float, float]
"""When one word ends and the next starts."""


def spectrum(samples: Samples) -> Samples:
    """The bands and then the bins, with a column for each 20 ms."""
    padded = np.pad(levelled(samples), ((WINDOW - STEP) // 2, WINDOW))
    power = powers(padded, WINDOW, STEP, len(samples) // STEP)
    bands, bins = np.log10(mel_filters(BANDS, WINDOW) @ power + 1e-7) + 2, np.log10(power[:BINS] + 1e-5)
    return np.concatenate([bands / 3, bins / 3], dtype=np.float32)


def sides(joins: Sequence[Join], columns: int) -> tuple[Samples, Samples]:
    """For each join and reach, which columns lie before it and which after."""
    times = (np.arange(columns) + 0.5) * STEP / RATE
    ends, starts = np.repeat(joins, len(REACHES), axis=0).T[:, :, None]
    reaches = np.tile(REACHES, len(joins))[:, None]
    before, after = ((away >= 0) & (away < reaches) for away in (ends - times, times - starts))
    return before.astype(np.float32), after.astype(np.float32)


class VoiceMatcher:
    def __init__(self) -> None:
        weights = load_trained(WEIGHTS)
        graph = Graph(dict.fromkeys(("spectrum", "before", "after"), np.float32))

        def layer(name: str) -> tuple[Samples, Samples]:
            return weights[f"{name}.weight"], weights[f"{name}.bias"]

        def flipped(x: str) -> str:
            return graph("Transpose", x, perm=[0, 2, 1])

        def normed(x: str) -> str:
            return graph("LayerNormalization", flipped(x), np.ones_like(weights["first.bias"]))

        x = graph("Conv", "spectrum", *layer("first"), pads=[1, 1])
        for number, dilation in enumerate(DILATIONS):
            shape = {"dilations": [dilation], "pads": [dilation] * 2}
            more = graph("Conv", graph("Relu", flipped(normed(x))), *layer(f"blocks.{number}"), **shape)
            x = graph("Add", x, more)
        x = normed(x)
        worth = graph("Sigmoid", graph.linear(x, *layer("worth")))
        traits = graph("Mul", graph.linear(x, *layer("traits")), worth)
        amounts = {side: graph("Add", graph("MatMul", side, worth), 0.1) for side in ("before", "after")}
        means = [graph("Div", graph("MatMul", side, traits), amount) for side, amount in amounts.items()]
        apart = graph("Sub", *means)
        logs = (graph("Mul", graph("Log", amount), 0.3) for amount in amounts.values())
        x = graph("Concat", apart, graph("Abs", apart), graph("Mul", *means), *logs, axis=-1)
        x = graph("Reshape", x, [-1, weights["compare.weight"].shape[1]])
        for name in ("compare", "middle"):
            x = graph("Relu", graph.linear(x, *layer(name)))
        self._session = graph.session(graph.linear(x, *layer("odds")))

    def changes(self, samples: Samples, joins: Sequence[Join]) -> list[float]:
        """The log odds, at each join, that another person goes on."""
        if not joins:
            return []
        before, after = sides(joins, len(samples) // STEP)
        inputs = {"spectrum": spectrum(samples)[None], "before": before, "after": after}
        return list(map(float, self._session.run(None, inputs)[0][:, 0]))
