"""Whole stretches of an evening, from spoken English through the real recogniser and from typed Dutch."""

import re
from contextlib import closing

import pytest

from kites_voice.sound import SynthesisedVoice
from kites_voice.storage import read_history, read_settings
from tests.table import Table

VOICES = (None, "en-us+f3", "en+m2", "en-us+m1")


class Player:
    """Says the English or types the Dutch. Like anyone, they try again when they are not heard."""

    def __init__(self, table):
        self.table, self.spoken = table, table.recogniser is not None

    def __call__(self, english, dutch):
        table = self.table
        if not self.spoken:
            return table.type(dutch)
        for voice in VOICES:
            before = len(table.events("heard"))
            answer = table.say(english, voice)
            if len(table.events("heard")) > before:
                return answer
        pytest.fail(f"{english!r} was never heard; last said: {table.said[-3:]}")

    def asked(self, key):
        """Whether the last thing said was this sentence."""
        self.table.listen()
        pattern = re.sub(r"\\{\w+\\}", ".*", re.escape(self.table.host.language.says[key]))
        return re.match(pattern, self.table.said[-1], re.IGNORECASE) is not None

    def play_out(self):
        """Take the coach's advice until the game ends."""
        table = self.table
        self("start", "start")
        while not table.ended:
            table.wait(3)
            table.until(lambda: table.ended or self.advice() is not None)
            if not table.ended:
                self(f"play {self.advice()}", f"speel {self.advice()}")

    def advice(self):
        found = re.match(r"[^:]+: (?:Best is |Het beste is )?([^.,]+)[.,].", self.table.said[-1])
        return (
            found[1].lower()
            if found and self.table.timeline.game.turn == 0 and not self.table.speaker.announcer.busy
            else None
        )


@pytest.fixture(params=["spoken English", "typed Dutch"])
def player(request):
    recogniser = request.getfixturevalue("english") if request.param == "spoken English" else None
    language = "en" if recogniser else "nl"
    with closing(SynthesisedVoice(language, words_per_minute=220, cache=None, blocking=True)) as voice:
        yield lambda command: Player(
            Table(f"{command} --lang {language}", recogniser=recogniser, voice=voice)
        )


def test_first_start_to_first_game_and_back_the_next_day(player, tmp_path):
    settings = tmp_path / "settings.toml"
    settings.touch()
    say = player(f"menu --config {settings.as_posix()}")
    table = say.table
    for question, english, dutch in [
        ("ask_first", "play a game", "spelen"),
        ("ask_people", "two", "2"),
        ("say_start", "main menu", "hoofdmenu"),
        ("last_time", "change", "wijzigen"),
        ("ask_change", "players", "spelers"),
        ("ask_people", "two", "2"),
    ]:
        assert say.asked(question)
        say(english, dutch)
    table.say("my name is Anna") if say.spoken else table.type("Anna")
    assert say.asked("ask_name_right")
    for english, dutch in [
        ("yes", "ja"),
        ("skip", "overslaan"),
        ("the bots", "computerspelers"),
        ("one", "een"),
        ("expert", "expert"),
        ("change the pace", "ander tempo"),
        ("relaxed", "rustig"),
        ("easy game", "eenvoudige variant"),
        ("yes", "ja"),
        ("event cards", "gebeurtenissen"),
        ("yes", "ja"),
        ("one", "een"),
        ("zero", "nul"),
        ("two", "twee"),
        ("closed", "dicht"),
        ("microphone", "microfoon"),
        ("play red with blue", "speel rood met blauw"),
        ("play yellow with purple", "speel geel met paars"),
        ("start", "start"),
        ("start", "start"),
    ]:
        say(english, dutch)
    assert table.events("started") and not table.values("refused", "reason").count("not_allowed")
    saved = read_settings(settings)
    assert saved.players == ("Anna", "", "")
    assert (saved.pace, saved.easy, saved.storms, saved.airplanes, saved.bots) == ("relaxed", True, 1, 2, 1)

    again = player(f"menu --config {settings.as_posix()}")
    again("start", "start")
    again("start", "start")
    assert again.table.events("started")
    assert again.table.timeline.game.cards_left == 26 + 3


def test_a_physical_game_with_a_missed_call_a_correction_and_an_airplane(player):
    say = player("table --players Cas,Ben,Anna --airplanes 1 --pace relaxed")
    table = say.table
    say("start", "start")
    say("play orange blue", "speel oranje blauw")
    # Ben plays yellow, and nobody calls it.
    say("fix yellow", "herstel geel")
    say("it's Anna's turn", "Anna is aan de beurt")
    say("red is half", "rood is half")
    table.listen()
    table.blurt("airplane" if say.spoken else "vliegtuig")
    table.wait(2)
    table.blurt("who has purple")
    assert len(table.events("hushed")) == 1
    white = table.host.text("choice", choice=table.host.text("choice_white"))
    for _ in range(3):
        before = len(table.said)
        table.until(
            lambda before=before: table.said[before:][-1:] == [white] and not table.speaker.announcer.busy
        )
        table.clap() if say.spoken else table.advance(typed=("speel wit",))
        table.advance(typed=("white is half" if say.spoken else "wit is half",))
    assert table.values("silence", "on") == [True, False]
    say("the pile is empty", "de stapel is leeg")
    say("we won", "we hebben gewonnen")
    assert table.values("played", "seat") == [1, 3, 1, 2, 3]
    assert table.events("finale") and table.events("won")


