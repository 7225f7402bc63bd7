"""Obey, ask or keep quiet, and never leave a stalled player guessing."""

import pytest

from kites_voice.rules import Colour
from kites_voice.storage import read_settings
from tests.table import KITES, Table

DECK = KITES + ", blue" * 8


def dealt(options=""):
    table = Table(f"play --players Anna,Ben {options}", DECK)
    table.say("start")
    return table


def physical(options=""):
    table = Table(f"table --players Anna,Ben {options}")
    table.say("start")
    return table


def guess(table, words, *, ambiguous=False):
    """The recogniser is unsure of these words, which began a second ago. Returns the game's reply."""
    table.wait(1)
    before = len(table.said)
    table.evening.unclear(table.now - 1, ambiguous=ambiguous, words=words, end=table.now)
    table.advance()
    table.listen()
    return " ".join(table.said[before:])


def cards(table):
    """Those that stand played."""
    return [str(turn.play.card) + " for white" * turn.play.for_white for turn in table.timeline.turns]


# Asking


@pytest.mark.parametrize("answer", ["yes", "yeah", "that's right", "play red and yellow", "yes red yellow"])
def test_a_question_is_settled_by_a_yes_or_the_call_and_counts_from_the_first_try(answer):
    table = dealt()
    began = table.now
    assert guess(table, "play yellow red") == "Do you mean red yellow?"
    assert (table.values("asked", "command"), cards(table)) == (["play red yellow"], [])
    table.say(answer)
    assert cards(table) == ["red yellow"]
    assert table.values("played", "at") == [pytest.approx(began, abs=0.01)]


def test_in_dutch():
    table = physical("--lang nl")
    assert guess(table, "ik speel rood en blauw", ambiguous=True) == "Bedoel je rood blauw?"
    table.say("ja klopt")
    assert cards(table) == ["red blue"]


def test_the_same_guess_twice_settles_it_but_an_unclear_yes_does_not():
    table = dealt()
    guess(table, "play red")
    assert guess(table, "yes") == "Sorry?"
    assert cards(table) == []
    guess(table, "play red")
    assert cards(table) == ["red"]


@pytest.mark.parametrize(
    "between",
    [
        lambda table: table.say("no"),
        lambda table: table.say("have you got any blue"),
        lambda table: table.say("hint"),
        lambda table: table.press("t"),
        lambda table: table.wait(9),
    ],
)
def test_anything_else_drops_the_question(between):
    table = dealt()
    guess(table, "play red")
    between(table)
    table.say("yes")
    assert cards(table) == []


@pytest.mark.parametrize("game", [dealt, physical])
@pytest.mark.parametrize("words", ["timers", "whose turn", "cards left"])
def test_a_question_is_asked_again_after_a_look_at_the_table(game, words):
    table = game()
    question = guess(table, "play red")
    reply = table.say(words)
    assert reply.endswith(question) and reply != question
    table.wait(6)
    table.say("yes")
    assert cards(table) == ["red"]


def test_a_look_that_was_itself_asked_about_is_not_asked_about_again():
    table = dealt()
    assert guess(table, "timers") == "Do you mean timers?"
    assert "?" not in table.say("yes")


def test_talk_that_began_before_the_question_does_not_drop_it():
    table = dealt()
    guess(table, "play red")
    table.evening.talk("", table.events("asked")[0]["t"] - 0.5)
    table.say("yes")
    assert cards(table) == ["red"]


@pytest.mark.parametrize(
    ("words", "reply"),
    [("play blue", "Sorry?"), ("play", "Sorry?"), ("", "Sorry?"), ("resume", ""), ("yes", "")],
)
def test_a_guess_that_makes_no_sense_now_is_not_asked_about(words, reply):
    table = dealt()
    assert guess(table, words) == reply
    assert not table.events("asked")


def test_a_loss_waits_for_the_answer():
    table = physical()
    table.say("play red")
    table.until(lambda: table.left(Colour.RED) < 1.3)
    guess(table, "play red")
    table.wait(1)
    table.blurt("yes")
    assert (cards(table), table.ended) == (["red", "red"], False)


