"""What happened in a game, as the log records it. Seats count from 1 there."""

from kites_voice.rules import UNSEEN, Colour, Event, events

from .host import Host
from .match import Match


def log_event(host: Host, match: Match, event: Event, at: float) -> None:
    match event:
        case events.Started():
            host.log("started")
        case events.Played(seat, play):
            host.log("played", seat=seat + 1, card=str(play.card) or str(Colour.WHITE), at=at)
        case events.Flipped(colour, left):
            host.log("flipped", timer=str(colour), left=None if match.is_unknown(colour) else left, at=at)
        case events.TurnBegan(seat) if UNSEEN in match.game.hands[seat]:
            host.log("turn", seat=seat + 1)
        case events.TurnBegan(seat):
            host.log("turn", seat=seat + 1, hand=[str(card) for card in match.game.hands[seat]])
        case events.Gave(seat, to, card):
            host.log("gave", seat=seat + 1, to=to + 1, card=str(card))
        case events.Finale():
            host.log("finale")
        case events.Silence(on):
            host.log("silence", on=on)
        case events.Won():
            host.log("won")
        case events.Lost(colour, cards_left):
            host.log("lost", timer=str(colour), cards_left=cards_left)
