"""What the synthetic voices say."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import combinations, cycle, product
from pathlib import Path

import numpy as np

from benchmarks.hearing.voices import STYLES, VOICES, speak
from benchmarks.wordings.scoring import LISTS, read_rows
from kites_voice.hearing import RATE, Vocabulary
from kites_voice.language import WEIGHED, Phrasebook, Scope, card_call, load_language
from kites_voice.rules import KITE_COLOURS
from kites_voice.session import vocabulary as game

SPLITS = ("tune", "report")
READERS = {"tune": "abc", "report": "efg"}


@dataclass(frozen=True)
class Clip:
    text: str
    meaning: str | None
    """None for talk."""
    voice: str
    style: str
    samples: np.ndarray


@cache
def vocabulary(language: str, bare: bool = False) -> Vocabulary:
    """All that a running game at a physical table listens for."""
    return game.vocabulary(Phrasebook(load_language(language)), (*game.game_scopes(bare=bare), *WEIGHED))


@cache
def commands(language: str, split: str, count: int) -> list[Clip]:
    """Half card calls and half other commands, going through every meaning in turn."""
    rng = np.random.default_rng(SPLITS.index(split))
    words = vocabulary(language)
    synonyms = defaultdict(list)
    for phrase, meaning in game.game_vocabulary(load_language(language)).phrases.items():
        synonyms[meaning].append(phrase)
    calls = [meaning for meaning in synonyms if any(map(words.opens_call, synonyms[meaning]))]
    others = [meaning for meaning in synonyms if meaning not in calls]
    meanings = [cycle(rng.permutation(group).tolist()) for group in (calls, others)]
    clips = []
    for number in range(count):
        meaning, voice = next(meanings[number % 2]), VOICES[language, split][number % 5]
        text = str(rng.choice(synonyms[meaning]))
        style = str(rng.choice([*STYLES, *["hesitant"] * words.opens_call(text)]))
        samples = _hesitant(text, voice, rng) if style == "hesitant" else speak(text, voice, style)
        clips.append(Clip(text, meaning, voice, style, samples))
    return clips


def hesitant_pairs(language: str, split: str) -> list[Clip]:
    """Every card of two colours by every voice, in one of its plain phrases."""
    rng, phrases = np.random.default_rng(SPLITS.index(split)), vocabulary(language).phrases
    clips = []
    for pair, voice in product(combinations(KITE_COLOURS, 2), VOICES[language, split]):
        meaning = str(card_call(pair))
        text = str(rng.choice([phrase for phrase in phrases if phrases[phrase] == meaning]))
        clips.append(Clip(text, meaning, voice, "hesitant", _hesitant(text, voice, rng)))
    return clips


@cache
def wordings(language: str, split: str, count: int) -> list[Clip]:
    """Readers' natural wordings that are understood as text, and are not among the plain phrases."""
    rng, words = np.random.default_rng(SPLITS.index(split)), vocabulary(language)
    texts = _written(language, split, "wording") - set(words.phrases)
    understood = sorted(text for text in texts if words.meaning(text) and not needs_confirming(text, words))
    return _spoken(rng.permutation(understood).tolist()[:count], language, split, rng)


def remarks(language: str, split: str, count: int) -> list[Clip]:
    """What the same readers would say to each other."""
    rng, words = np.random.default_rng(SPLITS.index(split)), vocabulary(language)
    texts = sorted(text for text in _written(language, split, "remark") if not words.meaning(text))
    return _spoken(rng.permutation(texts).tolist()[:count], language, split, rng)


def _written(language: str, split: str, kind: str) -> set[str]:
    rows = [row for name in READERS[split] for row in read_rows(LISTS / f"{name}.tsv")]
    return {row.words for row in rows if (row.lang, row.kind) == (language, kind)}


def _spoken(texts: list[str], language: str, split: str, rng: np.random.Generator) -> list[Clip]:
    clips = []
    for number, text in enumerate(texts):
        voice, style = VOICES[language, split][number % 5], str(rng.choice(list(STYLES)))
        clips.append(Clip(text, vocabulary(language).meaning(text), voice, style, speak(text, voice, style)))
    return clips


def _hesitant(text: str, voice: str, rng: np.random.Generator) -> np.ndarray:
    """With a pause of 0.3 to 0.7 s before the last word."""
    head, _, tail = text.rpartition(" ")
    pause = np.zeros(int(rng.uniform(0.3, 0.7) * RATE), np.float32)
    return np.concatenate([speak(head + ",", voice), pause, speak(tail, voice)])


@cache
def table_talk(language: str, split: str, takes: int = 1) -> list[Clip]:
    lines = Path(__file__).with_name(f"talk-{language}.txt").read_text(encoding="utf-8").splitlines()[1:]
    rng = np.random.default_rng(SPLITS.index(split))
    clips = []
    for take in range(takes):
        for number, text in enumerate(lines[SPLITS.index(split) :: 2]):
            voice, style = VOICES[language, split][(number + 2 * take) % 5], str(rng.choice(list(STYLES)))
            clips.append(Clip(text, None, voice, style, speak(text, voice, style)))
    return clips


def needs_confirming(heard: str, words: Vocabulary) -> bool:
    """A lone colour, say, which the game at most asks about. "I meant blue" may be obeyed."""
    return (words.meaning(heard) or "").partition(":")[0] in set(WEIGHED) - {Scope.MEANT}
