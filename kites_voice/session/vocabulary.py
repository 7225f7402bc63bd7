"""Hands a phrasebook to hearing, which takes its phrases as plain data."""

from collections.abc import Sequence

from kites_voice.hearing import Vocabulary
from kites_voice.language import Language, Phrasebook, Scope

ANY_CARD_LEGAL = (Scope.CALLS, Scope.FLIPS, Scope.GAME, Scope.PAUSED, Scope.TABLE, Scope.ALWAYS)


def vocabulary(phrasebook: Phrasebook, scopes: Sequence[Scope], *, dictation: bool = False) -> Vocabulary:
    return Vocabulary(
        language=phrasebook.language.code,
        phrases={phrase: str(command) for phrase, command in phrasebook.phrases(scopes).items()},
        call_words=phrasebook.call_words if Scope.CALLS in scopes else (),
        decoys=tuple(phrasebook.language.words["decoys"]),
        dictation=dictation,
    )


def game_scopes(*, bare: bool) -> tuple[Scope, ...]:
    return (*ANY_CARD_LEGAL, Scope.BARE) if bare else ANY_CARD_LEGAL


def game_vocabulary(language: Language, *, bare: bool = False) -> Vocabulary:
    """What is listened for around a physical table, where any card may be called."""
    return vocabulary(Phrasebook(language), game_scopes(bare=bare))
