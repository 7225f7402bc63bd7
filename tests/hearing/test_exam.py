"""The exam that `--engine auto` holds Vosk to, sat by the engines that run everywhere."""

import socket
from dataclasses import replace
from functools import cache
from itertools import permutations, product

import pytest

from kites_voice.hearing import RATE, Vocabulary, choose_model
from kites_voice.hearing.models import catalogue
from kites_voice.hearing.models.exam import FEWEST_CLIPS, Paper, sit
from kites_voice.hearing.models.notes import Notes
from kites_voice.language import Phrasebook, load_language
from kites_voice.session.exam import exam_clips, exam_texts
from kites_voice.session.vocabulary import game_vocabulary
from tests.hearing.scenes import WORDS
from tests.speech import korean_model, say, whisper_model

pytestmark = pytest.mark.xdist_group("korean")

COLOURS = ["레드", "노란색", "보라색", "하얀색"]
COMMANDS = [
    *COLOURS,
    "정지",
    "도움말",
    "게임",
    "연습",
    *(f"카드 {a} {b}" for a, b in permutations(COLOURS, 2)),
]
DECOYS = ("점수", "반드시", "여섯", "여덟", "같이")
TALK = [*DECOYS, *map(" ".join, [*permutations(DECOYS, 2), *product(DECOYS, COLOURS)])]
KOREAN = Vocabulary("ko", {text: text for text in COMMANDS}, call_words=("카드",), decoys=DECOYS)


@cache
def korean_clips():
    return {text: say(text, "ko") for text in [*COMMANDS, *TALK]}


def not_again():
    pytest.fail("examined again")


@pytest.fixture
def choose(tmp_path, monkeypatch):
    """`--engine auto`, with both engines present or, offline, with Vosk alone."""
    korean = replace(catalogue.SOURCES[0], name=korean_model().name, languages=("ko",))
    monkeypatch.setattr(catalogue, "SOURCES", (korean, *catalogue.SOURCES))
    small = whisper_model("ko").path.parent

    def choose(self_test, words=KOREAN, offline=False):
        folders = [tmp_path, korean_model().parent, *([] if offline else [small])]
        options = {"engine": "auto", "path": None, "folders": folders, "progress": print}
        return choose_model(words, self_test=self_test, **options).engine

    with socket.socket() as nobody:
        nobody.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{nobody.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield choose


@pytest.mark.slow
def test_no_synthesiser_is_a_fail_that_is_not_remembered_and_a_pass_is(choose):
    words = replace(KOREAN, phrases={**KOREAN.phrases, "zzyzx": "a name that the model lacks"})
    unspoken = Phrasebook(load_language("zz"))
    assert [paper.clips for paper in exam_clips(unspoken)] == [{}, {}]
    assert choose(lambda: [Paper(words, {})], words) == "whisper"
    assert choose(korean_clips, words) == "vosk"
    assert choose(not_again, words) == "vosk"


@pytest.mark.slow
def test_missing_commands_is_a_fail_that_is_remembered(choose):
    assert choose(lambda: korean_clips() | dict.fromkeys(COMMANDS[:3], say("점수", "ko"))) == "whisper"
    assert choose(not_again) == "whisper"


@pytest.mark.slow
def test_a_pass_of_the_older_exam_is_void_yet_a_player_with_only_vosk_can_play_offline(choose, tmp_path):
    Notes(tmp_path).set(f"self-test ko {korean_model().resolve()}", "passed")
    assert choose(dict) == "whisper"
    assert choose(dict, offline=True) == "vosk"


@pytest.mark.slow
def test_whisper_takes_over_when_vosk_lacks_a_word_of_a_card_call(choose):
    words = replace(KOREAN, phrases={**KOREAN.phrases, "카드 zzyzx": "play red"})
    assert choose(not_again, words) == "whisper"


@pytest.mark.slow
def test_lacking_a_menu_word_is_a_fail_but_does_not_stop_an_offline_player(choose):
    menu = Vocabulary("ko", {"zzyzx": "practice", "게임": "game"}, answers=("zzyzx", "게임"))
    assert choose(lambda: [Paper(KOREAN, korean_clips()), Paper(menu, {})]) == "whisper"
    assert choose(not_again, offline=True) == "vosk"


@cache
def english_clips(remarks=26):
    talk = load_language("en").exam["talk"][-remarks:]
    return {text: say(text, "en") for text in [*talk, *WORDS.phrases]}


def test_the_small_engine_can_pass(english):
    words = replace(WORDS, grammar=game_vocabulary(load_language("en")).grammar)
    result = sit(english, words, lambda: english_clips(remarks=50))
    assert result.grade == "passed", result.reason


def test_obeying_one_remark_in_26_is_a_fail(english):
    remark, *_ = english_clips()
    result = sit(english, WORDS, lambda: english_clips() | {remark: english_clips()["play red"]})
    assert (result.grade, result.reason) == ("failed", f"obeyed {remark}")


@pytest.mark.parametrize(("commands", "remarks"), [(0, 0), (30, 29), (60, 0), (0, 60)])
def test_too_few_clips_are_a_fail(english, commands, remarks):
    words = Vocabulary("en", {f"command {number}": "pause" for number in range(commands)})
    texts = [*words.phrases, *(f"remark {number}" for number in range(remarks))]
    result = sit(english, words, lambda: dict.fromkeys(texts, say("pause", "en")))
    assert (result.grade, result.is_final) == ("failed", False)


@pytest.mark.parametrize("code", ["en", "nl"])
def test_every_sentence_of_the_exam_is_what_its_list_says_and_is_spoken(code):
    language = load_language(code)
    game, menu = exam_clips(Phrasebook(language))
    assert all(map(game.vocabulary.meaning, language.exam["wordings"]))
    assert [text for text in game.clips if not game.vocabulary.meaning(text)] == language.exam["talk"]
    assert all(map(menu.vocabulary.meaning, menu.clips))
    assert set(language.words["numbers"]) < set(menu.clips)
    assert all(0.1 < len(clip) / RATE < 5 for paper in (game, menu) for clip in paper.clips.values())


def test_a_groups_own_call_word_leaves_enough_of_the_exam():
    (game, texts), _ = exam_texts(Phrasebook(load_language("en"), call_word="kite"))
    assert game.meaning("kite red") and "kite red" in texts
    assert len(texts) >= FEWEST_CLIPS
