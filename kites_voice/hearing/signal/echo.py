"""Takes the game's own sound out of the microphone's signal.

A Kalman filter per frequency learns the path from loudspeaker to microphone and subtracts the echo.
It only subtracts, so a player who talks over the game stays whole, and with headphones it learns to do
nothing. It also knows how unsure it is, which says how much of what remains may still be echo.
"""

from collections import deque
from dataclasses import dataclass

import numpy as np

from kites_voice.hearing.types import FRAME, Samples

# Frames of echo that are modelled: the devices' delay and the room's ring. More learn more slowly.
TAPS = 18
# How far the path may wander in a frame. More follows drifting clocks, but cancels less.
WANDER = 0.02
# The echo's power beside the loudspeaker's, per tap, that is thought possible before anything is learnt.
# More suits a very loud echo, but hides a player for longer at the start.
FIRST_DOUBT = 0.3
# Slows learning where little is played. Less lets noise there spill into the strong frequencies.
DAMPING = 0.02
# How far the doubt may exceed what the remainder shows. Less learns an unlucky frequency more slowly.
SLACK = 4.0
# What may still be echo: this many times the filter's own estimate, and this share of the echo that it
# took away, for a loudspeaker that distorts. More hides a player; less lets the game hear itself.
CAUTION = 4.0
DISTORTION = 0.1
# A frequency this many times stronger than the average is a tone. Tones are cancelled badly, but are so
# narrow that they can be disregarded outright. Less also disregards the bands of the game's voice.
TONAL = 15
# A remainder that matches the loudspeaker this well means that the path has changed.
# Lower also throws away what was learnt when a player merely sounds like the game.
CHANGED_PATH = 0.28
# The same while the filter still takes away this share of the echo that it expects, as when only the volume
# has changed or a player speaks. Its ordinary leftovers match the loudspeaker too.
CHANGED_VOLUME = 0.5
STILL_CANCELLING = 0.3
# The least share of the microphone's power that counts as expected. With headphones, the filter expects none.
LEAST_EXPECTED = 0.1
MATCH_FRAMES = 12

_BINS = FRAME + 1
_BAND = 19  # It divides the number of bins.
_WINDOW = (1.63 * np.hanning(FRAME)).astype(np.float32)  # Scaled to keep the power.
_SMEAR = np.hanning(9).astype(np.float32) / 2
_TAPER = np.hanning(MATCH_FRAMES * FRAME).astype(np.float32) ** 0.25


@dataclass(frozen=True)
class Cleaned:
    samples: Samples
    power: Samples
    """Of those samples, per frequency."""
    unexplained: Samples
    """The part of that power which cannot be echo."""
    path_changed: bool = False
    """The last half second was echo after all."""

    @property
    def audible(self) -> Samples:
        """The samples, turned down as far as they may be echo."""
        return np.asarray(self.samples * (self.unexplained.sum() / (self.power.sum() + 1e-12)))


