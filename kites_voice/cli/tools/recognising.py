"""`hear` and `models`."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from kites_voice.devices import AudioFileError, read_recording
from kites_voice.hearing import RATE, Event, Listener, Recogniser, Utterance, list_models
from kites_voice.hearing.models import needs
from kites_voice.language.commands import ONE_COLOUR_CALLS
from kites_voice.modes import Host, describe_file_problem
from kites_voice.session import ModelFinder, started_recogniser
from kites_voice.session.vocabulary import game_scopes, vocabulary
from kites_voice.storage import FileProblemError, Folders, plain_text

PROGRESS_STEP = 25
"""Per cent. A screen reader reads every line that is printed."""


def describe_audio_problem(error: AudioFileError, host: Host) -> str:
    return describe_file_problem(FileProblemError(Path(error.detail), f"audio_{error.reason}"), host.language)


def recogniser_for_files(host: Host) -> Recogniser:
    return started_recogniser(ModelFinder(Folders.for_user().models).find(host, _print_progress(host)))


def hear(arguments: Namespace, host: Host) -> int:
    """A bad file gets its line, and the others are still heard."""
    status, readable, by_loudness = 0, [], False
    for path in arguments.files:
        try:
            read_recording(path)
            readable.append(path)
        except AudioFileError as error:
            status = _complain(error, host)
    if not readable:
        return status
    words = vocabulary(host.phrasebook, game_scopes(bare=arguments.bare))
    with recogniser_for_files(host) as recogniser:
        for path in readable:
            listener = Listener(recogniser, words, blocking=True)
            listener.may_go_on = set(map(str, ONE_COLOUR_CALLS))
            try:
                for event in _events(listener, path):
                    if not isinstance(event, Utterance) or event.verdict != "phrase":
                        continue
                    if command := words.meaning(event.words):
                        _print_command(path, event, command, as_json=arguments.json)
            except AudioFileError as error:
                status = _complain(error, host)
            by_loudness |= listener.by_loudness
    if by_loudness:
        print(host.text("no_voice_detector"), file=sys.stderr)
    return status


def models(arguments: Namespace, host: Host) -> int:
    folders = Folders.for_user().models
    if not arguments.list:
        if host.settings.engine == "parakeet" and not needs.is_quick_enough():
            print(host.text("parakeet_too_slow"), file=sys.stderr)  # It still serves for recordings.
        model = ModelFinder(folders, retry=True).find(host, _print_progress(host))
        path = plain_text(str(model.judge or model.path))
        print(host.text("model_in_use", engine=model.engine.capitalize(), path=path))
    for record in list_models(folders):
        key = "model_installed" if record.path else "model_absent"
        megabytes = round(record.download_bytes / 1e6)
        print(
            host.language.says[key].format(
                name=record.name, codes=", ".join(record.languages), size=megabytes
            )
        )
    return 0


def _events(listener: Listener, path: Path) -> Iterator[Event]:
    heard = 0
    for block in read_recording(path):
        heard += len(block)
        yield from listener.feed(block, np.zeros_like(block), heard / RATE)
    yield from listener.finish()


def _print_command(path: Path, utterance: Utterance, command: str, *, as_json: bool) -> None:
    start, end = round(max(utterance.start, 0), 3), round(utterance.end, 3)
    if as_json:
        print(json.dumps({"file": str(path), "start": start, "end": end, "command": command}), flush=True)
    else:
        print(f"{plain_text(str(path))} {start:.2f}-{end:.2f} {command}", flush=True)


def _complain(error: AudioFileError, host: Host) -> int:
    print(describe_audio_problem(error, host), file=sys.stderr)
    return 2


def _print_progress(host: Host) -> Callable[[float], None]:
    told = None

    def tell(share: float) -> None:
        nonlocal told
        percent = int(100 * share) // PROGRESS_STEP * PROGRESS_STEP
        if percent != told:
            told = percent
            print(host.text("download_progress", percent=percent), file=sys.stderr)

    return tell
