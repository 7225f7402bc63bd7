import json
import os
import shlex
import shutil
import subprocess
import sys
from datetime import date
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr

from kites_voice.cli import main
from kites_voice.hearing import RATE
from kites_voice.storage import Folders
from tests.table import KITES, synthesise

FORMATS = Path(__file__).parents[1] / "storage" / "formats"


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    """Run a command line in a folder that holds these files. Returns its status and both outputs."""
    monkeypatch.chdir(tmp_path)

    def run(line, **files):
        for name, text in {"script": "0 start\n", **files}.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        return main(line.split()), *capsys.readouterr()

    return run


def entries(output, *events):
    return [entry for entry in map(json.loads, output.splitlines()) if not events or entry["event"] in events]


def test_a_script_gives_the_documented_log_every_time(run):
    files = {
        "script": "1 start\n11.5 play red\n12 key b\n12.25 key r\n",
        "deck": KITES.replace(",", "\n") + "\nblue",
    }
    line = "play --players Anna,Ben --pace classic --deck deck --script script --log -"
    status, output, errors = run(line, **files)
    assert (status, errors) == (0, "")
    assert entries(output, "started", "played", "flipped", "finale", "lost") == [
        {"t": 1, "event": "started"},
        {"t": 1, "event": "flipped", "timer": "white", "left": 60, "at": 1},
        {"t": 11.5, "event": "played", "seat": 1, "card": "red", "at": 11.5},
        {"t": 11.5, "event": "flipped", "timer": "red", "left": 30, "at": 11.5},
        {"t": 11.5, "event": "finale"},
        {"t": 12.25, "event": "played", "seat": 2, "card": "red blue", "at": 12.25},
        {"t": 12.25, "event": "flipped", "timer": "red", "left": 0.75, "at": 12.25},
        {"t": 12.25, "event": "flipped", "timer": "blue", "left": 75, "at": 12.25},
        {"t": 13.02, "event": "lost", "timer": "red", "cards_left": 9},
    ]
    times = [entry["t"] for entry in entries(output)]
    assert times == sorted(times)
    assert run(line, **files)[1] == output


@pytest.mark.parametrize(
    ("line", "script"),
    [
        ("play", ""),
        ("play", "0 start\n1 pause"),
        ("play --pace untimed", "0 start"),
        ("table --timers real", "0 start\n2 play red"),
        ("table", "0 start\n2 airplane"),
        ("practice", "0 start"),
        ("practice lesson", "0 skip"),
        ("menu", "9 practice"),
        ("play", "0 quit\n1 yes\n900 start"),
    ],
)
def test_a_run_ends_when_nothing_more_can_happen_and_keeps_no_history(run, line, script):
    assert run(f"{line} --script script --log log", script=script)[0] == 0
    assert entries(Path("log").read_text(), "said")
    assert not Folders.for_user().history.exists() and not Folders.for_user().settings.exists()


def test_a_script_ignores_the_players_own_settings(run, home):
    home.mkdir()
    (home / "settings.toml").write_text('language = "nl"')
    assert "Voice pace." in run("play --script script")[1]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("paly", "did you mean play?"),
        ("play --player 3", "did you mean --players?"),
        ("play --players 7", "--players must be a whole number from 1 to 6"),
        ("play --players 2 --bots 3", "more bots than players"),
        ("table --players 3 --bots 1", "physical cards"),
        ("play --pace vioce", "did you mean voice?"),
        ("play --storms 5", "--storms must be"),
        ("play --seed x", "--seed"),
        ("speel --lang nl", "De opdracht speel bestaat niet; zie --help."),
        ("play --lang=NL --player 3", "De optie --player bestaat niet; bedoel je --players?"),
        ("play --lang nl --seed x", "De waarde van --seed is van het verkeerde type"),
        ("play --lang nl --players", "Achter --players moet nog een waarde staan."),
        ("practice les --lang nl", "Kies voor practice uit: "),
        ("play --lang de", "no language de"),
        ("play --lang nl --timers echt", "Kies voor --timers uit: app, real."),
        ("play --deck script", "script, line 1: There is no card 0 start."),
        ("play --deck one", "one: The deal needs 10 cards, and the deck has 1."),
        ("play --deck many --easy", "many: The easy game has no card orange."),
        ("play --deck nowhere", "nowhere: There is no such file."),
        ("play --config one", "one, line 1: This is not valid TOML"),
        ("play --config synonym", "synonym, line 2: The synonym oops stands for unod"),
        ("play --log no/log", "can't be written"),
        ("play --log script", "would overwrite"),
        ("play --audio-in one", "one: The recording is damaged"),
        ("play --audio-out out.doc", "out.doc: The recording can't be written"),
    ],
)
def test_bad_input_exits_2_with_one_line_that_names_the_cause(run, line, complaint):
    files = {"one": "red", "many": "orange\n" * 20, "synonym": "[synonyms.en]\noops = 'unod'"}
    status, output, errors = run(f"{line} --script script", **files)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert complaint in errors


def test_a_format_1_language_file_lies_over_the_built_in_one(run):
    Path("languages").mkdir()
    shutil.copy(FORMATS / "language-1.toml", "languages/en.toml")
    output = run(
        "table --config config --script script", config="", script="0 start\n5 go violet\n9 how is the sand"
    )[1]
    assert "White 51, violet 86." in output and "White is sinking." in output


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a device that is always full")
def test_a_log_on_a_full_disk_is_reported_and_the_game_goes_on(run):
    status, output, _ = run("play --script script --log /dev/full")
    assert status == 0
    assert output.count("The log can't be written") == 1 and "kite fell" in output


