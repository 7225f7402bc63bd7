"""No game is lost."""

import json
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from kites_voice.cli import main
from kites_voice.modes import Menu
from kites_voice.session import saving
from kites_voice.storage.unfinished import read_unfinished, save_unfinished
from tests.table import KITES, Table

SAMPLE = Path(__file__).parents[1] / "storage" / "formats" / "unfinished-1.json"
DECK = f"{KITES},crossed lines,airplane,storm,red,blue,yellow"


def kept(home, command, deck=None):
    table = Table(command, deck)
    table.host.unfinished_file = home / "unfinished.json"
    return table


def resumed(table):
    """As after a kill: the writes that were asked for have ended, and nothing more is written."""
    table.session._saver._thread.shutdown()
    return Table("resume")


@pytest.mark.parametrize(
    ("command", "calls"),
    [
        ("play --players Anna,Ben", ["play red", "play blue"]),
        ("play --players Anna,Ben", ["play red", "play blue", "crossed lines", "left yellow"]),
        ("play --players Anna,Ben --lang nl --pace 1.5", ["speel rood"]),
        ("table --players Anna,Ben --pace voice", ["play red blue", "airplane"]),
    ],
)
def test_a_game_is_taken_up_as_it_was_paused_and_with_at_most_a_second_forgotten(home, command, calls):
    before = kept(home, command, DECK)
    for words in ("start", *calls):
        before.say(words)
    for _ in range(60):  # The simulated clock would outrun any disk.
        before.session._saver._thread.submit(int).result()
        before.advance()
    after = resumed(before)
    assert after.timeline.game == before.timeline.game and after.timeline.turns == before.timeline.turns
    assert after.timeline.paused and after.host.language.code == before.host.language.code
    after.wait(30)
    assert 0 <= before.timeline.sand_time(before.now) - after.timeline.sand_time(after.now) <= 1
    after.press("space")
    after.until(lambda: after.events("resumed"))


def test_the_boxs_timers_ran_on_meanwhile_unless_they_were_laid_down(home):
    for paused in (False, True):
        table = kept(home, "table --players 2 --timers real")
        for words in ("start", "play red", *["pause"] * paused):
            table.say(words)
        table.session._saver.close()
        assert Table("resume").timeline.is_unknown("red") != paused


@pytest.mark.parametrize("command", ["play --players Anna,Robin --bots 1", "table --players 2"])
def test_undo_reaches_back_before_the_break(home, command):
    table = kept(home, command, DECK)
    table.say("start")
    before = table.timeline.game
    table.say("play red")
    table.wait(3)
    table.session._saver.close()
    after = Table("resume")
    assert after.say("undo").startswith("Undone: red.") and after.timeline.game == before
    assert after.say("undo") == "Nothing to undo."


@pytest.mark.parametrize(
    ("calls", "question", "answers"),
    [
        ([], "say: nothing missed", ["nothing missed"]),
        (["airplane", "space"], "Anna first", ["I played blue", "Ben played yellow"]),
    ],
)
def test_the_boxs_timers_come_back_by_ear_after_a_break(home, calls, question, answers):
    table = kept(home, "table --players Anna,Ben --timers real")
    for words in ("start", "play red", *calls):
        table.press(words) if words == "space" else table.say(words)
    table.session._saver.close()
    after = Table("resume")
    after.listen()
    assert question in " ".join(after.said)
    assert "I have the timers back." in [after.say(words) for words in answers][-1]
    assert after.timeline.game.sand["red"] == table.timeline.game.sand["red"]
    assert not after.timeline.is_unknown("red")


@pytest.mark.parametrize("words", [["we won"], ["main menu", "yes"]])
def test_a_game_that_is_over_or_given_up_is_not_offered(home, words):
    table = kept(home, "table --players 2")
    for each in ("start", *words):
        table.say(each)
    table.session._saver.close()
    assert read_unfinished(home / "unfinished.json") is None


