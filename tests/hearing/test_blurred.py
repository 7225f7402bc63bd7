"""The small engine's second look, at a voice that the speller can hardly follow."""

from dataclasses import replace

import numpy as np
import pytest

from kites_voice.hearing.engines.whisper.engine import spelt, whisper_engine
from kites_voice.hearing.engines.whisper.matching import margins_of
from kites_voice.hearing.letters import ALPHABET
from kites_voice.language import load_language
from kites_voice.session.vocabulary import game_vocabulary
from tests.hearing.scenes import muffle_speller, read
from tests.speech import whisper_model

STOCK = game_vocabulary(load_language("en"))
OWN = ("what a lovely evening", "read the timers again")
WORDS = replace(STOCK, phrases={**STOCK.phrases, **{phrase: phrase for phrase in OWN}})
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
    engine.listen_for(replace(WORDS, phrases={**WORDS.phrases, "read the timmers again": "another"}))
    assert read(engine, "read the timers again").verdict != "phrase"


def test_phrases_of_unlike_lengths_each_get_their_own_margin():
    said = [ALPHABET.index(sign) for sign in "_r_e_d_"]
    chances = np.where(np.eye(len(ALPHABET))[said], 0, -5).astype(np.float32)
    margins = margins_of(("red", "bred", "fled", "ret"), chances)
    assert margins == pytest.approx([0, -5, -10, -5], abs=0.1)
