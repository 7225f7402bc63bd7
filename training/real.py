"""Real people's speech, without those who are set aside."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor

from benchmarks.hearing.people import sentences
from benchmarks.hearing.voices import trim
from kites_voice.hearing import RATE
from training.clips import Clip, kept, revoiced
from training.fitting import quick_arithmetic

LABELLER = "facebook/wav2vec2-base-960h"
# Formants, pitch and melody. The only Dutch reader is a woman, so she is also made into men and a child.
THROATS = (
    (0.8, 85, 1.0),
    (0.84, 105, 0.8),
    (0.86, 120, 1.5),
    (0.9, 140, 1.2),
    (0.92, 100, 1.0),
    (1.15, 270, 1.3),
)


def corpus(folder: Path, name: str) -> list[Clip]:
    def read() -> list[Clip]:
        rows = [row for row in sentences(folder) if (row.corpus, row.split) == (name, "train")]
        spelt_out = [row for row in rows if not any(map(str.isdigit, row.text))]
        clips = [Clip(" ".join(r.words), r.speaker, trim(r.samples()).astype(np.float16)) for r in spelt_out]
        return clips if clips[0].text else _labelled(clips)

    return kept(name, read)


def in_other_voices(clips: list[Clip]) -> list[Clip]:
    def change() -> list[Clip]:
        rng = np.random.default_rng(0)
        return [
            replace(
                clip,
                speaker=f"{clip.speaker} {n}",
                samples=revoiced(clip.samples, *THROATS[n]).astype(np.float16),
            )
            for clip in clips
            for n in rng.choice(len(THROATS), 3, replace=False)
        ]

    return kept("other voices", change)


def _labelled(clips: list[Clip]) -> list[Clip]:
    """LibriSpeech comes without text here, so it is model-labelled."""
    processor, model = Wav2Vec2Processor.from_pretrained(LABELLER), Wav2Vec2ForCTC.from_pretrained(LABELLER)

    def text(clip: Clip) -> str:
        inputs = processor(clip.samples.astype(np.float32), sampling_rate=RATE, return_tensors="pt")
        with torch.inference_mode(), quick_arithmetic():
            return processor.decode(model(inputs.input_values).logits[0].argmax(-1)).lower()

    return [replace(clip, text=text(clip)) for clip in clips]
