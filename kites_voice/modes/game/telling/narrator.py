"""The lines that every kind of game says, each with the check that it is still true."""

from kites_voice.modes.game.cards.cards import Cards
from kites_voice.modes.game.moves import Move
from kites_voice.modes.game.sand.sand import Sand
from kites_voice.modes.game.scene import Part, Scene
from kites_voice.modes.game.silence.airplane import Silence
from kites_voice.modes.stage.outputs import Say
from kites_voice.rules import (
    NAMED_PACES,
    UNSEEN,
    Card,
    Colour,
    Event,
    EventCard,
    Game,
    Kite,
    Reason,
    events,
    turns,
)

from .debrief import debrief
from .introductions import Introductions


class Narrator(Part):
    def __init__(
        self, scene: Scene, cards: Cards, sand: Sand, silence: Silence, introductions: Introductions
    ) -> None:
        super().__init__(scene)
        self._cards, self._sand, self._silence = cards, sand, silence
        self._introductions = introductions

    def open(self) -> None:
        pace = self._timeline.pace
        key = f"pace_{pace.name}" if pace.name in NAMED_PACES else "pace_stretched"
        outbox, line = self._outbox, self._outbox.text(key, times=pace.stretch)
        outbox.to(outbox.table).say(Say(line, "prompt"))
        # Phones get a new opening whenever one joins, and must not have them all still to hear at the start.
        outbox.to_all_but(outbox.table).speech(line)
        outbox.speech(self._setup.opening or self._cards.opening())

    def narrate(self, event: Event, move: Move | None) -> None:
        outbox, game = self._outbox, self._game
        match event:
            case events.Started():
                outbox.end_speeches()
                outbox.cue("start")
            case events.FinaleNear(pile):
                white = self._timeline.left(outbox.now).get(Colour.WHITE)
                key = "finale_near" if white is None else "finale_near_white"
                self._while_finale_is(False, outbox.text(key, count=pile, left=round(white or 0)))
            case events.Finale():
                outbox.cue("finale")
                self._while_finale_is(True, outbox.text("finale_guess" if game.pile_is_guess else "finale"))
            case events.Silence(True):
                self._begin_silence()
            case events.Silence(False):
                outbox.cue("mic_open")
                if game.outcome is None and self._scene.speaks("warnings"):
                    outbox.remark("silence_off")
            case events.Won() | events.Lost():
                sound = "won" if isinstance(event, events.Won) else "lost"
                outbox.say(Say(self._cards.verdict(event), "result", sound=sound))
                for text in debrief(self._scene, self._silence.slips):
                    outbox.speech(text, "result")
        self._cards.narrate(event, move)
        self._introductions.narrate(event)
        self._sand.narrate(event)

    def _begin_silence(self) -> None:
        outbox, timeline = self._outbox, self._timeline
        text = outbox.text("silence_on", name=self._setup.names[min(timeline.game.airplanes)])
        is_first = sum(turn.play.card is EventCard.AIRPLANE for turn in timeline.turns) == 1
        how = outbox.text(
            f"silence_how_{'box' if self._sand.round_unheard else self._setup.options.airplane}"
        )
        outbox.cue("mic_closed")
        if not (self._scene.speaks("warnings") or (is_first and timeline.microphone_closed)):
            return
        for audience in outbox.audiences:
            needs_how = is_first and self._setup.people and not audience.guest
            line = outbox.text.joined(text, how) if needs_how else text
            outbox.to(audience).say(Say(line, "reply", still_true=lambda: timeline.game.is_silent))

    def _while_finale_is(self, on: bool, text: str) -> None:
        def still_true() -> bool:
            return self._game.is_finale == on and self._game.is_under_way

        if self._scene.speaks("warnings"):
            self._outbox.say(Say(text, "reply", still_true=still_true))


def explain_refusal(scene: Scene, reason: Reason, card: Card | None, game: Game) -> None:
    key, outbox = str(reason), scene.outbox
    if reason is Reason.NOT_HELD and card == UNSEEN:
        key = Reason.WHITE_NEEDS_SINGLE
    elif reason is Reason.NOT_HELD and isinstance(card, Kite) and card.is_single:
        # "Anna has no red" would puzzle an Anna who holds red with blue.
        key += "_alone" * any(card.colours[0] in kite.colours for kite in game.kites(game.to_act))
    forced = next(iter(turns.legal_plays(game)), "")
    # The reason may give a card away.
    to = outbox.to_seat(game.to_act) if scene.setup.cards == "dealt" else outbox
    to.refuse("not_allowed", key, name=scene.setup.names[game.to_act], card=card, forced=forced)
