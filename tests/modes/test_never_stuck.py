"""Reminders for a turn or a swap that nobody answers, event cards that are new, and room to talk."""

import re
from itertools import pairwise

import pytest

from kites_voice.cli.arguments import parse
from kites_voice.modes import Beat
from kites_voice.modes.game.stalls import Stalls
from kites_voice.storage import FileProblemError, read_settings
from tests.table import KITES, Table


def after_playing(card, flags="--pace untimed"):
    """Anna draws the card on her first turn, and plays it on her second."""
    table = Table(f"play --players Anna,Ben {flags}", f"{KITES}, {card}" + ", blue" * 8, step=0.25)
    for words in ("start", "play red", "play blue", card):
        table.say(words)
    return table


def started(line):
    table = Table(f"{line} --players Anna,Ben", step=0.25)
    table.say("start")
    return table


def times(table, words):
    return [entry["t"] for entry in table.events("said") if words in entry["text"]]


@pytest.mark.parametrize("mode", ["play", "table"])
def test_a_turn_in_which_nothing_is_heard_gets_reminders_that_back_off(mode):
    table = started(f"{mode} --pace untimed")
    began = table.now
    table.wait(300)
    reminded = times(table, "Anna, it's your turn. Say play")
    gaps = [later - earlier for earlier, later in pairwise([began, *reminded])]
    assert len(gaps) == 4 and 14 < gaps[0] < 16
    assert all(later > 1.6 * earlier for earlier, later in pairwise(gaps))
    assert times(table, "I heard nothing") == reminded[1:]


def test_a_player_may_ask_for_their_options_and_choose_by_proposing():
    table = Table("play --players Anna,Ben", KITES + ", blue" * 8, step=0.25)
    prompt = table.say("start")
    assert table.say("what are my options") == prompt
    assert table.say("let's do yellow") == "Do you mean yellow?" and not table.events("played")
    table.say("yes")
    assert table.values("played", "card") == ["yellow"]


@pytest.mark.parametrize(
    ("hand", "words", "question"),
    [
        (KITES, "fine, use the yellow on white", "Do you mean yellow for white?"),
        (KITES, "put red on white", "Do you mean red for white?"),
        (KITES, "I'll play my yellow", "Do you mean yellow?"),
        (KITES, "yellow, go Ben", "Do you mean yellow?"),
        ("red blue, " * 9 + "red", "ok do that", "Do you mean red blue?"),
    ],
)
def test_a_loose_call_is_asked_about(hand, words, question):
    table = Table("play --players Anna,Ben", hand + ", blue" * 8, step=0.25)
    table.say("start")
    assert table.say(words) == question


@pytest.mark.parametrize(
    ("words", "like"),
    [
        ("did it just play that for me?", "last plays"),
        ("didn't we just flip white?", "last plays"),
        ("whose turn, what have I got?", "my cards"),
        ("what does new red twice mean?", "help"),
    ],
)
def test_a_puzzled_player_is_answered(words, like):
    table = started("play --pace untimed")
    assert table.say(words) == table.say(like) != ""


@pytest.mark.parametrize("line", ["play", "play --assist hand", "play --assist none", "table"])
def test_help_is_short_while_the_sand_runs_and_says_how_to_get_the_rest(line):
    table = started(line)
    brief = table.say("help")
    assert "Say play and your card's colours. For more, pause and ask again." in brief
    assert ("follows new" in brief) == ("hand" in line) and "explain the keys" not in brief
    table.say("pause")
    assert "explain the keys" in table.say("help")


@pytest.mark.parametrize(("card", "sinks"), [("red blue", True), ("blue", False)])
def test_a_bot_that_must_undo_a_rescue_waits_first_and_says_why(card, sinks):
    table = Table("play --players Anna", f"red, {card}, " * 5 + "blue, " * 30 + "red", step=0.25)
    table.say("start")
    table.say("play red")
    table.until(lambda: len(table.events("played")) == 2)
    table.wait(5)
    assert ("Robin waits." in table.said) == ("Robin had nothing better." in table.said) == sinks


