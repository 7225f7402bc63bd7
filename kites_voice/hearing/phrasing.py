"""Holds each turn of speech for as long as it may go on, and then settles it."""

import contextlib
import math
from collections import deque
from dataclasses import replace

from kites_voice.hearing.endings import AFTER_ONE_WORD, Endings
from kites_voice.hearing.joining import Joiner
from kites_voice.hearing.passages import SAME_SPEAKER, UNDER_CALL, Heard, Reader, StillReadingError
from kites_voice.hearing.signal.stretches import Stretch
from kites_voice.hearing.types import NO_CALL, Event, Hesitation, Reading, Utterance

# The longest pause inside a hesitant call. Longer delays every call that might go on.
HESITATION = 0.95
# Seconds that it takes to notice a sound.
NOTICE = 0.1
# The longest pause after one of the vocabulary's openers ("don't ... play red") or half a call.
AFTER_OPENER = 1.2
# Decibels over the talk before it at which speech is another's, as a player is over a television.
OVER_TALK = 6.0
# Decibels by which a card's second colour may be softer. More waits for every murmur.
TRAILING = 17.0
# Seconds of further speech after which a call no longer waits for it to end.
LONGEST_ENDING = 1.6
# A guess this soon after its speaker's talk is only asked about, since some scraps of talk fit a phrase.
AMID_TALK = 2.0


class Phraser:
    def __init__(self, reader: Reader, endings: Endings) -> None:
        self._reader, self._endings = reader, endings
        self._joiner = Joiner(reader, endings)
        self._turns: deque[Heard] = deque()
        self._held: Heard | None = None
        self._events: list[Event] = []
        self._talk: Stretch | None = None
        self._talk_until = -math.inf

    @property
    def oldest_start(self) -> float | None:
        if self._held and self._held.reading.verdict != "talk":
            return self._held.stretch.start
        return self._turns[0].stretch.start if self._turns else self._reader.oldest_start

    def forget(self) -> None:
        self._reader.forget()
        self._turns.clear()
        self._held = self._talk = None

    def advance(self, now: float, sound: Stretch | None) -> list[Event]:
        """Settle all that can be settled. `sound` is what is being heard now."""
        with contextlib.suppress(StillReadingError):
            waited = self._held
            self._take_turns()
            while (turns := self._reader.next_heard()) is not None:
                self._turns += turns
                self._take_turns()
            # A pause may come to light late, and what follows it only shows as `sound` a frame after.
            if self._held and (self._held is waited or now == math.inf):
                self._wait_or_release(self._held, now, sound)
        events, self._events = self._events, []
        return events

    def _take_turns(self) -> None:
        while self._turns:
            self._take(self._turns[0])
            self._turns.popleft()
            self._reader.forget_answers()

    def _wait_or_release(self, held: Heard, now: float, sound: Stretch | None) -> None:
        if sound and sound.start < held.stretch.end:  # It was found in speech that runs on.
            sound = sound.part(held.stretch.end, sound.end) if sound.end > held.stretch.end else None
        if sound is None or not self._follows(held, sound):
            if now > held.stretch.end + self._longest_pause(held) + NOTICE:
                self._release(self._endings.with_tail(held))
        elif sound.end - sound.start > LONGEST_ENDING and held.reading.verdict != "talk":
            is_opening = self._endings.opens_sentence(held, sound)
            if is_opening and self._endings.is_one_voice(held.stretch, sound.opening(1)):
                self._held = Heard(held.stretch, NO_CALL, may_trail=False)
            else:
                self._release(held if held.is_over else self._endings.with_last_words(held, sound))

    def _longest_pause(self, held: Heard) -> float:
        if self._endings.is_opener(held) or self._endings.is_half_call(held.reading):
            return AFTER_OPENER
        if held.reading.verdict == "phrase" and not self._endings.is_open(held.reading):
            return AFTER_ONE_WORD
        # What was guessed to be a card may have been half a call, and noise makes a pause seem longer.
        return AFTER_OPENER if held.reading.guessed or self._endings.is_in_noise(held) else HESITATION

    def _take(self, heard: Heard) -> None:
        held = self._held
        if held and self._follows(held, heard.stretch) and (whole := self._joiner.joined(held, heard)):
            self._hold(whole)
        elif held and heard.is_murmur_beside(held):
            return  # Murmur in the pause of a hesitant call must not end it.
        elif held and self._fills_pause(held, heard):
            self._held = replace(held, may_trail=False)
        else:
            if held:
                runs_into_talk = self._follows(held, heard.stretch) and heard.reading.verdict == "talk"
                self._release(self._endings.with_last_words(held, heard.stretch) if runs_into_talk else held)
            self._hold(heard)

    def _fills_pause(self, held: Heard, heard: Heard) -> bool:
        is_softer = heard.reading == NO_CALL and heard.stretch.peak < held.stretch.peak - UNDER_CALL
        in_time = heard.stretch.end < held.stretch.end + HESITATION
        return is_softer and in_time and self._endings.is_open(held.reading)

    def _follows(self, held: Heard, stretch: Stretch) -> bool:
        soon = stretch.start - held.stretch.end <= self._longest_pause(held)
        louder = OVER_TALK if held.reading == NO_CALL else SAME_SPEAKER
        softer = TRAILING if self._endings.is_open(held.reading) else SAME_SPEAKER
        return soon and -softer <= stretch.peak - held.stretch.peak <= louder

    def _hold(self, heard: Heard) -> None:
        reading = heard.reading
        if self._endings.is_open(reading) and (heard.may_be_pause or not heard.is_over):
            self._held = heard
            if reading.verdict == "phrase":
                self._events.append(Hesitation(heard.stretch.start, heard.stretch.end, reading.words))
        elif heard.is_over or self._is_whole(reading):
            self._release(heard)
        else:
            self._held = heard

    def _is_whole(self, reading: Reading) -> bool:
        is_sure = reading.verdict == "phrase" and not reading.guessed
        return is_sure and not self._reader.vocabulary.is_loose(reading.words)

    def _may_be_scrap(self, talk: Stretch, stretch: Stretch, reading: Reading) -> bool:
        # However clear, it may be the end of a slow sentence: "we will try it ... again".
        words, vocabulary = reading.words, self._reader.vocabulary
        soon = stretch.start - talk.end < HESITATION and words not in vocabulary.answers
        is_doubtful = reading.guessed or (reading.verdict == "phrase" and soon and vocabulary.is_loose(words))
        if not is_doubtful or talk.peak < stretch.peak - SAME_SPEAKER:
            return False
        return stretch.peak < talk.peak - OVER_TALK or self._endings.is_one_voice(talk, stretch)

    def _release(self, heard: Heard) -> None:
        stretch, reading = heard.stretch, heard.reading
        if reading.verdict == "phrase" and not self._endings.meaning(reading):
            reading = NO_CALL  # The vocabulary changed meanwhile.
        if reading.verdict == "talk":
            self._talk, self._talk_until = stretch, stretch.end
        elif self._talk and stretch.start < self._talk_until + AMID_TALK:
            if self._may_be_scrap(self._talk, stretch, reading):
                reading = Reading(reading.words, "unclear")
            if stretch.peak > self._talk.peak + OVER_TALK:  # The talk may have gone on under it.
                self._talk_until = stretch.end
        self._events.append(Utterance(stretch.start, stretch.end, reading.words, reading.verdict))
        self._held = None
