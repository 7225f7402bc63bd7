"""One beam search that finds both the likeliest phrases and the likeliest reading of any kind."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from kites_voice.hearing.types import Samples
from kites_voice.hearing.whisper.decoder import Decoder
from kites_voice.hearing.whisper.spelling import Spelling

# Partial phrases kept at each step. More find a badly heard phrase more often, for more computing.
BEAM = 5
# Nats behind the free reading at which a partial phrase is given up, with the same trade.
HOPELESS = 13.0
MAX_TOKENS = 12


@dataclass
class Findings:
    """Scores are log probabilities."""

    scores: dict[str, float] = field(default_factory=dict)
    """By the letters of the phrase."""
    free_tokens: list[int] = field(default_factory=list)
    free_score: float = 0.0


@dataclass(frozen=True)
class _Path:
    score: float
    step: tuple[int, int]
    """The node that it grew from, and its last token."""
    spelt: str
    punctuated: bool


def search(decoder: Decoder, spelling: Spelling, state: Samples, end: int) -> Findings:
    """Go on from the decoder's newest node, whose state is `state`, until the token `end`."""
    found = Findings()
    node = decoder.nodes - 1
    chances = {node: decoder.next_tokens(state)[0]}
    paths = {_Path(0.0, (node, end), "", punctuated=True): node}
    free_node: int | None = node
    for _ in range(MAX_TOKENS):
        steps = []
        if free_node is not None:
            token = int(chances[free_node].argmax())
            found.free_score += float(chances[free_node][token])
            if token != end:
                found.free_tokens.append(token)
                steps.append((free_node, token))
        free_node = decoder.nodes if steps else None
        for path, node in paths.items():
            if path.spelt in spelling.goals:
                before = found.scores.get(path.spelt, -math.inf)
                found.scores[path.spelt] = float(np.logaddexp(before, path.score + chances[node][end]))
        branches = _branches(spelling, paths, chances, found.free_score - HOPELESS)
        steps = list(dict.fromkeys(steps + [path.step for path in branches]))
        if not steps:
            break
        first = decoder.nodes
        chances = dict(enumerate(decoder.next_tokens(decoder.grow(*zip(*steps, strict=True))), first))
        paths = {path: first + steps.index(path.step) for path in branches}
    return found


def _branches(
    spelling: Spelling, paths: dict[_Path, int], chances: dict[int, Samples], floor: float
) -> list[_Path]:
    """The best next steps. Those that spell the same are merged, so "Red" and "red" count together."""
    options = []
    for path, node in paths.items():
        tokens, spellings = spelling.steps(path.spelt)
        scores = path.score + chances[node][tokens]
        for choice in np.flatnonzero(scores > floor):
            stands_still = spellings[choice] == path.spelt
            if not (stands_still and path.punctuated):
                step = (node, int(tokens[choice]))
                options.append(_Path(float(scores[choice]), step, spellings[choice], stands_still))
    merged: dict[tuple[str, bool], _Path] = {}
    for option in sorted(options, key=lambda path: -path.score):
        key = (option.spelt, option.punctuated)
        best = merged.get(key)
        merged[key] = replace(best, score=float(np.logaddexp(best.score, option.score))) if best else option
    return sorted(merged.values(), key=lambda path: -path.score)[:BEAM]
