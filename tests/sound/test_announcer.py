"""Each fragment is a constant level of its own, so the output can be read back as a transcript."""

from itertools import groupby

import numpy as np
import pytest

from kites_voice.sound import RATE, Announcer, Line, Mixer, Priority, SilentVoice, named_sound

WORDS = ("a", "b", "c", "d", "red", "blue", "end.")
LEVELS = {word: np.float32(0.1 + n / 16) for n, word in enumerate(WORDS)}
FRAGMENT = 0.5


class LevelVoice:
    audible, failed = True, False

    def __init__(self):
        self.unready = set()

    def samples(self, fragment):
        return None if fragment in self.unready else np.full(int(FRAGMENT * RATE), LEVELS[fragment])


class Listener:
    def __init__(self):
        self.announcer = Announcer(LevelVoice())
        self.mixer = Mixer(self.announcer)
        self.output = np.zeros(0, np.float32)

    def say(self, text, priority=Priority.WAIT, **options):
        self.announcer.say(Line(text, tuple(text.split()), priority, **options))

    def listen(self, seconds):
        heard = self.mixer.render(round(seconds * RATE))[:, 0]
        self.output = np.concatenate((self.output, heard))
        return heard

    def transcript(self):
        """To the end. A dash marks a fragment that was not heard whole."""
        self.listen(6)
        assert not self.announcer.busy
        words = {level: word for word, level in LEVELS.items()}
        runs = [(level, len(list(run))) for level, run in groupby(self.output.tolist())]
        return " ".join(words[v] + "-" * (n < FRAGMENT * RATE) for v, n in runs if v in words and n > 1)

    def started(self):
        return [line.text for line in self.announcer.take_started()]


@pytest.fixture
def table():
    return Listener()


def test_next_goes_before_waiting_lines_but_lets_the_current_one_end(table):
    table.say("a b")
    table.say("c")
    table.listen(0.2)
    table.say("red", Priority.NEXT)
    table.say("blue", Priority.NEXT)
    assert table.transcript() == "a b red blue c"


def test_a_last_warning_cuts_into_a_hand_which_goes_on_from_the_cut_fragment(table):
    table.say("a b c")
    table.listen(0.7)
    table.say("red", Priority.CUT_IN)
    assert table.listen(0.01)[-1] == LEVELS["red"]
    assert table.transcript() == "a b- red b c"
    assert table.started() == ["a b c", "red"]
    assert table.started() == []


def test_two_urgent_timers_are_both_heard_whole(table):
    table.say("red a", Priority.CUT_IN)
    table.listen(0.2)
    table.say("blue b", Priority.CUT_IN)
    assert table.transcript() == "red a blue b"


def test_no_old_red_warning_is_spoken_after_red_is_flipped(table):
    low = {"red"}
    table.say("a")
    table.say("red", Priority.NEXT, still_true=lambda: "red" in low)
    table.say("b", Priority.CUT_IN)
    table.listen(0.2)
    low.clear()
    table.say("red", Priority.CUT_IN, still_true=lambda: "red" in low)
    assert table.transcript() == "b a"
    assert table.started() == ["b", "a"]


def test_an_urgent_line_that_is_already_untrue_cuts_nothing(table):
    table.say("a")
    table.listen(0.2)
    table.say("red", Priority.CUT_IN, still_true=lambda: False)
    assert table.transcript() == "a"


@pytest.mark.parametrize(("cut", "expected"), [(False, "a"), (True, "a- red")])
def test_a_line_that_turns_untrue_does_not_go_on(table, cut, expected):
    true = [True]
    table.say("a b", still_true=lambda: true[0])
    table.listen(0.2)
    true[0] = False
    if cut:
        table.say("red", Priority.CUT_IN)
    assert table.transcript() == expected


def test_a_name_is_spoken_over_a_speaker_and_the_rest_waits_for_them(table):
    table.announcer.someone_speaks = True
    table.say("a b", firm=1)
    table.listen(0.6)
    assert not table.listen(1).any()
    table.announcer.someone_speaks = False
    assert table.listen(0.001)[0] == LEVELS["b"]
    assert table.transcript() == "a b"


def test_a_yielding_fragment_is_ducked_by_20_db_while_someone_speaks(table):
    table.say("a", firm=0)
    table.listen(0.1)
    table.announcer.someone_speaks = True
    assert table.listen(0.01)[-1] == pytest.approx(LEVELS["a"] / 10)
    table.announcer.someone_speaks = False
    assert table.listen(0.01)[-1] == LEVELS["a"]


def test_endless_talk_holds_a_line_once_and_then_it_is_spoken_at_full_level(table):
    table.announcer.someone_speaks = True
    table.say("a b c", firm=0)
    assert table.transcript() == "a b c"
    sounding = np.flatnonzero(table.output) / RATE
    assert sounding[0] == 1.5
    assert sounding[-1] < 3.2


def test_silence_drops_everything(table):
    table.say("a b")
    table.say("c")
    table.listen(0.2)
    table.announcer.silence()
    table.say("d")
    assert table.transcript() == "a- d"


def test_a_fragment_that_is_not_ready_waits_yet_holds_up_no_warning(table):
    table.announcer.voice.unready = {"a"}
    table.say("a")
    assert not table.listen(0.2).any()
    assert table.started() == []
    table.say("red", Priority.CUT_IN)
    table.listen(1)
    table.announcer.voice.unready = set()
    assert table.transcript() == "red a"


def test_the_gap_is_longer_after_a_sentence(table):
    table.say("a end. b")
    gaps = [len(list(run)) for level, run in groupby(table.listen(2)) if not level]
    assert gaps[0] < gaps[1] < 0.2 * RATE


def test_a_sound_keeps_its_place_in_the_queue(table):
    table.say("a")
    table.say("", sound="red:2")
    table.say("b")
    assert table.transcript() == "a b"
    between = table.output[int(FRAGMENT * RATE) : np.argmax(np.convolve(table.output == LEVELS["b"], [1, 1]))]
    tone = named_sound("red:2")[:, 0]
    assert np.sum(between**2) == pytest.approx(np.sum(tone**2) + LEVELS["b"] ** 2, rel=1e-4)
    assert table.started() == ["a", "", "b"]


def test_a_flood_of_lines_is_bounded_and_spares_the_urgent_one(table):
    table.say("red", Priority.CUT_IN)
    for _ in range(5000):
        table.say("a")
    table.listen(0.1)
    assert table.started() == ["red"]
    table.listen(60)
    assert not table.announcer.busy


def test_a_silent_voice_takes_its_time_and_makes_no_sound():
    announcer = Announcer(SilentVoice(200))
    mixer = Mixer(announcer)
    announcer.say(Line("", ("red with blue",)))
    assert not mixer.render(RATE // 2).any()
    assert announcer.talking and mixer.busy
    mixer.render(RATE)
    mixer.render(1)
    assert not (announcer.talking or mixer.busy)
