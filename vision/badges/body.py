"""Whether a figure shows where a badge says that one stands."""

from __future__ import annotations

import cmath

import cv2
import numpy as np

from calibration.camera import STUD_MM, Camera, Floats, Image
from vision.badges.badge import Badge
from vision.badges.shape import contrast
from vision.things import Mount

# A minifigure's left side, in mm: forward, left and up from between its feet. Arms swing, so hands are in
# several places.
_LEG, _CHEST, _ARM = [(0, 4, 2), (0, 4, 12)], [(0, 4, 22)], [(0, 9, 24), (2, 11, 18)]
_HAND = [(7, 11, 15), (9, 11, 21), (10, 11, 27)]
PARTS_MM = np.array([(x, side * y, z) for x, y, z in _LEG + _CHEST + _ARM + _HAND for side in (1, -1)])
AROUND_MM = 20 * np.exp(2j * np.pi * np.arange(12) / 12)  # a ring round the badge, for the ground's colour
CLEAR_OF_BADGE_MM = STUD_MM + 2.5  # from its centre; nearer, a lying badge has its own sides and shadow
PATCH_PX = (3, 3)  # evens out noise, and still fits on a hand


def figure_contrast(image: Image, camera: Camera, badge: Badge, mount: Mount, z_mm: float) -> float:
    """How unlike the ground the figure's boldest part is; infinite if the badge would hide them all."""
    turn = cmath.rect(1, badge.heading)
    spots = badge.feet(camera, mount, z_mm) + (PARTS_MM[:, :2] @ (1, 1j)) * turn
    parts_px = camera.pixel_from_table(np.column_stack([spots.real, spots.imag, z_mm + PARTS_MM[:, 2]]))
    top_mm = z_mm + mount.height_mm
    centre = badge.over(camera, top_mm)
    from_badge = (camera.table_from_pixel(parts_px, top_mm) @ (1, 1j) - centre) / turn
    shows = np.maximum(abs(from_badge.real), abs(from_badge.imag)) > CLEAR_OF_BADGE_MM
    if not shows.any():
        return np.inf
    around = centre + AROUND_MM
    around_px = camera.pixel_from_table([(spot.real, spot.imag, top_mm) for spot in around])
    ground = np.median(_colours(image, around_px), axis=0)
    return float(contrast(_colours(image, parts_px[shows]).T, ground[:, None]).max())


def _colours(image: Image, pixels: Floats) -> Floats:
    patches = [cv2.getRectSubPix(image, PATCH_PX, pixel) for pixel in pixels.tolist()]
    return np.asarray(np.mean(patches, axis=(1, 2)))
