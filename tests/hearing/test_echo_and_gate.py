"""The game's own sound, the airplane's gate, and claps."""

import numpy as np
import pytest
import soxr

from kites_voice import sound
from kites_voice.hearing import RATE, DoubleClap, Listener, Slip
from tests.hearing.scenes import WORDS, echo_of, feed, hear, muffled, phrases, recording
from tests.speech import say

GAME_SAYS = ["play red", "pause", "my cards", "flip orange blue", "undo", "play purple"]


def game_voice(gap: float) -> np.ndarray:
    lines = [np.pad(say(line, "en", "en-us"), (0, round(gap * RATE))) for line in GAME_SAYS]
    return np.concatenate(lines)


def game_tones() -> np.ndarray:
    names = ["accepted", "accepted", "step", "step", "refused", *(f"{colour}:3" for colour in sound.TONES)]
    sounds = [np.pad(sound.named_sound(name).mean(axis=1), (0, sound.RATE // 4)) for name in names]
    return soxr.resample(np.concatenate(sounds), sound.RATE, RATE)


def burst(decay: float, smoothing: int = 1) -> np.ndarray:
    """Bright and short like a clap; smoothed, it is dull like a knock."""
    time = np.arange(round(0.25 * RATE)) / RATE
    noise = np.convolve(
        np.random.default_rng(1).standard_normal(len(time)), np.hanning(smoothing + 2), "same"
    )
    return 0.6 * noise / np.abs(noise).max() * np.exp(-time / decay)


def closed(recogniser) -> Listener:
    listener = Listener(recogniser, WORDS, blocking=True)
    listener.gate = "closed"
    return listener


@pytest.mark.parametrize("delay", [0.0, 0.09, 0.25])
def test_the_game_never_obeys_its_own_echo(english, delay):
    played = game_voice(gap=1.0)
    assert phrases(hear(english, echo_of(played, delay), played)) == []


def test_that_echo_would_be_obeyed_if_it_were_not_the_games(english):
    assert len(phrases(hear(english, echo_of(game_voice(gap=1.0), 0.09)))) >= 4


def test_nor_does_it_when_headphones_are_unplugged_or_the_loudspeaker_moves(english):
    played = game_voice(gap=1.0)
    microphone = np.concatenate([recording(len(played) / RATE), echo_of(played, 0.05), echo_of(played, 0.2)])
    assert phrases(hear(english, microphone, np.tile(played, 3))) == []


@pytest.mark.parametrize("echo", [0, 1], ids=["headphones", "loudspeaker"])
@pytest.mark.parametrize("playing", [lambda: game_voice(gap=0.1), game_tones], ids=["voice", "tones"])
def test_a_call_over_the_games_sound_is_heard(english, playing, echo):
    microphone = recording(5.0, say("play yellow blue", "en", "en-us+f2"), 1.5)
    played = np.resize(playing(), len(microphone))
    assert phrases(hear(english, microphone + echo * echo_of(played, 0.08), played)) == ["play yellow blue"]


@pytest.mark.parametrize("start", [3.0, 4.6])
def test_a_loud_call_over_the_games_voice_is_not_taken_for_a_moved_loudspeaker(english, start):
    call = 3 * muffled(say("play yellow blue", "en", "en-us+f2"), 2000)
    microphone = recording(start, call, 1.5)
    played = np.resize(game_voice(gap=0.1), len(microphone))
    # The two devices' clocks differ, so a little of the echo is always left.
    echo = soxr.resample(echo_of(played, 0.08), RATE, RATE * (1 + 30e-6))[: len(played)]
    assert phrases(hear(english, microphone + echo, played)) == ["play yellow blue"]


def test_no_sample_passes_a_closed_gate_and_each_speaker_is_warned_once(english):
    listener, before = closed(english), english.samples_received
    microphone = recording(1.0, "play red, and then I will do the blue one after you", 2.0, "pause", 1.0)
    in_time = feed(listener, microphone[: 2 * RATE])
    later = feed(listener, microphone[2 * RATE :], start=2.0)
    listener.gate = "open"
    assert listener.finish() == []
    assert [type(event) for event in in_time] == [type(event) for event in later] == [Slip]
    assert in_time[0].start == pytest.approx(1.0, abs=0.1)
    assert english.samples_received == before


def test_closing_the_gate_drops_what_was_half_heard(english):
    listener, before = Listener(english, WORDS, blocking=True), english.samples_received
    microphone = recording(1.0, "my cards")
    feed(listener, microphone)
    listener.gate = "closed"
    listener.gate = "open"
    later = len(microphone) / RATE
    assert feed(listener, recording(1.0), start=later) == []
    assert english.samples_received == before
    assert phrases(feed(listener, recording("my cards", 1.0), start=later + 1)) == ["my cards"]


def test_echo_knocks_and_shuffling_are_neither_slips_nor_claps(english):
    played = np.concatenate([game_tones(), game_voice(gap=0.3), np.zeros(6 * RATE, np.float32)])
    knock, riffle = burst(0.015, smoothing=40), np.tile(burst(0.006)[:700], 25)
    noises = recording(knock, knock, 1.0, riffle, 1.0, burst(0.08, smoothing=5), 1.0)
    microphone = echo_of(played, 0.08)
    microphone[-len(noises) :] += noises
    assert feed(closed(english), microphone, played) == []


@pytest.mark.parametrize("gate", ["open", "closed"])
@pytest.mark.parametrize(("claps", "found"), [(1, 0), (2, 1), (3, 0)])
def test_only_two_claps_are_a_double_clap(english, gate, claps, found):
    listener = Listener(english, WORDS, blocking=True)
    listener.gate = gate
    events = feed(listener, recording(1.0, *[burst(0.008)] * claps, 1.5))
    assert events == [DoubleClap(pytest.approx(1.0, abs=0.05))] * found
