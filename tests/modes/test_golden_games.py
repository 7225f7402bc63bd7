"""Whole games as readable transcripts. After a wanted change, run with KITES_UPDATE_GOLDEN=1."""

import os
from pathlib import Path

import pytest

from tests.table import Table
from tests.team import Team

SPEAKING = 1.0
EVENTS = "--storms 1 --lines 1 --airplanes 1"


@pytest.mark.parametrize("language", ["en", "nl"])
def test_a_whole_game_with_event_cards(language):
    table = Table(f"play --lang {language} --players Anna,Ben,Robin --bots 1 {EVENTS} --seed 3")

    def speak(words, _attempt):
        table.wait(SPEAKING)
        table.blurt(words)
        return 0

    Team(table, ["Anna", "Ben"], speak, lambda: table.advance(keys=("space",))).play()
    table.listen()
    golden = Path(__file__).with_name(f"golden-{language}.txt")
    if os.environ.get("KITES_UPDATE_GOLDEN"):
        golden.write_text(table.transcript(), encoding="utf-8")
    assert table.events("won")
    assert table.transcript() == golden.read_text(encoding="utf-8")
