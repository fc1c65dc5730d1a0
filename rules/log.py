"""A game is a log of outcomes, and its state is a fold over them.

An outcome holds what changed, not how to work it out, so a later fix to a rule cannot alter a saved game.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import JsonValue

from rules.play import Call, Command, Play, Roll
from rules.state import State
from rules.table import Value


class Change(Value):
    path: tuple[str, ...]  # keys into the state's JSON
    value: JsonValue = None
    removed: bool = False


class Outcome(Value):
    kind: Literal["outcome"] = "outcome"
    by: str
    team: str | None
    command: Command
    calls: tuple[Call, ...]
    rolls: tuple[Roll, ...]
    changes: tuple[Change, ...]


class Undo(Value):
    """Takes back the latest outcome that still stands."""

    kind: Literal["undo"] = "undo"
    by: str
    calls: tuple[Call, ...] = ()  # none where a move was merely adjusted


Line = Outcome | Undo


def outcome_of(before: State, play: Play, command: Command, by: str, team: str | None) -> Outcome:
    skip = {"table"} if play.state.table is before.table else set()
    old, new = (state.model_dump(mode="json", exclude=skip) for state in (before, play.state))
    changes = tuple(_differences(old, new, ()))
    return Outcome(
        by=by, team=team, command=command, calls=tuple(play.calls), rolls=tuple(play.rolls), changes=changes
    )


def _differences(old: JsonValue, new: JsonValue, path: tuple[str, ...]) -> Iterator[Change]:
    if isinstance(old, dict) and isinstance(new, dict):
        yield from (Change(path=(*path, key), removed=True) for key in old if key not in new)
        for key, value in new.items():
            if key in old:
                yield from _differences(old[key], value, (*path, key))
            else:
                yield Change(path=(*path, key), value=value)
    elif old != new:
        yield Change(path=path, value=new)


def applied(state: State, outcome: Outcome) -> State:
    same_table = all(change.path[0] != "table" for change in outcome.changes)
    tree: dict[str, Any] = state.model_dump(mode="json", exclude={"table"} if same_table else None)
    for change in outcome.changes:
        branch = tree
        for key in change.path[:-1]:
            branch = branch[key]
        if change.removed:
            del branch[change.path[-1]]
        else:
            branch[change.path[-1]] = change.value
    return State.model_validate(tree | {"table": state.table} if same_table else tree)


@dataclass(frozen=True)
class Standing:
    """An outcome that has not been undone, and the state it left."""

    number: int  # its line, from 1
    outcome: Outcome
    state: State


@dataclass(frozen=True)
class Log:
    start: State
    lines: tuple[Line, ...] = ()
    standing: tuple[Standing, ...] = ()

    @property
    def state(self) -> State:
        return self.standing[-1].state if self.standing else self.start

    @property
    def state_before_last(self) -> State:
        return self.standing[-2].state if len(self.standing) > 1 else self.start

    def then(self, line: Line) -> Log:
        lines = (*self.lines, line)
        if isinstance(line, Undo):
            return Log(self.start, lines, self.standing[:-1])
        return Log(self.start, lines, (*self.standing, Standing(len(lines), line, applied(self.state, line))))
