"""A second look at speech so blurred that the speller leaves letters out, as it does for a strange voice.

Any short wording then fits better than the long one that was said. So here each letter of a plain phrase is
forgiven as much as the speller's own letters are in doubt, and the decoder has the last word.
"""

from typing import NamedTuple

from kites_voice.hearing.engines.whisper.judge import WhisperJudge
from kites_voice.hearing.engines.whisper.matching import blur_of, free_words, margins_of
from kites_voice.hearing.engines.whisper.verdict import LEAD, LONG_LEAD, weighed
from kites_voice.hearing.letters import letters
from kites_voice.hearing.types import NO_CALL, Reading, Samples, Vocabulary


class Scales(NamedTuple):
    """What each piece of evidence adds to the log odds that a phrase was said."""

    base: float
    fit: float
    """For each nat of its margin, with its letters forgiven."""
    lead: float
    gain: float
    """For the nats a token by which the sound makes it likelier to the decoder."""
    call: float
    """So much table talk is nearly a card call."""


class Guess(NamedTuple):
    words: str
    margin: float
    evidence: Scales


# From `python -m training.weighing FOLDER second`.
BLURRED = Scales(base=-5.88, fit=0.14, lead=0.35, gain=1.44, call=-1.42)
# The odds at which a phrase is obeyed, and at which the game asks.
OBEY, ASK = 0.0, -0.8
# Nats of blur for each letter written. Under the first, a misfit is another word; no more is forgiven.
LEAST_BLUR, MOST_BLUR = 0.6, 1.5
# The fit under which the decoder is not asked. Less costs computing.
HOPELESS = -8.0
FEWEST_LETTERS, GUESSES = 6, 3


def second_look(judge: WhisperJudge, samples: Samples, chances: Samples, words: Vocabulary) -> Reading:
    best = max(guesses(judge, samples, chances, words), key=_odds, default=None)
    if best is None or _odds(best) < ASK:
        return NO_CALL
    is_sure = _odds(best) > OBEY and best.evidence.lead > LEAD
    return Reading(best.words, "phrase" if is_sure else "unclear", guessed=is_sure, misfit=-best.margin)


def of_both(first: Reading, second: Reading, words: Vocabulary) -> Reading:
    """When the two looks name different commands, the game asks."""
    if second.verdict != "phrase":
        return second if second.words and not first.words else first
    agree = words.meaning(first.words) in (None, words.meaning(second.words))
    return second if agree else Reading(second.words, "unclear", misfit=second.misfit)


def guesses(judge: WhisperJudge, samples: Samples, chances: Samples, words: Vocabulary) -> list[Guess]:
    blur = blur_of(chances) / max(sum(len(word.text) for word in free_words(chances)), 1)
    if blur < LEAST_BLUR:
        return []
    forgiven = min(blur, MOST_BLUR)
    fits = margins_of((*words.phrases, *words.lookalikes), chances, forgiven)
    ranked = sorted(fits, key=lambda each: -fits[each])
    likely = [
        each
        for each in ranked[:GUESSES]
        if each in words.phrases and fits[each] > HOPELESS and len(letters(each)) >= FEWEST_LETTERS
    ]
    found = []
    for each, proof in zip(likely, judge.proofread(samples, likely), strict=True):
        rivals = (fits[other] for other in ranked if words.phrases.get(other) != words.phrases[each])
        lead = min(fits[each] - next(rivals, HOPELESS), LONG_LEAD)
        margin = fits[each] - forgiven * len(letters(each))
        found.append(Guess(each, margin, Scales(1, fits[each], lead, proof.gain, words.opens_call(each))))
    return found


def _odds(guess: Guess) -> float:
    return weighed(BLURRED, guess.evidence)
