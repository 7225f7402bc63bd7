import pytest

from kites_voice.cli.arguments import parse
from kites_voice.language import load_language
from kites_voice.modes.stage.audience import Guest
from tests.table import KITES, Table

DECK = KITES + ", airplane" + ", blue" * 8


def silent(options="", deck=DECK):
    table = Table(f"play --players Anna,Ben {options}", deck)
    for words in ("start", "play red", "play blue"):
        table.say(words)
    table.blurt("airplane")
    return table


def take(table, label):
    """Wait for the switch to offer this, and throw it."""
    before = len(table.said)
    table.until(lambda: table.said[before:][-1:] == [label], most=60)
    table.wait(0.6)
    table.advance(keys=("space",))


def take_first(table):
    table.until(lambda: table.evening.mode.prompter.switch.stepping and not table.speaker.announcer.busy)
    table.wait(0.5)
    table.advance(keys=("space",))


def test_speech_is_warned_after_a_seconds_grace_more_firmly_each_time_and_counted():
    table = silent()
    table.blurt("oh no")
    assert not table.events("hushed")
    table.wait(1.2)
    for words in ("play orange", "pause", "oops"):
        table.blurt(words)
        table.wait(1.5)
    assert [text for text in table.said if text.startswith(("Hush", "No talk", "Airplane!"))] == [
        "Hush.",
        "No talking!",
        "Airplane! Not a word! I name the cards. At the one you want, clap twice or press space.",
    ]
    assert len(table.events("played")) == 3
    table.until(lambda: not table.speaker.announcer.busy and table.ended)
    assert any("under an airplane 3 times" in text for text in table.said)


def test_bots_by_themselves_are_not_told_how_to_clap(monkeypatch):
    flags = ["--easy", "--airplanes", "4", "--seed", "1"]
    monkeypatch.setattr("tests.table.parse", lambda _: parse(["demo", "unused.wav", *flags]))
    table = Table("demo", step=0.25)
    table.until(lambda: any(text.startswith("Silence") for text in table.said))
    assert not any("clap" in text for text in table.said)


def test_one_switch_plays_until_the_airplane_is_covered_and_the_sand_waits_meanwhile():
    table = silent()
    left = table.left("red")
    take_first(table)
    assert table.left("red") == left or "red" in table.values("played", "card")[-1]
    take_first(table)
    assert table.values("silence", "on") == [True, False]
    assert table.values("played", "seat")[-2:] == [2, 1]


def test_every_card_pause_and_undo_can_be_reached_by_the_switch():
    table = silent()
    take(table, "Other cards.")
    take(table, "Orange for white.")
    assert table.values("flipped", "timer")[-1] == "white"
    take(table, "Pause.")
    assert table.timeline.paused
    table.press("space")
    take(table, "Undo.")
    assert table.timeline.game.turn == 1
    table.press("space")
    take(table, "Undo.")
    assert table.values("silence", "on") == [True, False]


def test_left_alone_the_sand_runs_again_with_its_warnings_and_the_switch_wakes_up():
    table = silent()
    table.until(lambda: table.events("low"))
    assert not table.evening.mode.prompter.switch.stepping
    table.advance(keys=("space",))
    assert table.evening.mode.prompter.switch.stepping


def test_keys_play_and_hints_stop():
    table = silent()
    table.advance(keys=("h",))
    table.advance(keys=("r", "b"))
    table.wait(15)
    assert table.values("played", "card")[-1] == "red blue"
    assert not any("Best is" in text for text in table.said)


def test_crossed_lines_under_an_airplane_needs_no_keyboard():
    table = silent(deck=KITES + ", airplane, crossed lines" + ", blue" * 8)
    take(table, "Crossed lines.")
    assert any(text.endswith("has to play: crossed lines.") for text in table.said)
    take(table, "Left: orange.")
    take(table, "Let the game choose.")
    take(table, "Let the game choose.")
    assert len(table.events("gave")) == 4