def test_under_an_airplane_that_allows_calls_the_answer_is_no_slip():
    table = physical("--airplanes 1 --airplane calls")
    table.say("airplane")
    guess(table, "play red")
    table.say("yes")
    assert (cards(table), table.events("hushed")) == (["airplane", "red"], [])
    table.wait(3)
    table.say("blue")
    assert (len(table.events("hushed")), len(table.events("asked"))) == (1, 1)


def test_the_recogniser_is_told_to_expect_the_answer():
    table = dealt()
    guess(table, "play red")
    assert [str(each) for each in table.evening.table.answers] == ["yes", "no"]
    table.say("no")
    assert table.evening.table.answers == ()


# Colours alone


def test_a_lone_colour_is_asked_about_once_and_shouting_it_again_settles_nothing():
    table = dealt()
    assert table.say("red") == "Do you mean red?"
    assert table.say("red") == ""
    table.say("hurry up")
    assert table.say("red") == ""
    assert cards(table) == []


def test_a_colour_that_the_player_cannot_play_is_a_shout():
    assert dealt().say("blue") == ""


@pytest.fixture
def offering_pairs():
    deck = "yellow blue, red, yellow purple, red" + ", red yellow, red" * 3 + ", red" * 12
    table = Table("play --players Anna,Ben --pace 3", deck)
    assert table.say("start") == "Anna: yellow with blue, or yellow with purple."
    return table


@pytest.mark.parametrize(
    ("words", "card"),
    [
        ("yellow with blue", "yellow blue"),
        ("the first one", "yellow blue"),
        ("the last one", "yellow purple"),
    ],
)
def test_a_choice_is_played_as_it_was_read_or_by_its_place(words, card, offering_pairs):
    table = offering_pairs
    table.say(words)
    assert (cards(table), table.events("asked")) == ([card], [])


def test_half_of_a_choice_is_asked_about_whole_and_so_is_a_late_answer(offering_pairs):
    table = offering_pairs
    assert table.say("the third one") == ""
    assert table.say("purple") == "Do you mean yellow purple?"
    table.wait(16)
    assert table.say("yellow with blue") == "Do you mean yellow blue?"


# Half a card


def test_a_colour_that_trails_a_call_is_asked_about_and_then_joins_it():
    table = physical()
    table.blurt("play red")
    table.wait(1)
    assert "Do you mean red blue?" in table.say("blue")
    table.say("yes")
    assert cards(table) == ["red blue"]
    assert len(set(table.values("played", "at"))) == 1


@pytest.mark.parametrize(
    ("options", "pieces", "question"),
    [
        ("", ["play red", "um", "blue"], "Do you mean red blue?"),
        ("", ["play red", "blue please"], "Do you mean red blue?"),
        ("--lang nl", ["speel rood", "ehm", "blauw"], "Bedoel je rood blauw?"),
    ],
)
def test_a_hesitant_call_that_is_heard_in_pieces_gets_a_question(options, pieces, question):
    table = physical(options)
    for words in pieces[:-1]:
        table.blurt(words)
        table.wait(0.35)
    assert question in table.say(pieces[-1])


@pytest.mark.parametrize("call", ["play red", "flip red"])
@pytest.mark.parametrize(("rest", "card"), [("and blue", "red blue"), ("for white", "red for white")])
def test_the_rest_of_a_card_joins_it(call, rest, card):
    table = physical()
    table.blurt(call)
    table.wait(0.5)
    table.blurt(rest)
    assert cards(table) == [card]


def test_a_trailing_colour_completes_a_call_that_was_refused():
    table = dealt()
    table.blurt("play orange")
    table.wait(1)
    table.blurt("yellow")
    assert cards(table) == ["orange yellow"]


def test_a_later_colour_is_not_part_of_the_call():
    table = physical()
    table.blurt("play red")
    table.wait(3)
    assert table.say("and blue") == ""
    assert cards(table) == ["red"]


# Corrections


