"""A physical table: what does an airplane cost with the microphone closed, and how well is a miss mended?

python -m benchmarks.table [--deals 100] [--seats 4] [--pace classic] [--parts PART ...]
"""

import argparse
from dataclasses import dataclass
from math import ceil, exp, inf
from random import Random
from statistics import mean, median, quantiles

from benchmarks.players import NAMES, game_voice
from kites_voice.modes.game.calls import call_for
from kites_voice.modes.game.setup import event_cards, kite_cards
from kites_voice.rules import UNSEEN, Colour, EventCard, Play, deal, events, turns
from tests.table import Table

FIRST_DEAL = 10_000
"""The players and the switch were tuned on lower seeds."""
THINKING = (1.0, 2.0)
"""Seconds at classic pace from the end of one call to the start of the next, drawn evenly."""
SPEAKING = 0.85
REACTION, REACTION_SPREAD = 0.45, 0.15
"""Seconds from the end of a card's name to the first clap."""
CLAP_NOTICED = 0.65
"""Seconds from the first clap until the detector is sure of the pair."""
MEMORY_ERROR = 0.1
"""The share by which a listener misjudges what a flip leaves."""
STEP, LONGEST_STEP = 0.1, 0.6


@dataclass
class Outcome:
    won: bool
    silent_turns: list[float]
    wrong_cards: int


class Players:
    """Each holds real cards and knows only their own hand. `kind` is how they know the sand."""

    def __init__(self, kind, seats, seed, options, voice=None):
        line = f"table --players {','.join(NAMES[:seats])} {options}"
        self.table = table = Table(line, voice=voice, step=STEP)
        self.kind, self.dice, settings = kind, Random(seed), table.host.settings
        self.stretch, kites = table.timeline.pace.stretch, kite_cards(settings)
        self.dice.shuffle(kites)
        self.real = deal(kites, seats, table.timeline.game.sand)
        self.hands, self.pile = [list(hand) for hand in self.real.hands], list(self.real.pile)
        for card in event_cards(settings):
            self.pile.insert(self.dice.randrange(len(self.pile) + 1), card)
        # Tones and pictures are slow to make. Those who see ask for the gauges when they look.
        table.speaker.mixer.alarm, table.session._table._shown_at = lambda _: None, inf
        self.sand, self.unfelt, self._read = self.real.sand, 0.0, 0
        """What listeners believe, by a clock that counts a silent card as a usual turn."""
        self.turn_seconds = (mean(THINKING) + SPEAKING) * self.stretch
        self.seat, self.airplanes, self.over = 0, set(), False

    def play(self):
        table, silent_turns, wrong = self.table, [], 0
        table.advance(spoken=("start",))
        self._remember([Colour.WHITE])
        while not self.over and any(self.hands):
            began = table.now
            if self.airplanes:
                play = self._choose(ahead=self.turn_seconds)
                taken = self._clap_for(play)
                silent_turns.append(table.now - began)
                self.unfelt += max(table.now - began - self.turn_seconds, 0)
                wrong += taken != self._as_called(play)
            else:
                self._wait(self.dice.uniform(*THINKING) * self.stretch + SPEAKING * (self.stretch - 1))
                taken = play = self._choose()
            self._remember(turns.colours_flipped(taken, self.sand.colours))
            if not self.airplanes:
                self._call(play)
            self._lay_down(play)
        self._wait(1.5)
        return Outcome(isinstance(table.timeline.game.outcome, events.Won), silent_turns, wrong)

    def _call(self, play):
        """A call counts from its start, so it is given then."""
        self._wait(STEP)
        self.table.advance(spoken=(str(call_for(play)),))
        self._wait(SPEAKING - 2 * STEP)

    def _lay_down(self, play):
        hand = self.hands[self.seat]
        hand.remove(play.card)
        hand += self.pile[:1]
        del self.pile[:1]
        self.airplanes.discard(self.seat)
        self.airplanes |= {self.seat} if play.card is EventCard.AIRPLANE else set()
        order = self.real.clockwise_from(self.seat + 1)
        self.seat = next((seat for seat in order if self.hands[seat]), 0)

    # What they know

    @property
    def _clock(self):
        return self.table.now - self.unfelt

    def _remember(self, colours):
        for colour in colours:
            left = self.sand[colour].left_after_flip(self._clock) * self.dice.gauss(1, MEMORY_ERROR)
            self.sand = self.sand.with_left(colour, left, self._clock)

    def _wait(self, seconds):
        """Returns the lines that began meanwhile."""
        table = self.table
        table.step = seconds / ceil(seconds / LONGEST_STEP)
        table._steps = table.now / table.step
        table.wait(seconds)
        lines, self._read = table.captions[self._read :], len(table.captions)
        for kind, text in lines:
            self.over |= kind == "result"
            if kind == "warning":
                colour = next(each for each in Colour if each in text.lower())
                level = [table.host.text(f"low_{each}", colour=colour) for each in (1, 2, 3)].index(text)
                left = table.host.settings.warnings[level] * self.stretch
                self.sand = self.sand.with_left(colour, left, self._clock)
        return [text for kind, text in lines if kind != "heard"]

    def _left(self):
        if self.kind != "seeing":
            return self.sand.running(self._clock)
        standing = [gauge for gauge in self.table.evening.mode.gauges() if gauge.fill]
        return {gauge.colour: gauge.fill * self.sand[gauge.colour].length for gauge in standing}

    # What they do

    def _choose(self, ahead=0.0):
        """The card that leaves the least to worry about. It shares no code with the switch's order."""
        hand, left = self.hands[self.seat], self._left()
        if EventCard.AIRPLANE in hand:
            return Play(EventCard.AIRPLANE)
        plays = [*map(Play, hand), *(Play(card, True) for card in hand if card.is_single and self.pile)]
        if self.kind == "random" and self.airplanes:
            return self.dice.choice(plays)
        turn, to_play = self.turn_seconds, len(self.pile) + sum(map(len, self.hands)) - 1

        def worry(play):
            after = {colour: seconds - ahead for colour, seconds in left.items()}
            for colour in turns.colours_flipped(play, self.sand.colours):
                after[colour] = self.sand[colour].length - max(after.get(colour, 0), 0)
            total = sum(exp(-each / (2 * turn)) for each in after.values() if each < (to_play + 1) * turn)
            # White has to last the finale, so it should be nearly empty at the last chance to flip it.
            white, chances = after.get(Colour.WHITE, inf), max(len(self.pile) - 2, 0) * turn
            lasts = max(white, chances + self.sand[Colour.WHITE].length - max(white - chances, 0))
            short = (to_play + 1) * turn - (lasts if chances else white)
            return total + 0.04 * max(short, 0) / turn

        return min(plays, key=worry)

    @staticmethod
    def _as_called(play):
        return Play(UNSEEN, True) if play.for_white else play

    def _clap_for(self, play):
        """Returns what the game read back."""
        table, language = self.table, self.table.host.language
        wanted = language.play(self._as_called(play)).replace(" with", "") + "."
        played, named_at, clap_at, own_turn = len(table.timeline.turns), inf, inf, False
        while len(table.timeline.turns) == played and not self.over:
            for line in self._wait(STEP):
                if own_turn and line.lower().removeprefix("only ").removeprefix("for ") == wanted:
                    named_at = table.now
                own_turn |= line[:-1] in NAMES
                if line.startswith(("Paused", "The sand runs")):
                    clap_at = table.now + 2
            if table.now > named_at and not table.speaker.announcer.talking:
                named_at, clap_at = inf, table.now + max(self.dice.gauss(REACTION, REACTION_SPREAD), 0.15)
            if table.now >= clap_at + CLAP_NOTICED:
                table.evening.table.clap(clap_at)
                clap_at = inf
        return table.timeline.turns[-1].play


