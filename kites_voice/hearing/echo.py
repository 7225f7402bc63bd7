"""Takes the game's own sound out of the microphone's signal.

A Kalman filter per frequency learns the path from loudspeaker to microphone and subtracts the echo.
It only subtracts, so a player who talks over the game stays whole, and with headphones it learns to do
nothing. It also knows how unsure it is, which says how much of what remains may still be echo.
"""

from dataclasses import dataclass

import numpy as np

from kites_voice.hearing.types import FRAME, Samples

# Frames of echo that are modelled: the devices' delay and the room's ring. More learn more slowly.
TAPS = 18
# How far the path may wander in a frame. More follows drifting clocks, but cancels less.
WANDER = 0.004
# The echo's power beside the loudspeaker's, per tap, that is thought possible before anything is learnt.
FIRST_DOUBT = 0.3
# The remaining echo is overestimated by this factor. More hides a player; less lets the game hear itself.
CAUTION = 4.0
# The share of the echo that no linear filter removes, as when a small loudspeaker distorts.
DISTORTION = 0.01
# A remainder that matches the loudspeaker this well means that the path has changed.
# Lower also throws away what was learnt when a player merely sounds like the game.
CHANGED_PATH = 0.2
MATCH_FRAMES = 12

_WINDOW = np.hanning(2 * FRAME).astype(np.float32)
_BINS = FRAME + 1


@dataclass(frozen=True)
class Cleaned:
    samples: Samples
    power: Samples
    """Per frequency, the power that echo cannot explain."""
    share: float = 1.0
    """That power as a share of all in the samples."""
    path_changed: bool = False
    """The last half second was echo after all."""


class EchoCanceller:
    def __init__(self) -> None:
        self._played = np.zeros((TAPS + MATCH_FRAMES) * FRAME, np.float32)
        self._left = np.zeros(MATCH_FRAMES * FRAME, np.float32)
        self._spectra = np.zeros((TAPS, _BINS), np.complex64)
        self._path = np.zeros((TAPS, _BINS), np.complex64)
        self._doubt = np.full((TAPS, _BINS), FIRST_DOUBT, np.float32)
        self._near = np.zeros(_BINS, np.float32)
        self._frames = 0

    def clean(self, microphone: Samples, loudspeaker: Samples) -> Cleaned:
        """Takes one frame of each."""
        self._played = np.concatenate([self._played[FRAME:], loudspeaker])
        self._spectra = np.roll(self._spectra, 1, axis=0)
        self._spectra[0] = np.fft.rfft(self._played[-2 * FRAME :])
        if not self._played.any():
            self._left = np.concatenate([self._left[FRAME:], microphone])
            return Cleaned(microphone, _power(microphone))
        echo = np.fft.irfft((self._path * self._spectra).sum(axis=0))[FRAME:].astype(np.float32)
        left = microphone - echo
        self._left = np.concatenate([self._left[FRAME:], left])
        unsure = self._learn(left)
        whole = _power(left)
        power = np.maximum(whole - CAUTION * (unsure + DISTORTION * _power(echo)), 0)
        share = float(power.sum() / (whole.sum() + 1e-12))
        self._frames += 1
        suspect = self._frames % 3 == 0 and share > 0.2
        changed = suspect and self._match() > CHANGED_PATH
        if changed:
            self._doubt = np.maximum(self._doubt, FIRST_DOUBT)
        return Cleaned(left, power, share, bool(changed))

    def _learn(self, left: Samples) -> Samples:
        """Improve the path, and return the echo power that was expected to remain."""
        error = np.fft.rfft(np.concatenate([np.zeros(FRAME, np.float32), left]))
        played = np.abs(self._spectra) ** 2
        unsure: Samples = 0.5 * (self._doubt * played).sum(axis=0)
        self._near = 0.5 * self._near + 0.5 * np.abs(error) ** 2
        gain = 0.5 * self._doubt / (unsure + self._near + 1e-9)
        step = np.fft.irfft(gain * self._spectra.conj() * error)
        step[:, FRAME:] = 0  # Each tap covers one frame; the rest is the transform wrapping round.
        self._path += np.fft.rfft(step)
        self._doubt *= 1 - 0.5 * gain * played
        self._doubt += WANDER * np.maximum(np.abs(self._path) ** 2 - self._doubt, 0)
        return unsure

    def _match(self) -> float:
        """How like the loudspeaker the remainder is at the best delay, from 0 to 1, ignoring tone colour."""
        size = len(self._played)
        cross = np.fft.rfft(self._left, size) * np.fft.rfft(self._played).conj()
        return float(np.abs(np.fft.irfft(cross / (np.abs(cross) + 1e-9))).max())


def _power(frame: Samples) -> Samples:
    return (np.abs(np.fft.rfft(frame * _WINDOW[::2] * 1.63, 2 * FRAME)) ** 2).astype(np.float32)
