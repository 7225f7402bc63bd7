"""What the synthetic voices say: plain phrases, the table's sentences, near misses and ordinary words."""

import difflib
import re
from functools import cache
from pathlib import Path

import numpy as np
from wordfreq import top_n_list

from benchmarks.hearing.material import vocabulary


class Texts:
    def __init__(self, language: str, rng: np.random.Generator) -> None:
        self._rng = rng
        self._words = [word for word in top_n_list(language, 12000) if word.isalpha() and word.isascii()]
        self._words = [word for word in self._words if re.search("[aeiouy]", word)]
        lines = Path(__file__).with_name(f"sentences-{language}.txt").read_text(encoding="utf-8").splitlines()
        self._rules = dict(line.split(" = ") for line in lines if " = " in line)
        weighted = (line.split(" ", 1) for line in lines if line[0].isdigit())
        self._templates = [template for weight, template in weighted for _ in range(int(weight))]
        self._phrases = sorted(vocabulary(language).phrases)
        self._alike = cache(
            lambda word: difflib.get_close_matches(word, self._words[:4000], 10, 0.6) or [word]
        )

    def draw(self) -> str:
        kinds = (self._plain, self._sentence, self._near_miss, self._ordinary)
        words = kinds[self._rng.choice(4, p=[0.16, 0.46, 0.13, 0.25])]()
        return " ".join(words) + self._pick(list("...!!?,"))

    def _plain(self) -> list[str]:
        return self._pick(self._phrases).split()

    def _sentence(self) -> list[str]:
        text = self._pick(self._templates)
        while "<" in text:
            text = re.sub(r"<(\w+)>", lambda rule: self._rules[rule[1]], text)
        while "(" in text or "[" in text:
            text = re.sub(r"[(\[]([^()\[\]]*)[)\]]", self._choose, text)
        return text.split()

    def _choose(self, group: re.Match[str]) -> str:
        left_out = group[0][0] == "[" and self._rng.random() < 0.7
        return "" if left_out else self._pick(group[1].split("|"))

    def _near_miss(self) -> list[str]:
        words = self._sentence()
        place = self._rng.integers(len(words))
        words[place] = (
            self._pick(self._alike(words[place].lower())) if self._rng.random() < 0.75 else self._word()
        )
        return words

    def _ordinary(self) -> list[str]:
        return [self._word() for _ in range(self._rng.integers(1, 5))]

    def _word(self) -> str:
        """Common words come up more often."""
        return self._words[int(len(self._words) * self._rng.random() ** 3)]

    def _pick(self, options: list[str]) -> str:
        return options[self._rng.integers(len(options))]
