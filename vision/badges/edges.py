"""The fine measure of a badge that has been read: its size to about 1%, which gives its height."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import STUD_MM, Camera, Floats, Image
from vision.badges.badge import Badge
from vision.badges.search import PLANE_MM
from vision.badges.shape import QUARTERS, REWEIGHINGS
from vision.overhead import GREY, colours_at, pixels_of

# Twelve edges, each one tile long: the four seams, then the eight halves of the outline.
OUTER = np.arange(12) >= 4
NORMALS = np.concatenate([1j * QUARTERS, np.repeat(QUARTERS, 2)])
MIDDLES_MM = np.concatenate([4 * QUARTERS, np.outer(QUARTERS, [STUD_MM + 4j, STUD_MM - 4j]).ravel()])
SAMPLE_MM = 0.25  # across an edge: half a webcam's pixel
ALONG_MM = np.linspace(-2.2, 2.2, 8)  # clear of the corners
ACROSS_MM = np.arange(-3, 3.01, SAMPLE_MM, dtype=np.float32)  # wide enough for a rough size that is 10% out
_POINTS = MIDDLES_MM[:, None, None] + NORMALS[:, None, None] * (ACROSS_MM + 1j * ALONG_MM[:, None])
POINTS_MM = np.array([np.ones(_POINTS.size), _POINTS.real.ravel(), _POINTS.imag.ravel()], np.float32)
STEPS_MM = (ACROSS_MM[1:] + ACROSS_MM[:-1]) / 2
HALVES = np.repeat([[1, 1], [2, 0], [0, 2]], 4, axis=1).astype(np.float32) / 8  # means: of all, and each half
# How far each edge moves for a step forward, a step left, a turn and a swelling: in brightness, and in hue.
MOVES = np.tile(
    np.stack([NORMALS.real, NORMALS.imag, (1j * MIDDLES_MM / NORMALS).real, STUD_MM * OUTER], -1), (2, 1)
)

FIRST_SIZE = 0.975  # times the rough size, which a side or a shadow may have swollen
ROUNDS = 2  # of finding the edges and fitting them; a third gains nothing
FURTHEST_MM = 2.0  # that a corner may be moved; beyond that, the edges were something else's
WINDOW_MM, HUE_WINDOW_MM = 0.54, 2.3  # round a step; JPEG moves the peak of a hue's, but hardly its middle
CLIMBS = 5  # of a window towards its step
LEVEL_REACH_MM, HUE_REACH_MM = 1.0, 1.0  # from an edge, where each side shows its own

# These were fitted to rendered badges. Lengths are on the badge.
GAP_MM = 0.08  # tiles are a little short of a stud
BLEED_MM = 0.04  # on the outline a bright side seems smaller, once its light is squared
SEAM_GAP_MM, FAINT_SEAM_LEVELS = 0.06, 20  # the dark gap between tiles shifts a faint seam to its bright side
HUE_BLEED_MM = 0.33  # for each unit of contrast, by which a bright side's hue spreads
SIDE_MM, SIDE_SLANT = 0.08, 0.2  # the tiles' own sides add this, from this slant of the ray on
BRIGHTNESS_ERROR_MM, FAINT_STEP_MM_LEVELS = 0.065, 4.2  # at best; and more, over the step in levels
HUE_ERROR_MM, FAINT_HUE_MM_LEVELS = 0.14, 9.0  # the same; cameras blur hue more
SIDE_ERROR_MM, BRIGHT_SIDE_ERROR_MM = 0.25, 0.75  # where a side shows, and all beyond is darker; or brighter
HUE_SIDE_ERROR_MM = 2.2  # for each unit of slant, since a side has its tile's hue
CLIPPED_LEVEL, BLOOM_MM = 243, 0.11  # a side that is brighter than the camera can show spreads
SLANT_ERROR = 0.005  # of the size, for each unit of slant, since studs on the tiles hide their far edges
RAGGED_SHARE = 0.32  # of the difference between an edge's two halves
STEP_REACH_MM = 0.6  # slopes this near an edge's expected place say whether it rises or falls
OUTLIER_WEIGHT = 0.21  # for each squared error: an edge that is far out is something else's
LEAST_EXPONENT = -30  # of a window, since arithmetic on tinier numbers is slow


def measured(image: Image, camera: Camera, badges: Sequence[Badge]) -> list[Badge]:
    if not badges:
        return []
    spot = np.array([badge.spot for badge in badges])
    frame = FIRST_SIZE * np.array([badge.size * np.exp(1j * badge.heading) for badge in badges])
    slant = (complex(*camera.position_mm[:2]) - spot) / (camera.position_mm[2] - PLANE_MM)
    facing = ((slant * abs(frame) / frame)[:, None] / NORMALS).real.clip(0) * OUTER
    profiles, moves = _Profiles(_sampled(image, camera, spot, frame), facing), np.zeros((len(badges), 4))
    for _ in range(ROUNDS):
        moves, errors = _fitted(*profiles.offsets(moves @ MOVES[: len(NORMALS)].T))
    spot = spot + frame * (moves[:, 0] + 1j * moves[:, 1])
    frame = frame * (1 + moves[:, 3]) * np.exp(1j * moves[:, 2])
    errors = np.hypot(errors, SLANT_ERROR * abs(slant)) * abs(frame)
    astray_mm = np.hypot(moves[:, 0], moves[:, 1]) + STUD_MM * abs(moves[:, 2])
    fine = zip(spot.tolist(), np.angle(frame).tolist(), abs(frame).tolist(), errors.tolist(), strict=True)
    return [
        replace(badge, spot=spot, heading=heading, size=size, size_error=error) if near else badge
        for badge, near, (spot, heading, size, error) in zip(
            badges, astray_mm < FURTHEST_MM, fine, strict=True
        )
    ]


def _sampled(image: Image, camera: Camera, spot: NDArray[Any], frame: NDArray[Any]) -> Image:
    """(n, 12, along, across, 3) colours. Over one badge, the camera's mapping is as good as linear."""
    here, ahead, left = pixels_of(camera, spot + frame * np.array([[0], [1], [1j]]), PLANE_MM)
    pixels = np.stack([here, ahead - here, left - here], -1).astype(np.complex64) @ POINTS_MM
    return colours_at(image, pixels).reshape(len(spot), len(NORMALS), len(ALONG_MM), -1, 3)


