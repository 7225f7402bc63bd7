"""Kokoro's 54 voices, which sound far more like people than the other synthesisers, and can say Dutch."""

import json
import subprocess
import tarfile
from functools import cache, partial
from pathlib import Path

import numpy as np
import onnxruntime
import soxr
from huggingface_hub import hf_hub_download

from benchmarks.hearing.voices import trim
from kites_voice.hearing import RATE
from training.clips import WORK, Clip, kept
from training.sounds import phonemes
from training.texts import Texts

MODEL, VOICE_PACKAGE = "onnx-community/Kokoro-82M-v1.0-ONNX", "kokoro-js@1.2.1"
KOKORO_RATE, STYLE_SIZE = 24000, 256
# It is slow, and puts most of a second of silence round each clip. So a clip is long, and is cut up later.
TEXTS_PER_CLIP = 4
# For the Dutch sounds that it lacks or garbles.
NEAREST = {"ɣ": "x", "ɵ": "ʌ", "ʌʊ": "aʊ", "ɲ": "nj", "øː": "ɜː"}  # noqa: RUF001


def batch(language: str, number: int) -> list[Clip]:
    """A clip by each voice."""
    return kept(f"{language}-kokoro-{number}", partial(_batch, language, number))


def _batch(language: str, number: int) -> list[Clip]:
    rng = np.random.default_rng([number, *f"{language} kokoro".encode()])
    texts, (session, signs), clips = Texts(language, rng), _model(), []
    for name, styles in kept("kokoro voices", _voices).items():
        text = " ".join(texts.draw() for _ in range(TEXTS_PER_CLIP))
        # The names of the British voices begin with b.
        sounds = phonemes(text, language if language != "en" else "en" if name[0] == "b" else "en-us")
        for dutch, nearest in NEAREST.items():
            sounds = sounds.replace(dutch, nearest)
        tokens = [signs[sound] for sound in sounds if sound in signs]
        speed = rng.uniform(1.0, 1.3, 1).astype(np.float32)
        inputs = {"input_ids": [[0, *tokens, 0]], "style": styles[len(tokens)], "speed": speed}
        samples = soxr.resample(session.run(None, inputs)[0][0], KOKORO_RATE, RATE)
        clips.append(Clip(text, name, trim(samples).astype(np.float16)))
    return clips


@cache
def _model() -> tuple[onnxruntime.InferenceSession, dict[str, int]]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    signs = json.loads(Path(hf_hub_download(MODEL, "tokenizer.json")).read_bytes())["model"]["vocab"]
    return onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options), signs


def _voices() -> dict[str, np.ndarray]:
    """From its makers' package. A voice has a style for each length of text."""
    packed = subprocess.run(
        ["npm", "pack", "--silent", VOICE_PACKAGE], cwd=WORK, capture_output=True, check=True
    )
    with tarfile.open(WORK / packed.stdout.decode().strip()) as package:
        return {
            Path(name).stem: np.frombuffer(package.extractfile(name).read(), "<f4").reshape(-1, 1, STYLE_SIZE)
            for name in sorted(package.getnames())
            if name.endswith(".bin")
        }
