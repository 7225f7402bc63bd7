"""Synthetic speech. None of these is a voice that the benchmark reports on."""

import io
import subprocess
from collections.abc import Callable
from functools import partial

import numpy as np
import soundfile
import soxr

from benchmarks.hearing.voices import espeak, piper_voice, trim
from kites_voice.hearing import RATE
from training.clips import Clip, kept, revoiced
from training.sounds import phonemes
from training.texts import Texts

PIPER_VOICES = ("john", "kristin", "kristin", "bryce")
FLITE_VOICES = ("awb", "rms", "slt", "kal16")
ESPEAK_VARIANTS = """
Alex Alicia Andrea Andy Annie Denis Diogo Gene Gene2 Henrique Hugo Jacky Lee Marco Mario Michael Mike Nguyen
adam anika antonio aunty belinda benjamin boris caleb david ed edward grandma grandpa gustave iven iven3 john
klatt klatt2 klatt3 klatt4 linda max michel miguel norbert pablo paul pedro quincy rob robert shelby steph
steph2 travis victor zac f5 f5 f5 f5 f5 m5 m5 m5 m7 m7 m7 m8 m8
""".split()  # noqa: SIM905
ACCENTS = {"en": ["en-us"] * 4 + ["en", "en", "en-gb-x-rp", "en-gb-scotland", "en-029"], "nl": ["nl"]}
# Piper's voices are English, and garble the Dutch sounds that they never met.
NEAREST_ENGLISH = dict(
    zip(
        "œy ʌʊ ɛɪ aː eː oː øː ʋ r ɣ x y ɵ".split(),  # noqa: RUF001, SIM905
        "aʊ aʊ aɪ ɑː eɪ oʊ ɜː v ɹ h h u ʌ".split(),  # noqa: RUF001, SIM905
        strict=True,
    )
)
SPEAKERS_PER_BATCH, TEXTS_PER_SPEAKER = 25, 10

Sound = tuple[np.ndarray, int]


def batch(language: str, synthesiser: str, number: int) -> list[Clip]:
    return kept(f"{language}-{synthesiser}-{number}", partial(_batch, language, synthesiser, number))


def _batch(language: str, synthesiser: str, number: int) -> list[Clip]:
    rng = np.random.default_rng([number, *f"{language} {synthesiser}".encode()])
    texts, clips = Texts(language, rng), []
    for speaker in range(SPEAKERS_PER_BATCH):
        voice, say = SYNTHESISERS[synthesiser](language, rng)
        changes = synthesiser != "espeak" and rng.random() < 0.5
        throat = rng.uniform(0.86, 1.2), np.exp(rng.uniform(np.log(90), np.log(280))), rng.uniform(0.7, 1.4)
        for _ in range(TEXTS_PER_SPEAKER):
            text = texts.draw()
            samples = trim(soxr.resample(*say(text), RATE))
            if changes:
                samples = revoiced(samples, throat[0], throat[1] * rng.uniform(0.92, 1.08), throat[2])
            name = f"{voice} {number}.{speaker}" if changes else voice
            clips.append(Clip(text, name, samples.astype(np.float16)))
    return clips


def _piper(language: str, rng: np.random.Generator) -> tuple[str, Callable[[str], Sound]]:
    from piper import SynthesisConfig

    name, accent = str(rng.choice(PIPER_VOICES)), str(rng.choice(ACCENTS[language][:6]))
    voice, anglicised = piper_voice(name), language != "en" and rng.random() < 0.7

    def say(text: str) -> Sound:
        sounds = phonemes(text, accent)
        for dutch, english in NEAREST_ENGLISH.items() if anglicised else ():
            sounds = sounds.replace(dutch, english)
        pace = SynthesisConfig(length_scale=1 / rng.uniform(0.9, 1.35))
        return voice.phoneme_ids_to_audio(voice.phonemes_to_ids(list(sounds)), pace), voice.config.sample_rate

    return name, say


def _espeak(language: str, rng: np.random.Generator) -> tuple[str, Callable[[str], Sound]]:
    voice, pitch = (
        f"{rng.choice(ACCENTS[language])}+{rng.choice(ESPEAK_VARIANTS)}",
        int(rng.integers(3, 9)) * 10,
    )
    return f"{voice} {pitch}", lambda text: espeak(text, voice, rng.uniform(0.85, 1.3), pitch)


def _flite(language: str, rng: np.random.Generator) -> tuple[str, Callable[[str], Sound]]:
    """English only."""
    voice = str(rng.choice(FLITE_VOICES))

    def say(text: str) -> Sound:
        stretch = f"duration_stretch={rng.uniform(0.75, 1.2):.2f}"
        command = ["flite", "-voice", voice, "--setf", stretch, "-t", text, "-o", "/dev/stdout"]
        wave = subprocess.run(command, capture_output=True, check=True).stdout
        return soundfile.read(io.BytesIO(wave), dtype="float32")

    return voice, say


SYNTHESISERS = {"piper": _piper, "espeak": _espeak, "flite": _flite}
