"""How blurred a photo is, by shake or by focus."""

from __future__ import annotations

import cv2
import numpy as np
import shapely

from calibration import cells, fit
from calibration.camera import STUD_MM, Camera, Image

PITCH_PX = 10.0  # finer pictures are shrunk to this
EXTRA_BLUR_PX = 2.0  # about the blur at which a photo is refused, where the measure is keenest
EDGE_SHARE = 0.002  # of the pixels: the steepest, which lie on the outlines of things and of the board
RIM_MM = 16.0  # round the board, so that its own edge counts
LEAST_STUDS = 4  # across the part of the board in view: less has too few edges to judge by
SHARP_PERCENT = 75  # the percentile of the edges that is judged by, since shadows are soft in any photo
NOISE_PX = 0.5  # the sharper copy is blurred this much, to calm noise
EVERY = 7  # one pixel in so many is enough to find how steep the steepest are
MOST_BLUR_TIMES = 10  # of EXTRA_BLUR_PX: more cannot be measured


def blur_mm(image: Image, camera: Camera, outline: shapely.Polygon) -> float:
    """The blur's standard deviation on the table, in its worst direction.

    Blurring again flattens a sharp edge a great deal, and one that is blurred already hardly at all.
    """
    rim = camera.pixel_from_table(fit.on_level(shapely.get_coordinates(outline.buffer(RIM_MM, 1)), 0))
    (left, top), (right, bottom) = np.clip([rim.min(0), rim.max(0)], 0, camera.size_px).astype(int)
    stud_px = fit.stud_px_at(camera, shapely.get_coordinates(outline.centroid)[0])
    if min(right - left, bottom - top) < LEAST_STUDS * stud_px:
        return 0.0
    scale = min(1.0, PITCH_PX / stud_px)
    grey = cells.shrunk(cv2.cvtColor(image[top:bottom, left:right], cv2.COLOR_BGR2GRAY), scale)
    # Steep edges are sought in the blurred copy, where noise and the studs' fine shading are gone.
    pair = [cv2.GaussianBlur(grey.astype(np.float32), (0, 0), blur) for blur in (NOISE_PX, EXTRA_BLUR_PX)]
    (x, y), (soft_x, soft_y) = (
        [cv2.Sobel(one, -1, *way, ksize=1).ravel() for way in ((1, 0), (0, 1))] for one in pair
    )
    blurs_px = []
    for along_x, along_y in (1, 0), (0, 1), (1, 1), (1, -1):
        soft = np.abs(along_x * soft_x + along_y * soft_y)
        edges = np.flatnonzero(soft >= np.quantile(soft[::EVERY], 1 - EDGE_SHARE))
        ratio = np.percentile(
            np.abs(along_x * x[edges] + along_y * y[edges]) / (soft[edges] + 1e-6), SHARP_PERCENT
        )
        blurs_px.append(EXTRA_BLUR_PX / np.sqrt(max(ratio**2 - 1, MOST_BLUR_TIMES**-2)))
    return float(max(blurs_px) / (stud_px * scale) * STUD_MM)
