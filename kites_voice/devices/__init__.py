"""The sound card, audio files, keyboard and display: the rooms and screens that the loop runs in."""

from .audio_files import AudioFileError, read_recording
from .bars_screen import BarsScreen
from .keyboard import Keyboard
from .live_room import LiveRoom
from .plain_screen import PlainScreen
from .recorded_room import RecordedRoom
from .sound_card import SoundCard

__all__ = [
    "AudioFileError",
    "BarsScreen",
    "Keyboard",
    "LiveRoom",
    "PlainScreen",
    "RecordedRoom",
    "SoundCard",
    "read_recording",
]
