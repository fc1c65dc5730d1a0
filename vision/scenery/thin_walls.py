"""Walls one stud thick, whatever their tops are like: every line of the grid is tried at every height.

A wall hides the ground, has ground on both sides, and has straight edges at its foot and its rim.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.camera import BRICK_MM, STUD_MM, Floats
from vision.scenery.boxes.find import Boxes
from vision.scenery.ground import Ground
from vision.scenery.plan import CELL_PX, PX_PER_MM, Map, Plan, morphed, paint
from vision.scenery.shapes import Prism, polygons
from vision.scenery.space import Space

MOST_BRICKS = 9  # a deeper outline is of something thicker
SHORTEST_STUDS = 7  # a barrel or a rock fits a shorter one
BESIDE_MM = 6.0  # how far out the ground is looked for, since its edge is blurred
HALF_EDGE = 0.12  # the change of log colour that counts as half an edge
# Log odds for one stud of wall, from a logistic fit to rendered tables.
# For each part: where it surely shows ground, where it surely shows a thing, and wherever it is in view.
TOP_ODDS, FACE_ODDS, BESIDE_ODDS = (-5.9, 1.0, 0.7), (-2.3, 0.0, 1.1), (0.95, -2.5, -0.8)
FOOT_ODDS, RIM_ODDS, LONE_RIM_ODDS = 1.9, 1.9, 3.8  # for an edge; under the lens, foot and rim are one
ANY_ODDS = -1.4  # for any stud at all
LEAST_ODDS = 18.0  # of a whole wall
USUAL_BRICKS, HEIGHT_ODDS = 5.5, 0.06  # against, for each brick from the usual, squared
MOST_HEIGHT_ODDS = 0.5  # so that a row of tiles can still be low
MOST_SEEN_THROUGH = 0.4  # of a wall's outline may be ground, in an arch
SHORT_OF_CORNER_MM = 2 * STUD_MM  # a doorway in a corner is wider
DEEP_STUDS, DEEP_ODDS = 2.0, 0.4  # against, for each stud that its side seems deeper, as a boat's does
MOST_OVERLAP = 0.25  # of a wall's outline: with more under a likelier wall, it explains the same thing
GAP_ODDS = 8.0  # against a stretch: so much is a doorway, and less may be a brick of the ground's colour
SHORTEST_END_MM2 = 3 * STUD_MM**2  # a wall runs on past a box by this much, or it is only the box's blur
MOST_BOXED = 0.5  # of a wall's outline: with more in boxes, or among low bricks, studs have the last word
LEAST_WITHIN, HEIGHT_SLACK_MM = 0.7, 2.5 * BRICK_MM  # a box so far inside a wall, and so near its height
HALO = np.ones((7, 7), np.uint8)  # pixels: an outline's blur is no second thing

Run = tuple[float, Prism]  # a wall, after its odds


def find_thin_walls(space: Space, ground: Ground, units: Map, boxes: Boxes) -> tuple[list[Prism], Map]:
    """The walls that are not boxes already, and the pixels that they explain. Maps are at half size."""
    walls, explained = [], np.zeros(units.shape, bool)
    for wall, pixels in _apart(ground, _all_runs(space, ground, units)):
        if boxes.flat[::2, ::2][pixels].mean() > MOST_BOXED:
            continue
        if parts := [box for box in boxes.walls if _is_part(box, wall)]:
            # Between two boxes is a doorway, which their sides may hide.
            ends = polygons(wall.shape - shapely.union_all([box.shape for box in parts]).envelope)
            height_mm = max(box.height_mm for box in parts)
            walls += [Prism(end, height_mm, guessed=True) for end in ends if end.area >= SHORTEST_END_MM2]
        elif boxes.explained[::2, ::2][pixels].mean() <= MOST_BOXED:
            walls.append(wall)
        else:
            continue
        explained |= pixels
    return _with_corners(walls), morphed(explained, cv2.MORPH_DILATE, HALO)


def _is_part(box: Prism, wall: Prism) -> bool:
    """Whether studs have given the height of a stretch of this wall."""
    is_within = (box.shape & wall.shape).area > LEAST_WITHIN * box.shape.area
    return is_within and abs(box.height_mm - wall.height_mm) < HEIGHT_SLACK_MM


def _with_corners(walls: Sequence[Prism]) -> list[Prism]:
    """Where two walls meet, each has no ground beside it, and stops short."""
    joined = list(walls)
    for one, other in permutations(range(len(walls)), 2):
        along_x, along_y = walls[one].shape, walls[other].shape
        (x0, y0, x1, y1), (left, near, right, far) = along_x.bounds, along_y.bounds
        corner = shapely.box(left, y0, right, y1)
        is_crossing = x1 - x0 > y1 - y0 and right - left < far - near
        if is_crossing and max(corner.distance(along_x), corner.distance(along_y)) <= SHORT_OF_CORNER_MM:
            for index in (one, other):
                joined[index] = joined[index]._replace(shape=(joined[index].shape | corner).envelope)
    return joined


def _all_runs(space: Space, ground: Ground, units: Map) -> list[Run]:
    in_view = (~units & ground.plan.seen[::2, ::2]).astype(np.float32)
    shows = cv2.merge([np.maximum(ground.bare, 0), np.maximum(-ground.bare, 0), np.ones_like(in_view)])
    parts = cv2.transform(shows, np.array([TOP_ODDS, FACE_ODDS, BESIDE_ODDS])) * in_view[..., None]
    ways = [_Lines(space, ground.plan, axis) for axis in (0, 1)]
    return [run for lines in ways for run in _runs(lines, _odds(lines, parts, in_view))]


@dataclass(frozen=True, eq=False)
class _Lines:
    """The rows of studs that run along one axis. Maps are turned so that they run along x."""

    space: Space
    plan: Plan
    axis: int

    def turned(self, values: Map) -> Map:
        return np.ascontiguousarray(values.swapaxes(0, 1)) if self.axis else values

    def middles_mm(self, axis: int) -> Floats:
        """Of the studs, from the point under the lens."""
        count = round(self.space.shape[1 - axis] * self.space.step_mm / STUD_MM)
        return np.asarray(
            self.space.origin_mm[axis] + (np.arange(count) + 0.5) * STUD_MM - self.plan.lens_mm[axis]
        )

    def sample(self, values: Map, across_mm: Floats, z_mm: float) -> Map:
        """(lines, studs): what a turned map of any size shows so far across from the lens, at a height."""
        order = [self.axis, 1 - self.axis]
        px_per_mm = PX_PER_MM * values.shape[1] / self.plan.seen.shape[1 - self.axis]
        spots = np.dstack(np.meshgrid(self.middles_mm(self.axis), across_mm)) * self.plan.swell(z_mm)
        pixels = (spots + (self.plan.lens_mm[:2] - self.plan.origin_mm)[order]) * px_per_mm - 0.5
        return cv2.remap(values, pixels.astype(np.float32), None, cv2.INTER_LINEAR)

    def prism(self, line: int, first: int, last: int, bricks: int) -> Prism:
        corners = np.array([(first, line), (last, line + 1)])[:, [self.axis, 1 - self.axis]]
        box = shapely.box(*(self.space.origin_mm + corners * STUD_MM).ravel())
        return Prism(box, bricks * BRICK_MM, guessed=True)


def _odds(lines: _Lines, parts: Map, in_view: Map) -> Map:
    """(heights, lines, studs)"""
    top, face, beside = cv2.split(cv2.blur(lines.turned(parts), (CELL_PX // 2, 3)))
    edge = _edges(lines.turned(lines.plan.colour)) * lines.turned(cv2.resize(in_view, None, fx=2, fy=2))
    middle = lines.middles_mm(1 - lines.axis)
    away = np.where(middle > 0, 1, -1)
    front, back = middle - away * STUD_MM / 2, middle + away * STUD_MM / 2
    before = ANY_ODDS + lines.sample(beside, front - away * BESIDE_MM, 0)
    foot = FOOT_ODDS * lines.sample(edge, front, 0)
    courses, odds = [], []
    for z_mm in np.arange(1, MOST_BRICKS + 1) * BRICK_MM:
        courses.append(lines.sample(face, front, z_mm - BRICK_MM / 2))
        side_studs = front[:, None] * away[:, None] * (lines.plan.swell(z_mm) - 1) / STUD_MM
        side_on = np.clip(side_studs, 0, 1)
        rim = lines.sample(edge, front, z_mm)
        sides = side_on * (foot + np.mean(courses, 0) + RIM_ODDS * rim) + (1 - side_on) * LONE_RIM_ODDS * rim
        behind = lines.sample(beside, back + away * BESIDE_MM, z_mm)
        unusual = min(HEIGHT_ODDS * (z_mm / BRICK_MM - USUAL_BRICKS) ** 2, MOST_HEIGHT_ODDS)
        unusual += DEEP_ODDS * np.maximum(side_studs - DEEP_STUDS, 0)
        # A higher wall fills the same outline with fewer studs, so each counts for more.
        odds.append(
            (before + sides + lines.sample(top, middle, z_mm) + behind - unusual) * lines.plan.swell(z_mm)
        )
    return np.array(odds)


def _edges(colour: Map) -> Map:
    """From 0 to 1, for edges along x. Those of the ground's studs repeat, and are left out."""
    slope = cv2.Sobel(cv2.blur(colour, (CELL_PX - 1, 1)), -1, 0, 1, ksize=1)
    changes = [slope, *(slope - np.roll(slope, studs * CELL_PX, 0) for studs in (-2, 2))]
    squares = [cv2.transform(change * change, np.full((1, 3), 1 / 3)) for change in changes]
    size = cv2.blur(np.sqrt(np.minimum.reduce(squares)), (1, 3))
    return np.asarray(size / (size + HALF_EDGE))


