"""Makes the examples, trains the speller on them, and writes its weights."""

import argparse
import logging
from pathlib import Path

import numpy as np
import torch

from benchmarks.hearing.scoring import find_model
from benchmarks.speller.examples import batch
from benchmarks.speller.network import Network
from kites_voice.hearing.whisper.speller import WEIGHTS, labels
from kites_voice.hearing.whisper.spelling import letters

LANGUAGES = ["en", "nl"]
CLIPS_PER_STEP = 64
LEARNING_RATE = 3e-3


def steps(examples: dict[str, list], rng: np.random.Generator) -> list[tuple[str, list]]:
    """One pass, in groups of equal length so that nothing needs padding."""
    groups: dict[tuple[str, int], list] = {}
    for language, pairs in examples.items():
        for number in rng.permutation(len(pairs)):
            groups.setdefault((language, len(pairs[number][1])), []).append(pairs[number])
    found = [
        (language, group[start : start + CLIPS_PER_STEP])
        for (language, _), group in groups.items()
        for start in range(0, len(group), CLIPS_PER_STEP)
    ]
    return [found[number] for number in rng.permutation(len(found))]


def loss_of(network: Network, language: str, pairs: list) -> torch.Tensor:
    encoded = torch.from_numpy(np.stack([rows for _, rows in pairs])).bfloat16()
    # Dropping and shifting whole channels keeps it from leaning on what marks a synthetic voice.
    channels = (len(pairs), 1, encoded.shape[2])
    kept = (torch.rand(channels) > 0.12) / 0.88
    encoded = torch.addcmul(0.15 * torch.randn(channels).bfloat16(), encoded, kept.bfloat16())
    targets = [labels(letters(text)) for text, _ in pairs]
    with torch.autocast("cpu", torch.bfloat16):
        chances = network(encoded, language)
    total = torch.nn.functional.ctc_loss(
        chances.transpose(0, 1),
        torch.tensor([label for target in targets for label in target]),
        [encoded.shape[1]] * len(pairs),
        [len(target) for target in targets],
        reduction="sum",
        zero_infinity=True,
    )
    return total / CLIPS_PER_STEP


def train(examples: dict[str, list], passes: int) -> Network:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    network = Network(LANGUAGES)
    matrices = [
        p for name, p in network.named_parameters() if name.endswith("weight") and "letters" not in name
    ]
    others = [p for p in network.parameters() if not any(p is matrix for matrix in matrices)]
    optimisers = [
        torch.optim.Muon(
            matrices, LEARNING_RATE, weight_decay=0.05, ns_steps=4, adjust_lr_fn="match_rms_adamw"
        ),
        torch.optim.AdamW(others, LEARNING_RATE),
    ]
    total = passes * len(steps(examples, rng))
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 50, 1 - step / total))
        for optimiser in optimisers
    ]
    for number in range(passes):
        losses = []
        for language, pairs in steps(examples, rng):
            loss = loss_of(network, language, pairs)
            network.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 20)
            for stepper in optimisers + schedules:
                stepper.step()
            losses.append(loss.item())
        print(f"pass {number + 1}: {np.mean(losses):.2f} nats a clip", flush=True)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batches", type=int, default=8, help="of about 2,000 examples per language")
    parser.add_argument("--passes", type=int, default=10)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    logging.disable(logging.WARNING)  # Piper remarks on every Dutch phoneme that it lacks.
    torch.set_num_threads(1)
    model = find_model("en", "whisper").path
    examples = {
        language: [pair for number in range(options.batches) for pair in batch(language, number, model)]
        for language in LANGUAGES
    }
    weights = train(examples, options.passes).state_dict()
    np.savez(options.out, **{name: tensor.half().numpy() for name, tensor in weights.items()})


if __name__ == "__main__":
    main()