def test_the_calls_rule_hears_cards_and_pause_and_warns_the_rest():
    table = silent("--airplane calls")
    table.wait(2)
    for words in ("hurry up", "timers", "play orange", "pause", "what now", "resume"):
        table.say(words)
    assert len(table.events("hushed")) == 2
    assert table.values("heard", "command")[-3:] == ["play orange", "pause", "resume"]


def at_the_table(options="", guests=(), calls=("play red", "play blue", "play yellow", "play purple")):
    """A card every three seconds, and then Anna's airplane."""
    guests = [Guest(name, load_language("en")) for name in guests]
    table = Table(f"table --players Anna,Ben,Cas,Dee --airplanes 1 {options}", guests=guests)
    table.say("start")
    began = table.values("flipped", "at")[0]
    for number, words in enumerate([*calls, table.host.language.says["airplane"]], 1):
        table.wait(began + 3 * number - table.now - table.step)
        table.blurt(words)
    return table


def offered(table, count):
    before = len(table.said)
    table.until(lambda: "Ben." in table.said[before:-count], most=90)
    return table.said[-count:]


class TestTheSwitchAtTheTable:
    def test_one_clap_takes_a_whole_card_and_each_costs_a_spoken_turn_of_sand(self):
        table = at_the_table()
        white = table.left("white")
        for label in ("Only orange.", "Blue purple.", "Yellow purple.", "Only red."):
            take(table, label)
        assert table.values("played", "card")[-4:] == ["orange", "blue purple", "yellow purple", "red"]
        assert table.values("silence", "on") == [True, False]
        assert white - table.left("white") == pytest.approx(4 * 3, abs=0.5)
        assert table.left("red") == pytest.approx(8 * 3, abs=0.5)

    def test_every_card_is_offered_and_what_saves_a_low_timer_comes_first(self):
        table = at_the_table()
        table.advance(typed=("red is a quarter", "yellow is full"))
        table.advance(keys=("enter",))
        table.until(lambda: "Undo." in table.said, most=60)
        steps = table.said[len(table.said) - table.said[::-1].index("Ben.") :]
        assert len(set(steps)) == len(steps) == 15 + 1 + 1 + 3
        assert "red" in steps[0].lower() and "yellow" not in steps[0].lower()
        assert "Storm." not in steps and "Airplane." in steps
        take(table, "Other cards.")
        take(table, "Storm.")
        assert table.values("played", "card")[-1] == "storm"

    def test_a_flip_is_worth_a_turn_while_another_timer_is_on_its_last_second(self):
        table = at_the_table(calls=("play blue", "play yellow", "play red", "play red"))
        for label in ("Only orange.", "Only orange."):
            take(table, label)
        assert table.left("red") <= 1
        assert table.values("flipped", "left")[-1] == pytest.approx(3, abs=0.1)

    def test_no_timer_empties_while_it_steps_and_a_held_back_warning_comes_after_the_silence(self):
        table = at_the_table(calls=("play blue", "play yellow", "play red", "play red"))
        for label in ("Only orange.", "Only purple.", "Yellow blue."):
            take(table, label)
        assert not table.ended and not [text for text in table.said[-12:] if text.startswith("Quick red")]
        take(table, "For white.")
        before = len(table.said)
        table.wait(2)
        assert "Quick red!" in table.said[before - 1 :]

    def test_a_clap_that_is_noticed_late_takes_the_card_that_it_answered(self):
        table = at_the_table()
        first, _ = offered(table, 2)
        table.wait(0.5)
        table.evening.table.clap(table.now - 0.6)
        table.wait(3)
        assert table.values("played", "card")[-1] == first.lower().removeprefix("only ")[:-1]


