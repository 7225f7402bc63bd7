"""Synthesises the speech on which a Vosk model is examined."""

from contextlib import closing

import soxr

from kites_voice import hearing, sound
from kites_voice.language import Phrasebook, card_call
from kites_voice.rules import KITES

from .room import Samples

SELF_TEST_RATE = 150
"""Words a minute: a person's speed, not the game's."""


def exam_clips(phrasebook: Phrasebook) -> dict[str, Samples]:
    texts = [phrasebook.wording(card_call(kite.colours)) for kite in KITES]
    code = phrasebook.language.code
    with closing(
        sound.SynthesisedVoice(code, words_per_minute=SELF_TEST_RATE, cache=None, blocking=True)
    ) as voice:
        calls = {text: voice.samples(text) for text in texts}
        spoken = {text: samples for text, samples in calls.items() if samples is not None and voice.audible}
    return {text: soxr.resample(samples, sound.RATE, hearing.RATE) for text, samples in spoken.items()}
