"""The ladder, as its climbers hear it."""

import re
import shutil
from collections import Counter
from dataclasses import replace
from datetime import date
from itertools import pairwise
from pathlib import Path

import pytest

from kites_voice.bots import advise
from kites_voice.cli import main
from kites_voice.language import BUILT_IN
from kites_voice.modes import Menu
from kites_voice.modes.game.calls import call_for
from kites_voice.modes.game.unfinished import put_away
from kites_voice.modes.talks.climbing.daily import deck_of_the_day
from kites_voice.modes.talks.climbing.ladder import Ladder
from kites_voice.modes.talks.climbing.levels import deal_level, levels
from kites_voice.rules import BOX_SECONDS, EventCard
from kites_voice.storage import Folders, Settings
from kites_voice.storage.progress import read_progress
from kites_voice.storage.unfinished import save_unfinished
from tests.table import KITES, Table

SAMPLE = Path(__file__).parents[1] / "storage/formats/progress-1.jsonl"
NUMBER = {level.name: level.number for level in levels()}


def sit(line, file=None):
    table = Table(line, step=0.25)
    table.host.logbook.file = file
    table.listen()
    return table


def from_menu(players, file):
    table = sit(f"menu --players {players}", file)
    table.say("ladder")
    table.say(str(len(players.split(","))))
    return table


def finish(table, *, well):
    """Returns what is said after the last card."""
    game = table.evening.mode
    table.say("start")
    while table.evening.mode is game:
        before, timeline = len(table.said), game.timeline
        if well and game.cards.waits_for_call and not table.talking:
            table.blurt(str(call_for(advise(timeline.view(table.now), timeline.turn_seconds()).play)))
        else:
            table.advance()
    table.listen()
    return " ".join(table.said[before:])


@pytest.fixture
def progress(tmp_path, monkeypatch):
    monkeypatch.setenv("KITES_VOICE_HOME", str(tmp_path))
    return Path(shutil.copy(SAMPLE, Folders.for_user().progress))


def test_each_level_adds_one_thing_up_to_the_box_with_no_help():
    assert len(levels()) >= 20 and levels()[0].is_lesson
    for below, level in zip(levels()[1:], levels()[2:], strict=False):
        [rule] = level.adds
        assert getattr(below, rule) != getattr(level, rule)
    top = deal_level(sit("ladder 2").host, levels()[-1])
    assert {timer.colour: timer.length for timer in top.game.sand.timers} == BOX_SECONDS
    assert [top.game.pile.count(card) for card in EventCard] == [4, 4, 4]
    assert (top.game.cards_left, top.assist, top.hints, top.pace.name) == (65, "none", False, "classic")


@pytest.mark.parametrize("count", range(1, 7))
def test_each_level_changes_one_thing_in_the_game_that_any_group_is_dealt(count):
    host = sit(f"ladder 2 --players {','.join('ABCDEF'[:count])}").host

    def rules(level):
        setup = deal_level(host, level)
        events = [setup.game.pile.count(card) for card in EventCard]
        help_given = (setup.coached, setup.assist, setup.hints)
        return setup.names, setup.game.sand.colours, setup.pace, help_given, *events

    for below, above in pairwise(map(rules, levels()[1:])):
        assert sum(old != new for old, new in zip(below, above, strict=True)) == 1
    assert len(above[0]) == max(count, 2)


@pytest.mark.parametrize("code", BUILT_IN)
def test_every_level_has_its_own_words_and_deals_to_any_group(code):
    host = sit(f"ladder 2 --lang {code}").host
    assert len({level.title(host.text) for level in levels()}) == len(levels())
    assert all(level.explanation(host.text).count(".") == 1 for level in levels())
    for count in range(1, 7):
        host.settings = replace(host.settings, players=("",) * count, easy=True, deck={"red": 1})
        for level in levels():
            setup = deal_level(host, level)
            assert len(setup.people) == count and 2 <= len(setup.names) <= 6
            assert list(setup.game.sand.colours) == level.timers


