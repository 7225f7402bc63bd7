"""Finds what each piece of evidence is worth."""

from dataclasses import dataclass

import numpy as np

from kites_voice.hearing.engines.whisper import blurred, verdict

# Keeps the scales small where the examples say little.
RESTRAINT = 0.1

Scales = verdict.Scales | blurred.Scales


@dataclass(frozen=True)
class Example:
    evidence: Scales
    odds_needed: float
    was_said: bool
    weight: float


def fit(found: list[Example], caution: float, *left_out: str) -> Scales:
    """Logistic regression, by Newton's method in short steps, as whole ones can overshoot."""
    columns = zip(*(vars(example).values() for example in found), strict=True)
    evidence, needed, was_said, weights = (np.array(column, float) for column in columns)
    kind = type(found[0].evidence)
    evidence *= [name not in left_out for name in kind._fields]
    scales = np.zeros(evidence.shape[1])
    for _ in range(60):
        chances = (1 + np.tanh((evidence @ scales - needed + caution) / 2)) / 2
        slope = evidence.T @ (weights * (was_said - chances)) - RESTRAINT * scales
        curvature = evidence.T * weights * chances * (1 - chances) @ evidence
        scales += np.linalg.solve(curvature + RESTRAINT * np.eye(len(scales)), slope) / 3
    return kind(*scales.round(2).tolist())
