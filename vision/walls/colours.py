"""Colour clues that hold for any wall: how the ground looks, and where outlines run."""

from __future__ import annotations

import cv2
import numpy as np
from scipy.ndimage import distance_transform_edt

from calibration.camera import Floats
from vision.walls.plan import Map, Plan, by_square

Q = dict(edge=0.5, edge0=0.3, esat=0.25)


def ground_colour(plan: Plan, studs_across: int, sure: Map | None = None) -> Map:
    """The middling colour round each pixel. A median keeps the joins between baseplates straight."""
    squares = by_square(plan.colour)
    if sure is not None and sure.any():
        squares = squares[tuple(distance_transform_edt(~sure, return_distances=False, return_indices=True))]
    levels = 45  # to a unit of logarithm, since large medians need bytes
    usual = cv2.medianBlur(np.round(squares * levels).astype(np.uint8), studs_across).astype(np.float32)
    return cv2.resize(usual / levels, plan.seen.shape[::-1], interpolation=cv2.INTER_NEAREST)


def light_and_tint(change: Map) -> tuple[Map, Map]:
    """Splits a change of colour into how much brighter it is, and how far it is from a mere shadow."""
    axes = np.array([[1 / 3, 1 / 3, 1 / 3], [0.707, 0, -0.707], [0.408, -0.816, 0.408]], np.float32)
    light, blue_red, green = cv2.split(cv2.transform(change, axes))
    return light, cv2.magnitude(blue_red, green)


def edges(plan: Plan, turn: Floats) -> tuple[Map, Map]:
    """The gain for an outline that crosses each of a grid's axes."""
    offsets = np.stack(np.meshgrid(np.arange(-5, 6), np.arange(-5, 6)), -1) @ turn.T
    gains = []
    for axis in (0, 1):
        across, along = offsets[..., axis], offsets[..., 1 - axis]
        kernel = np.clip(across, -1, 1) * np.clip(3 - abs(across), 0, 1) * np.clip(5 - abs(along), 0, 1)
        change = cv2.filter2D(plan.colour, -1, (kernel * 2 / abs(kernel).sum()).astype(np.float32))
        size = np.sqrt(cv2.transform(change * change, np.full((1, 3), 1 / 3)))
        gains.append(Q["edge"] * (1.5 * size / (size + Q["esat"]) - Q["edge0"]))
    return gains[0], gains[1]
