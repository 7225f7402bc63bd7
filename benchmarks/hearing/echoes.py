"""Hearing while the game itself makes sound: echo, talking over it, and the airplane."""

from collections.abc import Iterator

import numpy as np

from benchmarks.hearing import game_sound
from benchmarks.hearing.material import Clip, commands, table_talk, vocabulary
from benchmarks.hearing.rooms import HISS, reverberate, rms
from benchmarks.hearing.scoring import Row, listen, new_listener, obeyed, outcome, shares
from kites_voice.hearing import RATE, DoubleClap, Recogniser, Slip

LEVEL = 0.03
"""The average amplitude of both the players and the echo."""
SLOT = 5
"""Seconds from one player's start to the next."""
CLIPS_PER_ROOM = 15


def _hiss(seconds: float, rng: np.random.Generator) -> np.ndarray:
    return (3 * HISS * LEVEL * rng.standard_normal(round(seconds * RATE))).astype(np.float32)


def _add(recording: np.ndarray, sounds: list[np.ndarray], rng: np.random.Generator) -> None:
    """One sound in each slot but the first, from a seat in the room."""
    for slot, samples in enumerate(sounds, 1):
        heard = reverberate(samples, int(rng.integers(16)))[: SLOT * RATE]
        recording[slot * SLOT * RATE :][: len(heard)] += heard


def _rooms(clips: list[Clip], played_for, rng: np.random.Generator) -> Iterator[tuple]:
    for first in range(0, len(clips), CLIPS_PER_ROOM):
        some = clips[first : first + CLIPS_PER_ROOM]
        seconds = SLOT * (len(some) + 1)
        played = played_for(seconds)
        microphone = _hiss(seconds, rng) + game_sound.echo(played, LEVEL, rng)
        _add(microphone, [clip.samples * LEVEL / rms(clip.samples[clip.samples != 0]) for clip in some], rng)
        yield some, microphone, played


def _all_sound(language: str, seconds: float, rng: np.random.Generator) -> np.ndarray:
    return game_sound.voice(language, seconds, rng, (0.2, 1.5)) + game_sound.tones(seconds, rng)


def talking_over(recogniser: Recogniser, language: str, split: str, count: int) -> Iterator[Row]:
    """The game neither ducks nor pauses here, as with a name or a warning."""
    rng, words = np.random.default_rng(1), vocabulary(language)
    for name, played_for in {
        "voice": lambda seconds: game_sound.voice(language, seconds, rng, (0.05, 0.2)),
        "tones": lambda seconds: game_sound.tones(seconds, rng),
    }.items():
        outcomes = []
        for clips, microphone, played in _rooms(commands(language, split, count), played_for, rng):
            found = obeyed(listen(new_listener(recogniser, words), microphone, played), words)
            for slot, clip in enumerate(clips, 1):
                heard = [words.meaning(u.words) for u in found if (u.start + 1) // SLOT == slot]
                outcomes.append(outcome(heard, clip.meaning))
        yield f"Calls over the game's {name}", shares(outcomes)


def own_echo(recogniser: Recogniser, language: str, minutes: int) -> Iterator[Row]:
    """Every minute the loudspeaker jumps to another place and delay."""
    rng = np.random.default_rng(2)
    played = [_all_sound(language, 60, rng) for _ in range(minutes)]
    microphone = np.concatenate([game_sound.echo(minute, LEVEL, rng) + _hiss(60, rng) for minute in played])
    words = vocabulary(language, bare=True)
    events = listen(new_listener(recogniser, words), microphone, np.concatenate(played))
    claps = sum(isinstance(event, DoubleClap) for _, event in events)
    yield f"Commands, double claps from {minutes} min of echo", f"{len(obeyed(events, words))}, {claps}"


def airplane(recogniser: Recogniser, language: str, split: str, count: int) -> Iterator[Row]:
    rng = np.random.default_rng(3)

    def closed(microphone: np.ndarray, played: np.ndarray, kind: type) -> list[float]:
        listener = new_listener(recogniser, vocabulary(language))
        listener.gate = "closed"
        return [now for now, event in listen(listener, microphone, played) if isinstance(event, kind)]

    warned = 0
    speakers = table_talk(language, split)[:count]
    for clips, microphone, played in _rooms(
        speakers, lambda seconds: _all_sound(language, seconds, rng), rng
    ):
        times = closed(microphone, played, Slip)
        warned += sum(any(0 <= now - slot * SLOT <= 1 for now in times) for slot in range(1, len(clips) + 1))
    yield "Airplane: speakers warned within 1 s", f"{warned} of {len(speakers)}"

    def with_noises(kinds: list[str]) -> tuple[np.ndarray, np.ndarray]:
        seconds = SLOT * (len(kinds) + 1)
        played = _all_sound(language, seconds, rng)
        microphone = _hiss(seconds, rng) + game_sound.echo(played, LEVEL, rng)
        _add(microphone, [game_sound.noise(kind, rng) * rng.uniform(0.3, 0.8) for kind in kinds], rng)
        return microphone, played

    noisy = with_noises(["knock", "cough", "shuffle"] * 20)
    false = f"{len(closed(*noisy, Slip))}, {len(closed(*noisy, DoubleClap))}"
    yield "Airplane: false warnings, double claps in 5 min of echo and noises", false
    yield (
        "Double claps found over echo",
        f"{len(closed(*with_noises(['double clap'] * 20), DoubleClap))} of 20",
    )
