"""The juggling drill has no cards and no turns: any timer may be flipped at any time."""

from dataclasses import replace

from kites_voice.language import Command, Form, card_call
from kites_voice.modes.game.calls import play_called
from kites_voice.modes.game.moves import Move, Moves, ending
from kites_voice.modes.game.scene import Scene
from kites_voice.modes.stage.mode import Beat, Heard
from kites_voice.modes.stage.outputs import Say, Urgency
from kites_voice.rules import KITE_COLOURS, Colour, Event, Game, Step, events, turns

from .cards import IN_EVERY_GAME, Cards
from .merging import CallMerger

FLIPS = (Form.PLAY, Form.WHITE, Form.FOR_WHITE)
STAGE = 25.0
"""Seconds between one timer joining and the next."""


class NoCards(Cards):
    forms = (*IN_EVERY_GAME, *FLIPS)

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self._calls = CallMerger()

    def may_go_on(self) -> set[Command]:
        return {card_call([colour]) for colour in KITE_COLOURS}

    def would_accept(self, command: Command) -> bool:
        return command.form in FLIPS

    def start(self, game: Game, now: float) -> Step:
        game, flips = turns.flip(replace(game, started=True), [Colour.WHITE], now)
        return game, [events.Started(), *flips]

    def move(self, heard: Heard) -> Moves:
        play = play_called(heard.command)

        def flip(game: Game, now: float) -> Step:
            game, loss = turns.let_sand_fall(game, now)
            if loss:
                return game, loss
            game, flips = turns.flip(game, turns.colours_flipped(play, game.sand.colours), now)
            return game, [events.Played(0, play), *flips]

        yield Move(flip, heard.start, undoable=True)

    def merge(self, heard: Heard) -> Moves | None:
        return iter(()) if self._calls.is_echo(heard) else None

    def unheeded(self) -> None:
        self._calls.forget()

    def tick(self, beat: Beat) -> Moves:
        now, timeline = self._outbox.now, self._timeline
        if (
            not timeline.running
            or beat.utterance_since is not None
            or self._game.sand.run_out(timeline.sand_time(now))
        ):
            return
        stage = int(timeline.sand_time(now) / STAGE)
        if stage >= len(KITE_COLOURS):
            yield ending(events.Won(), now)
        elif (joining := KITE_COLOURS[stage]) not in timeline.left(now):
            yield Move(lambda game, time: turns.flip(game, [joining], time), now)
            self._outbox.say(Say(self._outbox.text("juggling_joins", colour=joining), "prompt"))

    def opening(self) -> str:
        return self._outbox.text("drill_juggling")

    reminder = opening

    def help(self, *, brief: bool) -> str:
        return self.opening()

    def prompt(self) -> None:
        return None

    @property
    def waits_for_call(self) -> bool:
        return False

    def narrate(self, event: Event, move: Move | None) -> None:
        if isinstance(event, events.Played):
            called = Colour.WHITE if event.play.for_white else event.play
            self._outbox.say(Say(self._outbox.text("choice", choice=called), "reply", Urgency.NEXT))

    def verdict(self, outcome: events.Won | events.Lost) -> str:
        if isinstance(outcome, events.Won):
            return self._outbox.text("juggling_won")
        seconds = round(self._timeline.sand_time(self._outbox.now))
        return self._outbox.text("juggling_lost", colour=outcome.colour, count=seconds)
