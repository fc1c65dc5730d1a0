"""From a badge in the air to a unit's feet: on the board, on scenery or on a vehicle."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
import shapely
from shapely import Point, Polygon

from calibration.camera import PLATE_MM, STUD_MM, Camera, Floats
from calibration.result import Calibration
from vision.badges.badge import Badge
from vision.overhead import Region, pixels_of
from vision.things import Piece, Sighting, Wall

HIGHEST_MM = 300.0  # that a unit stands
HEIGHTS_MM = np.concatenate([[0.0], np.arange(1.5 * PLATE_MM, HIGHEST_MM, PLATE_MM / 4)])
FOOTING_MM = 4.0  # half the depth of a minifigure's feet
HEADROOM_MM = 30.0  # a prism that starts higher above the feet is a roof over them
NARROW_MM = 2.5 * STUD_MM  # figures stand beside a wall this thin far more often than on it
SAME_FLOOR_MM = 1.3 * PLATE_MM  # a scanned floor is uneven by this much
OFF_BOARD_MM = 12.0  # a figure on the very edge may seem this far out
GROUND_ERROR_MM = 1.5
HIGH_MM, HIGH_GUESS_MM = 65.0, 180.0  # where high scenery starts, and how high a guess may truly be
BADGE_MM, MARGIN_PX = 58.0, 40  # a banner's height, and room for its reach

# Costs are on the scale of squared errors, with the ground at 0. About one unit in seven stands higher.
ON_FLOOR = 2.0
ON_NARROW_FLOOR = 7.0  # more
ON_GUESSED_SCENERY = 6.0  # at any height
ON_UNSCANNED_TABLE = 7.5
OVER_SCENERY = 9.5  # whose known height is another
ON_NOTHING = 16.0
RAISED_VEHICLE = 6.0  # more
IN_SCENERY = 9.0  # at the most, since scanned scenery takes in the corners that no picture shows
CLOSE_CALL = 2.0
STUDS_WORTH, CHANCE_MATCH = 28.0, 0.12  # for each unit of `footing.stud_match` beyond what chance gives


@dataclass(frozen=True)
class Floor:
    """Something to stand on, or under."""

    top: Polygon
    height_mm: float
    bottom_mm: float = 0.0
    guessed: bool = False


@dataclass(frozen=True)
class Stance:
    z_mm: float
    error_mm: float
    cost: float
    on_floor: bool  # on the ground or a known floor, and not merely as high as the badge looks


class Floors:
    def __init__(self, walls: Iterable[Wall]) -> None:
        self._floors = [
            Floor(Polygon(wall.footprint_mm, wall.holes_mm), wall.height_mm, wall.bottom_mm, wall.guessed)
            for wall in walls
        ]
        self._tree = shapely.STRtree([floor.top for floor in self._floors])

    def __len__(self) -> int:
        return len(self._floors)

    def high_part(self, region_px: Region, camera: Camera) -> Region | None:
        """The part of a region in which the badge of a unit on high scenery may show."""
        high = [floor for floor in self._floors if floor.guessed or floor.height_mm > HIGH_MM]
        if not high:
            return None
        x0, y0, x1, y1 = shapely.bounds([floor.top for floor in high]).T
        corners = np.array([x0 + 1j * y0, x0 + 1j * y1, x1 + 1j * y0, x1 + 1j * y1])
        tops_mm = np.array([HIGH_GUESS_MM if floor.guessed else floor.height_mm for floor in high])
        heights_mm = np.stack([np.full_like(tops_mm, HIGH_MM), tops_mm + BADGE_MM])
        pixels = pixels_of(camera, corners, heights_mm[:, None])
        spots = np.stack([pixels.real, pixels.imag], -1)
        starts = np.maximum(spots.min((0, 1)) - MARGIN_PX, region_px[:2])
        ends = np.minimum(spots.max((0, 1)) + MARGIN_PX, region_px[2:])
        inside = (starts < ends).all(1)
        return (*starts[inside].min(0), *ends[inside].max(0)) if inside.any() else None

    def along(self, start: complex, end: complex, within_mm: float) -> list[Floor]:
        line = shapely.linestrings([(start.real, start.imag), (end.real, end.imag + 1e-6)])
        return [self._floors[index] for index in sorted(self._tree.query(line, "dwithin", within_mm))]


def roof(piece: Piece, at: Sighting) -> Floor:
    length, width = piece.hull_mm or (0.0, 0.0)
    turn = cmath.rect(1, math.radians(at.heading_deg))
    corners = [turn * complex(x * length, y * width) / 2 for x, y in ((1, 1), (1, -1), (-1, -1), (-1, 1))]
    top = Polygon([(at.x_mm + corner.real, at.y_mm + corner.imag) for corner in corners])
    return Floor(top, at.z_mm + piece.badge.height_mm - 2 * PLATE_MM, at.z_mm)


def stance(
    badge: Badge,
    piece: Piece,
    camera: Camera,
    near: Sequence[Floor],
    scanned: bool,
    stud_match: Callable[[Floats], Floats] | None,
) -> Stance:
    """The height at which the size fits, and the feet have support, studs round them, and room.

    If the table has been `scanned`, there is no scenery about but what is `near`.
    """
    mount = piece.badge
    known = [floor for floor in near if not floor.guessed]
    heights_mm = np.concatenate([HEIGHTS_MM, [floor.height_mm for floor in known]])
    feet = badge.feet(camera, mount, heights_mm)
    costs = badge.size_misfit(camera, heights_mm + mount.height_mm)
    in_the_way = _obstruction(known, feet[:1], heights_mm[:1])[0]
    if costs[0] + in_the_way < costs.min() + ON_FLOOR:  # as for most units, nothing can beat the ground
        return Stance(0.0, GROUND_ERROR_MM, float(costs[0] + in_the_way), True)
    likely = costs < costs.min() + IN_SCENERY
    likely[0] = True
    costs[likely] += _obstruction(known, feet[likely], heights_mm[likely])
    costs[~likely] += IN_SCENERY
    costs[1:] += RAISED_VEHICLE * bool(piece.hull_mm)
    if stud_match:
        match = stud_match(heights_mm)
        costs -= STUDS_WORTH * np.maximum(match - CHANCE_MATCH, 0)
        costs[0] += STUDS_WORTH * np.clip(CHANCE_MATCH - match[0], 0, CHANCE_MATCH)  # the ground has studs

    free = slice(1, len(HEIGHTS_MM))
    best = 1 + int(costs[free].argmin())
    error_mm = badge.height_mm(camera)[1]
    odds = np.exp((costs[best] - costs[free]) / 2) * (abs(heights_mm[free] - heights_mm[best]) < 2 * error_mm)
    z_mm = float(odds @ heights_mm[free] / odds.sum())
    under = [floor for floor in near if floor.top.distance(_point(feet[best])) < STUD_MM]
    guesses_mm = [floor.height_mm for floor in under if floor.guessed]
    z_mm = next((guess_mm for guess_mm in guesses_mm if abs(guess_mm - z_mm) < PLATE_MM / 2), z_mm)
    unsupported = ON_GUESSED_SCENERY if guesses_mm else OVER_SCENERY if under else ON_NOTHING
    stances = [
        Stance(0.0, GROUND_ERROR_MM, float(costs[0]), True),
        Stance(z_mm, error_mm, float(costs[best]) + (unsupported if scanned else ON_UNSCANNED_TABLE), False),
    ]
    for index, floor in enumerate(known, len(HEIGHTS_MM)):
        if likely[index]:
            cost = float(costs[index]) + _support_cost(floor, known, feet[index])
            stances.append(Stance(floor.height_mm, min(error_mm, PLATE_MM), cost, True))
    chosen, rival, *_ = sorted(stances, key=lambda each: each.cost)
    doubt_mm = abs(rival.z_mm - chosen.z_mm) / 2 if rival.cost - chosen.cost < CLOSE_CALL else 0.0
    return replace(chosen, error_mm=max(chosen.error_mm, doubt_mm))


def on_board(spot: complex, calibration: Calibration, slack_mm: float = OFF_BOARD_MM) -> bool:
    outline_mm = np.array(calibration.outline_mm, np.float32)
    return cv2.pointPolygonTest(outline_mm, (spot.real, spot.imag), measureDist=True) >= -slack_mm


def _obstruction(floors: Sequence[Floor], feet: Floats, heights_mm: Floats) -> Floats:
    """The cost of having the feet in a wall, or the body, at each height."""
    if not floors:
        return np.zeros(len(feet))
    tops_mm, bottoms_mm = np.array([(floor.height_mm, floor.bottom_mm) for floor in floors]).T
    level = (tops_mm > heights_mm[:, None] + SAME_FLOOR_MM) & (bottoms_mm < heights_mm[:, None] + HEADROOM_MM)
    rows, columns = np.nonzero(level)
    depths_mm = np.full(level.shape, -np.inf)
    depths_mm[level] = _depth_mm(np.array([floor.top for floor in floors], object)[columns], feet[rows])
    costs: Floats = np.maximum(depths_mm.max(1) + FOOTING_MM, 0) ** 2 / 4
    return np.minimum(costs, IN_SCENERY)


def _support_cost(floor: Floor, known: Sequence[Floor], feet: complex) -> float:
    off_mm = floor.top.distance(_point(feet))
    if off_mm > STUD_MM:
        return math.inf
    level = [other.top for other in known if abs(other.height_mm - floor.height_mm) <= SAME_FLOOR_MM]
    whole = shapely.union_all(shapely.make_valid(level))
    broad = shapely.dwithin(whole.buffer(-NARROW_MM / 2), _point(feet), NARROW_MM)
    on_edge = max(0.0, FOOTING_MM - float(_depth_mm(whole, feet))) ** 2 / 4
    return ON_FLOOR + on_edge + off_mm / 4 + (0 if broad else ON_NARROW_FLOOR)


def _point(spot: complex) -> Point:
    return Point(spot.real, spot.imag)


def _depth_mm(tops: Any, spots: Any) -> Any:
    """How far inside its top each complex spot lies: negative outside. Either may be an array."""
    tops, points = np.broadcast_arrays(np.array(tops, object), shapely.points(np.real(spots), np.imag(spots)))
    depths_mm = -np.atleast_1d(shapely.distance(tops, points))
    inside = depths_mm == 0
    rims = shapely.boundary(np.atleast_1d(tops)[inside])
    depths_mm[inside] = shapely.distance(rims, np.atleast_1d(points)[inside])
    return depths_mm.reshape(tops.shape)