def test_repeat_still_brings_back_the_cards():
    table = started("play --pace untimed")
    prompt = table.said[-1]
    table.wait(20)
    assert table.said[-1] != prompt and table.say("repeat") == prompt


def test_an_unanswered_swap_gets_a_wording_that_works():
    table = after_playing("crossed lines", "")
    table.wait(20)
    table.say(table.said[-1].partition("for example: ")[2])
    assert len(table.events("gave")) == 1


def test_without_a_microphone_the_reminder_names_keys_that_work():
    table = after_playing("crossed lines")
    table.host.hearing = "none"
    table.wait(20)
    assert "comma" in table.said[-1]
    table.press(",")
    assert len(table.events("gave")) == 2


def test_under_an_airplane_the_reminder_is_for_the_switch():
    table = after_playing("airplane")
    table.until(lambda: times(table, "Ben, I'm waiting for you. Clap twice"), most=120)
    table.press("space")
    assert table.evening.mode.prompter.switch.stepping


@pytest.mark.parametrize(
    "game", [lambda: after_playing("airplane", "--airplane calls"), lambda: started("play --assist none")]
)
def test_a_reminder_gives_no_hint_where_none_is_wanted(game):
    table = game()
    table.evening.mode.overhear("")
    table.wait(16)
    assert times(table, "it's your turn. Say play") and not times(table, "for example")


@pytest.mark.parametrize("pace", [0.33, 0.35, 0.37, 0.5])
def test_a_reminder_never_holds_up_a_warning(pace):
    """White is low after 48 times the pace, and the reminder is due after 15 seconds."""
    table = started(f"table --pace {pace}")
    table.until(lambda: times(table, "White low."))
    assert times(table, "White low.") == pytest.approx(table.values("low", "t"), abs=0.1)
    assert bool(times(table, "your turn")) == (pace == 0.5)


@pytest.mark.parametrize("every", [1.5, 2.5, 3.5])
def test_a_reminder_does_not_start_as_a_player_repeats_a_call(every):
    stalls, step, lasts = Stalls(), 0.05, 0.8
    cycle = round((every + lasts) / step)
    for tick in range(1, 400):
        now, since_call = tick * step, tick % cycle * step
        speaking = tick >= cycle - lasts / step and since_call >= every
        if tick % cycle == 0:
            stalls.overhear()
        if stalls.is_due(now, Beat(False, now - since_call + every if speaking else None), waiting=True):
            break
    assert now < 10 and since_call < 0.35


# Event cards


@pytest.fixture
def evening(tmp_path):
    (file := tmp_path / "settings.toml").touch()
    return lambda flags, deck=None: Table(f"{flags} --config {file.as_posix()}", deck, step=0.25)


def explained(table):
    table.listen()
    table.advance()
    return [line.split(". ")[0].removeprefix("A new card: ") for line in table.said if "new card" in line]


def test_a_real_card_is_explained_before_the_start_until_everyone_has_met_it(evening):
    table = evening("table --players Anna,Ben --storms 1")
    assert explained(table) == ["storm"] and table.said[-1].endswith("Say start.")
    more = "table --storms 1 --lines 1 --airplanes 2"
    assert explained(evening(f"{more} --players Ben,Anna")) == ["crossed lines", "airplane"]
    assert explained(evening(f"{more} --players anna,ben")) == []
    assert explained(evening("table --storms 1 --players Anna,Cas")) == ["storm"]


def test_a_real_card_whose_explanation_was_cut_short_gets_a_sentence_when_it_comes(evening):
    table = evening("table --players Anna,Ben --storms 1")
    table.blurt("start")
    table.wait(20)
    assert table.say("play storm") == "Storm. A storm flips every timer. Ben."


