"""Obey, ask or keep quiet: decides from the speller's matches and a judge's opinion."""

import math
from dataclasses import dataclass, replace

from kites_voice.hearing.grammar import TALK
from kites_voice.hearing.letters import letters
from kites_voice.hearing.types import Reading, Vocabulary
from kites_voice.hearing.whisper.matching import Match


@dataclass(frozen=True)
class Scales:
    """What each piece of evidence adds to the log odds that a wording was said, from a logistic regression."""

    base: float
    margin: float
    judged: float
    length: float
    """For the square root of its letters. Less talk sounds like a long wording than like a short one."""
    surprise: float
    """Among the grammar's countless wordings, one always fits a little."""
    lead: float
    call: float


SPELLER = Scales(base=-4.0, margin=0.3, judged=0, length=2.6, surprise=-0.15, lead=0.8, call=0.6)
WITH_JUDGE = Scales(base=-4.0, margin=0.15, judged=0.3, length=2.6, surprise=-0.15, lead=0.8, call=0.6)
JUDGE_ALONE = Scales(base=-2.5, margin=1.0, judged=0, length=2.6, surprise=0, lead=0, call=0)

# The odds at which a wording is obeyed. Less hears more calls, and obeys more talk.
OBEY = 1.0
# The odds at which the game asks.
ASK = -1.0
# Below these it is a guess.
CLEAR = 2.0
# What it adds to be an answer to the question just asked.
ANSWER = 1.5
# The odds by which a wording must beat every other meaning. More trades wrong commands for questions.
LEAD = 0.4
# A longer lead than this says no more.
LONG_LEAD = 2.0
SHORTLIST = 4
# A judge is asked only between these odds.
HOPELESS, CERTAIN = -5.0, 6.0
JUDGE_LOST = -25.0

_TALK = Reading("", "talk")


def shortlist(matches: list[Match], vocabulary: Vocabulary, scales: Scales) -> list[Match]:
    """The best wording of the best few meanings. Half a call competes, or it would be bent into a whole."""
    best: dict[str | None, Match] = {}
    for match in sorted(matches, key=lambda match: -_fit(match, scales)):
        if match.meaning is not None or vocabulary.opens_call(match.words):
            best.setdefault(match.meaning, match)
    return list(best.values())[:SHORTLIST]


def is_open(matches: list[Match], vocabulary: Vocabulary) -> bool:
    """Whether a judge could change the outcome."""
    if not any(match.meaning and _odds(match, 0, vocabulary, SPELLER) > HOPELESS for match in matches):
        return False
    lead = _lead(matches, SPELLER)
    return lead < LONG_LEAD or _odds(matches[0], lead, vocabulary, SPELLER) < CERTAIN


def judged(match: Match, margin: float) -> Match:
    return replace(match, judged=min(max(margin, JUDGE_LOST), 0))


def decide(matches: list[Match], vocabulary: Vocabulary, scales: Scales) -> Reading:
    if not (matches := shortlist(matches, vocabulary, scales)):
        return _TALK
    best, lead = matches[0], _lead(matches, scales)
    odds = _odds(best, lead, vocabulary, scales)
    if odds < ASK:
        return _TALK
    if best.meaning == TALK:
        return Reading(best.words, "talk") if best.words in vocabulary.openers else _TALK
    if odds < OBEY or best.meaning is None:
        return Reading(best.words, "unclear")
    if lead < LEAD:
        return Reading(best.words, "ambiguous" if matches[1].meaning else "unclear")
    return Reading(best.words, "phrase", guessed=odds < CLEAR)


def _fit(match: Match, scales: Scales) -> float:
    return scales.margin * match.margin + scales.judged * match.judged + scales.surprise * match.surprise


def _lead(matches: list[Match], scales: Scales) -> float:
    return min(_fit(matches[0], scales) - _fit(matches[1], scales), LONG_LEAD) if matches[1:] else LONG_LEAD


def _odds(match: Match, lead: float, vocabulary: Vocabulary, scales: Scales) -> float:
    odds = scales.base + _fit(match, scales) + scales.lead * lead
    odds += scales.length * math.sqrt(len(letters(match.words)))
    is_call = match.meaning in vocabulary.calls or vocabulary.opens_call(match.words)
    return odds + scales.call * is_call + ANSWER * (match.words in vocabulary.answers)
