"""Synthetic players who talk as people do: in their own words, with hesitations, and across each other."""

from collections import Counter
from itertools import cycle
from random import Random

import numpy as np

from kites_voice.hearing import RATE
from tests.table import synthesise

NAMES = ["Anna", "Ben", "Carla", "David"]
VOICES = {
    "en": ["en-us+f3", "en-us+m3", "en+f2", "en+m2"],
    "nl": ["nl+f2", "nl+m3", "nl+f3", "nl+m2"],
}
WORDINGS = {
    "en": ["I play {}", "I'm playing {}", "um, play {}", "play {} please", "okay, play {}"],
    "nl": ["ik speel {}", "ik leg {}", "ehm, speel {}", "speel {} alsjeblieft", "oké, speel {}"],
}
WARNINGS = {
    "en": ["red is nearly out!", "hurry up!", "watch the blue one!"],
    "nl": ["rood is bijna leeg!", "schiet op!", "let op blauw!"],
}
# Only before a call. Over one, these blend with it into "don't ... play red", which has to stay talk.
ADVICE = {
    "en": ["I'll play yellow next", "don't play orange"],
    "nl": ["ik speel straks geel", "speel geen oranje"],
}
HABITS = ["plain", "warned", "hesitant", "talked over"]


class Talkers:
    def __init__(self, language, seed=0):
        self._language, self._dice, self._habits = language, Random(seed), cycle(HABITS)
        self.habits = Counter()

    def sound(self, player, words, attempt):
        """Whoever has to repeat a call says it plainly, and the others let them."""
        voices = VOICES[self._language]
        voice, card = voices[NAMES.index(player)], words.partition(" ")[2]
        if attempt or not card:
            return self._say(words, voice)
        habit, words = next(self._habits), self._dice.choice(WORDINGS[self._language]).format(card)
        self.habits[habit] += 1
        if habit == "hesitant":
            head, _, tail = words.rpartition(card.split()[-1])
            return _mixed(
                (0, self._say(head, voice)),
                (self._dice.uniform(0.3, 0.5), self._say(card.split()[-1] + tail, voice)),
            )
        call = self._say(words, voice)
        if habit == "plain":
            return call
        other = self._dice.choice([each for each in voices if each != voice])
        remarks = WARNINGS[self._language] + ADVICE[self._language] * (habit == "warned")
        warning = self._say(self._dice.choice(remarks), other)
        if habit == "warned":
            return _mixed((0, warning), (0.25, call))
        return _mixed((0, warning * call.std() / warning.std() / 2), (-0.7 * len(warning) / RATE, call))

    def _say(self, words, voice):
        return synthesise(words, self._language, voice)


def _mixed(*parts):
    """Each part starts so many seconds after the end of the one before."""
    sound = np.zeros(0, np.float32)
    for gap, samples in parts:
        start = len(sound) + round(gap * RATE)
        sound = np.pad(sound, (0, max(start + len(samples) - len(sound), 0)))
        sound[start : start + len(samples)] += samples
    return sound