class EchoCanceller:
    def __init__(self) -> None:
        self._played = np.zeros((TAPS + MATCH_FRAMES) * FRAME, np.float32)
        self._frames_to_silence = 0
        """After so many more silent frames, all that was played is zeros."""
        self._left = deque([np.zeros(FRAME, np.float32)] * MATCH_FRAMES, MATCH_FRAMES)
        self._spectra = np.zeros((TAPS, _BINS), np.complex64)
        self._path = np.zeros((TAPS, _BINS), np.complex64)
        self._doubt = np.full((TAPS, _BINS), FIRST_DOUBT, np.float32)
        self._error_power = np.zeros(_BINS, np.float32)
        self._ringing = np.zeros(_BINS, np.float32)
        self._recent_powers = np.zeros(3)

    def clean(self, microphone: Samples, loudspeaker: Samples) -> Cleaned:
        """Takes one frame of each."""
        sounding = np.count_nonzero(loudspeaker)
        if sounding or self._frames_to_silence:
            self._played = np.concatenate([self._played[FRAME:], loudspeaker])
            self._frames_to_silence = TAPS + MATCH_FRAMES if sounding else self._frames_to_silence - 1
        if not self._frames_to_silence:
            self._left.append(microphone.copy())
            power = _power(microphone)
            return Cleaned(microphone, power, power)
        self._spectra[1:] = self._spectra[:-1]
        self._spectra[0] = np.fft.rfft(self._played[-2 * FRAME :])
        played = np.abs(self._spectra) ** 2
        echo = np.fft.irfft((self._path * self._spectra).sum(axis=0))[FRAME:].astype(np.float32)
        left = microphone - echo
        self._left.append(left)
        unsure = 0.5 * (self._doubt * played).sum(axis=0)
        self._learn(left, played, unsure)
        power = _power(left)
        unexplained = np.maximum(power - CAUTION * unsure - self._beyond_the_filter(echo, played), 0)
        limit = CHANGED_VOLUME if self._still_cancels(microphone, left, echo) else CHANGED_PATH
        changed = bool(unexplained.sum() > 0.2 * power.sum() and self._match() > limit)
        if changed:
            self._doubt = np.maximum(self._doubt, FIRST_DOUBT)
        return Cleaned(left, power, unexplained, changed)

    def _still_cancels(self, microphone: Samples, left: Samples, echo: Samples) -> bool:
        powers = [each @ each for each in (microphone, left, echo)]
        before, after, expected = self._recent_powers = 0.7 * self._recent_powers + powers
        return bool(before - after > STILL_CANCELLING * np.clip(expected, LEAST_EXPECTED * before, before))

    def _learn(self, left: Samples, played: Samples, unsure: Samples) -> None:
        error = np.fft.rfft(np.concatenate([np.zeros(FRAME, np.float32), left]))
        self._error_power = 0.5 * self._error_power + 0.5 * np.abs(error) ** 2
        gain = 0.5 * self._doubt / (unsure + DAMPING * unsure.mean() + self._error_power + 1e-9)
        step = np.fft.irfft(gain * self._spectra.conj() * error)
        step[:, FRAME:] = 0  # Each tap covers one frame; the rest is the transform wrapping round.
        self._path += np.fft.rfft(step)
        self._doubt *= 1 - 0.5 * gain * played
        # No tap can be more wrong than the remainder shows. With headphones this ends all doubt at once.
        surely_played = np.minimum(played, np.concatenate([played[1:], played[:1]]))
        most = SLACK * _bands(self._error_power) / _bands(surely_played)
        self._doubt = np.minimum(self._doubt, most.repeat(_BAND, axis=1))
        # A frequency that was never played probably echoes as strongly as the others.
        strength = np.abs(self._path) ** 2
        strength += strength.mean(axis=1, keepdims=True)
        self._doubt += WANDER * np.maximum(strength - self._doubt, 0)

    def _beyond_the_filter(self, echo: Samples, played: Samples) -> Samples:
        self._ringing = np.maximum(_power(echo), 0.5 * self._ringing)
        recent = played.max(axis=0)
        tones = recent * (recent > TONAL * recent.mean()) * (np.abs(self._path) ** 2).sum(axis=0).mean()
        return np.convolve(DISTORTION * self._ringing + tones, _SMEAR, "same").astype(np.float32)

    def _match(self) -> float:
        """How like the loudspeaker the remainder is at the best delay, from 0 to 1."""
        left = np.fft.rfft(np.concatenate(self._left) * _TAPER, len(self._played))
        shared = left * np.fft.rfft(self._played).conj()
        # With every frequency alike, what is left of a few loud tones cannot pass for a change. With strong
        # ones counting a little more, nor can the faint leftovers above a player's voice.
        weights = np.abs(left) ** np.array([[0], [0.3]], np.float32)
        phases = weights * shared / (np.abs(shared) + np.float32(1e-30))
        best = np.abs(np.fft.irfft(phases)[:, -TAPS * FRAME :]).max(axis=1)
        return float((best / (weights.mean(axis=1) + 1e-30)).min())


def _bands(power: Samples) -> Samples:
    """The sum over each band, which chance moves less than one frequency."""
    return np.asarray(power.reshape(*power.shape[:-1], -1, _BAND).sum(axis=-1) + np.float32(1e-9))


def _power(frame: Samples) -> Samples:
    return (np.abs(np.fft.rfft(frame * _WINDOW, 2 * FRAME)) ** 2).astype(np.float32)
