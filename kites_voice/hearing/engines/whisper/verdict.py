"""Obey, ask or keep quiet: decides from the speller's matches and a judge's opinion."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from kites_voice.hearing.engines.whisper.matching import Match, Proof
from kites_voice.hearing.grammar import TALK
from kites_voice.hearing.letters import letters
from kites_voice.hearing.types import NO_CALL, Reading, Vocabulary


class Scales(NamedTuple):
    """What each piece of evidence adds to the log odds that a wording was said, by logistic regression."""

    base: float
    margin: float
    """For each nat, shared over the blur: a letter that differs counts most in speech that is clear."""
    length: float
    """For the square root of its letters. Less talk sounds like a long wording than like a short one."""
    lead: float
    one_word: float = 0.0
    """People seldom say a word by itself without meaning it."""
    call_margin: float = 0.0
    """More for each nat of a card call, since so much table talk is nearly one."""
    blur: float = 0.0
    blur_a_letter: float = 0.0
    surprise: float = 0.0
    """Among the grammar's countless wordings, one always fits a little."""
    unlisted: float = 0.0
    """A command that is no plain phrase."""
    unlisted_margin: float = 0.0
    judged: float = 0.0
    either: float = 0.0
    """For the better of the speller's and the judge's margin, shared over the square root of its letters."""
    margin_a_letter: float = 0.0
    """For each nat, shared over the square root of its letters."""
    proof: float = 0.0
    """For the decoder's nats a token."""
    prior: float = 0.0
    """For the nats a token that the decoder takes off unheard."""


# From `python -m training.weighing FOLDER first`.
SPELLER = Scales(
    base=-6.04,
    margin=1.5,
    length=2.65,
    lead=0.3,
    one_word=1.62,
    call_margin=0.16,
    blur=-0.2,
    blur_a_letter=-0.68,
    unlisted=-2.67,
    unlisted_margin=0.15,
)
PROOFREAD = Scales(
    base=-8.57,
    margin=1.45,
    length=2.28,
    lead=0.44,
    one_word=1.43,
    call_margin=0.22,
    blur=-0.16,
    blur_a_letter=-0.04,
    unlisted=-1.57,
    unlisted_margin=0.16,
    proof=0.68,
    prior=-0.6,
)
# From `python -m training.weighing FOLDER keen`.
WITH_JUDGE = Scales(
    base=-8.15,
    margin=0,
    length=2.7,
    lead=0.18,
    one_word=1.05,
    call_margin=0.09,
    blur=-0.24,
    blur_a_letter=-0.14,
    unlisted=-2.38,
    unlisted_margin=0.05,
    judged=0.11,
    either=0.82,
    margin_a_letter=0.32,
    proof=0.53,
    prior=-0.97,
)
# Estimated, as there are no recordings to fit it to.
JUDGE_ALONE = Scales(-4.0, 1.0, 3.0, 0.15)

# The odds at which a wording is obeyed. Less hears more calls, and obeys more talk.
OBEY, OBEY_ONE_WORD = 0.3, -1.0
# More for one word, or several that are neither a plain phrase nor a card call. Talk comes nearest to those.
# It is caution on top of the fitted scales, so the fit leaves it out.
LOOSE_WORDING = 0.4
# More for a wording that is a nat a letter off, and gains less than so much with the decoder. Any long phrase
# fits a blurred remark a little.
UNHEARD, LITTLE_GAIN = 0.7, 2.3
# The odds at which the game asks.
ASK = -1.8
# The same for a wording that is neither plain nor a call, since so much talk comes near one.
ASK_FAR_FETCHED = -0.3
# The odds at which a sentence of talk is so sure that no part of it is a call.
KNOWN_TALK = 2.0
# Below these it is a guess, which only stands if there is no talk round it.
CLEAR = 1.5
# What it adds to be an answer to the question just asked.
ANSWER = 1.5
# The nats by which a wording must beat every other meaning. More trades wrong commands for questions.
LEAD = 1.5
# A longer lead than this says no more.
LONG_LEAD = 10.0
# When wordings compete: what a nat of surprise costs a command and talk, and what a judge's nat is worth.
COMMAND_PRICE, TALK_PRICE, JUDGE_SAY = 0.35, 0.1, 2.5
# The same for a nat of the decoder's, and the share of its taste that is undone: it likes "it's white"
# far better than "fix white", whichever was said.
PROOF_SAY, TASTE = 0.7, 0.6
# The nats a token of an everyday sentence. Among the grammar's wordings, a rarer one is mostly nonsense.
EVERYDAY = 4.2
# The margins of a wording that was spelt just so, and of one with a letter wrong.
TO_THE_LETTER, MISHEARD = -0.1, -1.0
# The nats by which a lone word of talk is rarer than the command that it resembles: "held", "help".
LOOKALIKE_PRICE = 3.0
# The most that surprise costs a wording that was spelt to the letter.
HIGHEST_PRICE = 5.0
# The most that it costs to say one word again, as people in a hurry do: "undo undo".
REPEAT_PRICE = 2.0
# How far from plain a wording is that is a plain phrase and at most so many more words: "okay, pause".
PADDED, PADDING_WORDS = 0.4, 2
SHORTLIST = 4
# A judge is asked only between these odds.
HOPELESS, CERTAIN = -4.0, 3.0
JUDGE_LOST = -25.0


