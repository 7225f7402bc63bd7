"""The engines that run on Whisper: the speller with a second opinion, and the decoder alone."""

from collections.abc import Callable
from difflib import SequenceMatcher
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from kites_voice.hearing.engines.engine import Engine, Judge, Word
from kites_voice.hearing.engines.whisper import verdict
from kites_voice.hearing.engines.whisper.blurred import of_both, second_look
from kites_voice.hearing.engines.whisper.judge import WhisperJudge
from kites_voice.hearing.engines.whisper.matching import Match, free_words, search
from kites_voice.hearing.engines.whisper.speller import Speller, load_speller
from kites_voice.hearing.engines.whisper.tensors import open_weights
from kites_voice.hearing.grammar import TALK
from kites_voice.hearing.letters import can_spell, letters
from kites_voice.hearing.types import RATE, Model, Reading, Samples, Vocabulary

# How many phrases the decoder weighs, of those that look most like what it wrote. More costs computing.
LOOKALIKES = 12


class Part(NamedTuple):
    """Of what was heard."""

    samples: Samples
    chances: Samples
    alone_for: float | None
    """Its seconds of speech, if nothing was said before or after it."""


Decision = Callable[[list[Match], Part, Vocabulary], Reading]
"""From the speller's shortlist, with a second opinion if that is in doubt."""


def whisper_engine(model: Model) -> Engine:
    judge = WhisperJudge(model.path, model.language)
    speller = load_speller(open_weights(model.path), model.language)
    return SpellerEngine(speller, judge, partial(_decide, judge)) if speller else JudgeEngine(judge)


class JudgeEngine:
    """For languages, letters and models that the speller does not know. It cannot tell where words lie."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    def unknown_words(self, words: set[str]) -> set[str]:
        return set()

    def listen_for(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def hear(self, samples: Samples) -> list[Word]:
        self._samples = samples
        return []

    def read(self, start: float, end: float) -> Reading:
        vocabulary, samples = self._vocabulary, self._samples[round(start * RATE) : round(end * RATE)]
        text = self._judge.weigh(samples, []).text
        listed = [*vocabulary.phrases, *vocabulary.lookalikes, *vocabulary.openers]
        likeness = {words: SequenceMatcher(None, letters(text), letters(words)).ratio() for words in listed}
        margins = self._judge.weigh(
            samples, sorted(likeness, key=lambda words: -likeness[words])[:LOOKALIKES]
        ).margins
        matches = [
            Match(words, vocabulary.meaning(words) or TALK, margin) for words, margin in margins.items()
        ]
        reading = verdict.decide(verdict.shortlist(matches, vocabulary), vocabulary, verdict.JUDGE_ALONE)
        return Reading(text, "talk") if vocabulary.dictation and reading.verdict != "phrase" else reading


class SpellerEngine:
    def __init__(self, speller: Speller, judge: Judge, decide: Decision) -> None:
        """The judge takes down names and other alphabets."""
        self._speller, self._judge, self._decide = speller, judge, decide

    def unknown_words(self, words: set[str]) -> set[str]:
        return set()

    def listen_for(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._unspellable = [words for words in vocabulary.phrases if not all(map(can_spell, words.split()))]

    def hear(self, samples: Samples) -> list[Word]:
        self._samples, self._chances = samples, self._speller.spell(samples)
        self._words = free_words(self._chances)
        return self._words

    def read(self, start: float, end: float) -> Reading:
        vocabulary, samples = self._vocabulary, self._samples[round(start * RATE) : round(end * RATE)]
        chances = self._chances if len(samples) == len(self._samples) else self._speller.spell(samples)
        first, last = (self._words[0].start, self._words[-1].end) if self._words else (-1, -1)
        part = Part(samples, chances, last - first if start <= first and last <= end else None)
        reading = self._decide(spelt(chances, vocabulary), part, vocabulary)
        if reading.verdict == "phrase" and not (vocabulary.dictation and reading.guessed):
            return reading
        if vocabulary.dictation or self._unspellable:
            opinion = self._judge.weigh(samples, self._unspellable[:LOOKALIKES])
            matches = [
                Match(words, vocabulary.phrases[words], margin) for words, margin in opinion.margins.items()
            ]
            other = verdict.decide(verdict.shortlist(matches, vocabulary), vocabulary, verdict.JUDGE_ALONE)
            if other.verdict == "phrase":
                return other
            if vocabulary.dictation:
                return (
                    reading
                    if letters(opinion.text) == letters(reading.words) != ""
                    else Reading(opinion.text, "talk")
                )
        return reading


def _decide(judge: WhisperJudge, matches: list[Match], part: Part, words: Vocabulary) -> Reading:
    reading = first_reading(judge, part.samples, matches, words)
    if not needs_second_look(reading):
        return reading
    return of_both(reading, second_look(judge, part.samples, part.chances, words), words)


def first_reading(judge: WhisperJudge, samples: Samples, matches: list[Match], words: Vocabulary) -> Reading:
    if verdict.is_open(matches, words):
        matches = proofread(judge, samples, matches, words)
        if matches[0].meaning:  # Those scales are fitted on commands, not on talk or half calls.
            return verdict.decide(matches, words, verdict.PROOFREAD)
    return verdict.decide(matches, words, verdict.SPELLER)


def needs_second_look(reading: Reading) -> bool:
    is_opener = reading.verdict == "talk" and reading.words
    return not (reading.verdict == "phrase" or reading.known_talk or is_opener)


def spelt(chances: Samples, vocabulary: Vocabulary) -> list[Match]:
    """The speller's shortlist. Plain phrases are searched apart, or other wordings would crowd them out."""
    matches, grammar = search(vocabulary.listed, chances, wary=False), vocabulary.grammar
    return verdict.shortlist(
        matches + search(grammar, chances, wary=True) if grammar else matches, vocabulary
    )


def proofread(judge: WhisperJudge, samples: Samples, matches: list[Match], words: Vocabulary) -> list[Match]:
    """The speller hears letters, and the decoder words, so it knows "repeat" when the t is lost."""
    proofs = judge.proofread(samples, [match.words for match in matches])
    # Words that sound the same share the best proof, or "Anna" would beat "Ana" by being commoner.
    best = {
        letters(m.words): proof for proof, m in sorted(zip(proofs, matches, strict=True), key=itemgetter(0))
    }
    return verdict.shortlist([verdict.with_proof(m, best[letters(m.words)], words) for m in matches], words)
