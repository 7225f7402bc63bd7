import pytest

from kites_voice.session import started_recogniser
from tests.speech import MODEL_FOLDER, whisper_model

pytest.register_assert_rewrite("tests.table", "tests.team")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test reads or writes the real settings and history."""
    home = tmp_path / "home"
    monkeypatch.setenv("KITES_VOICE_HOME", str(home))
    monkeypatch.setenv("LANGUAGE", "en")
    return home


@pytest.fixture
def home_with_models(home):
    for language in ("en", "nl"):
        whisper_model(language)
    home.mkdir()
    (home / "models").symlink_to(MODEL_FOLDER, target_is_directory=True)
    return home


@pytest.fixture(scope="session")
def english():
    with started_recogniser(whisper_model("en")) as recogniser:
        yield recogniser


@pytest.fixture(scope="session")
def dutch():
    with started_recogniser(whisper_model("nl")) as recogniser:
        yield recogniser
