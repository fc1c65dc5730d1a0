"""What a box on a grid would gain, at each height, for explaining part of a plan.

A box gains for each square of its top that looks like a top, for each part of its visible sides that
looks like a side, and for each stretch of its outline that lies on an edge. These add up square by square,
so the gain of any rectangle at one height comes from four running sums.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.camera import PLATE_MM, STUD_MM, Floats
from vision.scenery.plan import PX_PER_MM, Bounds, Map, Plan, paint

Span = tuple[int, int, int, int]  # first column, first row, and one past the last of each

JOIN_GAIN = 0.6  # for each stud along which a box meets another of its height
STRIP_MM = 3.3  # sides are sampled in strips of at most this height
OFF_BOARD_COST = 3.0  # for each stud: more than any top can gain
FEET_COST = 0.8  # for a wall that passes under a unit
PLATFORM_STUDS = 4  # anything narrower is a wall
HEADS_MM = 45.0  # a wall higher than this can hide a figure's head
MIDDLES = ((0.0, 0.5), (0.5, 0.0))  # of a square's first and second boundary


@dataclass(frozen=True, eq=False)
class BoxGrid:
    origin_mm: Floats
    step_mm: float
    turn: Floats  # (2, 2): its rows are the grid's axes on the table
    shape: tuple[int, int]  # rows, columns

    def spots(self, places: Floats) -> Floats:
        spots: Floats = self.origin_mm + places @ self.turn * self.step_mm
        return spots

    def places(self, spots_mm: Floats) -> Floats:
        places: Floats = (spots_mm - self.origin_mm) @ self.turn.T / self.step_mm
        return places

    def within(self, shape: BaseGeometry) -> Map:
        """The squares whose centres are inside it."""
        rows, columns = self.shape
        centres = self.spots(np.dstack(np.meshgrid(np.arange(0.5, columns), np.arange(0.5, rows))))
        shapely.prepare(shape)
        return np.asarray(shapely.contains_xy(shape, centres[..., 0], centres[..., 1]))

    def sample(self, plan: Plan, values: Map, z_mm: float, shift: tuple[float, float]) -> Map:
        """A map's values at each corner of the grid, moved by `shift` squares and raised to a height."""
        matrix = np.empty((2, 3))
        matrix[:, :2] = self.turn.T * (self.step_mm * PX_PER_MM * plan.swell(z_mm))
        matrix[:, 2] = plan.pixels(self.origin_mm, z_mm) + matrix[:, :2] @ shift
        size = (self.shape[1] + 1, self.shape[0] + 1)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(values, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


@dataclass(frozen=True, eq=False)
class Box:
    corners_mm: Floats
    height_mm: float
    gain: float
    top_gain: float = 0.0  # for a stud of its top, on the mean
    tapped: bool = False

    @cached_property
    def bounds_mm(self) -> Bounds:
        xs, ys = self.corners_mm.T.tolist()
        return min(xs), min(ys), max(xs), max(ys)

    def stud_spots(self) -> Floats:
        """(along y, along x, 2), for a box on the baseplate's grid."""
        (x0, y0), (x1, y1) = self.corners_mm.min(0) + STUD_MM / 2, self.corners_mm.max(0)
        xs, ys = np.arange(x0, x1, STUD_MM), np.arange(y0, y1, STUD_MM)
        spots = np.empty((len(ys), len(xs), 2))
        spots[..., 0], spots[..., 1] = xs, ys[:, None]
        return spots


@dataclass(frozen=True, eq=False)
class BoxClues:
    """Gains for a stud's area, or a stud's length of outline."""

    top: Map  # for centring a square of a top on this pixel
    high_top: Map  # the same, above the heads of figures
    side: Map  # for calling this pixel a side
    edges: Sequence[Map]  # for an outline that crosses the grid's first or second axis here
    board: Map  # the squares of the grid that may be built on
    trodden: Map  # those where a unit seems to stand
    built: Sequence[Box]  # found already


class Layer:
    """The gains of all rectangles at one height, as one term for each of their four corners."""

    def __init__(
        self, height_mm: float, tops: Map, ends: Sequence[Map], level: Map, feet: Map, stud: int
    ) -> None:
        self.height_mm, self.stud = height_mm, stud
        self.feet = feet  # running sums of what it costs a wall, but not a platform, to pass under units
        self.level = level  # squares built to this height already, with a border round the grid
        self.total = total = cv2.integral(tops, sdepth=cv2.CV_64F).astype(np.float32)
        west, east = (np.cumsum(end, 0) - end for end in ends[::2])
        south, north = (np.cumsum(end, 1) - end for end in ends[1::2])
        self.sw, self.se = total - west - south, south - east - total
        self.nw, self.ne = west - north - total, total + east + north
        self._strips: dict[tuple[int, int, int], tuple[Map, Map]] = {}

    def gain(self, span: Span) -> float:
        x0, y0, x1, y1 = span
        axis = int(y1 - y0 > x1 - x0)
        starts, stops = self.ends(span, axis)
        return float(starts[span[axis]] + stops[span[axis + 2]])

    def top_gain(self, span: Span) -> float:
        x0, y0, x1, y1 = span
        total = self.total[y1, x1] - self.total[y0, x1] - self.total[y1, x0] + self.total[y0, x0]
        return float(total) * self.stud**2 / ((x1 - x0) * (y1 - y0))

    def contact(self, span: Span) -> int:
        """For how many squares the span runs beside something of its own height."""
        x0, y0, x1, y1 = span
        return int(
            self.level[y0 : y1 + 2, x0 + 1 : x1 + 1].sum() + self.level[y0 + 1 : y1 + 1, x0 : x1 + 2].sum()
        )

    def gains(self, wide: int, deep: int) -> Map:
        """Of every rectangle of one size, by its first corner."""
        south = self.sw[:-deep, :-wide] + self.se[:-deep, wide:]
        gains: Map = south + self.nw[deep:, :-wide] + self.ne[deep:, wide:]
        return gains

    def top_gains(self, wide: int, deep: int) -> Map:
        columns = self.total[deep:] - self.total[:-deep]
        gains: Map = columns[:, wide:] - columns[:, :-wide]
        return gains

    def ends(self, span: Sequence[int], axis: int) -> tuple[Map, Map]:
        """What the span gains by starting, and by stopping, at each line along an axis."""
        strip = axis, span[1 - axis], span[3 - axis]
        if strip not in self._strips:
            self._strips[strip] = self._ends_along(*strip)
        return self._strips[strip]

    def _ends_along(self, axis: int, low: int, high: int) -> tuple[Map, Map]:
        if axis == 0:
            starts, stops = self.sw[low] + self.nw[high], self.se[low] + self.ne[high]
        else:
            starts, stops = self.sw[:, low] + self.se[:, high], self.nw[:, low] + self.ne[:, high]
        if high - low >= PLATFORM_STUDS * self.stud:
            return starts, stops
        feet = self.feet[high] - self.feet[low] if axis == 0 else self.feet[:, high] - self.feet[:, low]
        return starts + feet, stops - feet


def layers(plan: Plan, grid: BoxGrid, clues: BoxClues, heights_mm: Sequence[float]) -> Iterator[Layer]:
    """`heights_mm` ascend."""
    length = grid.step_mm / STUD_MM
    built = _heights_built(grid, clues.built)
    footing = np.where(clues.board, 0, -OFF_BOARD_COST).astype(np.float32)
    feet = cv2.integral(clues.trodden.astype(np.uint8)) * (FEET_COST * length**2)
    across, along = (_ends(plan, grid, clues, heights_mm, axis) for axis in (0, 1))
    for height, (west, east), (south, north) in zip(heights_mm, across, along, strict=True):
        level = abs(built - height) < 1
        if level.any():
            west[level[1:, :-1]] = south[level[:-1, 1:]] = JOIN_GAIN
            east[level[1:, 1:]] = north[level[1:, 1:]] = JOIN_GAIN
        top = clues.high_top if height > HEADS_MM else clues.top
        tops = grid.sample(plan, top, height, (0.5, 0.5))[:-1, :-1] + footing
        tops -= built[1:-1, 1:-1] > max(height - 1.5 * PLATE_MM, 0)  # only a tower may rise from a wall
        yield Layer(
            height,
            tops * length**2,
            [end * length for end in (west, south, east, north)],
            level,
            feet,
            round(1 / length),
        )


def _ends(
    plan: Plan, grid: BoxGrid, clues: BoxClues, heights_mm: Sequence[float], axis: int
) -> Iterator[tuple[Map, Map]]:
    """For each height, the gain for a box that starts, and for one that stops, at each square's boundary."""
    lines = np.arange(grid.shape[1 - axis] + 1) - grid.places(plan.lens_mm[:2])[axis]
    past = np.expand_dims(lines * grid.step_mm / STUD_MM, axis).astype(np.float32)  # the camera's foot
    foot = grid.sample(plan, clues.edges[axis], 0, MIDDLES[axis])
    side = np.zeros_like(foot)
    for below, height in pairwise([0.0, *heights_mm]):
        strips = int((height - below) / STRIP_MM) + 1
        for low, high in pairwise(below + (height - below) * each / strips for each in range(strips + 1)):
            strip = grid.sample(plan, clues.side, (low + high) / 2, MIDDLES[axis])
            side += strip * (abs(past) * (plan.swell(high) - plan.swell(low)))
        rim = grid.sample(plan, clues.edges[axis], height, MIDDLES[axis])
        # Once a side shows, the outline is as much at its foot as at its rim.
        share = np.minimum(abs(past) * (plan.swell(height) - 1) * 2, 0.5)
        # A side confirms a top, but no amount of smooth shadow should stand in for one.
        facing = np.minimum(side, np.log1p(np.maximum(side, 0))) + (foot - rim) * share
        yield rim + facing * (past > 0), rim + facing * (past < 0)


def _heights_built(grid: BoxGrid, boxes: Sequence[Box]) -> Map:
    """For each square of the grid and of a border round it."""
    built = np.zeros((grid.shape[0] + 2, grid.shape[1] + 2), np.float32)
    for box in boxes:
        places = grid.places(box.corners_mm)
        paint(built, places + 0.5 - 0.45 * np.sign(places - places.mean(0)), box.height_mm)
    return built
