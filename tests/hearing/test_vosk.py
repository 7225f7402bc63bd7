"""The real Vosk engine. Only its Korean model can be fetched everywhere."""

from dataclasses import replace

import pytest

from kites_voice.hearing import Model, ModelError, Recogniser, Vocabulary, choose_model
from kites_voice.hearing.models import catalogue
from kites_voice.language import load_language
from kites_voice.session.vocabulary import game_vocabulary
from tests.hearing.scenes import hear, phrases, recording
from tests.speech import MODEL_FOLDER, korean_model, say, whisper_model

KOREAN = Vocabulary(
    "ko", {"레드": "red", "오렌지": "orange", "노란색": "yellow", "정지": "pause"}, decoys=("점수",)
)


def test_vosk_hears_phrases_and_passes_over_decoys_and_words_that_it_lacks():
    words = replace(KOREAN, phrases={**KOREAN.phrases, "zzyzx": "name"})
    microphone = recording(0.5, "오렌지", 1.2, "점수", 1.2, "정지", 1.2, "노란색 점수", lang="ko")
    with Recogniser(Model("vosk", "ko", korean_model())) as recogniser:
        assert phrases(hear(recogniser, microphone, words=words)) == ["오렌지", "정지"]
        assert phrases(hear(recogniser, microphone, words=Vocabulary("ko", {}))) == []
        assert recogniser.losses == 0


@pytest.fixture
def choose(tmp_path, monkeypatch):
    """`--engine auto` with both engines present."""
    korean = replace(catalogue.SOURCES[0], name=korean_model().name, languages=("ko",))
    monkeypatch.setattr(catalogue, "SOURCES", (korean, *catalogue.SOURCES))
    folders = [tmp_path, korean_model().parent, whisper_model("ko").path.parent]
    return lambda words, self_test: (
        choose_model(
            words, engine="auto", path=None, folders=folders, self_test=self_test, progress=print
        ).engine
    )


def spoken_calls():
    return {text: say(text, "ko") for text in KOREAN.phrases}


def test_vosk_is_preferred_despite_an_unknown_name_and_is_tested_only_once(choose):
    words = replace(KOREAN, phrases={**KOREAN.phrases, "zzyzx": "name"})
    assert choose(words, spoken_calls) == "vosk"
    assert choose(words, lambda: pytest.fail("tested again")) == "vosk"


def test_whisper_takes_over_when_vosk_fails_its_self_test(choose):
    assert choose(KOREAN, lambda: {text: say("점수", "ko") for text in KOREAN.phrases}) == "whisper"
    assert choose(KOREAN, spoken_calls) == "whisper"


def test_whisper_takes_over_when_vosk_lacks_a_word_of_a_card_call(choose):
    words = replace(KOREAN, phrases={**KOREAN.phrases, "zzyzx 레드": "play red"}, call_words=("zzyzx",))
    assert choose(words, spoken_calls) == "whisper"


@pytest.mark.parametrize(
    ("lang", "call", "talk"),
    [("en", "play red blue", "don't play red"), ("nl", "speel rood blauw", "speel geen rood")],
)
def test_vosks_own_english_and_dutch_models(lang, call, talk):
    words = game_vocabulary(load_language(lang))
    try:
        model = choose_model(
            words,
            engine="vosk",
            path=None,
            folders=[MODEL_FOLDER],
            self_test=dict,
            progress=print,
            download=False,
        )
    except ModelError as error:
        pytest.skip(f"{error.detail} is not installed in {MODEL_FOLDER}")
    with Recogniser(model) as recogniser:
        assert phrases(hear(recogniser, recording(0.5, call, 1.5, talk, lang=lang), words=words)) == [call]
