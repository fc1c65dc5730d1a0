"""The studs round a figure's feet. They are in step with the baseplate's only at their true height."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import STUD_MM, Floats, Image
from calibration.result import PlacedPhoto
from vision.overhead import Overhead, overhead

RADIANS_PER_MM = 2 * np.pi / STUD_MM
GROUND_REACH_MM, GROUND_PX_PER_MM = 160.0, 0.45  # a stud's look is learnt this widely: no platform sways it
REACH_MM, PX_PER_MM = 30.0, 0.8  # the floor round the feet
NEAR_FEET_MM = 14.0  # studs count for less the further they are from the feet
BODY_MM, BODY_HEIGHT_MM = 9.0, 46.0  # half the width of a figure, and its height
AT_FEET_MM = 16.0  # what shows within this, beside the body, gives the floor's colour
FLOOR_COLOUR = 0.25  # between logarithms; studs of another colour are likely on another level
SHADE_DISCOUNT = 0.7  # of a change in brightness, since the figure shades its floor
DARK_LEVELS = 12  # added before the logarithm, since black is noisy
LOG = np.log(np.arange(256, dtype=np.float32) + DARK_LEVELS)
NOISE_BLUR_MM, SHADING_BLUR_MM = 0.9, 2.0  # a stud's shading lies between these scales
STUD_RELIEF = 0.04  # in the logarithm of brightness; bolder things, such as a brick's edge, count for less

# A match is a correlation with the baseplate's studs: about 0.5 in step, and under 0.15 on a smooth floor.
MATCH_WORTH = 50.0  # in the logarithm of odds; this puts plain studs within 0.3 mm of their step
FAINT_MATCH, PLAIN_MATCH = 0.13, 0.3  # at its best step: from no sign of studs to a sure one
GROUND_IN_STEP, GROUND_SHOWS = 0.95, 0.9  # shares of ground figures' plain studs; and of those figures
RAISED_IN_STEP, RAISED_SHOWS = 0.7, 0.6  # the same on low scenery
# The baseplate may show beside a raised figure's feet, but not all round them. So from the
# first of these matches with the ground to the second, raised figures that have it get so much rarer.
GROUND_MATCHES, SHOWS_GROUND = (0.3, 0.55), (1.0, 0.02)
IN_STEP_HALVES_MM = 100.0  # higher scenery is more often built off the grid, and calibration errors grow
_SHIFTS = np.arange(0, STUD_MM, 0.5)  # fine enough to sample the peak of a plain match
_X, _Y = (each.ravel() for each in np.meshgrid(_SHIFTS, _SHIFTS))
EVERY_STEP = np.exp(1j * RADIANS_PER_MM * np.array([_X, _Y, _X + _Y, _X - _Y]))  # as `_waves` has them


class StudWitness:
    """Says how high floors are in one picture of a studded board."""

    def __init__(self, photo: PlacedPhoto) -> None:
        self._photo, self._camera = photo, photo.calibration.camera
        self._lens_mm, self._below_lens = self._camera.position_mm[2], complex(*self._camera.position_mm[:2])

    def costs(self, feet_mm: complex, z_mm: float, heights_mm: Floats) -> Floats:
        """For feet that seem to be at `feet_mm` and `z_mm`: what their floor's studs say of each height.

        That is on the scale of squared errors. The first height is the baseplate's.
        """
        waves = self._matching_waves(feet_mm, z_mm, heights_mm)
        at_any_step = (waves[abs(heights_mm - z_mm).argmin()] @ EVERY_STEP).real
        match = waves.real.sum(1)
        odds = np.exp(MATCH_WORTH * match) / np.exp(MATCH_WORTH * at_any_step).mean()
        beside = np.interp(match[0], GROUND_MATCHES, SHOWS_GROUND)
        in_step = RAISED_IN_STEP * 0.5 ** (heights_mm / IN_STEP_HALVES_MM)
        if_plain = 1 - in_step + in_step * odds + beside * odds[0]
        plain = np.interp(at_any_step.max(), (FAINT_MATCH, PLAIN_MATCH), (0, 1))
        likelihood = plain * RAISED_SHOWS * if_plain + (1 - plain) * (1 - RAISED_SHOWS)
        if_plain = 1 - GROUND_IN_STEP + GROUND_IN_STEP * odds[0]
        likelihood[0] = plain * GROUND_SHOWS * if_plain + (1 - plain) * (1 - GROUND_SHOWS)
        costs: Floats = -2 * np.log(2 * likelihood)  # 0 for a raised floor that shows no studs
        return costs

    def _matching_waves(self, feet_mm: complex, z_mm: float, heights_mm: Floats) -> NDArray[Any]:
        """(heights, 4): the floor's waves against the baseplate's. Their real parts add up to a match."""
        outward, depth_mm = feet_mm - self._below_lens, self._lens_mm - z_mm
        look = self._look(self._below_lens + outward * self._lens_mm / depth_mm)
        x, y = feet_mm.real, feet_mm.imag
        bounds_mm = (x - REACH_MM, y - REACH_MM, x + REACH_MM, y + REACH_MM)
        floor = overhead(self._photo.image, self._camera, bounds_mm, z_mm, PX_PER_MM)
        weights = _floor_weights(floor, feet_mm, outward * BODY_HEIGHT_MM / (depth_mm - BODY_HEIGHT_MM))
        relief = _relief(cv2.cvtColor(floor.image, cv2.COLOR_BGR2GRAY), PX_PER_MM)
        seen = _waves(floor, weights * relief, self._below_lens, (self._lens_mm - heights_mm) / depth_mm)
        spread = np.sqrt(weights.sum() * (weights * relief**2).sum() / 2) * np.linalg.norm(look)
        waves: NDArray[Any] = seen * look.conj() / (spread + 1e-9)
        return waves

    def _look(self, spot: complex) -> NDArray[Any]:
        """The four waves of the baseplate's studs round a spot, which change with the light and the view."""
        board, relief = self._board
        middle, reach = (spot - board.origin_mm) * board.px_per_mm, GROUND_REACH_MM * board.px_per_mm
        left, top, right, bottom = (
            max(round(place + way * reach), 0) for way in (-1, 1) for place in (middle.real, middle.imag)
        )
        near = replace(board, origin_mm=board.spots(complex(left, top)))
        look: NDArray[Any] = _waves(near, relief[top:bottom, left:right], 0j, np.ones(1))[0]
        return look

    @cached_property
    def _board(self) -> tuple[Overhead, NDArray[Any]]:
        """From above, and its relief."""
        outline = np.array(self._photo.calibration.outline_mm)
        grey = cv2.cvtColor(self._photo.image, cv2.COLOR_BGR2GRAY)
        board = overhead(grey, self._camera, (*outline.min(0), *outline.max(0)), 0.0, GROUND_PX_PER_MM)
        return board, _relief(board.image, GROUND_PX_PER_MM)


