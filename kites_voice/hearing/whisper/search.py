"""One beam search that finds both the likeliest phrases and the likeliest reading of any kind."""

import math
from dataclasses import dataclass, field

import numpy as np

from kites_voice.hearing.types import Samples
from kites_voice.hearing.whisper.decoder import Decoder
from kites_voice.hearing.whisper.spelling import Spelling

# Partial phrases kept at each step. More find a badly heard phrase more often, for more computing.
BEAM = 6
# A partial phrase this far behind the best whole one, in nats, cannot matter.
BEHIND = 6.0
# Nor can one this far behind the free reading.
HOPELESS = 22.0
MAX_TOKENS = 14


@dataclass
class Findings:
    """Scores are log probabilities."""

    phrases: dict[str, float] = field(default_factory=dict)
    free_tokens: list[int] = field(default_factory=list)
    free_score: float = 0.0


@dataclass(frozen=True)
class _Path:
    score: float
    parent: int
    token: int
    spelt: str
    punctuated: bool = False


def search(decoder: Decoder, spelling: Spelling, state: Samples, end: int) -> Findings:
    """Go on from the decoder's newest node, whose state is `state`, until the token `end`."""
    found = Findings()
    node = decoder.nodes - 1
    paths = [_Path(0.0, node, end, "", punctuated=True)]
    nodes, free_node = [node], node
    first, chances = node, decoder.next_tokens(state)
    for _ in range(MAX_TOKENS):
        wanted: list[tuple[int, int]] = []
        if free_node >= first:
            token = int(chances[free_node - first].argmax())
            found.free_score += float(chances[free_node - first, token])
            if token != end:
                found.free_tokens.append(token)
                wanted.append((free_node, token))
        free_goes_on = bool(wanted)
        for path, node in zip(paths, nodes, strict=True):
            if phrase := spelling.phrases.get(path.spelt):
                score = path.score + float(chances[node - first, end])
                found.phrases[phrase] = float(np.logaddexp(score, found.phrases.get(phrase, -math.inf)))
        floor = max(max(found.phrases.values(), default=-math.inf) - BEHIND, found.free_score - HOPELESS)
        paths = _branches(spelling, paths, nodes, [chances[node - first] for node in nodes], floor)
        wanted = list(dict.fromkeys(wanted + [(path.parent, path.token) for path in paths]))
        if not wanted:
            break
        first = decoder.nodes
        chances = decoder.next_tokens(decoder.grow(*zip(*wanted, strict=True)))
        nodes = [first + wanted.index((path.parent, path.token)) for path in paths]
        free_node = first if free_goes_on else -1
    return found


def _branches(
    spelling: Spelling, paths: list[_Path], nodes: list[int], chances: list[Samples], floor: float
) -> list[_Path]:
    """The best next steps. Those that spell the same are merged, so "Red" and "red" count together."""
    options = []
    for path, node, chance in zip(paths, nodes, chances, strict=True):
        tokens, spellings = spelling.steps(path.spelt)
        scores = path.score + chance[tokens]
        for choice in np.argsort(-scores)[: 3 * BEAM]:
            stands_still = spellings[choice] == path.spelt
            if scores[choice] > floor and not (stands_still and path.punctuated):
                options.append(
                    _Path(float(scores[choice]), node, int(tokens[choice]), spellings[choice], stands_still)
                )
    merged: dict[tuple[str, bool], _Path] = {}
    for option in sorted(options, key=lambda path: -path.score):
        best = merged.setdefault((option.spelt, option.punctuated), option)
        if best is not option:
            total = float(np.logaddexp(best.score, option.score))
            merged[best.spelt, best.punctuated] = _Path(
                total, best.parent, best.token, best.spelt, best.punctuated
            )
    return sorted(merged.values(), key=lambda path: -path.score)[:BEAM]
