"""Turns boxes into clean footprints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

import cv2
import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from calibration.camera import STUD_MM
from vision.scenery.boxes.layers import PLATFORM_STUDS, Box
from vision.scenery.plan import CELL_PX, Map, Plan, paint
from vision.scenery.shapes import SLACK_MM, Prism, polygons

WIDEST_SPLIT_MM = 3.5 * STUD_MM  # a figure can hide a strip this wide; a doorway is wider
SHADOW_PX = CELL_PX  # round a figure, where its shadow may wipe out a top's studs
STRAIGHT_MM = 1.5  # smaller steps in an outline are smoothed away
LEAST_FOUND = 0.6  # of a platform's rectangle, for the rest to be filled in
LEAST_HIDDEN = 0.15  # of each missing part, for a unit to be blamed for it


def tidied(plan: Plan, boxes: Sequence[Box], hidden: Map, studded: bool) -> Iterator[Prism]:
    taller: BaseGeometry = Polygon()
    for height in sorted({box.height_mm for box in boxes}, reverse=True):
        shapes = [Polygon(box.corners_mm) for box in boxes if box.height_mm == height]
        if studded:
            shapes = [_on_the_studs(shape) for shape in shapes]
        # Closes cracks, but not the gap of one stud between battlements.
        crack = SLACK_MM - 0.5 if studded else SLACK_MM + 1
        parts = polygons(_closed(shapes, crack).simplify(STRAIGHT_MM))
        for part in _mended(plan, parts, height, hidden):
            yield Prism(part - taller, height)
            taller |= part


def _closed(shapes: Sequence[Polygon], reach_mm: float) -> BaseGeometry:
    """The shapes as one, with the gaps filled that are under twice the reach wide."""
    swollen = shapely.union_all(shapely.buffer(shapes, reach_mm, join_style="mitre"))
    return swollen.buffer(-reach_mm, join_style="mitre")


def _on_the_studs(rectangle: Polygon) -> Polygon:
    """A freely fitted rectangle, moved onto the grid if it is close to it."""
    snapped = shapely.box(*np.round(np.array(rectangle.bounds) / STUD_MM) * STUD_MM)
    return snapped if snapped.area and snapped.hausdorff_distance(rectangle) < SLACK_MM else rectangle


def _mended(plan: Plan, parts: list[Polygon], height_mm: float, hidden: Map) -> list[Polygon]:
    """Makes platforms whole where figures and their shadows split them, or take bites out of them."""
    for one, other in combinations(parts, 2):
        if one.distance(other) > WIDEST_SPLIT_MM or not _is_wide(one | other):
            continue
        shaded = cv2.dilate(hidden.view(np.uint8), np.ones((SHADOW_PX * 2 + 1,) * 2, np.uint8))
        if whole := _platform(plan, one | other, height_mm, shaded):
            rest = [part for part in parts if part is not one and part is not other]
            return _mended(plan, [whole, *rest], height_mm, hidden)
    return [_platform(plan, part, height_mm, hidden) or part for part in parts]


def _is_wide(shape: BaseGeometry) -> bool:
    return not shape.buffer(1 - PLATFORM_STUDS * STUD_MM / 2).is_empty


def _platform(plan: Plan, shape: BaseGeometry, height_mm: float, hidden: Map) -> Polygon | None:
    """The rectangle round a shape, if that is a platform and units are over all that is missing from it."""
    rectangle = Polygon(shapely.get_coordinates(shape.oriented_envelope))
    if shape.area < LEAST_FOUND * rectangle.area or not _is_wide(shape):
        return None
    for bite in polygons((rectangle - shape).buffer(-2, join_style="mitre").buffer(2, join_style="mitre")):
        pixels = plan.blank()
        paint(pixels, plan.pixels(bite.exterior.coords, height_mm))
        if hidden[pixels > 0].sum() < LEAST_HIDDEN * pixels.sum():
            return None
    return rectangle
