"""Putting a game away as it stands, and taking it up again."""

from dataclasses import replace

from kites_voice.modes.stage.host import Host
from kites_voice.rules import UNSEEN
from kites_voice.storage import Settings
from kites_voice.storage.settings import game_settings
from kites_voice.storage.unfinished import Unfinished

from .play import Play
from .setup import Setup, dealt_game, table_game


def put_away(play: Play, now: float) -> Unfinished | None:
    """None for a lesson or a drill, which is not worth coming back to."""
    setup, timeline, host = play.setup, play.timeline, play.host
    if setup.variant is None:
        return None
    return Unfinished(
        host.language.code,
        game_settings(setup.options),
        setup.names,
        setup.bots,
        setup.pace,
        setup.variant,
        setup.activity or setup.house_rules,
        setup.game,
        timeline.game,
        tuple((turn.before, turn.play, turn.sand_time) for turn in timeline.turns),
        timeline.sand_time(now),
        timeline.doubt,
        timeline.running,
    )


def take_up(host: Host, saved: Unfinished) -> Play:
    """Paused. Its settings hold for the rest of the evening, so that "again" deals the same kind of game."""
    host.for_tonight(**saved.settings)
    setup = saved_setup(saved, host.settings)

    def deal() -> Setup:
        physical = setup.cards == "physical"
        return table_game(host) if physical else dealt_game(host, saved.variant.mode, host.settings)

    return Play(host, deal, setup).take_up(saved)


def saved_setup(saved: Unfinished, options: Settings) -> Setup:
    setup = Setup(saved.deal, saved.names, saved.bots, saved.pace, options, variant=saved.variant)
    physical = UNSEEN in saved.deal.hands[0]
    return replace(setup, cards="physical" if physical else "dealt", house_rules=saved.house_rules)
