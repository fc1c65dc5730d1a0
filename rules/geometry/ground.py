"""What happens to one mover along any straight line. Paths and shaded areas both ask this."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely import LineString
from shapely.geometry.base import BaseGeometry

from rules.geometry.gaps import Bar, barred_edges, cramped_places, find_bars
from rules.geometry.plan import BLOCKED, Footing, Mover, Plan
from rules.geometry.shapes import (
    GRAZE_MM,
    Flags,
    Floats,
    Ints,
    Point2,
    Point3,
    cross,
    mended,
    nearest_on_edges,
)
from rules.geometry.solids import Solid

# A move may begin and end in a narrow place, but not pass through one. So a mover's state is its level
# and one of these stages, numbered `level * STAGES + stage`.
LEAVING, OPEN, ARRIVING = range(3)
STAGES = 3

# Bricks line up, and a line exactly through a corner would cross its edges in no definite order.
_OUT_OF_LINE_MM = np.array([math.sqrt(2), math.e]) * 1e-6
_BESIDE_CORNER = 1e-6  # radians
_RIM_STEP = math.radians(3.5)


class Wedge(NamedTuple):
    """Bearings, in radians, anticlockwise from `first`."""

    first: float
    width: float

    def holds(self, bearings: Floats) -> Flags:
        return (bearings - self.first) % math.tau <= self.width


ALL_ROUND = Wedge(-math.pi, math.tau)


class Crossings(NamedTuple):
    """The edges that lines cross, in order along each line."""

    line: Ints
    edge: Ints
    share: Floats  # of the line's length


class Walks(NamedTuple):
    """How each of several straight walks ends."""

    state: Ints  # BLOCKED if it is stopped
    edge: Ints  # where it is stopped
    share: Floats  # how much of it is walked


class Ground:
    def __init__(self, plan: Plan, start: Footing, bars: Sequence[Bar]) -> None:
        self.plan, self.start, self._bars = plan, start, bars
        self._bar_at = barred_edges(plan, bars)
        cramped = cramped_places(plan, self._bar_at != BLOCKED)
        self.moves = _staged_moves(plan, self._bar_at != BLOCKED, cramped)  # (edges, states)
        self.start_state = start.level * STAGES + (LEAVING if cramped[start.cell, start.level] else OPEN)
        self.reached = plan.flood(self.moves, start.cell, self.start_state)  # (cells, states)
        changes = self.reached[plan.cell_of] & (self.moves != np.arange(self.moves.shape[1]))
        self.edges = np.flatnonzero(changes.any(axis=1))  # all others are crossed unnoticed
        self._starts = plan.starts[self.edges] + _OUT_OF_LINE_MM
        self._ends = plan.ends[self.edges] + _OUT_OF_LINE_MM

    def height_mm(self, state: int) -> float:
        return float(self.plan.levels_mm[state // STAGES])

    def connects(self, footing: Footing) -> bool:
        return bool(self.reached[footing.cell].reshape(-1, STAGES)[footing.level].any())

    def walk(self, origin: Floats, state: int, targets: Floats) -> Walks:
        """Walk from a spot straight to each of the targets (n, 2)."""
        crossed = self._crossings(origin, targets)
        count = len(targets)
        walks = Walks(np.full(count, state), np.full(count, BLOCKED), np.ones(count))
        lines = np.append(crossed.line, -1)
        due = np.flatnonzero(np.diff(crossed.line, prepend=-1))  # each line's next crossing
        while len(due):
            line = lines[due]
            walks.state[line] = self.moves[crossed.edge[due], walks.state[line]]
            is_stopped = walks.state[line] == BLOCKED
            walks.edge[line[is_stopped]] = crossed.edge[due[is_stopped]]
            walks.share[line[is_stopped]] = crossed.share[due[is_stopped]]
            due = due[~is_stopped & (lines[due + 1] == line)] + 1
        return walks

    def _crossings(self, origin: Floats, targets: Floats) -> Crossings:
        starts, ends, lines = self._starts - origin, self._ends - origin, targets - origin
        first, last = np.arctan2(starts[:, 1], starts[:, 0]), np.arctan2(ends[:, 1], ends[:, 0])
        outward = np.flatnonzero((last - first) % math.tau < math.pi)
        first, last = first[outward], last[outward]
        # With the lines in order of bearing, each edge is crossed by a run of them.
        bearings = np.arctan2(lines[:, 1], lines[:, 0])
        order = np.argsort(bearings)
        lowest = np.searchsorted(bearings[order], first)
        counts = np.searchsorted(bearings[order], last) - lowest + len(order) * (last < first)
        edge = np.repeat(outward, counts)
        ranks = np.arange(len(edge)) + np.repeat(lowest + counts - np.cumsum(counts), counts)
        line = order[ranks % len(order)]
        with np.errstate(divide="ignore", invalid="ignore"):
            share = cross(starts, ends)[edge] / cross(lines[line], (ends - starts)[edge])
        kept = np.flatnonzero((share >= 0) & (share < 1))
        kept = kept[np.lexsort((share[kept], line[kept]))]
        return Crossings(line[kept], self.edges[edge[kept]], share[kept])

    def fan(self, origin: Floats, state: int, radius_mm: float, wedge: Wedge = ALL_ROUND) -> BaseGeometry:
        """All that can be walked to in one straight line of at most this length."""
        turns = (self._turning_bearings(origin, radius_mm) - wedge.first) % math.tau
        rim = np.arange(0, wedge.width, _RIM_STEP)
        last = wedge.width - _BESIDE_CORNER
        bearings = wedge.first + np.sort(np.concatenate([rim, turns[turns < last], [last]]))
        spokes = radius_mm * np.column_stack([np.cos(bearings), np.sin(bearings)])
        walks = self.walk(origin, state, origin + spokes)
        edge = walks.edge
        is_corner = edge == BLOCKED
        is_corner[[0, -1]] = True
        is_corner[1:-1] |= (edge[1:-1] != edge[:-2]) | (edge[1:-1] != edge[2:])
        corners = (origin + spokes * walks.share[:, None])[is_corner]
        return mended(shapely.polygons(corners if wedge == ALL_ROUND else np.vstack([origin, corners])))

    def _turning_bearings(self, origin: Floats, radius_mm: float) -> Floats:
        """Just either side of every corner within the radius, and of every place where an edge leaves it."""
        starts, ends = self._starts - origin, self._ends - origin
        nearest = nearest_on_edges(np.zeros(2), starts, ends)
        is_met = (cross(starts, ends) > 0) & (np.hypot(*nearest.T) < radius_mm)
        starts, ends = starts[is_met], ends[is_met]
        length_mm = np.hypot(*(ends - starts).T)
        along = (ends - starts) / length_mm[:, None]
        middle_mm = -(starts * along).sum(axis=1)
        half_mm = np.sqrt(np.maximum(radius_mm**2 - cross(starts, along) ** 2, 0))
        inside = np.clip([middle_mm - half_mm, middle_mm + half_mm], 0, length_mm)
        points = (starts + inside[..., None] * along).reshape(-1, 2)
        bearings = np.unique(np.arctan2(points[:, 1], points[:, 0]).round(8))
        return np.concatenate([bearings - _BESIDE_CORNER, bearings + _BESIDE_CORNER])

    def steps(self, origin: Floats, state: int, target: Floats) -> list[Point3]:
        """The foot and the head of every step and fall on a straight walk that is not stopped."""
        points = []
        crossed = self._crossings(origin, target[None])
        for edge, share in zip(crossed.edge, crossed.share, strict=True):
            before_mm, state = self.height_mm(state), self.moves[edge, state]
            if before_mm != self.height_mm(state):
                x_mm, y_mm = (origin + share * (target - origin)).tolist()
                points += [(x_mm, y_mm, before_mm), (x_mm, y_mm, self.height_mm(state))]
        return points

    def first_obstacle(self, spot: Point2) -> Solid | None:
        """What stops a walk straight from the start to a spot."""
        state = self.start_state
        for edge in self._crossings(np.array(self.start.spot), np.array([spot])).edge:
            if self.moves[edge, state] == BLOCKED:
                return self._obstacle(edge, state)
            state = self.moves[edge, state]
        return None

    def last_obstacle(self, spot: Point2) -> Solid | None:
        """What cuts a spot off: the last thing before it that the mover could walk up to."""
        for edge in self._crossings(np.array(self.start.spot), np.array([spot])).edge[::-1]:
            stopped = np.flatnonzero(self.reached[self.plan.cell_of[edge]] & (self.moves[edge] == BLOCKED))
            if len(stopped):
                return self._obstacle(edge, stopped[0])
        return None

    def _obstacle(self, edge: int, state: int) -> Solid:
        plan, level = self.plan, state // STAGES
        line = LineString([plan.starts[edge], plan.ends[edge]])
        if plan.landing[plan.cell_beyond[edge], level] != BLOCKED:
            bar = self._bar_at[edge, level]
            return Solid(
                "gap", "", line if bar == BLOCKED else shapely.simplify(self._bars[bar].line, GRAZE_MM)
            )
        solid = plan.obstacle(plan.cell_beyond[edge], self.height_mm(state))
        return Solid(solid.kind, "", line) if solid.shape.is_empty else solid


def survey(board: BaseGeometry, solids: Sequence[Solid], mover: Mover, feet: Point3) -> Ground | None:
    """The ground for a mover that starts at `feet`; None if it has nowhere at all to stand."""
    plan = Plan(board, solids, mover)
    start = plan.footing_near(feet[:2], feet[2])
    bars = find_bars(plan, plan.flood(plan.moves(), start.cell, start.level)) if start else []
    if bars:
        plan = Plan(board, solids, mover, [bar.line for bar in bars])
        start = plan.footing_near(feet[:2], feet[2])
    return Ground(plan, start, bars) if start else None


def _staged_moves(plan: Plan, barred: Flags, cramped: Flags) -> Ints:
    levels = plan.moves()
    is_step = np.abs(plan.levels_mm[levels] - plan.levels_mm) <= plan.mover.step_mm + GRAZE_MM
    barred = barred | (is_step & np.take_along_axis(barred, levels, axis=1))
    into_cramped = cramped[plan.cell_beyond[:, None], levels]
    arriving = np.where(into_cramped, ARRIVING, BLOCKED)
    stages = np.stack(
        [np.where(into_cramped, LEAVING, OPEN), np.where(barred, arriving, OPEN), arriving], axis=2
    )
    levels = levels[..., None]
    moves = np.where((levels == BLOCKED) | (stages == BLOCKED), BLOCKED, levels * STAGES + stages)
    return moves.reshape(len(levels), -1)
