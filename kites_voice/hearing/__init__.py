"""Samples in, timed utterances out: the speech engines, their models and all that they share."""

from kites_voice.hearing.listener import Listener
from kites_voice.hearing.models.catalogue import ModelRecord, list_models
from kites_voice.hearing.models.choice import choose_model
from kites_voice.hearing.recogniser import Recogniser
from kites_voice.hearing.types import (
    RATE,
    DoubleClap,
    Event,
    Hesitation,
    Model,
    ModelError,
    ModelProblem,
    RecogniserBack,
    RecogniserLost,
    Slip,
    Utterance,
    Vocabulary,
)

__all__ = [
    "RATE",
    "DoubleClap",
    "Event",
    "Hesitation",
    "Listener",
    "Model",
    "ModelError",
    "ModelProblem",
    "ModelRecord",
    "Recogniser",
    "RecogniserBack",
    "RecogniserLost",
    "Slip",
    "Utterance",
    "Vocabulary",
    "choose_model",
    "list_models",
]
