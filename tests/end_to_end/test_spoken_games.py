"""Synthesised speech in, the real recogniser, the real voice, audio out."""

import json
from contextlib import closing

import numpy as np
import pytest
import soundfile

from kites_voice.cli import main
from kites_voice.hearing import RATE
from kites_voice.sound import SynthesisedVoice
from tests.speech import korean_model
from tests.table import KITES, Table, double_clap, synthesise
from tests.team import Team

VOICES = {"en": ("en-us+m3", "en-us+f3", "en+m2"), "nl": ("nl+m3", "nl+f2", "nl+m1", "nl")}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "ears", "options"),
    [("en", "english", "--pace voice"), ("nl", "dutch", "--pace relaxed --easy")],
)
def test_a_whole_game_with_event_cards_is_won_by_ear_and_voice(language, ears, options, request):
    line = f"play --lang {language} --players Anna,Ben --storms 1 --lines 1 --airplanes 1 --seed 1 {options}"
    with closing(SynthesisedVoice(language, words_per_minute=220, cache=None, blocking=True)) as voice:
        table = Table(line, recogniser=request.getfixturevalue(ears), voice=voice)
        table.played = []

        def speak(words, attempt):
            voices = VOICES[language]
            return table.make_sound(synthesise(words, language, voices[attempt % len(voices)]))

        Team(table, ["Anna", "Ben"], speak, lambda: table.make_sound(double_clap())).play()
    assert table.events("won"), table.transcript()[-3000:]
    assert {"storm", "crossed lines", "airplane"} <= set(table.values("played", "card"))
    assert not table.events("hushed")
    loud = np.abs(np.concatenate(table.played)).max(axis=1) > 0.05
    assert 0.05 < loud.mean() < 0.5


def test_under_an_airplane_the_engine_gets_no_sample_and_a_speaker_is_warned_within_a_second(english):
    table = Table("play --players Anna,Ben", KITES + ", airplane" + ", blue" * 8, recogniser=english)
    for words in ("start", "play red with yellow", "play orange with blue"):
        table.say(words)
    table.blurt("airplane")
    assert table.values("silence", "on") == [True]
    received = english.samples_received
    table.wait(2)
    began = table.now
    table.blurt("play blue with purple")
    table.wait(1)
    assert began < table.values("hushed", "t")[0] < began + 1
    table.advance(keys=("r", "b", "o", "y"))
    table.wait(3)
    assert table.values("silence", "on") == [True, False]
    assert english.samples_received == received
    table.say("timers")
    assert english.samples_received > received


def recording(path, language, *calls, gap=3):
    parts = [part for call in calls for part in (np.zeros(gap * RATE), synthesise(call, language))]
    samples = np.concatenate([*parts, np.zeros(RATE)])
    soundfile.write(path, samples + np.random.default_rng(0).normal(0, 0.0001, len(samples)), RATE)
    return str(path)


def logged(capsys, event):
    return [
        entry for entry in map(json.loads, capsys.readouterr().out.splitlines()) if entry["event"] == event
    ]


@pytest.mark.slow
def test_a_recording_plays_and_plays_count_from_the_start_of_speech(home_with_models, tmp_path, capsys):
    file = recording(tmp_path / "in.wav", "en", "start", "I think red is almost out", "play red blue")
    assert main(["table", "--audio-in", file, "--audio-out", str(tmp_path / "out.wav"), "--log", "-"]) == 0
    (played,) = logged(capsys, "played")
    began = soundfile.info(file).duration - 1 - len(synthesise("play red blue", "en")) / RATE
    assert (played["card"], played["at"]) == ("red blue", pytest.approx(began, abs=0.15))
    assert soundfile.info(tmp_path / "out.wav").duration > played["at"] + 30


KOREAN = """
format = 1
[words]
decoys = ["점수"]
[names.colours]
red = ["레드"]
orange = ["오렌지"]
yellow = ["노란색"]
white = ["하얀색"]
blue = ["초록색"]
purple = ["보라색"]
[commands.game]
start = ["도움말"]
pause = ["정지"]
"""


@pytest.mark.slow
def test_the_real_vosk_engine_drives_a_game(tmp_path, capsys):
    (tmp_path / "languages").mkdir()
    (tmp_path / "languages" / "ko.toml").write_text(KOREAN, encoding="utf-8")
    (tmp_path / "settings.toml").write_text('language = "ko"')
    (tmp_path / "deck").write_text("red\norange\nyellow\nblue\npurple\nred\norange\nyellow\nblue\npurple\n")
    colours = ["레드", "오렌지", "노란색", "초록색", "보라색"]
    file = recording(tmp_path / "in.wav", "ko", "도움말", *colours, *colours, gap=2)
    options = [
        "--config",
        str(tmp_path / "settings.toml"),
        "--deck",
        str(tmp_path / "deck"),
        "--model",
        str(korean_model()),
    ]
    assert (
        main(["play", "--players", "2", "--bare", "--pace", "5", "--audio-in", file, "--log", "-", *options])
        == 0
    )
    output = capsys.readouterr().out
    assert "Listening with Vosk" in output
    assert '"event": "won"' in output


def test_dutch_advice_against_a_colour_is_not_taken_for_a_yellow_pair(dutch):
    table = Table("table --lang nl --players 2 --pace 10", recogniser=dutch)
    for words in ("start", "speel geen rood", "draai geen oranje", "speel geel rood"):
        table.say(words)
        table.wait(2)
    assert table.values("played", "card") == ["red yellow"]
