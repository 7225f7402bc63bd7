"""Calls and talk, through the real Whisper engine."""

from dataclasses import replace

import numpy as np
import pytest

from kites_voice.hearing import RATE, Hesitation, Listener, Recogniser, Utterance, Vocabulary
from kites_voice.language import load_language
from kites_voice.session.vocabulary import game_vocabulary
from tests.hearing.scenes import WORDS, feed, hear, in_babble, phrases, recording, wait_until
from tests.speech import say, whisper_model


def test_a_call_is_heard_with_its_start_and_end(english):
    (heard,) = hear(english, recording(1.0, "play red blue", 1.0))
    assert (heard.words, heard.verdict) == ("play red blue", "phrase")
    assert heard.start == pytest.approx(1.0, abs=0.1)
    assert heard.end == pytest.approx(1.0 + len(say("play red blue", "en")) / RATE, abs=0.15)


def test_a_recording_with_no_quiet_round_the_call_is_heard(english):
    assert phrases(hear(english, recording("flip orange"))) == ["flip orange"]


@pytest.mark.parametrize(
    "talk",
    [
        *("I can play red", "don't play red", "red is almost out", "play red if you can", "wait, play red"),
        *("red", "I played blue", "I'd play yellow", "we play purple"),
    ],
)
def test_table_talk_is_ignored_without_a_reply(english, talk):
    events = hear(english, recording(0.5, talk, 1.0))
    assert {event.verdict for event in events} == {"talk"}


@pytest.mark.parametrize(
    "parts",
    [
        ("pause", "I think"),
        ("pause", "is what I would do if I were in your place"),
        ("after that", "play red"),
    ],
)
def test_a_comma_does_not_make_a_command_of_part_of_a_sentence(english, parts):
    assert phrases(hear(english, recording(0.5, parts[0], 0.35, parts[1], 1.0))) == []


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("do not", "play red", []),
        ("after that", "play red", []),
        ("no", "I said red", []),
        ("no", "play red", ["no", "play red"]),
        ("nice one", "play red", ["play red"]),
        ("guess", "play red", ["play red"]),
    ],
)
def test_a_long_pause_ends_a_sentence_unless_it_has_only_just_begun(english, first, second, expected):
    words = game_vocabulary(load_language("en"))
    assert phrases(hear(english, recording(0.5, first, 0.9, second, 1.0), words=words)) == expected


@pytest.mark.parametrize(
    ("talk", "command"),
    [("hell", "help"), ("held", "help"), ("step", "stop"), ("many", "menu"), ("guess", "yes")],
)
def test_a_short_word_is_not_taken_on_a_guess(english, talk, command):
    words = game_vocabulary(load_language("en"))
    assert phrases(hear(english, recording(0.5, talk, 1.5), words=words)) == []
    assert phrases(hear(english, recording(0.5, command, 1.5), words=words)) == [command]


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (["my codes"], ["my cards"]),
        (["my codes", 0.35, "both of them"], []),
        (["my cards", 0.35, "both of them"], ["my cards"]),
    ],
)
def test_a_guess_stands_only_if_the_speaker_stops_there(english, parts, expected):
    assert phrases(hear(english, recording(0.5, *parts, 1.5))) == expected


def test_a_hesitant_pair_is_one_card_and_its_first_half_is_answered(english):
    first, whole = hear(english, recording(0.5, "play red", 0.65, "blue", 1.0))
    assert (type(first), first.words) == (Hesitation, "play red")
    assert (whole.words, whole.verdict, whole.start) == ("play red blue", "phrase", first.start)


def test_a_colour_that_seems_to_be_in_another_voice_leaves_no_half_card(english):
    *_, whole = hear(english, recording(0.5, "play red", 0.65, say("blue", "en", "en-us+f3"), 1.0))
    assert (whole.words, whole.verdict) == ("play red blue", "unclear")


def test_a_hesitant_pair_is_not_halved_by_someone_who_speaks_straight_after(english):
    talk = say("and then we went round to see my uncle who was mending his boat", "en", "en-us+f3")
    events = hear(english, recording(0.5, "play red", 0.65, "blue", 0.05, talk, 1.0))
    assert [each.words for each in events if isinstance(each, Utterance) and each.words] == ["play red blue"]


