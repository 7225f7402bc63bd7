"""The grammar: how people really call, ask and correct, and what stays talk."""

import gc
import pickle
from collections import Counter
from random import Random

import pytest

from benchmarks.wordings.scoring import LISTS, outcome, read_rows
from kites_voice.hearing.grammar import walk
from kites_voice.language import BUILT_IN, WEIGHED, LanguageError, Phrasebook, Scope, load_language
from kites_voice.language.grammar import Grammar, grammar_of
from kites_voice.language.network import Network
from kites_voice.session.vocabulary import ANY_CARD_LEGAL, game_vocabulary, vocabulary

BOOKS = {code: Phrasebook(load_language(code), ["Anna", "Ben"]) for code in BUILT_IN}
PLANS_AND_ADVICE = {
    "en": [
        *("I'll play red", "I play red next", "can you play red", "don't play red", "I played red"),
        *("not red", "lay it down", "wait", "red red red"),
    ],
    "nl": [
        *("ik speel straks rood", "speel geen rood", "kun je rood spelen", "ik speelde rood"),
        *("niet rood", "wacht even"),
    ],
}


@pytest.mark.parametrize(
    ("code", "text", "command"),
    [
        ("en", "uh play red", "play red"),
        ("en", "okay, play red please", "play red"),
        ("en", "play red, um, blue", "play red blue"),
        ("en", "play red, blue please", "play red blue"),
        ("nl", "speel rood, ehm, blauw", "play red blue"),
        ("en", "pause please", "pause"),
        ("en", "stop stop stop", "pause"),
        ("en", "no, no, stop", "pause"),
        ("en", "undo undo", "undo"),
        ("en", "play red, play red", "play red"),
        ("en", "flip red, flip blue", "play red blue"),
        ("nl", "draai rood, draai blauw", "play red blue"),
        ("en", "play red, no, blue", "play blue"),
        ("en", "play red, sorry, I mean play blue with yellow", "play yellow blue"),
        ("nl", "speel rood, nee wacht, geel", "play yellow"),
        ("en", "I'm flipping red", "play red"),
        ("nl", "ik draai de rode om", "play red"),
        ("en", "I play red plus blue", "play red blue"),
        ("nl", "ik speel een gele samen met een rode", "play red yellow"),
        ("en", "it's my go and I'm doing yellow", "play yellow"),
        ("en", "play red but I'm turning white instead", "play red for white"),
        ("en", "play violet", "play purple"),
        ("nl", "nou, dan speel ik de paarse maar", "play purple"),
        ("nl", "'k speel den blauwe", "play blue"),
        ("en", "play the single orange", "play orange"),
        ("en", "red's half full", "red is half"),
        ("en", "the pile has twenty-three", "the pile has 23"),
        ("en", "the pile has 99", "the pile has 99"),
        ("nl", "er liggen nog drieentwintig kaarten op de stapel", "the pile has 23"),
        ("en", "the pile has 100", "None"),
        ("en", "play red, play blue", "None"),
        ("en", "yeah play red", "None"),
    ],
)
def test_wordings(code, text, command):
    assert str(BOOKS[code].parse(text, ANY_CARD_LEGAL)) == command


@pytest.mark.parametrize(
    ("code", "text"), [(code, text) for code, texts in PLANS_AND_ADVICE.items() for text in texts]
)
def test_plans_and_advice_are_talk(code, text):
    assert BOOKS[code].parse(text, (*ANY_CARD_LEGAL, Scope.BARE, *WEIGHED)) is None
    assert not BOOKS[code].seems_a_call(text, ANY_CARD_LEGAL)


def meaning(grammar, text):
    state = grammar.start
    for word in text.split():
        state = grammar.after(state)[word]
    return grammar.meaning(state)


def test_the_recogniser_can_tell_a_call_from_what_is_nearly_one():
    listing = game_vocabulary(load_language("en")).grammar
    texts = ("i play red", "i'll play red", "red", "sorry i meant red", "play")
    assert [meaning(listing, text) for text in texts] == ["play red", "", "", "", None]
    playing = vocabulary(BOOKS["en"], (*ANY_CARD_LEGAL, *WEIGHED)).grammar
    assert [meaning(playing, text) for text in texts[2:4]] == ["lone: play red", "meant: play red"]


def test_a_grammar_reaches_another_process_unchanged():
    grammar = BOOKS["nl"].grammar(ANY_CARD_LEGAL)
    assert pickle.loads(pickle.dumps(grammar)) == grammar != BOOKS["en"].grammar(ANY_CARD_LEGAL)


def test_a_vocabulary_that_has_been_used_still_reaches_another_process():
    used = game_vocabulary(load_language("en"))
    assert used.meaning("i play red") == pickle.loads(pickle.dumps(used)).meaning("i play red") == "play red"


