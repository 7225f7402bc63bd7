"""Decides from the search's scores whether a phrase was said."""

from kites_voice.hearing.types import Reading, Vocabulary
from kites_voice.hearing.whisper.search import Findings

# Nats by which the free reading may beat a phrase. More hears more calls, and obeys more talk.
TOLERANCE = 1.5
# Nats by which a phrase must beat the best other meaning.
LEAD = 0.6


def judge(found: Findings, free: str, vocabulary: Vocabulary) -> Reading:
    ranked = sorted(found.phrases, key=found.phrases.__getitem__, reverse=True)
    behind = found.free_score - found.phrases[ranked[0]] if ranked else float("inf")
    if behind > TOLERANCE:
        if behind < 2 * TOLERANCE and vocabulary.opens_call(ranked[0]):
            return Reading(ranked[0], "unclear")
        return Reading(free.strip(".,!? ") if vocabulary.dictation else "", "talk")
    best = ranked[0]
    if best not in vocabulary.phrases:
        return Reading(best, "unclear")
    rivals = (found.phrases[p] for p in ranked if vocabulary.phrases.get(p) != vocabulary.phrases[best])
    close = found.phrases[best] - next(rivals, -float("inf")) < LEAD
    return Reading(best, "ambiguous" if close else "phrase")
