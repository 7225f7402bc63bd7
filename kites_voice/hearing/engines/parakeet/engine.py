"""Keen hearing. The speller and Parakeet fail on different voices, so either may put a wording forward.

Whisper's decoder then proofreads the best of those, as in the small engine.
"""

from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from kites_voice.hearing.engines.engine import Engine, Judge
from kites_voice.hearing.engines.parakeet.judge import ParakeetJudge
from kites_voice.hearing.engines.whisper import verdict
from kites_voice.hearing.engines.whisper.engine import JudgeEngine, Part, SpellerEngine, proofread
from kites_voice.hearing.engines.whisper.judge import WhisperJudge
from kites_voice.hearing.engines.whisper.matching import ALL_LOST, Match, blur_of, margins_of
from kites_voice.hearing.engines.whisper.speller import load_speller
from kites_voice.hearing.engines.whisper.tensors import open_weights
from kites_voice.hearing.grammar import TALK, walk
from kites_voice.hearing.letters import letters, words_of
from kites_voice.hearing.types import NO_CALL, Model, Reading, Samples, Vocabulary

# Seconds of speech by itself that Parakeet hears even if the speller finds nothing. More costs computing.
LONGEST_ALONE = 2.0
# How many phrases are weighed for looking like what Parakeet wrote, and how alike their letters must be.
LOOKALIKES, ALIKE = 3, 0.5
# About what the search would have counted.
SURPRISE_A_WORD = 4.0
# With more blur than this, the speller's margins count for ever less, and its word for talk is doubted.
CLEAR_BLUR = 6.0


def keen_engine(model: Model, folder: Path) -> Engine:
    judge = ParakeetJudge(folder, model.language)
    speller = load_speller(open_weights(model.path), model.language)
    if speller is None:
        return JudgeEngine(judge)
    return SpellerEngine(speller, judge, partial(_decide, judge, WhisperJudge(model.path, model.language)))


def _decide(
    judge: Judge, decoder: WhisperJudge, matches: list[Match], part: Part, words: Vocabulary
) -> Reading:
    if needs_judging(matches, words, is_alone=part.alone_for is not None and part.alone_for < LONGEST_ALONE):
        matches = judged(judge, part.samples, part.chances, matches, words)
        return verdict.decide(proofread(decoder, part.samples, matches, words), words, verdict.WITH_JUDGE)
    return verdict.decide(matches, words, verdict.SPELLER)


def needs_judging(matches: list[Match], words: Vocabulary, *, is_alone: bool) -> bool:
    if verdict.is_open(matches, words):
        return True
    if not is_alone:
        return False
    reading = verdict.decide(matches, words, verdict.SPELLER)
    return reading == NO_CALL and not (reading.known_talk and matches[0].blur < CLEAR_BLUR)


def judged(
    judge: Judge, samples: Samples, chances: Samples, matches: list[Match], words: Vocabulary
) -> list[Match]:
    """The shortlist from both, with the evidence of both."""
    blur, found = blur_of(chances), {match.words: match for match in matches}
    suggested = _suggestions(judge.weigh(samples, []).text, words)
    for text, margin in margins_of(tuple(suggested), chances).items():
        match = Match(text, words.meaning(text) or TALK, max(margin, -ALL_LOST), suggested[text], blur)
        found.setdefault(text, match)
    margins = judge.weigh(samples, list(found)).margins if found else {}
    dimmed = (replace(match, margin=match.margin / max(blur / CLEAR_BLUR, 1)) for match in found.values())
    return verdict.shortlist([verdict.judged(match, margins[match.words]) for match in dimmed], words)


def _suggestions(written: str, words: Vocabulary) -> dict[str, float]:
    """The wordings that look most like it, each with its surprise."""
    listed = {each: letters(each) for each in (*words.phrases, *words.lookalikes, *words.openers)}
    nearest = get_close_matches(letters(written), set(listed.values()), LOOKALIKES, ALIKE)
    found = {each: 0.0 for each, its_letters in listed.items() if its_letters in nearest}
    state = walk(words.wordings, (text := " ".join(words_of(written.lower()))).split())
    if state is not None and words.wordings.meaning(state) is not None:  # A command, or known talk.
        found.setdefault(text, SURPRISE_A_WORD * (len(text.split()) + 1))
    return found
