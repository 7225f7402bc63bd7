"""Are claps under an airplane found in real audio, while the game reads its list of cards?

python -m benchmarks.claps
"""

import numpy as np
import soxr

from benchmarks.hearing import game_sound
from benchmarks.hearing.echoes import LEVEL
from benchmarks.hearing.material import vocabulary
from benchmarks.hearing.rooms import reverberate
from benchmarks.hearing.scoring import listen, new_listener
from benchmarks.players import game_voice
from benchmarks.table import FIRST_DEAL, REACTION, REACTION_SPREAD
from kites_voice import hearing, sound
from kites_voice.session import started_recogniser
from tests.speech import whisper_model
from tests.table import Table


def claps_heard(voice, seed, rooms=6):
    """Double claps at every third name of the switch, over the echo of the names that follow."""
    table = Table("table --players 2 --pace 10", voice=voice, step=0.02)
    table.advance(spoken=("start", "airplane"))
    table.played, ends, began = [], [], table.now
    while "Pause." not in table.said:
        was_talking = table.speaker.announcer.talking
        table.advance()
        ends += [table.now - began] * (was_talking and not table.speaker.announcer.talking)
    played = soxr.resample(np.concatenate(table.played).mean(axis=1), sound.RATE, hearing.RATE)
    rng, found, false = np.random.default_rng(seed), [], 0
    with started_recogniser(whisper_model("en")) as recogniser:
        for _ in range(rooms):
            microphone = game_sound.echo(played, LEVEL, rng) + rng.normal(0, 0.0002, len(played))
            times = [end + rng.normal(REACTION, REACTION_SPREAD) for end in ends[-19:-3:3]]
            for at in times:
                claps = game_sound.noise("double clap", rng) * rng.uniform(0.3, 0.8)
                claps, start = reverberate(claps, int(rng.integers(16))), round(at * hearing.RATE)
                microphone[start : start + len(claps)] += claps[: len(microphone) - start]
            listener = new_listener(recogniser, vocabulary("en"))
            listener.gate = "closed"
            heard = listen(listener, microphone.astype(np.float32), played)
            heard = [event.at for _, event in heard if isinstance(event, hearing.DoubleClap)]
            found += [any(abs(each - at) < 0.15 for each in heard) for at in times]
            false += sum(all(abs(each - at) >= 0.15 for at in times) for each in heard)
    print(f"Claps over the list's echo: {sum(found)} of {len(found)} found, {false} false")


def main():
    with game_voice() as voice:
        claps_heard(voice, FIRST_DEAL)


if __name__ == "__main__":
    main()
