"""How far the baseplates reach."""

from __future__ import annotations

from itertools import pairwise

import numpy as np
import shapely
from scipy import ndimage

from calibration.camera import Floats, Image
from calibration.cells import Mask
from calibration.ground import GroundMap

LEAST_PATCH = 36  # studs; less may be a spare plate that happens to lie in line
LEAST_ISLAND = 200  # studs, for a patch well apart from the rest
PLATE_STUDS = 16  # baseplates' sides are multiples of this
# A row counts for being on the board by its share of studs, less the share that it needs.
NEEDED_SHARE, NEEDED_AMONG_BRICKS = 0.35, 0.1
HIDDEN_ROW = 0.03  # the most that counts against a row whose studs bricks may hide
WHOLE_PLATES = 0.6  # what a length of whole baseplates counts for
COLOUR_CHANGE = 0.5  # and what a change of colour does: far studs blur into the row beyond the edge
MOST_HIDDEN_ROWS = 2 * PLATE_STUDS  # beyond the last studs: a whole baseplate may be built over
BESIDE = 6  # studs from the board to where the table's colour is taken
THICKEST_WALL = 3  # studs
OTHER_COLOUR = 40  # a distance between two BGR values
USUAL_LEVEL, MOST_GAIN = 100, 3  # of 255: a darker picture is brightened to it, but not until it is all noise
EVEN_PERCENT = 80  # of a gap, that must have one colour for it to be bare table
LEAST_NOTCH = 13  # studs along each side of a gap in the board
STUDDED = 0.25  # the likeness, over a patch, at which studs show; low, since specks are then dropped
JOIN_STUDS = 7  # patches with a narrower gap between them, such as a wall makes, are one group
CUT_OFF_SHARE = 0.25  # of the fullest row: with so many studs at the picture's edge, the length says nothing
ROW_STUDS = 8  # the first row with so many is roughly the edge: fewer may be strays
INNER_ROWS = 8  # from there inward: they show how like studs a row of the board is, and may hold the edge
FEWEST_SEEN = 4  # studs: a row with fewer in view counts for less
WALL_ROW = 0.02  # what counts against a row under a wall at the edge, for each stud further out
CROWDED_SHARE = 0.7  # of a row: with so much unlike the table, it may be board that bricks hide
TABLE_ROWS = 12  # beyond an edge, where the table shows even past a wall
NOTCH_RIM_STUDS = 9  # the square round a gap in which the table beside it is sampled
NOTCH_LIKENESS = 0.12  # both axes' together: a gap with more has faint studs, so it is board
TABLE_PERCENT = 40  # of the table beside a gap, that must have the gap's colour
SEAM_STUDS = 3  # a notch's corner this near to a seam is moved on to it
PATCH_STUDS = 3  # the square over which likeness is averaged, and the least that counts as studded
EDGE_ROWS = 3  # just inside an edge: their studs say in which columns the board reaches it
LEAST_CHANGE = OTHER_COLOUR / 2  # a fainter change of colour at an edge counts for less


def find_board(ground: GroundMap) -> shapely.Polygon | None:
    """The board's outline in the lattice's studs. Where it leaves the picture, it ends a little outside."""
    along_x, along_y, visible = ground.along_x, ground.along_y, ground.visible
    studded = _studded(along_x, along_y)
    if not studded.any():
        return None
    tints = _brightened(ground.colours, visible)
    # An edge of the board is a strong wave across itself, so each pair is judged by the waves along it.
    bottom, top = _span(along_x, studded, visible, tints)
    left, right = _span(along_y.T, studded.T, visible.T, tints.swapaxes(0, 1))
    inside = np.zeros_like(studded)
    inside[bottom:top, left:right] = True
    board = polygon_of(inside & ~_notches(inside, studded, visible, tints, along_x + along_y))
    return board and shapely.transform(_on_seams(board), lambda corners: corners + ground.first - 0.5)


def _brightened(colours: Image, visible: Mask) -> Floats:
    """In a dim room, all colours are nearer to one another."""
    level = np.median(colours[visible].max(-1))
    return np.asarray(colours * np.clip(USUAL_LEVEL / (level + 1), 1, MOST_GAIN), float)


