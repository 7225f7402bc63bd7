"""The lines that every kind of game says, each with the check that it is still true."""

from uuid import uuid4

from kites_voice.language import fragments
from kites_voice.rules import NAMED_PACES, UNSEEN, Card, Colour, Event, Game, Kite, Reason, events, turns

from .debrief import debrief
from .host import Host
from .match import Match
from .outputs import Say
from .setup import Setup
from .silence import Silence


class Narrator:
    def __init__(self, host: Host, match: Match, setup: Setup, silence: Silence) -> None:
        self._host, self._match, self._setup, self._silence = host, match, setup, silence
        self._game_id = uuid4().hex
        self._prompt: Say | None = None

    def say_pace(self) -> None:
        pace = self._match.pace
        key = f"pace_{pace.name}" if pace.name in NAMED_PACES else "pace_stretched"
        self._host.say(Say(self._host.text(key, times=pace.stretch), "prompt"))

    def ask(self, text: str) -> None:
        """A prompt for the seat on turn. Its name is firm; the rest yields to whoever answers."""
        match = self._match
        name, moment = self._setup.names[match.game.to_act], (len(match.turns), match.game.owed)

        def still_true() -> bool:
            unanswered = (len(match.turns), match.game.owed) == moment and match.game.is_under_way
            return unanswered and self._prompt is line

        line = self._prompt = Say(text, "prompt", still_true=still_true, firm=len(fragments(name)))
        self._host.say(line)

    def withdraw_prompt(self) -> None:
        self._prompt = None

    def narrate(self, event: Event) -> None:
        host = self._host
        match event:
            case events.Started():
                host.end_speeches()
                host.cue("start")
            case events.FinaleNear(pile):
                white = self._match.left(host.now).get(Colour.WHITE)
                key = "finale_near" if white is None else "finale_near_white"
                self._while_finale_is(False, host.text(key, count=pile, left=round(white or 0)))
            case events.Finale():
                host.cue("finale")
                self._while_finale_is(
                    True, host.text("finale_guess" if self._match.game.pile_is_guess else "finale")
                )
            case events.Silence(True):
                self._silence.begin(self._setup.names[min(self._match.game.airplanes)])
            case events.Silence(False):
                self._silence.end()

    def finish(self, verdict: str) -> None:
        sound = "won" if isinstance(self._match.game.outcome, events.Won) else "lost"
        self._host.say(Say(verdict, "result", sound=sound))
        if text := debrief(self._host, self._match, self._setup, self._silence.slips, self._game_id):
            self._host.speech(text, "result")

    def explain_refusal(self, reason: Reason, card: Card | None, game: Game) -> None:
        key = str(reason)
        if reason is Reason.NOT_HELD and card == UNSEEN:
            key = Reason.WHITE_NEEDS_SINGLE
        elif reason is Reason.NOT_HELD and isinstance(card, Kite) and card.is_single:
            # "Anna has no red" would puzzle an Anna who holds red with blue.
            key += "_alone" * any(card.colours[0] in kite.colours for kite in game.kites(game.to_act))
        forced = next(iter(turns.legal_plays(game)), "")
        self._host.refuse("not_allowed", key, name=self._setup.names[game.to_act], card=card, forced=forced)

    def _while_finale_is(self, on: bool, text: str) -> None:
        match = self._match
        self._host.say(
            Say(text, "reply", still_true=lambda: match.game.is_finale == on and match.game.is_under_way)
        )