class TestTheBoxsTimers:
    def landed(self, options="", **more):
        table = at_the_table(f"--timers real {options}", **more)
        table.wait(13)
        table.advance(keys=("space",))
        return table

    @pytest.mark.parametrize(
        ("options", "told"), [("--airplanes 1", True), ("", False), ("--airplanes 1 --airplane calls", False)]
    )
    def test_the_cost_is_told_before_the_game(self, options, told):
        table = Table(f"table --players 2 --timers real {options}")
        table.listen()
        assert any("closes the microphone" in text for text in table.said) == told

    def test_naming_the_rounds_cards_brings_every_timer_back_also_while_play_goes_on(self):
        table = self.landed(calls=("play yellow", "play blue", "play purple", "crossed lines"))
        began = table.values("flipped", "at")[0]
        table.blurt("I played yellow")
        table.blurt("play red")
        red_at = table.now - began
        table.blurt("Cas played orange")
        table.blurt("you missed white")
        assert table.timeline.left(table.now) == {}
        table.blurt("I played blue purple")
        empty_at = {"red": red_at + 30, "orange": 66, "yellow": 33, "white": 48, "blue": 48, "purple": 45}
        assert {each: table.now - began + left for each, left in table.timeline.left(table.now).items()} == (
            pytest.approx(empty_at, abs=0.3)
        )
        assert (table.timeline.game.cards_left, table.timeline.game.turn) == (54 - 10, 2)
        assert table.values("played", "seat")[5:] == [2, 2, 3, 4, 1]

    def test_in_dutch(self):
        table = self.landed("--lang nl", calls=("speel blauw", "speel geel"))
        for words in ("ik speelde rood", "je hebt oranje gemist", "Ben heeft paars gespeeld", "wit gemist"):
            table.say(words)
        assert "Onbekend" not in table.say("zandlopers") and len(table.timeline.left(table.now)) == 6

    def test_a_second_airplane_in_the_round_asks_for_the_cards_that_followed(self):
        table = self.landed()
        for words in ("purple", "the airplane", "orange", "blue", "yellow"):
            answer = table.say(f"I played {words}")
        assert answer.endswith("And Cas?")
        table.say("I played red")
        assert (table.timeline.game.cards_left, table.timeline.game.turn) == (54 - 11, 3)
        assert not table.timeline.game.is_silent and not table.timeline.is_unknown("white")

    def test_a_card_that_was_told_wrongly_can_be_undone(self):
        table = self.landed()
        table.say("I played red")
        assert table.say("undo").startswith("Undone: red.")
        assert table.say("help").endswith("Ben first.") and "Ben first." in table.say("timers")

    def test_a_round_that_was_never_told_brings_no_false_timers_back(self):
        table = self.landed()
        assert table.say("nothing missed").endswith("Ben first.")
        for _ in range(12):
            table.type("play storm")
        assert table.say("nothing missed").startswith("I still don't know")
        assert table.timeline.left(table.now) == {}

    def test_phones_keep_the_timers_known(self):
        table = at_the_table("--timers real", guests=("Anna", "Ben", "Cas", "Dee"))
        for name, card in (("Ben", "red"), ("Cas", "orange"), ("Dee", "red blue"), ("Anna", "yellow")):
            table.earpieces[name].do(touched=(f"play {card}",))
        assert table.values("silence", "on") == [True, False] and None not in table.values("flipped", "left")

    def test_only_the_seats_without_a_phone_are_asked_afterwards(self):
        table = at_the_table("--timers real", guests=("Anna", "Cas"))
        for name in ("Cas", "Anna"):
            table.wait(4)
            table.earpieces[name].do(touched=("play orange",))
        assert table.values("played", "seat")[-2:] == [3, 1] and table.said[-1].endswith("Ben first.")
        assert table.say("I played red").endswith("And Dee?")
        assert "timers back" in table.say("I played blue")


def test_a_phone_has_a_button_for_every_physical_card_and_the_sand_does_not_wait_for_it():
    table = at_the_table(guests=("Ben",))
    phone = table.earpieces["Ben"]
    table.wait(6)
    hand = table.evening.mode.snapshot(table.host.earpiece(1)).hand
    buttons = [button.command for card in hand for button in card.buttons]
    assert len(set(buttons)) == 15 + 5 + 3 and not table.events("waiting")
    assert all(table.host.phrasebook.named(each, table.evening.scopes) for each in buttons)
    assert table.evening.mode.snapshot(table.host.table).hand == ()
    phone.happenings = {"touched": ("play red blue",)}
    table.advance()
    assert table.values("played", "card")[-1] == "red blue"
