"""Decides from the speller's and the decoder's opinions whether a phrase was said. Margins are in nats."""

import math
import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from kites_voice.hearing.types import Reading, Vocabulary
from kites_voice.hearing.whisper.spelling import letters

# The most doubt that a phrase may have. More hears more calls, and obeys more talk.
MAX_DOUBT = 3.0
# The same for the answer to a menu's question, where a mistake is cheap and silence is baffling.
MAX_ANSWER_DOUBT = 7.0
# Doubt for each letter that the speller heard beyond the phrase, and once more if they come before it,
# as in "I play red". More refuses more calls with babble round them.
EXTRA_LETTER = 0.3
EXTRA_OPENING = 2.5
# By how much a phrase must beat every other meaning. More trades wrong commands for refusals.
LEAD = 1.5
# The decoder's say beside the speller's. More favours real voices and new words over synthetic Dutch.
DECODER_WEIGHT = 0.55
# Its margin counts only within these bounds: beyond them it is lost, and says little.
DECODER_BOUNDS = (-7.0, 1.0)
# A phrase that it writes out unprompted gains this much for each letter after the fifth, which saves words
# that the speller never met. More also obeys more of the decoder's mishearings.
AGREEMENT = 3.0
# Its weight for a phrase that the speller cannot weigh. Less obeys more talk in other languages.
DECODER_ALONE = 2.0
# How many of the speller's best phrases the decoder weighs. More costs computing.
SHORTLIST = 5
# The decoder is not asked when the speller's best has less doubt than this and leads by this much.
# Stricter costs computing; laxer lets the speller's mistakes through.
CERTAIN_DOUBT, CERTAIN_LEAD, CERTAIN_LETTERS = 1.0, 5.0, 7
# Nor when it has more than this. Higher spends computing on talk; lower loses players' own phrases.
HOPELESS_DOUBT = 11.0
# A word of so few letters is one sound away from too much talk ("house", "pause") to be taken on a guess.
SHORT_WORD = 5


@dataclass(frozen=True)
class Opinion:
    text: str
    """What it would write if left free."""
    margins: dict[str, float]
    """By how much each phrase is likelier than that; mostly negative."""


def shortlist(spelt: Opinion) -> Opinion:
    """The speller's best phrases, or none if all are hopeless."""
    best = sorted(spelt.margins.items(), key=lambda pair: -pair[1])[:SHORTLIST]
    hopeless = all(_doubt(phrase, margin, spelt.text) > HOPELESS_DOUBT for phrase, margin in best)
    return Opinion(spelt.text, {} if hopeless else dict(best))


def is_settled(spelt: Opinion, vocabulary: Vocabulary) -> bool:
    if not spelt.margins:
        return True
    best, lead = _winner(spelt.margins, vocabulary)
    sure = _doubt(best, spelt.margins[best], spelt.text) < CERTAIN_DOUBT and lead > CERTAIN_LEAD
    return sure and len(letters(best)) >= CERTAIN_LETTERS


def judge(spelt: Opinion | None, decoded: Opinion | None, vocabulary: Vocabulary) -> Reading:
    talk = Reading(decoded.text if decoded and vocabulary.dictation else "", "talk")
    margins = _combined(spelt, decoded)
    if not margins:
        return talk
    best, lead = _winner(margins, vocabulary)
    heard = next(letters(opinion.text) for opinion in (spelt, decoded) if opinion)
    if _doubt(best, margins[best], heard) > (MAX_ANSWER_DOUBT if best in vocabulary.answers else MAX_DOUBT):
        return Reading(best, "unclear") if vocabulary.opens_call(best) and _resembles(heard, best) else talk
    if best in vocabulary.lookalikes:
        return talk if lead >= LEAD else Reading(best, "unclear")
    if best in vocabulary.openers and best not in vocabulary.phrases:
        return Reading(talk.words or best, "talk")
    if best not in vocabulary.phrases:
        return Reading(best, "unclear")
    guessed = _is_guess(best, spelt, decoded) and not _is_expected(best, vocabulary)
    if guessed and len(letters(best)) <= SHORT_WORD:
        return talk
    return Reading(best, "phrase" if lead >= LEAD else "ambiguous", guessed)


def _is_guess(phrase: str, spelt: Opinion | None, decoded: Opinion | None) -> bool:
    """Whether no judge wrote it out by itself. The decoder alone misspells too much to be held to that."""
    if spelt is None or phrase not in spelt.margins:
        return False
    return all(letters(opinion.text) != letters(phrase) for opinion in (spelt, decoded) if opinion)


def _is_expected(phrase: str, vocabulary: Vocabulary) -> bool:
    """Card calls, bare or not, and the answers to a question are likelier than talk that sounds like them."""
    bare = any(f"{call_word} {phrase}" in vocabulary.phrases for call_word in vocabulary.call_words)
    return bare or vocabulary.opens_call(phrase) or phrase in vocabulary.answers


def _combined(spelt: Opinion | None, decoded: Opinion | None) -> dict[str, float]:
    if decoded is None:
        return spelt.margins if spelt else {}
    lowest, highest = DECODER_BOUNDS
    margins = {phrase: DECODER_ALONE * min(margin, highest) for phrase, margin in decoded.margins.items()}
    for phrase, margin in spelt.margins.items() if spelt else ():
        second = min(max(decoded.margins.get(phrase, lowest), lowest), highest)
        margins[phrase] = margin + DECODER_WEIGHT * second
        if letters(phrase) == letters(decoded.text):
            margins[phrase] += AGREEMENT * max(len(letters(phrase)) - 5, 0)
    return margins


def _winner(margins: dict[str, float], vocabulary: Vocabulary) -> tuple[str, float]:
    """The best phrase, and its lead over the best with another meaning."""
    best = max(margins, key=margins.__getitem__)
    meaning = vocabulary.phrases.get(best)
    rivals = (margin for phrase, margin in margins.items() if vocabulary.phrases.get(phrase) != meaning)
    return best, margins[best] - max(rivals, default=-math.inf)


def _doubt(phrase: str, margin: float, heard: str) -> float:
    """A long phrase may be heard less well than a short one, as less talk sounds like it."""
    length = len(letters(phrase))
    extra = max(len(heard) - length, 0)
    opens_otherwise = extra > 0 and _begins_earlier(heard, letters(phrase))
    return -margin / math.sqrt(max(length - 1, 1)) + EXTRA_LETTER * extra + EXTRA_OPENING * opens_otherwise


def _begins_earlier(heard: str, meant: str) -> bool:
    """One vowel may be spelt in many ways, so a run of them at the start counts as one."""
    heard, meant = (re.sub("^[aeiou]+", "*", spelt) for spelt in (heard, meant))
    first = SequenceMatcher(None, heard, meant).get_matching_blocks()[0]
    return heard[:2] != meant[:2] and first.a > first.b


def _resembles(heard: str, call: str) -> bool:
    """A garbled call begins like one and is as long; "don't play red" and "play red if you can" are not."""
    meant = letters(call)
    alike = SequenceMatcher(None, heard, meant).ratio() > 0.65
    return alike and heard[:2] == meant[:2] and abs(len(heard) - len(meant)) <= 2
