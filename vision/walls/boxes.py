"""Finds the upright boxes on a grid that best explain a plan.

A box gains for each square of its top that looks like a top, for each part of its visible sides that
looks like a side, and for each stretch of its outline that lies on an edge. These add up square by square,
so the gain of any rectangle at any height comes from a few running sums.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import STUD_MM, Floats
from vision.walls.plan import Map, Plan, corners_of, paint

GAP_COST = 1.0
SAT = 1.0
JOIN_GAIN = 0.6
Span = tuple[int, int, int, int]  # first column, first row, and one past the last of each


@dataclass(frozen=True, eq=False)
class Grid:
    origin_mm: Floats
    step_mm: float
    turn: Floats  # (2, 2): its rows are the grid's axes on the table
    shape: tuple[int, int]  # rows, columns

    def spots(self, places: Floats) -> Floats:
        spots: Floats = self.origin_mm + places @ self.turn * self.step_mm
        return spots

    def centres(self) -> Floats:
        return self.spots(np.stack(np.meshgrid(np.arange(self.shape[1]), np.arange(self.shape[0])), -1) + 0.5)

    def place(self, spot_mm: Floats) -> Floats:
        place: Floats = self.turn @ (spot_mm - self.origin_mm) / self.step_mm
        return place


@dataclass(frozen=True, eq=False)
class Clues:
    """Gains for a stud's area, or a stud's length of outline."""

    likeness: Map  # that a top's square is centred on this pixel
    top: Map  # that this pixel is on a top rather than on the ground
    side: Map  # that it is on a side rather than on the ground
    edges: tuple[Map, Map]  # that an outline crosses the grid's first or second axis here
    footing: Map  # for each square of the grid, that something is built on it
    built: Sequence[Box]  # found already: a wall is likelier to join one of its own height


@dataclass(frozen=True, eq=False)
class Box:
    corners_mm: Floats
    height_mm: float
    span: Span
    gain: float
    likeness: float  # the mean over its top


def sample(values: Map, plan: Plan, grid: Grid, z_mm: float, shift: tuple[float, float]) -> Map:
    """Values at each corner of the grid, moved by `shift` squares and raised to a height."""
    start, right, up = plan.pixels(grid.spots(np.array([(0, 0), (1, 0), (0, 1)]) + shift), z_mm)
    matrix = np.column_stack([right - start, up - start, start])
    size = (grid.shape[1] + 1, grid.shape[0] + 1)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(values, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


class Layer:
    """The gains of all rectangles at one height."""

    def __init__(self, height_mm: float, tops: Map, ends: Sequence[Map], likeness: Map) -> None:
        self.height_mm, self.tops, self.likeness = height_mm, tops, likeness
        west, south, east, north = ends
        total = cv2.integral(tops, sdepth=cv2.CV_64F)
        # With these, a rectangle's gain is a sum of one term for each of its corners.
        west, east = (np.cumsum(end, 0) - end for end in (west, east))
        south, north = (np.cumsum(end, 1) - end for end in (south, north))
        self.sw, self.se = total - west - south, south - east - total
        self.nw, self.ne = west - north - total, total + east + north

    def gain(self, span: Span) -> float:
        x0, y0, x1, y1 = span
        return float(self.sw[y0, x0] + self.se[y0, x1] + self.nw[y1, x0] + self.ne[y1, x1])

    def grown(self, span: Span, least: int) -> Span:
        """Moves one side at a time to its best place, until none moves."""
        x0, y0, x1, y1 = span
        for _ in range(6):
            before = (x0, y0, x1, y1)
            x0 = int((self.sw[y0] + self.nw[y1])[: x1 - least + 1].argmax())
            x1 = int((self.se[y0] + self.ne[y1])[x0 + least :].argmax()) + x0 + least
            y0 = int((self.sw[:, x0] + self.se[:, x1])[: y1 - least + 1].argmax())
            y1 = int((self.nw[:, x0] + self.ne[:, x1])[y0 + least :].argmax()) + y0 + least
            if before == (x0, y0, x1, y1):
                break
        return x0, y0, x1, y1

    def pieces(self, span: Span, stud: int) -> Iterator[Span]:
        """The span, cut wherever a gap such as a doorway explains the picture better."""
        x0, y0, x1, y1 = span
        gap = 2 * stud
        ways = (
            ((self.se[y0] + self.ne[y1])[x0 + stud : x1], (self.sw[y0] + self.nw[y1])[x0 + stud : x1]),
            ((self.nw[:, x0] + self.ne[:, x1])[y0 + stud : y1], (self.sw[:, x0] + self.se[:, x1])[y0 + stud : y1]),
        )
        for axis, (stops, starts) in enumerate(ways):
            if len(stops) <= gap:
                continue
            gains = np.maximum.accumulate(stops)[:-gap] + starts[gap:]
            if gains.max() > GAP_COST:
                start = int(gains.argmax()) + gap
                stop = int(stops[: start - gap + 1].argmax())
                before, after = list(span), list(span)
                before[axis + 2], after[axis] = span[axis] + stud + stop, span[axis] + stud + start
                for x0, y0, x1, y1 in (before, after):
                    yield from self.pieces((x0, y0, x1, y1), stud)
                return
        yield span

    def seeds(self, stud: int, least_gain: float) -> Iterator[Span]:
        """Small rectangles that gain more than their neighbours do, best first. `stud` is in squares."""
        rows, columns = self.tops.shape
        found: list[tuple[float, Span]] = []
        for wide, deep in np.multiply([(4, 1), (1, 4), (4, 2), (2, 4), (5, 5)], stud).tolist():
            if wide > columns or deep > rows:
                continue
            gains = self.sw[:-deep, :-wide] + self.se[:-deep, wide:]
            gains += self.nw[deep:, :-wide] + self.ne[deep:, wide:]
            if min(wide, deep) > 2 * stud:  # inside a platform, where no outline shows
                gains = np.maximum(gains, _sums(self.tops, wide, deep))
            best = cv2.dilate(gains, np.ones((4 * stud + 1, 4 * stud + 1), np.uint8))
            for y, x in np.argwhere((gains >= best) & (gains > least_gain)).tolist():
                found.append((gains[y, x], (x, y, x + wide, y + deep)))
        return (span for _, span in sorted(found, reverse=True))


def _sums(values: Map, wide: int, deep: int) -> Map:
    total = cv2.integral(values, sdepth=cv2.CV_64F)
    sums: Map = total[deep:, wide:] - total[deep:, :-wide] - total[:-deep, wide:] + total[:-deep, :-wide]
    return sums


def layers(plan: Plan, grid: Grid, clues: Clues, heights_mm: Sequence[float]) -> Iterator[Layer]:
    """`heights_mm` ascend."""
    length = grid.step_mm / STUD_MM
    foot = grid.place(plan.lens_mm[:2])
    # How far each line of the grid is past the camera's foot, in studs. Only sides that face it show.
    past = [(np.arange(grid.shape[1] + 1) - foot[0])[None, :], (np.arange(grid.shape[0] + 1) - foot[1])[:, None]]
    past = [(lines * length).astype(np.float32) for lines in past]
    middles = [(0.0, 0.5), (0.5, 0.0)]
    feet = [sample(clues.edges[axis], plan, grid, 0, middles[axis]) for axis in (0, 1)]
    sides = [np.zeros_like(feet[0]), np.zeros_like(feet[0])]
    built = np.zeros((grid.shape[0] + 2, grid.shape[1] + 2), np.float32)
    for box in clues.built:
        places = np.array([grid.place(corner) for corner in box.corners_mm])
        paint(built, places + 0.5 - 0.3 * np.sign(places - places.mean(0)), box.height_mm)
    footing = clues.footing - (built[1:-1, 1:-1] > 0)
    reached = 0.0
    for height in heights_mm:
        levels = np.linspace(reached, height, int(np.ceil((height - reached) / 3.3)) + 1)
        reached = height
        ends = {}
        for axis in (0, 1):
            for low, high in zip(levels, levels[1:], strict=False):
                strip = sample(clues.side, plan, grid, (low + high) / 2, middles[axis])
                sides[axis] += strip * abs(past[axis]) * (plan.swell(high) - plan.swell(low))
            rim = sample(clues.edges[axis], plan, grid, height, middles[axis])
            # The wider a side shows, the more the outline is at its foot and the less at its rim.
            shows = np.minimum(abs(past[axis]) * (plan.swell(height) - 1) * 4, 1)
            # A side confirms a top, but no amount of smooth shadow should stand in for one.
            side = np.minimum(sides[axis], SAT * np.log1p(np.maximum(sides[axis], 0) / SAT))
            facing = side + rim * (1 - shows * 0.5) + feet[axis] * shows * 0.5
            ends[axis] = np.where(past[axis] > 0, facing, rim) * length
            ends[axis + 2] = np.where(past[axis] < 0, facing, rim) * length
        level = abs(built - height) < 1
        for side, joins in enumerate((level[1:, :-1], level[:-1, 1:], level[1:, 1:], level[1:, 1:])):
            ends[side][joins] = JOIN_GAIN * length
        likeness = sample(clues.likeness, plan, grid, height, (0.5, 0.5))
        tops = likeness + sample(clues.top, plan, grid, height, (0.5, 0.5)) * plan.swell(height) ** 2
        yield Layer(height, (tops[:-1, :-1] + footing) * length**2, [ends[side] for side in range(4)], likeness)


def candidates(plan: Plan, grid: Grid, clues: Clues, heights_mm: Sequence[float], least: float) -> list[Box]:
    """Every box that gains at least `least` and that no move of a side improves, best first."""
    stud = round(STUD_MM / grid.step_mm)
    boxes = []
    for layer in layers(plan, grid, clues, heights_mm):
        spans, covered = set(), np.zeros(grid.shape, bool)
        for x0, y0, x1, y1 in layer.seeds(stud, least / 2):
            if not covered[y0:y1, x0:x1].all():
                x0, y0, x1, y1 = span = layer.grown((x0, y0, x1, y1), max(1, stud * 3 // 4))
                covered[y0:y1, x0:x1] = True
                spans.update(layer.pieces(span, stud))
        for span in sorted(spans):
            if (gain := layer.gain(span)) >= least:
                x0, y0, x1, y1 = span
                likeness = float(layer.likeness[y0:y1, x0:x1].mean())
                boxes.append(Box(grid.spots(corners_of(span)), layer.height_mm, span, gain, likeness))
    return sorted(boxes, key=lambda box: -box.gain)


def apart(plan: Plan, boxes: Sequence[Box]) -> list[Box]:
    """The boxes, best first, whose silhouettes overlap no better one's, so that their gains stand."""
    chosen: list[Box] = []
    outlines: list[Map] = []
    for box in boxes:
        outline = plan.outline(box.corners_mm, 0, box.height_mm).astype(np.float32)
        low, high = outline.min(0), outline.max(0)
        near = (other for other, start, end in outlines if (low < end).all() and (start < high).all())
        if all(cv2.intersectConvexConvex(outline, other)[0] < 10 for other in near):
            chosen.append(box)
            outlines.append((outline, low, high))
    return chosen


def silhouettes(plan: Plan, boxes: Sequence[Box]) -> tuple[Map, Map]:
    """The pixels that the boxes cover, and those that their tops do."""
    whole, tops = plan.blank(), plan.blank()
    for box in boxes:
        paint(whole, plan.outline(box.corners_mm, 0, box.height_mm))
        paint(tops, plan.pixels(box.corners_mm, box.height_mm))
    return whole > 0, tops > 0
