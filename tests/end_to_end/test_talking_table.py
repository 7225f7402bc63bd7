"""Whole games by four synthetic voices that use their own words, hesitate, and warn each other."""

import shlex
from contextlib import closing

import pytest

from kites_voice.hearing import RATE
from kites_voice.sound import SynthesisedVoice
from tests.live_game import LiveGame, LiveTable
from tests.table import KITES, Table
from tests.talkers import HABITS, NAMES, Talkers
from tests.team import Team
from tests.virtual_room import VirtualRoom

GAME = f"play --players {','.join(NAMES)} --seed 1 --engine whisper"


def play(table, language, make_sound):
    talkers = Talkers(language)
    team = Team(
        table, NAMES, lambda words, attempt: make_sound(talkers.sound(team.player, words, attempt)), None
    )
    team.play()
    assert min(talkers.habits[habit] for habit in HABITS) >= 4
    return team


@pytest.mark.slow
@pytest.mark.parametrize(("language", "ears"), [("en", "english"), ("nl", "dutch")])
def test_a_game_is_won_with_no_call_repeated_more_than_once(language, ears, request):
    with closing(SynthesisedVoice(language, words_per_minute=220, cache=None, blocking=True)) as voice:
        table = Table(f"{GAME} --lang {language}", recogniser=request.getfixturevalue(ears), voice=voice)
        team = play(table, language, table.make_sound)
    assert table.events("won"), table.transcript()[-3000:]
    assert team.most_repeats <= 1
    assert len(team.attempts) < 1.3 * len(table.events("played"))


@pytest.mark.slow
@pytest.mark.xdist_group("live")
def test_such_a_game_is_won_live(home_with_models, tmp_path):
    deck = tmp_path / "deck.txt"  # A whole one takes seven minutes.
    deck.write_text("\n".join(KITES.split(",") * 2))
    with VirtualRoom(echo=True) as room, LiveGame(room, tmp_path, *shlex.split(GAME), "--deck", deck) as game:

        def make_sound(samples):
            room.speak(samples, wait=False)
            return len(samples) / RATE

        game.wait_to_hear("Listening with Whisper")
        team = play(LiveTable(game, GAME), "en", make_sound)
        assert game.events("won"), game.events("said", "heard")[-30:]
    assert team.most_repeats <= 1
