"""Ways of calling that a table really has, as synthetic audio through the recogniser into a game."""

import numpy as np
import pytest

from kites_voice.hearing import RATE
from tests.hearing.scenes import recording
from tests.speech import say
from tests.table import Table

PAUSE = 0.35
CARDS = ["red", "orange", "yellow blue", "purple", "red blue", "orange purple"]
NEWS = "the train to the coast was late again this morning, and the harbour stays closed until the fog lifts"


@pytest.fixture
def table(english):
    return started(english)


def started(recogniser):
    table = Table(f"table --players 2 --pace 10 --lang {recogniser.model.language}", recogniser=recogniser)
    table.type("start")
    return table


def sound(table, *parts):
    table.wait(table.make_sound(recording(*parts, lang=table.host.language.code)) + 1.5)


def cards(table):
    return [str(turn.play.card) for turn in table.timeline.turns]


def in_a_room(speech, seed):
    """With 0.4 s of ring, and babble 20 dB down."""
    dice, moments = np.random.default_rng(seed), np.arange(int(0.4 * RATE))
    ring = 0.03 * dice.standard_normal(len(moments)) * 10 ** (-3 * moments / len(moments))
    ring[0] = 1
    heard = np.convolve(speech, ring)
    level, heard = heard[: len(speech)].std(), np.pad(heard, RATE)
    talk = np.resize(say(NEWS, "en", "en+f2"), 10 * RATE)
    babble = sum(np.roll(talk, dice.integers(len(talk)))[: len(heard)] for _ in range(5))
    return heard + babble * level / babble.std() / 10


@pytest.mark.parametrize(
    ("ears", "parts"),
    [
        ("english", ["play red", PAUSE, "um", PAUSE, "blue"]),
        ("english", ["play red", PAUSE, "blue please"]),
        ("english", ["flip red, flip blue"]),
        ("dutch", ["speel rood, ehm, blauw"]),
    ],
)
def test_half_a_card_is_never_played(ears, parts, request):
    table = started(request.getfixturevalue(ears))
    sound(table, *parts)
    assert table.values("played", "card") + table.values("asked", "command") in (
        ["red blue"],
        ["play red blue"],
    )


@pytest.mark.parametrize("parts", [["uh play red"], ["play red please"], ["okay", PAUSE, "play red"]])
def test_fillers_and_politeness_are_dropped(table, parts):
    sound(table, *parts)
    assert cards(table) == ["red"]


@pytest.mark.parametrize("words", ["pause please", "stop stop stop", "no, no, stop"])
def test_a_pause_may_be_asked_for_politely_or_in_a_panic(table, words):
    sound(table, words)
    assert table.timeline.paused
    assert len(table.events("heard")) == 2  # With "start".


def test_undo_said_twice_in_one_breath_takes_back_one_card(table):
    for card in ("red", "blue"):
        table.type(f"play {card}")
    sound(table, "undo undo")
    assert cards(table) == ["red"]


@pytest.mark.parametrize("gap", [0.25, 0.5])
def test_calls_straight_after_another_players_warning(table, gap):
    for card in CARDS:
        sound(table, say("red is nearly out!", "en", "en-us+f3"), gap, f"play {card}")
    assert cards(table) == CARDS


def test_the_same_words_from_one_mouth_are_talk(table):
    for opening in ("don't", "you should", "red is nearly out, so"):
        sound(table, opening, 0.25, "play red")
    assert cards(table) == []


@pytest.mark.parametrize("decibels", [20, 15, 10])
def test_nearly_all_calls_are_heard_over_a_television(table, decibels):
    calls = recording(*(part for card in CARDS for part in (2.5, f"play {card}")), 2.5)
    news = say(NEWS, "en", "en+f2")
    news *= say("play red", "en").std() / news.std() * 10 ** (-decibels / 20)
    sound(table, calls + np.resize(news, len(calls)))
    assert cards(table) == [card for card in CARDS if card in cards(table)]
    assert len(cards(table)) >= len(CARDS) - 1


@pytest.mark.parametrize("words", ["not red", "lay it down"])
def test_talk_that_sounds_like_a_call_is_not_obeyed_in_a_room(table, words):
    for seed, voice in enumerate(("en-us+m3", "en-us+f3", "en+m2")):
        sound(table, in_a_room(say(words, "en", voice), seed))
    assert len(table.events("heard")) == 1  # "Start".
    sound(table, in_a_room(say("play red", "en"), 3))
    assert cards(table) == ["red"]
