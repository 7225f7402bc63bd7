"""How often simulated players win each level of the ladder. It prints the table in docs/ladder.md.

python -m benchmarks.ladder [--deals 100] [--people 1 3] [--levels 2 9]
"""

import argparse
from collections import Counter
from functools import partial
from random import Random
from statistics import mean

from benchmarks.listeners import Listeners
from benchmarks.players import KINDS, NAMES, game_voice, play
from kites_voice.language import Phrasebook, load_language
from kites_voice.language.text import Writer
from kites_voice.modes.game.play import Play
from kites_voice.modes.talks.climbing.levels import deal_level, levels
from kites_voice.rules import EventCard

FIRST_DEAL = 30_000
"""The levels were put in order on lower seeds."""


class Coached(Listeners):
    """They play the card that the coach names."""

    def _hear(self, text):
        name, _, advice = text.partition(": ")
        hints = ("hint_forced", "hint_gains", "hint_before_finale", "hint_least_harm", "hint_stands_up")
        advice = advice.replace(self.language.says["hint_wait"], "").strip()
        if name in self.names and (
            found := next(filter(None, (self._match(key, advice) for key in hints)), None)
        ):
            self.player = name
            self._plan(options=[found["play"].lower()])
        else:
            super()._hear(text)


KINDS["coached"] = Coached


class SameOrder(Random):
    """A card keeps its place when others join the deck, so one deal is alike at every level."""

    def shuffle(self, cards):
        salt, seen = self.random(), Counter()

        def place(card):
            seen[card] += 1
            return Random(f"{salt} {card} {seen[card]}").random()

        cards.sort(key=place)


def level_game(level, seed, host):
    host.remember(events_met=tuple(f"{name}: {card}" for name in NAMES for card in EventCard))
    host.dice = SameOrder(seed)
    return Play(host, lambda: deal_level(host, level))


def outcomes(level, people, seeds, voice):
    command, kind = f"play --players {','.join(NAMES[:people])}", "coached" if level.coached else "reasoning"
    return [play(command, kind, seed, voice, mode=partial(level_game, level, seed)) for seed in seeds]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=100)
    parser.add_argument("--people", type=int, nargs="+", default=[1])
    parser.add_argument("--levels", type=int, nargs="+", default=range(2, len(levels()) + 1))
    parser.add_argument("--first-deal", type=int, default=FIRST_DEAL)
    arguments = parser.parse_args()
    seeds = range(arguments.first_deal, arguments.first_deal + arguments.deals)
    text = Writer(Phrasebook(load_language("en")))
    with game_voice() as voice:
        for level in (levels()[number - 1] for number in arguments.levels):
            cells = [level.number, level.title(text)]
            for people in arguments.people:
                games = outcomes(level, people, seeds, voice)
                cells += [f"{mean(each.won for each in games):.0%}"]
                cells += [f"{mean(each.cards_left for each in games):.1f}"]
            print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
