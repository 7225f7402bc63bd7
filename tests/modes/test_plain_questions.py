"""What a new player asks in their own words, and what is rightly left to the table."""

import pytest

from kites_voice.language import load_language
from tests.table import KITES, Table

DECK = KITES + ", blue" * 12


def after(command, words="", deck=None):
    table = Table(command, deck, step=0.25)
    for each in filter(None, words.split("|")):
        table.say(each)
    return table


def lost(command):
    table = after(f"{command} --pace 0.2" if command.startswith("play") else command, "start")
    table.until(lambda: table.events("lost"))
    return table


@pytest.mark.parametrize(
    ("code", "before", "words", "key"),
    [
        ("en", "", "what are our results?", "history_empty"),
        ("nl", "", "wat zijn onze resultaten?", "history_empty"),
        ("en", "", "goodbye", "confirm_quit"),
        ("nl", "les", "tot ziens", "confirm_quit"),
        ("en", "", "what's the ladder?", "about_ladder"),
        ("nl", "wijzigen", "wat zijn gebeurtenissen?", "about_events"),
        ("en", "lesson", "there are three of us", "can_wait"),
        ("nl", "les", "we zijn met z'n drieën", "can_wait"),
    ],
)
def test_the_menu_and_the_lesson_answer(code, before, words, key):
    assert after(f"menu --lang {code}", before).say(words).startswith(load_language(code).says[key])


@pytest.mark.parametrize(("code", "words"), [("en", "there are three of us"), ("nl", "we zijn met drie")])
def test_the_size_of_the_group_is_not_the_number_of_an_option(code, words):
    table = after(f"menu --lang {code}", f"{words}|{words}")
    assert table.values("heard", "command") == ["players", "3"]


@pytest.mark.parametrize("code", ["en", "nl"])
def test_every_option_and_topic_can_be_explained(code):
    language = load_language(code)
    for name in (each.replace(" ", "_") for group in ("options", "topics") for each in language.names[group]):
        assert f"topic_{name}" in language.says or f"about_{name}" in language.says


@pytest.mark.parametrize(
    ("command", "score", "term"),
    [
        ("play", "what's our score?", "what's assist hand?"),
        ("ladder 20 --lang nl", "wat is onze score?", "wat is hele hand?"),
    ],
)
def test_after_a_game_the_score_is_one_sentence_and_a_term_is_explained(command, score, term):
    table = lost(command)
    table.listen()
    verdict, *debrief = [text for kind, text in table.captions if kind == "result"]
    assert table.say(score) == verdict and debrief[0] in table.press(".")
    assert table.say(term) == table.host.language.says["topic_assist"]


@pytest.mark.parametrize(
    ("code", "words", "key"),
    [
        ("en", "I'd rather wait", "topic_waiting"),
        ("nl", "ik wacht liever even", "topic_waiting"),
        ("en", "can we talk again?", "topic_talking"),
        ("nl", "mogen we weer praten?", "topic_talking"),
        ("en", "what does red for white mean?", "topic_white"),
        ("nl", "wat betekent geel voor wit?", "topic_white"),
    ],
)
def test_in_a_game_a_player_may_ask_what_is_allowed_and_what_is_meant(code, words, key):
    assert after(f"play --lang {code}", "start").say(words) == load_language(code).says[key]


def test_a_table_whose_round_the_game_cannot_follow_is_told_how_the_silence_ends():
    table = after("table --players 2 --timers real --airplanes 1 --lang nl", "start|vliegtuig")
    assert table.say("mogen we weer praten?").startswith("Even stil. Ligt er een kaart op het vliegtuig")


@pytest.mark.parametrize("words", ["Tom, red for white!", "why did you do that?", "I'll wait", "goodbye"])
def test_what_people_say_to_each_other_is_left_to_them(words):
    assert after("play --players Tom,Ben", "start|play red", DECK).say(words) == ""


@pytest.mark.parametrize(("code", "words"), [("en", "what's lowest?"), ("nl", "wat is het laagst?")])
def test_the_lowest_timer_is_named_without_the_rest(code, words):
    table = after(f"table --players 2 --lang {code}", "start")
    for keys in (("r", "enter"), ("b", "p")):
        table.press(*keys)
    table.wait(8)
    named = [name for name, *_ in table.host.language.names["colours"].values()]
    answer = table.say(words).lower()
    assert [name for name in named if name in answer] == [table.host.language.name("colours", "red")]


@pytest.mark.parametrize(
    ("code", "words", "answer"),
    [
        ("en", "why did you do that?", "Robin played {}. "),
        ("nl", "waarom deed je dat?", "Merel speelde {}. "),
    ],
)
def test_a_bot_says_what_its_card_did_to_the_sand(code, words, answer):
    table = after(f"play --pace untimed --lang {code}", "start", DECK)
    table.press("r", "enter")
    table.until(lambda: len(table.timeline.turns) == 2)
    least = min(table.values("flipped", "left")[2:])
    said = table.say(words)
    assert said.startswith(answer.format(table.host.language.play(table.timeline.turns[-1].play)))
    assert f" {least:.0f} second" in said


@pytest.mark.parametrize(("code", "words"), [("en", "why those cards?"), ("nl", "waarom die kaarten?")])
def test_each_card_of_an_offer_has_its_reason(code, words):
    deck = "yellow blue, red, yellow purple, red" + ", red yellow, red" * 3 + ", red" * 12
    table = after(f"play --players 2 --pace 3 --lang {code}", "start", deck)
    offered, sentences = table.evening.mode.cards.offer.plays, table.say(words).lower().split(". ")
    assert len(offered) == 2 and sentences[::2] == [*map(table.host.language.play, offered)]
    yellow = table.timeline.game.sand["yellow"].length
    assert all(f"{yellow:.0f} second" in each for each in sentences[1::2])


def test_a_hint_keeps_to_the_offer_or_says_that_it_does_not():
    table = after("play --players Anna,Ben --seed 1", "start")
    kinds = set()
    while len(kinds) < 3:
        offer = table.evening.mode.cards.offer
        named = [f"{table.host.language.play(play)}." for play in offer.plays]
        hint = table.say("hint")
        kinds.add(kind := hint.partition(" ")[0])
        assert kind in ("Best", "Wait", "The") and (kind == "Wait") == offer.held_back
        assert (kind == "Best") == any(f"Best is {each}" in hint for each in named)
        table.until(lambda: table.evening.mode.cards.waits_for_call)
        table.press("1")


@pytest.mark.parametrize(
    ("command", "words", "key"),
    [
        ("play --lang nl", "kan het wat langzamer?", "sand_by_pace"),
        ("ladder 3", "slow down", "sand_by_level"),
        ("play", "talk slower", "now_slower"),
        ("table --players 2 --timers real", "slow down", "now_slower"),
    ],
)
def test_whoever_may_have_meant_the_sand_is_told_how_to_slow_that(command, words, key):
    table = after(command, "start")
    said, says = table.say(words), table.host.language.says
    assert said.startswith(says["now_slower"]) and said.endswith(says[key])
