"""The voice matcher in PyTorch. kites_voice/hearing/voices.py builds the same for ONNX Runtime."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from kites_voice.hearing import RATE
from kites_voice.hearing.voices import BANDS, BINS, DILATIONS, REACHES, sides, spectrum
from training.fitting import quick_arithmetic
from training.turns import Join, Turns

WIDTH, TRAITS, HIDDEN = 192, 128, 192
JOINS_PER_SCENE = 96
# A scene costs about as much to make as to learn from, so half of a step's are among the latest ones.
NEW_SCENES, KEPT_SCENES = 4, 2000


class Matcher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Conv1d(BANDS + BINS, WIDTH, 3, padding=1)
        self.blocks = nn.ModuleList(nn.Conv1d(WIDTH, WIDTH, 3, padding=n, dilation=n) for n in DILATIONS)
        self.traits = nn.Linear(WIDTH, TRAITS)
        self.worth = nn.Linear(WIDTH, 1)
        self.compare = nn.Linear(len(REACHES) * (3 * TRAITS + 2), HIDDEN)
        self.middle = nn.Linear(HIDDEN, HIDDEN)
        self.odds = nn.Linear(HIDDEN, 1)

    def forward(self, spectra: torch.Tensor, before: torch.Tensor, after: torch.Tensor) -> torch.Tensor:
        x = self.first(spectra)
        for block in self.blocks:
            x = x + block(functional.layer_norm(x.mT, [WIDTH]).mT.relu())
        x = functional.layer_norm(x.mT, [WIDTH])
        worth = self.worth(x).float().sigmoid()
        traits = self.traits(x) * worth
        with torch.autocast("cpu", enabled=False):
            amounts = [side @ worth + 0.1 for side in (before, after)]
            first, second = before @ traits / amounts[0], after @ traits / amounts[1]
        apart, logs = first - second, (0.3 * amount.log() for amount in amounts)
        features = torch.cat([apart, apart.abs(), first * second, *logs], -1)
        x = self.compare(features.reshape(len(spectra), -1, self.compare.in_features)).relu()
        return self.odds(self.middle(x).relu())[..., 0].float()


@dataclass(frozen=True)
class _Example:
    spectrum: np.ndarray
    joins: list[Join]


def losses(network: Matcher, turns: Turns, rng: np.random.Generator) -> Iterator[torch.Tensor]:
    kept = deque[_Example](maxlen=KEPT_SCENES)
    while True:
        scenes = (turns.scene() for _ in range(NEW_SCENES))
        kept += (new := [_Example(spectrum(samples), joins) for samples, joins in scenes])
        examples = new + [kept[n] for n in rng.integers(len(kept), size=NEW_SCENES)]
        spectra, before, after, changes, weights = (
            torch.from_numpy(np.stack(part))
            for part in zip(*(_arrays(each, rng) for each in examples), strict=True)
        )
        with quick_arithmetic():
            odds = network(spectra, before, after)
        yield functional.binary_cross_entropy_with_logits(odds, changes, weights) * 10


def _arrays(example: _Example, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """The speller places a word a little within its sound, and not exactly."""
    joins = [example.joins[n] for n in np.resize(rng.permutation(len(example.joins)), JOINS_PER_SCENE)]
    spans = [
        (join.end / RATE + rng.normal(-0.02, 0.03), join.start / RATE + rng.normal(0.01, 0.03))
        for join in joins
    ]
    changes, weights = np.array([(join.changes, join.weight) for join in joins], np.float32).T
    return example.spectrum, *sides(spans, example.spectrum.shape[1]), changes, weights
