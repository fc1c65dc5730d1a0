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
from vision.things import BADGE_THICKNESS_MM, Piece, Sighting, Wall

HIGHEST_MM = 300.0  # that a unit stands
LOWEST_MM = 6.4  # a floor any lower is as good as the ground
HEIGHT_STEP_MM = 0.8  # fine enough for studs under a slanting ray
HEIGHTS_MM = np.arange(LOWEST_MM, HIGHEST_MM, HEIGHT_STEP_MM)
# In errors of the badge's size. Heights further from what it says are not tried; known floors get more.
SIZE_REACH, FLOOR_REACH = 3.2, 4.5
FOOTING_MM = 4.0  # half the depth of a minifigure's feet
HEADROOM_MM = 30.0  # a prism that starts higher above the feet is a roof over them
NARROW_MM = 2.5 * STUD_MM  # figures stand beside a wall this thin far more often than on it
SAME_FLOOR_MM = 1.3 * PLATE_MM  # a scanned floor is uneven by this much
OFF_BOARD_MM = 12.0  # a figure on the very edge may seem this far out
GROUND_ERROR_MM = 1.5  # a figure may stand on the studs or between them
HIGH_MM, HIGH_GUESS_MM = 65.0, 180.0  # where high scenery starts, and how high a guess may truly be
BADGE_MM, MARGIN_PX = 58.0, 40  # a banner's height, and room for its reach

# Costs are on the scale of squared errors, with the ground at 0. About one unit in seven stands higher.
ON_FLOOR = 2.0
ON_NARROW_FLOOR = 7.0  # more
ON_GUESSED_SCENERY = 6.0  # at any height
ON_UNSCANNED_TABLE = 7.5  # at any height
OVER_SCENERY = 9.5  # whose known height is another
ON_NOTHING = 16.0  # where the scan found bare ground
ON_A_PLATE = 4.0  # such as a road, which counts as the ground
ON_LOW_STEP, LOW_STEP_MM = 4.5, 18.0  # a scan easily misses a platform of a brick and a plate or two
RAISED_VEHICLE = 6.0  # more
IN_SCENERY = 9.0  # at the most, since scanned scenery takes in the corners that no picture shows
CLOSE_CALL = 2.0  # a rival height that costs less than this more adds to the error
POOR_GROUND = 5.5  # a ground that costs more is in doubt, even if the scenery offers nothing better
SURELY_GROUND = 1.0  # a ground that costs no more than this needs no other witness, which saves time
OVERSTEP_MM = 2.0  # feet that reach this far into a wall, or over a floor's edge, cost 1
OFF_FLOOR_MM = 4.0  # and so does each such length by which they miss a floor altogether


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
    return Floor(top, at.z_mm + piece.badge.height_mm - BADGE_THICKNESS_MM, at.z_mm)


