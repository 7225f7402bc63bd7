"""Anything that a sighted player sees can be asked."""

from kites_voice.bots import advise
from kites_voice.language import Command, Form
from kites_voice.rules import UNSEEN, Colour

from .host import Host
from .match import Match
from .mode import Gauge
from .setup import Setup

LAST_PLAYS = 3


class Questions:
    def __init__(self, host: Host, match: Match, setup: Setup) -> None:
        self._host, self._match, self._setup = host, match, setup
        self._text = host.text

    def answer(self, command: Command) -> str | None:
        """None if the command is no question."""
        game, names = self._match.game, self._setup.names
        match command:
            case Command(Form.TIMERS):
                return self._timers()
            case Command(Form.CHECK, (Colour() as colour,)):
                return self.timer(colour)
            case Command(Form.MY_CARDS):
                return self.hand(self._next_person())
            case Command(Form.THEIR_CARDS, (str(name),)):
                return self.hand(names.index(name))
            case Command(Form.WHO_HAS, (Colour() as colour,)):
                return self._who_has(colour)
            case Command(Form.WHOSE_TURN):
                return self._text("whose_turn", name=names[game.to_act])
            case Command(Form.CARDS_LEFT):
                return self._text("cards_left", count=game.cards_left, pile=len(game.pile))
            case Command(Form.LAST_PLAYS):
                return self._last_plays()
            case Command(Form.HINT):
                return self.hint()
        return None

    def timer(self, colour: Colour) -> str:
        sand, now = self._match.game.sand, self._match.sand_time(self._host.now)
        if colour not in sand.colours:
            return self._text("no_such_timer")
        if self._match.is_unknown(colour):
            return self._text("timers_unknown", colours=[colour])
        left, flipped = sand[colour].left(now), round(sand[colour].left_after_flip(now))
        if left is None:
            return self._text("timer_lying", colour=colour, flipped=flipped)
        return self._text("timer", colour=colour, left=round(left), flipped=flipped)

    def hand(self, seat: int) -> str:
        game, name = self._match.game, self._setup.names[seat]
        if not self.hands_are_open:
            return self._text("cards_are_physical" if self._physical() else "hands_closed")
        cards = [*game.hands[seat], *[self._host.language.says["unknown_card"]] * len(game.unknown[seat])]
        return self._text("hand", name=name, cards=cards) if cards else self._text("no_cards", name=name)

    def hint(self) -> str:
        match = self._match
        if match.game.is_silent:
            return self._text("no_hints_in_silence")
        if not match.game.is_under_way or match.game.owed:
            return self._text("no_hint_now")
        if self._physical():
            lowest = next(iter(match.left(self._host.now)), None)
            return self.timer(lowest) if lowest else self._text("no_hint_now")
        view = match.view(self._host.now, ahead=match.turn_seconds())
        advice = advise(view, match.turn_seconds())
        seconds = round(view.sand[advice.colour].left_after_flip(view.now)) if advice.colour else 0
        hint = self._text(f"hint_{advice.why}", play=advice.play, colour=advice.colour, seconds=seconds)
        return f"{hint} {self._text('hint_wait')}" if advice.wait and not match.pace.untimed else hint

    def gauges(self, levels: dict[Colour, int]) -> list[Gauge]:
        left = self._match.left(self._host.now)
        gauges = []
        for timer in self._match.game.sand.timers:
            seconds = left.get(timer.colour)
            idle = "gauge_unknown" if self._match.is_unknown(timer.colour) else "gauge_lying"
            reading = self._host.language.says[idle] if seconds is None else f"{seconds:.0f} s"
            gauges.append(
                Gauge(timer.colour, (seconds or 0) / timer.length, reading, levels.get(timer.colour, 0))
            )
        return gauges

    def status(self) -> tuple[str, ...]:
        game = self._match.game
        count = self._text("cards_left", count=game.cards_left, pile=len(game.pile))
        turn = self._text("whose_turn", name=self._setup.names[game.to_act])
        state = (
            self._text("status_paused")
            if self._match.paused
            else self._text("status_silent") * game.is_silent
        )
        first = f"{state} {turn} {count}".strip()
        if not self.hands_are_open:
            return (first,)
        # Five cards as they are spoken would not fit one line.
        seat, language = self._next_person(), self._host.language
        cards = [
            language.card(card).replace(f" {language.words['with'][0]} ", "+") for card in game.hands[seat]
        ]
        return first, f"{self._setup.names[seat]}: {', '.join([*cards, *'?' * len(game.unknown[seat])])}"

    def _physical(self) -> bool:
        return UNSEEN in self._setup.game.hands[0]

    @property
    def hands_are_open(self) -> bool:
        """The box's rules forbid looking before the start, so classic pace does too."""
        return not self._physical() and (self._match.game.started or self._match.pace.name != "classic")

    def _next_person(self) -> int:
        seat = self._match.game.to_act
        return 0 if self._setup.is_bot(seat) and self._setup.people else seat

    def _timers(self) -> str:
        match = self._match
        left = match.left(self._host.now)
        unknown = [colour for colour in match.game.sand.colours if match.is_unknown(colour)]
        lying = [colour for colour in match.game.sand.colours if colour not in (*left, *unknown)]
        standing = [f"{self._host.language.name('colours', each)} {round(left[each])}" for each in left]
        parts = {"timers_standing": standing, "timers_lying": lying, "timers_unknown": unknown}
        return " ".join(self._text(key, colours=items) for key, items in parts.items() if items)

    def _who_has(self, colour: Colour) -> str:
        game = self._match.game
        if not self.hands_are_open:
            return self.hand(game.to_act)
        holders = [
            self._setup.names[seat]
            for seat in game.clockwise_from(game.to_act)
            if any(
                colour in kite.colours or (colour is Colour.WHITE and kite.is_single)
                for kite in game.kites(seat)
            )
        ]
        return self._text("who_has" if holders else "nobody_has", colour=colour, names=holders)

    def _last_plays(self) -> str:
        plays = [
            self._text("last_play", name=self._setup.names[turn.before.turn], play=turn.play)
            for turn in self._match.turns[-LAST_PLAYS:]
        ]
        return " ".join(plays) or self._text("no_plays_yet")