def test_a_win_leads_up_and_a_level_is_explained_only_the_first_time(tmp_path):
    table = sit("ladder 2 --players Anna", tmp_path / "progress")
    settings = table.host.settings
    assert table.said[0] == "Level 2: first flight." and table.said[1].startswith("A whole game")
    assert finish(table, well=True).endswith("Up next is level 3: your own choice. Say next level, or again.")
    assert "A whole game" not in table.say("again")
    assert table.evening.mode.setup.activity == "level first_flight"
    [attempt] = read_progress(tmp_path / "progress")
    assert attempt.won and attempt.players == ["Anna"] and attempt.answer_seconds > 1
    assert table.host.settings == settings
    assert "Next is level 3" in from_menu("anna", tmp_path / "progress").said[-1]
    assert "Next is level 1" in from_menu("Anna,Ben", tmp_path / "progress").said[-1]


def test_three_losses_suggest_a_step_down_and_enter_takes_it():
    table = sit(f"ladder {len(levels())}")
    first = table.timeline.game
    assert any(line.startswith("From the levels below") and "four storms" in line for line in table.said)
    assert finish(table, well=False).endswith("Say again, same deal, or easier level.")
    assert table.say("next level").startswith("That is as far as it goes.")
    table.say("same deal")
    assert table.timeline.game == first
    finish(table, well=False)
    table.press("g")
    assert table.timeline.game != first
    assert f"To warm up on level {len(levels()) - 1}" in finish(table, well=False)
    assert table.press("enter").startswith(f"Level {len(levels()) - 1}")


@pytest.mark.parametrize("words", ["again", "same deal"])
def test_starting_over_in_mid_level_stays_on_the_ladder(words):
    table = sit(f"ladder {len(levels())}")
    first = table.timeline.game
    for each in ("start", words, "yes"):
        table.say(each)
    assert (table.timeline.game == first) == (words == "same deal")
    finish(table, well=False)
    assert isinstance(table.evening.mode, Ladder) and len(table.host.logbook.of([""])) == 1


@pytest.mark.parametrize("words", ["main menu", "quit game"])
def test_leaving_in_mid_level_needs_a_yes_and_counts_for_nothing(words):
    table = sit("ladder 3")
    for each in ("start", words, "no"):
        table.say(each)
    assert table.evening.mode.in_play
    table.say(words)
    table.say("yes")
    assert table.evening.over if words == "quit game" else isinstance(table.evening.mode, Menu)
    assert table.host.logbook.of([""]) == []


def test_the_lesson_is_the_first_level():
    table = sit("ladder")
    assert table.said[2].startswith("If you know Kites already")
    while isinstance(table.evening.mode, Ladder):
        table.say("skip")
    assert "Up next is level 2" in finish(table, well=True)
    assert table.say("next level").startswith("Level 2")


@pytest.mark.parametrize(
    ("answer", "number"),
    [("level twelve", 12), ("two", 2), (("1", "4"), 14), (("2", "enter"), 2), (("7",), 7)],
)
def test_any_level_can_be_chosen_by_voice_or_by_key(answer, number):
    table = from_menu("Anna", None)
    table.say("choose a level")
    table.say(answer) if isinstance(answer, str) else table.press(*answer)
    table.wait(2)
    assert table.evening.mode.setup.activity == levels()[number - 1].activity


@pytest.mark.parametrize(
    ("words", "number"), [("level two", 2), ("let's try level nine", 9), ("level twenty", 20)]
)
def test_a_level_can_be_named_straight_away(words, number):
    assert from_menu("Anna", None).say(words).startswith(f"Level {number}:")


@pytest.mark.parametrize(
    ("engine", "words", "number"),
    [
        ("english", ["level nine"], 9),
        ("english", ["choose a level", "twelve"], 12),
        ("dutch", ["niveau twee"], 2),
        ("dutch", ["niveau kiezen", "zeventien"], 17),
    ],
)
def test_a_level_is_chosen_through_real_audio(request, engine, words, number):
    code = {"english": "en", "dutch": "nl"}[engine]
    table = Table(f"menu --players Anna --lang {code}", recogniser=request.getfixturevalue(engine))
    table.evening.mode.successor = Ladder(table.host)
    table.advance()
    for each in words:
        table.speaker.announcer.silence()
        table.say(each)
    assert table.evening.mode.setup.activity == levels()[number - 1].activity


