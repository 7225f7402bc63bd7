"""The real loop, made cheap: it mixes no sound, draws no picture and leaps over idle time.

To know when to wake, this looks inside the game. The players do not.
"""

from functools import cache, partial
from math import ceil, inf
from unittest.mock import patch

import numpy as np

from kites_voice.language import load_language
from kites_voice.modes.game.cards.teammates import NO_TIME_TO_LISTEN
from kites_voice.modes.game.silence.switch import DWELL
from kites_voice.modes.game.timeline import LONGEST_WAIT
from kites_voice.session.room import Moment
from kites_voice.sound import RATE
from kites_voice.sound.announcer import SHORT_GAP
from tests.table import Earpiece, Table

LONGEST_LEAP = 3.0
UNHEARD = np.zeros((round(LONGEST_LEAP * RATE), 2), np.float32)

_built_in = cache(load_language)


class Lengths:
    """The real voice, of which only the time that it takes is used."""

    audible, failed = True, False

    def __init__(self, voice):
        self._voice, self.samples = voice, voice.samples
        self._at_rate = cache(lambda _: cache(voice.samples))

    def change(self, *, name, words_per_minute):
        self._voice.change(name=name, words_per_minute=words_per_minute)
        self.samples = self._at_rate((name, words_per_minute))

    def prepare(self, fragments):
        pass

    def close(self):
        self._voice.close()


class QuietEarpiece(Earpiece):
    """Notes the cues among the captions."""

    def __init__(self, table, guest, voice):
        super().__init__(table)
        self.station = table.session.join(guest, self, self, voice)
        self.station.speaker.mixer.cue = lambda name: self.captions.append(("cue", name))


class QuickTable(Table):
    leaps = True
    players = ()
    """Each has a `next_act`: when it will next do something."""

    def __init__(self, *arguments, **options):
        self.seconds = self.seconds_talking = 0.0
        """Of the game under way."""
        self._stations = []
        with patch("kites_voice.cli.options.load_language", _built_in):
            super().__init__(*arguments, **options)
        self._quieten(self.session._table)
        self._time_speech(self.speaker.announcer)

    def join(self, guest, voice=None):
        earpiece = self.earpieces[guest.name] = QuietEarpiece(self, guest, voice)
        self._quieten(earpiece.station)
        return earpiece

    def advance(self, **happenings):
        mode = self.evening.mode
        mode.alarms = cache(partial(type(mode).alarms, mode))  # Once a step, for all stations.
        idle = self._idle_steps() if self.leaps and self._stations and not happenings else 0
        for station in self._stations * (idle > 0):
            station.speaker.mixer.render(idle * self._frames)
        self.seconds += (idle + 1) * self.step * self.timeline.game.is_under_way
        self._steps += idle + 1
        self.now = round(self._steps * self.step, 6)
        self.going = self.session.step(Moment(self.now, self._frames, **happenings))

    @property
    def _frames(self):
        return round(self.step * RATE)

    def _quieten(self, station):
        """Tones and speech still take their turns, into a buffer that has no channels."""
        mixer, announcer = station.speaker.mixer, station.speaker.announcer
        play = announcer._play

        def render(frames):
            mixer._now += frames
            mixer._take_turns(UNHEARD[:frames], mixer._now - frames)
            mixer._sounds.clear()

        announcer._play = lambda piece, out, *rest: play(piece, out[:, : 2 * (piece.kind == "sound")], *rest)
        announcer._duck = lambda speech, _: speech[:1]
        station._shown_at, mixer.render = inf, render
        self._stations.append(station)

    def _time_speech(self, announcer):
        """A step with any speech in it counts whole."""
        play, frames, counted_to, position = announcer._play, self._frames, 0, 0
        add_to = announcer.add_to

        def adding(out, *volumes):
            nonlocal position
            end = position + len(out)
            add_to(out, *volumes)
            position = end

        def playing(piece, out, *rest):
            nonlocal counted_to, position
            if piece.kind == "speech" and len(out) and self.timeline.game.is_under_way:
                first, last = max(position // frames, counted_to), ceil((position + len(out)) / frames)
                self.seconds_talking, counted_to = self.seconds_talking + (last - first) * self.step, last
            position += len(out)
            play(piece, out, *rest)

        announcer.add_to, announcer._play = adding, playing

    def _idle_steps(self):
        timeline, mode = self.timeline, self.evening.mode
        touched = any(each.happenings for each in self.earpieces.values())
        if touched or timeline.paused or mode.cards.prompt_is_due:
            return 0
        moments = [
            *(each.next_act for each in self.players),
            *(each.changes_at for each in self.ears.mouths.values()),
            *self._moments_of(mode.cards),
        ]
        moments.append(self.now + mode.prompter.stalls._wait_for() - mode.prompter.stalls._waited)
        if (switch := mode.prompter.switch).stepping and not self.speaker.announcer.busy:
            moments.append(switch._quiet_since + DWELL * bool(switch._said))
        waits = [LONGEST_LEAP, *(moment - self.now for moment in moments), *map(_talks_on, self._stations)]
        limits = [
            0,
            NO_TIME_TO_LISTEN,
            *(each * timeline.pace.stretch for each in self.host.settings.warnings),
        ]
        waits += [
            left - limit for left in timeline.left(self.now).values() for limit in limits if left >= limit
        ]
        return max(ceil(min(waits) / self.step - 1e-3) - 1, 0)

    def _moments_of(self, cards):
        adviser, bots = cards._adviser, cards._teammates
        yield from filter(None, [adviser._held_back_until, adviser._review_at])
        if bots.on_turn:
            ahead = [each for each in (bots._not_before, bots._not_before + LONGEST_WAIT) if each > self.now]
            waits = self.now < bots._not_before or self.speaker.announcer.busy
            settled = bots._since == self.timeline.changed_at and bots._due is None
            yield min(ahead, default=inf) if waits and settled else self.now


def _talks_on(station):
    """Seconds in which no line will begin or end there, at least."""
    announcer = station.speaker.announcer
    piece, current = announcer._piece, announcer._current
    if piece is None:
        return 0 if station.is_talking else inf
    frames = len(piece.samples)
    if current and current.started and not station.ears.someone_speaks and current.line.still_true():
        later = current.line.fragments[current.fragment + (piece.kind == "speech") :]
        frames += sum(len(announcer.voice.samples(each)) + SHORT_GAP for each in later)
        frames += SHORT_GAP * (piece.kind == "speech")
    # The announcer learns that a player speaks at the next step.
    return frames / RATE if announcer.someone_speaks == station.ears.someone_speaks else 0
