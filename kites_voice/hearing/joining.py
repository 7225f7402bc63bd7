"""Decides whether the speech on either side of a pause is one utterance, by hearing both together."""

from dataclasses import replace

from kites_voice.hearing.endings import OTHER_VOICE, Endings
from kites_voice.hearing.passages import Heard, Reader
from kites_voice.hearing.types import SAME_SENTENCE, Reading

# The log odds of another voice that part talk from a call, unless the two make a sentence.
OTHER_CALLER = -3.0
# Under these odds it is surely one voice. A call from which it goes straight on may be advice.
SAME_VOICE = -2.5


class Joiner:
    def __init__(self, reader: Reader, endings: Endings) -> None:
        self._reader, self._endings = reader, endings

    def joined(self, held: Heard, heard: Heard) -> Heard | None:
        """Both as one utterance, or None if they are two."""
        soon, is_call = _is_soon(held, heard), self._is_call(heard.reading)
        in_sentence = held.reading.verdict == "talk" and (soon or self._endings.is_opener(held))
        if is_call and not soon and not in_sentence:
            return None
        change = self._reader.voice_change(held.stretch, heard.stretch)
        if change > OTHER_VOICE and not self._endings.is_open(held.reading):
            return None
        stretch, _ = held.stretch.joined(heard.stretch)
        whole = replace(heard, stretch=stretch, reading=self._reader.read(stretch))
        if change > OTHER_VOICE:
            return None if is_call else self._across_voices(held.reading, whole)
        if in_sentence:
            stands = change > OTHER_CALLER and self._stands_after_talk(held, heard.reading, whole.reading)
            return None if stands else whole
        return self._in_one_voice(held, heard, whole, is_sure=change < SAME_VOICE)

    def _is_call(self, reading: Reading) -> bool:
        return reading.verdict == "phrase" and self._reader.vocabulary.opens_call(reading.words)

    def _across_voices(self, before: Reading, whole: Heard) -> Heard | None:
        """One word says little of whose voice it is, so a colour that completes a card is never dropped."""
        together = whole.reading
        if together.verdict != "phrase" or self._endings.meaning(together) == self._endings.meaning(before):
            return None
        if before.verdict == "phrase":  # It may be another player's shout.
            return whole.as_question(together.words)
        return whole

    def _stands_after_talk(self, talk: Heard, alone: Reading, together: Reading) -> bool:
        is_clear_call = (self._is_call(alone) and not alone.guessed) or self._endings.is_half_call(alone)
        is_sentence = together.is_talk_round(alone) or together.verdict == "phrase"
        return is_clear_call and not is_sentence and not self._endings.is_opener(talk)

    def _in_one_voice(self, held: Heard, heard: Heard, whole: Heard, *, is_sure: bool) -> Heard | None:
        before, alone, together, soon = held.reading, heard.reading, whole.reading, _is_soon(held, heard)
        if together.known_talk and soon and alone.verdict != "phrase":
            return whole
        if together.verdict == "phrase":
            # "No, ... play red" is a no and a call; a call said twice is one call.
            first, second, both = map(self._endings.meaning, (before, alone, together))
            return None if before.is_slight and first and first != second == both else whole
        may_be_rest = self._endings.is_open(before) and together.verdict != "talk"
        is_command = self._is_call(alone) or (alone.verdict == "phrase" and not may_be_rest)
        if before.verdict == "talk" or is_command:
            return None
        # A second colour that was badly heard must not leave the first to be played alone.
        has_more = len(together.words) > len(before.words) and not together.is_bent(before)
        if has_more or before.verdict != "phrase" or self._endings.opens_sentence(held, heard.stretch):
            return whole
        goes_on = soon and is_sure and not heard.is_murmur_beside(held)
        return whole.as_question(before.words) if goes_on else None


def _is_soon(held: Heard, heard: Heard) -> bool:
    return heard.stretch.start - held.stretch.end < SAME_SENTENCE
