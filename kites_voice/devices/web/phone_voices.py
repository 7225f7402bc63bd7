"""The phones' voices: one speech process for each language, which is not the table's."""

from concurrent.futures import Future
from pathlib import Path

from kites_voice.session.loading import in_background
from kites_voice.sound import SynthesisedVoice
from kites_voice.sound.voices.synthesised import working_voice

MEMORY_BYTES = 6_000_000
"""Two minutes of speech. The rest is read from disk."""
ANY_SPEED = 220


class PhoneVoices:
    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self._firsts: dict[str, Future[SynthesisedVoice]] = {}

    def start(self, language: str) -> bool:
        """Whether it has finished starting, with or without success."""
        if language not in self._firsts:
            self._firsts[language] = in_background(lambda: self._start(language))
        return self._firsts[language].done()

    def _start(self, language: str) -> SynthesisedVoice:
        return working_voice(
            lambda synthesiser: SynthesisedVoice(
                language,
                words_per_minute=ANY_SPEED,
                cache=self._cache,
                blocking=False,
                synthesiser=synthesiser,
                memory_bytes=MEMORY_BYTES,
            )
        )

    def voice(self, language: str, words_per_minute: int) -> SynthesisedVoice:
        """Once it has started. Raises VoiceError if this computer cannot speak the language."""
        return self._firsts[language].result().twin(words_per_minute)

    def close(self) -> None:
        for first in self._firsts.values():
            first.add_done_callback(lambda done: None if done.exception() else done.result().close())
