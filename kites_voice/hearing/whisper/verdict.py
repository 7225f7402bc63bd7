"""Obey, ask or keep quiet: decides from the speller's matches and a judge's opinion. Margins are in nats."""

import math
from dataclasses import replace

from kites_voice.hearing.engine import Opinion
from kites_voice.hearing.grammar import TALK
from kites_voice.hearing.letters import letters
from kites_voice.hearing.types import Reading, Vocabulary
from kites_voice.hearing.whisper.matching import Match

# The most doubt with which a wording is obeyed. More hears more calls, and obeys more talk.
OBEY = 1.0
# Card calls and the answers to a question are likelier than talk that sounds like them, and get this much more.
EXPECTED = 0.5
# With up to this much more again, the game asks.
ASK = 0.8
# With more than this it is a guess.
CLEAR = 0.3
# By how much a wording must beat every other meaning. More trades wrong commands for questions.
LEAD = 1.5
# What a wording costs that is not among the plain phrases: there are so many that one always fits a little.
UNLISTED = 1.5
SHORTLIST = 5
# A judge is not asked about less doubt than the first with this lead, nor about more than the second.
CERTAIN, CERTAIN_LEAD, HOPELESS = 0.2, 6.0, 6.0
# The say of the speller and of the judge when both have one, and the margin beyond which the judge is lost.
SPELLER_SAY, JUDGE_SAY, JUDGE_LOST = 0.4, 0.5, -20.0

_TALK = Reading("", "talk")


def shortlist(matches: list[Match], vocabulary: Vocabulary) -> list[Match]:
    """The best wording of the best few meanings. Half a call competes too, or it would be bent into a whole."""
    priced = [
        replace(match, margin=match.margin - UNLISTED * (match.words not in vocabulary.phrases))
        for match in matches
        if match.meaning is not None or vocabulary.opens_call(match.words)
    ]
    best: dict[str | None, Match] = {}
    for match in sorted(priced, key=lambda match: -match.margin):
        best.setdefault(match.meaning, match)
    return list(best.values())[:SHORTLIST]


def is_open(matches: list[Match], vocabulary: Vocabulary) -> bool:
    """Whether a judge could change the outcome."""
    if not any(match.meaning and _doubt(match) < HOPELESS for match in matches):
        return False
    return _doubt(matches[0]) > CERTAIN or _lead(matches) < CERTAIN_LEAD


def judged(matches: list[Match], opinion: Opinion) -> list[Match]:
    weighed = (
        replace(
            match,
            margin=SPELLER_SAY * match.margin + JUDGE_SAY * max(opinion.margins[match.words], JUDGE_LOST),
        )
        for match in matches
    )
    return sorted(weighed, key=lambda match: -match.margin)


def decide(matches: list[Match], vocabulary: Vocabulary) -> Reading:
    if not matches:
        return _TALK
    best = matches[0]
    expected = vocabulary.opens_call(best.words) or best.words in vocabulary.answers
    spare = OBEY + EXPECTED * expected - _doubt(best)
    if best.meaning == TALK:
        return Reading(best.words, "talk") if spare > -ASK and best.words in vocabulary.openers else _TALK
    if spare < -ASK:
        return _TALK
    if spare < 0 or best.meaning is None:
        return Reading(best.words, "unclear")
    if _lead(matches) < LEAD:
        return Reading(best.words, "ambiguous" if matches[1].meaning else "unclear")
    return Reading(best.words, "phrase", guessed=_doubt(best) > CLEAR and not expected)


def _lead(matches: list[Match]) -> float:
    return matches[0].margin - matches[1].margin if matches[1:] else math.inf


def _doubt(match: Match) -> float:
    """A long wording may be heard less well than a short one, as less talk sounds like it."""
    return -match.margin / max(len(letters(match.words)) - 2, 1)
