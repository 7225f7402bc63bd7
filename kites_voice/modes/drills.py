"""Drills: name the tone, keep more and more timers up, and the finale sprint."""

from kites_voice.language import Scope
from kites_voice.rules import (
    BOX_SECONDS,
    BOX_TURN,
    KITE_COLOURS,
    UNSEEN,
    Colour,
    Game,
    Pace,
    Sand,
    cards_dealt,
    deal,
    events,
    turns,
)
from kites_voice.storage import Settings

from .dealt import DealtGame
from .dialogue import Dialogue, Talk
from .host import Host
from .lessons import player_and_bots
from .mode import Beat
from .outputs import Say
from .setup import Setup, kite_cards, lying_sand
from .table import TableGame

TONE_ROUNDS = 8
JUGGLING_STAGE = 25.0
"""Seconds between one timer joining and the next."""
ENDLESS_PILE = 500
SPRINT_SLACK = 1.3
"""White's sand in the sprint, as a multiple of what the cards take at a sighted player's speed."""


def name_the_tone(dialogue: Dialogue) -> Talk[None]:
    dice = dialogue.host.dice
    dialogue.tell("drill_tones", count=TONE_ROUNDS)
    colours = dice.sample(list(Colour), len(Colour)) + dice.sample(list(Colour), TONE_ROUNDS - len(Colour))
    right = 0
    for colour in colours:
        right += yield from dialogue.name_tone(colour, dice.randint(1, 3))
    dialogue.host.speech(dialogue.host.text("drill_score", right=right, count=TONE_ROUNDS), "result")


class Juggling(TableGame):
    """No cards and no turns: any timer may be flipped at any time."""

    @classmethod
    def new(cls, host: Host) -> "Juggling":
        game = Game(Sand.lying(BOX_SECONDS), ((UNSEEN,),), ((),), (UNSEEN,) * ENDLESS_PILE)
        names, opening = player_and_bots(host, 0), host.text("drill_juggling")
        return cls(host, lambda: Setup(game, names, 0, Pace.parse("classic"), opening=opening))

    @property
    def scopes(self) -> tuple[Scope, ...]:
        return tuple(scope for scope in super().scopes if scope is not Scope.TABLE)

    @property
    def waits_for_call(self) -> bool:
        return False

    def prompt_turn(self) -> None:
        pass

    def help(self) -> None:
        self.host.speech(self.setup.opening, "reply")

    def verdict(self, outcome: events.Won | events.Lost) -> str:
        if isinstance(outcome, events.Won):
            return self.host.text("juggling_won")
        seconds = round(self.match.sand_time(self.host.now))
        return self.host.text("juggling_lost", colour=outcome.colour, count=seconds)

    def tick(self, beat: Beat) -> None:
        super().tick(beat)
        now = self.host.now
        if not self.match.running or beat.utterance_since is not None:
            return
        stage = int(self.match.sand_time(now) / JUGGLING_STAGE)
        if stage >= len(KITE_COLOURS):
            self.change(lambda game, _: turns.end(game, events.Won()), now)
        elif (joining := KITE_COLOURS[stage]) not in self.match.left(now):
            self.change(lambda game, time: turns.flip(game, [joining], time), now)
            self.host.say(Say(self.host.text("juggling_joins", colour=joining), "prompt"))


def finale_sprint(host: Host) -> DealtGame:
    """The pile is empty, every timer is running, and white has just enough sand."""
    pace = Pace.parse(host.settings.pace)

    def dealer() -> Setup:
        kites = kite_cards(Settings())
        sand = lying_sand(Settings(), pace)
        for colour in KITE_COLOURS:
            sand = sand.with_left(colour, sand[colour].length * host.dice.uniform(0.45, 0.6), 0)
        # Starting flips white, so it is given the sand that should then be in the other half.
        white = cards_dealt(2) * BOX_TURN * pace.stretch * SPRINT_SLACK
        sand = sand.with_left(Colour.WHITE, sand[Colour.WHITE].length - white, 0)
        game = deal(host.dice.sample(kites, cards_dealt(2)), 2, sand)
        return Setup(game, player_and_bots(host, 1), 1, pace, opening=host.text("drill_sprint"))

    return DealtGame(host, dealer)
