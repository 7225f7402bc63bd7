"""Measures hearing for each language and engine present. Outcomes are % right / refused / wrong."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from benchmarks.hearing import accuracy, echoes, second_opinion, speed
from benchmarks.hearing.material import SPLITS
from benchmarks.hearing.scoring import find_model
from kites_voice.hearing import Model, ModelError, Recogniser

PARTS = ("commands", "talk", "real", "speller", "long", "over", "echo", "airplane", "delay", "stock")


def measure(model: Model, options: argparse.Namespace, curve: dict) -> Iterator[tuple[str, str]]:
    language, split, count = model.language, options.split, options.commands
    with Recogniser(model) as recogniser:
        parts = {
            "commands": accuracy.synthetic(recogniser, split, count, curve),
            "talk": accuracy.talk(recogniser, split),
            "real": accuracy.real(recogniser, split, options.real) if options.real else (),
            "speller": second_opinion.with_and_without(model, split, options.real)
            if options.real and model.engine == "whisper"
            else (),
            "long": accuracy.long_talk(model, split, options.minutes, options.real),
            "over": echoes.talking_over(recogniser, language, split, count // 2),
            "echo": echoes.own_echo(recogniser, language, options.minutes),
            "airplane": echoes.airplane(recogniser, language, split, count // 4),
            "delay": speed.delay(recogniser, split, count // 6),
            "stock": speed.beside_stock(model, split, count // 10),
        }
        for part in options.parts:
            yield from parts[part]


def plot(curves: dict[str, dict], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for (name, curve), marker in zip(curves.items(), "os^D", strict=False):
        ratios = [None, *sorted(filter(None, curve), reverse=True)]
        places = ["quiet" if ratio is None else f"{ratio} dB" for ratio in ratios]
        right, wrong = (
            [100 * curve[r].count(kind) / len(curve[r]) for r in ratios] for kind in ("right", "wrong")
        )
        (line,) = axes.plot(places, right, marker=marker, label=f"{name}: right")
        axes.plot(places, wrong, marker=marker, linestyle=":", color=line.get_color(), label=f"{name}: wrong")
    axes.set(xlabel="Speech over babble (synthetic voices)", ylabel="% of commands", ylim=(-3, 103))
    axes.grid(alpha=0.3)
    axes.legend(loc="center left")
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--real", type=Path, help="a folder of real people's recordings, with a manifest.tsv")
    parser.add_argument("--models", type=Path, nargs="*", default=[], help="more folders to look for Vosk in")
    parser.add_argument("--split", choices=SPLITS, default="report", help="which voices and sentences")
    parser.add_argument("--languages", nargs="+", default=["en", "nl"])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--commands", type=int, default=240, help="per scene")
    parser.add_argument("--minutes", type=int, default=10, help="of talk, and of echo")
    parser.add_argument("--plot", type=Path, help="where to draw accuracy against noise")
    options = parser.parse_args()
    curves: dict[str, dict] = {}
    for language in options.languages:
        for engine in ("vosk", "whisper"):
            name = f"{engine.title()}, {language}"
            try:
                model = find_model(language, engine, tuple(options.models))
            except ModelError as error:
                print(f"\n{name}: not measured ({error.reason}: {error.detail})")
                continue
            print(f"\n{name}")
            for label, figure in measure(model, options, curves.setdefault(name, {})):
                print(f"{label:<68}{figure}", flush=True)
    if options.plot:
        plot(curves, options.plot)


if __name__ == "__main__":
    main()
