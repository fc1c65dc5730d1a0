"""A small copy of a frame, on which change is cheap to find."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import STUD_MM, Floats, Image
from calibration.result import Calibration
from vision.tracking.texture import texture_of

Map = NDArray[Any]  # one value, or one for each colour, for each pixel of a thumbnail
Box = tuple[int, int, int, int]  # left, top, right and bottom, in the frame's pixels

PIXEL_MM = 4.0  # a tile of a badge is two pixels wide
SHADING_MM = 40.0  # brightness that varies more slowly than this is light, not things
LEAST_DIFFERENCE = 0.08  # a logarithm: about 8%, which flicker and compression stay under
NOISE_FACTOR = 7.0  # times the difference at QUIET_SHARE, which noise hardly ever reaches
SHAKE_SHARE = 0.12  # of an edge's contrast, which a trembling camera may change
# A logarithm turns exposure and shade into offsets. The constant keeps the noise in black down.
DARK_LEVELS = 12
LOG = np.log(np.arange(256, dtype=np.float32) + DARK_LEVELS)
QUIET_SHARE = 0.3  # of a picture is taken to differ by noise alone, even under an arm
LEAST_CLUSTER_PX = 3  # of nine; fewer that differ are noise
NOISE_STEP_PX = 5  # between the pixels that give the noise, which bounds the time
SIDE_POINTS = 8  # along each side of the board, which a lens bends


class ThumbnailGrid:
    """How thumbnails lie over the frames of one calibration."""

    def __init__(self, calibration: Calibration) -> None:
        self.size_px = calibration.camera.size_px
        self.scale = PIXEL_MM * calibration.stud_px / STUD_MM
        self.shape = (round(self.size_px[1] / self.scale), round(self.size_px[0] / self.scale))
        corners = np.array(calibration.outline_mm, float)
        sides = np.linspace(corners, np.roll(corners, -1, axis=0), SIDE_POINTS, axis=1)
        rim_mm = np.pad(sides.reshape(-1, 2), ((0, 0), (0, 1)))
        self.board = self.paint([calibration.camera.pixel_from_table(rim_mm)])

    def paint(self, outlines_px: Iterable[Floats]) -> Map:
        mask = np.zeros(self.shape, np.uint8)
        for outline in outlines_px:
            cv2.fillPoly(mask, [self.cells(outline)], 1)
        return mask

    def cells(self, pixels: Floats) -> Map:
        return (pixels // self.scale).astype(np.int32)

    def boxes(self, mask: Map, margin_mm: float, least_mm2: float = 0.0) -> list[Box]:
        """Round each patch of the mask; patches within the margin of one another share a box."""
        if area_mm2(mask) < max(least_mm2, PIXEL_MM**2):
            return []
        count, labels, stats, _ = cv2.connectedComponentsWithStats(grow(mask, margin_mm))
        areas_mm2 = np.bincount(labels[mask > 0], minlength=count) * PIXEL_MM**2
        places = np.round(stats[1:, :4] * self.scale).astype(int)[areas_mm2[1:] >= least_mm2].tolist()
        return [(left, top, left + width, top + height) for left, top, width, height in places]


class Thumbnail:
    def __init__(self, image: Image, grid: ThumbnailGrid) -> None:
        height, width = grid.shape
        while image.shape[0] >= 3 * height:  # at exactly a half, OpenCV averages, and very fast
            image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))
        self._double = cv2.resize(image, (2 * width, 2 * height))
        channels = [cv2.pyrDown(channel) for channel in cv2.split(self._double)]  # twice as fast apart
        self.colour: Map = cv2.LUT(cv2.merge(channels), LOG)
        self.detail: Map = self.colour - cv2.blur(self.colour, window(SHADING_MM))
        self.grey_detail: Map = cv2.cvtColor(self.detail, cv2.COLOR_BGR2GRAY)
        contrast = cv2.morphologyEx(self.grey_detail, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        self._shake = SHAKE_SHARE * contrast

    @cached_property
    def texture(self) -> Map:
        """Twice as fine as the rest."""
        return texture_of(cv2.LUT(cv2.cvtColor(self._double, cv2.COLOR_BGR2GRAY), LOG))

    def differs_from(self, detail: Map, least: float = LEAST_DIFFERENCE) -> Map:
        """Where things are not as in an earlier `detail`, whatever exposure, shade and noise have done."""
        difference = largest_channel(cv2.absdiff(self.detail, detail))
        noise = quantile(difference[::NOISE_STEP_PX, ::NOISE_STEP_PX], QUIET_SHARE)
        differs = difference > self._shake + max(least, NOISE_FACTOR * noise)
        if not differs.any():
            return np.zeros(differs.shape, np.uint8)
        neighbours = cv2.boxFilter(differs.view(np.uint8), -1, (3, 3), normalize=False)
        mask: Map = (differs & (neighbours >= LEAST_CLUSTER_PX)).view(np.uint8)
        return mask


def window(width_mm: float) -> tuple[int, int]:
    side = 2 * max(1, round(width_mm / PIXEL_MM / 2)) + 1
    return side, side


def grow(mask: Map, by_mm: float) -> Map:
    return cv2.dilate(mask, _square(2 * by_mm))


@cache
def _square(width_mm: float) -> Map:
    return np.ones(window(width_mm), np.uint8)


def area_mm2(mask: Map) -> float:
    return float(np.count_nonzero(mask)) * PIXEL_MM**2


def quantile(values: Map, share: float) -> float:
    """A tenth of the cost of NumPy's own, on a few thousand values."""
    rank = int(share * (values.size - 1))
    return float(np.partition(values.ravel(), rank)[rank])


def largest_channel(values: Map) -> Map:
    largest: Map = np.maximum(np.maximum(values[..., 0], values[..., 1]), values[..., 2])
    return largest
