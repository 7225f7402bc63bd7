"""What the small engine makes of a match, with the game's own wordings."""

import numpy as np
import pytest

from kites_voice.hearing.engines.whisper import verdict
from kites_voice.hearing.engines.whisper.matching import Match, Proof, free_words
from kites_voice.hearing.grammar import TALK, walk
from kites_voice.hearing.letters import ALPHABET
from kites_voice.language import load_language
from kites_voice.session.vocabulary import game_vocabulary


@pytest.fixture(scope="module")
def words():
    return {code: game_vocabulary(load_language(code)) for code in ("en", "nl")}


def decide(vocabulary, text, margin):
    match = Match(text, vocabulary.meaning(text), margin, blur=5)
    return verdict.decide(verdict.shortlist([match], vocabulary), vocabulary, verdict.SPELLER).verdict


def test_a_plain_phrase_may_be_heard_less_well_than_a_far_fetched_wording(words):
    texts = ("whose turn is it", "who's it on now")
    assert [decide(words["en"], text, 0) for text in texts] == ["phrase", "phrase"]
    assert [decide(words["en"], text, -11) for text in texts] == ["phrase", "talk"]


def test_words_that_were_hardly_heard_do_not_make_talk_of_a_call(words):
    def read(text, margin):
        match = Match(text, words["en"].meaning(text) or TALK, margin, blur=5)
        return verdict.decide([match], words["en"], verdict.SPELLER)

    call = read("play red", -1)
    heard, bent = read("don't play red", -2), read("don't play red", -8)
    assert heard.known_talk and bent.known_talk
    assert heard.is_talk_round(call) and not bent.is_talk_round(call)


def proofread(vocabulary, *candidates):
    matches = [
        Match(text, vocabulary.meaning(text), margin, blur=3, proof=p) for text, margin, p in candidates
    ]
    reading = verdict.decide(verdict.shortlist(matches, vocabulary), vocabulary, verdict.PROOFREAD)
    return reading.words if reading.verdict == "phrase" else None


def test_a_badly_spelt_word_is_obeyed_only_if_the_decoder_hears_it_too(words):
    assert proofread(words["en"], ("help", -5, Proof(-1.5, 2, -9))) == "help"
    assert proofread(words["en"], ("help", -5, Proof(-14, 2, -9))) is None


def test_the_decoder_settles_what_the_speller_cannot(words):
    likely, unlikely = Proof(-1, 2, -9), Proof(-8, 2, -9)
    assert proofread(words["en"], ("stop", -1, likely), ("start", -1, unlikely)) == "stop"
    assert proofread(words["en"], ("stop", -1, unlikely), ("start", -1, likely)) == "start"


def test_a_wording_loses_nothing_for_being_one_that_the_decoder_seldom_writes(words):
    rare, common = ("fix white", -3, Proof(-10, 3, -24)), ("it's white", -3, Proof(-4, 4, -12))
    assert proofread(words["en"], rare, common) == "fix white"


def test_a_long_phrase_that_neither_speller_nor_decoder_heard_needs_higher_odds(words):
    def read(chance, prior):
        text = "we hebben gewonnen"
        match = Match(text, words["nl"].meaning(text), -18, blur=20, proof=Proof(chance, 5, prior))
        odds = verdict.weighed(verdict.PROOFREAD, verdict.evidence(match, verdict.LONG_LEAD, words["nl"]))
        assert verdict.OBEY < odds < verdict.OBEY + verdict.UNHEARD
        return verdict.decide([match], words["nl"], verdict.PROOFREAD).verdict

    assert read(chance=-13, prior=-20) == "unclear"
    assert read(chance=-22, prior=-34) == "phrase"


def test_nonsense_that_the_grammar_allows_gains_nothing_by_being_rare(words):
    def odds(prior):
        match = Match("okay stop now", "stop", -5, surprise=12)
        return verdict.evidence(verdict.with_proof(match, Proof(-6, 4, prior), words["en"]), 5, words["en"])

    assert odds(-40) == odds(-20) != odds(-10)


def test_noise_gains_nothing_by_being_read_as_one_word_over_and_over(words):
    assert [decide(words["en"], text, -20) for text in ("stop stop", "stop " * 4 + "stop")] == [
        "talk",
        "talk",
    ]


@pytest.mark.parametrize("text", ["undo undo", "stop stop", "pause pause"])
def test_a_word_said_twice_in_a_hurry_may_be_heard_less_well(words, text):
    assert proofread(words["en"], (text, -4, Proof(-8, 4, -17))) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [("play red and", "unclear"), ("i'm playing", "unclear"), ("shall i flip", "talk"), ("played", "talk")],
)
def test_half_a_call_is_asked_about_and_half_a_remark_is_not(words, text, expected):
    assert decide(words["en"], text, 0) == expected


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "use a single for white"),
        ("en", "i drew the storm"),
        ("en", "play red then i'll do blue"),
        ("nl", "gebruik een enkele voor wit"),
        ("nl", "ik trok een storm"),
        ("nl", "start nog maar niet"),
    ],
)
def test_advice_and_news_are_listened_for_as_talk(words, code, text):
    grammar = words[code].wordings
    assert grammar.meaning(walk(grammar, text.split())) == TALK


@pytest.mark.parametrize(("margin", "judged", "guessed"), [(-4.8, 0, False), (-4.8, -2, True), (-9, 0, True)])
def test_a_doubtful_word_is_a_guess_unless_both_engines_would_take_it(words, margin, judged, guessed):
    match = Match("pause", "pause", margin, blur=1.5, judged=judged, proof=Proof(-4, 2, -9))
    reading = verdict.decide([match], words["en"], verdict.WITH_JUDGE)
    assert (reading.verdict, reading.guessed) == ("phrase", guessed)


def test_a_lone_word_must_be_clearer_than_it_takes_to_be_obeyed_or_it_is_a_guess(words):
    readings = [
        verdict.decide([Match("repeat", "repeat", margin, blur=3.0)], words["en"], verdict.SPELLER)
        for margin in (0, -6)
    ]
    assert [(each.verdict, each.guessed) for each in readings] == [("phrase", False), ("phrase", True)]


@pytest.mark.parametrize(("chance", "heard"), [(0.3, ["red", "t"]), (0.9, ["redt"])])
def test_a_faint_letter_after_a_gap_is_another_word(chance, heard):
    chances = np.full((20, len(ALPHABET)), -9.0, np.float32)
    chances[range(20), [ALPHABET.index(sign) for sign in "red" + "_" * 16 + "t"]] = [0] * 19 + [
        np.log(chance)
    ]
    assert [word.text for word in free_words(chances)] == heard


@pytest.mark.parametrize(
    ("text", "margin", "expected"),
    [
        ("look ah the timers", -1.5, "unclear"),
        ("look ah the timers", 0, "phrase"),
        ("uh how are the timers", -1.5, "phrase"),
        ("play red um blue", -1.5, "phrase"),
    ],
)
def test_a_word_of_a_remark_is_not_passed_off_as_a_hesitation(words, text, margin, expected):
    match = Match(text, words["en"].meaning(text), margin, blur=2)
    assert verdict.decide([match], words["en"], verdict.SPELLER).verdict == expected
