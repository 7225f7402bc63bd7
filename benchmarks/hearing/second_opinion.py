"""Whether the speller, which knows only synthetic speech, helps with real people."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.hearing.material import real_people, vocabulary
from benchmarks.hearing.rooms import LEAD, SCENES, TAIL, place
from benchmarks.hearing.scoring import outcome, shares
from kites_voice.hearing import RATE, Model
from kites_voice.hearing.whisper.engine import WhisperEngine


def with_and_without(model: Model, split: str, folder: Path) -> Iterator[tuple[str, str]]:
    """Command words, and short transcribed sentences added as if they were players' own phrases."""
    language, words = model.language, vocabulary(model.language, bare=True)
    chatter = real_people(folder, language, "chatter")
    sentences = [replace(c, meaning=c.text) for c in chatter if " " in c.text and len(c.samples) < 3 * RATE]
    engine = WhisperEngine(model)
    words = replace(words, phrases={**words.phrases, **{clip.text.lower(): clip.text for clip in sentences}})
    engine.listen_for(words)
    groups = {"words": real_people(folder, language, "word", split), "sentences": sentences}
    cut = slice(round((LEAD - 0.2) * RATE), -round((TAIL - 0.15) * RATE))
    for judges in ("with", "without"):
        for name, clips in groups.items():
            rng, results = np.random.default_rng(7), []
            for clip in clips:
                reading = engine.read(place(clip.samples, SCENES["room"], language, split, rng)[cut])
                heard = [words.phrases[reading.words]] if reading.verdict == "phrase" else []
                results.append(outcome(heard, clip.meaning))
            if results:
                yield f"Real people's {name} in the room, {judges} the speller", shares(results)
        engine._speller = None
