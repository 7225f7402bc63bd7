"""The one loop. A live table, a recording and a script all run through it."""

from typing import cast

from kites_voice.modes import Beat, Evening, Record, Say

from .ears import Ears
from .faults import Faults
from .log import Log
from .room import Moment, Room
from .screen import Bar, CaptionKind, Picture, Screen
from .speaker import Speaker

SHOW_EVERY = 0.05
LAST_WORDS = 10.0
"""Seconds that the game may take to say why it has to stop."""


class Session:
    def __init__(
        self, evening: Evening, room: Room, speaker: Speaker, ears: Ears, screen: Screen | None, log: Log
    ) -> None:
        self._evening, self._host = evening, evening.host
        self._room, self._speaker, self._ears, self._screen, self._log = room, speaker, ears, screen, log
        self._faults = Faults(evening)
        self._shown_at = -SHOW_EVERY
        self._captioned_early: list[str] = []

    def run(self) -> None:
        """Until the players quit, or the input has ended and nothing more can happen."""
        try:
            self._evening.begin()
            while self.step(self._room.wait()):
                pass
        except Exception:
            self._say_last_words()
            raise

    def step(self, moment: Moment) -> bool:
        """Returns whether to go on."""
        evening, speaker, ears = self._evening, self._speaker, self._ears
        self._host.now, self._host.seconds_queued = moment.now, moment.seconds_queued
        if "interrupt" in moment.keys:
            return False
        if not evening.over:
            faults = {"stalled": moment.stalled, "recogniser_lost": ears.lost, "voice_lost": speaker.failed}
            self._faults.update([*filter(None, [moment.fault]), *filter(faults.get, faults)])
            self._take_input(moment)
            evening.tick(Beat(speaker.announcer.busy or self._host.has_more_to_say, ears.utterance_since))
            ears.follow_mode()
        self._give_output(moment)
        done = moment.input_ended and evening.mode.at_rest and ears.utterance_since is None
        return speaker.mixer.busy or not (evening.over or done)

    def _take_input(self, moment: Moment) -> None:
        for key in moment.keys:
            self._evening.key(key)
        for line in moment.typed:
            self._evening.typed(line)
        for words in moment.spoken:
            self._evening.speech(words, moment.now, moment.now)
        self._ears.hear(moment)

    def _give_output(self, moment: Moment) -> None:
        speaker = self._speaker
        speaker.follow_settings()
        voiced = speaker.voiced and moment.fault != "loudspeaker_lost"
        for output in self._host.take_outputs():
            if isinstance(output, Record):
                self._record(output)
            else:
                speaker.take(output)
            # A problem that cannot be heard must not wait behind other lines that nobody hears.
            if isinstance(output, Say) and output.kind == "problem" and not voiced and self._screen:
                self._screen.caption("problem", output.text, voiced=False)
                self._captioned_early.append(output.text)
        speaker.announcer.someone_speaks = self._ears.someone_speaks
        speaker.mixer.alarm([] if self._evening.over else self._evening.mode.alarms())
        self._room.play(speaker.mixer.render(moment.frames_wanted))
        speaker.prepare()
        self._follow_announcer(voiced)
        if self._screen and moment.now >= self._shown_at + SHOW_EVERY:
            self._shown_at = moment.now
            self._screen.show(self._picture())

    def _follow_announcer(self, voiced: bool) -> None:
        announcer = self._speaker.announcer
        for line in announcer.take_started():
            self._record(Record("said", {"text": line.text}))
            if line.text in self._captioned_early:
                self._captioned_early.remove(line.text)
            elif self._screen:
                self._screen.caption(cast(CaptionKind, line.kind), line.text, voiced=voiced)
        if not announcer.busy:
            self._captioned_early.clear()

    def _record(self, record: Record) -> None:
        if not self._log.write(self._host.now, record.event, record.fields):
            self._host.problem(self._host.text("log_lost"))
        if self._screen and record.event == "heard":
            self._screen.caption("heard", self._evening.last_words, voiced=False)

    def _picture(self) -> Picture:
        host, mode = self._host, self._evening.mode
        bars = tuple(
            Bar(
                gauge.colour,
                host.language.name("colours", gauge.colour),
                gauge.fill,
                gauge.reading,
                gauge.level,
            )
            for gauge in mode.gauges()
        )
        return Picture("Kites Voice", bars, mode.status(), host.text("key_reminder"))

    def _say_last_words(self) -> None:
        """To a blind player, a game that ends without a word is only being quiet."""
        host, speaker = self._host, self._speaker
        host.take_outputs()
        speaker.announcer.silence()
        host.problem(host.text("crashed"))
        for output in host.take_outputs():
            if not isinstance(output, Record):
                speaker.take(output)
        speaker.mixer.alarm([])
        while speaker.mixer.busy and (moment := self._room.wait()).now < host.now + LAST_WORDS:
            self._room.play(speaker.mixer.render(moment.frames_wanted))
