"""Calls that trail off into babble, pause over other talk or drown it, through the real Whisper engine."""

import numpy as np
import pytest

from kites_voice.hearing import RATE, Utterance
from kites_voice.language import load_language
from kites_voice.session.vocabulary import game_vocabulary
from tests.hearing.scenes import echo_of, hear, in_babble, phrases, recording
from tests.speech import say


@pytest.fixture(scope="module")
def words():
    return game_vocabulary(load_language("en"))


@pytest.mark.parametrize(
    ("start", "end", "gain", "babble"),
    [("flip orange", "blue", 0.1, 0.03), ("flip orange", "blue", 0.15, 0.06), ("blue is", "full", 0.2, 0.03)],
)
def test_a_last_word_that_sinks_into_the_babble_is_heard(english, words, start, end, gain, babble):
    microphone = in_babble(recording(2.0, start, 0.05, gain * say(end, "en"), 2.5), babble)
    assert phrases(hear(english, microphone, words=words)) == [f"{start} {end}"]


@pytest.mark.parametrize(("pause", "gain", "babble"), [(0.85, 1, 0.17), (0.95, 1, 0.13), (0.6, 0.15, 0.07)])
def test_babble_does_not_halve_a_card_whose_second_colour_comes_late(english, words, pause, gain, babble):
    microphone = in_babble(recording(2.0, "flip orange", pause, gain * say("purple", "en"), 2.5), babble)
    assert phrases(hear(english, microphone, words=words)) == ["flip orange purple"]


def test_a_colour_too_faint_to_make_out_turns_the_call_into_a_question(english, words):
    microphone = in_babble(recording(2.0, "flip orange", 0.8, 0.18 * say("with yellow", "en"), 2.5), 0.05)
    calls = [
        each for each in hear(english, microphone, words=words) if isinstance(each, Utterance) and each.words
    ]
    assert [each.verdict for each in calls] == ["unclear"]


def test_a_first_word_that_sinks_into_the_babble_is_heard(english, words):
    microphone = in_babble(recording(2.0, 0.15 * say("blue", "en"), "ran out", 2.5), 0.1)
    assert phrases(hear(english, microphone, words=words)) == ["blue ran out"]


@pytest.mark.parametrize("gain", [0.15, 0.35])
def test_an_unstressed_first_word_is_not_taken_for_someone_else(english, words, gain):
    call = say("the pile has four", "en").copy()
    call[: RATE // 10] *= gain
    assert phrases(hear(english, recording(0.5, call, 1.5), words=words)) == ["the pile has four"]


@pytest.mark.parametrize("word", ["repeat", "undo", "undo that one"])
@pytest.mark.parametrize(("voice", "verdict"), [("en-us+f3", "phrase"), (None, "unclear")])
def test_the_end_of_a_slow_sentence_is_only_asked_about(english, words, word, voice, verdict):
    microphone = recording(0.5, say("will they have a chance to", "en", voice), 0.8, word, 1.5)
    *_, last = hear(english, microphone, words=words)
    assert (last.words, last.verdict) == (word, verdict)


@pytest.mark.parametrize("pause", [0.1, 0.25])
def test_a_colour_that_the_game_says_after_a_call_is_no_part_of_it(english, words, pause):
    call, colour = recording(1.0, "play red", 3.0), say("blue", "en")
    at = RATE + len(say("play red", "en")) + round(pause * RATE)
    played = np.pad(colour, (at, len(call) - at - len(colour)))
    events = hear(english, call + 0.5 * echo_of(played, 0.05), played, words=words)
    assert phrases(events) == ["play red"]


@pytest.mark.parametrize(("start", "rest"), [("play blue", "next time"), ("my cards", "are terrible")])
def test_the_start_of_a_remark_that_a_call_drowns_is_not_obeyed(english, words, start, rest):
    remark, call = say(f"{start} {rest}", "en", "en-us+f3"), say("flip orange and purple", "en")
    at = len(say(start, "en", "en-us+f3")) - RATE // 20
    both = 0.35 * np.pad(remark, (0, at + len(call) - len(remark))) + np.pad(call, (at, 0))
    assert phrases(hear(english, recording(0.5, both, 2.0), words=words)) == ["flip orange and purple"]


@pytest.mark.parametrize("remark", ["oh dear", "hurry up"])
def test_a_softer_remark_in_the_pause_of_a_call_does_not_halve_the_card(english, words, remark):
    other = 0.35 * say(remark, "en", "en-us+f3")[: round(0.55 * RATE)]
    microphone = recording(0.5, "flip orange", 0.1, other, 0.15, "purple", 2.0)
    assert phrases(hear(english, microphone, words=words)) == ["flip orange purple"]


@pytest.mark.parametrize(("voice", "verdict"), [("en-us+f3", "phrase"), ("en", "unclear")])
def test_a_guess_after_talk_stands_only_if_the_talk_was_someone_elses(english, words, voice, verdict):
    microphone = recording(0.5, say("nice weather today", "en", voice), 1.2, "my codes", 1.5)
    *_, guess = hear(english, microphone, words=words)
    assert isinstance(guess, Utterance)
    assert (guess.words, guess.verdict) == ("my cards", verdict)


def test_a_scrap_of_the_talk_that_a_call_was_made_over_is_not_obeyed(english, words):
    call = "play orange with purple"
    before, scrap = (0.25 * say(text, "en") for text in ("nice weather today", "my codes"))
    microphone = recording(0.5, before, 0.8, say(call, "en", "en-us+f3"), 1.0, scrap, 1.5)
    assert phrases(hear(english, microphone, words=words)) == [call]
