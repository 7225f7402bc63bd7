"""Clean synthetic speech to train on, from as many different voices as can be had."""

import io
import pickle
import subprocess
from collections.abc import Callable

import numpy as np
import soundfile
import soxr

from benchmarks.hearing.voices import CACHE, espeak, piper, trim
from benchmarks.speller.kokoro import kokoro
from benchmarks.speller.texts import Texts
from kites_voice.hearing import RATE

# None of these is a voice that the benchmark reports on.
PIPER_VOICES = ("john", "kristin", "bryce")
FLITE_VOICES = ("awb", "rms", "slt", "kal16")
ESPEAK_VARIANTS = """
Alex Alicia Andrea Andy Annie Denis Diogo Gene Gene2 Henrique Hugo Jacky Lee Marco Mario Michael Mike Nguyen
adam anika antonio aunty belinda benjamin boris caleb david ed edward grandma grandpa gustave iven iven3 john
klatt klatt2 klatt3 klatt4 linda max michel miguel norbert pablo paul pedro quincy rob robert shelby steph
steph2 travis victor zac f5 f5 f5 m5 m5 m7 m7 m8
""".split()  # noqa: SIM905
ACCENTS = {
    "en": ["en-us", "en-us", "en-us", "en-us", "en", "en", "en-gb-x-rp", "en-gb-scotland", "en-029"],
    "nl": ["nl"],
}
TEXTS_PER_BATCH = 250

Sound = tuple[np.ndarray, int]


def batch(language: str, synthesiser: str, number: int, hard: bool = False) -> list[tuple[str, np.ndarray]]:
    """Pairs of a text and its sound. Each batch is made once and kept."""
    path = CACHE / "training" / f"{language}-{synthesiser}-{number}{'-hard' * hard}.pickle"
    if not path.exists():
        rng = np.random.default_rng([number + 1000 * hard, *f"{language} {synthesiser}".encode()])
        texts, spoken = Texts(language, rng), []
        for _ in range(TEXTS_PER_BATCH):
            text = texts.draw_hard() if hard else texts.draw()
            samples, rate = SYNTHESISERS[synthesiser](text, language, rng)
            spoken.append((text, trim(soxr.resample(samples, rate, RATE)).astype(np.float16)))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(spoken))
    return pickle.loads(path.read_bytes())


def _kokoro(text: str, language: str, rng: np.random.Generator) -> Sound:
    return kokoro(text, str(rng.choice(ACCENTS[language])), rng)


def _piper(text: str, language: str, rng: np.random.Generator) -> Sound:
    return piper(text, str(rng.choice(PIPER_VOICES)), rng.uniform(0.85, 1.4), language)


def _espeak(text: str, language: str, rng: np.random.Generator) -> Sound:
    voice = f"{rng.choice(ACCENTS[language])}+{rng.choice(ESPEAK_VARIANTS)}"
    return espeak(text, voice, rng.uniform(0.8, 1.3), pitch=int(rng.integers(25, 85)))


def _flite(text: str, language: str, rng: np.random.Generator) -> Sound:
    """English only."""
    voice, stretch = str(rng.choice(FLITE_VOICES)), f"duration_stretch={rng.uniform(0.75, 1.25):.2f}"
    command = ["flite", "-voice", voice, "--setf", stretch, "-t", text, "-o", "/dev/stdout"]
    wave = subprocess.run(command, capture_output=True, check=True).stdout
    return soundfile.read(io.BytesIO(wave), dtype="float32")


SYNTHESISERS: dict[str, Callable[[str, str, np.random.Generator], Sound]] = {
    "kokoro": _kokoro,
    "piper": _piper,
    "espeak": _espeak,
    "flite": _flite,
}
