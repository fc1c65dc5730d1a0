"""Where a stud is, whatever the light.

Only a stud's shading shows, and it moves with the lamp and the point of view. The round top does not.
So studs are drawn under many lights, and a cell is shifted until it is most like one of those.
"""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from calibration import cells
from calibration.camera import STUD_MM, Floats, Image
from calibration.cells import Looks

RADIUS_MM = 2.4
SEEN_AT_MM = 1.3  # a stud is 1.7 mm tall, but blur mixes its top with the side that shows
DRAWINGS, SAMPLES = 600, 24
NOISE = 0.003  # the share of a look's energy, per wave, that no drawing need explain

Spots = NDArray[np.complexfloating[Any, Any]]  # x + iy, in mm


def stud_tops(looks: Looks) -> Floats:
    """For n looks, the (n, 2) offsets of the studs' tops from their cells' middles, in studs."""
    oddness = np.empty((len(looks), len(cells.TRIED_SHIFTS)), np.float32)
    for start in range(0, len(looks), 64):  # in batches, to spare memory
        shifted = (cells.unit(looks[start : start + 64, None]) * cells.TRIED_SHIFTS).view(np.float32)
        oddness[start : start + 64] = np.einsum("nsw,nsw->ns", shifted @ _surprise(), shifted)
    return cells.best_shifts(-oddness)[0]


@cache
def _surprise() -> Image:
    """The inverse covariance of the drawings' looks."""
    parts = drawn_studs().view(np.float32)
    covariance = parts.T @ parts / DRAWINGS
    return np.asarray(np.linalg.inv(covariance / NOISE + np.eye(len(covariance))), np.float32)


@cache
def drawn_studs() -> Looks:
    rng = np.random.default_rng(0)
    return blurred_looks(_draw_studs(rng), rng)


def blurred_looks(drawings: Floats, rng: np.random.Generator) -> Looks:
    """The looks of (n, SAMPLES, SAMPLES) drawings, each through a different lens."""
    looks = cells.looks_of(drawings.reshape(-1, SAMPLES).astype(np.float32), SAMPLES)[:, 0]
    blur_studs = rng.uniform(0.02, 0.11, (len(looks), 1))
    return cells.unit(looks * np.exp(-2 * (np.pi * blur_studs) ** 2 * (cells.WAVES**2).sum(1)))


def _draw_studs(rng: np.random.Generator) -> Floats:
    """(DRAWINGS, SAMPLES, SAMPLES) brightnesses, with the stud's top in the middle."""

    def between(low: float, high: float) -> Floats:
        return rng.uniform(low, high, (DRAWINGS, 1, 1))

    def painted(under: Floats, outside_mm: Floats, shade: Floats) -> Floats:
        return under + (shade - under) * np.clip(0.5 - outside_mm * SAMPLES / STUD_MM, 0, 1)

    spots = cells.square_of(((np.arange(SAMPLES) + 0.5) / SAMPLES - 0.5) * STUD_MM) @ np.array([1, 1j])
    bold = between(0, 1) ** 0.2  # with the lamp beside the lens, there is little but a thin ring
    foot = np.exp(2j * np.pi * between(0, 1)) * between(0, 1.4) * bold
    away = np.exp(2j * np.pi * between(0, 1))
    lit = np.maximum(-(spots / np.abs(spots) * away.conj()).real, 0)
    beyond_side = _outside_sweep(spots, foot)

    beyond_shadow = _outside_sweep(spots - foot, away * between(0, 2.2) * bold) / between(1, 3.5)
    picture = painted(np.ones(1), beyond_shadow, 1 - between(0, 0.6) * bold)
    picture *= 1 - between(0, 0.35) * bold * np.exp(-np.maximum(beyond_side, 0) / 0.7)
    picture = painted(picture, beyond_side, between(0.25, 0.7) + between(0, 0.7) * lit)
    picture = painted(picture, np.abs(spots) - RADIUS_MM, 1.02 + between(-0.6, 0.7) ** 5)
    rim = np.exp(-(((np.abs(spots) - RADIUS_MM) / 0.2) ** 2))
    glint = between(0, 1) ** 3 * lit**2 + between(0, 1) ** 12  # on a dark plate the whole rim may shine
    return np.asarray(picture + rim * (glint - between(0, 0.3)))


def _outside_sweep(spots: Spots, path: Spots) -> Floats:
    """How far each spot lies outside what a stud's disc covers when slid along `path`."""
    apart = (spots - path / 2) / STUD_MM
    nearest = (apart - np.round(apart)) * STUD_MM + path / 2  # the neighbours' shadows reach in too
    along = np.clip((nearest * path.conj()).real / (np.abs(path) ** 2 + 1e-6), 0, 1)
    return np.asarray(np.abs(nearest - along * path) - RADIUS_MM)