class _Profiles:
    """The picture across each edge. Arrays are (across, ..., n, 12), so that NumPy works along long rows."""

    def __init__(self, colours: Image, facing: Floats) -> None:
        self._facing = facing
        light = (
            HALVES @ (colours.reshape(-1, 3) @ GREY).reshape(colours.shape[:-1]) ** 2
        )  # as a lens blurs it
        means = (HALVES[0] @ colours.reshape(*colours.shape[:3], -1)).reshape(*facing.shape, -1, 3)
        self._grey = means @ GREY
        hues = means - self._grey[..., None]
        sides = np.sign(ACROSS_MM) * (abs(abs(ACROSS_MM) - HUE_REACH_MM) <= SAMPLE_MM)
        change = 2 * sides / abs(sides).sum() @ hues
        self._hue_step = np.linalg.norm(change, axis=-1)
        profiles = np.concatenate([light, (hues @ change[..., None]).swapaxes(2, 3)], 2)
        self._slopes = np.ascontiguousarray(np.diff(profiles).transpose(3, 2, 0, 1))

    def offsets(self, expected_mm: Floats) -> tuple[Floats, Floats]:
        """From (n, 12) to (n, 24): each edge's place in brightness and hue, and the errors."""
        (offset_mm, first_mm, second_mm, hue_offset_mm), rising = self._steepest(
            expected_mm.astype(np.float32)
        )
        inner, outer = (self._level(expected_mm + way * LEVEL_REACH_MM) for way in (-1, 1))
        bloom_mm = BLOOM_MM * (np.maximum(inner, outer) > CLIPPED_LEVEL)
        side = np.minimum(self._facing / SIDE_SLANT, 1)
        errors_mm = (
            BRIGHTNESS_ERROR_MM,
            FAINT_STEP_MM_LEVELS / (abs(inner - outer) + 1),
            RAGGED_SHARE * (first_mm - second_mm),
            bloom_mm,
            side * np.where(rising > 0, BRIGHT_SIDE_ERROR_MM, SIDE_ERROR_MM),
        )
        hue_errors_mm = (
            HUE_ERROR_MM,
            FAINT_HUE_MM_LEVELS / (self._hue_step + 1),
            HUE_SIDE_ERROR_MM * self._facing,
        )
        seam_gap_mm = SEAM_GAP_MM * np.minimum(inner, outer) / (abs(inner - outer) + FAINT_SEAM_LEVELS)
        offset_mm += np.where(OUTER, GAP_MM + BLEED_MM * rising, -seam_gap_mm * rising)
        offset_mm += bloom_mm * rising - SIDE_MM * side
        hue_offset_mm += HUE_BLEED_MM * (outer - inner) / (outer + inner + 1)
        variances = [sum(error**2 for error in each) for each in (errors_mm, hue_errors_mm)]
        return np.hstack([offset_mm, hue_offset_mm]), np.sqrt(np.hstack(variances))

    def _level(self, at_mm: Floats) -> Floats:
        index = np.rint((at_mm - ACROSS_MM[0]) / SAMPLE_MM).astype(int)
        levels: Floats = self._grey[(*np.indices(at_mm.shape), index.clip(0, len(ACROSS_MM) - 1))]
        return levels

    def _steepest(self, expected_mm: Floats) -> tuple[Floats, Floats]:
        """Where the nearest step lies in each of the four profiles, and whether brightness rises (1)."""
        steps_mm = STEPS_MM.reshape(-1, 1, 1, 1)
        windows_mm = np.array([WINDOW_MM] * len(HALVES) + [HUE_WINDOW_MM], np.float32).reshape(-1, 1, 1)
        rising = np.sign((self._slopes * _window(steps_mm - expected_mm, STEP_REACH_MM)).sum(0))
        slopes, at_mm = np.maximum(self._slopes * rising, 1e-6), expected_mm
        for _ in range(CLIMBS):
            weights = (slopes * _window(steps_mm - at_mm, windows_mm)).reshape(len(STEPS_MM), -1)
            at_mm = (STEPS_MM @ weights / weights.sum(0)).reshape(rising.shape)
        return at_mm, rising[0]


def _window(off_mm: Floats, width_mm: Any) -> Floats:
    exponent = np.maximum(off_mm * off_mm * (-0.5 / width_mm**2), LEAST_EXPONENT)
    weights: Floats = cv2.exp(exponent.reshape(1, -1)).reshape(exponent.shape)
    return weights


def _fitted(offsets_mm: Floats, errors_mm: Floats) -> tuple[Floats, Floats]:
    """The (n, 4) moves that explain the offsets, and the errors of the swelling."""
    weights = errors_mm**-2
    for _ in range(REWEIGHINGS):
        spread = np.linalg.inv(MOVES.T * weights[:, None] @ MOVES)
        moves = (spread @ (weights * offsets_mm @ MOVES)[..., None])[..., 0]
        misses = (offsets_mm - moves @ MOVES.T) / errors_mm
        weights = errors_mm**-2 / (1 + OUTLIER_WEIGHT * misses**2)
    return moves, np.sqrt(spread[:, 3, 3])