def stance(
    badge: Badge,
    piece: Piece,
    camera: Camera,
    near: Sequence[Floor],
    scanned: bool,
    witnesses: Sequence[Callable[[Floats], Floats]],
) -> Stance:
    """The height at which the size fits, and the feet have support, studs round them, and room.

    Each of the `witnesses` gives the costs of some heights, of which the first is the ground's.
    If the table has been `scanned`, there is no scenery about but what is `near`.
    """
    mount, known = piece.badge, [floor for floor in near if not floor.guessed]
    high_mm, error_mm = badge.height_mm(camera)
    by_size_mm = high_mm - mount.height_mm
    on_ground = float(badge.size_misfit(camera, mount.height_mm))
    on_ground += _obstruction(known, np.array([badge.feet(camera, mount, 0.0)]), np.zeros(1))[0]
    sure = SURELY_GROUND / max(abs(badge.slope(camera)), 1) ** 2  # a flat ray makes a mistake dearer
    if on_ground < badge.size_misfit(camera, max(high_mm, mount.height_mm)) + sure:
        return Stance(0.0, GROUND_ERROR_MM, on_ground, True)

    free_mm = HEIGHTS_MM[abs(HEIGHTS_MM - np.clip(by_size_mm, *HEIGHTS_MM[[0, -1]])) < SIZE_REACH * error_mm]
    floors = [floor for floor in known if abs(floor.height_mm - by_size_mm) < FLOOR_REACH * error_mm]
    heights_mm = np.concatenate([[0.0, PLATE_MM], [floor.height_mm for floor in floors], free_mm])
    feet = badge.feet(camera, mount, heights_mm)
    costs = badge.size_misfit(camera, heights_mm + mount.height_mm) + _obstruction(known, feet, heights_mm)
    costs[2:] += RAISED_VEHICLE * bool(piece.hull_mm)
    costs += sum(witness(heights_mm) for witness in witnesses)

    stances = [Stance(0.0, GROUND_ERROR_MM, float(min(costs[0], costs[1] + ON_A_PLATE)), True)]
    for index, floor in enumerate(floors, 2):
        cost = float(costs[index]) + _support_cost(floor, known, feet[index])
        stances.append(Stance(floor.height_mm, min(error_mm, PLATE_MM), cost, True))
    free = _at_any_height(free_mm, costs[-len(free_mm) :], error_mm)
    under = [
        floor for floor in near if floor.top.distance(_point(badge.feet(camera, mount, free.z_mm))) < STUD_MM
    ]
    guesses_mm = [floor.height_mm for floor in under if floor.guessed]
    z_mm = next((guess_mm for guess_mm in guesses_mm if abs(guess_mm - free.z_mm) < PLATE_MM / 2), free.z_mm)
    unsupported = ON_GUESSED_SCENERY if guesses_mm else OVER_SCENERY if under else ON_NOTHING
    prior = unsupported if scanned else ON_UNSCANNED_TABLE
    if z_mm < LOW_STEP_MM:
        prior = min(prior, ON_LOW_STEP)
    stances.append(replace(free, z_mm=z_mm, cost=free.cost + prior))
    chosen, rival, *_ = sorted(stances, key=lambda each: each.cost)
    doubt_mm = abs(rival.z_mm - chosen.z_mm) / 2 if rival.cost - chosen.cost < CLOSE_CALL else 0.0
    if chosen.z_mm == 0 and chosen.cost > POOR_GROUND:
        doubt_mm = max(doubt_mm, by_size_mm / 2)
    # The witnesses say how high a unit stands, but not that there is one.
    by_size = float(badge.size_misfit(camera, chosen.z_mm + mount.height_mm))
    cost = max(chosen.cost, by_size + (0 if chosen.on_floor else prior))
    return replace(chosen, error_mm=max(chosen.error_mm, doubt_mm), cost=cost)


def _at_any_height(heights_mm: Floats, costs: Floats, size_error_mm: float) -> Stance:
    """The mean of the heights, each by its odds. Unlike the likeliest, that does not jump with noise."""
    odds = np.exp((costs.min() - costs) / 2)
    z_mm = float(odds @ heights_mm / odds.sum())
    error_mm = math.sqrt(odds @ (heights_mm - z_mm) ** 2 / odds.sum())
    # Studs that allow only a narrow range of heights may well have done so by chance.
    breadth = odds.sum() * HEIGHT_STEP_MM / (size_error_mm * math.sqrt(math.tau))
    return Stance(z_mm, max(error_mm, GROUND_ERROR_MM), float(costs.min()) - 2 * math.log(breadth), False)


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
    costs: Floats = (np.maximum(depths_mm.max(1) + FOOTING_MM, 0) / OVERSTEP_MM) ** 2
    return np.minimum(costs, IN_SCENERY)


def _support_cost(floor: Floor, known: Sequence[Floor], feet: complex) -> float:
    off_mm = floor.top.distance(_point(feet))
    if off_mm > STUD_MM:
        return math.inf
    level = [other.top for other in known if abs(other.height_mm - floor.height_mm) <= SAME_FLOOR_MM]
    whole = shapely.union_all(shapely.make_valid(level))
    broad = shapely.dwithin(whole.buffer(-NARROW_MM / 2), _point(feet), NARROW_MM)
    on_edge = (max(0.0, FOOTING_MM - float(_depth_mm(whole, feet))) / OVERSTEP_MM) ** 2
    return ON_FLOOR + on_edge + off_mm / OFF_FLOOR_MM + (0 if broad else ON_NARROW_FLOOR)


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
