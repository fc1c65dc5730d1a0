"""Turns boxes into clean footprints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from calibration.camera import STUD_MM
from vision.walls.layers import PLATFORM_STUDS, Box
from vision.walls.plan import Map, Plan, paint
from vision.walls.shapes import SLACK_MM, Prism, polygons


def tidied(plan: Plan, boxes: Sequence[Box], hidden: Map, studded: bool) -> Iterator[Prism]:
    taller: BaseGeometry = Polygon()
    for height in sorted({box.height_mm for box in boxes}, reverse=True):
        shapes = [Polygon(box.corners_mm) for box in boxes if box.height_mm == height]
        if studded:
            shapes = [_on_the_studs(shape) for shape in shapes]
        # Closes cracks, but not the gap of one stud between battlements.
        crack = SLACK_MM - 0.5 if studded else SLACK_MM + 1
        swollen = shapely.union_all(shapely.buffer(shapes, crack, join_style="mitre"))
        for part in polygons(swollen.buffer(-crack, join_style="mitre").simplify(1.5)):
            whole = _whole(plan, part, height, hidden)
            yield whole - taller, height
            taller |= whole


def _on_the_studs(rectangle: Polygon) -> Polygon:
    """A freely fitted rectangle, moved onto the grid if it is close to it."""
    snapped = shapely.box(*np.round(np.array(rectangle.bounds) / STUD_MM) * STUD_MM)
    return snapped if snapped.area and snapped.hausdorff_distance(rectangle) < SLACK_MM else rectangle


def _whole(plan: Plan, shape: Polygon, height_mm: float, hidden: Map) -> BaseGeometry:
    """Fills the bites that figures and their shadows take out of a platform."""
    rectangle = shape.oriented_envelope
    if shape.area < 0.65 * rectangle.area or shape.buffer(1 - PLATFORM_STUDS * STUD_MM / 2).is_empty:
        return shape
    for bite in polygons((rectangle - shape).buffer(-2, join_style="mitre").buffer(2, join_style="mitre")):
        pixels = plan.blank()
        paint(pixels, plan.pixels(bite.exterior.coords, height_mm))
        if hidden[pixels > 0].sum() < 0.15 * pixels.sum():
            return shape
    return rectangle
