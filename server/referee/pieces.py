"""Where the real pieces are, set against where the game has them."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from rules.ruleset import KNOCK_DEG, KNOCK_MM, RuleSet
from rules.state import State, Unit
from rules.table import Place, most_turned_deg
from server.referee.records import Memory
from server.wire import Ghost

SAME_MM, SAME_DEG = 3.0, 6.0  # two sightings of a piece that nobody has touched
NEAR_MISS_MM = 24.0  # put down this near its ghost, a piece was meant for the ghost


def same(
    first: Place | None, second: Place | None, within_mm: float = SAME_MM, within_deg: float = SAME_DEG
) -> bool:
    if first is None or second is None:
        return first is second
    return math.dist(first.spot, second.spot) <= within_mm and most_turned_deg(first, second) <= within_deg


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
        """An excuse ends when its piece is put right, or is plainly moved somewhere else."""
        astray = self.astray(rule_set, state)

        def is_untouched(name: str, was: Place | None) -> bool:
            if name not in astray:
                return name not in self.known
            turn_deg = KNOCK_DEG if state.units[name].hull_mm else 180
            return astray[name] is None or same(astray[name], was, KNOCK_MM, turn_deg)

        def is_near_miss(name: str) -> bool:
            now, belongs = astray.get(name), state.units[name].pose
            is_near = now and belongs and math.dist(now.spot, belongs.spot) <= NEAR_MISS_MM
            return bool(is_near) and name not in memory.provisional

        kept = {name: was for name, was in memory.excused.items() if is_untouched(name, was)}
        memory.excused = {name: astray[name] for name in memory.excused if is_near_miss(name)} | kept
        memory.suspect = {name: was for name, was in memory.suspect.items() if is_untouched(name, was)}
        moved = {*astray, *memory.dragged, *self.hidden}
        memory.promised = {name: why for name, why in memory.promised.items() if name in moved}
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
