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
# The only Dutch reader is a woman, so each of her sentences is also made into a few of many other voices.
MEN, CHILDREN, VOICES_A_SENTENCE = 32, 8, 4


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
        # Formants, pitch and melody. More melody can take the pitch under nothing.
        men = rng.uniform((0.76, 70, 0.6), (0.95, 160, 1.4), (MEN, 3))
        throats = [*men, *rng.uniform((1.0, 190, 0.8), (1.22, 310, 1.4), (CHILDREN, 3))]
        return [
            replace(
                clip,
                speaker=f"{clip.speaker} {n}",
                samples=revoiced(clip.samples, *throats[n].tolist()).astype(np.float16),
            )
            for clip in clips
            for n in rng.choice(len(throats), VOICES_A_SENTENCE, replace=False)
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
