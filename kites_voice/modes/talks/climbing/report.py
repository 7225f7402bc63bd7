"""Past results and progress, as sentences that read well aloud."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
from datetime import date

from kites_voice.language.text import Writer
from kites_voice.modes.game.setup import seating
from kites_voice.modes.stage.host import Host
from kites_voice.modes.talks.dialogue import Dialogue
from kites_voice.modes.talks.drills import TONE_ROUNDS
from kites_voice.rules import NAMED_PACES
from kites_voice.storage import Result, plain_text, read_history
from kites_voice.storage.history import ranked
from kites_voice.storage.progress import Attempt, answer_trend, best

from .daily import DAY
from .levels import Level, climbers, level_of, levels
from .standing import levels_won

KINDS_ALOUD = 2
"""The menu tells only of the kinds of game that were played last."""


def tell_history(dialogue: Dialogue) -> None:
    host, results = dialogue.host, []
    with host.minding_files():
        results = read_history(host.history_file) if host.history_file else []
    latest = list(dict.fromkeys(each.ranking for each in reversed(results)))[:KINDS_ALOUD]
    lines = [
        *progress_lines(host, host.logbook.of(climbers(host.settings))),
        *result_lines(host, [each for each in results if each.ranking in latest]),
    ]
    for line in lines or [host.text("history_empty")]:
        host.speech(line)


def result_lines(host: Host, results: Sequence[Result]) -> Iterator[str]:
    text, rankings = host.text, ranked(results)
    for ranking in sorted(rankings, key=lambda each: (astuple(each[0]), *each[1:])):
        variant, seats, house_rules, assist = ranking
        top, *_ = alike = rankings[ranking]
        known = variant.mode in host.language.names["options"]
        parts = [
            text.name("options", variant.mode) if known else plain_text(variant.mode),
            _pace(text, variant.pace),
            text.part("history_seats", count=seats),
            *[text.part("history_easy")] * variant.easy,
            *[text.part("history_events", count=variant.event_cards)] * bool(variant.event_cards),
            *[text.part("history_house_rules")] * bool(house_rules),
            *[text.part(f"history_{each}") for each in ("hand", "none") if each == assist],
        ]
        won = sum(not result.cards_left for result in alike)
        score = _best(text, top.cards_left, top.seconds, top.date)
        yield text("history_line", variant=parts, won=won, played=len(alike), best=score)


def progress_lines(host: Host, attempts: Sequence[Attempt]) -> Iterator[str]:
    """Of one player or group."""
    text = host.text
    if not attempts:
        return
    yield text("progress_of", names=[*seating(host, [*map(plain_text, attempts[-1].players)])])
    if won := levels_won(attempts):
        slots = {"number": won[-1].number, "title": won[-1].title(text)}
        yield text("progress_ladder", won=len(won), levels=len(levels()), **slots)
    elif any(level_of(each.activity) for each in attempts):
        yield text("progress_no_level")
    if today := best(attempts, DAY + date.today().isoformat()):
        yield text("progress_day", best=_best(text, today.missed, today.seconds, today.date))
    if tones := best(attempts, "tones"):
        yield text("progress_tones", right=max(TONE_ROUNDS - tones.missed, 0), count=TONE_ROUNDS)
    if juggling := best(attempts, "juggling"):
        yield text("progress_juggling", time=duration(text, juggling.seconds))
    if sprint := best(attempts, "sprint"):
        yield text("progress_sprint", best=_best(text, sprint.missed, sprint.seconds, sprint.date))
    if trend := answer_trend(attempts):
        now, before = trend[0], trend[-1]
        key = (
            "progress_quicker" if now < before else "progress_slower" if now > before else "progress_answers"
        )
        yield text(key, now=float(now), before=float(before))


def level_line(text: Writer, level: Level, attempts: Sequence[Attempt]) -> str:
    named = text("choice", choice=text.part("level_named", number=level.number, title=level.title(text)))
    top = best(attempts, level.activity)
    if top and level.is_lesson:
        return text.joined(named, text("level_done"))
    return text.joined(named, _best(text, top.missed, top.seconds, top.date) if top else "")


def duration(text: Writer, seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    parts = {"minutes": text("minutes", count=minutes), "seconds": text("seconds", count=rest)}
    return (
        text("minutes_and_seconds", **parts)
        if minutes and rest
        else parts["minutes" if minutes else "seconds"]
    )


def _best(text: Writer, cards_left: int, seconds: float, day: str) -> str:
    win = "history_best_long_win" if seconds >= 60 else "history_best_win"
    key = "history_best_loss" if cards_left else win
    return text(
        key, count=cards_left, seconds=round(seconds), time=duration(text, seconds), date=_date(text, day)
    )


def _date(text: Writer, day: str) -> str:
    try:
        when = date.fromisoformat(day)
    except ValueError:
        return plain_text(day)
    key = "date" if when.year == date.today().year else "date_with_year"
    return text(key, day=when.day, month=text.name("months", str(when.month)), year=when.year)


def _pace(text: Writer, pace: str) -> str:
    if pace in NAMED_PACES:
        return text.part(f"history_{pace}")
    try:
        return text.part("history_stretched", times=float(pace))
    except ValueError:
        return plain_text(pace)
