"""SIFT features of a picture, and which of two pictures' are the same."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import Floats, Image

CLEAR_MATCH = 0.8  # of the next best match's distance: anything nearer to a tie may be the wrong one
LAYERS, BLUR_PX = 3, 1.6  # OpenCV's defaults, which must be given to reach its last argument


def find_features(
    grey: Image, most: int, limits: tuple[float, float], shown: Image | None = None
) -> tuple[Floats, Image]:
    """Their pixels and descriptions. `limits` are SIFT's least contrast and most edginess."""
    points, descriptions = cv2.SIFT.create(most, LAYERS, *limits, BLUR_PX, True).detectAndCompute(grey, shown)
    return np.array([point.pt for point in points]).reshape(-1, 2), descriptions


def clear_matches(these: Image, those: Image) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Indices into each set of descriptions, with none used twice. `those` must be two or more."""
    pairs = cv2.BFMatcher().knnMatch(these, those, 2)
    clear = {
        best.trainIdx: best.queryIdx for best, other in pairs if best.distance < CLEAR_MATCH * other.distance
    }
    return np.array(list(clear.values()), np.intp), np.array(list(clear), np.intp)
