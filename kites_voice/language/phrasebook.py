"""Words to commands. One set of phrases feeds the recogniser, the parser and the manual."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import permutations, product

from kites_voice.rules import KITE_COLOURS, KITES, Colour, Kite

from .commands import SLOT, Command, Form, Scope, Value
from .language import Language, LanguageError

LONGEST_PHRASE = 200
LONGEST_BOTCHED_CALL = 4
"""Words. Anything longer that starts like a call is advice, unless it is all about colours."""

Fillers = Sequence[tuple[str, Value]]


def tidy(text: str) -> str:
    """Lower-case words with single spaces and no punctuation but apostrophes."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'")
    return " ".join(re.sub(r"[^\w']+", " ", text).split())


def _key(text: str) -> str:
    """Typists leave out apostrophes and accents."""
    letters = unicodedata.normalize("NFD", tidy(text).replace("'", ""))
    return re.sub("[\u0300-\u036f]", "", letters)


class Phrasebook:
    """A language's phrases, with a group's names, synonyms and own call word filled in."""

    def __init__(
        self,
        language: Language,
        players: Sequence[str] = (),
        synonyms: Mapping[str, str] | None = None,
        call_word: str = "",
    ) -> None:
        self.language = language
        self.players = tuple(players)
        self._verbs = {"play": list(language.words["play"]), "flip": list(language.words["flip"])}
        if call_word:
            self._verbs = {"play": [tidy(call_word)], "flip": []}
        self._colours = {colour: list(language.names["colours"][colour]) for colour in Colour}
        self._numbers = [tidy(word) for word in language.words["numbers"]]
        self._number_words = re.compile(rf"\b({'|'.join(self._numbers)})\b")
        self._extra: dict[str, Command] = {}
        self._by_scope: dict[Scope, dict[str, Command]] = {}
        self._wordings: dict[Command, str] | None = None
        self._add_synonyms(synonyms or {})

    @property
    def call_words(self) -> tuple[str, ...]:
        return (*self._verbs["play"], *self._verbs["flip"])

    def phrases(self, scopes: Iterable[Scope]) -> dict[str, Command]:
        """Every phrase of these scopes. Where two clash, the earlier scope wins."""
        found: dict[str, Command] = {}
        for scope in scopes:
            for phrase, command in self._expand(scope):
                found.setdefault(phrase, command)
        return found

    def parse(self, text: str, scopes: Sequence[Scope]) -> Command | None:
        """The command that the whole text is, or None: "I can play red" is not "play red"."""
        if len(text) > LONGEST_PHRASE:
            return None
        words = _key(text).split()
        for scope in scopes:
            if command := self._index(scope).get(" ".join(words)):
                return command
        return self._parse_both_sides(words) if Scope.SWAP in scopes else None

    def wording(self, command: Command) -> str:
        """The first phrase for a command, in this language."""
        if self._wordings is None:
            self._wordings = {each: text for text, each in reversed(self.phrases(Scope).items())}
        return self._wordings.get(command, str(command))

    def seems_a_call(self, text: str, scopes: Sequence[Scope]) -> bool:
        """Whether words that are no command were meant as a card call or a swap, and so need a reply."""
        words = _key(text[:LONGEST_PHRASE]).split()

        def strangers(scope: Scope) -> int:
            known = {word for phrase in self._index(scope) for word in phrase.split()}
            return sum(word not in known for word in words)

        if Scope.SWAP in scopes and len(words) > 2 and strangers(Scope.SWAP) <= 1:
            return True
        opens = any(words[: len(call.split())] == _key(call).split() for call in self.call_words)
        return (
            Scope.CALLS in scopes
            and opens
            and (len(words) <= LONGEST_BOTCHED_CALL or strangers(Scope.BARE) <= 1)
        )

    def _parse_both_sides(self, words: list[str]) -> Command | None:
        index, joiners = self._index(Scope.SWAP), list(map(_key, self.language.words["with"]))
        for cut in range(1, len(words)):
            parts = (words[:cut], words[cut + (words[cut] in joiners) :])
            given = {half.form: half.values for part in parts if (half := index.get(" ".join(part)))}
            if given.keys() == {Form.GIVE_LEFT, Form.GIVE_RIGHT}:
                return Command(Form.SWAP, given[Form.GIVE_LEFT] + given[Form.GIVE_RIGHT], Scope.SWAP)
        return None

    def _index(self, scope: Scope) -> dict[str, Command]:
        if scope not in self._by_scope:
            phrases = self.phrases([scope]).items()
            in_digits = {_key(self._number_words.sub(self._digit, text)): each for text, each in phrases}
            self._by_scope[scope] = in_digits | {_key(text): each for text, each in phrases}
        return self._by_scope[scope]

    def _expand(self, scope: Scope) -> Iterator[tuple[str, Command]]:
        yield from ((phrase, command) for phrase, command in self._extra.items() if command.scope is scope)
        forms = self.language.commands.get(scope, {})
        # Names come last, so that a player called "My" cannot take over "my cards".
        for form in sorted(forms, key=lambda each: "player" in each.slots):
            for template in forms[form]:
                slots = SLOT.findall(template)
                for filled in product(*(self._fillers(slot) for slot in slots)):
                    chosen = dict(zip(slots, filled, strict=True))
                    phrase = template.format_map({slot: words for slot, (words, _) in chosen.items()})
                    yield tidy(phrase), Command(form, tuple(chosen[slot][1] for slot in form.slots), scope)

    def _fillers(self, slot: str) -> Fillers:
        colours = [(word, colour) for colour, words in self._colours.items() for word in words]
        singles = [(word, Kite.of(colour)) for word, colour in colours if colour in KITE_COLOURS]
        match slot:
            case "play" | "flip":
                return [(word, word) for word in self._verbs[slot]]
            case "colour":
                return colours
            case "white":
                return [(word, word) for word in self._colours[Colour.WHITE]]
            case "single":
                return singles
            case "card":
                return [*singles, *self._pairs(singles)]
            case "left" | "right":
                return self._cards_as_read_out()
            case "player":
                return [(name, name) for name in self.players if tidy(name)]
            case "number":
                return [(word, number) for number, word in enumerate(self._numbers)]
        return [(word, name) for name, words in self.language.names[slot + "s"].items() for word in words]

    def _pairs(self, singles: Sequence[tuple[str, Kite]]) -> Fillers:
        return [
            (f"{first} {joiner} {second}", Kite.of(*one.colours, *other.colours))
            for (first, one), (second, other) in permutations(singles, 2)
            for joiner in ("", *self.language.words["with"])
            if one != other
        ]

    def _cards_as_read_out(self) -> Fillers:
        """Two cards in every wording would be thousands of phrases, too many for a recogniser."""
        return [
            (joiner.join(self._colours[colour][0] for colour in kite.colours), kite)
            for kite in KITES
            for joiner in (" ", f" {self.language.words['with'][0]} ")
        ]

    def _digit(self, word: re.Match[str]) -> str:
        return str(self._numbers.index(word[0]))

    def _add_synonyms(self, synonyms: Mapping[str, str]) -> None:
        """A synonym stands for a colour, a call word or a whole command."""
        whole = {}
        for new, known in synonyms.items():
            lists = [
                words for words in (*self._colours.values(), *self._verbs.values()) if tidy(known) in words
            ]
            if lists:
                lists[0].append(tidy(new))
            else:
                whole[new] = known
        for new, known in whole.items():
            command = self.parse(known, list(Scope))
            if command is None:
                raise LanguageError("unknown_command", new, known)
            self._extra[tidy(new)] = command
        self._by_scope.clear()
