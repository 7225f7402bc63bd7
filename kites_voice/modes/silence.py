"""The airplane: announcing the silence, and warning whoever breaks it."""

from kites_voice.language import CARD_CALLS, SWAP_CALLS, Command, Form

from .host import Host
from .match import Match
from .outputs import Say, Urgency

GRACE = 1.0
FIRMEST = 3
STILL_HEARD = (*CARD_CALLS, *SWAP_CALLS, Form.PAUSE)
"""Under the `calls` house rule."""


class Silence:
    def __init__(self, host: Host, match: Match) -> None:
        self._host, self._match = host, match
        self.slips = 0
        self._slips_before = 0
        self._since = 0.0
        self._explained = False

    @property
    def microphone_closed(self) -> bool:
        return self._match.game.is_silent and self._host.settings.airplane == "closed"

    def begin(self, owner: str) -> None:
        self._since, self._slips_before = self._host.now, self.slips
        text = self._host.text("silence_on", name=owner)
        if not self._explained:
            self._explained = True
            how = (
                "box"
                if self.microphone_closed and self._match.game.box_timers
                else self._host.settings.airplane
            )
            text += " " + self._host.text(f"silence_how_{how}")
        self._host.cue("mic_closed")
        self._host.say(Say(text, "reply", still_true=lambda: self._match.game.is_silent))

    def end(self) -> None:
        self._host.cue("mic_open")
        if self._match.game.outcome is None:
            self._host.remark("silence_off")

    def allows(self, command: Command | None) -> bool:
        match = self._match
        still_heard = match.paused or (command is not None and command.form in STILL_HEARD)
        return not match.game.is_silent or (still_heard and not self.microphone_closed)

    def forbids(self, start: float, command: Command | None) -> bool:
        """Whether this speech goes unheeded. After the grace, and while the game runs, it is a slip."""
        if self.allows(command):
            return False
        if self._match.paused:
            self._host.remark("clap_to_resume")
        elif start >= self._since + GRACE:
            self._hush()
        return True

    def _hush(self) -> None:
        self.slips += 1
        mine = self.slips
        text = self._host.text(f"hush_{min(self.slips - self._slips_before, FIRMEST)}")
        self._host.log("hushed")
        self._host.cue("hush")
        self._host.emit(Say(text, "reply", Urgency.CUT_IN, lambda: self.slips == mine))
