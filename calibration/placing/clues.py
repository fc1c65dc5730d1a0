"""What in one picture can tell which stud is which: the board's edges, and where things stand on it."""

from __future__ import annotations

from dataclasses import dataclass, fields

import cv2
import numpy as np
import shapely
from scipy import ndimage

from calibration import cells
from calibration.camera import STUD_MM, Floats, Image
from calibration.cells import Mask
from calibration.ground import GroundMap
from calibration.result import Calibration

RIM_STUDS = 12  # kept round the board, in case it was found too small
SURE_EDGE_STUDS = 2  # nearer to the picture's edge, the board may only seem to end
PLAIN_STUDS = 0.45  # the likeness, over a patch, of open ground
COLOUR_BLOCK = 4  # studs: the ground's colour is taken in blocks of this side
BRIGHTNESS_WEIGHT = 0.45  # against hue, since shadows and sheen change brightness alone
UNLIKE_GROUND = (0.13, 0.30)  # differences of logarithms: from surely ground to surely not
EDGE_STEP = 0.15  # the same between neighbouring studs, where an edge is plain
BLACKED_OUT = 3  # of 255: a stored picture is black outside the table's area
BLACK_LEVEL = 12.0  # of 255: added before taking logarithms, so that noise in the dark stays small
HIDDEN_BY_LIKENESS = (0.5, 0.8), (1, 0.3)  # likenesses, and weights: an odd colour with studs may be a plate
CLEAR_BY_LIKENESS = (0, 0.5), (0.4, 1)  # the same: the ground's colour with no studs may be a thing
FAINTEST_TINT = 0.02  # in logarithms: a fainter difference gives less than a unit vector
MOST_HUE = 0.3  # in logarithms: capped, so that one vivid plate does not outweigh the rest
LEAST_PLAIN = 0.4  # of a block: with less open ground, it takes its colour from the nearest that has more
FOOT_STUDS = 1.3  # how far towards the lens open ground is looked for: just past a thing's blurred edge
PATCH_STUDS = 3  # the square over which a clue is averaged, since one stud's is noisy


@dataclass(frozen=True, eq=False)
class Clues:
    """Maps with a row for each y and a column for each x, from 0 to 1."""

    first: Floats  # (2,) the stud of row 0 and column 0
    on_board: Mask
    off_board: Mask  # where neither is set, the picture doesn't say
    studs: Floats  # studs plainly show
    clear: Floats  # the ground shows
    hidden: Floats  # something stands here, or in front of it
    feet: Floats  # the edge of what is hidden that is nearest to the lens: things touch the ground there
    tints: Floats  # (rows, columns, 3) unit vectors: how the things there differ from the ground
    plates: Floats  # (rows, columns, 2) how the ground's hue differs from its mean
    shades: Floats  # (rows, columns, 3) each stud's colour, or NaN where it is not in the picture

    def moved(self, quarters: int, shift_studs: tuple[int, int] = (0, 0)) -> Clues:
        """In a frame where each spot is turned anticlockwise about the origin, then shifted."""
        corners = np.array([self.first, self.first + self.clear.shape[::-1]]) @ (1, 1j) * 1j**quarters
        first = np.round([corners.real.min(), corners.imag.min()]) + shift_studs
        maps = {field.name: np.rot90(getattr(self, field.name), -quarters) for field in fields(self)[1:]}
        return Clues(first, **maps)

    def steps(self) -> Floats:
        """(rows, columns, 2) how plainly the colour changes from the stud before, along x and along y."""
        steps = []
        for axis in (1, 0):
            step = np.nan_to_num(np.linalg.norm(np.diff(self.shades, axis=axis, prepend=np.nan), axis=-1))
            beside = np.maximum(np.roll(step, 1, axis), np.roll(step, -1, axis))  # a blurred edge has two
            steps.append(np.clip((step - beside) / EDGE_STEP, 0, 1))
        return np.dstack(steps)


