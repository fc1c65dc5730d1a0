"""What Brick War remembers about the whole game, kept in `State.data`."""

from __future__ import annotations

from typing import Any

from rules.brick_war.units import Weapon
from rules.state import State
from rules.table import Value


class Doubt(Value):
    """A figure that may have been under a vehicle."""

    vehicle: str
    figure: str


class Ledger(Value):
    spent: bool = False  # any point, this turn
    rolled: dict[str, int] = {}  # spaces allowed to moves that are paid for and not yet made
    walked: tuple[str, ...] = ()  # this turn
    doubts: tuple[Doubt, ...] = ()
    repairs: dict[str, str] = {}  # team to vehicle
    loose: dict[str, Weapon] = {}  # by item id: what an `Item` cannot say about a weapon
    drops: int = 0  # numbers the items
    out: tuple[str, ...] = ()
    captor: str | None = None  # of a base


def ledger_of(state: State) -> Ledger:
    return Ledger.model_validate(state.data)


def forget_roll(state: State, name: str) -> None:
    record(state, rolled={other: n for other, n in ledger_of(state).rolled.items() if other != name})


def record(state: State, **changes: Any) -> None:
    state.data = ledger_of(state).model_copy(update=changes).model_dump(mode="json", exclude_defaults=True)