@pytest.mark.parametrize("command", ["practice sprint", "play --players 2"])
def test_a_drill_or_a_game_that_has_not_started_leaves_it_alone(home, command):
    home.mkdir()
    shutil.copy(SAMPLE, home / "unfinished.json")
    table = kept(home, command)
    table.say("start" if "sprint" in command else "timers")
    table.session._saver.close()
    assert (home / "unfinished.json").read_bytes() == SAMPLE.read_bytes()


@pytest.mark.parametrize("wanted", [True, False])
def test_the_menu_offers_it_once(home, wanted):
    home.mkdir()
    shutil.copy(SAMPLE, home / "unfinished.json")
    table = kept(home, "menu")
    table.evening.mode.successor = Menu(table.host)
    table.listen()
    assert table.said[-1].startswith("There is an unfinished game, of Anna, Robin, with 14 cards")
    answer = table.say("yes" if wanted else "no")
    assert ("Anna has" in answer and "Paused" in answer) == wanted
    assert "unfinished" not in table.say("main menu") + table.say("yes")


def test_a_disk_that_hangs_delays_no_warning(home, monkeypatch):
    mended = threading.Event()
    monkeypatch.setattr(saving, "save_unfinished", lambda *_: mended.wait())
    table = kept(home, "table --players 2")
    try:
        table.say("start")
        table.until(lambda: table.events("low"))
    finally:
        mended.set()
    assert table.values("low", "left")[0] == pytest.approx(12, abs=0.1)


def test_a_disk_that_fails_is_told_once_and_the_game_goes_on(home):
    home.write_text("a file where the folder should be")
    table = kept(home, "table --players 2")
    table.say("start")
    while not table.ended:
        table.advance()
        time.sleep(0.001)
    assert sum("can't be written" in line for line in table.said) == 1


def test_the_stored_format_opens_whole(tmp_path):
    saved = read_unfinished(SAMPLE)
    assert (saved.names, saved.bots, saved.game.cards_left, len(saved.turns)) == (("Anna", "Robin"), 1, 14, 2)
    save_unfinished(tmp_path / "again", saved)
    assert read_unfinished(tmp_path / "again") == saved


@pytest.mark.parametrize(
    "spoil", [lambda text: text[:200], lambda text: text.replace('"turn": 0', '"turn": 7'), lambda _: None]
)
def test_without_a_whole_game_resume_says_so_in_one_line(home, capsys, spoil):
    home.mkdir()
    if text := spoil(SAMPLE.read_text()):
        (home / "unfinished.json").write_text(text)
    assert main(["resume", "--engine", "keys"]) == 2
    assert ("is damaged" if text else "no unfinished game") in capsys.readouterr().err


def test_a_killed_game_goes_on(home, tmp_path, capsys):
    flags, first_log = "table --players Anna,Ben --engine keys --pace 9 --log", tmp_path / "log"
    command = [sys.executable, "-m", "kites_voice", *flags.split(), first_log]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as game:
        print("start\nplay red blue", file=game.stdin, flush=True)
        deadline, repeats = time.monotonic() + 60, 0
        try:
            while not ((saved := read_unfinished(home / "unfinished.json")) and saved.turns):
                assert time.monotonic() < deadline
                # On a busy computer the game may pause by itself, and refuse the call meanwhile.
                if saved and first_log.read_text().count('"refused"') > repeats:
                    print("play red blue", file=game.stdin, flush=True)
                    repeats += 1
                time.sleep(0.1)
        finally:
            game.kill()
    (tmp_path / "script").write_text("20 resume\n25 play yellow\n27 we won")
    assert main(["resume", "--script", str(tmp_path / "script"), "--log", "-"]) == 0
    log = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(each["seat"], each["card"]) for each in log if each["event"] == "played"] == [(2, "yellow")]
    assert not (home / "unfinished.json").exists()
