"""Small tools for flat shapes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Shapes = NDArray[np.object_]
Point2 = tuple[float, float]
Point3 = tuple[float, float, float]

# Lengths this close are equal, so that "exactly" survives turning the table.
GRAZE_MM = 0.001
# How far a point is set off from a boundary, to be plainly on one side of it.
ASIDE_MM = 0.01
NOTHING = Polygon()
_ARC_STEPS = 18  # to a quarter circle
_SPECK_MM2 = 0.5
_DRAWN_WITHIN_MM = 0.05


def polygons(shape: BaseGeometry) -> list[Polygon]:
    """The parts of a shape that have area."""
    if isinstance(shape, Polygon):
        return [] if shape.is_empty else [shape]
    return [polygon for part in getattr(shape, "geoms", ()) for polygon in polygons(part)]


def areal(shape: BaseGeometry) -> BaseGeometry:
    """A shape without the stray lines and points that overlays leave."""
    if isinstance(shape, Polygon | shapely.MultiPolygon):
        return shape
    return shapely.MultiPolygon(polygons(shape))


def mended(shape: BaseGeometry) -> BaseGeometry:
    """A valid shape that covers what a self-crossing one encloses."""
    if shape.is_valid:
        return shape
    return areal(shapely.make_valid(shape, method="structure", keep_collapsed=False))


def all_mended(shapes: Shapes) -> list[BaseGeometry]:
    pairs = zip(shapes, shapely.is_valid(shapes), strict=True)
    return [shape if is_valid else mended(shape) for shape, is_valid in pairs]


def united(shapes: Iterable[BaseGeometry]) -> BaseGeometry:
    shapes = list(shapes)
    if len(shapes) == 1 and isinstance(shapes[0], Polygon):
        return shapes[0]
    return areal(shapely.union_all(shapes)) if shapes else NOTHING


def common(first: BaseGeometry, second: BaseGeometry) -> BaseGeometry:
    """Without the lines along which they only touch: GEOS cannot overlay those with an empty shape."""
    return areal(first.intersection(second))


def grown(shape: BaseGeometry, by_mm: float) -> BaseGeometry:
    """Its corners stay sharp."""
    with np.errstate(divide="ignore", invalid="ignore"):  # GEOS copes with a hair's tip, but NumPy warns
        return shape.buffer(by_mm, join_style="mitre")


def around(shape: BaseGeometry, radius_mm: float) -> BaseGeometry:
    """All within a distance of a shape. It falls a little short between its corners: for drawing only."""
    return shape.buffer(radius_mm, quad_segs=_ARC_STEPS)


def nearest_spot(shape: BaseGeometry, other: BaseGeometry) -> Point2:
    """The point of `shape` that is nearest to `other`."""
    x, y = shapely.get_coordinates(shapely.shortest_line(shape, other))[0]
    return float(x), float(y)


def towards(origin: Sequence[float], heading_deg: float, distance_mm: float) -> Point2:
    angle = math.radians(heading_deg)
    return origin[0] + distance_mm * math.cos(angle), origin[1] + distance_mm * math.sin(angle)


def bearing_deg(origin: Sequence[float], target: Sequence[float]) -> float:
    return math.degrees(math.atan2(target[1] - origin[1], target[0] - origin[0]))


def cross(first: Floats, second: Floats) -> Floats:
    """Positive where `second` (..., 2) points to the left of `first` (..., 2)."""
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def edges_of(shapes: Sequence[BaseGeometry] | Shapes) -> tuple[Floats, Floats, Ints]:
    """Starts (n, 2), ends (n, 2) and owners (n,) of all edges, each with its shape on the left."""
    parts, shape_of_part = shapely.get_parts(shapely.orient_polygons(shapes), return_index=True)
    loops, part_of_loop = shapely.get_rings(parts, return_index=True)
    points, loop = shapely.get_coordinates(loops, return_index=True)
    joined = (loop[:-1] == loop[1:]) & (points[:-1] != points[1:]).any(axis=1)
    return points[:-1][joined], points[1:][joined], shape_of_part[part_of_loop[loop[:-1][joined]]]


def as_lines(starts: Floats, ends: Floats) -> Shapes:
    return np.asarray(shapely.linestrings(np.stack([starts, ends], axis=1)))


def nearest_on_edges(points: Floats, starts: Floats, ends: Floats) -> Floats:
    """The nearest point of each edge to its point; all are (..., 2) and broadcast."""
    along = ends - starts
    share = ((points - starts) * along).sum(axis=-1) / (along * along).sum(axis=-1)
    return np.where(share[..., None] >= 1, ends, starts + np.maximum(share, 0)[..., None] * along)


def rings(shape: BaseGeometry) -> tuple[tuple[Point2, ...], ...]:
    """A shape as rings to fill even-odd, without specks, hairlines or needless corners."""
    if isinstance(shape, shapely.LineString):
        shape = shape.buffer(1.0, cap_style="flat")
    shape = shape.simplify(ASIDE_MM)  # the quicker way, which may break topology, now and then fills a hole
    shape = grown(grown(shape, _DRAWN_WITHIN_MM / 2), -_DRAWN_WITHIN_MM)  # closes slits, then cuts hairs
    parts = shapely.get_parts(shape)
    outlines = shapely.get_rings(parts[[not is_speck(part) for part in parts]])
    loops = np.asarray(shapely.polygons(outlines))
    return tuple(
        tuple(map(tuple, shapely.get_coordinates(loop)[:-1].round(1).tolist()))
        for loop in loops
        if not is_speck(loop)
    )


def is_speck(shape: BaseGeometry) -> bool:
    """Whether a shape is too small or thin to be seen."""
    return shape.area < max(_SPECK_MM2, shape.length * _DRAWN_WITHIN_MM)


def without_specks(shape: BaseGeometry) -> BaseGeometry:
    return shapely.MultiPolygon([polygon for polygon in polygons(shape) if not is_speck(polygon)])
