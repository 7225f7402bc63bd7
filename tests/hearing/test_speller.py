"""The trained network belongs to one model, and to the languages that it learnt."""

import shutil

import numpy as np
from kites_voice.hearing.whisper.speller_network import FINGERPRINT, WEIGHTS, load_trained
from kites_voice.hearing.whisper.weights import Weights

from tests.speech import whisper_model


def test_it_is_under_two_megabytes():
    assert WEIGHTS.stat().st_size < 2_000_000


def test_it_is_used_only_for_its_own_languages():
    whisper = Weights(whisper_model("en").path / "model.bin")
    assert [code for code in ("en", "nl", "es") if load_trained(whisper, code)] == ["en", "nl"]


def test_it_is_not_laid_over_another_whisper_of_the_same_size(tmp_path):
    path = shutil.copyfile(whisper_model("en").path / "model.bin", tmp_path / "model.bin")
    tensor = Weights(path).get(FINGERPRINT)
    path.write_bytes(path.read_bytes().replace(tensor.tobytes(), np.flip(tensor).tobytes()))
    assert load_trained(Weights(path), "en") is None