def test_the_lesson_from_start_to_end(player):
    say = player("practice lesson")
    table = say.table
    say("play blue", "speel blauw")
    say("play red blue", "speel rood blauw")
    say("play yellow for white", "speel geel voor wit")
    say("undo", "terug")
    for _ in range(2):
        assert say.asked("which_tone")
        say("purple", "paars")
    say("play red", "speel rood")
    answer = say("play red", "speel rood")
    assert 2 < int(re.search(r"\d+", answer)[0]) < 15
    say.play_out()
    assert table.events("finale") and table.events("won")
    assert 100 < table.now < 240


@pytest.mark.parametrize(
    ("lesson", "card"), [("storm", "storm"), ("lines", "crossed lines"), ("airplane", "airplane")]
)
def test_each_event_card_has_a_lesson_in_which_the_player_plays_it(lesson, card):
    table = Table(f"practice {lesson}")
    table.say("start")
    while not table.ended:
        table.wait(10)
        if table.timeline.game.to_act == 0:
            table.advance(keys=("," if table.timeline.game.owed else "1",))
    assert (1, card) in [(each["seat"], each["card"]) for each in table.events("played")]
    assert table.events("won")


def test_name_the_tone_scores_what_was_sounded():
    table = Table("practice tones")
    for round_ in range(8):
        table.listen()
        colour = table.host.last_said[-1].sound.partition(":")[0]
        table.say(colour) if round_ % 2 else table.press("r" if colour != "red" else "b")
    assert "4 right, out of 8." in table.said


def test_juggling_adds_timers_until_all_six_are_up():
    table = Table("practice juggling")
    table.say("start")
    answered = 0
    while not table.ended:
        table.wait(0.5)
        warnings = [text for text in table.said if text.endswith("very low.")]
        for warning in warnings[answered:]:
            table.blurt(f"play {warning.split()[0]}")
        answered = len(warnings)
    table.listen()
    assert len([text for text in table.said if text.endswith("joins.")]) == 5
    assert "You kept all six in the air!" in table.said


def test_the_sprint_is_a_finale_that_white_decides():
    table = Table("practice sprint")
    table.say("start")
    assert table.events("finale") and len(table.timeline.left(table.now)) == 6
    assert table.values("flipped", "left") == [pytest.approx(52)]


def test_the_practice_menu_leads_to_a_game_with_bots_by_keys():
    table = Table("menu")
    for key in ("3", "6", "3", "1", "enter"):
        table.press(key)
    assert table.evening.mode.setup.bots == 3 and table.timeline.game.seats == 4
    assert table.host.settings.bot_skill == "beginner"
    assert table.events("started")


def test_a_poor_microphone_check_offers_the_other_engine_and_the_keys():
    table = Table("menu")
    table.host.engine = "whisper"
    table.say("microphone")
    assert table.say("play orange").startswith("I heard orange instead.")
    table.until(lambda: "other engine, keys" in table.said[-1])
    table.say("other engine")
    assert (table.host.settings.engine, table.host.hearing) == ("vosk", "loading")
    table.host.hearing = "none"
    table.advance()
    assert table.host.settings.engine == "auto"
    table.host.hearing = "ready"
    table.until(lambda: "other engine, keys" in table.said[-1] and table.now > 40)
    table.press("3")
    assert table.host.settings.engine == "keys"
    assert "Keys: 1 play" in table.said[-1]


def test_preferences_change_by_voice_and_are_remembered(tmp_path):
    file = tmp_path / "settings.toml"
    file.write_text("# mine\nSpeech_Rate = 200  # not too fast\n\n[synonyms.en]\nhurry = 'talk faster'\n")
    table = Table(f"play --pace 3 --config {file.as_posix()}")
    table.host.voices = lambda: ["one", "two"]
    for words in ("hurry", "talk softer", "louder tones", "talk less", "warn earlier", "change voice"):
        assert table.say(words)
    saved = read_settings(file)
    assert (saved.speech_rate, saved.voice_volume, saved.tone_volume) == (225, 0.71, 1.4)
    assert (saved.verbosity, saved.warnings, saved.voice, saved.pace) == (
        "terse",
        (15, 8.8, 3.8),
        "two",
        "voice",
    )
    assert "# not too fast" in file.read_text()
    assert table.speaker.mixer.volumes.tones == 1.4


def test_history_keeps_one_result_per_game_and_the_debrief_compares(tmp_path):
    table = Table("table --players 2", history=tmp_path / "history.jsonl")
    for words in ("start", "play blue"):
        table.say(words)
    table.until(lambda: table.ended)
    for words in ("undo", "resume", "play blue", "play purple"):
        table.say(words)
    table.until(lambda: table.ended)
    assert [result.cards_left for result in read_history(tmp_path / "history.jsonl")] == [51]
    table.say("again")
    table.say("start")
    table.until(lambda: table.ended)
    table.listen()
    assert "Your best is 51 cards left." in table.said
