"""A bare table's own grain and marks, which unlike the scenery lie exactly on the ground."""

from __future__ import annotations

import cv2
import numpy as np

from calibration import cells, fit
from calibration.camera import Floats, Image
from calibration.result import PlacedPhoto
from calibration.straighten import straighten

GRAIN_MM = 2.0  # a pixel of the pictures in which the surface is compared
FINEST_PX = 12  # of those pictures: broader shading is the light's
ROUNDS, SETTLED = 40, 1e-4  # of the alignment, and the gain in correlation at which it ends sooner
SPOTS = 5  # along each side of the table: enough to hold a camera to the aligned surface
NOISE_PX = 1.0  # how well such a spot is known, as a standard error
BORDER_PX = 5  # the square kept clear of a straightened picture's black border, which is no grain


def match_grain(before: PlacedPhoto, now: PlacedPhoto, coarse: int = 1) -> tuple[fit.Evidence, float] | None:
    """Where `now`, which is placed roughly, shows spots of the table, and how alike the surface then looks.

    It finds its way from about `coarse` pixels off. A blank surface gives None.
    """
    old, new = _grain(before, coarse), _grain(now, coarse)
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, ROUNDS, SETTLED)
    try:
        alike, warp = cv2.findTransformECC(old, new, np.eye(3, dtype=np.float32), cv2.MOTION_HOMOGRAPHY, stop)
    except cv2.error:
        return None

    def on_table(shares: Floats) -> Floats:
        return fit.on_level((shares * (1, -1) + (0, 1)) * before.calibration.size_mm, 0)

    shares = cells.square_of(np.linspace(0, 1, SPOTS)).reshape(-1, 2)
    moved = (cv2.perspectiveTransform(shares[None] * old.shape[::-1] - 0.5, warp)[0] + 0.5) / old.shape[::-1]
    camera = now.calibration.camera
    return fit.Evidence(
        camera.size_px, on_table(shares), camera.pixel_from_table(on_table(moved)), NOISE_PX
    ), alike


def _grain(photo: PlacedPhoto, coarse: int) -> Image:
    flat = straighten(cv2.cvtColor(photo.image, cv2.COLOR_BGR2GRAY), photo.calibration, 1 / GRAIN_MM / coarse)
    return cells.relief_of(flat, FINEST_PX) * (cv2.erode(flat, np.ones((BORDER_PX, BORDER_PX), np.uint8)) > 0)