def shortlist(matches: list[Match], vocabulary: Vocabulary) -> list[Match]:
    """The best wording of the best few meanings. Half a call competes, or it would be bent into a whole."""
    best: dict[str | None, Match] = {}
    for match in sorted(matches, key=lambda match: -_fit(match)):
        if len(best) == SHORTLIST:
            break
        if match.meaning not in best and (match.meaning is not None or vocabulary.is_half_call(match.words)):
            best[match.meaning] = match
    return list(best.values())


def is_open(matches: list[Match], vocabulary: Vocabulary, certain: float = CERTAIN) -> bool:
    """Whether a second opinion could change the outcome."""
    if not any(
        match.meaning and _odds(match, LONG_LEAD / 2, vocabulary, SPELLER) > HOPELESS for match in matches
    ):
        return False
    lead = lead_of(matches)
    return lead < LONG_LEAD / 2 or _odds(matches[0], lead, vocabulary, SPELLER) < certain


def judged(match: Match, margin: float) -> Match:
    return replace(match, judged=min(max(margin, JUDGE_LOST), 0))


def with_proof(match: Match, proof: Proof, vocabulary: Vocabulary) -> Match:
    """Only a listed phrase is forgiven for being rare, and a clear "uh", which Whisper seldom writes."""
    hesitates = match.margin > TO_THE_LETTER and _has_filler(match.words.split(), vocabulary)
    if match.surprise and not hesitates:
        proof = proof._replace(prior=max(proof.prior, -EVERYDAY * proof.tokens))
    return replace(match, proof=proof)


def decide(matches: list[Match], vocabulary: Vocabulary, scales: Scales) -> Reading:
    """From a shortlist."""
    return replace(_verdict(matches, vocabulary, scales), misfit=-matches[0].margin) if matches else NO_CALL


def _verdict(matches: list[Match], vocabulary: Vocabulary, scales: Scales) -> Reading:
    best, lead = matches[0], lead_over_unlike(matches)
    odds = _odds(best, lead, vocabulary, scales)
    is_call = vocabulary.has_call_word(best.words)
    is_far_fetched = _how_far_from_plain(best, vocabulary) == 1 and not is_call
    if odds < (ASK_FAR_FETCHED if best.meaning and is_far_fetched and " " in best.words else ASK):
        return NO_CALL
    if best.meaning == TALK:
        return Reading(
            best.words if best.words in vocabulary.openers else "", "talk", known_talk=odds > KNOWN_TALK
        )
    is_unheard = scales is PROOFREAD and _is_unheard(best)
    bar = odds_needed(best) + LOOSE_WORDING * vocabulary.is_loose(best.words) + UNHEARD * is_unheard
    if odds < bar or best.meaning is None:
        return Reading(best.words, "unclear")
    # A stray "uh" can stand in for any short word of a remark. A call or an opening "uh" is another matter.
    if is_far_fetched and best.margin < MISHEARD and _has_filler(best.words.split()[1:], vocabulary):
        return Reading(best.words, "unclear")
    if lead_of(matches) < LEAD:
        return Reading(best.words, "ambiguous" if matches[1].meaning else "unclear")
    if scales is PROOFREAD or scales is WITH_JUDGE:
        # A second opinion mends words in talk as readily as in a call.
        alone = _odds(best, lead, vocabulary, SPELLER)
        both_take_it = scales is WITH_JUDGE and best.judged == 0 and alone >= bar
        odds = odds if both_take_it else min(odds, alone)
    # What a word gains by standing alone does not hold amid talk.
    return Reading(best.words, "phrase", guessed=odds - scales.one_word * (" " not in best.words) < CLEAR)


