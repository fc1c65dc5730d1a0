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
OFF_BOARD_MM = 12.0


@dataclass(frozen=True)
class Badge:
    """A badge that has been read. Spots are complex numbers, x + iy, on the badge plane."""

    code: str
    spot: complex
    heading: float  # radians
    size: float
    size_error: float
    bounded: bool  # every tile stands out from what lies around the badge
    cost: float  # how poor its shape and colours are

    def over(self, camera: Camera, z_mm: float) -> complex:
        """Where it is if it is `z_mm` high."""
        below_lens = complex(*camera.position_mm[:2])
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


def standing_height(badge: Badge, mount: Mount, camera: Camera, levels: Sequence[Level]) -> float:
    """The height at which the feet have support, are inside nothing, and the badge's size fits."""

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
    best = min([None, *near], key=cost)
    return best.height_mm if best else 0.0


def looks_like_scenery(badge: Badge, z_mm: float, calibration: Calibration, levels: Sequence[Level]) -> bool:
    """Is this, said to be a badge `z_mm` high, better explained by tiles that lie on the board or a wall?"""
    camera = calibration.camera
    lying_mm = [PLATE_MM, 2 * PLATE_MM, BRICK_MM]
    for level in levels:
        if level.is_near(badge.over(camera, level.height_mm), STUD_MM / 2):
            lying_mm += [level.height_mm, level.height_mm + PLATE_MM]
    misfit = badge.size_misfit(camera, z_mm)
    loose = 8.0 if calibration.studded else 1.0
    for low_mm in lying_mm:
        on_studs = calibration.studded and _on_studs(badge, camera, low_mm)
        allowance = (2.0 if on_studs else 10.0) if badge.bounded else (-20.0 if on_studs else loose)
        if badge.size_misfit(camera, low_mm) + allowance < misfit:
            return True
    return False


def on_board(spot: complex, calibration: Calibration, slack_mm: float = OFF_BOARD_MM) -> bool:
    return Polygon(calibration.outline_mm).distance(Point(spot.real, spot.imag)) <= slack_mm


def _on_studs(badge: Badge, camera: Camera, z_mm: float) -> bool:
    spot = badge.over(camera, z_mm)
    between = complex(math.remainder(spot.real, STUD_MM), math.remainder(spot.imag, STUD_MM))
    return abs(between) < 1.4 and abs(math.remainder(badge.heading, math.pi / 2)) < math.radians(5)


def _size_at(camera: Camera, z_mm: float) -> float:
    lens_mm = float(camera.position_mm[2])
    return (lens_mm - PLANE_MM) / max(lens_mm - z_mm, 1.0)
