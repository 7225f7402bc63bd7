"""The game's real voice: one listener's speed and fragments, rendered by a studio."""

from collections import deque
from collections.abc import Callable, Iterable
from copy import copy
from pathlib import Path
from typing import Self

from kites_voice.base.samples import Samples

from .fragments import speakable
from .speech_cache import MEMORY_BYTES, Rendering, SpeechCache
from .studio import PACKAGED_ESPEAK, SYSTEM, Order, Studio, Synthesiser
from .voice import VoiceError, silence_for

MAX_PREPARED = 4000


class SynthesisedVoice:
    """With `blocking`, `samples` waits and `failed` stays false, so that a run on files is repeatable."""

    def __init__(
        self,
        language: str,
        *,
        name: str = "",
        words_per_minute: int,
        cache: Path | None,
        blocking: bool,
        synthesiser: Synthesiser = SYSTEM,
        memory_bytes: int = MEMORY_BYTES,
    ) -> None:
        source = language if synthesiser is SYSTEM else f"{language} {synthesiser.script}"
        self._blocking = blocking
        self._studio = Studio(language, synthesiser, SpeechCache(cache, memory_bytes))
        self._begin(Rendering("", source, name, words_per_minute))

    def _begin(self, setting: Rendering) -> None:
        self._order = Order(setting)
        self._earlier_settings: deque[Rendering] = deque(maxlen=4)
        self._prepared: dict[str, None] = {}
        self._closed = False
        with self._studio.changed:
            self._studio.orders.append(self._order)

    def twin(self, words_per_minute: int) -> Self:
        """For another listener. It shares the process and the cache, which last until all are closed."""
        twin = copy(self)
        twin._begin(self._order.setting._replace(words_per_minute=words_per_minute))
        return twin

    @property
    def audible(self) -> bool:
        return self._studio.problem is None

    @property
    def failed(self) -> bool:
        return self._studio.failed and not (self._blocking or self._closed)

    def choices(self) -> list[str]:
        """The names of the voices for this language, the default first."""
        studio = self._studio
        with studio.changed:
            studio.changed.wait_for(lambda: studio.voices or studio.problem or self._closed)
        if studio.problem:
            raise studio.problem
        return list(studio.voices)

    def change(self, *, name: str | None = None, words_per_minute: int | None = None) -> None:
        """A name that is not among the choices gives the default voice."""
        with self._studio.changed:
            order, old = self._order, self._order.setting
            order.setting = Rendering(
                "", old.language, old.name if name is None else name, words_per_minute or old.words_per_minute
            )
            if order.setting != old:
                self._earlier_settings.appendleft(old)
                order.ahead = dict(self._prepared)
                self._studio.changed.notify_all()

    def prepare(self, fragments: Iterable[str]) -> None:
        texts = dict.fromkeys(map(speakable, fragments))
        with self._studio.changed:
            self._order.ahead |= texts
            self._prepared = dict.fromkeys(list(self._prepared | texts)[:MAX_PREPARED])
            self._studio.changed.notify_all()

    def put_off(self) -> None:
        """What was asked for so far gives way to what is asked for next."""
        with self._studio.changed:
            order = self._order
            order.ahead, order.urgent = order.urgent | order.ahead, {}

    def samples(self, fragment: str) -> Samples | None:
        text, studio, order = speakable(fragment), self._studio, self._order
        with studio.changed:
            while self.audible and not self._closed:
                if (ready := studio.cache.get(order.setting._replace(text=text))) is not None:
                    return ready
                order.urgent[text] = None
                studio.changed.notify_all()
                if not self._blocking:
                    return self._earlier_rendering(text)
                studio.changed.wait()
        return silence_for(fragment, order.setting.words_per_minute)

    def close(self) -> None:
        self._closed = True
        self._studio.withdraw(self._order)

    def _earlier_rendering(self, text: str) -> Samples | None:
        found = (self._studio.cache.get(setting._replace(text=text)) for setting in self._earlier_settings)
        return next((samples for samples in found if samples is not None), None)


def working_voice(voice_of: Callable[[Synthesiser], SynthesisedVoice]) -> SynthesisedVoice:
    """The system's, or else the packaged espeak-ng's. Waits for it, and raises the system's VoiceError."""
    problems = []
    for synthesiser in (SYSTEM, PACKAGED_ESPEAK):
        voice = voice_of(synthesiser)
        try:
            voice.choices()
            return voice
        except VoiceError as error:
            problems.append(error)
            voice.close()
    raise problems[0]