def test_wordings_with_the_same_future_share_a_state():
    grammar = BOOKS["en"].grammar(ANY_CARD_LEGAL)
    texts = ("i play red please", "okay i'm putting down the red one thanks", "i play blue please")
    first, second, other = (walk(grammar, text.split()) for text in texts)
    assert first == second != other


def test_a_state_outlives_all_that_was_kept_about_it():
    grammar = BOOKS["en"].grammar(ANY_CARD_LEGAL)
    state = walk(grammar, ["i", "play", "red"])
    stores = [each for each in gc.get_objects() if isinstance(each, type(grammar_of))]
    for store in stores:
        if store.__module__ in (Grammar.__module__, Network.__module__):
            assert store.cache_info().maxsize
            store.cache_clear()
    assert grammar.meaning(grammar.after(state)["blue"]) == "play red blue"


@pytest.mark.parametrize("code", BUILT_IN)
def test_the_parser_agrees_with_the_recogniser_on_any_path(code):
    book, dice, whole = BOOKS[code], Random(1), 0
    grammar = book.grammar(ANY_CARD_LEGAL)
    for _ in range(150):
        state, words = grammar.start, []
        while len(words) < 7:
            words.append(dice.choice(list(grammar.after(state))))
            state = grammar.after(state)[words[-1]]
            if meant := grammar.meaning(state):
                whole += 1
                assert str(book.parse(" ".join(words), ANY_CARD_LEGAL)) == meant
                break
    assert whole > 10


def test_a_synonym_may_name_its_colour_in_english():
    book = Phrasebook(load_language("nl"), (), {"robijn": "red", "rode": "red", "ho maar": "pause"})
    assert str(book.parse("ik speel robijn", ANY_CARD_LEGAL)) == "play red"
    assert str(book.parse("speel rode", ANY_CARD_LEGAL)) == "play red"
    assert str(book.parse("eh ho maar", ANY_CARD_LEGAL)) == "pause"


def test_with_an_own_call_word_no_other_wording_plays():
    book = Phrasebook(load_language("en"), call_word="kite")
    assert str(book.parse("um kite the red one please", ANY_CARD_LEGAL)) == "play red"
    for text in ("I play red", "I'm flipping red", "my turn, red"):
        assert book.parse(text, ANY_CARD_LEGAL) is None


def test_a_players_file_adds_wordings_and_can_take_a_phrase_away():
    own = {
        "rules": {"fling": ["fling|hurl"]},
        "wordings": {"calls": {"play {card}": ["[i] <fling> {card}"]}},
        "commands": {"game": {"pause": ["pause"]}},
    }
    book = Phrasebook(load_language("en", own))
    assert str(book.parse("I hurl red and blue", ANY_CARD_LEGAL)) == "play red blue"
    assert book.parse("stop", ANY_CARD_LEGAL) is None


def test_an_accent_that_was_saved_apart_from_its_letter_is_joined_to_it():
    language = load_language("nl", {"says": {"goodbye": "Oke\u0301."}, "words": {"bots": ["Zoe\u0308"] * 6}})
    assert (language.say("goodbye"), language.words["bots"][0]) == ("Ok\xe9.", "Zo\xeb")


@pytest.mark.parametrize(
    ("own", "cause"),
    [
        ({"wordings": {"game": {"pause": ["(halt|freeze"]}}}, "wrong_brackets"),
        ({"wordings": {"game": {"pause": ["<nothing>"]}}}, "wrong_rule"),
        ({"rules": {"loop": ["again <loop>"]}}, "wrong_rule"),
        ({"wordings": {"calls": {"play {card}": ["fling it"]}}}, "wrong_slots"),
        ({"rules": {"before": ["{card}"]}}, "wrong_slots"),
        ({"wordings": {"game": {"pause": "halt"}}}, "wrong_shape"),
    ],
)
def test_a_players_wordings_are_checked(own, cause):
    with pytest.raises(LanguageError) as error:
        load_language("en", own)
    assert error.value.cause == cause


@pytest.mark.parametrize("own", [{"rules": {"correction": ["[no]"]}}, {"rules": {"lead_in": ["[so]"]}}])
def test_a_rule_that_may_be_empty_does_not_hang_the_game(own):
    book = Phrasebook(load_language("en", own | {"wordings": {"game": {"pause": ["[halt]"]}}}))
    assert str(book.parse("check red", ANY_CARD_LEGAL)) == "check red"


@pytest.mark.parametrize("path", sorted(LISTS.glob("*.tsv")), ids=lambda path: path.name)
def test_the_model_written_lists_stay_understood(path):
    counts = Counter((row.lang, row.kind, outcome(row)[0]) for row in read_rows(path))
    for code in BUILT_IN:
        assert counts[code, "wording", "obeyed rightly"] >= 60
        assert counts[code, "wording", "obeyed rightly"] + counts[code, "wording", "asked rightly"] >= 90
        # The later lists each hold a remark that is also a command, such as "yellow is about half full".
        assert counts[code, "remark", "obeyed wrongly"] <= (path.stem in "ghi")