@pytest.mark.parametrize("words", ["how am I doing?", "what's my progress on the ladder?"])
def test_progress_can_be_asked_for_in_a_players_own_words(progress, words):
    assert from_menu("Zoë", progress).say(words).startswith("Progress of Zoë.")


def test_it_tells_how_many_levels_there_are():
    assert from_menu("Anna", None).say("how many levels").startswith(f"There are {len(levels())} levels.")


@pytest.mark.parametrize("words", ["start", "next level", "yeah, next one"])
def test_a_group_goes_on_where_it_was_however_it_sits(progress, words):
    assert from_menu("Anna,Ben", progress).say(words).startswith(f"Level {NUMBER['hand'] + 1}")


@pytest.mark.parametrize(
    ("name", "told", "hint"),
    [("storm", "Now I read your whole hand", "Best is"), ("sand_48", "Now I give no hints", "No hints")],
)
def test_a_level_sets_the_help(name, told, hint):
    table = sit(f"ladder {NUMBER[name]} --players Anna")
    assert any(line.startswith(told) for line in table.said)
    table.say("start")
    assert table.say("hint").startswith(hint)
    assert table.host.settings.assist == "guided" != table.evening.mode.setup.assist


def test_the_deal_of_the_day_depends_on_nothing_but_the_date():
    deck = deck_of_the_day("2027-01-01")
    assert ", ".join(map(str, deck[:6])) == "purple, orange, orange purple, yellow, red purple, blue purple"
    assert deck != deck_of_the_day("2027-01-02") and Counter(deck) == Counter(deck_of_the_day("2027-01-02"))
    one, other = sit("ladder today --seed 1"), sit("ladder today --seed 2 --lang nl")
    assert one.timeline.game == other.timeline.game
    assert list(one.timeline.game.pile) == deck_of_the_day(date.today().isoformat())[10:]
    assert "Say again for another try" in finish(one, well=False)
    assert "The deal of the day. Best: 56 cards left" in one.say("history")
    one.say("again")
    assert one.timeline.game == other.timeline.game


def test_history_reads_well_aloud_in_print_and_in_the_menu(progress, capsys):
    with progress.open("a") as file:
        file.write('{"game": "x", "players": 3}\n{"torn')
    assert main(["history", "--lang", "en"]) == 0
    zoe, pair = capsys.readouterr().out.splitlines()
    assert zoe == (
        f"Progress of Zoë. On the ladder, 2 of {len(levels())} levels won. "
        "The highest is level 2: first flight. Name the tone: at best 6 out of 8. "
        "Juggling: at best 1 minute and 15 seconds. "
        "A turn takes 4.2 seconds, down from 6.5 in the games before."
    )
    assert pair.startswith("Progress of Ben, Anna.")
    assert sit("menu --players Zoë", progress).say("history").startswith(zoe)