def odds_needed(match: Match) -> float:
    return OBEY if " " in match.words else OBEY_ONE_WORD


def lead_of(matches: list[Match]) -> float:
    return min(_fit(matches[0]) - _fit(matches[1]), LONG_LEAD) if matches[1:] else LONG_LEAD


def lead_over_unlike(matches: list[Match]) -> float:
    """Being like its sound-alike makes it no less likely that one of the two was said."""
    best = matches[0]
    return lead_of([best, *(match for match in matches[1:] if letters(match.words) != letters(best.words))])


def evidence(match: Match, lead: float, vocabulary: Vocabulary) -> Scales:
    """How much of each piece there is."""
    # Any noise can be read as a word said again, so that only counts in a hurried "stop stop".
    words = match.words.split()
    counted = words[:2] if len(set(words)) == 1 else dict.fromkeys(words)
    length, far = max(len(letters(" ".join(counted))), 1), _how_far_from_plain(match, vocabulary)
    is_call = vocabulary.opens_call(match.words)
    unlisted = 0 if match.meaning == TALK or (match.meaning is None and is_call) else far
    return Scales(
        base=1,
        margin=match.margin / (1 + match.blur),
        length=math.sqrt(length),
        lead=lead,
        one_word=len(words) == 1,
        call_margin=match.margin * is_call,
        blur=match.blur,
        blur_a_letter=match.blur / length,
        surprise=match.surprise * far,
        unlisted=unlisted,
        unlisted_margin=match.margin * (unlisted > 0),
        judged=match.judged,
        either=max(match.margin, match.judged) / math.sqrt(length),
        margin_a_letter=match.margin / math.sqrt(length),
        proof=match.proof.chance / max(match.proof.tokens, 1),
        prior=match.proof.prior / max(match.proof.tokens, 1),
    )


def weighed(scales: Iterable[float], amounts: Iterable[float]) -> float:
    return sum(scale * amount for scale, amount in zip(scales, amounts, strict=True))


def _odds(match: Match, lead: float, vocabulary: Vocabulary, scales: Scales) -> float:
    return weighed(scales, evidence(match, lead, vocabulary)) + ANSWER * (match.words in vocabulary.answers)


def _fit(match: Match) -> float:
    price = TALK_PRICE if match.meaning == TALK else COMMAND_PRICE
    cost = min(price * match.surprise, HIGHEST_PRICE - match.margin)
    if len(set(words := match.words.split())) == 1 < len(words):
        cost = min(cost, REPEAT_PRICE)
    is_lookalike = match.meaning == TALK and " " not in match.words
    opinions = JUDGE_SAY * match.judged + PROOF_SAY * (match.proof.chance - TASTE * match.proof.prior)
    return match.margin + opinions - cost - LOOKALIKE_PRICE * is_lookalike


def _is_unheard(match: Match) -> bool:
    return match.margin < -len(letters(match.words)) and match.proof.gain < LITTLE_GAIN


def _has_filler(words: list[str], vocabulary: Vocabulary) -> bool:
    return any(word in vocabulary.fillers for word in words)


def _how_far_from_plain(match: Match, vocabulary: Vocabulary) -> float:
    """Nothing for a plain phrase, even with "please" after it. A word before it more often makes it talk."""
    words = match.words.split()
    starts = {
        first
        for first, last in combinations(range(len(words) + 1), 2)
        if len(words) - (last - first) <= PADDING_WORDS
        and vocabulary.phrases.get(" ".join(words[first:last]), TALK) == match.meaning != TALK
    }
    return 0 if 0 in starts else PADDED if starts else 1
