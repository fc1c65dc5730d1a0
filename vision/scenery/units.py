"""What figures, vehicles and dice hide, and where they stand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.camera import BRICK_MM, PLATE_MM, Floats
from vision.scenery.plan import PX_PER_MM, Map, Plan, corners_of, morphed, paint
from vision.scenery.space import Solid, Space, disc, tops
from vision.things import Mount, Piece, Sighting, Spot

FIGURE_MM = 9.0  # half the width of a figure's body
FEET_MM = 9.0
BADGE_MM = 9.0
GUN_MM = (0.0, -4.0, 56.0, 4.0)
FIGURE_HEIGHT_MM = 42.0
NO_BADGE = Mount("", FIGURE_HEIGHT_MM)
DIE = (
    np.stack([np.cos(np.arange(8) * np.pi / 4), np.sin(np.arange(8) * np.pi / 4)], 1) * 11.5
)  # mm, any way round
DIE_HEIGHT_MM = 18.0
ARMS_MM = 6.0  # past its body in a picture, a unit has arms, a shield or a cape
HAZE_MM = 11.0  # past its body, carving leaves some of the air round a unit
HAZE_LAYERS = 7  # and so many plates of it above, since every photo looks down
THINNEST = np.ones((3, 3), np.uint8)  # cells: anything thinner beside a unit is its spear
WALL_CELLS = 5  # a wall is kept a stud into the haze
FOOTING_LAYERS = 3  # a floor is a brick thick, at least
RAISED_MM = 2.5 * PLATE_MM  # a unit on a road or a river is lower

Part = tuple[Floats, float, float]  # corners, bottom and top


@dataclass(frozen=True)
class Company:
    """All on the table that is not scenery. A unit that is no piece is a figure with no badge."""

    pieces: Sequence[Piece] = ()
    units: Sequence[Sighting] = ()
    dice: Sequence[Spot] = ()

    def standing(self) -> Iterator[tuple[Piece, Sighting]]:
        by_name = {piece.name: piece for piece in self.pieces}
        return ((by_name.get(u.name) or Piece(u.name, NO_BADGE), u) for u in self.units if u.seen)

    def raised(self) -> list[Sighting]:
        """The units that stand on scenery."""
        hulls = {
            unit: shapely.Polygon(_body(piece, unit)) for piece, unit in self.standing() if piece.hull_mm
        }
        return [
            unit
            for _, unit in self.standing()
            if unit.z_mm > RAISED_MM
            and not any(
                shapely.contains_xy(hull, unit.x_mm, unit.y_mm) for own, hull in hulls.items() if own != unit
            )
        ]

    def parts(self) -> Iterator[Part]:
        for piece, unit in self.standing():
            for corners, bottom, top in _parts(piece, unit):
                yield corners, unit.z_mm + bottom, unit.z_mm + top
        for spot in self.dice:
            yield DIE + spot, 0, DIE_HEIGHT_MM


@dataclass(frozen=True, eq=False)
class Crowd:
    """A company as one plan shows it."""

    hidden: Map  # the pixels of a plan that units cover
    badges: Map  # those that nothing can be in front of, or the unit would not have been seen
    feet: BaseGeometry  # of the units that seem to stand on the ground
    hulls: BaseGeometry
    missing: Sequence[Piece]  # the vehicles that were not seen, and may be anywhere

    def perhaps_hidden(self) -> Map:
        return morphed(self.hidden, cv2.MORPH_DILATE, disc(round(ARMS_MM * PX_PER_MM)))


def crowd_on(plan: Plan, company: Company) -> Crowd:
    hidden, badges = plan.blank(), plan.blank()
    for part in company.parts():
        paint(hidden, plan.outline(*part))
    hulls = []
    for piece, unit in company.standing():
        badge, body, *_ = _parts(piece, unit)
        paint(badges, plan.pixels(badge[0], unit.z_mm + piece.badge.height_mm))
        if piece.hull_mm:
            hulls.append(shapely.Polygon(body[0]))
    feet = [(unit.x_mm, unit.y_mm) for _, unit in company.standing() if unit.z_mm < PLATE_MM]
    seen = {unit.name for _, unit in company.standing()}
    missing = [piece for piece in company.pieces if piece.hull_mm and piece.name not in seen]
    trodden = shapely.MultiPoint(feet).buffer(FEET_MM)
    return Crowd(hidden > 0, badges > 0, trodden, shapely.union_all(hulls), missing)


def without_company(space: Space, solid: Solid, company: Company) -> Solid:
    """Clears what units and dice fill, and the haze round them, but not a wall that runs past."""
    solid = solid.copy()
    bodies, hazes = np.zeros((2, *solid.shape), bool)
    for corners, bottom, top in company.parts():
        shape, low, high = shapely.Polygon(corners), round(bottom / PLATE_MM), round(top / PLATE_MM)
        bodies[low : high + 1] |= space.within(shape)
        hazes[low : high + HAZE_LAYERS] |= space.within(shape.buffer(HAZE_MM))
    run = np.ones((1, 2 * round((FIGURE_MM + HAZE_MM) / space.step_mm) + WALL_CELLS), np.uint8)
    for layer in np.flatnonzero((hazes & solid).any((1, 2))):
        rest = morphed(solid[layer] & ~hazes[layer], cv2.MORPH_OPEN, THINNEST)
        kept = morphed(rest, cv2.MORPH_DILATE, np.ones((WALL_CELLS, WALL_CELLS), np.uint8))
        kept |= morphed(rest, cv2.MORPH_CLOSE, run) | morphed(rest, cv2.MORPH_CLOSE, run.T)
        solid[layer] &= ~bodies[layer] & (kept | ~hazes[layer])
    return solid


def with_footings(space: Space, solid: Solid, company: Company) -> Solid:
    """A raised unit stands on something, which its own body hides."""
    solid = solid.copy()
    for unit in company.raised():
        level, under = (
            round(unit.z_mm / PLATE_MM),
            space.within(shapely.Point(unit.x_mm, unit.y_mm).buffer(FEET_MM + 2)),
        )
        if level <= len(solid) and under.any():
            floor = int(np.median(tops(solid[:level, under])))
            solid[max(0, min(floor, level - FOOTING_LAYERS)) : level, under] = True
    return solid


def _body(piece: Piece, unit: Sighting) -> Floats:
    return list(_parts(piece, unit))[1][0]


def _parts(piece: Piece, unit: Sighting) -> Iterator[Part]:
    """The badge with its pole, then the body, then the rest. Heights are above the feet."""
    feet = np.array([unit.x_mm, unit.y_mm])
    turn = axes(unit.heading_deg)
    square = corners_of((-1, -1, 1, 1))
    yield feet + (square * BADGE_MM + piece.badge.offset_mm) @ turn, 0, piece.badge.height_mm
    if piece.hull_mm is None:
        yield feet + square * FIGURE_MM @ turn, 0, FIGURE_HEIGHT_MM
        return
    yield feet + square * (np.array(piece.hull_mm) / 2 + 1) @ turn, 0, piece.badge.height_mm - PLATE_MM
    if piece.turret:
        pivot, top = feet + piece.turret.offset_mm @ turn, piece.turret.height_mm
        aim = turn if unit.turret_heading_deg is None else axes(unit.turret_heading_deg)
        yield pivot + square * 2 * BADGE_MM @ aim, top - 2 * BRICK_MM, top
        yield pivot + corners_of(GUN_MM) @ aim, top - 1.5 * BRICK_MM, top - BRICK_MM


def axes(heading_deg: float) -> Floats:
    """Forward and left, as rows."""
    cos, sin = np.cos(np.radians(heading_deg)), np.sin(np.radians(heading_deg))
    return np.array([[cos, sin], [-sin, cos]])
