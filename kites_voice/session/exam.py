"""Synthesises the speech on which a Vosk model is examined."""

from contextlib import closing

import soxr

from kites_voice import hearing, sound
from kites_voice.hearing.models.exam import Paper
from kites_voice.language import Command, Form, Phrasebook, Scope, card_call
from kites_voice.rules import KITES

from .vocabulary import game_scopes, vocabulary

SELF_TEST_RATE = 150
"""Words a minute: a person's speed, not the game's."""


def exam_texts(phrasebook: Phrasebook) -> list[tuple[hearing.Vocabulary, list[str]]]:
    """What is said in a game, and what in the menu."""
    language = phrasebook.language
    game = vocabulary(phrasebook, game_scopes(bare=False))
    calls = [phrasebook.wording(card_call(kite.colours)) for kite in KITES]
    # A group's own call word or synonyms can turn a wording into talk, or talk into a command.
    wordings = [text for text in language.exam["wordings"] if game.meaning(text)]
    talk = [text for text in language.exam["talk"] if not game.meaning(text)]
    answers = [Command(Form.OPTION, (option,)) for option in language.names["options"]]
    answers += [Command(Form.NUMBER, (number,)) for number in range(10)]
    menu = vocabulary(phrasebook, (Scope.MENU, Scope.ALWAYS), answers=answers)
    return [(game, [*calls, *wordings, *talk]), (menu, list(map(phrasebook.wording, answers)))]


def exam_clips(phrasebook: Phrasebook) -> list[Paper]:
    """Without a synthesiser the papers are empty."""
    code = phrasebook.language.code
    voice = sound.SynthesisedVoice(code, words_per_minute=SELF_TEST_RATE, cache=None, blocking=True)

    def paper(words: hearing.Vocabulary, texts: list[str]) -> Paper:
        clips = {text: voice.samples(text) for text in texts}
        spoken = {text: clip for text, clip in clips.items() if clip is not None and clip.any()}
        return Paper(words, {text: soxr.resample(spoken[text], sound.RATE, hearing.RATE) for text in spoken})

    with closing(voice):
        return [paper(words, texts) for words, texts in exam_texts(phrasebook)]
