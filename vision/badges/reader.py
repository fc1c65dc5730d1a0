"""Finds the roster's units in a picture, or in a part of one."""

from __future__ import annotations

import cmath
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from calibration.camera import BRICK_MM, STUD_MM, Camera, Image
from calibration.result import Calibration
from vision.badges import feet, naming
from vision.badges.body import figure_contrast
from vision.badges.feet import Badge, Level
from vision.badges.palette import ENOUGH_BADGES, MOST_BADGES, Palette, best_start
from vision.badges.search import PLANE_MM, Region, crop_around, find_corners, px_per_mm
from vision.badges.shape import Shapes, measure
from vision.codes import fault, mirror, turns
from vision.things import Mount, Piece, Sighting, Spot, Stranger, Wall

UNCLEAR = "its badge is too unclear to read"
TWIN_MARGIN = 6.0  # by which one of two like badges must beat the other


@dataclass(frozen=True)
class Doubt:
    """Something that may be a unit, and is not reported as one."""

    pixel: Spot
    name: str | None  # whose badge it most resembles
    why: str


@dataclass(frozen=True)
class Reading:
    units: tuple[Sighting, ...] = ()
    strangers: tuple[Stranger, ...] = ()
    mirrored: bool = False
    doubts: tuple[Doubt, ...] = ()
    pixels: Mapping[str, tuple[Spot, ...]] = field(default_factory=dict)  # of each unit's badges


class BadgeReader:
    """Remembers the room's colours, and whether the picture is mirrored, from one reading to the next."""

    def __init__(self, pieces: Iterable[Piece] = ()) -> None:
        self.pieces = tuple(pieces)
        self._palette: Palette | None = None
        self._mirrored = False

    def read(
        self,
        image: Image,
        calibration: Calibration,
        walls: Sequence[Wall] = (),
        region_px: Region | None = None,
        others: Sequence[Sighting] = (),
    ) -> Reading:
        """Read the badges centred in the region. `others` are units already known: figures may ride them."""
        region = region_px or (0, 0, image.shape[1], image.shape[0])
        mounts = [mount for piece in self.pieces for mount in (piece.badge, piece.turret) if mount]
        codes = {mount.code for mount in mounts if fault(mount.code) is None}
        shapes = _shapes_in(image, calibration, region)
        if not len(shapes):
            return Reading(mirrored=self._mirrored)
        sure, unsure = naming.name(shapes, self._colours(shapes, codes).costs(shapes.colours), codes)
        if region_px is None:
            self._mirrored = _reads_better_mirrored(sure, codes, self._mirrored)
        if self._mirrored:
            return Reading(mirrored=True)
        copies = Counter(min(turns(mount.code)) for mount in mounts)
        vehicles = {piece.name: piece for piece in self.pieces if piece.hull_mm}
        roofs = {unit.name: feet.roof(vehicles[unit.name], unit) for unit in others if unit.name in vehicles}
        muster = _Muster(image, calibration, walls, roofs, sure)
        # Vehicles first, for the sake of their riders.
        for piece in sorted(self.pieces, key=lambda piece: piece.hull_mm is None):
            muster.look_for(piece, shared=copies[min(turns(piece.badge.code))] > 1)
        return muster.reading(self.pieces, codes, unsure)

    def _colours(self, shapes: Shapes, codes: set[str]) -> Palette:
        """The palette for this reading. A few badges may tint it; only many may change it for good."""
        clear = shapes.colours[naming.shape_costs(shapes) < naming.CLEAR_SHAPE]
        palette = best_start(clear[:MOST_BADGES], self._palette)
        if len(clear) >= ENOUGH_BADGES:
            palette = self._palette = palette.refined(clear, naming.surprise(codes))
        return palette


def _shapes_in(image: Image, calibration: Calibration, region: Region) -> Shapes:
    crop = crop_around(image, region, px_per_mm(calibration))
    shapes = naming.distinct(measure(crop, calibration.camera, *find_corners(crop, calibration, region)))
    points = [(*spot, PLANE_MM) for spot in shapes.spot_mm]
    if not points:
        return shapes
    pixels = calibration.camera.pixel_from_table(points)
    return shapes.only(np.flatnonzero(((pixels >= region[:2]) & (pixels < region[2:])).all(-1)))


def _reads_better_mirrored(badges: Sequence[Badge], codes: set[str], so_far: bool) -> bool:
    seen = {badge.code for badge in badges}
    flipped = {code for code in seen if codes.intersection(turns(mirror(code)))}
    against, in_favour = len((seen & codes) - flipped), len(flipped - codes)
    return so_far if against == in_favour else in_favour > against


