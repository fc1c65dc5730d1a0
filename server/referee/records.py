"""What is saved with a game beside its log. These shapes grow only by keys with defaults."""

from __future__ import annotations

from pydantic import JsonValue

from rules.play import Call, Command, Roll
from rules.roster import Entry
from rules.state import Record, State
from rules.table import Place, Value


class Opening(Value):
    state: State
    roster: tuple[Entry, ...]
    calls: tuple[Call, ...] = ()
    real_dice: bool = False
    notes: dict[str, JsonValue] = {}  # set-up's own, for finding the camera and the table again


class Order(Value):
    """A command on its way to the gate."""

    command: Command
    team: str | None  # None for the host's and the referee's own corrections
    by: str
    overruled: bool = False
    replaces: bool = False  # it takes the place of the provisional move
    pieces: tuple[str, ...] = ()  # the moved pieces that it explains


class Request(Value):
    """Waits for a yes from an opponent or the host."""

    id: str
    by: str
    seat: str | None
    approvers: tuple[str, ...]
    words: str
    order: Order | None  # None asks for an undo


class Waiting(Value):
    """An order that waits for a real die."""

    order: Order
    team: str
    sides: int
    why: str
    has_begun: bool = False  # one of its dice is down, so it can no longer be called off


class Memory(Record):
    held: list[Roll] = []  # rolled but not spent: they come up again before any fresh roll
    promised: dict[str, str] = {}  # a moved piece keeps the held roll with this `why` to itself
    provisional: dict[str, Place | None] = {}  # where the camera had each piece when its move was taken
    dragged: dict[str, Place] = {}  # dropped by a finger, and not yet accepted
    excused: dict[str, Place | None] = {}  # out of place, and waiting to be put right: that is no move
    suspect: dict[str, Place] = {}  # moved while the referee was off
    let_be: list[str] = []  # out of sight, and no more is to be asked until they show again
    requests: list[Request] = []
    waiting: Waiting | None = None
