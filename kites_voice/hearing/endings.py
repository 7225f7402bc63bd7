"""Tells whether speech may go on, and listens again to how it ends, so that half a card is not played."""

from collections.abc import Collection
from dataclasses import replace

from kites_voice.hearing.passages import Heard, Reader
from kites_voice.hearing.signal.stretches import Stretch, StretchFinder
from kites_voice.hearing.types import BENT, NO_CALL, Reading

# The log odds of another voice that part two stretches. Less also parts the halves of a hesitant call.
OTHER_VOICE = 2.0
# A single word or a guess waits this long, in case it opens a sentence ("stop, ... not that one").
# Longer answers later.
AFTER_ONE_WORD = 0.48
# Seconds at the start of further speech that may still be the call's last word, or its last two.
LAST_WORDS = (0.4, 0.7)
# Nats of misfit from a last word that could not be made out. More comes from someone who talks on.
A_WORD_MORE = 10.0


class Endings:
    def __init__(self, finder: StretchFinder, reader: Reader) -> None:
        self.may_go_on: Collection[str] = frozenset()
        self._finder, self._reader = finder, reader

    def meaning(self, reading: Reading) -> str | None:
        return self._reader.vocabulary.meaning(reading.words) if reading.verdict == "phrase" else None

    def is_half_call(self, reading: Reading) -> bool:
        return reading.verdict == "unclear" and not self._reader.vocabulary.meaning(reading.words)

    def is_open(self, reading: Reading) -> bool:
        return self.is_half_call(reading) or self.meaning(reading) in self.may_go_on

    def is_opener(self, held: Heard) -> bool:
        words, vocabulary = held.reading.words, self._reader.vocabulary
        return words in vocabulary.openers and words not in vocabulary.answers

    def opens_sentence(self, held: Heard, rest: Stretch) -> bool:
        soon = rest.start - held.stretch.end <= AFTER_ONE_WORD
        return self.is_opener(held) or (soon and held.reading.is_slight)

    def is_in_noise(self, held: Heard) -> bool:
        return self._finder.is_in_noise(held.stretch.peak)

    def is_one_voice(self, earlier: Stretch, later: Stretch) -> bool:
        return self._reader.voice_change(earlier, later) <= OTHER_VOICE

    def with_tail(self, held: Heard) -> Heard:
        """In a loud room a call may trail off into the babble, and seem to end a word or two too soon."""
        before, first, vocabulary = held.reading, self.meaning(held.reading), self._reader.vocabulary
        is_settled = before.known_talk or vocabulary.dictation or (first and first not in self.may_go_on)
        if is_settled or held.is_over or not held.may_trail:
            return held
        stretch = self._finder.with_tail(held.stretch)
        whole = self._reader.read(stretch) if stretch else NO_CALL
        if first and whole.verdict == "talk" and BENT < whole.misfit - before.misfit < A_WORD_MORE:
            return held.as_question(before.words)
        if whole.verdict == "talk" or vocabulary.meaning(whole.words) == first:
            return held
        if whole.verdict == "phrase" and not whole.is_slight:
            # What seemed no call may be the end of a sentence, so amid talk it counts as a guess.
            return replace(held, reading=replace(whole, guessed=not first))
        has_more = first and vocabulary.has_call_word(whole.words) and not whole.is_bent(before)
        return held.as_question(whole.words) if has_more else held

    def with_last_words(self, held: Heard, sound: Stretch) -> Heard:
        """Someone may speak straight after a hesitant call, whose first half must not be played alone."""
        first = self.meaning(held.reading)
        for words in map(sound.opening, LAST_WORDS):
            if first in self.may_go_on and self.is_one_voice(held.stretch, words):
                stretch, _ = held.stretch.joined(words)
                together = self._reader.read(stretch)
                whole = Heard(stretch, together)
                is_half = self.is_half_call(together) and not together.is_bent(held.reading)
                if is_half or self.meaning(together) not in (None, first):
                    return whole.as_question(together.words)
                if together.is_talk_round(held.reading):
                    return whole.as_question(held.reading.words)
        return held
