"""Words as phonemes. Both languages share them, so English speakers also teach the speller Dutch sounds."""

import re
from functools import cache
from threading import Lock

from piper.phonemize_espeak import EspeakPhonemizer

SOUNDS = "abdefhijklmnopstuvwxyzæðøŋœɐɑɒɔəɚɛɜɡɣɪɵɹrɾʃʊʋʌʒθᵻː"  # noqa: RUF001
# English sounds as a Dutch ear would spell them. The longer of two that begin alike comes first.
BY_DUTCH_EAR = dict(
    pair.split(">")
    for pair in """
    eɪ>e aɪ>ij aʊ>ou oʊ>o ɔɪ>oi tʃ>tsj dʒ>dj ŋk>nk ŋɡ>ng ɚɹ>er iə>ie i>ie ɪ>i ᵻ>e ɛ>e æ>e ə>e ɐ>e ɚ>er ɜ>ur
    ɑ>a ʌ>a ɔ>o u>oe ʊ>oe θ>s ð>d ʃ>sj ʒ>zj ɡ>k ŋ>ng ɹ>r ɾ>d ʔ>t x>ch ˈ> ˌ> ː>
    """.split()  # noqa: RUF001, SIM905
)
# espeak-ng has one voice at a time.
_TURN = Lock()


@cache
def _phonemizer() -> EspeakPhonemizer:
    return EspeakPhonemizer()


def phonemes(text: str, accent: str) -> str:
    with _TURN:
        return " ".join("".join(sentence) for sentence in _phonemizer().phonemize(accent, text))


@cache
def sound_labels(word: str, language: str) -> list[int]:
    spoken = phonemes(word, {"en": "en-us"}.get(language, language))
    return [SOUNDS.index(sound) + 1 for sound in spoken if sound in SOUNDS]


@cache
def as_if_dutch(word: str) -> str:
    """An English word, so that the Dutch letters learn from hundreds of real people and not from one."""
    return re.sub("|".join(BY_DUTCH_EAR), lambda sound: BY_DUTCH_EAR[sound[0]], phonemes(word, "en-us"))
