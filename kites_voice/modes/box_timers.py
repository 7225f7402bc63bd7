"""`table --timers real`: the box's sand is the truth, and ours only an estimate of it."""

from functools import partial
from math import hypot, inf

from kites_voice.language import CARD_CALLS, Press
from kites_voice.rules import Colour, Event, corrections, events

from .mode import Beat, Heard
from .outputs import Say, Urgency
from .switch import Choice
from .table import TableGame

CALL_ERROR = 0.7
"""Seconds between a call and its flip, give or take. A guess: it has not been measured at a table."""
GLANCE_ERROR = 0.08
"""The share of a timer by which "red is half" may be out. A guess too."""
MOST_DOUBT = 0.2
"""The share of a timer's length beyond which an estimate is no use for warnings."""


class BoxTimersGame(TableGame):
    @property
    def at_rest(self) -> bool:
        return super().at_rest or not (self.match.left(self.host.now) or self.pausing.counting_down)

    def opening(self) -> str:
        return self.host.text("box_opening", names=list(self.setup.names))

    def tick(self, beat: Beat) -> None:
        if self.match.running:
            self._ask_about_doubtful_timers(beat)
        super().tick(beat)

    def follow(self, event: Event) -> None:
        super().follow(event)
        if isinstance(event, events.Flipped):
            doubt = self.match.doubt.get(event.colour)
            # A flip that is a second late takes a second off one end and adds one to the other.
            self._doubt(event.colour, CALL_ERROR if doubt is None else hypot(doubt, 2 * CALL_ERROR))
        elif isinstance(event, events.SandTold):
            self._doubt(event.colour, GLANCE_ERROR * self.game.sand[event.colour].length)

    def pause(self, at: float) -> None:
        if self.match.running:
            self.host.remark("lay_timers_down")
        super().pause(at)

    def resume(self) -> None:
        if self.match.paused and not self.pausing.counting_down:
            self.host.remark("stand_timers_up")
        super().resume()

    def cross_lines(self) -> None:
        self.host.say(Say(self.host.text("swap_by_hand_box"), "prompt"))

    def interrupt(self, since: float) -> None:
        """Real sand cannot be paused, and flips may have been missed."""
        self._play_waiting_half()
        if self.match.running:
            self._lose_track()

    # With the microphone closed the flips cannot be followed, so the game only guards the silence.

    def prompt_turn(self) -> None:
        if not self.microphone_closed:
            super().prompt_turn()

    def switch_choices(self) -> list[Choice]:
        return []

    def narrate(self, event: Event) -> None:
        super().narrate(event)
        if event == events.Silence(on=True) and self.microphone_closed:
            self.match.doubt = dict.fromkeys(Colour, inf)

    def handle(self, heard: Heard) -> None:
        if heard.command.form not in CARD_CALLS:
            super().handle(heard)
        elif self.microphone_closed:
            self._end_silence()
        else:
            self._catch_up(heard.start)
            super().handle(heard)

    def _catch_up(self, at: float) -> None:
        """A card has been played, so the real game is running, whether or not anyone told us."""
        if not self.game.started:
            self.start(at)
            self._doubt(Colour.WHITE, self.game.sand[Colour.WHITE].length)
        elif self.match.paused:
            self.pausing.resume()

    def press(self, key: Press, at: float) -> None:
        if self.microphone_closed and not self.match.paused:
            self._end_silence()
        else:
            super().press(key, at)

    def _end_silence(self) -> None:
        self.change(lambda game, _: corrections.end_unheard_silence(game), self.host.now)
        self._lose_track()

    def _lose_track(self) -> None:
        self.match.doubt = dict.fromkeys(Colour, inf)
        self.host.say(Say(self.host.text("lost_track"), "reply"))

    def _doubt(self, colour: Colour, seconds: float) -> None:
        self.match.doubt = {**self.match.doubt, colour: seconds}

    def _ask_about_doubtful_timers(self, beat: Beat) -> None:
        for colour, left in self.match.left(self.host.now).items():
            ran_out = left <= 0 and not self.match.call_may_save(colour, self.host.now, beat.utterance_since)
            if ran_out or self.match.doubt[colour] > MOST_DOUBT * self.game.sand[colour].length:
                self._doubt(colour, inf)
                self.host.log("unknown", timer=str(colour))
                question = self.host.text("how_is", colour=colour)
                self.host.say(Say(question, "prompt", Urgency.NEXT, partial(self.match.is_unknown, colour)))
