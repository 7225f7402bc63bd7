"""The whole program, live in a virtual room: delays at the sound server, memory and CPU. Linux only.

python -m benchmarks.live [whisper | parakeet]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from threading import Thread

import numpy as np

from kites_voice.rules import KITES
from tests.speech import MODEL_FOLDER, parakeet_model, say, whisper_model
from tests.virtual_room import RATE, RAW, VirtualRoom, wait_until

BLOCK = RATE // 200
AUDIBLE = 0.01
CALLS = [*(f"play {kite}" for kite in KITES), "play blue and red", "flip yellow"]
VOICES = ("en-us+m3", "en-us+f3", "en+m2")
TALK = Path(__file__).with_name("hearing") / "talk-en.txt"


@contextmanager
def sounds_at(room, source):
    """A growing list of the times at which this source was not quiet."""
    command = ["parec", *RAW, "--channels=1", "-d", f"{source}.monitor", "--latency-msec=5"]
    times = []
    with subprocess.Popen(
        command, env=room.env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as recorder:

        def watch():
            while len(data := recorder.stdout.read(4 * BLOCK)) == 4 * BLOCK:
                if np.abs(np.frombuffer(data, "<f4")).max() > AUDIBLE:
                    times.append(time.monotonic())

        watcher = Thread(target=watch)
        watcher.start()
        yield times
        recorder.kill()
        watcher.join()


class Game:
    def __init__(self, room, *arguments):
        command = [sys.executable, "-m", "kites_voice", *arguments, "--log", "-"]
        self.began, self.log = time.monotonic(), []
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, env=room.env, text=True, bufsize=1, **pipes)
        Thread(target=self._read, daemon=True).start()

    def _read(self):
        for line in self.process.stdout:
            self.log.append(json.loads(line) | {"arrived": time.monotonic()})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def events(self, name):
        return [entry for entry in self.log if entry["event"] == name]

    def check_engine(self):
        """Parakeet gives way to the small engine if it is too slow, which would spoil the figures."""
        if len(lines := [each["text"] for each in self.events("said") if "Listening" in each["text"]]) > 1:
            print("The engine changed meanwhile:", *lines)

    def type(self, line):
        print(line, file=self.process.stdin)

    def start(self):
        wait_until(lambda: any("Listening" in entry["text"] for entry in self.events("said")), 60)
        self.type("start")
        time.sleep(3)

    def family(self):
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        pids = [self.process.pid, *(pid for task in tasks for pid in task.read_text().split())]
        return [Path(f"/proc/{pid}") for pid in pids]

    def megabytes(self):
        """Resident memory, summed over the game and its children: shared pages count more than once."""
        pages = sum(int((each / "statm").read_text().split()[1]) for each in self.family())
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6

    def cpu_seconds(self):
        fields = [(each / "stat").read_text().rpartition(")")[2].split() for each in self.family()]
        return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")


def first_after(times, moment):
    wait_until(lambda: times and times[-1] > moment, 10)
    return next(each for each in times if each > moment)


def milliseconds(delays):
    median, high, most = np.percentile(delays, [50, 95, 100]) * 1000
    return f"median {median:.0f} ms, 95th percentile {high:.0f} ms, most {most:.0f} ms, of {len(delays)}"


def first_word(room, speaker):
    delays = []
    for _ in range(5):
        with Game(room) as game:
            delays.append(first_after(speaker, game.began) - game.began)
        time.sleep(1)
    print("Start to first word:", milliseconds(delays))


def answering_sound(room, speaker, microphone):
    delays, missed = [], 0
    with Game(room, "table", "--players", "2", "--timers", "real") as game:
        game.start()
        for voice in VOICES:
            game.type("white is full")
            time.sleep(3)
            for call in CALLS:
                played = len(game.events("played"))
                room.speak(say(call, "en", voice))
                time.sleep(1.2)
                if len(game.events("played")) > played:
                    delays.append(first_after(speaker, microphone[-1]) - microphone[-1])
                    game.type("undo")
                else:
                    missed += 1
                time.sleep(0.3)
                game.type("stop talking")
                wait_until(lambda: time.monotonic() > speaker[-1] + 0.6)
        game.check_engine()
    print(f"End of speech to the answering sound: {milliseconds(delays)}; {missed} not heard")


def warning_sound(room, speaker):
    delays = []
    with Game(room, "table", "--players", "2", "--screen-reader", "--pace", "0.1") as game:
        game.start()
        for count in range(30):
            game.type("white is a quarter")
            wait_until(lambda count=count: len(game.events("low")) > count)
            low = game.events("low")[count]
            crossed = low["arrived"] - (6 - low["left"])
            delays.append(first_after(speaker, crossed) - crossed)
            game.type("white is full")
            time.sleep(0.5)
    print("Threshold to warning sound:", milliseconds(delays))


def listening_to_talk(room):
    sentences = [line for line in TALK.read_text().splitlines() if line and not line.startswith("#")][:40]
    turns = zip(sentences, cycle(VOICES))
    talk = np.concatenate([np.pad(say(text, "en", voice), (0, RATE // 10)) for text, voice in turns])
    room.set_echo(True)
    with Game(room, "table", "--players", "2") as game:
        game.start()
        began, used = time.monotonic(), game.cpu_seconds()
        room.speak(talk)
        share = (game.cpu_seconds() - used) / (time.monotonic() - began)
        print(f"{len(talk) / RATE:.0f} s of unbroken talk: {share:.0%} of a core, {game.megabytes():.0f} MB")
        game.check_engine()


def main():
    engine = sys.argv[1] if sys.argv[1:] else "whisper"
    {"whisper": whisper_model, "parakeet": parakeet_model}[engine]("en")
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"KITES_VOICE_HOME": home, "LANGUAGE": "en"}
        Path(home, "models").symlink_to(MODEL_FOLDER)
        # At a pace of 0.1, white lasts 28 s, and a quarter of it is 1 s above the first warning.
        Path(home, "settings.toml").write_text(
            f'engine = "{engine}"\nwarnings = [60, 7, 3]\n[timer_lengths]\nwhite = 280'
        )
        with (
            VirtualRoom() as room,
            sounds_at(room, "speaker") as speaker,
            sounds_at(room, "mic") as microphone,
        ):
            first_word(room, speaker)
            answering_sound(room, speaker, microphone)
            warning_sound(room, speaker)
            listening_to_talk(room)


if __name__ == "__main__":
    main()
