"""Kokoro (Apache-2.0, by hexgrad): slow, but the nearest to people, and any two voices blend into a third."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from piper.phonemize_espeak import EspeakPhonemizer

from benchmarks.hearing.voices import CACHE

REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"
VOICE_FOLDER = CACHE / "kokoro"
RATE = 24000
STYLE_SIZE = 256


def kokoro(text: str, accent: str, rng: np.random.Generator) -> tuple[np.ndarray, int]:
    """`text` in espeak-ng's phonemes for `accent`, by a new voice."""
    session, symbols, phonemizer = _model()
    phonemes = [phoneme for sentence in phonemizer.phonemize(accent, text) for phoneme in sentence]
    tokens = [0, *(symbols[phoneme] for phoneme in phonemes if phoneme in symbols), 0]
    speed = np.array([rng.uniform(0.95, 1.35)], np.float32)
    # A voice has a style for each length of text. That of a longer text sounds less like a list.
    style = _blend(accent.startswith("en"), rng)[len(tokens) + rng.integers(12)]
    inputs = {"input_ids": np.array([tokens]), "style": style[None], "speed": speed}
    return session.run(None, inputs)[0][0], RATE


def _blend(english: bool, rng: np.random.Generator) -> np.ndarray:
    voices = _voices()
    first = rng.choice([name for name in voices if name[0] in "ab" or not english])
    share = float(rng.uniform(-0.2, 0.6))
    return (1 - share) * voices[first] + share * voices[rng.choice(list(voices))]


@cache
def _voices() -> dict[str, np.ndarray]:
    paths = sorted(VOICE_FOLDER.glob("*.bin"))
    if not paths:
        raise SystemExit(f"Put Kokoro's voice files in {VOICE_FOLDER}; docs/hearing.md says how.")
    return {path.stem: np.fromfile(path, np.float32).reshape(-1, STYLE_SIZE) for path in paths}


@cache
def _model() -> tuple[onnxruntime.InferenceSession, dict[str, int], EspeakPhonemizer]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    tokenizer = json.loads(Path(hf_hub_download(REPOSITORY, "tokenizer.json")).read_bytes())
    session = onnxruntime.InferenceSession(hf_hub_download(REPOSITORY, "onnx/model.onnx"), options)
    return session, tokenizer["model"]["vocab"], EspeakPhonemizer()
