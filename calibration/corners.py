"""Calibration of a bare table, from its four corners and its size."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration import advice, fit
from calibration.camera import Floats
from calibration.result import Calibration, CalibrationError

SIDE_MM = (50.0, 10_000.0)  # a side outside these is in the wrong unit
TAP_PX = 1.0  # how well a corner is tapped in a 1080p picture
BEND_DOUBT = 0.01  # of the picture's radius: small, or the bend would explain away any wrong corner
UNSEEN_BEND = 0.0015  # of the diagonal: an allowance for a mild lens's bend, which four corners cannot show
MISFIT = 0.02  # of the diagonal: corners that miss by more are of another table, or another size
SHORTEST_SIDE = 0.02  # of the picture's long side: nearer corners are one corner tapped twice
LEAST_TURN = 0.2  # the sine of the turn at a corner, about 12°: a straighter one fixes no camera
LOOSE_FIT = 0.004  # of the diagonal: a shaky tap misses by less
CURE = "give the table's four corners clockwise from the top left"


def calibrate_from_corners(
    size_px: tuple[int, int],
    corners_px: Sequence[Sequence[float]],
    size_mm: tuple[float, float],
    camera_height_mm: float | None,
    focal_hint_px: float | None = None,
) -> Calibration:
    """The corners run clockwise from the top left; `size_mm` is the top side's length, then the right's."""
    belief = fit.handheld(size_px, focal_hint_px)
    if camera_height_mm is not None:
        fit.check_height(camera_height_mm)
        belief = fit.Belief(camera_height_mm, fit.TAPE_DOUBT)
    pixels = _checked_corners(size_px, corners_px)
    width, depth = map(float, size_mm)
    if not all(SIDE_MM[0] <= side <= SIDE_MM[1] for side in (width, depth)):
        raise CalibrationError(
            f"A table of {width:g} × {depth:g} mm cannot be right: give sides of 5 cm to 10 m, with the unit."
        )
    points = np.array([(0, depth, 0), (width, depth, 0), (width, 0, 0), (0, 0, 0)])
    noise_px = TAP_PX * max(size_px) / advice.FULL_HD_PX
    evidence = fit.Evidence(size_px, points, pixels, noise_px)
    camera = fit.fit_camera(evidence, replace(belief, bend_doubt=BEND_DOUBT))
    diagonal_mm = float(np.hypot(width, depth))
    miss_mm = float(fit.misses_mm(camera, points, pixels).max())
    if not miss_mm < MISFIT * diagonal_mm or fit.tilt_deg(camera) > advice.STEEPEST_DEG:
        told = ": check both"
        if camera_height_mm is not None:
            told = f" seen from a height of {camera_height_mm:g} mm: check all three"
        raise CalibrationError(
            f"The corners don't fit a {width:g} × {depth:g} mm table{told}, "
            "and give the top side's length first."
        )
    notes = () if camera_height_mm is None else advice.about_camera(camera, camera_height_mm)
    if miss_mm > LOOSE_FIT * diagonal_mm:
        notes += (
            f"The corners are {miss_mm:.0f} mm out: tap them again, and check the size and the height.",
        )
    stud_px = fit.stud_px_at(camera, points.mean(0)[:2])
    error_mm = float(np.hypot(miss_mm, UNSEEN_BEND * diagonal_mm))
    outline = ((0.0, 0.0), (width, 0.0), (width, depth), (0.0, depth))
    return Calibration(
        camera,
        (width, depth),
        outline,
        False,
        stud_px,
        error_mm,
        notes + advice.about_scale(stud_px, size_px, camera_height_mm is None),
        camera_height_mm is None,
    )


def _checked_corners(size_px: tuple[int, int], corners_px: Sequence[Sequence[float]]) -> Floats:
    if len(corners_px) != 4 or any(len(corner) != 2 for corner in corners_px):
        raise CalibrationError(f"Four corners are needed, each as X,Y: {CURE}.")
    pixels = np.array(corners_px, float)
    for x, y in pixels:
        if not (-1 <= x <= size_px[0] and -1 <= y <= size_px[1]):
            picture = f"{size_px[0]} × {size_px[1]} picture"
            raise CalibrationError(f"The corner {x:g},{y:g} is outside the {picture}: {CURE}, in pixels.")
    sides = np.roll(pixels, -1, 0) - pixels
    lengths = np.hypot(*sides.T)
    if lengths.min() < SHORTEST_SIDE * max(size_px):
        raise CalibrationError(f"Two corners are almost in the same place: {CURE}.")
    turns = np.linalg.det(np.stack([sides, np.roll(sides, -1, 0)], 1)) / (lengths * np.roll(lengths, -1))
    if np.abs(turns).min() < LEAST_TURN:
        raise CalibrationError(f"Three corners are almost in a line: {CURE}.")
    if (turns < 0).all():
        raise CalibrationError(f"The corners run anticlockwise: {CURE}.")
    if (turns < 0).sum() == 2:
        raise CalibrationError(f"The sides between the corners cross: {CURE}.")
    if (turns < 0).any():
        raise CalibrationError(f"One corner lies inside the other three: {CURE}.")
    return pixels