def test_the_list_has_a_line_for_each_level_with_the_best(progress, capsys):
    assert main(["ladder", "--list", "--players", "Zoë", "--lang", "nl"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == len(levels())
    assert lines[:4] == [
        "Niveau 1: de les. Gehaald.",
        "Niveau 2: de eerste vlucht. Record: gewonnen in 2 minuten en 1 seconde, op 1 maart 2020.",
        "Niveau 3: zelf kiezen. Record: 4 kaarten over, op 2 maart 2020.",
        "Niveau 4: een vliegtuig.",
    ]


@pytest.mark.parametrize("level", ["0", "99", "two", "2.5"])
def test_a_level_that_does_not_exist_is_refused(progress, capsys, level):
    assert main(["ladder", level, "--lang", "en"]) == 2
    assert capsys.readouterr().err == f"There is no level {level}; choose 1 to {len(levels())}, or today.\n"


def test_drill_scores_are_kept_and_an_undone_ending_is_not(tmp_path):
    table = sit("practice juggling --players Anna,Ben", tmp_path / "progress")
    for words in ("start", "play red"):
        table.say(words)
    table.until(lambda: table.ended)
    assert [(each.activity, each.players) for each in read_progress(tmp_path / "progress")] == [
        ("juggling", ["Anna"])
    ]
    table.say("undo")
    assert read_progress(tmp_path / "progress") == []
    table = sit("practice tones", tmp_path / "progress")
    for _ in range(8):
        table.say("red")
    [tones] = read_progress(tmp_path / "progress")
    assert f"{8 - tones.missed} right, out of 8." in table.said


def test_progress_that_cannot_be_kept_is_reported_and_holds_for_tonight(tmp_path):
    (tmp_path / "file").touch()
    table = sit("ladder 2", tmp_path / "file" / "progress.jsonl")
    said = finish(table, well=True)
    assert "progress.jsonl: The file can't be written" in said and "Up next is level 3" in said


@pytest.mark.parametrize("level", [str(NUMBER["no_assist"]), "4", "today"])
def test_an_unfinished_level_is_taken_up_as_that_level(progress, level):
    left = sit(f"ladder {level} --players Anna,Ben")
    left.say("start")
    save_unfinished(Folders.for_user().unfinished, put_away(left.evening.mode, left.now))
    table = sit("resume")
    was, setup = left.evening.mode.setup, table.evening.mode.setup
    assert (setup.activity, setup.assist, setup.hints) == (was.activity, was.assist, was.hints)
    assert table.timeline.paused and table.timeline.game == left.timeline.game
    assert table.host.settings == replace(Settings(), players=("Anna", "Ben"))
    finish(table, well=False)
    assert [each.activity for each in table.host.logbook.of(["Anna", "Ben"])] == [was.activity]
    assert isinstance(table.evening.mode, Ladder)


@pytest.mark.parametrize(
    ("old", "now"), [("no_hints", "lines"), ("all_airplanes", "second_storm"), ("beginner", "no_assist")]
)
def test_a_win_or_an_unfinished_game_at_a_retired_level_counts_as_its_like(progress, old, now):
    progress.write_text(progress.read_text().replace("level hand", f"level {old}"))
    assert f"Next is level {NUMBER[now] + 1}:" in from_menu("Anna,Ben", progress).said[-1]
    left = sit(f"ladder {NUMBER[now]} --players Anna,Ben")
    left.say("start")
    saved = replace(put_away(left.evening.mode, left.now), house_rules=f"level {old}")
    save_unfinished(Folders.for_user().unfinished, saved)
    table = sit("resume")
    assert (table.evening.mode.setup.activity, table.timeline.game) == (f"level {now}", left.timeline.game)


def test_why_brings_back_the_cause_of_a_loss_whatever_was_said_since():
    table = sit(f"ladder {len(levels())} --players Anna")
    finish(table, well=False)
    assert table.say("history").startswith("Progress of Anna. On the ladder, no level won yet.")
    assert table.say("repeat").startswith("Progress of Anna.")
    assert "A long wait lost it" in table.say("why?")


@pytest.mark.parametrize("code", BUILT_IN)
def test_at_a_level_without_help_all_that_help_suggests_is_obeyed(code):
    table = sit(f"ladder {NUMBER['no_assist']} --players Anna,Ben --lang {code}")
    lists = re.findall(r": (.+?)\.", table.say("help"))
    table.say("start")
    phrases = [phrase for each in lists for phrase in re.split(r", (?:or |of )?", each)]
    for phrase in phrases:
        table.blurt(phrase)
    assert len(table.events("heard")) == len(phrases) + 2 > 6
    assert not {"hint", "why those cards"} & {*table.values("heard", "command")}


def test_the_coach_leaves_out_the_reason_when_the_sand_is_nearly_gone():
    table = Table("play --players Anna,Ben", f"{KITES}, red, blue, red, blue, red, blue, red")
    table.host.remember(verbosity="coaching")
    assert "Anna: Best is" in table.say("start")
    table.until(lambda: table.left("white") < 12)
    assert re.search(r"Ben: \w+ for white\.", table.say("play red"))
