"""The small engine's second look, at a voice that the speller can hardly follow."""

import numpy as np
import pytest

from kites_voice.hearing.engines.whisper.blurred import of_both
from kites_voice.hearing.engines.whisper.engine import spelt, whisper_engine
from kites_voice.hearing.engines.whisper.matching import margins_of
from kites_voice.hearing.letters import ALPHABET
from kites_voice.hearing.types import Reading
from kites_voice.language import load_language
from kites_voice.session.vocabulary import game_vocabulary
from tests.hearing.scenes import muffle_speller, read, with_own
from tests.speech import whisper_model

OWN = ("what a lovely evening", "read the timers again")
WORDS = with_own(game_vocabulary(load_language("en")), *OWN)
pytestmark = pytest.mark.xdist_group("blurred")


@pytest.fixture(scope="module")
def engine():
    return whisper_engine(whisper_model("en"))


@pytest.fixture
def spellings(engine, monkeypatch):
    engine.listen_for(WORDS)
    return muffle_speller(monkeypatch, 1100)


@pytest.mark.parametrize("phrase", OWN)
def test_a_long_phrase_that_shorter_ones_crowd_out_is_heard_as_a_guess(engine, spellings, phrase):
    reading = read(engine, phrase)
    assert spelt(spellings[0], WORDS)[0].words != phrase
    assert (reading.words, reading.verdict, reading.guessed) == (phrase, "phrase", True)


@pytest.mark.parametrize(
    "talk", ["what a lonely island", "read the title aloud", "take a bigger plate", "bring the children"]
)
def test_talk_that_is_as_blurred_is_not_obeyed(engine, spellings, talk):
    assert read(engine, talk).verdict != "phrase"


def test_a_guess_that_another_meaning_fits_as_well_is_not_obeyed(engine, spellings):
    engine.listen_for(with_own(WORDS, "read the timmers again"))
    assert read(engine, "read the timers again").verdict != "phrase"


@pytest.mark.parametrize(
    ("first", "verdict"), [("", "phrase"), ("flip red and blue", "phrase"), ("play red purple", "unclear")]
)
def test_a_second_look_that_contradicts_the_first_is_asked_about(first, verdict):
    both = of_both(Reading(first, "unclear"), Reading("play red blue", "phrase", guessed=True), WORDS)
    assert (both.words, both.verdict) == ("play red blue", verdict)


def test_phrases_of_unlike_lengths_each_get_their_own_margin():
    said = [ALPHABET.index(sign) for sign in "_r_e_d_"]
    chances = np.where(np.eye(len(ALPHABET))[said], 0, -5).astype(np.float32)
    margins = margins_of(("red", "bred", "красный", "fled", "ret"), chances)
    assert margins == pytest.approx({"red": 0, "bred": -5, "fled": -10, "ret": -5}, abs=0.1)
    assert margins_of(("fled",), chances, forgiven=2) == pytest.approx({"fled": -2}, abs=0.1)
    assert margins_of((), chances) == {}
