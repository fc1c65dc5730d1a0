"""Where the real pieces are, set against where the game has them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from rules.ruleset import KNOCK_DEG, KNOCK_MM, RuleSet
from rules.state import Record, State, Unit
from rules.table import Place, Pose, most_turned_deg, turn_deg
from server.wire import Ghost

SAME_MM, SAME_DEG = 3.0, 6.0  # two sightings of a piece that nobody has touched
NEAR_MISS_MM = 24.0  # put down this near its ghost, a piece was meant for the ghost

Places = dict[str, Place | None]  # by unit; None for a piece that is plainly gone


def same(
    first: Place | None, second: Place | None, within_mm: float = SAME_MM, within_deg: float = SAME_DEG
) -> bool:
    if first is None or second is None:
        return first is second
    return math.dist(first.spot, second.spot) <= within_mm and most_turned_deg(first, second) <= within_deg


@dataclass(frozen=True)
class SeenPieces:
    """The camera's last word. It says nothing of units without a badge, nor before its first report."""

    known: Places = field(default_factory=dict)
    hidden: dict[str, Place] = field(default_factory=dict)  # hidden or toppled: where last seen

    def astray(self, rule_set: RuleSet, state: State) -> Places:
        """Pieces that are not where the game has them, by more than a knock."""

        def agrees(unit: Unit, place: Place | None) -> bool:
            if place is None:
                return unit.pose is None or unit.inside is not None
            return rule_set.is_in_place(state, unit, place)

        astray = {name: at for name, at in self.known.items() if not agrees(state.units[name], at)}

        def rides_along(unit: Unit, place: Place | None) -> bool:
            if unit.inside is None or unit.inside not in astray:
                return False
            hull_at = astray[unit.inside]
            if place is None or hull_at is None:
                return True
            there = {"pose": Pose(**hull_at.model_dump(exclude_none=True))}
            carried = {name: state.units[name].model_copy(update=there) for name in (unit.name, unit.inside)}
            driven = state.model_copy(update={"units": state.units | carried})
            return rule_set.is_in_place(driven, carried[unit.name], place)

        return {name: at for name, at in astray.items() if not rides_along(state.units[name], at)}

    def unseen(self, state: State) -> tuple[str, ...]:
        names = [*self.hidden, *(name for name, place in self.known.items() if place is None)]
        return tuple(name for name in names if state.units[name].pose and not state.units[name].inside)


class PieceStatuses(Record):
    """What the referee makes of each piece that is not simply in its place."""

    provisional: Places = {}  # where the camera had each piece when its move was taken
    dragged: dict[str, Place] = {}  # dropped by a finger, and not yet accepted
    misplaced: Places = {}  # the game has it elsewhere, and it waits to be put right: that is no move
    vouched: list[str] = []  # misplaced when last seen, but a player says that it has been put right
    moved_while_off: dict[str, Place] = {}
    out_of_sight: list[str] = []  # no more is to be asked until it shows again
    snapped: Places = {}  # where photos last had the pieces: after a restart, no camera says so again

    def moved(self, astray: Places) -> Places:
        """The pieces whose places have yet to be explained."""
        moved = {name: place for name, place in astray.items() if name not in self.misplaced} | self.dragged
        return {name: place for name, place in moved.items() if place or name not in self.out_of_sight}

    def follow_game(self, seen: SeenPieces, rule_set: RuleSet, before: State, after: State) -> None:
        """The game has moved units whose pieces lie where they did: those are to follow, and are no moves."""
        unexplained = self.moved(seen.astray(rule_set, before))
        for name, place in seen.astray(rule_set, after).items():
            was, now = before.units[name], after.units[name]
            has_got_out = was.inside and was.inside == now.inside and name in unexplained
            if (was.pose, was.inside) != (now.pose, now.inside) and not has_got_out:
                self.misplaced[name] = place
                self.vouched = [other for other in self.vouched if other != name]

    def forget_settled(self, seen: SeenPieces, astray: Places, state: State) -> None:
        """A piece is misplaced until it is put right, or is plainly moved somewhere else."""

        def is_untouched(name: str, was: Place | None) -> bool:
            if name not in astray:
                return name not in seen.known
            turned_deg = KNOCK_DEG if state.units[name].hull_mm else 180
            return astray[name] is None or same(astray[name], was, KNOCK_MM, turned_deg)

        def is_near_miss(name: str) -> bool:
            now, belongs = astray.get(name), state.units[name].pose
            is_near = now and belongs and math.dist(now.spot, belongs.spot) <= NEAR_MISS_MM
            return bool(is_near) and name not in self.provisional

        kept = {name: was for name, was in self.misplaced.items() if is_untouched(name, was)}
        self.misplaced = {name: astray[name] for name in self.misplaced if is_near_miss(name)} | kept
        self.vouched = [name for name in self.vouched if name in kept]
        self.moved_while_off = {n: was for n, was in self.moved_while_off.items() if is_untouched(n, was)}
        self.out_of_sight = [name for name in self.out_of_sight if seen.known.get(name) is None]

    def take_as_placed(self, names: Iterable[str]) -> None:
        self.vouched = list(dict.fromkeys([*self.vouched, *(n for n in names if n in self.misplaced)]))

    def awaiting_hands(self, astray: Places) -> list[str]:
        """Pieces that somebody has yet to put where the game has them."""
        excused = {*self.out_of_sight, *self.vouched}
        return [name for name in astray if name in self.misplaced and name not in excused]


def ghosts(rule_set: RuleSet, state: State, seen: SeenPieces, statuses: PieceStatuses) -> dict[str, Ghost]:
    found = {}
    for name, place in seen.hidden.items():
        unit = state.units[name]
        if unit.alive and not unit.inside and not unit.hull_mm and rule_set.is_in_place(state, unit, place):
            words = f"I can't see {name}. Fallen over? Stand me up here."
            found[name] = Ghost(unit=name, words=words, belongs=unit.pose, seen=None)
    astray = seen.astray(rule_set, state)
    awaited = statuses.awaiting_hands(astray)
    for name, at in astray.items():
        unit = state.units[name]
        if name in awaited or (unit.pose is None and not unit.alive and name not in statuses.vouched):
            found[name] = Ghost(unit=name, words=_errand(unit, at), belongs=unit.pose, seen=at)
    return found


def turned_part(unit: Unit, place: Place | None) -> str | None:
    """ "Tank" or "Tank's gun", where a piece is on its spot and differs only in that heading."""
    pose = unit.pose
    if not (place and pose and unit.hull_mm) or math.dist(pose.spot, place.spot) > KNOCK_MM:
        return None
    if place.heading_deg is not None and turn_deg(pose.heading_deg, place.heading_deg) > KNOCK_DEG:
        return unit.name
    return f"{unit.name}'s gun" if most_turned_deg(pose, place) > KNOCK_DEG else None


def _errand(unit: Unit, seen: Place | None) -> str:
    if unit.pose is None:
        return f"Take {unit.name} off the table."
    if unit.inside:
        return f"Put {unit.name} in {unit.inside}."
    turned = turned_part(unit, seen)
    return f"Turn {turned} to point as shown." if turned else f"Put {unit.name} here."
