"""Shortest ways over a ground. They are straight but for bends at corners, so only corners are searched."""

from __future__ import annotations

import cmath
import heapq
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from rules.geometry.fans import ALL_ROUND, Wedge
from rules.geometry.ground import STAGES, WalkMap
from rules.geometry.plan import BLOCKED, Footing
from rules.geometry.rays import as_spots
from rules.geometry.shapes import GRAZE_MM, Floats, Ints, Point2

_FLAT = 1e-9  # radians
_OVERLAP = 0.03  # radians, so that neighbouring wedges leave no seam
_OFF_CORNER_MM = GRAZE_MM / 5  # less than any edge comes to a corner on the plan's grid
_SAME_CORNER_MM = 3 * _OFF_CORNER_MM
_BATCH = 12  # stops looked round from at once, since that costs little more than one
_NEAR_MM = 0.1  # nearer than this, a bend's being off its corner upsets bearings


@dataclass(frozen=True, eq=False)
class Stop:
    """A point that has been reached: the start, a bend or the goal."""

    at: complex  # a hair off its corner, on the side where it stands
    exactly: Point2
    state: int
    walked_mm: float
    before: Stop | None = None
    onward: Wedge = ALL_ROUND  # where to look from here: the rest is nearer by another way


class Bends:
    """A point in each angle between two edges at a corner, numbered by the edge on its clockwise side."""

    def __init__(self, ground: WalkMap) -> None:
        self.ground, plan = ground, ground.plan
        along = plan.ends - plan.starts
        self._bearing = np.arctan2(along[:, 1], along[:, 0])
        self._next = _anticlockwise_neighbours(plan.start_corner, self._bearing)
        self._previous = np.argsort(self._next)
        self._angle = (self._bearing[self._next] - self._bearing) % math.tau
        middle = self._bearing + self._angle / 2
        self.points = as_spots(plan.starts) + _OFF_CORNER_MM * np.exp(1j * middle)

        is_corner = np.zeros(len(plan.corners), dtype=bool)
        is_corner[plan.start_corner[ground.edges]] = is_corner[plan.end_corner[ground.edges]] = True
        reached = ground.reached[plan.cell_of]
        opens = (ground.moves != BLOCKED) | (ground.moves[plan.twin[self._next]] != BLOCKED)
        is_nook = (self._angle <= math.pi + _FLAT) & ~(reached & opens).any(axis=1)
        is_corner &= np.isin(np.arange(len(is_corner)), plan.start_corner[reached.any(axis=1) & ~is_nook])
        usable = np.flatnonzero(is_corner[plan.start_corner] & reached.any(axis=1))
        shapely.prepare(plan.cells)
        points = self.points[usable]
        self.usable = usable[shapely.contains_xy(plan.cells[plan.cell_of[usable]], points.real, points.imag)]
        # A `Reach` may be cached, and threads must share nothing prepared.
        shapely.destroy_prepared(plan.cells)

    def corner(self, bend: int) -> Point2:
        x_mm, y_mm = self.ground.plan.starts[bend].tolist()
        return x_mm, y_mm

    def hidden_wedge(self, bend: int, state: int, origin: complex) -> Wedge | None:
        """The bearings in which a corner may hide ground from the spot that the mover comes from."""
        clockwise, anticlockwise = self._free_turn(bend, state, False), self._free_turn(bend, state, True)
        free = clockwise + self._angle[bend] + anticlockwise
        if clockwise == anticlockwise == math.inf or free <= math.pi + _FLAT:
            return None
        away_mm, bearing = cmath.polar(origin - complex(*self.corner(bend)))
        doubt = _OVERLAP + 2 * _SAME_CORNER_MM / max(away_mm, _OFF_CORNER_MM)
        # Angles from here on count anticlockwise from the clockwise end of the free turn.
        back = (bearing - self._bearing[bend] + doubt) % math.tau - doubt + clockwise
        if free > math.tau - 4 * doubt or back > clockwise + self._angle[bend] + doubt:
            return ALL_ROUND
        zero = self._bearing[bend] - clockwise
        if back + math.pi < free + doubt:
            return Wedge(zero + back + math.pi - doubt, free - back - math.pi + 2 * doubt)
        if back - math.pi > -doubt:
            return Wedge(zero - doubt, back - math.pi + 2 * doubt)
        return None

    def _free_turn(self, bend: int, state: int, is_anticlockwise: bool) -> float:
        """How far beyond its own angle a mover can go round a corner; infinite if that changes nothing."""
        ground, turned = self.ground, 0.0
        here, now = bend, state
        while True:
            beyond = self._next[here] if is_anticlockwise else self._previous[here]
            now = ground.moves[ground.plan.twin[beyond] if is_anticlockwise else here, now]
            if now == BLOCKED:
                return turned
            if beyond == bend:
                return math.inf if now == state else math.tau
            here, turned = beyond, turned + self._angle[beyond]


