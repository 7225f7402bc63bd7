"""From a card call to the play that it names."""

from kites_voice.language import Command, Form
from kites_voice.rules import UNSEEN, EventCard, Kite, Play

EVENT_CALLS = {
    Form.STORM: EventCard.STORM,
    Form.CROSSED_LINES: EventCard.CROSSED_LINES,
    Form.AIRPLANE: EventCard.AIRPLANE,
}


def play_called(command: Command) -> Play:
    """A plain "play white" does not say which single it spends."""
    if command.form in EVENT_CALLS:
        return Play(EVENT_CALLS[command.form])
    card = next((value for value in command.values if isinstance(value, Kite)), UNSEEN)
    return Play(card, for_white=command.form is not Form.PLAY)
