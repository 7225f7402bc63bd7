"""Finds calls inside running speech, for any engine.

Words count as a call only if they are all that their speaker said: on both sides there must be a change of
voice or a long pause. That is what parts "hurry!" "Play red" from "don't ... play red".
"""

import math
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise

import numpy as np

from kites_voice.hearing.engines.engine import Engine, Word
from kites_voice.hearing.types import NO_CALL, RATE, SAME_SENTENCE, Reading, Samples, Search, Turn, Vocabulary
from kites_voice.hearing.voices import Join, VoiceMatcher

# The log odds of another voice that make a break. Less hears more calls, and cuts more out of sentences.
BREAK = 1.0
# A word or a guess needs this much more, since so many sentences hold one.
SLIGHT_BREAK = 1.5
# Beyond these odds the words on either side are never one call. No less parts a sentence of known talk.
SURE_BREAK = 4.0
# The odds that a step in loudness adds for each decibel beyond those of ordinary stress.
STEP_ODDS, STRESS = 0.7, 5.0
# Seconds on either side whose loudest syllables are compared.
STEP_REACH, SYLLABLE = 0.7, 0.1
# The decibels of a rise that may hide the rest of a sentence, and of a lull that shows it was over.
DROWNS, LULL = 3.5, 10.0
# More breaks cost computing.
MOST_BREAKS = 5
# Seconds of sound kept on either side of a turn's letters.
MARGIN = 0.14
# The same before the first word and after the last. What lies beyond is murmur, and would blur the reading.
EDGE = 0.55
# Seconds under which letters amid speech are no word, whatever they resemble.
SCRAP = 0.1
LONGEST_CALL = 4.5

Span = tuple[int, int]
"""The number of the first word, and of the one after the last."""


@dataclass(frozen=True)
class _Break:
    before: int
    """The number of the word after it."""
    odds: float
    is_pause: bool = False
    drowns: bool = False
    """A louder voice comes in with no lull, and may hide how the speaker went on."""