def _studded(along_x: Floats, along_y: Floats) -> Mask:
    likeness = np.minimum(
        ndimage.uniform_filter(along_x, PATCH_STUDS), ndimage.uniform_filter(along_y, PATCH_STUDS)
    )
    clear = ndimage.binary_opening(likeness > STUDDED, np.ones((PATCH_STUDS, PATCH_STUDS), bool))
    labels, _ = ndimage.label(clear)
    sizes = np.bincount(labels.ravel(), clear.ravel())
    clear = (sizes >= LEAST_PATCH)[labels]
    # Walls cut the board into patches, but a small one well apart from the rest is not the board.
    groups, _ = ndimage.label(ndimage.maximum_filter(clear, JOIN_STUDS))
    sizes = np.bincount(groups.ravel(), clear.ravel())
    return np.asarray(clear & (sizes >= min(sizes.max(), LEAST_ISLAND))[groups])


def _span(likeness: Floats, studded: Mask, visible: Mask, tints: Image) -> tuple[int, int]:
    """The board's first row, and one past its last. Where that is in doubt, whole baseplates settle it."""
    firsts, first_costs = _first_rows(likeness, studded, visible, tints)
    lasts, last_costs = _first_rows(likeness[::-1], studded[::-1], visible[::-1], tints[::-1])
    lengths = len(studded) - np.add.outer(firsts, lasts)
    costs = np.add.outer(first_costs, last_costs)
    cut_off = studded & ~ndimage.minimum_filter1d(visible, 3, axis=0)
    if cut_off.sum() < studded.sum(1).max() * CUT_OFF_SHARE:
        costs -= WHOLE_PLATES * (lengths % PLATE_STUDS == 0)
    first, last = np.unravel_index(costs.argmin(), costs.shape)
    return int(firsts[first]), len(studded) - int(lasts[last])


def _first_rows(likeness: Floats, studded: Mask, visible: Mask, tints: Image) -> tuple[Image, Floats]:
    """Rows where the board may start, and what speaks against each.

    Whole rows vote, so neither a figure on the edge nor a wall's top hanging over it matters.
    """
    rough = int(np.argmax(studded.sum(1) >= min(ROW_STUDS, studded.sum(1).max())))
    inner = slice(rough, rough + INNER_ROWS)
    columns = np.asarray(studded[inner].any(0))
    seen = visible[:, columns]
    rows = (likeness[:, columns] * seen).sum(1) / np.maximum(seen.sum(1), FEWEST_SEEN)
    shares = rows / np.median(likeness[inner][studded[inner]])
    among_bricks = np.maximum(shares - NEEDED_AMONG_BRICKS, -HIDDEN_ROW)
    gains = shares - NEEDED_SHARE
    gains[~seen.any(1)] = -1
    tried = np.arange(max(rough - MOST_HIDDEN_ROWS, 0), min(rough + INNER_ROWS, len(rows)))
    edge = int(tried[np.argmin(np.cumsum(gains[tried]) - gains[tried])])
    gains = np.where(_stands_out(studded, visible, tints), among_bricks, gains)
    if _is_walled(edge, studded, visible, tints):
        gains[edge - THICKEST_WALL : edge] = -WALL_ROW * np.arange(THICKEST_WALL, 0, -1)
        return tried, np.cumsum(gains[tried]) - gains[tried]
    changes = [
        abs(row - edge) <= 1 and _colour_change(row, columns, visible, tints) for row in tried.tolist()
    ]
    return tried, np.cumsum(gains[tried]) - gains[tried] - COLOUR_CHANGE * np.array(changes)


def _colour_change(row: int, columns: Mask, visible: Mask, tints: Image) -> float:
    """From 0 to 1, how much of the change from the table's colour to the board's comes just at this row."""
    if not 2 <= row < len(tints) - 1 or not (columns := columns & visible[row - 2 : row + 2].all(0)).any():
        return 0.0
    steps = np.median(
        np.linalg.norm(np.diff(tints[row - 2 : row + 2, columns].astype(float), axis=0), axis=-1), 1
    )
    return float(steps[1] / max(steps.sum(), LEAST_CHANGE))


