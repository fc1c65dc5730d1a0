"""How far the baseplates reach."""

from __future__ import annotations

import cv2
import numpy as np
import shapely
from scipy import ndimage

from calibration import cells
from calibration.camera import Floats, Image
from calibration.cells import Mask
from calibration.lattice import BLOCK, Grid

MARGIN_BLOCKS = 4
LEAST_PATCH = 36  # studs; less may be a spare plate that happens to lie in line
LEAST_ISLAND = 200
PLATE_STUDS = 16  # baseplates' sides are multiples of this, which tells how much a wall on the edge hides
THICKEST_WALL = 3
OTHER_COLOUR = 40  # a distance between two BGR values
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

    along_x, along_y = (cells.likeness(looks, expected, waves) for waves in (cells.ALONG_X, cells.ALONG_Y))
    studded = _studded(along_x, along_y)
    if not studded.any():
        return None
    tints = cv2.resize(cells.flatten(colour, project, first, count, 4), count, interpolation=cv2.INTER_AREA)
    # An edge of the board is a strong wave across itself, so each pair is judged by the waves along it.
    bottom, top = _span(along_x, studded, visible, tints)
    left, right = _span(along_y.T, studded.T, visible.T, tints.swapaxes(0, 1))
    inside = np.zeros_like(studded)
    inside[bottom:top, left:right] = True
    board = _polygon_of(inside & ~_notches(inside, studded, visible, tints))
    return board and shapely.transform(board, lambda corners: corners + first - 0.5)


def _studded(along_x: Floats, along_y: Floats) -> Mask:
    likeness = np.minimum(ndimage.uniform_filter(along_x, 3), ndimage.uniform_filter(along_y, 3))
    clear = ndimage.binary_opening(likeness > 0.25, np.ones((3, 3)))
    labels, _ = ndimage.label(clear)
    sizes = np.bincount(labels.ravel(), clear.ravel())
    clear = (sizes >= LEAST_PATCH)[labels]
    # Walls cut the board into patches, but a small one well apart from the rest is not the board.
    groups, _ = ndimage.label(ndimage.maximum_filter(clear, 7))
    sizes = np.bincount(groups.ravel(), clear.ravel())
    return np.asarray(clear & (sizes >= min(sizes.max(), LEAST_ISLAND))[groups])


def _span(likeness: Floats, studded: Mask, visible: Mask, tints: Image) -> tuple[int, int]:
    """The board's first row, and one past its last."""
    ends, hidden = [], []
    for way in (slice(None), slice(None, None, -1)):
        ends.append(_first_row(likeness[way], studded[way], visible[way]))
        hidden.append(_is_walled(ends[-1], studded[way], visible[way], tints[way]))
    missing = -(len(studded) - sum(ends)) % PLATE_STUDS
    if 0 < missing <= THICKEST_WALL * sum(hidden):
        before = missing * hidden[0] // sum(hidden)
        ends = [ends[0] - before, ends[1] - (missing - before)]
    return max(ends[0], 0), len(studded) - ends[1]


def _is_walled(row: int, studded: Mask, visible: Mask, tints: Image) -> bool:
    """Whether something other than the table lies just beyond most of this edge."""
    if row < 2:
        return False
    columns = studded[row : row + 3].any(0) & visible[row - 2]
    far_rows = np.maximum(row - 12, visible[:, columns].argmax(0) + 1)
    near, far = tints[row - 2, columns].astype(float), tints[far_rows, np.flatnonzero(columns)]
    return bool(columns.any() and np.median(np.linalg.norm(near - far, axis=1)) > OTHER_COLOUR)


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
        if len(apart) == 0 or np.percentile(apart, 20) < OTHER_COLOUR:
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
