"""Vosk's own English and Dutch models. Without them these skip, unless KITES_VOICE_TEST_VOSK is set."""

import os

import pytest

from kites_voice.hearing import ModelError, Recogniser, Vocabulary, choose_model
from kites_voice.language import Phrasebook, load_language
from kites_voice.session.exam import exam_texts
from tests.hearing.scenes import hear, phrases, recording
from tests.speech import MODEL_FOLDER

SPEECH = {
    "en": {
        "play red blue": "play red blue",
        "i'm playing yellow": "play yellow",
        "the pile has twenty three": "the pile has 23",
        "no": "no",
        "don't play red": None,
        "played red": None,
    },
    "nl": {
        "speel rood blauw": "play red blue",
        "ik speel oranje": "play orange",
        "de stapel heeft er drieëntwintig": "the pile has 23",
        "rood is driekwart": "red is three quarters",
        "speel geen rood": None,
        "ik speel straks rood": None,
    },
}


@pytest.fixture(scope="module", params=list(SPEECH))
def vosk(request):
    try:
        model = choose_model(
            Vocabulary(request.param, {}),
            engine="vosk",
            path=None,
            folders=[MODEL_FOLDER],
            self_test=dict,
            progress=print,
            download=False,
        )
    except ModelError as error:
        give_up = pytest.fail if os.environ.get("KITES_VOICE_TEST_VOSK") else pytest.skip
        give_up(f"{error.detail} is not installed in {MODEL_FOLDER}")
    with Recogniser(model) as recogniser:
        yield recogniser


def game_and_menu(code):
    return [words for words, _ in exam_texts(Phrasebook(load_language(code)))]


def meanings(vosk, words, text):
    microphone = recording(0.5, text, 0.5, lang=words.language)
    return [words.meaning(phrase) for phrase in phrases(hear(vosk, microphone, words=words))]


@pytest.mark.parametrize("code", list(SPEECH))
def test_these_sentences_mean_what_is_asked_of_vosk(code):
    game, _ = game_and_menu(code)
    assert {text: game.meaning(text) for text in SPEECH[code]} == SPEECH[code]


def test_it_has_the_words_of_every_phrase_in_the_game_and_the_menu(vosk):
    texts = [phrase for words in game_and_menu(vosk.model.language) for phrase in words.phrases]
    assert vosk.unknown_words(set(" ".join(texts).split())).result() == set()


def test_it_obeys_calls_and_not_their_near_misses(vosk):
    game, _ = game_and_menu(vosk.model.language)
    meant = {text: [meaning] if meaning else [] for text, meaning in SPEECH[game.language].items()}
    assert {text: meanings(vosk, game, text) for text in meant} == meant


def test_it_hears_numbers_that_sound_like_other_words(vosk):
    _, menu = game_and_menu(vosk.model.language)
    numbers = load_language(menu.language).words["numbers"]
    assert [meanings(vosk, menu, numbers[number]) for number in (1, 2, 4)] == [["1"], ["2"], ["4"]]
