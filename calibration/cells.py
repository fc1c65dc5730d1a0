"""The picture cut into one cell a stud, each summed up by its lowest spatial waves.

A cell's *look* is a complex vector with one entry a wave, so shifting it is a multiplication.
"""

from __future__ import annotations

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.camera import Floats, Image
from calibration.seeds import peak_offset

Looks = NDArray[np.complex64]  # (..., len(WAVES))
Mask = NDArray[np.bool_]
Projection = Callable[[Floats], Floats]  # (..., 2) studs to (..., 2) pixels

WORKING_PITCH_PX = 15.0  # finer pictures are shrunk to this
SAMPLES = 12  # across a cell
STRIP = 32  # rows of cells
SHIFTS = 16  # tried across a cell
WAVES = np.array([(x, y) for y in range(4) for x in range(-3, 4) if (y, x) > (0, 0) and x * x + y * y <= 13])


ALONG_X, ALONG_Y = WAVES.T != 0  # the waves that vary along each axis


def waves_at(spots: Floats) -> Looks:
    """Multiplying a look by this moves what lay at `spots`, (..., 2) studs, to the cell's centre."""
    return np.asarray(np.exp(2j * np.pi * (spots @ WAVES.T)), np.complex64)


def square_of(steps: ArrayLike, rows: ArrayLike | None = None) -> Floats:
    """(rows, columns, 2) points (x, y)."""
    return np.stack(np.meshgrid(steps, steps if rows is None else rows), -1)


TRIED_SHIFTS = waves_at(square_of(np.arange(SHIFTS) / SHIFTS).reshape(-1, 2))


def shrunk(image: Image, scale: float) -> Image:
    """Never enlarged."""
    size = (max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale)))
    return image if scale >= 1 else cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def relief_of(grey: Image, pitch_px: float) -> Image:
    """Shading at a stud's scale, evened out so that dim, bright and faint parts weigh the same."""
    window = int(pitch_px * 0.6) * 2 + 1
    relief = grey.astype(np.float32) - cv2.medianBlur(grey, window)  # a median leaves no halo at edges
    relief /= cv2.blur(np.abs(relief), (window, window)) + 0.5
    return np.clip(relief, -4, 4, out=relief)


def flatten(image: Image, project: Projection, first: Floats, count: tuple[int, int], samples: int) -> Image:
    """`count` (across, down) cells, from the one centred on the stud `first`, `samples` pixels each."""
    knots = project(square_of(np.arange(-1.0, count[0] + 1), np.arange(-1.0, count[1] + 1)) + first)
    knots = np.clip(np.nan_to_num(knots, nan=-1e4), -1e4, 3e4).astype(np.float32)
    pixels = cv2.resize(knots, None, fx=samples, fy=samples)[samples:-samples, samples:-samples]
    return cv2.remap(image, pixels, None, cv2.INTER_LINEAR)


def looks_of(flat: Image, samples: int = SAMPLES) -> Looks:
    """(rows, columns, waves) for a flattened picture."""
    rows, columns = flat.shape[0] // samples, flat.shape[1] // samples
    cells = flat.reshape(rows, samples, columns, samples).swapaxes(1, 2).reshape(rows * columns, -1)
    spots = square_of((np.arange(samples) + 0.5) / samples - 0.5).reshape(-1, 2)
    basis = (waves_at(-spots) / np.float32(samples**2)).view(np.float32)
    return np.asarray(cells @ basis).view(np.complex64).reshape(rows, columns, -1)


def looks_over(relief: Image, project: Projection, first: Floats, count: tuple[int, int]) -> Looks:
    """The looks of the cells that `flatten` would give, a strip at a time to spare memory."""
    strips = []
    for row in range(0, count[1], STRIP):
        strip = (count[0], min(STRIP, count[1] - row))
        strips.append(looks_of(flatten(relief, project, np.add(first, (0, row)), strip, SAMPLES)))
    return np.concatenate(strips)


def unit(looks: Looks) -> Looks:
    return np.asarray(looks / (np.linalg.norm(looks, axis=-1, keepdims=True) + 1e-6), np.complex64)


def likeness(looks: Looks, expected: Looks, waves: Mask) -> Floats:
    """The correlation, from -1 to 1, in the chosen waves."""
    return np.asarray((unit(looks[..., waves]) * unit(expected[..., waves]).conj()).real.sum(-1))


def repetition(looks: Looks, side: int) -> Floats:
    """From 0 to 1, how alike the cells of each block are. Wood grain repeats along one axis at most."""
    each_way = [
        np.linalg.norm(pooled(unit(looks[..., waves]), side), axis=-1) for waves in (ALONG_X, ALONG_Y)
    ]
    return np.asarray(np.minimum(*each_way))


def pooled(looks: Looks, side: int) -> Looks:
    """The mean over blocks of `side` × `side` cells."""
    rows, columns = looks.shape[0] // side, looks.shape[1] // side
    blocks = looks[: rows * side, : columns * side].reshape(rows, side, columns, side, -1)
    return np.asarray(blocks.mean((1, 3)))


def spread(looks: Looks, known: Mask, reach: float) -> Looks:
    """The typical look round each place, taken from the nearest `known` ones."""
    kernels = []
    for side in known.shape:
        apart = np.abs(np.subtract.outer(np.arange(side), np.arange(side)))
        kernels.append(np.exp(-np.minimum(apart / reach, 30)).astype(np.float32))
    parts = np.ascontiguousarray(looks * known[..., None]).view(np.float32)
    parts = kernels[1] @ np.tensordot(kernels[0], parts, 1)
    return unit((parts / (np.abs(parts).max(-1, keepdims=True) + 1e-30)).view(np.complex64))


def best_shifts(scores: Image) -> tuple[Floats, Floats]:
    """From (n, SHIFTS²) scores, the (n, 2) shifts in studs at which they peak, and the peaks."""
    grid = scores.reshape(-1, SHIFTS, SHIFTS)
    each = np.arange(len(grid))
    y, x = np.divmod(scores.argmax(1), SHIFTS)
    top = grid[each, y, x]
    fine_x = x + peak_offset(grid[each, y, x - 1], top, grid[each, y, (x + 1) % SHIFTS])
    fine_y = y + peak_offset(grid[each, y - 1, x], top, grid[each, (y + 1) % SHIFTS, x])
    return (np.column_stack([fine_x, fine_y]) / SHIFTS + 0.5) % 1 - 0.5, top


def match(looks: Looks, expected: Looks) -> tuple[Floats, Floats]:
    """How far each of n looks lies from where it is expected, in studs, and how alike they then are."""
    return best_shifts(((unit(looks) * expected.conj()) @ TRIED_SHIFTS.T).real)
