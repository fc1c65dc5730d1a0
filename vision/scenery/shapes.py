"""Walls as polygons: made from boxes, compared, and cast as blind spots."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from calibration.camera import PLATE_MM
from calibration.result import Calibration
from vision.scenery.plan import Bounds
from vision.things import HAT_MM, Spot, Wall

SLACK_MM = 4.0  # half a stud
LEAST_CHANGE_MM2 = 150.0  # a little over two studs
TOUCHING_MM = 3.0
CRUMB_MM2, CRUMB_REACH_MM = 250.0, 20.0  # a guess under 2 × 2 studs belongs to whatever is this near
SAME_HEIGHT_MM = 1.5 * PLATE_MM


class Prism(NamedTuple):
    shape: BaseGeometry
    height_mm: float
    bottom_mm: float = 0.0
    guessed: bool = False


def footprint(wall: Wall) -> BaseGeometry:
    return shapely.make_valid(Polygon(wall.footprint_mm, wall.holes_mm))


def walls_from(prisms: Iterable[Prism]) -> tuple[Wall, ...]:
    """Joins touching footprints of one height into one wall."""
    alike: dict[tuple[float, float, bool], list[BaseGeometry]] = {}
    for shape, height, bottom, guessed in prisms:
        alike.setdefault((round(height, 1), round(bottom, 1), guessed), []).append(shape)
    return _numbered(
        Wall(_spots(part.exterior), height, tuple(map(_spots, part.interiors)), bottom, guessed=guessed)
        for (height, bottom, guessed), shapes in alike.items()
        for part in polygons(shapely.union_all(shapes).simplify(0.1))
    )


def _numbered(walls: Iterable[Wall]) -> tuple[Wall, ...]:
    """In order, and with walls that touch given as one thing."""
    walls = sorted(walls, key=lambda wall: min(wall.footprint_mm))
    if not walls:
        return ()
    shapes = [footprint(wall) for wall in walls]
    reaches = [
        CRUMB_REACH_MM if w.guessed and s.area < CRUMB_MM2 else TOUCHING_MM
        for w, s in zip(walls, shapes, strict=True)
    ]
    one, other = shapely.STRtree(shapes).query(shapes, "dwithin", reaches)
    touching = coo_matrix((np.ones(len(one)), (one, other)), (len(walls), len(walls)))
    things = connected_components(touching, directed=False)[1]
    return tuple(replace(wall, thing=int(thing) + 1) for wall, thing in zip(walls, things, strict=True))


def prism_of(wall: Wall) -> Prism:
    return Prism(footprint(wall), wall.height_mm, wall.bottom_mm, wall.guessed)


def changed(before: Sequence[Wall], after: Sequence[Wall], region_mm: Bounds | None = None) -> bool:
    """Whether something was built, taken away or changed in height, by more than a scan's noise."""
    for these, those in ((before, after), (after, before)):
        for wall in these:
            alike = [footprint(w) for w in those if abs(w.height_mm - wall.height_mm) <= SAME_HEIGHT_MM]
            new = footprint(wall) - shapely.union_all(alike).buffer(SLACK_MM, join_style="mitre")
            if region_mm:
                new &= shapely.box(*region_mm)
            if any(part.area > LEAST_CHANGE_MM2 for part in polygons(new)):
                return True
    return False


def patched(before: Sequence[Wall], fresh: Sequence[Wall], region_mm: Bounds) -> tuple[Wall, ...]:
    """The whole table's walls: `fresh` inside the region, and `before` outside it."""
    region = shapely.box(*region_mm)
    untouched = [wall for wall in before if (footprint(wall) & region).area == 0]
    cut = [prism_of(wall) for wall in before if wall not in untouched]
    built = walls_from(
        [prism._replace(shape=prism.shape - region) for prism in cut]
        + [prism._replace(shape=prism.shape & region) for prism in map(prism_of, fresh)]
    )
    return _numbered([*untouched, *built])


def blind_spots(calibration: Calibration, walls: Sequence[Wall]) -> list[tuple[Spot, ...]]:
    """The ground where a wall comes between the camera and the middle of a hat badge."""
    *foot, lens_mm = calibration.camera.position_mm
    shadows = []
    for wall in walls:
        if HAT_MM < wall.height_mm < lens_mm:
            swell = (lens_mm - HAT_MM) / (lens_mm - wall.height_mm)
            for ring in (wall.footprint_mm, *wall.holes_mm):
                for side in np.stack([ring, np.roll(ring, 1, axis=0)], axis=1):
                    shadows.append(shapely.multipoints([*side, *(foot + (side - foot) * swell)]).convex_hull)
    hidden = shapely.union_all(shadows) - shapely.union_all([footprint(wall) for wall in walls])
    hidden &= shapely.make_valid(Polygon(calibration.outline_mm))
    return [_spots(part.exterior) for part in polygons(hidden.simplify(0.1)) if part.area > 4]


def polygons(shape: BaseGeometry) -> list[Polygon]:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return [shapely.orient_polygons(part) for part in parts if isinstance(part, Polygon) and part.area > 0]


def _spots(ring: shapely.LinearRing) -> tuple[Spot, ...]:
    return tuple((round(x, 2), round(y, 2)) for x, y in ring.coords[:-1])
