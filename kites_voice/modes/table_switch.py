"""Naming a physical card by one switch: a colour, and then a second colour."""

from functools import partial

from kites_voice.rules import UNSEEN, Colour, EventCard, Kite, Play

from .game import GameMode
from .setup import event_cards
from .switch import Choice


def first_choices(mode: GameMode) -> list[Choice]:
    language = mode.host.language
    colours = [
        Choice(language.name("colours", each), partial(_colour_taken, mode, each))
        for each in mode.game.sand.colours
    ]
    # An airplane is on the table, so there are event cards whatever the settings say.
    in_deck = dict.fromkeys(event_cards(mode.host.settings) or EventCard)
    return colours + [Choice(language.card(card), partial(_play, mode, Play(card))) for card in in_deck]


def _colour_taken(mode: GameMode, first: Colour) -> None:
    if first is Colour.WHITE:
        _play(mode, Play(UNSEEN, for_white=True))
        return
    mode.click()
    text = mode.host.text
    seconds = [each for each in mode.game.sand.colours if each not in (first, Colour.WHITE)]
    kites = {text("choice_only", colour=first): Kite.of(first)}
    kites |= {text("choice_with", colour=each): Kite.of(first, each) for each in seconds}
    cards = [Choice(label, partial(_play, mode, Play(kite))) for label, kite in kites.items()]
    mode.switch.offer([*cards, Choice(text("choice_back"), mode.prompt)])


def _play(mode: GameMode, play: Play) -> None:
    mode.play(play, mode.host.now)
