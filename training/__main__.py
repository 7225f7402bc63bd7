"""Makes the speech, trains the speller and the voice matcher on it, and writes their weights.

A run that is cut short goes on where it was. The two networks can be trained side by side.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download

from kites_voice.hearing import voices as shipped_matcher
from kites_voice.hearing.engines.whisper import speller as shipped_speller
from kites_voice.hearing.engines.whisper.tensors import Weights, open_weights
from kites_voice.hearing.networks.trained import SCALE
from training import kokoro, real, spelling, synthetic, voices
from training.acoustics import Acoustics
from training.alignment import aligned
from training.clips import Clip
from training.fitting import fit
from training.network import Speller
from training.scenes import Table, Voices
from training.turns import Turns

Groups = dict[str, list[tuple[float, list[Clip]]]]
"""For each language, kinds of speech and their shares."""

SPELLER_STEPS, MATCHER_STEPS = 8000, 14000


def whisper() -> Weights:
    return open_weights(Path(hf_hub_download("openai/whisper-tiny", "model.safetensors")).parent)


def made(language: str, synthesiser: str, batches: int) -> list[Clip]:
    return [clip for number in range(batches) for clip in synthetic.batch(language, synthesiser, number)]


def cast(groups: Groups, rng: np.random.Generator) -> tuple[dict[str, Voices], Acoustics]:
    talk = [
        clip for kinds in groups.values() for _, clips in kinds for clip in clips[:: len(clips) // 300 + 1]
    ]
    return {language: Voices(groups[language], rng) for language in groups}, Acoustics(talk, rng)


def teach(name: str, speller: Speller, groups: Groups, steps: int, cooling: int, batches: int) -> None:
    def losses(rng: np.random.Generator) -> Iterator[torch.Tensor]:
        speakers, acoustics = cast(groups, rng)
        yield from spelling.losses(
            speller, {code: Table(speakers[code], acoustics, rng) for code in groups}, rng
        )

    fit(name, speller, losses, steps=steps, rate=spelling.rate, cooling=cooling, batches=batches)


def first_round(speller: Speller, folder: Path) -> None:
    """On whole sentences, until it can tell where their words begin."""
    english = [(45, real.corpus(folder, "speechocean")), (25, made("en", "piper", 3))]
    english += [(20, made("en", "flite", 3)), (10, made("en", "espeak", 3))]
    dutch = [
        (55, real.corpus(folder, "nathalie")),
        (35, made("nl", "espeak", 6)),
        (10, made("nl", "piper", 2)),
    ]
    teach("first round", speller, {"en": english, "nl": dutch}, steps=600, cooling=0, batches=1)


def all_speech(speller: Speller, folder: Path) -> Groups:
    learners, readers, flemish = (
        aligned(name, speller, language, real.corpus(folder, name))
        for name, language in (("speechocean", "en"), ("librispeech", "en"), ("nathalie", "nl"))
    )
    lifelike = {
        code: aligned(
            f"{code}-kokoro", speller, code, [c for n in range(count) for c in kokoro.batch(code, n)]
        )
        for code, count in (("en", 4), ("nl", 5))
    }
    english = [(22, learners), (28, readers), (16, lifelike["en"]), (19, made("en", "piper", 9))]
    english += [(7, made("en", "flite", 7)), (8, made("en", "espeak", 8))]
    dutch = [(15, flemish), (27, real.in_other_voices(flemish)), (26, lifelike["nl"])]
    dutch += [(22, made("nl", "espeak", 20)), (10, made("nl", "piper", 4))]
    return {"en": english, "nl": dutch}


def train_matcher(groups: Groups) -> voices.Matcher:
    matcher = voices.Matcher()

    def losses(rng: np.random.Generator) -> Iterator[torch.Tensor]:
        speakers, acoustics = cast(groups, rng)
        # Half of all conversations are among the real people, who come first in the English speech.
        people = Voices(groups["en"][:2], rng)
        yield from voices.losses(matcher, Turns([people, *speakers.values()], acoustics, rng), rng)

    fit("matcher", matcher, losses, steps=MATCHER_STEPS, rate=lambda _: 3e-3, cooling=MATCHER_STEPS * 3 // 4)
    return matcher


def write(path: Path, network: torch.nn.Module, **more: np.ndarray) -> None:
    stored = dict(more)
    for name, tensor in network.state_dict().items():
        if name.startswith("sounds"):  # Phonemes only helped it to learn.
            continue
        stored[name] = values = tensor.numpy()
        if values.size > 4096:
            scale = np.abs(values).max(axis=tuple(range(1, values.ndim)), keepdims=True) / 127
            stored |= {name: np.rint(values / scale).astype(np.int8), name + SCALE: scale}
    np.savez_compressed(path, **stored)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "speech", type=Path, help="the recordings that benchmarks/hearing/people.py describes"
    )
    parser.add_argument("--only", choices=("speller", "matcher"))
    options = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)
    weights = whisper()
    speller = Speller(weights)
    first_round(speller, options.speech)
    groups = all_speech(speller, options.speech)
    if options.only != "speller":
        write(shipped_matcher.WEIGHTS, train_matcher(groups))
    if options.only != "matcher":
        teach("second round", speller, groups, SPELLER_STEPS, cooling=SPELLER_STEPS // 2, batches=2)
        write(shipped_speller.WEIGHTS, speller, fingerprint=shipped_speller.fingerprint(weights))


if __name__ == "__main__":
    main()
