"""How far the baseplates reach."""

from __future__ import annotations

import cv2
import numpy as np
import shapely
from scipy import ndimage

from calibration import cells
from calibration.camera import Floats, Image
from calibration.cells import Looks, Mask
from calibration.lattice import BLOCK, Grid

MARGIN_BLOCKS = 4
LEAST_PATCH = 36  # studs; less may be a spare plate that happens to lie in line
LEAST_NOTCH = 12  # studs along each side of a gap in the board


def find_board(relief: Image, colour: Image, grid: Grid) -> shapely.Polygon | None:
    """The board's outline in the lattice's studs. Where it leaves the picture, it ends a little outside."""
    first = grid.centres[0, 0] - (BLOCK - 1) / 2 - MARGIN_BLOCKS * BLOCK
    known = np.pad(grid.studded, MARGIN_BLOCKS)
    count = (known.shape[1] * BLOCK, known.shape[0] * BLOCK)
    project = grid.lattice.pixel_from_stud
    looks = cells.looks_of(cells.flatten(relief, project, first, count, cells.SAMPLES))
    expected = cells.spread(cells.pooled(looks, BLOCK), known, 1.0).repeat(BLOCK, 0).repeat(BLOCK, 1)
    pixels = project(cells.square_of(np.arange(count[0]), np.arange(count[1])) + first)
    visible = ((pixels >= 0) & (pixels < grid.lattice.size_px)).all(-1)

    studded = _studded(_likeness(looks, expected))
    if not studded.any():
        return None
    bottom, top = _span(looks, expected, studded, visible, cells.WAVES[:, 0] != 0)
    turned = (part.swapaxes(0, 1) for part in (looks, expected, studded, visible))
    left, right = _span(*turned, cells.WAVES[:, 1] != 0)  # type: ignore[call-arg]
    inside = np.zeros_like(studded)
    inside[bottom:top, left:right] = True

    tints = cv2.resize(cells.flatten(colour, project, first, count, 4), count, interpolation=cv2.INTER_AREA)
    board = _polygon_of(inside & ~_notches(inside, studded, visible, tints))
    return board and shapely.transform(board, lambda corners: corners + first - 0.5)


def _likeness(looks: Looks, expected: Looks) -> Floats:
    return np.asarray((cells.unit(looks) * cells.unit(expected).conj()).real.sum(-1))


def _studded(likeness: Floats) -> Mask:
    clear = ndimage.binary_opening(ndimage.uniform_filter(likeness, 3) > 0.28, np.ones((3, 3)))
    labels, _ = ndimage.label(clear)
    return np.asarray(clear & (np.bincount(labels.ravel()) >= LEAST_PATCH)[labels])


def _span(looks: Looks, expected: Looks, studded: Mask, visible: Mask, waves: Mask) -> tuple[int, int]:
    """The board's first row, and one past its last. `waves` are those that its own edge does not excite."""
    likeness = _likeness(looks[..., waves], expected[..., waves])
    first = _first_row(likeness, studded, visible)
    return first, len(studded) - _first_row(likeness[::-1], studded[::-1], visible[::-1])


def _first_row(likeness: Floats, studded: Mask, visible: Mask) -> int:
    """Whole rows vote, so neither a figure on the edge nor a wall's top hanging over it matters."""
    rough = int(np.argmax(studded.sum(1) >= min(8, studded.sum(1).max())))
    columns = studded[rough : rough + 8].any(0)
    seen = visible[:, columns]
    rows = (likeness[:, columns] * seen).sum(1) / np.maximum(seen.sum(1), 4)
    gains = rows - 0.4 * np.median(likeness[rough : rough + 8][studded[rough : rough + 8]])
    start = max(rough - 8, 0)
    return start + int(np.argmin(np.r_[0, np.cumsum(gains[start : rough + 8])]))


def _notches(inside: Mask, studded: Mask, visible: Mask, tints: Image) -> Mask:
    """Large gaps that open on to the table and have its colour: a smooth building is not one."""
    gaps = ndimage.binary_opening(inside & ~studded, np.ones((LEAST_NOTCH, LEAST_NOTCH)))
    labels, count = ndimage.label(gaps)
    notches = np.zeros_like(inside)
    for label in range(1, count + 1):
        gap = labels == label
        beside = ndimage.maximum_filter(gap, 9) & ~inside
        if not beside.any() or not (gap & visible).any():
            continue
        apart = np.linalg.norm(tints[beside & visible] - np.median(tints[gap & visible], 0), axis=1)
        if len(apart) == 0 or np.percentile(apart, 20) < 40:
            notches |= gap
    return notches


def _polygon_of(mask: Mask) -> shapely.Polygon | None:
    runs = []
    for row, line in enumerate(mask):
        ends = np.flatnonzero(np.diff(np.r_[False, line, False])).reshape(-1, 2)
        runs += [shapely.box(start, row, end, row + 1) for start, end in ends]
    if not runs:
        return None
    whole = shapely.union_all(runs)
    if not isinstance(whole, shapely.Polygon):  # islands of plates, with bare table between them
        whole = whole.convex_hull
    return shapely.Polygon(shapely.get_exterior_ring(whole.simplify(0)))
