"""What a person with dealt cards is told on their turn."""

from collections.abc import Sequence

from kites_voice.bots import advise, choices, should_wait, still_sensible
from kites_voice.modes.game.calls import call_for
from kites_voice.modes.game.moves import SOMEONE_TO_ACT
from kites_voice.modes.game.scene import Part, Scene
from kites_voice.modes.game.silence.switch import Choice
from kites_voice.modes.game.telling.hands import briefly, in_reading_order
from kites_voice.modes.game.telling.hints import best_of, hint
from kites_voice.modes.stage.audience import Audience
from kites_voice.modes.stage.mode import Beat
from kites_voice.modes.stage.outputs import Say
from kites_voice.rules import Colour, Event, EventCard, Play, View, turns

from .cards import Prompt
from .earpieces import Earpieces

OFFER_LASTS = 3.0
"""Seconds of quiet for which an offer stands, whatever the sand does. A player may be about to answer."""
EARLY_NOTICE = 9
"""Cards before the finale. From the usual notice, it is often too late to fill white."""


class Adviser(Part):
    def __init__(self, scene: Scene, earpieces: Earpieces) -> None:
        super().__init__(scene)
        self._earpieces = earpieces
        self.plays: Sequence[Play] = ()
        """This turn's choices, which the digit keys stand for."""
        self._held_back_until: float | None = None
        self._assist: str | None = None
        """That of this turn's prompt."""
        self._review_at: float | None = None
        self._is_stale = False
        self._preferred: dict[Audience, str] = {}

    @property
    def holds_back(self) -> bool:
        return self._held_back_until is not None

    @property
    def prompt_is_due(self) -> bool:
        waited = self._held_back_until is not None and self._outbox.now >= self._held_back_until
        return waited or self._is_stale or self._assist not in (None, self._assist_now())

    def follow(self, event: Event) -> None:
        if isinstance(event, SOMEONE_TO_ACT):
            self._forget()

    def prompt(self) -> Prompt | None:
        told_to_wait = self.holds_back and self.prompt_is_due
        self._forget()
        self._assist = self._assist_now()
        return self._guided(told_to_wait) if self._assist == "guided" else self._unsifted()

    def review(self, beat: Beat) -> None:
        """An offer that goes unanswered is replaced once it would let a low timer run out."""
        timeline, now = self._timeline, self._outbox.now
        if self._review_at is not None and beat.game_is_talking:
            self._review_at = now + OFFER_LASTS
        if self._review_at is None or now < self._review_at:
            return
        if beat.utterance_since is not None or not timeline.running:
            return
        turn, lowest = timeline.turn_seconds(), min(timeline.left(now).values(), default=0)
        self._review_at = now + turn / 2
        if lowest <= self._scene.warning_limits[0]:
            self._is_stale = not still_sensible(self._scene.view_for_advice(), self.plays, turn)

    def warn_of_finale(self) -> None:
        """A guided offer plans for it by itself. Whoever chooses alone has to be told of the pile."""
        outbox, timeline = self._outbox, self._timeline
        game, white = timeline.game, timeline.left(outbox.now).get(Colour.WHITE)
        if len(game.pile) == EARLY_NOTICE and white is not None:
            unguided = [seat for seat in self._setup.people if self._scene.assist_for(seat) != "guided"]
            text = outbox.text("finale_near_white", count=EARLY_NOTICE, left=round(white))
            line = Say(text, "reply", still_true=lambda: timeline.game is game)
            outbox.to(*map(outbox.serving, unguided)).say(line)

    def explain_fixed_assist(self) -> None:
        """To whoever has just asked for another than this game has."""
        for audience in self._outbox.audiences if self._setup.assist else ():
            wanted = audience.settings.assist
            if self._preferred.get(audience, wanted) != wanted != self._setup.assist:
                self._outbox.to(audience).remark("assist_is_fixed")
            self._preferred[audience] = wanted

    def example(self) -> Play:
        """The best of the offer. An offer that the sand has spoilt is replaced, and not contradicted."""
        if self._assist_now() != "guided":
            return turns.legal_plays(self._game)[0]
        return advise(self._scene.view_for_advice(), self._timeline.turn_seconds(), among=self.plays).play

    def _forget(self) -> None:
        self.plays, self._is_stale = (), False
        self._held_back_until = self._review_at = self._assist = None

    def _assist_now(self) -> str:
        return self._scene.assist_for(self._game.turn)

    @property
    def _name(self) -> str:
        return self._setup.names[self._game.turn]

    def _guided(self, told_to_wait: bool) -> Prompt | None:
        text, view, turn = self._outbox.text, self._scene.view_for_advice(), self._timeline.turn_seconds()
        ahead = self._earpieces.take_told()
        stands = bool(ahead) and still_sensible(view, ahead, turn)
        self.plays = ahead if stands else choices(view, turn)
        too_soon = self._too_soon(view)
        if too_soon or not stands:
            self._earpieces.stop_telling()
        if too_soon:
            self._held_back_until = self._outbox.now + turn / 2
            return None if told_to_wait else Prompt(text("turn_wait", name=self._name))
        if self._scene.by_switch:
            return self._by_switch()
        verbosity = "coaching" if self._setup.coached else self._outbox.serving(view.seat).settings.verbosity
        if verbosity == "terse" and not isinstance(self.plays[0].card, EventCard):
            return Prompt(self._name_and_draw())
        if not self._timeline.pace.untimed:
            self._review_at = self._outbox.now + OFFER_LASTS
        if stands:
            return self._go_ahead(text("choice", choice=text.either(self.plays)))
        if verbosity == "coaching" and not self._game.is_silent:
            advice = best_of(self._scene, ())
            self.plays = [advice.play]
            lowest = min(self._timeline.left(self._outbox.now).values(), default=0)
            # Hearing out the reason would cost the last of the sand.
            if self._timeline.pace.untimed or lowest > self._scene.warning_limits[0] / 2 + turn:
                return Prompt(text("turn_coached", name=self._name, advice=hint(self._scene, advice)))
        line = text("turn_choices", name=self._name, choices=text.either(self.plays))
        return Prompt(line, cuts_in=bool(ahead))

    def _unsifted(self) -> Prompt:
        text, game = self._outbox.text, self._game
        hand, drawn = game.hands[game.turn], self._scene.last_drawn(game.turn)
        legal, knows_hand = turns.legal_plays(game), self._earpieces.take_hand_known()
        if self._scene.by_switch:
            self.plays = legal
            return self._by_switch()
        if isinstance(legal[0].card, EventCard):
            self.plays = legal
            return Prompt(text("turn_choices", name=self._name, choices=text.either(legal)))
        if self._assist == "none":
            return self._go_ahead("") if knows_hand else Prompt(self._name_and_draw())
        self.plays, cards = [Play(card) for card in in_reading_order(hand, drawn)], briefly(text, hand, drawn)
        if knows_hand:
            return self._go_ahead(text("choice", choice=cards))
        self._earpieces.stop_telling()
        return Prompt(text("turn_hand", name=self._name, cards=cards))

    def _go_ahead(self, for_repeat: str) -> Prompt:
        """To a player who has been told enough already. A sound waits for no line, as the name may."""
        outbox, audience = self._outbox, self._outbox.serving(self._game.turn)
        outbox.to(audience).cue("your_turn")
        if for_repeat:
            audience.keep_for_repeat(Say(for_repeat, "prompt"), outbox.now)
        return Prompt(outbox.text("turn", name=self._name))

    def _name_and_draw(self) -> str:
        drawn = self._scene.last_drawn(self._game.turn)
        return self._outbox.text("turn_drew" if drawn else "turn", name=self._name, card=drawn)

    def _too_soon(self, view: View) -> bool:
        """A sighted player would see that every good card flips a nearly full timer, and hold back."""
        timeline, terse = self._timeline, self._outbox.serving(view.seat).settings.verbosity == "terse"
        may_wait = not (timeline.pace.untimed or timeline.game.is_silent or terse)
        return may_wait and all(should_wait(view, play, timeline.turn_seconds()) for play in self.plays)

    def _by_switch(self) -> Prompt:
        """An event card is named first, or a list that lacks all the other cards would puzzle."""
        text, first = self._outbox.text, self.plays[0].card
        plays = {play: Choice(text.joined(play), call_for(play)) for play in turns.legal_plays(self._game)}
        others = [choice for play, choice in plays.items() if play not in self.plays]
        more = [Choice(text("choice_other_cards"), others)] if others else []
        key = "turn_must_play" if isinstance(first, EventCard) and len(plays) == 1 else "turn"
        return Prompt(text(key, name=self._name, card=first), [plays[play] for play in self.plays] + more)
