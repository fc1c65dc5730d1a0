"""A small copy of a frame, on which change is cheap to find."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import STUD_MM, Floats, Image
from calibration.result import Calibration

Map = NDArray[Any]  # one value, or one for each colour, for each pixel of a thumbnail
Box = tuple[int, int, int, int]  # left, top, right and bottom, in the frame's pixels

PIXEL_MM = 3.0
SHADING_MM = 40.0  # brightness that varies more slowly than this is light, not things
LEAST_DIFFERENCE = 0.08
NOISE_FACTOR = 7.0
SHAKE_SHARE = 0.12  # of an edge's contrast, which a trembling camera may change
# A logarithm turns exposure and shade into offsets. The constant keeps the noise in black down.
LOG = np.log(np.arange(256, dtype=np.float32) + 12)


class Grid:
    """How thumbnails lie over the frames of one calibration."""

    def __init__(self, calibration: Calibration) -> None:
        px_per_mm = calibration.stud_px / STUD_MM
        self.halvings = max(1, round(np.log2(PIXEL_MM * px_per_mm)))
        self.scale = 2**self.halvings
        self.pixel_mm = self.scale / px_per_mm
        self.size_px = calibration.camera.size_px
        self.shape = (-(-self.size_px[1] // self.scale), -(-self.size_px[0] // self.scale))
        corners = np.array(calibration.outline_mm, float)
        sides = np.linspace(corners, np.roll(corners, -1, axis=0), 8, axis=1)  # a lens bends them
        rim_mm = np.pad(sides.reshape(-1, 2), ((0, 0), (0, 1)))
        self.board = self.paint([calibration.camera.pixel_from_table(rim_mm)])

    def paint(self, outlines_px: Iterable[Floats]) -> Map:
        mask = np.zeros(self.shape, np.uint8)
        for outline in outlines_px:
            cv2.fillPoly(mask, [np.round(outline / self.scale).astype(np.int32)], 1)
        return mask

    def window(self, width_mm: float) -> tuple[int, int]:
        side = 2 * max(1, round(width_mm / self.pixel_mm / 2)) + 1
        return side, side

    def grow(self, mask: Map, by_mm: float) -> Map:
        return cv2.dilate(mask, np.ones(self.window(2 * by_mm), np.uint8))

    def boxes(self, mask: Map, margin_mm: float, least_mm2: float = 0.0) -> list[Box]:
        """Round each patch of the mask; patches within the margin of one another share a box."""
        if not mask.any():
            return []
        count, labels, stats, _ = cv2.connectedComponentsWithStats(self.grow(mask, margin_mm))
        areas_mm2 = np.bincount(labels[mask > 0], minlength=count) * self.pixel_mm**2
        places = (stats[1:, :4] * self.scale)[areas_mm2[1:] >= least_mm2].tolist()
        return [(left, top, left + width, top + height) for left, top, width, height in places]


class Thumbnail:
    def __init__(self, image: Image, grid: Grid) -> None:
        for _ in range(grid.halvings):
            image = cv2.pyrDown(image)
        self.colour: Map = cv2.LUT(image, LOG)
        self.detail: Map = self.colour - cv2.blur(self.colour, grid.window(SHADING_MM))
        self.grey_detail: Map = cv2.cvtColor(self.detail, cv2.COLOR_BGR2GRAY)
        contrast = cv2.morphologyEx(self.grey_detail, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        self._shake = SHAKE_SHARE * contrast

    def differs_from(self, detail: Map) -> Map:
        """Where things are not as in an earlier `detail`, whatever exposure, shade and noise have done."""
        difference = largest_channel(cv2.absdiff(self.detail, detail))
        noise = float(np.quantile(difference[::5, ::5], 0.3))
        differs = difference > self._shake + max(LEAST_DIFFERENCE, NOISE_FACTOR * noise)
        neighbours = cv2.boxFilter(differs.view(np.uint8), -1, (3, 3), normalize=False)
        mask: Map = (differs & (neighbours >= 3)).view(np.uint8)
        return mask


def largest_channel(values: Map) -> Map:
    blue, green, red = cv2.split(values)
    return cv2.max(cv2.max(blue, green), red)