def _runs(lines: _Lines, odds: Map) -> Iterator[Run]:
    """The stretches of each line that are likely to be wall, at each height."""
    sums = np.cumsum(np.pad(odds, ((0, 0), (0, 0), (1, 0))), -1)
    for level, line in np.argwhere((sums - np.minimum.accumulate(sums, -1)).max(-1) > LEAST_ODDS).tolist():
        for first, last, gain in _stretches(odds[level, line].tolist()):
            if gain > LEAST_ODDS and last - first >= SHORTEST_STUDS:
                yield gain, lines.prism(line, first, last, level + 1)


def _stretches(odds: list[float]) -> Iterator[tuple[int, int, float]]:
    """Each with its first stud, the one past its last, and its odds. It ends where a gap begins."""
    first = last = 0
    total = best = 0.0
    for stud, gain in enumerate([*odds, -np.inf]):
        total += gain
        if total > best:
            last, best = stud + 1, total
        elif total < max(0, best - GAP_ODDS):
            yield first, last, best
            first = last = stud + 1
            total = best = 0.0


def _apart(ground: Ground, runs: list[Run]) -> Iterator[tuple[Prism, Map]]:
    """The likeliest walls that neither overlap nor show the ground, each with its half-size pixels."""
    taken: BaseGeometry = shapely.Polygon()
    for _, wall in sorted(runs, key=lambda run: -run[0]):
        corners_px = (ground.plan.outline(shapely.get_coordinates(wall.shape), 0, wall.height_mm) - 0.5) / 2
        outline = shapely.Polygon(corners_px)
        if (outline & taken).area >= MOST_OVERLAP * outline.area:
            continue
        canvas = np.zeros(ground.bare.shape, np.uint8)
        paint(canvas, corners_px)
        pixels = canvas > 0
        if np.maximum(ground.bare[pixels], 0).mean() > MOST_SEEN_THROUGH:
            continue
        taken |= outline
        yield wall, pixels
