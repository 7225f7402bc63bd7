"""Measures hearing. Outcomes are per cent right / asked about / missed / wrong."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from benchmarks.hearing import echoes, lagging, peers, voice_changes
from benchmarks.hearing.accuracy import Accuracy
from benchmarks.hearing.material import SPLITS
from benchmarks.hearing.scoring import Row, find_model
from benchmarks.hearing.trials import Trials
from kites_voice.hearing import ModelError, Recogniser

NEED_PEOPLE = ("real", "real-talk", "voices")
PARTS = (
    "real",
    "voices",
    "crowded",
    "pairs",
    "lagging",
    "commands",
    "wordings",
    "replies",
    "talk",
    "real-talk",
    "over",
    "echo",
    "airplane",
)
PEERS = {"faster-whisper": peers.faster_whisper, "free-parakeet": peers.parakeet}


def measure(trials: Trials, options: argparse.Namespace) -> Iterator[Row]:
    language, split, count = trials.language, trials.split, options.commands
    with Recogniser(find_model(language, options.engine, tuple(options.models))) as recogniser:
        accuracy = Accuracy(recogniser, trials, count)
        parts = {
            "real": accuracy.real(),
            "voices": voice_changes.errors(trials),
            "crowded": accuracy.crowded(),
            "pairs": accuracy.hesitant_pairs(),
            "lagging": lagging.crowded_calls(recogniser, trials, count // 3),
            "commands": accuracy.synthetic(),
            "wordings": accuracy.wordings(),
            "replies": accuracy.missed_calls(),
            "talk": accuracy.table_talk(),
            "real-talk": accuracy.real_talk(options.rounds),
            "over": echoes.talking_over(recogniser, language, split, count // 2),
            "echo": echoes.own_echo(recogniser, language, options.minutes),
            "airplane": echoes.airplane(recogniser, language, split, count // 4),
        }
        for part in options.parts:
            if trials.folder or part not in NEED_PEOPLE:
                yield from parts[part]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", choices=("whisper", "parakeet", "vosk", *PEERS), default="whisper")
    parser.add_argument(
        "--real", type=Path, help="the recordings that benchmarks/hearing/people.py describes"
    )
    parser.add_argument(
        "--models", type=Path, nargs="*", default=[], help="more folders to look for models in"
    )
    parser.add_argument("--split", choices=SPLITS, default="report", help="which voices and sentences")
    parser.add_argument("--languages", nargs="+", default=["en", "nl"])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--commands", type=int, default=240, help="per scene")
    parser.add_argument("--minutes", type=int, default=10, help="of echo")
    parser.add_argument("--rounds", type=int, default=1, help="through the real talk")
    parser.add_argument("--every", type=int, default=1, help="give a peer only every so many clips")
    options = parser.parse_args()
    for language in options.languages:
        print(f"\n{options.engine}, {language}")
        trials, peer = Trials(language, options.split, options.real), PEERS.get(options.engine)
        try:
            for label, figure in (
                peers.score(peer(language), trials, options.commands, options.every)
                if peer
                else measure(trials, options)
            ):
                print(f"{label:<68}{figure}", flush=True)
        except ModelError as error:
            raise SystemExit(f"There is no model ({error.reason}: {error.detail}).") from None


if __name__ == "__main__":
    main()