@pytest.mark.parametrize("pace", ["voice", "untimed"])
def test_i_meant_replaces_the_last_play_as_if_it_had_been_said_then(pace):
    corrected, straight = dealt(f"--pace {pace}"), dealt(f"--pace {pace}")
    corrected.say("play red")
    straight.blurt("play yellow")
    assert corrected.say("sorry, I meant yellow").startswith("Played: yellow. Ben")
    assert corrected.timeline.game == straight.timeline.game
    assert corrected.timeline.sand_time(100) == pytest.approx(straight.timeline.sand_time(100))
    assert corrected.values("played", "at") == straight.values("played", "at") * 2
    assert corrected.say("undo").startswith("Undone: yellow.")


def test_a_pause_before_the_correction_costs_no_sand():
    table = physical()
    table.blurt("play red")
    table.blurt("pause")
    table.wait(4)
    table.blurt("resume")
    table.until(lambda: table.timeline.running)
    fallen = table.timeline.sand_time(table.now)
    table.blurt("I meant blue")
    assert cards(table) == ["blue"]
    assert table.timeline.sand_time(table.now) == pytest.approx(fallen + table.step)


def test_a_correction_to_a_card_not_held_changes_nothing():
    table = dealt()
    table.say("play red")
    assert table.say("sorry I meant blue") == "Anna has no blue."
    assert cards(table) == ["red"]


def test_a_correction_goes_back_past_a_bots_play():
    table = Table("play --players Anna,Bot --bots 1", DECK)
    table.say("start")
    table.say("play red")
    table.until(lambda: len(cards(table)) == 2)
    table.say("I meant purple")
    assert cards(table)[0] == "purple"


def test_a_correction_of_a_refused_call_leaves_the_last_play_alone():
    table = dealt()
    table.say("play red")
    table.say("play yellow")
    table.say("I meant blue")
    assert cards(table) == ["red", "blue"]


@pytest.mark.parametrize("said", [["no, blue"], ["yellow is low", "I mean blue"]])
def test_what_may_be_anothers_correction_is_asked_about(said):
    table = physical()
    table.say("play red")
    assert [table.say(words) for words in said][-1] == "Do you mean blue instead?"
    table.say("yes")
    assert cards(table) == ["blue"]


@pytest.mark.parametrize(
    ("code", "call", "words", "yes", "meant"),
    [
        ("en", "play red", "Tom, no! Red for white", "yes", "play red for white"),
        ("en", "play red", "argh, I meant blue", "yes", "play blue"),
        ("nl", "speel rood", "Tom, nee! Rood voor wit", "ja", "play red for white"),
        ("nl", "speel rood", "hè nee, blauw", "ja", "play blue"),
    ],
)
def test_a_correction_after_a_name_or_a_cry_is_asked_about_while_the_play_is_fresh(
    code, call, words, yes, meant
):
    table = Table(f"table --players Anna,Tom --lang {code}")
    for each in ("start", words, call, words):
        table.say(each)
    assert (table.values("asked", "command"), cards(table)) == ([meant], ["red"])
    table.say(yes)
    assert table.values("heard", "command")[-1] == meant and len(cards(table)) == 1


@pytest.mark.parametrize(("code", "why"), [("en", "why?"), ("nl", "hè, waarom?"), ("nl", "hoezo?")])
def test_why_is_talk_during_a_game_and_brings_back_the_debrief_after_it(code, why):
    table = Table(f"play --players Anna,Ben --pace classic --lang {code}", DECK, step=0.25)
    table.say("start")
    assert table.say(why) == ""
    table.until(lambda: table.ended)
    table.listen()
    result = next(text for kind, text in table.captions if kind == "result")
    assert result in table.say(why)


def test_the_next_players_own_call_is_no_answer_to_a_correction():
    table = physical()
    table.say("play red")
    table.say("no, blue")
    table.say("play blue")
    assert cards(table) == ["red", "blue"]


def test_oops_offers_to_take_back_only_a_play_just_made():
    table = physical()
    table.say("play yellow")
    table.wait(31)
    table.say("oops")
    table.say("play blue")
    table.say("oops")
    assert (cards(table), table.values("asked", "command")) == (["yellow", "blue"], ["undo"])
    table.say("yes")
    assert cards(table) == ["yellow"]


# A stalled turn


def reminders(table):
    return [line for line in table.said if "I'm waiting" in line]


