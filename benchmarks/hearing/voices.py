"""Synthetic speakers. Tuning and reporting never share a voice."""

import hashlib
import io
import json
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
import soxr

from kites_voice.hearing import RATE

CACHE = Path(__file__).parents[2] / ".cache" / "benchmark"
PIPER = {
    "john": "en/en_US/john/medium/en_US-john-medium",
    "kristin": "en/en_US/kristin/medium/en_US-kristin-medium",
    "bryce": "en/en_US/bryce/medium/en_US-bryce-medium",
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "norman": "en/en_US/norman/medium/en_US-norman-medium",
    "cori": "en/en_GB/cori/high/en_GB-cori-high",
}
VOICES = {
    ("en", "tune"): ["john", "kristin", "bryce", "en-us+m3", "en+f2"],
    ("en", "report"): ["ljspeech", "norman", "cori", "en-us+f3", "en+m2"],
    ("nl", "tune"): ["nl+m1", "nl+m3", "nl+m6", "nl+f1", "nl+f4"],
    ("nl", "report"): ["nl", "nl+m2", "nl+m4", "nl+f2", "nl+f3"],
}
# Speed and pitch. The pitch is shifted by resampling, which moves the formants too, as in a child.
STYLES = {
    "plain": (1.0, 1.0),
    "fast": (1.2, 1.0),
    "slow": (0.85, 0.94),
    "high": (1.0, 1.2),
    "shouted": (0.95, 1.12),
}


def speak(text: str, voice: str, style: str = "plain") -> np.ndarray:
    """`text` with a peak of 1 and no silence round it."""
    path = CACHE / "clips" / f"{hashlib.sha256(f'{text}|{voice}|{style}'.encode()).hexdigest()[:20]}.flac"
    if not path.exists():
        speed, pitch = STYLES[style]
        samples, rate = (piper if voice in PIPER else espeak)(text, voice, speed / pitch)
        samples = trim(soxr.resample(samples, rate * pitch, RATE))
        if style == "shouted":  # Brighter, and too loud for the microphone.
            samples = np.append(samples[0], samples[1:] - 0.6 * samples[:-1])
            samples = np.clip(2.5 * samples / np.abs(samples).max(), -1, 1)
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, 0.999 * samples / np.abs(samples).max(), RATE)
    return soundfile.read(path, dtype="float32")[0]


def trim(samples: np.ndarray) -> np.ndarray:
    """Without the ends that are 35 dB under the loudest part."""
    power = np.convolve(samples**2, np.ones(160), "same")
    loud = np.flatnonzero(power > power.max() * 10**-3.5)
    return samples[loud[0] : loud[-1] + 1]


def espeak(text: str, voice: str, speed: float, pitch: int = 50) -> tuple[np.ndarray, int]:
    command = ["espeak-ng", "--stdout", "-v", voice, "-s", str(round(160 * speed)), "-p", str(pitch)]
    wave = subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout
    return soundfile.read(io.BytesIO(wave), dtype="float32")


def piper(text: str, voice: str, speed: float) -> tuple[np.ndarray, int]:
    from piper import SynthesisConfig

    sentence = text[0].upper() + text[1:] + ("" if text[-1] in ".?!," else ".")
    chunks = list(piper_voice(voice).synthesize(sentence, SynthesisConfig(length_scale=1 / speed)))
    return np.concatenate([chunk.audio_float_array for chunk in chunks]), chunks[0].sample_rate


@cache
def piper_voice(voice: str):
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from piper import PiperConfig, PiperVoice

    model, config = (
        hf_hub_download("rhasspy/piper-voices", PIPER[voice] + end) for end in (".onnx", ".onnx.json")
    )
    settings = json.loads(Path(config).read_bytes())
    onnxruntime.set_seed(0)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return PiperVoice(
        session=onnxruntime.InferenceSession(model, options),
        config=PiperConfig.from_dict(settings),
    )
