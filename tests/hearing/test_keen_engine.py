"""What keen hearing makes of a voice that the speller can hardly follow."""

import pytest

from kites_voice.hearing.engines.parakeet.engine import needs_judging
from kites_voice.hearing.engines.whisper.engine import spelt
from kites_voice.hearing.worker import load_engine
from kites_voice.language import load_language
from kites_voice.session.vocabulary import game_vocabulary
from tests.hearing.scenes import muffle_speller, read, with_own
from tests.speech import parakeet_model

WORDS = game_vocabulary(load_language("en"))
OWN = ("bring the chocolate", "quite a journey")
LISTENED_FOR = with_own(WORDS, *OWN)
pytestmark = [pytest.mark.large, pytest.mark.xdist_group("keen engine")]


@pytest.fixture(scope="module")
def engine():
    engine = load_engine(parakeet_model("en"))
    engine.listen_for(LISTENED_FOR)
    return engine


@pytest.fixture
def spellings(monkeypatch):
    return muffle_speller(monkeypatch, 700)


@pytest.mark.parametrize("phrase", OWN)
def test_a_phrase_that_the_speller_gives_up_on_is_heard(engine, spellings, phrase):
    reading = read(engine, phrase)
    assert phrase not in [match.words for match in spelt(spellings[0], LISTENED_FOR)]
    assert (reading.words, reading.verdict) == (phrase, "phrase")


@pytest.mark.parametrize("is_alone", [True, False])
def test_speech_that_fits_nothing_is_judged_only_if_it_stands_alone(is_alone):
    assert needs_judging([], LISTENED_FOR, is_alone=is_alone) == is_alone


@pytest.mark.parametrize("talk", ["bring the children", "quite a story", "don't play red", "I played blue"])
def test_talk_that_looks_like_a_phrase_is_not_obeyed(engine, spellings, talk):
    assert read(engine, talk).verdict != "phrase"