class _Muster:
    """Gives each sure badge to its piece."""

    def __init__(
        self,
        image: Image,
        calibration: Calibration,
        walls: Sequence[Wall],
        roofs: dict[str, Level],
        badges: Sequence[Badge],
    ) -> None:
        self.calibration, self.camera, self.badges = calibration, calibration.camera, badges
        self.image = image
        self.walls = feet.wall_levels(walls)
        self.roofs = roofs
        self.units: dict[str, Sighting] = {}
        self.pixels: dict[str, tuple[Spot, ...]] = {}
        self.doubts: list[Doubt] = []

    def look_for(self, piece: Piece, shared: bool) -> None:
        places = sorted(self._places(piece), key=lambda place: place[0])
        turrets = [badge for badge in self.badges if piece.turret and badge.code == piece.turret.code]
        if not places:
            for turret in turrets:
                self._doubt(turret, piece.name, "its turret shows, but not the badge on its hull")
        elif shared:
            self._doubt(places[0][1], piece.name, "the roster has its badge twice")
        elif len(places) > 1 and places[1][0] - places[0][0] < TWIN_MARGIN:
            for _, badge, _ in places:
                self._doubt(badge, piece.name, "two badges on the table look like its own")
        else:
            self._place(piece, places[0][1], places[0][2], turrets)

    def reading(self, pieces: Sequence[Piece], codes: set[str], unsure: Sequence[Badge]) -> Reading:
        owners = {
            mount.code: piece.name for piece in pieces for mount in (piece.badge, piece.turret) if mount
        }
        for badge in unsure:
            if owners.get(badge.code) not in self.units and self._may_be_unit(badge):
                self._doubt(badge, owners.get(badge.code), UNCLEAR)
        strangers = [
            Stranger(badge.code, _pixel(self.camera, badge), _degrees(badge.heading))
            for badge in self.badges
            if badge.code not in codes and self._may_be_unit(badge)
        ]
        units = tuple(self.units[piece.name] for piece in pieces if piece.name in self.units)
        return Reading(units, tuple(strangers), False, tuple(self.doubts), self.pixels)

    def _may_be_unit(self, badge: Badge) -> bool:
        near_board = feet.on_board(badge.spot, self.calibration, slack_mm=3 * STUD_MM)
        return near_board and not feet.could_be_decoration(badge, self.calibration)

    def _places(self, piece: Piece) -> Iterable[tuple[float, Badge, float]]:
        """The cost, badge and standing height of each place where the piece could be."""
        levels = self.walls + ([] if piece.hull_mm else list(self.roofs.values()))
        for badge in self.badges:
            if badge.code != piece.badge.code:
                continue
            z_mm, misfit = feet.standing_height(badge, piece.badge, self.camera, levels)
            if not feet.on_board(badge.feet(self.camera, piece.badge, z_mm), self.calibration):
                continue
            if self._is_lying(badge, piece, z_mm):
                self._doubt(badge, piece.name, "tiles like its badge seem to lie on the table")
            elif badge.cost + misfit / 2 > naming.WORST_COST:
                self._doubt(badge, piece.name, UNCLEAR)
            else:
                yield badge.cost + misfit, badge, z_mm

    def _is_lying(self, badge: Badge, piece: Piece, z_mm: float) -> bool:
        mount, figure = piece.badge, math.inf
        if piece.hull_mm is None and mount.height_mm > 2 * BRICK_MM:  # a lower one is the size of a spare
            figure = figure_contrast(self.image, self.camera, badge, mount, z_mm)
        return feet.looks_like_scenery(badge, z_mm + mount.height_mm, self.calibration, self.walls, figure)

    def _place(self, piece: Piece, badge: Badge, z_mm: float, turrets: Sequence[Badge]) -> None:
        centre, heading, aim = badge.feet(self.camera, piece.badge, z_mm), badge.heading, None
        self.pixels[piece.name] = (_pixel(self.camera, badge),)
        for turret in turrets:
            pose = piece.turret and _pose_from_both(
                self.camera, z_mm, badge, piece.badge, turret, piece.turret
            )
            if pose:
                (centre, heading), aim = pose, _degrees(turret.heading)
                self.pixels[piece.name] += (_pixel(self.camera, turret),)
                break
        unit = Sighting(piece.name, centre.real, centre.imag, z_mm, _degrees(heading), aim)
        self.units[piece.name] = unit
        if piece.hull_mm:
            self.roofs[piece.name] = feet.roof(piece, unit)

    def _doubt(self, badge: Badge, name: str | None, why: str) -> None:
        self.doubts.append(Doubt(_pixel(self.camera, badge), name, why))


def _pose_from_both(
    camera: Camera, z_mm: float, hull: Badge, hull_mount: Mount, turret: Badge, turret_mount: Mount
) -> tuple[complex, float] | None:
    """A vehicle's centre and heading from its two badges, or None if that turret is not on this hull."""
    pivot = turret.over(camera, z_mm + turret_mount.height_mm)
    seen = pivot - hull.over(camera, z_mm + hull_mount.height_mm)
    built = complex(*turret_mount.offset_mm) - complex(*hull_mount.offset_mm)
    if abs(seen - built * cmath.rect(1, hull.heading)) > STUD_MM + 0.15 * abs(built):
        return None
    # Two badges far apart give a better heading than the seams of one.
    heading = cmath.phase(seen * built.conjugate() + (3 * STUD_MM) ** 2 * cmath.rect(1, hull.heading))
    return pivot - complex(*turret_mount.offset_mm) * cmath.rect(1, heading), heading


def _pixel(camera: Camera, badge: Badge) -> Spot:
    x, y = camera.pixel_from_table((badge.spot.real, badge.spot.imag, PLANE_MM))
    return float(x), float(y)


def _degrees(radians: float) -> float:
    return math.degrees(radians) % 360