class Spotter:
    def __init__(self, engine: Engine, matcher: VoiceMatcher) -> None:
        self._engine, self._matcher = engine, matcher

    def listen_for(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._engine.listen_for(vocabulary)

    def read(self, samples: Samples) -> Reading:
        """As one utterance, whoever speaks."""
        self._engine.hear(samples)
        return self._engine.read(0, len(samples) / RATE)

    def voice_change(self, samples: Samples, join: Join) -> float:
        return self._matcher.changes(samples, [join])[0]

    def turns(self, search: Search) -> list[Turn]:
        """All the speech, in order: the calls, and between them talk."""
        seconds = len(search.samples) / RATE
        words = self._engine.hear(search.samples) or [Word("", 0, seconds)]
        breaks = self._breaks(search, words)
        read = cache(lambda first, last: self._engine.read(*_with_margins(words, first, last, seconds)))
        spans, readings = _spans(breaks, words), dict[Span, Reading]()
        for span, (first, last) in spans.items():
            weakest = min(first.odds, last.odds)
            if weakest < BREAK or not search.since < words[span[1] - 1].end <= search.until:
                continue
            if any(_overlap(span, other) and readings[other].verdict == "phrase" for other in readings):
                continue
            reading = read(*span)
            is_scrap = weakest < math.inf and words[span[1] - 1].end - words[span[0]].start < SCRAP
            if reading.is_slight and (is_scrap or weakest <= BREAK + SLIGHT_BREAK):
                continue
            # Also those that are not over yet, or "play red if you can" would be obeyed half way.
            around = (read(a, b) for a, b in spans if a <= span[0] and span[1] <= b)
            in_sentence = (each.is_talk_round(reading) for each in around)
            if reading.verdict != "talk" and weakest <= SURE_BREAK and any(in_sentence):
                continue
            ends = range(span[1] + 1, min(span[1] + 2, len(words)) + 1) if last.odds <= SURE_BREAK else ()
            if reading.verdict == "talk" or not any(self._adds(reading, read(span[0], end)) for end in ends):
                is_cut_off = last.drowns and reading.verdict == "phrase"
                readings[span] = Reading(reading.words, "unclear") if is_cut_off else reading
        return [
            Turn(words[a].start, words[b - 1].end, readings.get((a, b), NO_CALL))
            for a, b in _chosen(readings, breaks)
        ]

    def _adds(self, reading: Reading, longer: Reading) -> bool:
        """Whether the next word or two change what was said: the rest of a card, or "play red next"."""
        said, words = reading.words.split(), longer.words.split()
        goes_on = words[: len(said)] == said and 0 < len(words) - len(said) <= 2
        meaning = self._vocabulary.meaning
        differs = longer.known_talk or (goes_on and meaning(longer.words) != meaning(reading.words))
        return differs and not longer.is_bent(reading)

    def _breaks(self, search: Search, words: list[Word]) -> list[_Break]:
        joins = [(earlier.end, later.start) for earlier, later in pairwise(words)]
        changes, found = self._matcher.changes(search.samples, joins), []
        for number, ((end, start), odds) in enumerate(zip(joins, changes, strict=True), 1):
            is_pause = start - end > SAME_SENTENCE + MARGIN and odds < SURE_BREAK
            level = float(_syllables(search.samples, end - STEP_REACH, end).max())
            rise = float(_syllables(search.samples, start, start + STEP_REACH).max()) - level
            # A fall alone never makes a break sure, since a shouted call may trail off. Nor does a rise
            # from one unstressed syllable, as in "the pile has four".
            stepped = odds + STEP_ODDS * (abs(rise) - STRESS)
            may_be_sure = rise > 0 and end - words[0].start > SYLLABLE
            best = max(odds, stepped if may_be_sure else min(stepped, SURE_BREAK))
            drowns = rise > DROWNS and _level_between(search.samples, end, start) > level - LULL
            found.append(_Break(number, math.inf if is_pause else best, is_pause, drowns))
        likely = sorted((each for each in found if each.odds > BREAK), key=lambda each: -each.odds)[
            :MOST_BREAKS
        ]
        cut_off = search.headless and words[0].start < SAME_SENTENCE
        ends = [_Break(0, -math.inf if cut_off else math.inf), _Break(len(words), math.inf)]
        return sorted(likely + ends, key=lambda each: each.before)


def _spans(breaks: list[_Break], words: list[Word]) -> dict[Span, tuple[_Break, _Break]]:
    """All that one person may have said in one go, the longest first, each with the breaks round it."""
    sure = [each.before for each in breaks if each.odds > SURE_BREAK and not each.is_pause]
    return {
        (first.before, last.before): (first, last)
        for first, last in sorted(combinations(breaks, 2), key=lambda ends: ends[0].before - ends[1].before)
        if not any(first.before < place < last.before for place in sure)
        and words[last.before - 1].end - words[first.before].start <= LONGEST_CALL
    }


def _syllables(samples: Samples, start: float, end: float) -> Samples:
    """The decibels of each syllable's length of sound between those times, of at least one."""
    size, part = round(SYLLABLE * RATE), samples[max(round(start * RATE), 0) : round(end * RATE)]
    sums = np.pad(np.square(part, dtype=np.float64), (1, max(size - len(part), 0))).cumsum()
    return np.array(10 * np.log10(sums[size:] - sums[:-size] + 1e-12), np.float32)


def _level_between(samples: Samples, end: float, start: float) -> float:
    return float(np.median(_syllables(samples, end, start + SYLLABLE)))


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _chosen(readings: dict[Span, Reading], breaks: list[_Break]) -> list[Span]:
    """Phrases before doubtful calls, and those before talk."""
    calls = [span for span, reading in readings.items() if reading.verdict != "talk"]
    calls.sort(key=lambda span: readings[span].verdict != "phrase")
    chosen: list[Span] = []
    for span in [*calls, *pairwise(each.before for each in breaks)]:
        if not any(_overlap(span, other) for other in chosen):
            chosen.append(span)
    return sorted(chosen)


def _with_margins(words: list[Word], first: int, last: int, seconds: float) -> tuple[float, float]:
    """Up to halfway to the neighbouring words."""
    start, end = words[first].start, words[last - 1].end
    return (
        max(start - MARGIN, (words[first - 1].end + start) / 2) if first else max(start - EDGE, 0),
        min(end + MARGIN, (words[last].start + end) / 2) if last < len(words) else min(end + EDGE, seconds),
    )
