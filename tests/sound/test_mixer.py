from itertools import combinations, cycle

import numpy as np
import pytest
import soxr

from benchmarks.players import game_voice
from kites_voice.hearing.signal.silero import Silero
from kites_voice.sound import CUES, RATE, TONES, Announcer, Line, Mixer, Priority, Volumes, named_sound
from tests.table import KITES, Table


class NoiseVoice:
    audible, failed = True, False

    def samples(self, fragment):
        return np.random.default_rng(len(fragment)).uniform(-0.9, 0.9, 7001).astype(np.float32)


def new_mixer():
    return Mixer(Announcer(NoiseVoice()))


def alarm(urgent, seconds):
    mixer, blocks = new_mixer(), []
    for _ in range(seconds * 50):
        mixer.alarm(urgent)
        blocks.append(mixer.render(RATE // 50))
    return np.concatenate(blocks)


def pulses(stereo):
    """Each as its start in seconds and its samples."""
    loud = np.flatnonzero(np.abs(stereo).max(axis=1) > 1e-4)
    runs = np.split(loud, np.flatnonzero(np.diff(loud) > RATE // 100) + 1)
    return [(run[0] / RATE, stereo[run[0] : run[-1]]) for run in runs]


def pitch(stereo):
    """The middle of the strongest partial, which may glide."""
    spectrum = np.abs(np.fft.rfft(stereo.mean(axis=1), RATE))
    return np.median(np.flatnonzero(spectrum > 0.6 * spectrum.max()))


@pytest.mark.parametrize("colour", TONES)
def test_levels_rise_in_rate_and_pitch_but_not_in_loudness(colour):
    levels = [pulses(alarm([(colour, level)], 3)) for level in (1, 2, 3)]
    assert len(levels[0]) < len(levels[1]) < len(levels[2])
    low, middle, high = (level[0][1] for level in levels)
    assert pitch(low) * 1.1 < pitch(middle) < pitch(high) / 1.1
    assert high.std() == pytest.approx(low.std(), rel=0.05)


def test_colours_differ_in_position_and_never_share_a_pitch():
    heard = [[pulses(named_sound(f"{colour}:{level}"))[0][1] for level in (1, 3)] for colour in TONES]
    assert len(heard) == 6
    for (low, high), (other, _) in combinations(heard, 2):
        assert 450 < pitch(low) < pitch(high) < pitch(other)
        assert other[:, 1].std() / other[:, 0].std() > 1.3 * low[:, 1].std() / low[:, 0].std()


def test_only_the_two_most_urgent_sound_and_they_take_turns():
    heard = pulses(alarm([("red", 3), ("purple", 3), ("yellow", 3)], 3))
    names = ["red" if pitch(pulse) < 700 else "purple" if pitch(pulse) > 2000 else "?" for _, pulse in heard]
    assert names == ["red", "purple"] * 10


def test_a_new_level_or_timer_sounds_at_once_and_a_flipped_one_stops():
    mixer = new_mixer()
    for urgent in ([("red", 1)], [("red", 2)], [("red", 2), ("blue", 1)]):
        mixer.alarm(urgent)
        assert pulses(mixer.render(round(0.14 * RATE)))[0][0] < 0.01
    mixer.alarm([])
    assert not mixer.render(3 * RATE).any()


def busy_scene(sizes):
    mixer = new_mixer()
    mixer.volumes = Volumes(2, 3)
    announcer = mixer.announcer
    happenings = [
        lambda: announcer.say(Line("", ("a", "bb.", "ccc", "dddd") * 3, firm=1, sound="step")),
        lambda: mixer.alarm([("red", 3), ("blue", 2)]),
        lambda: setattr(announcer, "someone_speaks", True),
        lambda: mixer.cue("won"),
        lambda: announcer.say(Line("", ("urgent",), Priority.CUT_IN)),
        lambda: setattr(announcer, "someone_speaks", False),
        announcer.silence,
    ]
    blocks, sizes = [], cycle(sizes)
    for happen in happenings:
        happen()
        left = 19_300
        while left:
            blocks.append(mixer.render(min(next(sizes), left)))
            left -= len(blocks[-1])
    return np.concatenate(blocks)


@pytest.mark.parametrize("sizes", [[480], [2400], [1, 0, 37, 977]])
def test_block_sizes_do_not_change_the_output(sizes):
    assert np.array_equal(busy_scene(sizes), busy_scene([10**6]))


def test_the_loudest_mix_does_not_clip():
    scene = busy_scene([480])
    assert scene.dtype == np.float32
    assert 0.9 < np.abs(scene).max() < 1


def test_the_tones_volume_covers_cues_and_leaves_the_voice():
    mixer = new_mixer()
    mixer.volumes = Volumes(tones=0)
    mixer.cue("won")
    mixer.alarm([("red", 3)])
    assert mixer.busy
    mixer.announcer.say(Line("", (), sound="lost"))
    assert not mixer.render(2 * RATE).any()
    assert not mixer.busy
    mixer.announcer.say(Line("", ("a",)))
    assert mixer.render(100).any()


@pytest.mark.parametrize("name", [*CUES, *(f"{colour}:3" for colour in TONES)])
def test_no_sound_passes_for_a_voice(name):
    samples = soxr.resample(np.pad(named_sound(name).mean(axis=1), RATE // 4), RATE, 16_000)
    detector = Silero()
    assert max(detector.chance(samples[n : n + 512]) for n in range(0, len(samples) - 512, 512)) < 0.5


def voice_and_tones(urgent, clauses, after=0.0):
    """Each by itself. The alarm is raised `after` so many seconds."""

    def heard(volumes):
        mixer = new_mixer()
        mixer.volumes = volumes
        mixer.announcer.say(Line("", clauses))
        before = mixer.render(round(after * RATE))
        mixer.alarm(urgent)
        return np.concatenate([before, mixer.render(6 * RATE)])

    tones = heard(Volumes(voice=0))
    return heard(Volumes(voice=0.5)) - tones, tones


def overlap(voice, tones):
    return (voice.any(axis=1) & tones.any(axis=1)).sum()


@pytest.mark.parametrize("urgent", [[("red", 1)], [("red", 2)], [("red", 2), ("blue", 2)]])
def test_tones_sound_between_sentences_and_the_first_at_once(urgent):
    voice, tones = voice_and_tones(urgent, ("a,", "b,", "c.") * 3)
    starts = [start for start, _ in pulses(tones)]
    assert starts[0] < 0.01 and np.diff(starts).max() < 2.5
    assert [len(clause) + 1 for _, clause in pulses(voice)] == [7001] * 9
    assert not overlap(voice, tones)


@pytest.mark.parametrize("urgent", [[("red", 3)], [("red", 3), ("blue", 3)]])
def test_the_last_level_sounds_between_all_clauses_and_then_at_its_own_rate(urgent):
    voice, tones = voice_and_tones(urgent, ("a,", "b,", "c."))
    heard = sorted(
        [(start, "v") for start, _ in pulses(voice)] + [(start, "t") for start, _ in pulses(tones)]
    )
    assert "".join(kind for _, kind in heard).startswith("t" * len(urgent) + "vtvtvtt")
    assert [len(clause) + 1 for _, clause in pulses(voice)] == [7001] * 3
    assert np.diff([start for start, _ in heard[-6:]]) == pytest.approx(0.3 / len(urgent), abs=0.005)
    assert not overlap(voice, tones)


@pytest.mark.parametrize("after", [0.001, 0.1, 7000 / RATE, 0.31, 0.5])
@pytest.mark.parametrize("urgent", [[("red", 1)], [("red", 3)], [("red", 3), ("blue", 2)]])
def test_a_new_warning_sounds_at_once_in_mid_word_and_none_of_the_word_is_lost(urgent, after):
    voice, tones = voice_and_tones(urgent, ("a,", "b."), after)
    undisturbed, _ = voice_and_tones([], ("a,", "b."))
    assert 0 <= pulses(tones)[0][0] - after < 0.01
    assert not overlap(voice, tones)
    assert np.abs(voice).sum() == pytest.approx(np.abs(undisturbed).sum(), rel=1e-4)


def test_tones_that_are_turned_off_leave_no_holes_in_the_words():
    mixer = new_mixer()
    mixer.volumes = Volumes(tones=0)
    mixer.announcer.say(Line("", ("a",)))
    mixer.render(1000)
    mixer.alarm([("red", 3)])
    assert mixer.render(6001).all()


def test_in_a_game_that_never_stops_talking_each_warning_is_prompt_and_covers_no_word():
    def heard(voice, volume):
        table = Table("play --players Anna,Ben --pace classic", f"{KITES}, red, red", voice=voice, step=0.02)
        table.host.remember(voice_volume=volume)
        table.speaker.mixer.cue = lambda _: None
        table.blurt("start")
        table.blurt("play red")
        table.played, began = [], table.now + table.step
        while not table.ended:
            table.advance() if table.talking else table.blurt("timers")
        return np.concatenate(table.played), [at - began for at in table.values("low", "t")]

    with game_voice() as voice:
        (both, _), (tones, thresholds) = heard(voice._voice, 1.0), heard(voice._voice, 0.0)
    starts = np.array([start for start, _ in pulses(tones)])
    assert len(thresholds) == 3 and all(starts[starts > at - 0.021][0] < at + 0.03 for at in thresholds)
    assert (starts > thresholds[2]).sum() >= 4 and (both - tones)[round(thresholds[2] * RATE) :].any()
    assert not overlap(both - tones, tones)
