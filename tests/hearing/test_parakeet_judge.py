"""Parakeet's opinion: its sums on a toy model, and its ear on the real one."""

from functools import cache

import numpy as np
import pytest

from kites_voice.hearing.engines.parakeet.convert import convert
from kites_voice.hearing.engines.parakeet.judge import RETICENCE, ParakeetJudge
from kites_voice.hearing.engines.parakeet.network import BLANK, STATE, STRIDE, Network
from tests.hearing.toy_parakeet import WORDS, write_toy_parakeet
from tests.speech import parakeet_model, say

NOISE = np.random.default_rng(0).normal(0, 0.05, 7 * STRIDE).astype(np.float32)
PHRASES = {
    "en": ["play red", "play red blue", "play blue", "i meant yellow", "the pile has twenty three"],
    "nl": ["speel rood", "speel rood blauw", "speel geel", "hoeveel kaarten nog", "ga verder"],
}


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("toy")
    write_toy_parakeet(source)
    convert(source, target)
    return target


def chance_by_every_path(network, text):
    """The transducer's definition, a step at a time."""
    frames, wanted = network.encode(NOISE), [WORDS.index(word) for word in text.split()]
    barred = np.array([0 if n in range(1, len(WORDS)) or n == BLANK else -100 for n in range(BLANK + 1)], "f")
    states, joined = np.zeros((1, 4 * STATE), np.float32), []
    for token in [BLANK, *wanted]:
        output, states = network.predict([token], states)
        joined.append([each[0].astype(float) for each in network.join(frames, output, barred)])

    @cache
    def onward(frame, written):
        if frame >= len(frames):
            return float(written == len(wanted))
        tokens, durations = (each[frame] for each in joined[written])
        tokens = np.append(tokens[:BLANK], RETICENCE * tokens[BLANK])
        tokens /= tokens.sum()
        silent = tokens[BLANK] + tokens[WORDS.index(".")]
        total = sum(silent * share * onward(frame + max(n, 1), written) for n, share in enumerate(durations))
        if written < len(wanted):
            ahead = sum(share * onward(frame + n, written + 1) for n, share in enumerate(durations))
            total += tokens[wanted[written]] * ahead
        return total

    return onward(0, 0)


def test_a_margin_is_the_sum_over_every_timing_and_both_spellings(toy):
    network, phrases = Network(toy), ["play red", "play red blue", "play blue"]
    opinion = ParakeetJudge(toy, "en").weigh(NOISE, phrases)
    for phrase in phrases:
        both = chance_by_every_path(network, phrase) + chance_by_every_path(network, phrase.capitalize())
        expected = np.log(both / chance_by_every_path(network, opinion.text))
        assert opinion.margins[phrase] == pytest.approx(expected, abs=0.15)


def test_the_same_sound_is_encoded_once(toy, monkeypatch):
    lengths, encode = [], Network.encode
    monkeypatch.setattr(Network, "encode", lambda self, x: lengths.append(len(x)) or encode(self, x))
    judge, samples = ParakeetJudge(toy, "en"), NOISE.copy()
    judge.weigh(samples, [])
    judge.weigh(samples.copy(), ["play red"])
    assert len(lengths) == 1
    samples[::2] = 0
    judge.weigh(samples, [])
    assert len(lengths) == 2


@pytest.mark.parametrize("language", ["en", "nl"])
@pytest.mark.parametrize("length", [0, 1, STRIDE + 1, 150 * STRIDE])
def test_silence_of_any_length_gets_an_opinion(toy, language, length):
    opinion = ParakeetJudge(toy, language).weigh(np.zeros(length, np.float32), ["play red", "red, blue!", ""])
    assert np.isfinite(list(opinion.margins.values())).all()


@pytest.mark.large
@pytest.mark.parametrize(
    ("language", "talk"), [("en", "I think we have enough time"), ("nl", "Dat is een goed idee")]
)
def test_the_real_one_tells_calls_from_each_other_and_from_talk(language, talk):
    judge, phrases = ParakeetJudge(parakeet_model(language).judge, language), PHRASES[language]
    for phrase in phrases:
        margins = judge.weigh(np.pad(say(phrase, language), 2400), phrases).margins
        assert max(margins, key=margins.get) == phrase
    opinion = judge.weigh(np.pad(say(talk, language), 2400), phrases)
    assert opinion.text.lower() == talk.lower()
    assert max(opinion.margins.values()) < -10