def _floor_weights(floor: Overhead, feet_mm: complex, head: complex) -> NDArray[Any]:
    """How surely each pixel shows the floor that the feet are on. The figure seems to lean by `head`."""
    height, width = floor.image.shape[:2]
    offsets = floor.spots(np.arange(width) + 1j * np.arange(height)[:, None]) - feet_mm
    up_body = (offsets * head.conjugate()).real / (abs(head) ** 2 + 1e-6)
    from_feet_mm, beside = abs(offsets), abs(offsets - head * up_body.clip(0, 1)) > BODY_MM
    colours = cv2.LUT(cv2.blur(floor.image, (3, 3)), LOG).reshape(-1, 3)
    usual = np.sort(colours[(beside & (from_feet_mm < AT_FEET_MM)).ravel()], axis=0)
    change = (colours - usual[len(usual) // 2]) @ (np.eye(3, dtype=np.float32) - SHADE_DISCOUNT / 3)
    unlike = np.einsum("pc,pc->p", change, change).reshape(height, width) / FLOOR_COLOUR**2
    weights: NDArray[Any] = beside * np.exp(-((from_feet_mm / NEAR_FEET_MM) ** 2 + unlike) / 2)
    return weights.astype(np.float32)


def _relief(levels: Image, px_per_mm: float) -> NDArray[Any]:
    def blurred(values: NDArray[Any], by_mm: float) -> NDArray[Any]:
        return cv2.GaussianBlur(values, (0, 0), by_mm * px_per_mm)

    grey = blurred(cv2.LUT(levels, LOG), NOISE_BLUR_MM)
    relief = grey - blurred(grey, SHADING_BLUR_MM)
    evened: NDArray[Any] = relief / (blurred(relief * relief, SHADING_BLUR_MM) + STUD_RELIEF**2)
    return evened


def _waves(view: Overhead, relief: NDArray[Any], centre: complex, swells: Floats) -> NDArray[Any]:
    """(swells, 4): the waves across, down and along both diagonals, with the view swollen about `centre`."""
    height, width = relief.shape
    xs, ys = view.spots(np.arange(width)).real, view.spots(1j * np.arange(height)).imag
    across, down = (
        _turned(-RADIANS_PER_MM * (middle + swells[:, None] * (places - middle)))
        for middle, places in ((centre.real, xs), (centre.imag, ys))
    )
    by_row = across @ relief.T
    sums = [by_row.sum(1), down @ relief.sum(1), (by_row * down).sum(1), (by_row * down.conj()).sum(1)]
    return np.stack(sums, -1)


def _turned(radians: Floats) -> NDArray[Any]:
    """e^(i radians), several times faster than `np.exp` gives it."""
    single = radians.astype(np.float32)
    turns: NDArray[Any] = np.cos(single) + 1j * np.sin(single)
    return turns
