"""The commands that play: a session with devices, or with files in their place."""

import sys
from argparse import Namespace
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TextIO

from kites_voice.devices import Keyboard, LiveRoom, PlainScreen, RecordedRoom, SoundCard
from kites_voice.devices.chosen_devices import ChosenDevices
from kites_voice.devices.following_room import FollowingRoom
from kites_voice.devices.room_with_phones import RoomWithPhones
from kites_voice.devices.terminal.chosen_screen import ChosenScreen
from kites_voice.modes import Evening, Host
from kites_voice.session import Ears, Log, ModelFinder, Session, Speaker
from kites_voice.session.natural_voice import NaturalVoice
from kites_voice.sound import SynthesisedVoice, VoiceError
from kites_voice.sound.voices.synthesised import working_voice
from kites_voice.storage import FileProblemError, Folders, read_script

from .arguments import BadInputError, uses_files
from .first_mode import first_mode
from .tools.recognising import recogniser_for_files

SYSTEMS = {"win32": "windows", "darwin": "mac"}


def play(arguments: Namespace, host: Host) -> int:
    if getattr(arguments, "phones", False) and uses_files(arguments):
        raise BadInputError(host.text("phones_need_live"))
    evening = Evening(host, first_mode(arguments, host))
    with ExitStack() as stack:
        make = _session_on_files if uses_files(arguments) else _live_session
        session = make(arguments, evening, stack)
        session.run()
    if session.bug:
        raise session.bug
    return 0


def _session_on_files(arguments: Namespace, evening: Evening, stack: ExitStack) -> Session:
    host = evening.host
    script_file, audio_in = getattr(arguments, "script", None), getattr(arguments, "audio_in", None)
    script = read_script(script_file) if script_file else []
    room = stack.enter_context(RecordedRoom(script, audio_in, arguments.audio_out))
    recogniser = recogniser_for_files(host) if audio_in else None
    ears = stack.enter_context(closing(Ears(evening, recogniser=recogniser)))
    speaker = Speaker(
        host, open_voice(host, stack, blocking=True), natural=natural_voice(host, stack, blocking=True)
    )
    screen = None if arguments.log == "-" else stack.enter_context(PlainScreen(everything=True))
    return Session(evening, room, speaker, ears, screen, _open_log(arguments, stack), forgiving=True)


def _live_session(arguments: Namespace, evening: Evening, stack: ExitStack) -> Session:
    host, settings = evening.host, evening.host.settings
    log = _open_log(arguments, stack)
    listen = settings.engine != "keys"
    card = stack.enter_context(SoundCard(settings.microphone, settings.loudspeaker, listen=listen))
    card.find_stand_ins()
    voice = open_voice(host, stack, blocking=False)
    keyboard = stack.enter_context(Keyboard())
    stream = sys.stderr if arguments.log == "-" else sys.stdout
    screen = stack.enter_context(
        closing(ChosenScreen(host, keyboard, stream, everything=not card.has_loudspeaker))
    )
    room = stack.enter_context(closing(FollowingRoom(LiveRoom(card, keyboard), keyboard, evening)))
    host.devices = devices = stack.enter_context(closing(ChosenDevices(room, card, evening)))
    ears = stack.enter_context(closing(Ears(evening, finder=ModelFinder(Folders.for_user().models))))
    natural = natural_voice(host, stack, blocking=False)
    speaker = Speaker(host, voice, text_only=not card.has_loudspeaker, natural=natural)
    devices.on_first_loudspeaker += [speaker.speak_up, screen.quieten]
    host.phones = table = RoomWithPhones(devices, evening, screen, has_loudspeaker=card.has_loudspeaker)
    table.session = Session(evening, table, speaker, ears, screen, log, forgiving=True)
    stack.callback(table.close)
    if arguments.phones:
        table.open()
    return table.session


def open_voice(host: Host, stack: ExitStack, *, blocking: bool) -> SynthesisedVoice | None:
    """None, after saying why, if this computer cannot speak the language."""
    try:
        return system_voice(host, stack, blocking=blocking)
    except VoiceError as error:
        if host.settings.speech != "screen reader":
            host.problem(with_advice(host, error.reason))
        return None


def system_voice(host: Host, stack: ExitStack, *, blocking: bool) -> SynthesisedVoice:
    """Or else the packaged espeak-ng, if that is installed. Raises the system's VoiceError."""
    voice = working_voice(
        lambda synthesiser: SynthesisedVoice(
            host.language.code,
            name=host.settings.voice,
            words_per_minute=host.settings.speech_rate,
            cache=Folders.for_user().speech,
            blocking=blocking,
            synthesiser=synthesiser,
        )
    )
    return stack.enter_context(closing(voice))


def natural_voice(host: Host, stack: ExitStack, *, blocking: bool) -> NaturalVoice:
    folders = Folders.for_user()
    natural = NaturalVoice(host, folders.models[0] / "voices", folders.speech, blocking=blocking)
    stack.callback(natural.close)
    if host.settings.speech != "screen reader":
        natural.start_ahead()
    return natural


def with_advice(host: Host, key: str, **slots: object) -> str:
    """The sentence, and what to do about it on this system."""
    advice = f"{key}_on_{SYSTEMS.get(sys.platform, 'linux')}"
    return host.text.joined(
        host.text(key, **slots), host.text(advice) if advice in host.language.says else ""
    )


def _open_log(arguments: Namespace, stack: ExitStack) -> Log:
    if arguments.log in (None, "-"):
        return Log(sys.stdout if arguments.log else None)
    path = Path(arguments.log)
    try:
        inputs = (getattr(arguments, name, None) for name in ("script", "audio_in", "deck_file", "config"))
        if path.is_file() and any(each and path.samefile(each) for each in inputs):
            raise FileProblemError(path, "would_overwrite")
        stream = path.open("w", encoding="utf-8")
    except OSError:
        raise FileProblemError(path, "cannot_write") from None
    stack.callback(_close_quietly, stream)
    return Log(stream)


def _close_quietly(stream: TextIO) -> None:
    """A log that could not be written has been reported already."""
    with suppress(OSError):
        stream.close()
