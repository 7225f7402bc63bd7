import pytest

from kites_voice.hearing import Recogniser
from tests.speech import whisper_model


@pytest.fixture(scope="session")
def english():
    with Recogniser(whisper_model("en")) as recogniser:
        yield recogniser
