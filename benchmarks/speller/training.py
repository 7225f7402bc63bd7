"""Fits the network to the examples."""

from collections.abc import Iterator

import numpy as np
import torch
from torch.nn import functional
from torch.optim.lr_scheduler import LambdaLR

from benchmarks.speller.examples import Roughener
from benchmarks.speller.network import Network
from kites_voice.hearing.whisper.spectrum import HOP, spectrum
from kites_voice.hearing.whisper.speller import labels
from kites_voice.hearing.whisper.speller_network import BANDS
from kites_voice.hearing.whisper.spelling import letters

CLIPS_PER_STEP = 32
# Steps whose examples are drawn together and sorted by length, so that little is padding.
STEPS_PER_DRAW = {"en": 20, "nl": 10}
LEARNING_RATE = 3e-3
# Whisper's own layers are corrected more gently, so that they keep what they know of real voices.
CORRECTION_RATE = 4e-4

Step = tuple[str, list[str], torch.Tensor]


def steps(rougheners: dict[str, Roughener], rng: np.random.Generator) -> Iterator[Step]:
    while True:
        drawn = []
        for language, roughener in rougheners.items():
            examples = [roughener.example() for _ in range(STEPS_PER_DRAW[language] * CLIPS_PER_STEP)]
            examples.sort(key=lambda example: len(example[1]))
            for first in range(0, len(examples), CLIPS_PER_STEP):
                texts, sounds = zip(*examples[first : first + CLIPS_PER_STEP], strict=True)
                drawn.append((language, list(texts), _spectra(sounds, rng)))
        yield from (drawn[number] for number in rng.permutation(len(drawn)))


def _spectra(sounds: tuple[np.ndarray, ...], rng: np.random.Generator) -> torch.Tensor:
    """Each is stretched unevenly to one length, and loses some bands and moments."""
    columns = max(round(len(sounds[len(sounds) // 2]) / HOP * rng.uniform(0.85, 1.15) / 8), 4) * 8
    spectra = np.empty((len(sounds), BANDS, columns), np.float32)
    for masked, samples in zip(spectra, sounds, strict=True):
        whole = spectrum(samples, len(samples) // HOP, BANDS)
        pace = np.exp(np.interp(np.linspace(0, 7, columns), range(8), rng.normal(0, 0.2, 8))).cumsum()
        masked[:] = whole[:, np.rint(pace / pace[-1] * (whole.shape[1] - 1)).astype(int)]
        for _ in range(rng.integers(3)):
            masked[rng.integers(BANDS) :][: rng.integers(12)] = whole.mean()
        for _ in range(rng.integers(3)):
            masked.T[rng.integers(columns) :][: rng.integers(5)] = whole.mean()
    return torch.from_numpy(spectra)


def losses(network: Network, step: Step) -> torch.Tensor:
    """In nats, for each clip."""
    language, texts, spectra = step
    targets = [labels(letters(text)) for text in texts]
    chances = network(spectra, language)
    return functional.ctc_loss(
        chances.transpose(0, 1),
        torch.tensor([label for target in targets for label in target]),
        [chances.shape[1]] * len(texts),
        [len(target) for target in targets],
        reduction="none",
        zero_infinity=True,
    )


def train(network: Network, source: Iterator[Step], count: int, pace: float) -> Iterator[float]:
    """Yields the mean loss of each step. `pace` scales the learning rates."""
    corrections = list(network.layers.parameters())
    matrices = [network.entry.weight, *(p for n, p in network.blocks.named_parameters() if "weight" in n)]
    others = [p for p in network.parameters() if not any(p is q for q in corrections + matrices)]
    optimisers = [
        torch.optim.Muon(
            [{"params": matrices}, {"params": corrections, "lr": CORRECTION_RATE}],
            LEARNING_RATE,
            weight_decay=0.05,
            ns_steps=4,
            adjust_lr_fn="match_rms_adamw",
        ),
        torch.optim.AdamW(others, LEARNING_RATE),
    ]
    schedules = [
        LambdaLR(optimiser, lambda step: pace * min((step + 1) / 50, 1 - step / count))
        for optimiser in optimisers
    ]
    for _, step in zip(range(count), source, strict=False):
        loss = losses(network, step).mean()
        network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 20)
        for stepper in optimisers + schedules:
            stepper.step()
        yield loss.item()
