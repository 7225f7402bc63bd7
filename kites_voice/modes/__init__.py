"""Menu, play, table and practice: commands and time in, things to say out."""

from .evening import Evening
from .games import new_game
from .host import Host
from .menu import Menu
from .mode import Beat, Mode
from .outputs import Cue, Output, Record, Say, StopTalking, Urgency
from .practice import ACTIVITIES, Practice
from .problems import describe_cause, describe_file_problem
from .setup import people

__all__ = [
    "ACTIVITIES",
    "Beat",
    "Cue",
    "Evening",
    "Host",
    "Menu",
    "Mode",
    "Output",
    "Practice",
    "Record",
    "Say",
    "StopTalking",
    "Urgency",
    "describe_cause",
    "describe_file_problem",
    "new_game",
    "people",
]
