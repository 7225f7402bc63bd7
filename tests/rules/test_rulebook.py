from dataclasses import replace

import pytest

from kites_voice.rules import (
    BOX_SECONDS,
    EASY_COLOURS,
    ESTIMATED_DECK,
    Colour,
    Game,
    NotAllowedError,
    Pace,
    Play,
    Reason,
    Sand,
    Side,
    deal,
    events,
    fits,
    parse_card,
    turns,
)


def cards(names):
    return tuple(parse_card(name) for name in names.split(",") if name)


def started(*hands, pile="blue,blue,blue,blue,blue,blue,blue", lengths=BOX_SECONDS, secrets=False):
    game = Game(
        Sand.lying(lengths), tuple(map(cards, hands)), ((),) * len(hands), cards(pile), keeps_secrets=secrets
    )
    return turns.start(game, 0)[0]


def play(game, name, now, for_white=False):
    return turns.play(game, Play(parse_card(name), for_white), now)


def refusal(game, name, for_white=False):
    with pytest.raises(NotAllowedError) as error:
        play(game, name, 1, for_white)
    return error.value.reason


def test_the_box_has_53_kite_cards_and_the_easy_variant_26():
    deck = [parse_card(name) for name, count in ESTIMATED_DECK.items() for _ in range(count)]
    assert (len(deck), sum(fits(card, EASY_COLOURS) for card in deck)) == (53, 26)


@pytest.mark.parametrize(("seats", "size"), [(2, 5), (3, 5), (4, 4), (5, 3), (6, 3)])
def test_the_deal(seats, size):
    game = deal(cards("red,blue," * 15), seats, Sand.lying(BOX_SECONDS))
    assert [len(hand) for hand in game.hands] == [size] * seats
    assert len(game.pile) == 30 - seats * size


def test_a_flip_is_not_a_reset():
    game, happened = play(started("red", "red"), "red", 10)
    assert events.Flipped(Colour.RED, 30) in happened
    assert events.Flipped(Colour.RED, 3) in play(game, "red", 13)[1]


def test_a_pair_flips_both_and_never_white():
    game = started("red blue", "red")
    assert play(game, "red blue", 1)[0].sand.running(1) == {"red": 30, "white": 59, "blue": 75}
    assert refusal(game, "red blue", for_white=True) is Reason.WHITE_NEEDS_SINGLE


def test_a_single_flips_white_instead_of_its_own_colour():
    assert play(started("red", "red"), "red", 40, for_white=True)[0].sand.running(40) == {"white": 40}


def test_a_flip_at_the_very_instant_counts_and_one_later_loses():
    game = started("red", "red")
    assert play(game, "red", 60, for_white=True)[0].sand.running(60) == {"white": 60}
    assert play(game, "red", 60.001, for_white=True)[1] == [events.Lost(Colour.WHITE, 9)]


def test_the_finale_is_announced_four_cards_ahead_and_bars_white():
    game, news = started("red,red,red", "red,red,red", pile="blue,blue,blue,blue,blue"), []
    for now in range(5):
        game, happened = play(game, str(game.hands[game.turn][0]), now * 10)
        news.append([event for event in happened if isinstance(event, events.FinaleNear | events.Finale)])
    assert news == [[events.FinaleNear(4)], [], [], [], [events.Finale()]]
    assert refusal(game, "blue", for_white=True) is Reason.WHITE_IN_FINALE


def test_an_empty_hand_is_skipped_and_the_last_card_wins():
    game, _ = play(started("red,blue", "", "yellow", pile=""), "red", 1)
    assert game.turn == 2
    game, _ = play(game, "yellow", 2)
    assert play(game, "blue", 3)[0].outcome == events.Won()


def test_a_storm_must_be_played_and_flips_all_even_white_in_the_finale():
    game = started("red,storm", "red", pile="")
    assert refusal(game, "red") is Reason.EVENT_FIRST
    assert play(game, "storm", 20)[0].sand.running(20) == {**BOX_SECONDS, "white": 20}


def test_an_easy_storm_flips_four_timers():
    game = started("storm", "red", lengths={colour: BOX_SECONDS[colour] for colour in EASY_COLOURS})
    assert set(play(game, "storm", 20)[0].sand.running(20)) == set(EASY_COLOURS)


def test_silence_lasts_until_every_airplane_is_covered():
    game, silent = started("airplane,red", "airplane,yellow"), []
    for now, name in enumerate(["airplane", "airplane", "red", "yellow"]):
        game, _ = play(game, name, now)
        silent.append(game.is_silent)
    assert silent == [True, True, True, False]


def test_an_airplane_as_last_card_keeps_silence_to_the_end():
    game, _ = play(started("airplane", "red,blue", pile=""), "airplane", 1)
    game, _ = play(game, "red", 2)
    assert game.is_silent
    assert play(game, "blue", 3)[1][-2:] == [events.Silence(on=False), events.Won()]


def test_every_drawn_card_but_a_storm_is_secret_until_its_owners_turn():
    game, _ = play(started("red", "yellow", pile="blue,storm,red", secrets=True), "red", 1)
    assert (game.hands[0], game.unknown[0]) == ((), cards("blue"))
    game, _ = play(game, "yellow", 2)
    assert game.hands == (cards("blue"), cards("storm"))


def test_crossed_lines_lets_a_received_card_be_passed_on():
    game, _ = play(started("crossed lines,red,orange", "yellow", "purple", pile=""), "crossed lines", 1)
    assert refusal(game, "red") is Reason.SWAP_FIRST
    gifts = ["red", "orange", "red", "yellow", "red", "purple"]
    for side, name in zip([Side.LEFT, Side.RIGHT] * 3, gifts, strict=True):
        game, happened = turns.give(game, side, parse_card(name))
    assert game.hands == (cards("red,yellow"), cards("purple"), cards("orange"))
    assert happened[-1] == events.TurnBegan(1)


def test_two_players_swap_twice_and_empty_hands_not_at_all():
    assert len(play(started("crossed lines,red,red", "blue", pile=""), "crossed lines", 1)[0].owed) == 4
    assert play(started("crossed lines", "blue", pile=""), "crossed lines", 1)[0].owed == ()


def test_the_boxs_timers_never_lose_a_game():
    assert turns.let_sand_fall(replace(started("red", "red"), box_timers=True), 1000)[1] == []


@pytest.mark.parametrize(("text", "stretch"), [("classic", 1), ("Voice", 2), ("relaxed", 3), ("1,5", 1.5)])
def test_paces(text, stretch):
    assert Pace.parse(text).stretch == stretch


@pytest.mark.parametrize("text", ["", "0", "-1", "nan", "inf", "quick"])
def test_impossible_paces(text):
    with pytest.raises(ValueError):
        Pace.parse(text)
