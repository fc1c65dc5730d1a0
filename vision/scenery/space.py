"""The space over the board, cut into cells and layers, and how it lies in a plan."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from calibration.camera import PLATE_MM, STUD_MM, Floats
from vision.scenery.plan import PX_PER_MM, Bounds, Map, Plan

Solid = Map  # (layers, rows, columns) of bool; each layer is one plate thick
Window = tuple[slice, slice]

STEP_MM = 2.0


@dataclass(frozen=True, eq=False)
class Space:
    origin_mm: Floats  # the first cell's outer corner
    shape: tuple[int, int]  # rows, columns
    step_mm: float = STEP_MM

    @classmethod
    def over(cls, bounds_mm: Bounds) -> Space:
        """Whole studs, so that bricks fill whole cells."""
        low, high = (
            np.floor(np.array(bounds_mm[:2]) / STUD_MM + 0.01) * STUD_MM,
            np.ceil(np.array(bounds_mm[2:]) / STUD_MM - 0.01) * STUD_MM,
        )
        columns, rows = np.maximum((high - low) / STEP_MM, 4).astype(int).tolist()
        return cls(low, (rows, columns))

    def part(self, window: Window) -> Space:
        rows, columns = window
        origin = self.origin_mm + np.array([columns.start, rows.start]) * self.step_mm
        return replace(self, origin_mm=origin, shape=(rows.stop - rows.start, columns.stop - columns.start))

    def halved(self) -> Space:
        return Space(self.origin_mm, (self.shape[0] // 2, self.shape[1] // 2), 2 * self.step_mm)

    def lifted(self, values: Map, plan: Plan, z_mm: float) -> Map:
        """What a half-size map of a plan shows at each cell, at a height."""
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(values, self._to_plan(plan, z_mm), self.shape[::-1], flags=flags)

    def dropped(self, layer: Map, plan: Plan, z_mm: float) -> Map:
        """A layer at a height, as a half-size map of a plan."""
        rows, columns = plan.seen.shape
        return cv2.warpAffine(layer, self._to_plan(plan, z_mm), (columns // 2, rows // 2))

    def within(self, shape: BaseGeometry) -> Map:
        canvas = np.zeros(self.shape, np.uint8)
        for part in shapely.get_parts(shape):
            if isinstance(part, shapely.Polygon) and not part.is_empty:
                rings = [
                    (np.array(ring.coords) - self.origin_mm) / self.step_mm
                    for ring in shapely.get_rings(part)
                ]
                cv2.fillPoly(
                    canvas, [np.round((ring - 0.5) * 16).astype(np.int32) for ring in rings], 1, shift=4
                )
        return canvas > 0

    def _to_plan(self, plan: Plan, z_mm: float) -> Floats:
        scale = self.step_mm * PX_PER_MM * plan.swell(z_mm) / 2
        x, y = (plan.pixels(self.origin_mm + self.step_mm / 2, z_mm) - 0.5) / 2
        return np.array([[scale, 0, x], [0, scale, y]])


def middle_mm(layer: int) -> float:
    return (layer + 0.5) * PLATE_MM


def tops(solid: Solid) -> Map:
    """For each cell, how many layers high its top is."""
    return np.where(solid.any(0), len(solid) - solid[::-1].argmax(0), 0)


def below(heights: Map, layers: int) -> Solid:
    solid: Solid = np.arange(layers)[:, None, None] < heights
    return solid


def windows(cells: ArrayLike, gap: int = 1) -> list[tuple[Window, Map]]:
    """Each patch of a mask in a window of even size. Patches under `gap` cells apart are one."""
    mask = np.asarray(cells)
    joined = cv2.dilate(mask.astype(np.uint8), np.ones((gap, gap), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(joined)
    found = []
    for label, (x, y, wide, deep, _) in enumerate(stats.tolist()[1:], 1):
        window = (
            slice(max(y - 2, 0) // 2 * 2, min((y + deep + 3) // 2 * 2, mask.shape[0])),
            slice(max(x - 2, 0) // 2 * 2, min((x + wide + 3) // 2 * 2, mask.shape[1])),
        )
        found.append((window, (labels[window] == label) & mask[window]))
    return found


def disc(radius: int) -> Map:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1))
