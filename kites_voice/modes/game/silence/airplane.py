"""The airplane: warning whoever breaks the silence."""

from kites_voice.language import CARD_CALLS, SWAP_CALLS, Command, Form
from kites_voice.language.commands import MISSED_CALLS
from kites_voice.modes.game.scene import Part, Scene
from kites_voice.modes.stage.outputs import Say, Urgency
from kites_voice.rules import Event, events

GRACE = 1.0
FIRMEST = 3
STILL_HEARD = (*CARD_CALLS, *MISSED_CALLS, *SWAP_CALLS, Form.PAUSE)
"""Under the `calls` house rule."""


class Silence(Part):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.slips = 0
        self._slips_before = 0
        self._since = 0.0

    def follow(self, event: Event) -> None:
        if event == events.Silence(on=True):
            self._since, self._slips_before = self._outbox.now, self.slips

    def allows(self, command: Command | None) -> bool:
        timeline = self._timeline
        still_heard = timeline.paused or (command is not None and command.form in STILL_HEARD)
        return not timeline.game.is_silent or (still_heard and not timeline.microphone_closed)

    def forbids(self, start: float, command: Command | None) -> bool:
        """Whether this speech goes unheeded. After the grace, and while the game runs, it is a slip."""
        if self.allows(command):
            return False
        if self._timeline.paused:
            self._outbox.remark("clap_to_resume")
        elif start >= self._since + GRACE:
            self._hush()
        return True

    def _hush(self) -> None:
        self.slips += 1
        mine = self.slips
        slips = self.slips - self._slips_before
        text = self._outbox.text(f"hush_{min(slips, FIRMEST)}")
        if guest := self._outbox.asker.guest:
            text = self._outbox.text.joined(self._outbox.text("turn", name=guest.name), text)
        elif self._game.box_timers and self._scene.by_switch:
            # Their round may be over, which the game cannot know.
            text = self._outbox.text.joined(text, self._outbox.text("silence_how_box"))
        elif slips == FIRMEST and self._scene.by_switch:
            # They may be asking what to do, which a closed microphone cannot tell.
            text = self._outbox.text.joined(text, self._outbox.text("silence_how_closed"))
        self._outbox.log("hushed")
        self._outbox.cue("hush")
        self._outbox.emit(Say(text, "reply", Urgency.CUT_IN, lambda: self.slips == mine))