def _anticlockwise_neighbours(corner: Ints, bearing: Floats) -> Ints:
    order = np.lexsort((bearing, corner))
    following = np.arange(1, len(order) + 1)
    firsts = np.flatnonzero(np.diff(corner[order], prepend=-1))
    following[np.append(firsts[1:], len(order)) - 1] = firsts
    neighbour = np.empty_like(order)
    neighbour[order] = order[following]
    return neighbour


class WaySearch:
    """Dijkstra's search from the start, or A* if there are goals, for ways of up to `limit_mm`.

    Stops are taken in batches, so one is now and then reached again by a shorter way, and taken again.
    """

    def __init__(self, bends: Bends, first: Stop, limit_mm: float, goals: Sequence[Footing] = ()) -> None:
        self._bends, self._first, self._limit_mm = bends, first, limit_mm
        self._goal_levels = [goal.level for goal in goals]
        self._goal_count = len(goals)
        # The targets of each look round: the goals, then the bends.
        self._points = np.append([complex(*goal.spot) for goal in goals], bends.points[bends.usable])
        self._to_go_mm = np.zeros(len(self._points))
        if goals:
            self._to_go_mm = np.abs(self._points - self._points[: len(goals), None]).min(axis=0)
        ground = bends.ground
        cells = [*(goal.cell for goal in goals), *ground.plan.cell_of[bends.usable]]
        self._best_mm = np.where(ground.reached[cells], math.inf, -math.inf)  # (targets, states)
        self._left: dict[tuple[int, int], Stop] = {}  # by target and state
        self._queue: list[tuple[float, int, int, int, float, Stop]] = []
        self._tickets = itertools.count()

    def stops(self) -> list[Stop]:
        """The start and each bend that leads somewhere new."""
        self.run()
        return [self._first, *self._left.values()]

    def run(self) -> Stop | None:
        """The first goal to be reached."""
        batch = [self._first]
        while batch:
            self._look_round(batch)
            batch = []
            while self._queue and len(batch) < _BATCH:
                if batch and self._queue[0][2] < self._goal_count:
                    break  # the batch may yet find a shorter way to that goal
                _, _, target, state, walked_mm, before = heapq.heappop(self._queue)
                if target >= self._goal_count:
                    batch += filter(None, [self._turn_at(target, state, walked_mm, before)])
                elif state // STAGES == self._goal_levels[target]:
                    point = complex(self._points[target])
                    return Stop(point, (point.real, point.imag), state, walked_mm, before)
        return None

    def _turn_at(self, target: int, state: int, walked_mm: float, before: Stop) -> Stop | None:
        """A stop at a bend, unless it leads nowhere new."""
        point, earlier = complex(self._points[target]), self._left.get((target, state))
        if earlier and earlier.walked_mm <= walked_mm + _SAME_CORNER_MM:
            return None
        # One who turns at a corner may go on round it, even to where others came sooner and straight.
        is_same_corner = abs(point - before.at) < _SAME_CORNER_MM
        if walked_mm > self._best_mm[target, state] and not is_same_corner:
            return None
        bend = self._bends.usable[target - self._goal_count]
        onward = before.onward if is_same_corner else self._bends.hidden_wedge(bend, state, before.at)
        if onward is None:
            return None
        self._left[target, state] = Stop(point, self._bends.corner(bend), state, walked_mm, before, onward)
        return self._left[target, state]

    def _look_round(self, stops: Sequence[Stop]) -> None:
        origins, states = np.array([stop.at for stop in stops]), np.array([stop.state for stop in stops])
        firsts, widths, so_far_mm = np.array([(*stop.onward, stop.walked_mm) for stop in stops]).T[..., None]
        offsets = self._points - origins[:, None]  # (stops, targets), as are the next five
        away_mm = np.abs(offsets)
        walked_mm = so_far_mm + away_mm
        is_onward = ((np.angle(offsets) - firsts) % math.tau <= widths) | (away_mm < _NEAR_MM)
        is_same_corner = away_mm < _SAME_CORNER_MM
        may_gain = (walked_mm < self._best_mm.max(axis=1)) | (is_same_corner & (away_mm > 0))
        tried = is_onward & may_gain & (walked_mm + self._to_go_mm <= self._limit_mm)
        origin, targets = tried.nonzero()
        if not len(targets):
            return
        ground = self._bends.ground
        outlook = ground.outlook(origins, (away_mm * tried).max(axis=1))
        states = ground.walk(outlook, origin, states[origin], offsets[tried]).state
        is_better = (walked_mm[tried] < self._best_mm[targets, states]) | is_same_corner[tried]
        is_better &= states != BLOCKED
        found = (column[is_better].tolist() for column in (origin, targets, states, walked_mm[tried]))
        for index, target, state, length_mm in zip(*found, strict=True):
            self._best_mm[target, state] = min(length_mm, self._best_mm[target, state])
            hope_mm = length_mm + float(self._to_go_mm[target])
            heapq.heappush(
                self._queue, (hope_mm, next(self._tickets), target, state, length_mm, stops[index])
            )
