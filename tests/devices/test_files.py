import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

from kites_voice.devices import AudioFileError, RecordedRoom, read_recording
from kites_voice.sound import RATE
from kites_voice.storage import ScriptLine


def sine(rate, seconds=1.0):
    return (0.4 * np.sin(2 * np.pi * 440 * np.arange(round(rate * seconds)) / rate)).astype(np.float32)


def read_all(path):
    return np.concatenate(list(read_recording(path)))


@pytest.mark.parametrize(
    ("name", "rate", "channels"),
    [
        ("a.wav", 8000, [1]),
        ("é ü.wav", 96000, [1, 1]),
        ("a.flac", 44100, [0, 1]),
        ("a.flac", 16000, [1, -1]),
        ("a.ogg", 48000, [1, 0]),
        ("a.mp3", 22050, [1]),
        ("a.mp3", 44100, [1, 1]),
    ],
)
def test_every_kind_of_recording_is_heard_alike(tmp_path, capfd, name, rate, channels):
    soundfile.write(tmp_path / name, np.outer(sine(rate), channels), rate)
    blocks = list(read_recording(tmp_path / name))
    assert max(map(len, blocks)) < 4000
    heard = np.concatenate(blocks)
    assert heard.dtype == np.float32 and len(heard) == 16000
    assert np.abs(heard - sine(16000))[1000:-1000].max() < 0.04
    assert capfd.readouterr().err == ""


def test_nans_are_harmless(tmp_path):
    samples = sine(48000)
    samples[[5, 50, 500]] = np.nan, np.inf, 1e38
    soundfile.write(tmp_path / "a.wav", samples, 48000, "FLOAT")
    assert np.abs(read_all(tmp_path / "a.wav") - sine(16000))[1000:-1000].max() < 0.01


def test_bad_files_name_their_cause_quietly(tmp_path, capfd):
    (tmp_path / "nothing.wav").touch()
    soundfile.write(tmp_path / "header.wav", np.zeros(0), 16000)
    soundfile.write(tmp_path / "cut.flac", sine(16000, 3), 16000)
    (tmp_path / "cut.flac").write_bytes((tmp_path / "cut.flac").read_bytes()[:9000])
    (tmp_path / "junk.mp3").write_bytes(b"\xff\xfb\x90\x00" + b"junk" * 500)
    (tmp_path / "junk.raw").write_bytes(b"junk")
    reasons = {
        "missing": ("absent.wav", "."),
        "empty": ("nothing.wav", "header.wav"),
        "damaged": ("cut.flac", "junk.mp3", "junk.raw"),
    }
    for reason, names in reasons.items():
        for name in names:
            with pytest.raises(AudioFileError) as caught:
                read_all(tmp_path / name)
            assert (caught.value.reason, caught.value.detail) == (reason, str(tmp_path / name))
    assert capfd.readouterr().err == ""


def test_a_moment_lands_on_each_script_line():
    script = [
        ScriptLine(0, "start"),
        ScriptLine(0.033, "red"),
        ScriptLine(0.033, key="p"),
        ScriptLine(0.06, "x"),
    ]
    with RecordedRoom(script) as room:
        moments = [room.wait() for _ in range(8)]
    assert [(m.now, *m.spoken, *m.keys) for m in moments] == [
        *[(0,), (0, "start"), (0.02,), (0.033, "red"), (0.033, "p"), (0.04,), (0.06, "x"), (0.08,)]
    ]
    assert [m.input_ended for m in moments] == [False] * 7 + [True]
    assert sum(m.frames_wanted for m in moments) == RATE // 10


def test_a_recording_arrives_whole_and_is_followed_by_silence(tmp_path):
    soundfile.write(tmp_path / "a.wav", sine(16000, 0.25), 16000, "FLOAT")
    with RecordedRoom([ScriptLine(0.1234, "red")], tmp_path / "a.wav") as room:
        moments = [room.wait() for _ in range(22)]
    heard = np.concatenate([m.microphone for m in moments])
    assert np.allclose(heard, np.pad(sine(16000, 0.25), (0, 2400)), atol=0.01)
    assert all(m.loudspeaker.tolist() == [0] * len(m.microphone) for m in moments)
    assert next(m.now for m in moments if m.input_ended) == 0.26


@pytest.mark.parametrize("suffix", ["wav", "FLAC", "ogg", "mp3"])
def test_a_sound_lies_in_the_output_at_its_own_time(tmp_path, suffix):
    with RecordedRoom(audio_out=tmp_path / f"out.{suffix}") as room:
        while (moment := room.wait()).now < 1:
            room.play(np.outer(sine(RATE)[: moment.frames_wanted], [moment.now >= 0.5, 0]).astype(np.float32))
    samples, rate = soundfile.read(tmp_path / f"out.{suffix}")
    assert samples.shape == (rate, 2)
    assert np.argmax(samples[:, 0] > 0.2) / rate == pytest.approx(0.5, abs=0.005)


@pytest.mark.parametrize("name", ["no/folder.wav", "out.txt", "in.wav"])
def test_a_bad_output_path_fails_at_once_and_spares_the_input(tmp_path, name):
    soundfile.write(tmp_path / "in.wav", sine(16000), 16000)
    with pytest.raises(AudioFileError, match="unwritable"):
        RecordedRoom(audio_in=tmp_path / "in.wav", audio_out=tmp_path / name)
    assert len(read_all(tmp_path / "in.wav")) == 16000


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "mp3"])
def test_a_full_disk_is_reported(tmp_path, suffix):
    (path := tmp_path / f"out.{suffix}").symlink_to(Path("/dev/full"))
    with pytest.raises(AudioFileError, match="unwritable"), RecordedRoom(audio_out=path) as room:
        room.play(np.outer(sine(RATE), [1, 1]))