@pytest.mark.parametrize(("rest", "gap"), [("blue", 0.05), ("and orange", 0.05), ("and orange", 0.2)])
def test_the_last_words_of_a_card_are_found_before_talk_with_the_games_wordings(english, rest, gap):
    talk = say("and then we went round to see my uncle who was mending his boat", "en", "en-us+f3")
    microphone = recording(0.5, "flip yellow", 0.65, rest, gap, talk, 1.0)
    events = hear(english, microphone, words=game_vocabulary(load_language("en")))
    calls = [each.words for each in events if isinstance(each, Utterance) and each.words]
    assert calls == [f"flip yellow {rest}"]


def test_a_second_colour_that_trails_off_still_belongs_to_the_card(english):
    microphone = recording(0.5, "play red", 0.65, 0.2 * say("blue", "en"), 1.5)
    assert phrases(hear(english, microphone)) == ["play red blue"]


def test_a_call_after_talk_stands_though_the_two_voices_are_alike(english):
    parts = [say("nice one", "en", "en-us+m6"), 0.4, "play red blue"]
    assert phrases(hear(english, recording(0.5, *parts, 1.0))) == ["play red blue"]


@pytest.mark.parametrize(
    ("pause", "gain", "rest"),
    [
        (0.1, 0.3, "if you can"),
        (0.35, 1, "then I'll do blue"),
        (0.35, 1, "next time"),
        (0.5, 1, "before it's gone"),
    ],
)
def test_advice_that_trails_off_or_draws_breath_is_no_call(english, pause, gain, rest):
    microphone = recording(0.5, "play red", pause, gain * say(rest, "en"), 1.5)
    assert phrases(hear(english, microphone, words=game_vocabulary(load_language("en")))) == []


@pytest.mark.parametrize("talk", ["why play blue", "did you play red", "don't stop now"])
def test_a_question_or_protest_that_holds_a_command_is_not_even_asked_about(english, talk):
    events = hear(english, recording(0.5, talk, 1.5), words=game_vocabulary(load_language("en")))
    assert {event.verdict for event in events} == {"talk"}


def test_a_wording_that_is_not_plain_waits_for_the_rest_of_the_sentence(dutch):
    words = game_vocabulary(load_language("nl"))
    for rest, expected in [([], ["start nog"]), ([0.35, "maar niet"], [])]:
        assert (
            phrases(hear(dutch, recording(0.5, "start nog", *rest, 1.5, lang="nl"), words=words)) == expected
        )


def test_a_pause_after_the_call_word_does_not_split_the_call(english):
    (heard,) = hear(english, recording(0.5, "play", 0.6, "orange purple", 1.0))
    assert (heard.words, heard.verdict) == ("play orange purple", "phrase")


def test_the_call_word_alone_is_unclear(english):
    assert [event.verdict for event in hear(english, recording(0.5, "play", 1.5))] == ["unclear"]


@pytest.mark.parametrize("second", ["play blue", "my cards"])
def test_two_calls_in_quick_succession_stay_two(english, second):
    assert phrases(hear(english, recording(0.5, "play red", 0.4, second, 1.0))) == ["play red", second]


def test_phrases_that_sound_alike_but_mean_different_things_are_ambiguous(english):
    words = Vocabulary("en", {"ana's cards": "one", "anna's cards": "other"})
    assert [e.verdict for e in hear(english, recording(0.5, "Anna's cards", 1.0), words=words)] == [
        "ambiguous"
    ]


def test_a_players_own_phrase_is_heard(english):
    words = replace(WORDS, phrases={**WORDS.phrases, "take a break": "pause"})
    assert phrases(hear(english, recording(0.5, "take a break", 1.0), words=words)) == ["take a break"]


def test_dictation_gives_free_text_and_still_hears_phrases(english):
    events = hear(
        english, recording(0.5, "Michael", 1.5, "my cards", 1.0), words=replace(WORDS, dictation=True)
    )
    assert [(e.words.lower(), e.verdict) for e in events] == [("michael", "talk"), ("my cards", "phrase")]


