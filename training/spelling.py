"""Teaches the speller to write down the nearest voices of a scene."""

from collections.abc import Iterable, Iterator

import numpy as np
import torch
from torch.nn import functional

from kites_voice.hearing.engines.whisper.spectrum import HOP, spectrum
from kites_voice.hearing.letters import SPACE, labels
from training.fitting import quick_arithmetic
from training.network import Speller
from training.scenes import Scene, Table
from training.sounds import as_if_dutch, sound_labels

BANDS = 80
COLUMNS_PER_STEP = 3600
# Scenes that are drawn together and sorted by length, so that nothing is padding.
SCENES_PER_DRAW = {"en": 350, "nl": 250}
PHONEME_WEIGHT, AS_IF_DUTCH_WEIGHT = 0.4, 0.4


def rate(name: str) -> float:
    """Whisper's own layers are corrected gently, so that they keep what they know of real voices."""
    return 6e-4 if name.startswith("layers") else 2.5e-3


def losses(network: Speller, tables: dict[str, Table], rng: np.random.Generator) -> Iterator[torch.Tensor]:
    while True:
        steps = [
            (language, scenes)
            for language, table in tables.items()
            for scenes in _alike([table.scene() for _ in range(SCENES_PER_DRAW[language])])
        ]
        for number in rng.permutation(len(steps)):
            yield _loss(network, *steps[number], rng)


def _alike(scenes: list[Scene]) -> Iterator[list[Scene]]:
    step: list[Scene] = []
    for scene in sorted(scenes, key=lambda scene: -len(scene.samples)):
        step.append(scene)
        if sum(len(each.samples) for each in step) >= COLUMNS_PER_STEP * HOP:
            yield step
            step = []
    if len(step) > 10:
        yield step


def _loss(network: Speller, language: str, scenes: list[Scene], rng: np.random.Generator) -> torch.Tensor:
    """In nats for each second."""
    length = len(scenes[len(scenes) // 2].samples) / HOP
    # The long scenes are mostly learners, who read far more slowly than anyone talks.
    columns = max(round(length * rng.uniform(0.7 if length > 300 else 0.78, 1.1) / 4), 8) * 4
    spectra, judged = map(np.stack, zip(*(_roughened(scene, columns, rng) for scene in scenes), strict=True))
    said = [[word.strip(".,!?") for word in scene.text.split()] for scene in scenes]
    spelt = {language: (1.0, [_letters(words) for words in said])}
    if language == "en":
        spelt["nl"] = (AS_IF_DUTCH_WEIGHT, [_letters(map(as_if_dutch, words)) for words in said])
    sounds = [[n for word in words for n in sound_labels(word, language)] for words in said]
    total = torch.zeros(())
    with quick_arithmetic():
        heard = network(torch.from_numpy(spectra), *spelt)
    for chances, (weight, targets) in zip(heard, (*spelt.values(), (PHONEME_WEIGHT, sounds)), strict=True):
        blank = torch.where(torch.arange(chances.shape[2]) == 0, 0.0, -30.0)
        total = total + weight * functional.ctc_loss(
            torch.where(torch.from_numpy(judged)[:, ::2, None], chances, blank).transpose(0, 1),
            torch.tensor([label for target in targets for label in target]),
            [columns // 2] * len(scenes),
            [len(target) for target in targets],
            reduction="sum",
            zero_infinity=True,
        )
    return total * 100 / COLUMNS_PER_STEP


def _letters(words: Iterable[str]) -> list[int]:
    return [SPACE, *labels(" ".join(words)), SPACE]


def _roughened(scene: Scene, columns: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Stretched unevenly to `columns`, less some bands and moments; and which columns are judged."""
    whole = spectrum(scene.samples, len(scene.samples) // HOP, BANDS)
    knots = 3 + columns // 30
    pace = np.exp(
        np.interp(np.linspace(0, knots - 1, columns), range(knots), rng.normal(0, 0.18, knots))
    ).cumsum()
    places = pace / pace[-1]
    masked = whole[:, np.rint(places * (whole.shape[1] - 1)).astype(int)]
    for _ in range(rng.integers(3)):
        masked[rng.integers(BANDS) :][: rng.integers(10)] = whole.mean()
    for _ in range(rng.integers(2 + columns // 80)):
        masked.T[rng.integers(columns) :][: rng.integers(5)] = whole.mean()
    return masked, (scene.judged[0] <= places) & (places <= scene.judged[1])
