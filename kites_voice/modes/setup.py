"""From settings to a table: seats, sand and a shuffled deck."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from kites_voice.rules import (
    EASY_COLOURS,
    ESTIMATED_DECK,
    HAND_SIZE,
    UNSEEN,
    Card,
    Colour,
    EventCard,
    Game,
    Pace,
    Sand,
    cards_dealt,
    deal,
    fits,
    parse_card,
)
from kites_voice.storage import SettingError, Settings, Variant

from .host import Host


@dataclass(frozen=True)
class Setup:
    game: Game
    names: tuple[str, ...]
    bots: int
    pace: Pace
    variant: Variant | None = None
    """None keeps the game out of the history."""
    opening: str = ""
    """Said in place of the usual one."""
    coached: bool = False

    def is_bot(self, seat: int) -> bool:
        return seat >= len(self.names) - self.bots

    @property
    def people(self) -> range:
        return range(len(self.names) - self.bots)


Dealer = Callable[[], Setup]


def people(settings: Settings) -> tuple[str, ...]:
    return settings.players[: max(len(settings.players) - settings.bots, 0)]


def seat_names(host: Host, persons: Sequence[str], bots: int) -> tuple[str, ...]:
    """Seats without a name get one that nobody else has."""
    written = [*persons, *[""] * bots]
    taken = {name.casefold() for name in written}
    numbers = host.language.words["numbers"]
    spare_bots = (name for name in host.language.words["bots"] if name.casefold() not in taken)
    names = []
    for seat, name in enumerate(written):
        numbered = host.text("player", number=numbers[seat + 1])
        names.append(name or (numbered if seat < len(persons) else next(spare_bots, numbered)))
    return tuple(names)


def colours_in_play(settings: Settings) -> tuple[Colour, ...]:
    return EASY_COLOURS if settings.easy else tuple(Colour)


def lying_sand(settings: Settings, pace: Pace) -> Sand:
    return Sand.lying(
        {each: settings.timer_lengths[each] * pace.stretch for each in colours_in_play(settings)}
    )


def kite_cards(settings: Settings) -> list[Card]:
    cards = [parse_card(name) for name, count in settings.deck.items() for _ in range(count)]
    return [card for card in cards if fits(card, colours_in_play(settings))]


def event_cards(settings: Settings) -> list[Card]:
    counts = (settings.storms, settings.lines, settings.airplanes)
    return [card for card, count in zip(EventCard, counts, strict=True) for _ in range(count)]


def dealt_game(
    host: Host, mode: str, settings: Settings, deck: Sequence[Card] | None = None, *, draw_first: bool = True
) -> Setup:
    """Raises SettingError if the settings do not make a game."""
    pace = Pace.parse(settings.pace)
    players = settings.players or ("",) * min(settings.bots + 1, max(HAND_SIZE))
    if settings.bots > len(players):
        raise SettingError("too_many_bots", "bots")
    # One player plays with one bot.
    bots = settings.bots + (len(players) == 1)
    persons = len(players) - settings.bots
    defaults = seat_names(host, players[:persons], bots)
    names = tuple(given or default for given, default in zip((*players, ""), defaults, strict=False))
    if deck is None:
        kites = _checked_deck(kite_cards(settings), settings, len(names))
        host.dice.shuffle(kites)
        pile = kites[cards_dealt(len(names)) :] + event_cards(settings)
        host.dice.shuffle(pile)
        deck = kites[: cards_dealt(len(names))] + pile
    first = host.dice.randrange(len(names)) if draw_first else 0
    game = deal(_checked_deck(deck, settings, len(names)), len(names), lying_sand(settings, pace), first)
    return Setup(game, names, bots, pace, _variant(mode, pace, settings, deck))


def table_game(host: Host, deck: Sequence[Card] | None = None) -> Setup:
    """Physical cards are only counted. Raises SettingError if the settings do not make a game."""
    settings = host.settings
    box_timers = settings.timers == "real"
    pace = Pace.parse("classic" if box_timers else settings.table_pace)
    names = seat_names(host, (*people(settings), "", "")[: max(len(people(settings)), 2)], 0)
    # The total of 53 is known, but how many of them the easy variant keeps is an estimate.
    is_guess = deck is None and settings.easy and settings.deck == ESTIMATED_DECK
    cards = _checked_deck(
        kite_cards(settings) + event_cards(settings) if deck is None else deck, settings, len(names)
    )
    game = deal([UNSEEN] * len(cards), len(names), lying_sand(settings, pace))
    game = replace(game, box_timers=box_timers, pile_is_guess=is_guess)
    return Setup(game, names, 0, pace, _variant("table", pace, settings, cards))


def _checked_deck(deck: Sequence[Card], settings: Settings, seats: int) -> list[Card]:
    if len(deck) < cards_dealt(seats):
        raise SettingError("deck_too_small", "deck", count=len(deck), needed=cards_dealt(seats))
    for card in deck:
        if not fits(card, colours_in_play(settings)):
            raise SettingError("not_in_easy", "deck", card=card)
    return list(deck)


def _variant(mode: str, pace: Pace, settings: Settings, deck: Sequence[Card]) -> Variant:
    return Variant(mode, pace.name, settings.easy, sum(isinstance(card, EventCard) for card in deck))
