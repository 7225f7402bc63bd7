"""Where a player or group stands on the ladder, and which way to go from there."""

from collections.abc import Sequence

from kites_voice.modes.game.telling.next_step import NEARLY
from kites_voice.modes.stage.host import Host
from kites_voice.modes.talks.bests import keep_untimed
from kites_voice.storage.progress import Attempt

from .levels import Level, climbers, level_of, levels

LOSSES_TO_STEP_DOWN = 3


def note_lesson(host: Host) -> None:
    """Whoever heard it out has passed it, for all who were listening."""
    keep_untimed(host, list(climbers(host.settings)), levels()[0].activity)


def levels_won(attempts: Sequence[Attempt]) -> list[Level]:
    won = [*map(level_of, {each.activity for each in attempts if each.won})]
    return [level for level in levels() if level in won]


def next_level(attempts: Sequence[Attempt]) -> Level:
    """The one above the highest that was won."""
    highest = max((level.number for level in levels_won(attempts)), default=0)
    return levels()[min(highest, len(levels()) - 1)]


def step_after(attempts: Sequence[Attempt], level: Level) -> str:
    """The last attempt was at this level."""
    last, lately = attempts[-1], attempts[-LOSSES_TO_STEP_DOWN:]
    if last.won:
        return "up" if level.number < len(levels()) else "top"
    if last.missed <= NEARLY:
        return "nearly"
    losses = sum(each.activity == level.activity and not each.won for each in lately)
    return "down" if losses == LOSSES_TO_STEP_DOWN and level.number > 1 else "again"


def news(attempts: Sequence[Attempt], level: Level) -> list[Level]:
    """The lower levels whose change still holds at this one, and that these players jumped over."""
    highest = max((each.number for each in levels() if has_tried(attempts, each)), default=0)
    latest = {rule: each for each in levels()[: level.number] for rule in each.adds}
    skipped = [latest[rule] for rule in latest if rule not in ("timers", "pace", "coached")]
    return [each for each in levels()[highest : level.number - 1] if each in skipped]


def has_tried(attempts: Sequence[Attempt], level: Level) -> bool:
    return any(each.activity == level.activity for each in attempts)