def _stands_out(studded: Mask, visible: Mask, tints: Image) -> Mask:
    """The rows that are mostly unlike the table at both their ends, as a crowded part of the board is."""
    left, right = np.flatnonzero(studded.any(0))[[0, -1]]
    rows = np.arange(len(studded))
    unlike = visible[:, left : right + 1].copy()
    first_seen, last_seen = visible.argmax(1), visible.shape[1] - 1 - visible[:, ::-1].argmax(1)
    for ends in (np.maximum(left - BESIDE, first_seen + 1), np.minimum(right + BESIDE, last_seen - 1)):
        table = tints[rows, np.clip(ends, 0, visible.shape[1] - 1), None].astype(float)
        unlike &= np.linalg.norm(tints[:, left : right + 1] - table, axis=-1) > OTHER_COLOUR
    return np.asarray(unlike.mean(1) > CROWDED_SHARE)


def _is_walled(row: int, studded: Mask, visible: Mask, tints: Image) -> bool:
    """Whether something other than the table lies just beyond most of this edge."""
    if row < THICKEST_WALL:
        return False
    columns = studded[row : row + EDGE_ROWS].any(0) & visible[row - 2]
    far_rows = np.maximum(row - TABLE_ROWS, visible[:, columns].argmax(0) + 1)
    near, far = tints[row - 2, columns].astype(float), tints[far_rows, np.flatnonzero(columns)]
    return bool(columns.any() and np.median(np.linalg.norm(near - far, axis=1)) > OTHER_COLOUR)


def _notches(inside: Mask, studded: Mask, visible: Mask, tints: Image, likeness: Floats) -> Mask:
    """Large gaps that open on to the table and have its colour: neither a smooth roof nor a deep shadow."""
    cores = ndimage.minimum_filter(inside & ~studded, LEAST_NOTCH, mode="constant")
    gaps = ndimage.maximum_filter(cores, LEAST_NOTCH)
    labels, count = ndimage.label(gaps)
    notches = np.zeros_like(inside)
    for label in range(1, count + 1):
        gap = labels == label
        beside = ndimage.maximum_filter(gap, NOTCH_RIM_STUDS) & ~inside
        if not beside.any() or not (gap & visible).any() or likeness[gap & visible].mean() > NOTCH_LIKENESS:
            continue
        colour = np.median(tints[gap & visible], 0)
        within, without = (np.linalg.norm(tints[part & visible] - colour, axis=1) for part in (gap, beside))
        if np.percentile(within, EVEN_PERCENT) > OTHER_COLOUR:
            continue  # a castle that hides the edge behind it
        if len(without) == 0 or np.percentile(without, TABLE_PERCENT) < OTHER_COLOUR:
            notches |= gap
    return notches


def _on_seams(board: shapely.Polygon) -> shapely.Polygon:
    """A notch's sides are known only to a stud or two, unless they lie where baseplates meet."""
    corners = shapely.get_coordinates(board)
    from_edge = corners - corners.min(0)
    off_seam = from_edge - np.round(from_edge / PLATE_STUDS) * PLATE_STUDS
    whole = from_edge.max(0) % PLATE_STUDS == 0
    snapped = (
        shapely.Polygon(corners - off_seam * (whole & (np.abs(off_seam) <= SEAM_STUDS))).buffer(0).simplify(0)
    )
    return snapped if isinstance(snapped, shapely.Polygon) and not snapped.is_empty else board


def polygon_of(mask: Mask) -> shapely.Polygon | None:
    runs = []
    changes = np.flatnonzero(np.r_[True, (mask[1:] != mask[:-1]).any(1), True])
    for bottom, top in pairwise(changes):
        ends = np.flatnonzero(np.diff(np.r_[False, mask[bottom], False])).reshape(-1, 2)
        runs += [shapely.box(start, bottom, end, top) for start, end in ends]
    if not runs:
        return None
    whole = shapely.union_all(runs)
    if not isinstance(whole, shapely.Polygon):  # islands of plates, with bare table between them
        whole = whole.convex_hull
    return shapely.Polygon(shapely.get_exterior_ring(whole.simplify(0)))
