"""Training examples: synthetic speech, roughened, as Whisper's encoder sees it."""

import pickle
from pathlib import Path

import numpy as np
import soxr
from scipy.signal import fftconvolve

from benchmarks.hearing.rooms import response, rms
from benchmarks.hearing.voices import CACHE, espeak, piper, trim
from benchmarks.speller.texts import Texts
from kites_voice.hearing import RATE
from kites_voice.hearing.whisper.encoder import Encoder, rows_in

# None of these is a voice that the benchmark reports on.
PIPER_VOICES = ("john", "kristin", "bryce")
ESPEAK_VARIANTS = """
Alex Alicia Andrea Andy Annie Denis Diogo Gene Gene2 Henrique Hugo Jacky Lee Marco Mario Michael Mike Nguyen
adam anika antonio aunty belinda benjamin boris caleb david ed edward grandma grandpa gustave iven iven3 john
klatt klatt2 klatt3 klatt4 linda max michel miguel norbert pablo paul pedro quincy rob robert shelby steph
steph2 travis victor zac f5 f5 f5 m5 m5 m7 m7 m8
""".split()  # noqa: SIM905
ACCENTS = {"en": ["en-us", "en-us", "en-gb", "en-gb", "en-gb-x-rp", "en-gb-scotland", "en-029"], "nl": ["nl"]}
# Texts per batch, and how often each is roughened anew. Piper is slow, but far more like a person.
PIPER_TEXTS = {"en": 300, "nl": 130}
ESPEAK_TEXTS = {"en": 400, "nl": 900}
PIPER_TAKES, ESPEAK_TAKES = 4, 2
SEATS = range(100, 124)
LONGEST = 3 * RATE


def batch(language: str, number: int, model: Path) -> list[tuple[str, np.ndarray]]:
    """Pairs of a text and its encoding. Each batch is made once and kept."""
    path = CACHE / "examples" / f"{language}-{number}.pickle"
    if not path.exists():
        rng = np.random.default_rng([number, *language.encode()])
        texts, encoder = Texts(language, rng), Encoder(model)
        spoken = [_by_piper(texts.draw(), language, rng) for _ in range(PIPER_TEXTS[language])] * PIPER_TAKES
        spoken += [
            _by_espeak(texts.draw(), language, rng) for _ in range(ESPEAK_TEXTS[language])
        ] * ESPEAK_TAKES
        crowd = np.concatenate(
            [spoken[n][1] / rms(spoken[n][1]) for n in rng.integers(len(spoken), size=300)]
        )
        examples = []
        for text, speech in spoken:
            heard = _roughen(speech, crowd, rng)
            if len(heard) < LONGEST:
                examples.append((text, encoder.encode(heard)[: rows_in(heard)].astype(np.float16)))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(examples))
    return pickle.loads(path.read_bytes())


def _by_piper(text: str, language: str, rng: np.random.Generator) -> tuple[str, np.ndarray]:
    samples, rate = piper(text, str(rng.choice(PIPER_VOICES)), rng.uniform(0.85, 1.3), language)
    return text, trim(soxr.resample(samples, rate, RATE))


def _by_espeak(text: str, language: str, rng: np.random.Generator) -> tuple[str, np.ndarray]:
    voice = f"{rng.choice(ACCENTS[language])}+{rng.choice(ESPEAK_VARIANTS)}"
    samples, rate = espeak(text, voice, rng.uniform(0.8, 1.3), pitch=int(rng.integers(25, 85)))
    return text, trim(soxr.resample(samples, rate, RATE))


def _roughen(speech: np.ndarray, crowd: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Another throat, microphone and room, cut about where the listener would cut it."""
    speech = soxr.resample(speech, RATE * np.exp(rng.uniform(-0.14, 0.22)), RATE, "LQ")
    speech = _colour(speech, rng, 5)
    if rng.random() < 0.2:
        speech = np.clip(speech / np.abs(speech).max() * rng.uniform(1.5, 5), -1, 1)
    lead = int(rng.uniform(0.08, 0.3) * RATE)
    heard = np.pad(speech, (lead, int(rng.uniform(0.02, 0.28) * RATE)))
    if rng.random() < 0.7:
        heard = _ring(heard, rng)
    heard /= rms(heard[lead : lead + len(speech)])
    if rng.random() < 0.7:
        starts = rng.integers(len(crowd) - len(heard), size=rng.choice([1, 3, 4, 5, 6]))
        babble = _ring(sum(crowd[start : start + len(heard)] for start in starts), rng)
        heard += babble / rms(babble) * 10 ** (-rng.uniform(6 if len(starts) > 1 else 12, 24) / 20)
    if rng.random() < 0.85:
        hiss = _colour(rng.standard_normal(len(heard)), rng, 10)
        heard += hiss / rms(hiss) * 10 ** (-rng.uniform(15, 65) / 20)
    if rng.random() < 0.08:  # A telephone's or a headset's bandwidth.
        heard = soxr.resample(soxr.resample(heard, RATE, 8000), 8000, RATE)
    return heard.astype(np.float32)


def _colour(samples: np.ndarray, rng: np.random.Generator, decibels: float) -> np.ndarray:
    size = 1 << len(samples).bit_length()
    gains = np.interp(
        np.linspace(0, 1, size // 2 + 1) ** 0.5, np.linspace(0, 1, 7), rng.normal(0, decibels, 7)
    )
    return np.fft.irfft(np.fft.rfft(samples, size) * 10 ** (gains / 20))[: len(samples)]


def _ring(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    room = response(int(rng.choice(SEATS)))[: RATE // 2]
    room = soxr.resample(room, RATE * rng.uniform(0.75, 1.3), RATE, "LQ")
    room[100:] *= rng.uniform(0.4, 1.5)
    return fftconvolve(samples, room)[: len(samples)]
