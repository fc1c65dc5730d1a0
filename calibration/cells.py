"""The picture cut into one cell a stud, each summed up by its lowest spatial waves.

A cell's *look* is a complex vector with one entry a wave, so shifting it is a multiplication.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.camera import Floats, Image
from calibration.seeds import peak_offset

Looks = NDArray[np.complex64]  # (..., len(WAVES))
Mask = NDArray[np.bool_]
Projection = Callable[[Floats], Floats]  # (..., 2) studs to (..., 2) pixels

WORKING_PITCH_PX = 15.0  # finer pictures are shrunk to this
SAMPLES, ROUGH_SAMPLES = 12, 8  # across a cell
REPEATS = 0.38  # how alike a block's cells are, where they count as repeating; noise gives 1 / its side
STRIP = 64  # rows of cells that are flattened at once, which bounds the memory
SHIFTS = 16  # tried across a cell
RELIEF_STUDS = 0.6  # from the middle of the square that shading is measured in: just over a whole stud across
FAINTEST = 0.5  # of 255: added to the contrast there, so that a blank area's noise stays small
MOST_RELIEF = 4  # times that contrast: capped, so that a glint does not outweigh its stud
OUTSIDE_PX = (-1e4, 3e4)  # far outside any picture, yet within the 16 bits that OpenCV maps with
FURTHEST_REACHES = 30  # further looks all weigh the same, or their weights would round to 0
WAVES = np.array([(x, y) for y in range(4) for x in range(-3, 4) if (y, x) > (0, 0) and x * x + y * y <= 13])


ALONG = (WAVES != 0).repeat(2, 0).astype(np.float32)  # the parts of a look that vary along x, and along y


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
    window = int(pitch_px * RELIEF_STUDS) * 2 + 1
    # A median leaves no halo at edges. It is slow, and varies slowly, so it is taken in a halved picture.
    level = cv2.medianBlur(shrunk(grey, 0.5), window // 4 * 2 + 1)
    relief: Image = cv2.subtract(grey, cv2.resize(level, grey.shape[::-1]), dtype=cv2.CV_32F)
    relief /= cv2.blur(np.abs(relief), (window, window)) + FAINTEST
    return np.clip(relief, -MOST_RELIEF, MOST_RELIEF, out=relief)


def flatten(image: Image, project: Projection, first: Floats, count: tuple[int, int], samples: int) -> Image:
    """`count` (across, down) cells, from the one centred on the stud `first`, `samples` pixels each."""
    knots = project(square_of(np.arange(-1.0, count[0] + 1), np.arange(-1.0, count[1] + 1)) + first)
    knots = np.clip(np.nan_to_num(knots, nan=OUTSIDE_PX[0]), *OUTSIDE_PX).astype(np.float32)
    pixels = cv2.resize(knots, None, fx=samples, fy=samples)[samples:-samples, samples:-samples]
    return cv2.remap(image, pixels, None, cv2.INTER_LINEAR)


def looks_of(flat: Image, samples: int = SAMPLES) -> Looks:
    """(rows, columns, waves) for a flattened picture."""
    rows, columns = flat.shape[0] // samples, flat.shape[1] // samples
    cells = flat.reshape(rows, samples, columns, samples).swapaxes(1, 2).reshape(rows * columns, -1)
    return np.asarray(cells @ _basis(samples)).view(np.complex64).reshape(rows, columns, -1)


@cache
def _basis(samples: int) -> Image:
    spots = square_of((np.arange(samples) + 0.5) / samples - 0.5).reshape(-1, 2)
    return (waves_at(-spots) / np.float32(samples**2)).view(np.float32)


def looks_over(
    relief: Image, project: Projection, first: Floats, count: tuple[int, int], samples: int = ROUGH_SAMPLES
) -> Looks:
    """The looks of the cells that `flatten` would give, a strip at a time to spare memory."""
    strips = []
    for row in range(0, count[1], STRIP):
        strip = (count[0], min(STRIP, count[1] - row))
        strips.append(looks_of(flatten(relief, project, np.add(first, (0, row)), strip, samples), samples))
    return np.concatenate(strips)


def unit(looks: Looks) -> Looks:
    parts = np.ascontiguousarray(looks, np.complex64).view(np.float32)
    lengths = np.sqrt(np.einsum("...w,...w->...", parts, parts))
    return np.asarray(parts / (lengths[..., None] + 1e-6)).view(np.complex64)


def likeness(looks: Looks, expected: Looks) -> tuple[Floats, Floats]:
    """The correlation, from -1 to 1, in the waves that vary along x, and in those along y."""
    one, other = looks.view(np.float32), expected.view(np.float32)
    alike = (one * other) @ ALONG / (np.sqrt((one**2 @ ALONG) * (other**2 @ ALONG)) + 1e-9)
    return alike[..., 0], alike[..., 1]


def repeating(looks: Looks, side: int, least: float = REPEATS) -> Mask:
    """The blocks whose cells are alike. Wood grain repeats along one axis at most."""
    parts = looks.view(np.float32)
    shrink = 1 / (np.sqrt(parts**2 @ ALONG) + 1e-6)
    each_way = [pooled(parts * shrink[..., axis, None], side) ** 2 @ ALONG[:, axis] for axis in (0, 1)]
    return np.asarray(np.minimum(*each_way) > least**2)


def pooled(looks: Image, side: int) -> Image:
    """The mean over blocks of `side` × `side` cells."""
    rows, columns = looks.shape[0] // side, looks.shape[1] // side
    strips = looks[: rows * side, : columns * side].reshape(rows, side, columns, side, -1).sum(1)
    return np.asarray(strips.sum(2) / side**2)


def spread(looks: Looks, known: Mask, reach: float) -> Looks:
    """The typical look round each place, taken from the nearest `known` ones."""
    kernels = []
    for side in known.shape:
        apart = np.abs(np.subtract.outer(np.arange(side), np.arange(side)))
        kernels.append(np.exp(-np.minimum(apart / reach, FURTHEST_REACHES)).astype(np.float32))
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
