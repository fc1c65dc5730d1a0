"""A game at one moment. Saved games hold this shape, so it grows only by keys with defaults."""

from __future__ import annotations

from pydantic import BaseModel, ConfigDict, JsonValue

from rules.table import Pose, Table, Value


class Record(BaseModel):
    """Changed only in a `Play`, which works on its own copy."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Unit(Record):
    name: str
    team: str
    kind: str = ""
    icon: str = ""
    pose: Pose | None = None  # None while off the table
    hull_mm: tuple[float, float] | None = None  # length and width; None for a figure
    top_mm: float = 40.0  # a hull's roof, above its wheels
    health: float | None = None  # None in a game without health
    max_health: float | None = None
    alive: bool = True  # a dead unit that keeps its pose is a wreck
    inside: str | None = None  # its carrier, whose pose it shares
    notes: list[str] = []  # short words shown under its name: "veteran", "sniper rifle"
    counters: dict[str, float] = {}  # numbers that players may see and correct: "kills"
    data: dict[str, JsonValue] = {}  # the game's own


class Turn(Record):
    team: str | None = None  # None: anybody may act
    number: int = 1
    points: int | None = None


class Prompt(Value):
    """Play waits for these teams, whoever's turn it is. Their offers are the answers."""

    teams: tuple[str, ...]
    words: str


class State(Record):
    game: str
    table: Table
    teams: list[str]
    settings: dict[str, JsonValue] = {}  # every house rule, defaults filled in
    units: dict[str, Unit] = {}
    turn: Turn = Turn()
    prompt: Prompt | None = None
    winners: list[str] | None = None  # None until the game is over; empty for a draw
    counters: dict[str, float] = {}  # numbers that players may see and correct: "red's gold"
    data: dict[str, JsonValue] = {}  # the game's own