@pytest.mark.parametrize("gain", [0.003, 8])
def test_quiet_and_clipped_recordings_are_heard_alike(english, gain):
    microphone = np.clip(gain * recording(0.5, "play yellow purple", 1.0), -1, 1)
    assert phrases(hear(english, microphone)) == ["play yellow purple"]


def test_the_size_of_the_blocks_makes_no_difference(english):
    microphone = recording(0.5, "play red", 1.5, "undo", 1.0)
    small, large = (hear(english, microphone, block=block) for block in (77, len(microphone)))
    assert phrases(small) == phrases(large) == ["play red", "undo"]
    assert [event.end for event in small] == pytest.approx([event.end for event in large])


def test_babble_does_not_hold_a_call_open(english):
    listener = Listener(english, WORDS, blocking=True)
    microphone = in_babble(recording(2.0, "play orange blue", 3.0), 0.06)
    assert phrases(feed(listener, microphone[: round(3.9 * RATE)])) == ["play orange blue"]


def test_endless_talk_is_searched_a_few_seconds_at_a_time_and_stays_talk(english):
    talk = say("and then we went round to see my uncle who was mending his old boat again", "en")
    listener, before = Listener(english, WORDS, blocking=True), english.samples_received
    events = feed(listener, recording(0.5, np.resize(talk, 30 * RATE), 1.5))
    assert {event.verdict for event in events} == {"talk"}
    assert english.samples_received - before < 10 * 30 * RATE
    assert listener.under_way is None


def test_a_live_listener_tells_of_speech_under_way_and_answers_later(english):
    wait_until(lambda: english.ready)
    listener, microphone = Listener(english, WORDS, blocking=False), recording(1.0, "play orange blue", 1.0)
    middle, nothing = round(1.4 * RATE), np.zeros(0, np.float32)
    feed(listener, microphone[:RATE])
    assert (listener.speaking, listener.under_way) == (False, None)
    feed(listener, microphone[RATE:middle], start=1.0)
    assert listener.speaking
    assert listener.under_way == pytest.approx(1.0, abs=0.1)
    events = feed(listener, microphone[middle:], start=1.4)
    wait_until(lambda: events.extend(listener.feed(nothing, nothing, len(microphone) / RATE)) or events)
    assert phrases(events) == ["play orange blue"]
    assert (listener.speaking, listener.under_way) == (False, None)


def test_a_live_listener_hears_on_after_a_call_that_took_many_questions_to_settle(english):
    words, nothing = game_vocabulary(load_language("en")), np.zeros(0, np.float32)
    microphone = recording(0.5, "play blue", 0.7, "nice weather today", 2.0, "my cards", 1.5)
    assert phrases(hear(english, microphone, words=words)) == ["play blue", "my cards"]
    listener = Listener(english, words, blocking=False)
    listener.may_go_on = {"play blue"}
    events, end = feed(listener, microphone), len(microphone) / RATE
    wait_until(lambda: events.extend(listener.feed(nothing, nothing, end)) or "my cards" in phrases(events))
    assert phrases(events) == ["play blue", "my cards"]


def test_dutch_tells_speel_from_geel_and_pauze_from_paars():
    calls = ["speel geel", "speel paars", "pauze", "draai rood blauw"]
    others = ["speel rood", "speel blauw", "draai rood", "geel", "paars"]
    words = Vocabulary("nl", {phrase: phrase for phrase in calls + others}, ("speel", "draai"))
    parts = [part for text in [*calls, "speel geen rood", "rood is bijna leeg"] for part in (1.2, text)]
    with Recogniser(whisper_model("nl")) as recogniser:
        assert phrases(hear(recogniser, recording(*parts, lang="nl"), words=words)) == calls


def test_a_language_that_the_speller_never_learnt_is_heard():
    words = Vocabulary("es", {phrase: phrase for phrase in ("mis cartas", "una pausa", "otra vez")})
    parts = [1.0, say("mis cartas", "es", "es+m3"), 1.5, say("tengo mucha hambre", "es", "es+m3")]
    with Recogniser(replace(whisper_model("en"), language="es")) as recogniser:
        events = hear(recogniser, recording(*parts), words=words)
    assert [e.verdict for e in events if isinstance(e, Utterance)] == ["phrase", "talk"]
    assert phrases(events) == ["mis cartas"]
