"""After a game: what happened, what would have saved it, and how it compares."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import date

from kites_voice.rules import UNSEEN, Game, Play, events, turns
from kites_voice.storage import FileProblemError, Result, add_result, bests, read_history

from .host import Host
from .match import Match
from .problems import describe_file_problem
from .setup import Setup

LOOK_BACK = 12
"""Turns. A rescue from longer ago teaches nothing."""


def survives(game: Game, plays: Sequence[tuple[Play, float]], until: float) -> bool:
    """Replay by the rules, and see whether every kite is still up at `until`."""
    for play, at in plays:
        if turns.objection(game, play):
            return False
        game, _ = turns.play(game, play, at)
    return not isinstance(turns.let_sand_fall(game, until)[0].outcome, events.Lost)


def rescue(host: Host, match: Match, setup: Setup, lost: events.Lost) -> str:
    """The latest single play that would have kept every kite up for a turn beyond the loss."""
    game = replace(match.game, outcome=None)
    fell_at = game.sand[lost.colour].empty_at
    if fell_at is None or UNSEEN in setup.game.hands[0]:
        return ""
    until = fell_at + match.turn_seconds()
    # Untimed sand falls with the card before, so there was no last moment to use.
    for play in [] if match.pace.untimed else turns.legal_plays(game):
        if survives(game, [(play, fell_at)], until):
            return host.text("rescue_in_hand", name=setup.names[game.turn], play=play)
    for back in range(1, min(len(match.turns), LOOK_BACK) + 1):
        turn, *later = match.turns[-back:]
        for play in turns.legal_plays(turn.before):
            replay = [(play, turn.sand_time), *((each.play, each.sand_time) for each in later)]
            if play != turn.play and survives(turn.before, replay, until):
                name = setup.names[turn.before.turn]
                return host.text("rescue_earlier", count=back, name=name, play=play, instead=turn.play)
    return host.text("no_rescue")


def closest_call(host: Host, match: Match) -> str:
    calls = [
        (left, colour)
        for turn in match.turns
        for colour, left in turn.before.sand.running(turn.sand_time).items()
    ]
    if not calls or match.game.box_timers:
        return ""
    left, colour = min(calls)
    return host.text("closest_call", colour=colour, count=round(left))


def record(host: Host, match: Match, setup: Setup, game_id: str) -> str:
    """Keep the result, and say how it stands against the group's best."""
    if host.history_file is None or setup.variant is None:
        return ""
    outcome = match.game.outcome
    result = Result(
        game=game_id,
        date=date.today().isoformat(),
        seats=match.game.seats,
        cards_left=outcome.cards_left if isinstance(outcome, events.Lost) else 0,
        seconds=round(match.sand_time(host.now), 1),
        **asdict(setup.variant),
    )
    try:
        earlier = [each for each in read_history(host.history_file) if each.game != game_id]
        add_result(host.history_file, result)
    except FileProblemError as error:
        host.problem(describe_file_problem(error, host.language, aloud=True))
        return ""
    best = bests(earlier).get(setup.variant)
    if best is None:
        return ""
    if (result.cards_left, result.seconds) < (best.cards_left, best.seconds):
        return host.text("new_best")
    return host.text("best_is", count=best.cards_left) if best.cards_left else ""


def debrief(host: Host, match: Match, setup: Setup, slips: int, game_id: str) -> str:
    outcome = match.game.outcome
    lesson = (
        rescue(host, match, setup, outcome) if isinstance(outcome, events.Lost) else closest_call(host, match)
    )
    sentences = [
        lesson,
        host.text("slips", count=slips) if slips else "",
        record(host, match, setup, game_id),
    ]
    return " ".join(filter(None, sentences))
