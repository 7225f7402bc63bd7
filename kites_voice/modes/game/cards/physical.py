"""`table`: the cards are physical, so the game counts calls and lets the players put it right."""

from dataclasses import replace
from math import inf

from kites_voice.language import Command, Form, Scope, card_call
from kites_voice.language.commands import AS_MISSED, MISSED_CALLS, ONE_COLOUR_CALLS
from kites_voice.modes.game.calls import call_for, play_called
from kites_voice.modes.game.moves import Move, Moves, ending, playing
from kites_voice.modes.game.scene import Scene
from kites_voice.modes.game.silence.likely import in_deck, likeliest_first
from kites_voice.modes.game.silence.switch import LAST_GRAINS, Choice
from kites_voice.modes.game.timeline import Hold
from kites_voice.modes.stage.mode import Beat, Heard
from kites_voice.modes.stage.outputs import Say, Urgency
from kites_voice.rules import (
    KITE_COLOURS,
    UNSEEN,
    Colour,
    Event,
    Game,
    Kite,
    Play,
    Reason,
    Side,
    Step,
    events,
    turns,
)
from kites_voice.rules.cards import fits

from .cards import Cards, Prompt
from .corrections import CORRECTIONS, correct, count_pile
from .merging import CallMerger, flipped_colour
from .missed import MissedCards, about_round, unheard_round

LAST_CARD_GRACE = 6.0
"""Seconds to wait for one more call when the number of cards was only an estimate."""
SAID_AGAIN = 15.0
"""Seconds within which the same missed card is probably said by someone unsure that they were heard."""
ANSWER_WITHIN = 10.0
WITHOUT_VERB = (Scope.LONE, Scope.BARE)
MISSES = (*MISSED_CALLS, Form.MISSED_NOTHING, Form.MISSED_SOMETHING)


def _play_named(command: Command) -> Play:
    return play_called(replace(command, form=MISSED_CALLS.get(command.form, command.form)))


def _as_missed(command: Command) -> Command:
    if command.form is Form.FOR_WHITE:
        return Command(Form.MISSED_WHITE, scope=Scope.TABLE)
    return Command(AS_MISSED.get(command.form, command.form), command.values, Scope.TABLE)


