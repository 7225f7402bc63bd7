"""What the training voices say: commands, near misses of them, and ordinary words."""

import difflib
from functools import cache

import numpy as np
from wordfreq import top_n_list

from benchmarks.hearing.material import vocabulary
from kites_voice.language import Phrasebook, Scope, load_language


class Texts:
    def __init__(self, language: str, rng: np.random.Generator) -> None:
        self._rng = rng
        self._words = [word for word in top_n_list(language, 6000) if word.isalpha() and word.isascii()]
        game = vocabulary(language, bare=True)
        self._calls = [phrase for phrase in game.phrases if game.opens_call(phrase)]
        self._others = [phrase for phrase in game.phrases if not game.opens_call(phrase)]
        self._rare = list(Phrasebook(load_language(language)).phrases([Scope.MENU, Scope.DEALT, Scope.SWAP]))
        self._game_words = sorted({word for phrase in game.phrases for word in phrase.split()})
        self._talk_words = [*game.decoys, *self._words[:100]]
        self._small_words = [word for word in game.decoys if len(word) <= 3 or "'" in word]
        self._single_calls = [call for call in self._calls if call.count(" ") == 1]
        self._one_word = [phrase for phrase in game.phrases if " " not in phrase]
        self._alike = cache(lambda word: difflib.get_close_matches(word, self._words, 12, 0.5) or [word])

    def draw(self) -> str:
        kinds = (self._command, self._near_miss, self._ordinary, self._single_word, self._half_call)
        words = kinds[self._rng.choice(5, p=[0.42, 0.22, 0.2, 0.09, 0.07])]()
        if len(words) > 1 and self._rng.random() < 0.2:
            words[self._rng.integers(len(words) - 1)] += ","
        return " ".join(words) + self._pick([".", ".", ".", "!", "?", ","])

    def draw_hard(self) -> str:
        """Talk that is one weak sound away from a command."""
        kinds = (self._after_small_word, self._with_an_ending, self._other_word, self._lone_word)
        return " ".join(kinds[self._rng.choice(4, p=[0.42, 0.1, 0.15, 0.33])]()) + self._pick(list("...!?"))

    def _after_small_word(self) -> list[str]:
        verb, *rest = self._pick(self._single_calls).split()
        forms = [word for word in self._words if word.startswith(verb) and len(word) <= len(verb) + 3]
        verb = self._pick(forms) if forms and self._rng.random() < 0.35 else verb
        return [self._pick(self._small_words), verb, *rest]

    def _with_an_ending(self) -> list[str]:
        call = self._pick(self._single_calls).split()
        return call + [self._pick(self._talk_words) for _ in range(self._rng.integers(1, 4))]

    def _other_word(self) -> list[str]:
        *words, last = self._command()
        return [*words, self._pick(self._alike(last) if self._rng.random() < 0.5 else self._talk_words)]

    def _lone_word(self) -> list[str]:
        word = self._pick(self._one_word)
        return [self._pick([word, self._pick(self._alike(word)), self._word()])]

    def _pick(self, options: list[str]) -> str:
        return options[self._rng.integers(len(options))]

    def _word(self) -> str:
        """Common words come up more often."""
        return self._words[int(len(self._words) * self._rng.random() ** 3)]

    def _single_word(self) -> list[str]:
        return [self._pick(self._game_words) if self._rng.random() < 0.4 else self._word()]

    def _half_call(self) -> list[str]:
        """What comes before or after the pause in a hesitant call."""
        words = self._pick(self._calls).split()
        return words[:-1] if len(words) > 1 and self._rng.random() < 0.4 else words[-1:]

    def _command(self) -> list[str]:
        group = (self._calls, self._others, self._rare)[self._rng.choice(3, p=[0.3, 0.62, 0.08])]
        return self._pick(group).split()

    def _near_miss(self) -> list[str]:
        words = self._command()
        place = self._rng.integers(len(words))
        match self._rng.integers(5):
            case 0:
                words[place] = self._pick(self._alike(words[place]))
            case 1:
                words[place] = self._word()
            case _:
                words.insert(self._rng.integers(len(words) + 1), self._pick(self._talk_words))
        return words

    def _ordinary(self) -> list[str]:
        pools = (self._talk_words, self._game_words)
        return [
            self._word() if self._rng.random() < 0.7 else self._pick(pools[self._rng.integers(2)])
            for _ in range(self._rng.integers(2, 5))
        ]
