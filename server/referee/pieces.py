"""Where the real pieces are, set against where the game has them."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from rules.ruleset import RuleSet
from rules.state import State, Unit
from rules.table import Place, Pose
from server.referee.records import Memory
from server.wire import Ghost

SAME_MM, SAME_DEG = 3.0, 6.0  # two sightings of a piece that nobody has touched


def place_of(pose: Pose) -> Place:
    return Place(**pose.model_dump())


def same(first: Place | None, second: Place | None) -> bool:
    if first is None or second is None:
        return first is second
    headings = [
        (first.heading_deg, second.heading_deg),
        (first.turret_heading_deg, second.turret_heading_deg),
    ]
    turns_deg = [abs((a - b + 180) % 360 - 180) for a, b in headings if a is not None and b is not None]
    return math.dist(first.spot, second.spot) <= SAME_MM and max(turns_deg, default=0) <= SAME_DEG


@dataclass(frozen=True)
class Pieces:
    """The camera's last word. It says nothing of units without a badge, nor before its first report."""

    known: dict[str, Place | None] = field(default_factory=dict)  # None where plainly gone
    hidden: dict[str, Place] = field(default_factory=dict)  # hidden or toppled: where last seen

    def astray(self, rule_set: RuleSet, state: State) -> dict[str, Place | None]:
        """Pieces that are not where the game has them, by more than a knock."""

        def agrees(unit: Unit, place: Place | None) -> bool:
            if place is None:
                return unit.pose is None or unit.inside is not None
            return rule_set.is_in_place(state, unit, place)

        astray = {name: at for name, at in self.known.items() if not agrees(state.units[name], at)}
        # Whoever rides in a moved vehicle has not moved on their own.
        return {name: at for name, at in astray.items() if state.units[name].inside not in astray}

    def excuse(self, rule_set: RuleSet, before: State, after: State, memory: Memory) -> None:
        """The game has moved units whose pieces lie where they did: those are to follow, and are no moves."""
        for name, place in self.astray(rule_set, after).items():
            was, now = before.units[name], after.units[name]
            if (was.pose, was.inside) != (now.pose, now.inside):
                memory.excused[name] = place

    def forget_settled(self, rule_set: RuleSet, state: State, memory: Memory) -> None:
        """An excuse ends when its piece is put down again, rightly or not."""
        astray = self.astray(rule_set, state)

        def stands(name: str, place: Place | None) -> bool:
            if name not in self.known:
                return True
            return name in astray and (astray[name] is None or same(astray[name], place))

        memory.excused = {name: at for name, at in memory.excused.items() if stands(name, at)}
        memory.suspect = {name: at for name, at in memory.suspect.items() if stands(name, at)}
        memory.let_be = [name for name in memory.let_be if self.known.get(name) is None]

    def ghosts(self, rule_set: RuleSet, state: State, memory: Memory) -> dict[str, Ghost]:
        ghosts = {}
        for name, place in self.hidden.items():
            unit = state.units[name]
            if (
                unit.alive
                and not unit.inside
                and not unit.hull_mm
                and rule_set.is_in_place(state, unit, place)
            ):
                words = f"I can't see {name}. Fallen over? Stand me up here."
                ghosts[name] = Ghost(unit=name, words=words, belongs=unit.pose, seen=None)
        for name, seen in self.astray(rule_set, state).items():
            unit = state.units[name]
            is_out = unit.pose is None and not unit.alive
            if is_out or (name in memory.excused and name not in memory.let_be):
                ghosts[name] = Ghost(unit=name, words=_errand(unit), belongs=unit.pose, seen=seen)
        return ghosts

    def unseen(self, state: State) -> tuple[str, ...]:
        names = [*self.hidden, *(name for name, place in self.known.items() if place is None)]
        return tuple(name for name in names if state.units[name].pose and not state.units[name].inside)


def _errand(unit: Unit) -> str:
    if unit.pose is None:
        return f"Take {unit.name} off the table."
    return f"Put {unit.name} in {unit.inside}." if unit.inside else f"Put {unit.name} here."