@pytest.mark.parametrize("game", [dealt, physical])
def test_a_stalled_turn_with_ignored_speech_gets_one_reminder_whose_wording_works(game):
    table = game("--pace 3")
    for _ in range(5):
        table.say("have the crimson")
        table.wait(4)
    (reminder,) = reminders(table)
    assert reminder.startswith("Anna, I'm waiting for your card.")
    table.say(reminder.split(": ")[-1])
    assert len(cards(table)) == 1


def test_a_moments_thought_or_talking_in_a_pause_gets_no_reminder():
    table = dealt()
    table.wait(3)
    table.say("pause")
    table.say("who wants tea")
    table.wait(20)
    table.say("carry on")
    table.wait(10)
    assert table.timeline.running
    assert reminders(table) == [] and not any("your turn" in line for line in table.said)


def test_a_table_that_talks_its_turns_over_is_not_reminded_at_each():
    table = physical("--pace 3")
    for card in ("red", "blue"):
        table.say("let me think about this")
        table.wait(7)
        table.say(f"play {card}")
    assert len(reminders(table)) == 1


def test_a_stalled_swap_gets_a_wording_that_works():
    table = Table("play --players Anna,Ben", KITES + ", crossed lines" + ", blue" * 8)
    for words in ("start", "play red", "play blue", "crossed lines", "what now"):
        table.say(words)
    table.until(lambda: reminders(table))
    table.say(reminders(table)[0].split(": ")[-1])
    assert len(table.events("gave")) == 1


# Menus and lessons


def test_a_menu_takes_answers_inside_sentences_and_asks_when_unsure():
    table = Table("menu")
    for words in (
        "we'd like to play please",
        "there are two of us",
        "menu",
        "bots",
        "none",
        "the pace please",
    ):
        table.say(words)
    assert (table.host.settings.players, table.host.settings.bots) == (("", ""), 0)
    assert guess(table, "relaxed") == "Do you mean relaxed?"
    table.say("yep")
    table.say("the easy game")
    table.say("yeah")
    assert (table.host.settings.pace, table.host.settings.easy) == ("relaxed", True)


def test_the_lessons_which_colour_takes_a_call():
    table = Table("practice tones")
    table.say("play red")
    assert table.values("heard", "command") == ["red"]


def test_everyday_words_are_commands_only_at_their_moment():
    table = Table("table --players Anna,Ben")
    table.say("let's go")
    assert table.timeline.running
    assert table.say("let's go") == table.say("one more") == ""
    table.say("we won")
    assert "Say start" in table.say("one more")


def test_a_dutch_synonym_in_the_settings_may_name_its_colour_in_english(tmp_path):
    file = tmp_path / "settings.toml"
    file.write_text('[synonyms.nl]\nrode = "red"\nrobijn = "red"\n')
    table = physical(f"--lang nl --config {file.as_posix()}")
    table.say("speel robijn")
    assert cards(table) == ["red"]


# Keen hearing


def menu_offering(file):
    table = Table(f"menu --config {file.as_posix()}")
    table.host.offers_parakeet = True
    return table


@pytest.fixture
def settings(tmp_path):
    file = tmp_path / "settings.toml"
    file.write_text('mode = "table"\nspeech = "game voice"\nmicrophone_checked = true\n')
    return file


def test_keen_hearing_is_offered_once_and_again_after_calls_that_were_heard_badly(settings):
    table = menu_offering(settings)
    assert "keen hearing" in table.say("start")
    table.say("no thanks")
    table = menu_offering(settings)
    assert "keen hearing" not in table.say("start")
    table.say("start")
    for colour in ("red", "orange", "yellow", "blue", "purple"):
        guess(table, f"play {colour}")
        table.say("yes")
    table = menu_offering(settings)
    assert "keen hearing" in table.say("start")
    table.say("yes")
    assert (read_settings(settings).engine, table.host.hearing) == ("parakeet", "loading")


def test_keen_hearing_is_offered_again_when_the_microphone_check_goes_badly(settings):
    settings.write_text('mode = "practice"\nspeech = "game voice"\nparakeet_offered = true\n')
    table = menu_offering(settings)
    table.say("start")
    table.until(lambda: "keen hearing" in table.said[-1])
    assert "I don't hear everyone well" in table.say("no")
