"""Memory over three hours of spoken games, on a simulated clock. Linux only.

python -m benchmarks.long_evening
"""

import os
from contextlib import closing
from pathlib import Path

from kites_voice.session import started_recogniser
from kites_voice.sound import SynthesisedVoice
from tests.speech import say, whisper_model
from tests.table import Table, double_clap
from tests.team import Team


def megabytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def main():
    voice = SynthesisedVoice("en", words_per_minute=220, cache=None, blocking=True)
    with closing(voice), started_recogniser(whisper_model("en")) as recogniser:
        table = Table("play --players Anna,Ben --storms 1 --airplanes 1", recogniser=recogniser, voice=voice)
        while table.now < 3 * 3600:
            speak = lambda words, _: table.make_sound(say(words, "en"))  # noqa: E731
            Team(table, ["Anna", "Ben"], speak, lambda: table.make_sound(double_clap())).play(
                most=table.now + 900
            )
            table.listen()
            table.log.clear()
            table.captions.clear()
            table.advance(typed=("again",))
            game, engine = megabytes(os.getpid()), megabytes(recogniser.pid)
            print(
                f"After {table.now / 60:.0f} minutes: game {game:.0f} MB, recogniser {engine:.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
