"""The table as seen from straight above."""

from __future__ import annotations

from functools import lru_cache

import cv2
import numpy as np

from calibration.camera import STUD_MM, Image
from calibration.result import Calibration

KNOT_PX = 16  # the camera model is worked out this far apart, and interpolated between
OUTSIDE_PX = (-10, 30_000)  # outside any picture, yet within the 16 bits that OpenCV maps with
KEPT_MAPS = 3  # each takes megabytes, and few scales are in use at once


def straighten(image: Image, calibration: Calibration, px_per_mm: float) -> Image:
    """The board's bounding box with x right and y up. All outside its outline is black."""
    if image.shape[1::-1] != tuple(calibration.camera.size_px):
        raise ValueError("The picture is not the size that was calibrated: calibrate again.")
    halvings = max(0, int(np.log2(calibration.stud_px / STUD_MM / px_per_mm)))
    for _ in range(halvings):  # or the studs would alias into stripes
        image = cv2.pyrDown(image)
    whole, fraction = _maps(calibration, px_per_mm, halvings)
    return cv2.remap(image, whole, fraction, cv2.INTER_LINEAR, borderMode=cv2.BORDER_CONSTANT)


@lru_cache(maxsize=KEPT_MAPS)
def _maps(calibration: Calibration, px_per_mm: float, halvings: int) -> tuple[Image, Image]:
    width, height = (max(1, round(side * px_per_mm)) for side in calibration.size_mm)
    mm_per_px = np.array(calibration.size_mm) / (width, height)

    # One knot more on each side, since resizing does not extrapolate.
    columns, rows = (np.arange(-1, side // KNOT_PX + 2) + 0.5 for side in (width, height))
    x_mm, y_mm = np.meshgrid(columns * KNOT_PX * mm_per_px[0], (height - rows * KNOT_PX) * mm_per_px[1])
    knots = calibration.camera.pixel_from_table(np.dstack([x_mm, y_mm, np.zeros_like(x_mm)])) / 2**halvings
    dense = cv2.resize(knots.astype(np.float32), None, fx=KNOT_PX, fy=KNOT_PX)
    pixels = np.clip(dense[KNOT_PX : KNOT_PX + height, KNOT_PX : KNOT_PX + width], *OUTSIDE_PX)

    outline = np.array(calibration.outline_mm) / mm_per_px * (1, -1) + (-0.5, height - 0.5)
    inside = np.zeros((height, width), np.uint8)
    cv2.fillPoly(inside, [np.round(outline * 16).astype(np.int32)], 1, shift=4)
    pixels[inside == 0] = OUTSIDE_PX[0]
    return cv2.convertMaps(pixels, None, cv2.CV_16SC2)  # type: ignore[call-overload,no-any-return]
