"""The cheap first pass: where do four colours meet at a point?"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration import debug
from calibration.camera import STUD_MM, Camera, Floats, Image
from calibration.result import Calibration
from vision.overhead import Region, ground_shown, pixels_of

PLANE_MM = 45.0  # badges are measured as if they were this high, as hats are
CELL_MM = STUD_MM / 6  # the coarsest at which a tile's middle is clear of its seams
COARSE = 8  # the camera model is worked out every so many cells, and interpolated between
LEAST_STUD_PX = 3.5  # below this a tile has no pixel of its own
EVEN_RESPONSE = 50  # for a contrast across the seams as great as the roughness within the tiles
LEAST_RESPONSE = 32  # blurred badges in deep shade still reach this
TILE_BLUR_CELLS, ROUGHNESS_BLUR_CELLS = 0.8, 0.6  # against noise, but too little to reach a seam
WORTH_SHOWING_MM2 = 40_000.0  # the tracker's many small looks get no debug picture
TILE_CENTRES = [(3, 3), (2, 4), (0, 4), (-2, 4)]  # of one tile, in cells, as the badge turns
REACH = 4  # in cells: the furthest of those
CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
NOISE = 12  # levels, added to the roughness so that flat parts give no response
# BGR to shade, redness and blueness: these part orange from yellow and red better than BGR does.
OPPONENTS = np.array([[0.15, 0.15, 0.15, 0], [0, -0.9, 0.9, 110], [0.55, -0.275, -0.275, 128]])
PAD_MM = 20  # round a region, for a badge centred on its edge and the squares beside that
READING_PX_PER_MM, SEARCH_PX_PER_CELL = 1.6, 1.3  # finer pictures are shrunk towards these, to save time
SPARE_CANDIDATES = 16  # beyond the share by area, so that a small region can hold a crowd
VOTE_POWER = 3  # of each angle's response, so that the strongest two set the seams' angle


@dataclass(frozen=True)
class Crop:
    """A part of the picture, shrunk by a whole factor."""

    image: Image  # BGRA, which OpenCV samples twice as fast as BGR
    origin_px: tuple[int, int]
    factor: int

    def shrunk(self, factor: int) -> Crop:
        height, width = (side // max(factor, 1) for side in self.image.shape[:2])
        if factor <= 1 or not height or not width:
            return self
        whole = self.image[: height * factor, : width * factor]
        small = cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA)
        return Crop(small, self.origin_px, self.factor * factor)

    def local(self, pixels: NDArray[Any]) -> NDArray[Any]:
        """Complex pixels of the whole picture, as this crop's."""
        half = 0.5 + 0.5j
        return np.asarray((pixels - complex(*self.origin_px) + half) / self.factor - half, np.complex64)

    def at(self, local: Image) -> Image:
        """The colours at (rows, columns, 2) of this crop's pixels."""
        return cv2.remap(self.image, local, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def planes_at(self, points: NDArray[Any], frames: NDArray[Any]) -> Image:
        """The (3, *points.shape, n) colours at complex points in each of n frames.

        `frames` is (3, n): the pixel of each frame's origin, and the steps along its two axes.
        """
        flat = np.ones((points.size, 3), np.float32)
        flat[:, 1], flat[:, 2] = points.real.ravel(), points.imag.ravel()
        local = flat @ np.ascontiguousarray(frames.T, np.complex64)[..., None].view(np.float32)
        planes = cv2.split(cv2.transpose(self.at(local)))[:3]
        return np.array(planes, np.float32).reshape(3, *points.shape, -1)


def px_per_mm(calibration: Calibration) -> float:
    height_mm = float(calibration.camera.position_mm[2])
    return calibration.stud_px / STUD_MM * height_mm / max(height_mm - PLANE_MM, PLANE_MM)


def crop_around(image: Image, region_px: Region, scale_px_per_mm: float) -> Crop:
    """The region and a badge's width around it, with no more detail than reading needs."""
    pad = PAD_MM * scale_px_per_mm
    x0, y0 = (max(0, int(edge - pad)) for edge in region_px[:2])
    x1, y1 = (max(0, int(edge + pad)) for edge in region_px[2:])
    crop = Crop(image[y0:y1, x0:x1], (x0, y0), 1).shrunk(int(scale_px_per_mm / READING_PX_PER_MM))
    return replace(crop, image=cv2.cvtColor(crop.image, cv2.COLOR_BGR2BGRA)) if crop.image.size else crop


def find_corners(
    crop: Crop, calibration: Calibration, region_px: Region, mm2_each: float, margin_mm: float
) -> tuple[Floats, Floats]:
    """(n, 2) spots on the badge plane that look like a badge's centre, and (n,) angles of their seams.

    There is at most about one for `mm2_each` of the region.
    """
    low, high = _bounds(calibration, region_px, margin_mm)
    if (high <= low).any() or not crop.image.size or calibration.stud_px < LEAST_STUD_PX:
        return np.empty((0, 2)), np.empty(0)
    small = crop.shrunk(round(px_per_mm(calibration) * CELL_MM / crop.factor / SEARCH_PX_PER_CELL))
    plan = _from_above(small, calibration.camera, low, high)
    responses = _responses(plan)
    best = reduce(cv2.max, responses)
    if np.prod(high - low) > WORTH_SHOWING_MM2:
        debug.show("badges: where four colours meet", lambda: best[::-1])
    peaks = (best >= cv2.dilate(best, np.ones((3, 3), np.uint8))) & (best >= LEAST_RESPONSE)
    rows, columns = np.divmod(np.flatnonzero(peaks), best.shape[1])
    most = SPARE_CANDIDATES + int(np.prod(high - low) / mm2_each)
    strongest = np.argsort(~best[rows, columns], kind="stable")[:most]
    rows, columns = rows[strongest], columns[strongest]
    turns = np.exp(0.5j * np.pi * np.arange(4))
    votes = (
        np.stack([response[rows, columns] / EVEN_RESPONSE for response in responses], -1) ** VOTE_POWER
        @ turns
    )
    return low + (np.stack([columns, rows], -1) + REACH) * CELL_MM, np.angle(votes) / 4


def _bounds(calibration: Calibration, region_px: Region, margin_mm: float) -> tuple[Floats, Floats]:
    """The box on the badge plane that the region shows of the board and its margin."""
    spots = ground_shown(calibration.camera, region_px, PLANE_MM)
    outline = np.array(calibration.outline_mm)
    if max(region_px[:2]) <= 0 and min(np.subtract(region_px[2:], calibration.camera.size_px)) >= 0:
        spots = np.concatenate([outline - margin_mm, outline + margin_mm])  # a wide lens's corners may be sky
    pad = (REACH + 2) * CELL_MM
    low = np.fmax(spots.min(0) - pad, outline.min(0) - margin_mm)
    high = np.fmin(spots.max(0) + pad, outline.max(0) + margin_mm)
    # On one grid for every region, so that a badge reads alike in all of them.
    return np.floor(low / CELL_MM) * CELL_MM, high


def _from_above(crop: Crop, camera: Camera, low: Floats, high: Floats) -> Image:
    """The badge plane in cells; row 0, column 0 is at `low`."""
    columns, rows = np.ceil((high - low) / CELL_MM / COARSE).astype(int) + 1
    xs, ys = ((np.arange(-1, count + 1) + 0.5) * COARSE - 0.5 for count in (columns, rows))
    spots = complex(*low) + (xs + 1j * ys[:, None]) * CELL_MM
    coarse = crop.local(pixels_of(camera, spots, PLANE_MM))[..., None].view(np.float32)
    fine = cv2.resize(coarse, None, fx=COARSE, fy=COARSE, interpolation=cv2.INTER_LINEAR)
    return cv2.cvtColor(crop.at(fine[COARSE:-COARSE, COARSE:-COARSE]), cv2.COLOR_BGRA2BGR)


def _responses(plan: Image) -> list[Image]:
    """For seams at 0°, 22°, 45° and 68°: the contrast across them, over the roughness within the tiles."""
    channels = cv2.split(cv2.transform(plan, OPPONENTS))
    slopes = _total(cv2.morphologyEx(channel, cv2.MORPH_GRADIENT, CROSS) for channel in channels)
    roughness = _quarter(cv2.GaussianBlur(slopes, (3, 3), ROUGHNESS_BLUR_CELLS)) + NOISE // 4
    smooth = [cv2.GaussianBlur(channel, (3, 3), TILE_BLUR_CELLS) for channel in channels]
    responses = []
    for x, y in TILE_CENTRES:
        # The tiles are the corners of a square, so each pair of opposite seams is one difference, shifted.
        along, across = (x + y, y - x), (x - y, x + y)
        faintest, mean = [], []
        for over, beside in ((along, across), (across, along)):
            seams = _total(cv2.absdiff(*_pair(channel, over)) for channel in smooth)
            faintest.append(cv2.min(*_pair(seams, beside)))
            mean.append(cv2.add(*_pair(_quarter(seams), beside)))
        step = cv2.addWeighted(reduce(cv2.min, faintest), 0.5, _total(mean), 0.5, 0)
        rough = cv2.add(*_pair(cv2.add(*_pair(roughness, along)), across))
        margin = REACH - max(abs(x), abs(y))
        response = cv2.divide(step, rough, scale=EVEN_RESPONSE)
        responses.append(response[margin : len(response) - margin, margin : response.shape[1] - margin])
    return responses


def _pair(layer: Image, shift: tuple[int, int]) -> tuple[Image, Image]:
    """Two views of a layer, so many cells apart in x and y."""
    (height, width), (x, y) = layer.shape, shift
    return (
        layer[max(y, 0) : height + min(y, 0), max(x, 0) : width + min(x, 0)],
        layer[max(-y, 0) : height + min(-y, 0), max(-x, 0) : width + min(-x, 0)],
    )


def _total(layers: Iterable[Image]) -> Image:
    return reduce(cv2.add, layers)


def _quarter(layer: Image) -> Image:
    """Rounded. Four of these add up to a mean in bytes, which is far faster than one in floats."""
    quarter: Image = (layer // 2 + 1) // 2
    return quarter
