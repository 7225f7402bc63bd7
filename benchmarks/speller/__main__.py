"""Makes the speech, trains the speller on it, and writes its weights."""

import argparse
import logging
from pathlib import Path

import numpy as np
import torch

from benchmarks.hearing.scoring import find_model
from benchmarks.speller.examples import Roughener
from benchmarks.speller.network import Network
from benchmarks.speller.speech import batch
from benchmarks.speller.training import steps, train
from kites_voice.hearing.whisper.speller_network import FINGERPRINT, WEIGHTS
from kites_voice.hearing.whisper.weights import Weights

BATCHES = {
    "en": {"kokoro": 11, "piper": 12, "flite": 6, "espeak": 10},
    "nl": {"kokoro": 4, "piper": 2, "espeak": 20},
}
HARD_BATCHES = {
    "en": {"kokoro": 3, "piper": 6, "flite": 3, "espeak": 4},
    "nl": {"kokoro": 1, "espeak": 7},
}
# Steps, the share of the full learning rate, and whether the hard batches join in.
ROUNDS = ((6500, 1.0, False), (1500, 0.3, True))
# The voices that are most like people are the dearest to make, so their clips are used more often.
USES = {"kokoro": 3, "piper": 2, "flite": 1, "espeak": 1}
REPORT_EVERY = 250


def roughener(language: str, rng: np.random.Generator, hard: bool) -> Roughener:
    speech = []
    for batches in (BATCHES, HARD_BATCHES)[: 1 + hard]:
        for synthesiser, count in batches[language].items():
            for number in range(count):
                speech += batch(language, synthesiser, number, batches is HARD_BATCHES) * USES[synthesiser]
    return Roughener(speech, rng)


def save(network: Network, whisper: Weights, path: Path) -> None:
    stored = {FINGERPRINT: whisper.get(FINGERPRINT)}
    for name, tensor in network.state_dict().items():
        stored[name] = values = tensor.numpy()
        if values.ndim == 2:
            stored[f"{name}.scale"] = scale = np.abs(values).max(axis=1, keepdims=True) / 127
            stored[name] = np.rint(values / scale).astype(np.int8)
    np.savez_compressed(path, **stored)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    logging.disable(logging.WARNING)  # Piper remarks on every Dutch phoneme that it lacks.
    torch.set_num_threads(1)
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    whisper = Weights(find_model("en", "whisper").path / "model.bin")
    network = Network(whisper, list(BATCHES))
    for count, pace, hard in ROUNDS:
        source = steps({language: roughener(language, rng, hard) for language in BATCHES}, rng)
        losses = []
        for loss in train(network, source, count, pace):
            losses.append(loss)
            if len(losses) % REPORT_EVERY == 0:
                print(f"step {len(losses)}: {np.mean(losses[-REPORT_EVERY:]):.2f} nats a clip", flush=True)
    save(network, whisper, options.out)


if __name__ == "__main__":
    main()