def airplanes(kind, seats, seeds, pace, voice):
    flown = [Players(kind, seats, seed, f"--pace {pace} --airplanes 4", voice).play() for seed in seeds]
    seconds = [each for outcome in flown for each in outcome.silent_turns]
    wrong = sum(outcome.wrong_cards for outcome in flown) / len(seconds)
    speed = f"{len(seconds)} silent cards: median {median(seconds):.1f} s, mean {mean(seconds):.1f} s"
    print(
        f"  {kind}: {speed}, 9 in 10 within {quantiles(seconds, n=10)[-1]:.1f} s, {wrong:.1%} taken wrongly"
    )
    if kind != "random":
        plain = [Players(kind, seats, seed, f"--pace {pace}", voice).play() for seed in seeds]
        wins = [mean(outcome.won for outcome in outcomes) for outcomes in (plain, flown)]
        print(f"    won {wins[0]:.0%} without airplanes and {wins[1]:.0%} with four", flush=True)


def missed_card(seats, seed, since):
    """Whether the right seat is found, and by how many seconds the moment is out. No speech gives it away."""
    dice, table = Random(seed), Table(f"table --players {seats} --timers real", step=0.25)
    table.advance(spoken=("start",))
    missed = dice.randrange(2, 6)
    for number in range(missed + 1 + since):
        table.wait(dice.uniform(1.5, 4.5))
        if number == missed:
            played_at = table.now
        else:
            table.advance(typed=("play blue",))
    table.wait(dice.uniform(1.5, 4.5))
    table.advance(spoken=("you missed yellow",))
    logged = table.events("played")[-1]
    return logged["seat"] == missed % seats + 1, abs(logged["at"] - played_at)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=100)
    parser.add_argument("--first-deal", type=int, default=FIRST_DEAL)
    parser.add_argument("--seats", type=int, default=4)
    parser.add_argument("--pace", default="classic")
    parser.add_argument("--parts", nargs="+", default=["listening", "seeing", "random", "missed"])
    arguments = parser.parse_args()
    seats, seeds = arguments.seats, range(arguments.first_deal, arguments.first_deal + arguments.deals)
    print(f"{seats} seats, {len(seeds)} deals, {arguments.pace} pace")
    with game_voice() as voice:
        for kind in arguments.parts:
            if kind != "missed":
                airplanes(kind, seats, seeds, arguments.pace, voice)
    for since in range(3) if "missed" in arguments.parts else ():
        right, errors = zip(*(missed_card(seats, seed, since) for seed in seeds), strict=True)
        print(f"  missed, {since} cards on: right seat {mean(right):.0%}, median {median(errors):.1f} s out")


if __name__ == "__main__":
    main()
