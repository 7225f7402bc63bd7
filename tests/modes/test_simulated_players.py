"""The benchmarks' short cuts change nothing, and their players can play every kind of game."""

import json
from random import Random

import pytest

from benchmarks.listeners import Listeners
from benchmarks.modelled_ears import Errors, ModelledEars
from benchmarks.players import game_voice, play
from benchmarks.simulation import QuickTable
from benchmarks.table import Players
from tests.table import KITES, Table

DECK = f"{KITES}, red, blue, red yellow, orange, purple, yellow"


@pytest.mark.parametrize("deck", [DECK, f"{KITES}, airplane, crossed lines, red, storm, blue, crossed lines"])
def test_leaping_over_idle_time_and_mixing_no_sound_change_no_moment_of_a_game(deck):
    def log_of(kind, voice):
        def ears(evening, recogniser):
            return ModelledEars(evening, dice=Random(1), errors=Errors(asked=0.1, missed=0.1))

        table = kind("play --players Anna,Ben,Cas --bots 1 --pace classic", deck, voice=voice, ears=ears)
        table.players = [Listeners(table, 1)]
        table.players[0].play()
        return table.log + [json.loads(line) for line in table._stream.getvalue().splitlines()]

    with game_voice() as voice:
        real = log_of(Table, voice._voice)
        assert any(entry["event"] == "low" for entry in real)
        assert log_of(QuickTable, voice) == real


@pytest.mark.parametrize(
    ("flags", "kind"),
    [
        ("--assist hand --pace relaxed", "reasoning"),
        ("--assist none --pace relaxed --bots 1 --storms 1 --lines 1 --airplanes 1", "reasoning"),
        ("--pace relaxed", "earpiece, touch"),
    ],
)
def test_they_play_a_game_to_its_last_cards(flags, kind):
    assert play(f"play --players Anna,Ben --easy {flags}", kind).cards_left < 10


@pytest.mark.parametrize("kind", ["listening", "seeing"])
def test_players_with_real_cards_get_through_an_airplane_and_the_last_warning(kind):
    with game_voice() as voice:
        players = Players(kind, 4, 10_000, "--pace classic --airplanes 4", voice)
        assert players.play().silent_turns and 3 in players.table.values("low", "level")
