"""Which tokens can spell the phrases, whatever their capitals, spaces, accents and doubled letters."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray


def letters(text: str) -> str:
    """What is left of a text when spelling habits are set aside: "Speel, rood!" gives "spelrod"."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if c.isalnum())
    return re.sub(r"(.)\1+", r"\1", plain)


def extended(spelt: str, more: str) -> str:
    return spelt + more.removeprefix(spelt[-1:])


class Spelling:
    def __init__(self, token_texts: Sequence[str]) -> None:
        self._tokens: dict[str, list[int]] = defaultdict(list)
        for token, text in enumerate(token_texts):
            if (spelt := letters(text)) or text in (",", ".", "!", "?", "-", "'"):
                self._tokens[spelt].append(token)
        self.listen_for(())

    def listen_for(self, phrases: Iterable[str]) -> None:
        self.goals = {letters(phrase) for phrase in phrases}
        self._steps: dict[str, tuple[NDArray[np.intp], list[str]]] = {}

    def steps(self, spelt: str) -> tuple[NDArray[np.intp], list[str]]:
        """The tokens that lead on from `spelt` towards some phrase, and what each makes of it."""
        if spelt not in self._steps:
            goals = [goal for goal in self.goals if goal.startswith(spelt)]
            starts = {goal[:end] for goal in goals for end in range(len(spelt), len(goal) + 1)}
            steps = {
                token: start
                for start in sorted(starts)
                for more in (start[len(spelt) :], start[max(len(spelt) - 1, 0) :])
                if extended(spelt, more) == start
                for token in self._tokens.get(more, ())
            }
            self._steps[spelt] = np.array(list(steps), np.intp), list(steps.values())
        return self._steps[spelt]