class PhysicalCards(Cards):
    forms = (*Cards.forms, *CORRECTIONS, *MISSES, Form.NUMBER)

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self._calls = CallMerger()
        self._missed = MissedCards(scene.timeline)
        self._speech_since: float | None = None
        self._cause: Event | None = None
        self._counted_out = False
        self._added: tuple[Play, float] | None = None
        self._asked_which_at = -inf

    # Hearing

    def scopes(self, usual: tuple[Scope, ...]) -> tuple[Scope, ...]:
        return (*[Scope.RECALL] * bool(unheard_round(self._timeline)), *usual, Scope.TABLE)

    def weigh(self, heard: Heard) -> Heard | None:
        command = heard.command
        told = command.scope is Scope.UNSURE and command.form in MISSED_CALLS
        if heard.start < self._asked_which_at + ANSWER_WITHIN and (told or command.scope in WITHOUT_VERB):
            return replace(heard, command=_as_missed(command))
        # "Ben played red" is only news if the game did not hear it.
        last_round = [turn.play for turn in self._timeline.turns[-self._game.seats :]]
        return None if told and _play_named(command) in last_round else heard

    def may_go_on(self) -> set[Command]:
        return set(ONE_COLOUR_CALLS)

    def would_accept(self, command: Command) -> bool:
        return turns.objection(self._game, _play_named(command)) is None

    def overhear(self) -> None:
        self._missed.overhear(self._speech_since or self._outbox.now)

    # Moves

    def starts(self, command: Command) -> bool:
        return command.form is Form.WHITE and not self._game.started

    def repair(self, heard: Heard) -> Moves | None:
        if heard.command.form in CORRECTIONS:
            return correct(self._scene, heard.command, heard.start)
        return self._repair(heard) if heard.command.form in MISSES else None

    def move(self, heard: Heard) -> Moves:
        if (colour := flipped_colour(heard)) and self.would_accept(heard.command):
            self._calls.half = heard
            self._read_back(colour)
        else:
            yield from self._play(heard)

    def merge(self, heard: Heard) -> Moves | None:
        whole = self._calls.goes_on(heard) if self._game.is_under_way or not self._game.started else None
        if whole and whole.form is Form.PILE_HAS and self._game.started:
            cards = int(str(whole.values[0]))
            return count_pile(self._scene, cards, heard.start, undoable=False)
        if self._calls.is_echo(heard) or whole == Command(Form.START):
            return iter(())
        pair = self._calls.pair_with(heard)
        if not (pair and self.would_accept(pair.command)):
            return None
        self._calls.half = pair
        if self._scene.speaks("full"):
            second = self._outbox.text("choice_with", colour=flipped_colour(heard))
            self._outbox.remark("choice", choice=second)
        return self.settle()

    def settle(self) -> Moves:
        half, self._calls.half = self._calls.half, None
        return self._play(half, known=True) if half else iter(())

    def unheeded(self) -> None:
        self._calls.forget()
        if self._calls.last and self._calls.last.command.form in (Form.TIMERS, Form.LOWEST):
            self._ask_for_round("recall_round")

    def tick(self, beat: Beat) -> Moves:
        now, timeline = self._outbox.now, self._timeline
        self._speech_since = beat.utterance_since
        ran_out = self._game.sand.run_out(timeline.sand_time(now)) is not None and not self._game.box_timers
        if ran_out or self._calls.is_due(now, beat.utterance_since):
            yield from self.settle()
        if self._counted_out and (ran_out or now > timeline.changed_at + LAST_CARD_GRACE):
            yield ending(events.Won(), now)

    def follow(self, event: Event) -> None:
        self._counted_out = False
        if isinstance(event, events.Played | events.Missed | events.Silence):
            self._cause, self._asked_which_at = event, -inf
        if isinstance(event, events.Missed | events.Undone):
            self._added = (event.play, self._outbox.now) if isinstance(event, events.Missed) else None

    @property
    def holds_call(self) -> bool:
        return self._calls.half is not None

    @property
    def busy(self) -> bool:
        return self.holds_call or self._counted_out

    def _repair(self, heard: Heard) -> Moves:
        before, play = self._game, _play_named(heard.command)
        if not before.started:
            self._outbox.refuse("not_allowed", Reason.NOT_STARTED)
        elif not fits(play.card, before.sand.colours):
            self._outbox.refuse("not_allowed", Reason.NO_SUCH_TIMER)
        elif isinstance(before.outcome, events.Won):
            self._outbox.refuse("not_allowed", Reason.GAME_OVER)
        elif heard.command.form is Form.MISSED_SOMETHING:
            self._asked_which_at = self._outbox.now
            self._outbox.reply(self._outbox.text("which_missed"))
        elif heard.command.form is not Form.MISSED_NOTHING:
            yield replace(self._missed.repair(play, heard.start), question=self._doubt_about(play, heard))
            if before.pile_is_guess and before.cards_left == 1 and self._game is not before:
                self._count_out()
        elif unheard_round(self._timeline):
            self._ask_for_round("recall_round")
        else:
            self._outbox.cue("accepted")
            yield Move(lambda game, _: (game, [events.CaughtUp()]), heard.start)

    def _doubt_about(self, play: Play, heard: Heard) -> str:
        """While a round is being told, two players may well have had the same card."""
        added, at = self._added or (None, 0.0)
        again = heard.spoken and play == added and heard.start < at + SAID_AGAIN
        if again and not unheard_round(self._timeline):
            return self._outbox.text("confirm_missed", choice=Colour.WHITE if play.for_white else play)
        return ""

    def _count_out(self) -> None:
        self._counted_out = True
        self._outbox.remark("last_by_my_count")

    def _play(self, heard: Heard, *, known: bool = False) -> Moves:
        move, before = playing(play_called(heard.command), heard.start, known=known), self._game
        if Hold.SWITCH in self._timeline.holds:
            move = self._with_a_turn_of_sand(move, play_called(heard.command))
        if not (before.pile_is_guess and before.cards_left == 1):
            yield move
            return
        # There may be more cards than we think, so the next player is given the benefit of the doubt.
        following = before.neighbour(before.turn, Side.LEFT)
        yield replace(
            move, rule=lambda game, now: move.rule(game.with_card(following, UNSEEN), now), prompts=False
        )
        if self._game is not before and self._game.is_under_way:
            self._count_out()

    def _with_a_turn_of_sand(self, move: Move, play: Play) -> Move:
        """The sand stopped early, for a timer on its last second. That must not make this flip worthless."""
        due = self._timeline.turns[-1].sand_time + self._timeline.usual_turn()

        def rule(game: Game, now: float) -> Step:
            sand = game.sand
            for colour, left in sand.running(now).items():
                if colour in turns.colours_flipped(play, sand.colours) and due > now:
                    sand = sand.with_left(colour, max(left - (due - now), min(left, LAST_GRAINS)), now)
            return move.rule(replace(game, sand=sand), now)

        return replace(move, rule=rule)

    # Words

    def opening(self) -> str:
        key = "box_opening" if self._game.box_timers else "table_opening"
        return self._outbox.text(key, names=list(self._setup.names))

    def help(self, *, brief: bool) -> str:
        text, game = self._outbox.text, self._game
        if unheard_round(self._timeline):
            return about_round(self._scene, "recall_round")
        deal = "" if game.started else text("help_deal", count=game.holds(0))
        return text.joined(deal, text("help_running" if brief else "help_table"))

    def introduce(self) -> None:
        options = self._setup.options
        closes = options.airplanes and options.airplane == "closed"
        if closes and self._game.box_timers and not self._game.started:
            self._outbox.speech(self._outbox.text("box_airplane_costs"))

    def prompt(self) -> Prompt | None:
        text, timeline = self._outbox.text, self._timeline
        name = text("turn", name=self._setup.names[self._game.turn])
        if not timeline.microphone_closed:
            # While the last round is being told, one name at a time is enough.
            telling = isinstance(self._cause, events.Missed | events.Silence) and unheard_round(timeline)
            return Prompt(name) if self._scene.speaks("names") and not telling else None
        plays, deck = likeliest_first(timeline, self._setup, self._outbox.now), in_deck(timeline, self._setup)
        choices = [self._choice(play) for play in plays if play.card in deck]
        others = [self._choice(play) for play in plays if play.card not in deck]
        return Prompt(name, choices + [Choice(text("choice_other_cards"), others)] * bool(others))

    def _choice(self, play: Play) -> Choice:
        """Worded unlike a card that is read back, and so that no single is the start of a pair."""
        text, card = self._outbox.text, play.card
        if play.for_white:
            return Choice(text("choice_white"), Command(Form.WHITE), brisk=True)
        words = card.colours if isinstance(card, Kite) else (card,)
        single = isinstance(card, Kite) and card.is_single
        label = text("choice_only", colour=card) if single else text.joined(*words)
        return Choice(label, call_for(play), brisk=True)

    @property
    def waits_for_call(self) -> bool:
        return self._scene.speaks("names")

    def reminder(self) -> str:
        lowest = next(
            (each for each in self._timeline.left(self._outbox.now) if each in KITE_COLOURS), Colour.RED
        )
        return self._outbox.text(
            "waiting_card", name=self._setup.names[self._game.turn], words=card_call([lowest])
        )

    def narrate(self, event: Event, move: Move | None) -> None:
        if isinstance(event, events.Played) and not (move and move.known):
            self._read_back(Colour.WHITE if event.play.for_white else event.play)
        elif isinstance(event, events.SandTold):
            self._outbox.remark("sand_set", colour=event.colour, count=round(event.left))
        elif isinstance(event, events.Missed):
            self._outbox.remark("added", choice=event.play)
            self._ask_for_round("recall_next")
        elif event == events.Silence(on=False):
            self._ask_for_round("recall_round")

    def _ask_for_round(self, key: str) -> None:
        timeline = self._timeline
        if self._game.is_under_way and (wanted := unheard_round(timeline)):
            text = about_round(self._scene, key)
            self._outbox.say(Say(text, "reply", still_true=lambda: unheard_round(timeline) == wanted))

    def _read_back(self, called: Play | Colour) -> None:
        so_far, closes = self._timeline.turns, self._setup.options.airplane == "closed"
        clapped = closes and bool(so_far) and so_far[-1].before.is_silent
        if clapped or self._scene.speaks("full"):
            self._outbox.say(Say(self._outbox.text("choice", choice=called), "reply", Urgency.NEXT))