def find_clues(ground: GroundMap, calibration: Calibration) -> Clues:
    low = np.maximum(-RIM_STUDS - ground.first, 0).round().astype(int)
    high = (np.array(calibration.size_mm) / STUD_MM + RIM_STUDS - ground.first).round().astype(int)
    part = np.s_[low[1] : high[1], low[0] : high[0]]
    first, visible, colours = ground.first + low, ground.visible[part], ground.colours[part]
    spots_mm = (cells.square_of(*map(np.arange, visible.shape[::-1])) + first + 0.5) * STUD_MM
    inside = shapely.contains_xy(shapely.Polygon(calibration.outline_mm), *spots_mm.transpose(2, 0, 1))
    visible = ndimage.minimum_filter(visible, 3)
    shown = visible & ndimage.minimum_filter(colours.max(-1) > BLACKED_OUT, 3)
    on_board, off_board = inside & visible, ~inside & ndimage.minimum_filter(visible, 2 * SURE_EDGE_STUDS + 1)

    likeness = np.minimum(ground.along_x, ground.along_y)[part]
    shades = _shades(colours)
    plain = (
        on_board & (ndimage.uniform_filter(likeness, PATCH_STUDS) > PLAIN_STUDS) & (likeness > PLAIN_STUDS)
    )
    studs = plain.astype(float)
    if not calibration.studded:
        plain = on_board & _like_most(shades, on_board)
    apart = _from_ground(shades, plain)
    unlike = np.interp(np.linalg.norm(apart, axis=-1), UNLIKE_GROUND, (0, 1))
    hidden = unlike * np.interp(likeness, *HIDDEN_BY_LIKENESS) * ndimage.minimum_filter(on_board, 3)
    clear = (1 - unlike) * on_board * (np.interp(likeness, *CLEAR_BY_LIKENESS) if calibration.studded else 1)

    tints = cv2.blur(apart * hidden[..., None], (PATCH_STUDS, PATCH_STUDS))
    tints /= np.linalg.norm(tints, axis=-1, keepdims=True) + FAINTEST_TINT
    hues = np.clip(shades[..., :2] - shades[plain, :2].sum(0) / max(plain.sum(), 1), -MOST_HUE, MOST_HUE)
    feet = hidden * _towards_lens(clear, spots_mm, calibration)
    plates = hues * plain[..., None]
    return Clues(
        first,
        on_board,
        off_board,
        studs,
        clear,
        hidden,
        feet,
        tints,
        plates,
        np.where(shown[..., None], shades, np.nan),
    )


def _shades(colours: Image) -> Floats:
    """In logarithms, so that another light or white balance only adds."""
    blue, green, red = np.log(colours + BLACK_LEVEL).transpose(2, 0, 1)
    return np.dstack([red - green, blue - green, BRIGHTNESS_WEIGHT * (red + green + blue) / 3])


def _like_most(shades: Floats, on_board: Mask) -> Mask:
    """On a bare table, the ground is whatever there is most of."""
    usual = np.median(shades[on_board], 0) if on_board.any() else np.zeros(3)
    return np.asarray(np.linalg.norm(shades - usual, axis=-1) < UNLIKE_GROUND[1])


def _from_ground(shades: Floats, plain: Mask) -> Floats:
    """Each stud's difference from the most similar ground near it, since plates come in several colours."""
    spare = [(0, -side % COLOUR_BLOCK) for side in plain.shape]
    weights = cells.pooled(np.pad(plain, spare).astype(float), COLOUR_BLOCK)
    sums = cells.pooled(np.pad(shades * plain[..., None], [*spare, (0, 0)]), COLOUR_BLOCK)
    nearest = ndimage.distance_transform_edt(
        weights[..., 0] < LEAST_PLAIN, return_distances=False, return_indices=True
    )
    usual = np.pad((sums / (weights + 1e-9))[tuple(nearest)], [(1, 1), (1, 1), (0, 0)], mode="edge")
    rows, columns = (np.arange(side) // COLOUR_BLOCK for side in plain.shape)
    apart = np.array([shades - usual[np.ix_(rows + j, columns + i)] for j, i in np.ndindex(3, 3)])
    closest = np.einsum("nyxc,nyxc->nyx", apart, apart).argmin(0)
    return np.asarray(np.take_along_axis(apart, closest[None, ..., None], 0)[0])


def _towards_lens(values: Floats, spots_mm: Floats, calibration: Calibration) -> Floats:
    """The values a little over one stud nearer to the point under the lens."""
    way = calibration.camera.position_mm[:2] - spots_mm
    way *= FOOT_STUDS / (np.linalg.norm(way, axis=-1, keepdims=True) + 1e-6)
    cells_at = (cells.square_of(*map(np.arange, values.shape[::-1])) + way).astype(np.float32)
    return np.asarray(cv2.remap(values, cells_at, None, cv2.INTER_LINEAR))
