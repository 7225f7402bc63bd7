"""Hands a phrasebook to hearing, which takes its phrases as plain data."""

from collections.abc import Collection, Sequence

from kites_voice.hearing import Vocabulary
from kites_voice.language import Command, Language, Phrasebook, Scope

ANY_CARD_LEGAL = (Scope.CALLS, Scope.FLIPS, Scope.GAME, Scope.PAUSED, Scope.TABLE, Scope.ALWAYS)


def vocabulary(
    phrasebook: Phrasebook,
    scopes: Sequence[Scope],
    *,
    dictation: bool = False,
    answers: Collection[Command] = (),
) -> Vocabulary:
    """With `answers`, the menu's other options are left out, so that they cannot be mistaken for one."""
    phrases = {
        phrase: command
        for phrase, command in phrasebook.phrases(scopes).items()
        if command in answers or command.scope is not Scope.MENU or not answers
    }
    grammar = phrasebook.grammar(scopes, answers)
    # The first word takes longest to work out, and the first call should not have to wait for it.
    len(grammar.after(grammar.start))
    return Vocabulary(
        language=phrasebook.language.code,
        phrases={phrase: str(command) for phrase, command in phrases.items()},
        call_words=phrasebook.call_words if Scope.CALLS in scopes else (),
        decoys=tuple(phrasebook.language.words["decoys"]),
        lookalikes=tuple(phrasebook.language.words["lookalikes"]),
        openers=tuple(phrasebook.language.words["openers"]),
        dictation=dictation,
        answers=tuple(phrase for phrase, command in phrases.items() if command in answers),
        grammar=grammar,
        fillers=tuple(map(str.lower, phrasebook.language.words["fillers"])),
    )


def game_scopes(*, bare: bool) -> tuple[Scope, ...]:
    return (*ANY_CARD_LEGAL, Scope.BARE) if bare else ANY_CARD_LEGAL


def game_vocabulary(language: Language, *, bare: bool = False) -> Vocabulary:
    """What is listened for around a physical table, where any card may be called."""
    return vocabulary(Phrasebook(language), game_scopes(bare=bare))
