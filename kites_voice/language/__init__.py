"""Words to commands and events to words. Everything that is said or heard is in the language files."""

from .commands import CARD_CALLS, LEVELS, SWAP_CALLS, VERB_CALLS, WEIGHED, Command, Form, Press, Scope
from .keys import KEYS, KeyReader, UnknownKeyError, card_call
from .language import BUILT_IN, Language, LanguageError, fragments, load_language
from .phrasebook import Phrasebook

__all__ = [
    "BUILT_IN",
    "CARD_CALLS",
    "KEYS",
    "LEVELS",
    "SWAP_CALLS",
    "VERB_CALLS",
    "WEIGHED",
    "Command",
    "Form",
    "KeyReader",
    "Language",
    "LanguageError",
    "Phrasebook",
    "Press",
    "Scope",
    "UnknownKeyError",
    "card_call",
    "fragments",
    "load_language",
]
