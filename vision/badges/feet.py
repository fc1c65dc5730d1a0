"""From a badge in the air to a unit's feet: on the board, on a platform or on a vehicle."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import shapely
from shapely import Point, Polygon

from calibration.camera import BRICK_MM, PLATE_MM, STUD_MM, Camera
from calibration.result import Calibration
from vision.badges.search import PLANE_MM
from vision.things import Mount, Piece, Sighting, Wall

SIZE_ERROR = 0.008  # blur and sharpening shift every outline a little
FOOTING_MM = 4.0  # half the depth of a minifigure's feet
NARROW_MM = 2.5 * STUD_MM  # figures stand beside a wall this thin far more often than on it
OFF_BOARD_MM = 12.0  # a figure on the very edge may seem this far out
LYING_MM = (PLATE_MM, 2 * PLATE_MM, BRICK_MM)  # the tops of tiles on the board, a plate or a brick
ON_STUDS_MM = 1.6  # tiles this near the grid may be pressed on to it
BARE_GROUND = 0.2  # the contrast that studs and noise reach
FIGURE_WORTH = 35.0  # of contrast beyond that, on the scale of `size_misfit`
APARTNESS = 0.14  # with less contrast than this, a tile may be the ground itself


@dataclass(frozen=True)
class Badge:
    """A badge that has been read. Spots are complex numbers, x + iy, on the badge plane."""

    code: str
    spot: complex
    heading: float  # radians
    size: float
    size_error: float
    apartness: float  # the least contrast between a tile and what lies around the badge
    inlaid: bool  # other tiles or bricks lie around it, in line with its own
    cost: float  # how poor its shape and colours are, and how unexpected its code

    def over(self, camera: Camera, z_mm: float) -> complex:
        """Where it is if it is `z_mm` high."""
        below_lens = complex(*camera.position_mm[:2].tolist())
        return below_lens + (self.spot - below_lens) / _size_at(camera, z_mm)

    def feet(self, camera: Camera, mount: Mount, z_mm: float) -> complex:
        offset = complex(*mount.offset_mm) * cmath.rect(1, self.heading)
        return self.over(camera, z_mm + mount.height_mm) - offset

    def size_misfit(self, camera: Camera, z_mm: float) -> float:
        """How unlikely its apparent size is at this height, on the scale of squared errors."""
        errors = (self.size - _size_at(camera, z_mm)) / math.hypot(self.size_error, SIZE_ERROR)
        return 8 * math.log1p(errors**2 / 8)


@dataclass(frozen=True)
class Level:
    """Something to stand on."""

    top: Polygon
    height_mm: float

    @cached_property
    def _bounds(self) -> tuple[float, float, float, float]:
        return self.top.bounds

    def is_near(self, spot: complex, within_mm: float) -> bool:
        x0, y0, x1, y1 = self._bounds
        if max(x0 - spot.real, spot.real - x1, y0 - spot.imag, spot.imag - y1) > within_mm:
            return False
        return bool(self.top.distance(Point(spot.real, spot.imag)) <= within_mm)


def wall_levels(walls: Iterable[Wall]) -> list[Level]:
    return [Level(Polygon(wall.footprint_mm, wall.holes_mm), wall.height_mm) for wall in walls]


def roof(piece: Piece, at: Sighting) -> Level:
    length, width = piece.hull_mm or (0.0, 0.0)
    turn = cmath.rect(1, math.radians(at.heading_deg))
    corners = [turn * complex(x * length, y * width) / 2 for x, y in ((1, 1), (1, -1), (-1, -1), (-1, 1))]
    top = Polygon([(at.x_mm + corner.real, at.y_mm + corner.imag) for corner in corners])
    return Level(top, at.z_mm + piece.badge.height_mm - 2 * PLATE_MM)


def standing_height(
    badge: Badge, mount: Mount, camera: Camera, levels: Sequence[Level]
) -> tuple[float, float]:
    """The height at which the feet have support, are inside nothing, and the size fits; and its cost."""

    def depth_mm(level: Level, z_mm: float) -> float:
        feet = badge.feet(camera, mount, z_mm)
        point = Point(feet.real, feet.imag)
        return level.top.boundary.distance(point) * (1 if level.top.contains(point) else -1)

    def cost(under: Level | None) -> float:
        z_mm = under.height_mm if under else 0.0
        total = badge.size_misfit(camera, z_mm + mount.height_mm)
        taller = [depth_mm(level, z_mm) for level in near if level.height_mm > z_mm + PLATE_MM]
        total += min(max(0.0, max(taller, default=-math.inf) + FOOTING_MM) ** 2 / 4, 14)
        if under:
            total += 2 + max(0.0, FOOTING_MM - depth_mm(under, z_mm)) ** 2 / 4
            feet = badge.feet(camera, mount, z_mm)
            broad = under.top.buffer(-NARROW_MM / 2)
            total += 0 if shapely.dwithin(broad, Point(feet.real, feet.imag), NARROW_MM) else 7
        return total

    ground = badge.feet(camera, mount, 0.0)
    slant = abs(badge.spot - complex(*camera.position_mm[:2])) / (camera.position_mm[2] - PLANE_MM)
    near = [level for level in levels if level.is_near(ground, slant * level.height_mm + STUD_MM)]
    least, z_mm = min((cost(level), level.height_mm if level else 0.0) for level in [None, *near])
    return z_mm, least


def looks_like_scenery(
    badge: Badge, z_mm: float, calibration: Calibration, levels: Sequence[Level], figure: float = math.inf
) -> bool:
    """Is this, said to be a badge `z_mm` high, better explained by tiles that lie on the board or a wall?

    `figure` is the contrast of the figure that should carry it. Where none shows, its size alone decides.
    """
    camera = calibration.camera
    lying_mm = list(LYING_MM)
    for level in levels:
        if level.is_near(badge.over(camera, level.height_mm), STUD_MM / 2):
            lying_mm += [level.height_mm, level.height_mm + PLATE_MM]
    misfit = badge.size_misfit(camera, z_mm)
    most_benefit = max(0.0, figure - BARE_GROUND) * FIGURE_WORTH
    for low_mm in lying_mm:
        benefit = min(most_benefit, _benefit_of_doubt(badge, calibration, low_mm, z_mm))
        if badge.size_misfit(camera, low_mm) + benefit < misfit:
            return True
    return False


def could_be_decoration(badge: Badge, calibration: Calibration) -> bool:
    """For a badge of unknown height: it may lie on the board, among other tiles or with one tile missing."""
    suspect = badge.apartness <= APARTNESS or badge.inlaid
    return suspect and looks_like_scenery(badge, PLANE_MM, calibration, ())


def _benefit_of_doubt(badge: Badge, calibration: Calibration, low_mm: float, z_mm: float) -> float:
    """By how much its size must speak for lying `low_mm` high, before that is believed."""
    off_studs_mm = _off_studs_mm(badge, calibration.camera, low_mm) if calibration.studded else math.inf
    on_studs = off_studs_mm < ON_STUDS_MM
    if on_studs and badge.inlaid:
        return -math.inf
    if badge.apartness > APARTNESS:
        return min(8.0, 1 + 2.5 * off_studs_mm)
    # Three tiles and the ground beside them make a convincing badge, most often of three colours.
    if not on_studs:
        return 8.0 if calibration.studded else 1.0
    if len(set(badge.code)) < 4:
        return -math.inf
    return -3.0 if z_mm - low_mm > BRICK_MM else 3.0


def on_board(spot: complex, calibration: Calibration, slack_mm: float = OFF_BOARD_MM) -> bool:
    return Polygon(calibration.outline_mm).distance(Point(spot.real, spot.imag)) <= slack_mm


def _off_studs_mm(badge: Badge, camera: Camera, z_mm: float) -> float:
    """How far its corners are from the corners between studs, if it is `z_mm` high."""
    spot = badge.over(camera, z_mm)
    twist_mm = math.remainder(badge.heading, math.pi / 2) * 1.5 * STUD_MM
    return math.hypot(math.remainder(spot.real, STUD_MM), math.remainder(spot.imag, STUD_MM), twist_mm)


def _size_at(camera: Camera, z_mm: float) -> float:
    lens_mm = float(camera.position_mm[2])
    return (lens_mm - PLANE_MM) / max(lens_mm - z_mm, 1.0)
