"""Commands that should be heard, and talk that should not."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.hearing.material import Clip, commands, real_people, table_talk, vocabulary
from benchmarks.hearing.rooms import SCENES, place, rms
from benchmarks.hearing.scoring import listen, new_listener, obeyed, outcome, shares
from benchmarks.hearing.voices import PIPER
from kites_voice.hearing import RATE, Model, Recogniser

Row = tuple[str, str]
# Babble for the plot, beside that of the scenes.
MORE_RATIOS = (15, 5)


def outcomes(
    recogniser: Recogniser, clips: list[Clip], ratio: float | None, split: str, bare: bool = False
) -> list[str]:
    language = recogniser.model.language
    rng, words = np.random.default_rng(ratio or 0), vocabulary(language, bare)
    found = []
    for clip in clips:
        events = listen(new_listener(recogniser, words), place(clip.samples, ratio, language, split, rng))
        found.append(outcome([words.phrases[utterance.words] for utterance in obeyed(events)], clip.meaning))
    return found


def synthetic(recogniser: Recogniser, split: str, count: int, curve: dict) -> Iterator[Row]:
    """Also fills `curve` with the outcomes at each ratio of speech to babble."""
    language = recogniser.model.language
    clips = commands(language, split, count)
    for scene, ratio in SCENES.items():
        curve[ratio] = outcomes(recogniser, clips, ratio, split)
        yield f"Commands, {scene}", shares(curve[ratio])
    groups = defaultdict(list)
    for clip, result in zip(clips, curve[SCENES["room"]], strict=True):
        groups[f"voice {'Piper' if clip.voice in PIPER else 'espeak-ng'} {clip.voice}"].append(result)
        groups[f"style {clip.style}"].append(result)
        groups["card calls" if vocabulary(language).opens_call(clip.text) else "other commands"].append(
            result
        )
    for group in sorted(groups):
        yield f"  room, {group}", shares(groups[group])
    for ratio in MORE_RATIOS:
        curve[ratio] = outcomes(recogniser, clips[: count // 2], ratio, split)


def talk(recogniser: Recogniser, split: str) -> Iterator[Row]:
    clips = table_talk(recogniser.model.language, split, takes=3)
    size, culprits = len(clips) // 3, []
    for take, ratio in enumerate(SCENES.values()):
        some = clips[take * size :][:size]
        results = outcomes(recogniser, some, ratio, split)
        culprits += [clip.text for clip, result in zip(some, results, strict=True) if result == "wrong"]
    yield "Table talk that caused a command", f"{len(culprits)} of {len(clips)} {culprits}"


def real(recogniser: Recogniser, split: str, folder: Path) -> Iterator[Row]:
    language = recogniser.model.language
    words = real_people(folder, language, "word", split)
    colours = [clip for clip in words if clip.meaning.startswith("play ")]
    others = [clip for clip in words if not clip.meaning.startswith("play ")]
    for name, clips in (("colours", colours * 3), ("other commands", others)):
        for scene, ratio in SCENES.items():
            yield (
                f"Real people's {name}, {scene}",
                shares(outcomes(recogniser, clips, ratio, split, bare=True)),
            )
    chatter = real_people(folder, language, "chatter", split)
    results = outcomes(recogniser, chatter, SCENES["room"], split)
    yield "Real people's chatter that caused a command", f"{results.count('wrong')} of {len(results)}"


def long_talk(model: Model, split: str, minutes: int, folder: Path | None) -> Iterator[Row]:
    """Real chatter if there is any, filled up with table talk. The CPU time includes loading the model."""
    rng, language = np.random.default_rng(4), model.language
    chatter = real_people(folder, language, "chatter", split) if folder else []
    parts: list[np.ndarray] = []
    for clip in chatter + table_talk(language, split, takes=3):
        parts += [clip.samples / rms(clip.samples), np.zeros(int(rng.uniform(0.2, 1.5) * RATE), np.float32)]
    recording = place(np.concatenate(parts)[: minutes * 60 * RATE], SCENES["room"], language, split, rng)
    before = sum(os.times()[:4])
    with Recogniser(model) as recogniser:
        found = obeyed(listen(new_listener(recogniser, vocabulary(language)), recording))
    seconds = len(recording) / RATE
    yield f"Commands from {seconds / 60:.0f} min of talk", f"{len(found)} {[u.words for u in found]}"
    yield "Share of a core while listening to it", f"{(sum(os.times()[:4]) - before) / seconds:.2f}"