@pytest.mark.parametrize(
    ("card", "call", "sentence"),
    [
        ("storm", "play storm", "Storm coming, from Anna. It will flip every timer"),
        ("crossed lines", "crossed lines", "Crossed lines makes everyone swap cards. The sand waits."),
        ("airplane", "airplane", "An airplane forbids talking for a round. Silence, until"),
    ],
)
def test_a_dealt_card_is_explained_when_it_is_first_met(evening, card, call, sentence):
    for is_new in (True, False):
        table = evening("play --players Anna,Ben --storms 1", f"{KITES}, {card}" + ", blue" * 8)
        assert explained(table) == []
        said = " ".join(table.say(words) for words in ("start", "play red", "play blue", call))
        assert said.count(sentence) == is_new


@pytest.mark.parametrize("game", ["play --players Anna", "practice storm --players Anna"])
def test_a_bot_is_introduced_once(evening, game):
    for is_new in (True, False):
        table = evening(game)
        table.listen()
        table.advance()
        assert ("Robin is a bot: a teammate whose cards I play." in table.said) == is_new


def test_the_tones_can_be_heard_again_unless_sand_is_falling():
    table = Table("play --players 2", step=0.25)
    assert table.say("explain the tones").endswith("Red. Orange. Yellow. White. Blue. Purple.")
    table.say("repeat")
    assert [line.sound for line in table.host.last_said[1:3]] == ["red:1", "orange:1"]
    table.say("start")
    assert "Purple." not in table.say("explain the tones")


def test_a_hint_gives_the_sand_before_and_after():
    table = Table("play --players Anna,Ben", "red, blue, " * 5 + "blue, " * 20 + "red", step=0.25)
    table.say("start")
    assert table.say("hint") == "Best is red. Red starts, with 60 seconds."
    for words in ("play red", "play blue"):
        table.say(words)
    table.until(lambda: table.left("red") < 20)
    before, after = re.search(r"Red goes from (\d+) to (\d+) seconds", table.say("hint")).groups()
    assert int(before) < 20 and int(before) + int(after) == 60


@pytest.mark.parametrize(
    ("line", "words", "answer"),
    [
        ("play", "can we use our names?", "Player 1, say: my name is"),
        ("play", "what does voice pace mean?", "the sand lasts twice as long"),
        ("table --lang nl", "hoeveel kaarten krijgt iedereen?", "Iedereen krijgt 5 kaarten"),
    ],
)
def test_what_people_ask_before_the_start_is_answered(line, words, answer):
    assert answer in Table(f"{line} --players 3", step=0.25).say(words)


@pytest.mark.parametrize(
    ("flags", "told"), [("", True), ("--timers real", False), ("--airplane calls", False)]
)
def test_the_list_under_an_airplane_is_explained_to_those_who_will_hear_it(evening, flags, told):
    table = evening(f"table --players 2 --airplanes 1 {flags}")
    table.listen()
    assert ("the likeliest first" in " ".join(table.said)) == told


def test_a_secret_card_in_a_hand_is_not_explained(evening):
    table = evening("play --players Anna,Ben", f"{KITES}, airplane" + ", blue" * 8)
    for words in ("start", "play red"):
        table.say(words)
    table.wait(5)
    assert "airplane" not in " ".join(table.said).lower()


@pytest.mark.parametrize("value", ['"storm"', "[1]", str(["a"] * 301)])
def test_a_broken_list_of_cards_met_is_refused(tmp_path, value):
    (tmp_path / "settings.toml").write_text(f"events_met = {value}")
    with pytest.raises(FileProblemError):
        read_settings(tmp_path / "settings.toml")


def test_the_demo_leaves_room_to_think_and_talk(monkeypatch):
    monkeypatch.setattr("tests.table.parse", lambda _: parse(["demo", "unused.wav", "--easy"]))
    table = Table("demo", step=0.1)
    silences = [0.0]
    while not table.ended:
        table.advance()
        silences += [0.0] if table.talking else [silences.pop() + table.step]
    assert table.events("won") and sum(silences) > 0.4 * table.now
    assert sum(each > 1.4 for each in silences) >= 0.9 * len(table.events("played"))
