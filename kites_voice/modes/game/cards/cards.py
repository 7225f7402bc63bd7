"""What a game expects of its cards."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from kites_voice.language import CARD_CALLS, Command, Form, Scope
from kites_voice.modes.game.calls import call_for
from kites_voice.modes.game.moves import Move, Moves
from kites_voice.modes.game.scene import Part, Scene
from kites_voice.modes.game.silence.switch import Choice
from kites_voice.modes.stage.mode import Beat, Heard
from kites_voice.rules import Colour, Event, Game, Play, Step, events, turns

IN_EVERY_GAME = (
    *(Form.START, Form.PAUSE, Form.RESUME, Form.UNDO, Form.AGAIN, Form.SAME_DEAL),
    *(Form.TIMERS, Form.LOWEST, Form.CHECK),
)
CARD_QUESTIONS = (
    *(Form.MY_CARDS, Form.THEIR_CARDS, Form.WHO_HAS, Form.WHOSE_TURN),
    *(Form.CARDS_LEFT, Form.LAST_PLAYS, Form.HINT),
)


@dataclass(frozen=True)
class Offer:
    """The choices that a prompt read out."""

    plays: Sequence[Play] = ()
    at: float = 0.0
    held_back: bool = False
    """The player was told to wait for them."""

    @property
    def calls(self) -> list[Command]:
        return [call_for(play) for play in self.plays]


@dataclass(frozen=True)
class Prompt:
    text: str
    choices: Sequence[Choice] = ()
    """For the switch, while the microphone is closed."""
    cuts_in: bool = False
    """It allows for all else that there is to say."""


class Cards(Part, ABC):
    forms: tuple[Form, ...] = (*IN_EVERY_GAME, *CARD_CALLS, *CARD_QUESTIONS)
    """What may be asked with these cards."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.offer = Offer()

    # Hearing

    def scopes(self, usual: tuple[Scope, ...]) -> tuple[Scope, ...]:
        return usual

    def may_go_on(self) -> set[Command]:
        return set()

    def may_move(self, heard: Heard) -> bool:
        """Whether it is this speaker's move."""
        return True

    @abstractmethod
    def would_accept(self, command: Command) -> bool: ...

    def weigh(self, heard: Heard) -> Heard | None:
        """What the words mean with these cards. None is talk."""
        return heard

    def overhear(self) -> None:
        """Somebody spoke, and it was not taken for a command."""

    # Moves

    def start(self, game: Game, now: float) -> Step:
        return turns.start(game, now)

    def starts(self, command: Command) -> bool:
        """Whether this call stands white up, and is no card."""
        return False

    def repair(self, heard: Heard) -> Moves | None:
        """None unless it puts right what the game takes to be on the table."""
        return None

    def is_move(self, command: Command) -> bool:
        return command.form in CARD_CALLS

    @abstractmethod
    def move(self, heard: Heard) -> Moves: ...

    def merge(self, heard: Heard) -> Moves | None:
        """None unless it belongs to the call before."""
        return None

    def settle(self) -> Moves:
        """Play a call that was waiting for more, since something else has come."""
        return iter(())

    def unheeded(self) -> None:
        """The last command changed nothing."""

    def tick(self, beat: Beat) -> Moves:
        return iter(())

    def went_low(self, colour: Colour) -> None:
        """A timer has entered its first warning level."""

    @property
    def forced(self) -> Command | None:
        """What Enter plays."""
        return None

    @property
    def holds_call(self) -> bool:
        """One was taken, and will be played when no more follows."""
        return False

    @property
    def busy(self) -> bool:
        """Something will happen without a player."""
        return self.holds_call

    # Words

    @abstractmethod
    def opening(self) -> str: ...

    def introduce(self) -> None:
        """After the opening."""

    @abstractmethod
    def help(self, *, brief: bool) -> str:
        """The whole of it takes longer than a low timer lasts."""

    @abstractmethod
    def prompt(self) -> Prompt | None:
        """For the seat to act."""

    @property
    def prompt_is_due(self) -> bool:
        """The last prompt is out of date."""
        return False

    @property
    def waits_for_call(self) -> bool:
        return True

    @abstractmethod
    def reminder(self) -> str:
        """What the game is waiting for, with a wording that works."""

    def narrate(self, event: Event, move: Move | None) -> None:
        """Say what only these cards have to say of it."""

    def verdict(self, outcome: events.Won | events.Lost) -> str:
        if isinstance(outcome, events.Won):
            return self._outbox.text("won")
        return self._outbox.text("lost", colour=outcome.colour, count=outcome.cards_left)
