"""Which game the settings ask for."""

from collections.abc import Sequence

from kites_voice.rules import Card

from .box_timers import BoxTimersGame
from .dealt import DealtGame
from .game import GameMode
from .host import Host
from .setup import dealt_game, table_game
from .table import TableGame


def new_game(
    host: Host, mode: str, deck: Sequence[Card] | None = None, *, draw_first: bool = True
) -> GameMode:
    """Raises SettingError if the settings do not make a game."""
    if mode != "table":
        return DealtGame(host, lambda: dealt_game(host, mode, host.settings, deck, draw_first=draw_first))
    kind = BoxTimersGame if host.settings.timers == "real" else TableGame
    return kind(host, lambda: table_game(host, deck))
