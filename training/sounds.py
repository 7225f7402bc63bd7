"""Words as phonemes. Both languages share them, so English speakers also teach the speller Dutch sounds."""

from functools import cache

from piper.phonemize_espeak import EspeakPhonemizer

SOUNDS = "abdefhijklmnopstuvwxyzæðøŋœɐɑɒɔəɚɛɜɡɣɪɵɹrɾʃʊʋʌʒθᵻː"  # noqa: RUF001


@cache
def _phonemizer() -> EspeakPhonemizer:
    return EspeakPhonemizer()


def phonemes(text: str, accent: str) -> str:
    return " ".join("".join(sentence) for sentence in _phonemizer().phonemize(accent, text))


@cache
def sound_labels(word: str, language: str) -> list[int]:
    spoken = phonemes(word, {"en": "en-us"}.get(language, language))
    return [SOUNDS.index(sound) + 1 for sound in spoken if sound in SOUNDS]
