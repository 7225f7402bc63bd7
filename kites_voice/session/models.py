"""Finds the speech model that the settings ask for."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, cast

import soxr

from kites_voice import hearing, sound
from kites_voice.language import Phrasebook, card_call
from kites_voice.modes import Host, describe_cause
from kites_voice.rules import KITES

from .room import Samples
from .vocabulary import game_scopes, vocabulary

SELF_TEST_RATE = 150
"""Words a minute: a person's speed, not the game's."""


@dataclass(frozen=True)
class ModelFinder:
    folders: Sequence[Path]
    download: bool = True
    retry: bool = False

    def find(self, host: Host, progress: Callable[[float], None]) -> hearing.Model:
        """Raises ModelError. It may download for minutes."""
        settings, phrasebook = host.settings, host.phrasebook
        engine = settings.engine if settings.engine in ("vosk", "whisper") else "auto"
        return hearing.choose_model(
            vocabulary(phrasebook, game_scopes(bare=False)),
            engine=cast(Literal["auto", "vosk", "whisper"], engine),
            path=Path(settings.model).expanduser() if settings.model else None,
            folders=self.folders,
            self_test=lambda: _synthesised_calls(phrasebook),
            progress=progress,
            download=self.download,
            retry=self.retry,
        )


def describe_model_problem(error: hearing.ModelError, host: Host) -> str:
    return describe_cause(f"model_{error.reason}", {"value": error.detail[-60:]}, host.language)


def _synthesised_calls(phrasebook: Phrasebook) -> dict[str, Samples]:
    texts = [phrasebook.wording(card_call(kite.colours)) for kite in KITES]
    code = phrasebook.language.code
    with closing(
        sound.SynthesisedVoice(code, words_per_minute=SELF_TEST_RATE, cache=None, blocking=True)
    ) as voice:
        calls = {text: voice.samples(text) for text in texts}
        spoken = {text: samples for text, samples in calls.items() if samples is not None and voice.audible}
    return {text: soxr.resample(samples, sound.RATE, hearing.RATE) for text, samples in spoken.items()}