def test_a_missing_file_name_is_asked_for_in_the_players_language(run):
    assert run("demo --lang nl") == (2, "", "Bij deze opdracht hoort een bestandsnaam.\n")


def in_a_shell(line):
    command = f"{shlex.quote(sys.executable)} -m kites_voice {line}"
    environment = os.environ | {"ALSA_CONFIG_PATH": os.devnull, "PYTHONPATH": str(FORMATS.parents[2])}
    return subprocess.run(command, shell=True, env=environment, capture_output=True, text=True, timeout=90)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a device that is always full")
@pytest.mark.parametrize(
    "line", ["--help", "history", "play --script script", "play --script script --log -"]
)
def test_output_on_a_full_disk_gives_one_line_and_a_failing_exit(run, line):
    Path("script").write_text("0 start")
    done = in_a_shell(f"{line} > /dev/full")
    assert (done.returncode, done.stderr) == (1, "The output can't be written; the disk may be full.\n")


@pytest.mark.skipif(sys.platform != "linux", reason="only ALSA lets a test hide the sound devices")
@pytest.mark.parametrize(("flags", "event"), [("--script script", "lost"), ("--engine keys", "said")])
def test_with_all_standard_streams_closed_the_game_plays_on(run, flags, event):
    Path("script").write_text("0 start")
    assert in_a_shell(f"play {flags} --log log <&- >&- 2>&-").returncode == 0
    assert entries(Path("log").read_text(), event)


def test_a_fault_of_our_own_is_spoken_and_shows_no_traceback(run, monkeypatch):
    monkeypatch.setattr("kites_voice.rules.turns.start", lambda *_: 1 / 0)
    status, _, errors = run("play --script script --audio-out out.wav")
    assert (status, errors.count("\n")) == (1, 1)
    assert "ZeroDivisionError" in Folders.for_user().crash_report.read_text()
    assert soundfile.info("out.wav").duration > 2


def test_history(run, home):
    assert run("history")[1] == "No games yet.\n"
    home.mkdir()
    shutil.copy(FORMATS / "history-1.jsonl", home / "history.jsonl")
    year = ", 2026" * (date.today().year != 2026)
    assert run("history")[1].splitlines() == [
        "Play, voice pace, 4 seats: won 1 of 2. "
        f"Best: a win in 3 minutes and 51 seconds, on December 1{year}.",
        "Table, classic pace, 2 seats, easy, 3 event cards: won 0 of 1. "
        f"Best: 3 cards left, on December 2{year}.",
    ]


def test_models_lists_what_is_installed(run, home_with_models):
    output = run("models --engine whisper")[1]
    assert output.startswith("Using Whisper")
    assert "vosk-model-small-nl-0.22 (nl)" in output and ": installed" in output


def test_hear_finds_the_same_commands_in_any_kind_of_recording(run, home_with_models):
    gap = np.zeros(2 * RATE, np.float32)
    parts = [
        synthesise(words, "en") for words in ("flip blue and red", "I can play red", "play yellow for white")
    ]
    samples = np.concatenate([gap, parts[0], gap, parts[1], gap, parts[2]])
    kinds = {
        "a.wav": (8000, 1),
        "b.flac": (96000, 0.02),
        "c.ogg": (44100, 1),
        "d.mp3": (22050, 1),
        "é.wav": (16000, 8),
    }
    for name, (rate, gain) in kinds.items():
        mono = np.clip(soxr.resample(samples, RATE, rate) * gain, -1, 1)
        soundfile.write(name, np.stack([mono, mono], axis=1) if name == "c.ogg" else mono, rate)
    status, output, errors = run(f"hear --json empty.wav {' '.join(kinds)}", **{"empty.wav": ""})
    assert (status, errors) == (2, "empty.wav: The recording is empty.\n")
    found = entries(output)
    assert [(each["file"], each["command"]) for each in found] == [
        (name, command) for name in kinds for command in ("play red blue", "play yellow for white")
    ]
    assert (found[0]["start"], found[0]["end"]) == pytest.approx((2, 2 + len(parts[0]) / RATE), abs=0.2)


def test_hear_names_a_natural_wording_by_its_plain_command(run, home_with_models):
    soundfile.write("a.wav", np.pad(synthesise("I'm playing yellow, please", "en"), RATE), RATE)
    status, output, errors = run("hear --json a.wav")
    assert (status, errors) == (0, "")
    (found,) = entries(output)
    assert (list(found), found["command"]) == (["file", "start", "end", "command"], "play yellow")


def test_hear_waits_for_the_second_colour_of_a_missed_card(run, home_with_models):
    parts = [synthesise("missed red", "en"), np.zeros(RATE // 2), synthesise("blue", "en")]
    soundfile.write("a.wav", np.pad(np.concatenate(parts), RATE), RATE)
    assert [each["command"] for each in entries(run("hear --json a.wav")[1])] == ["missed red blue"]


def test_hear_with_a_wrong_model_folder_says_so(run):
    soundfile.write("a.wav", np.zeros(RATE), RATE)
    assert run("hear a.wav --model script")[::2] == (2, "There is no working speech model in script.\n")
