"""Judges plays by trying the next few turns with the cards that are known.

This runs inside the loop that feeds the loudspeaker, so it works on bare floats and keeps only
the best few lines of play at each turn.
"""

from math import exp, inf
from typing import NamedTuple

from kites_voice.rules import Card, Colour, EventCard, Play, View, turns

BEAM = 3
"""Lines kept per first play. More finds rarer rescues and costs time in proportion."""
CRASH = 1000.0
"""The risk of a line in which a kite falls. Every line without one is far below it."""
NERVE = 1.0
"""Turns of sand over which worry about a timer fades. Higher flips earlier and wastes more sand."""
TOO_CLOSE = 3.0
"""Turns of sand that count as one whole worry. People are not punctual, so plans need room."""
CARRIED = 0.5
"""How much of a passing worry stays with a line. Less trusts teammates to rescue a nearly empty timer."""
UNKNOWN_CARD = 0.02
"""The risk of counting on a card that nobody knows yet."""


class _Line(NamedTuple):
    risk: float
    carried: float
    empty_at: tuple[float, ...]
    spent: tuple[tuple[int, int], ...]


class Lookahead:
    def __init__(self, view: View, turn_seconds: float) -> None:
        self._view, self._turn = view, turn_seconds
        colours = view.sand.colours
        self._lengths = [timer.length for timer in view.sand.timers]
        self._white = colours.index(Colour.WHITE)
        self._cards_left = view.pile_size + sum(view.hand_sizes)
        self._options = [self._options_of(hand) for hand in view.hands]

    def risk(self, play: Play, depth: int, delay: float = 0.0) -> float:
        """How badly the best line that opens with `play` ends, `depth` turns on. Lower is better."""
        view, now = self._view, self._view.now + delay
        empty_at = tuple(inf if timer.empty_at is None else timer.empty_at for timer in view.sand.timers)
        spent = (view.seat, view.hands[view.seat].index(play.card))
        lines = [self._after(_Line(0, 0, empty_at, ()), self._flips(play), spent, 0, now)]
        for step, seat in enumerate(self._seats_to_come(depth - 1), 1):
            now += self._turn
            following = {
                next_line.empty_at: next_line
                for line in reversed(lines)
                if line.risk < CRASH
                for next_line in self._continuations(line, seat, step, now)
            }
            if not following:
                break
            lines = sorted(following.values())[:BEAM]
        return lines[0].risk

    def _flips(self, play: Play) -> tuple[int, ...]:
        colours = self._view.sand.colours
        return tuple(colours.index(colour) for colour in turns.colours_flipped(play, colours))

    def _options_of(self, hand: tuple[Card, ...]) -> list[tuple[int, tuple[int, ...], bool]]:
        """Each way to spend a card: its place in the hand, what it flips, and whether it is forced."""
        options = []
        for place, card in enumerate(hand):
            options.append((place, self._flips(Play(card)), isinstance(card, EventCard)))
            if not isinstance(card, EventCard) and card.is_single:
                options.append((place, (self._white,), False))
        return options

    def _seats_to_come(self, count: int) -> list[int]:
        sizes, pile, seat = list(self._view.hand_sizes), self._view.pile_size, self._view.seat
        seats = []
        for _ in range(min(count, self._cards_left - 1)):
            if pile:
                pile -= 1
            else:
                sizes[seat] -= 1
            seat = (seat + 1) % len(sizes)
            while not sizes[seat]:
                seat = (seat + 1) % len(sizes)
            seats.append(seat)
        return seats

    def _continuations(self, line: _Line, seat: int, step: int, now: float) -> list[_Line]:
        held = [option for option in self._options[seat] if (seat, option[0]) not in line.spent]
        forced = [option for option in held if option[2]]
        barred = (self._white,) if step >= self._view.pile_size else None
        lines = [
            self._after(line, flips, (seat, place), step, now)
            for place, flips, _ in forced or held
            if flips != barred
        ]
        return lines or [
            self._after(line._replace(carried=line.carried + UNKNOWN_CARD), (), (seat, -1), step, now)
        ]

    def _after(
        self, line: _Line, flips: tuple[int, ...], spent: tuple[int, int], step: int, now: float
    ) -> _Line:
        empty_at = list(line.empty_at)
        if min(empty_at) < now - 1e-6:
            return line._replace(risk=CRASH * (1 + 1 / (step + 1)))
        for timer in flips:
            left = 0.0 if empty_at[timer] == inf else empty_at[timer] - now
            empty_at[timer] = now + self._lengths[timer] - left
        worry = self._worry(empty_at, step, now)
        return _Line(
            line.carried + worry, line.carried + CARRIED * worry, tuple(empty_at), (*line.spent, spent)
        )

    def _worry(self, empty_at: list[float], step: int, now: float) -> float:
        to_play = self._cards_left - step - 1
        worry = 0.0
        for moment in empty_at:
            turns_left = (moment - now) / self._turn
            if to_play and turns_left < to_play + 2:
                worry += exp((TOO_CLOSE - turns_left) / NERVE)
        return worry + self._white_worry((empty_at[self._white] - now) / self._turn, step, to_play)

    def _white_worry(self, turns_left: float, step: int, to_play: int) -> float:
        """White has to last the finale, either as it stands or after one flip at the last chance."""
        chances = self._view.pile_size - step - 1
        spare = turns_left - to_play
        if chances > 0:
            after_last_flip = self._lengths[self._white] / self._turn - max(turns_left - chances, 0)
            spare = max(spare, after_last_flip - (to_play - chances) - 1 - 4 / chances)
        return 3 / (1 + exp(min(spare / 1.5, 50))) + max(-spare, 0) * 0.3 if to_play else 0.0
