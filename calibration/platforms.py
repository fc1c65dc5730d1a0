"""Finding the platforms that a lattice has grown over as if they were ground.

One brick enlarges the studs by only 1 or 2%, and a lattice can bend that much, to cover both levels at the
wrong scale. Its misses then jump at the platform's edge, where a bent baseplate's would change smoothly.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from calibration.camera import Floats
from calibration.cells import Mask
from calibration.lattice import BLOCK
from calibration.levels import (
    BENT_STUDS,
    LEAST_BLOCKS,
    LEAST_STEP_MM,
    OFF_STUDS,
    Level,
    costs,
    fitted_together,
    fixes_a_plane,
    miss_studs,
)

FLAT_STUDS = 0.03  # a lattice that misses by less is on one level
MOST_PLATFORMS = 3  # on one lattice: with more, a bent baseplate could be explained away
BETTER = 0.72  # times the miss, that a platform must get under: real, bent baseplates gain a fifth from one
BETTER_AGAIN = 0.85  # and times that, for each further platform
BETTER_THAN_SLID = 0.85  # times the miss with the same shapes only shifted, as loose baseplates are
PROMISING = 0.85  # times the miss: unless the lattice is bent, a search that stays above it is given up
ROUGH_CUTS = 6  # places along each axis where a platform's edge is first tried
SORTING_ROUNDS = 3  # of fitting the levels, and giving each block to the nearest
SAME_LEVEL_BLOCKS = 0.8  # the reach of the neighbours that have a say in a block's level
DAMPING = 1e-2  # keeps a term at 0 that the blocks do not fix
WEIGHING_ROUNDS = 2  # of a fit: the second discounts the strays that the first shows

Likeliest = Callable[[Mask], int]  # of (shapes, blocks), the shape that is most like a platform


@dataclass(frozen=True, eq=False)
class _Misses:
    """A lattice's misses, and what could mend them. So near to the lattice, all is linear."""

    studs: Floats  # (n, 2)
    offsets: Floats  # (n, 2)
    bends: Floats  # (n, 2, k): what each of the lattice's terms does to a block's offset
    lifts: Floats  # (n, 2, 3): and what a platform's scale, and its shift along x and y, do

    def slopes(self, shapes: list[Mask]) -> Floats:
        return np.dstack([self.bends, *(self.lifts * shape[:, None, None] for shape in shapes)])

    def left_by(self, shapes: list[Mask]) -> Floats:
        """The offsets that platforms of these shapes do not explain."""
        slopes = self.slopes(shapes)
        return np.asarray(self.offsets - slopes @ _fitted(slopes, self.offsets))


def split(whole: Level, lens_mm: float) -> list[Level]:
    """The levels that one lattice covers. `lens_mm` is roughly the camera's height."""
    offsets = whole.offsets
    if miss_studs(offsets) < FLAT_STUDS:
        return [whole]
    x, y = (whole.studs - whole.studs.mean(0)).T
    one, zero = np.ones_like(x), np.zeros_like(x)
    lifts = np.array([(x, one, zero), (y, zero, one)]).transpose(2, 0, 1)
    misses = _Misses(whole.studs, offsets, whole.lattice.slopes(whole.studs), lifts)
    shapes = _platform_shapes(misses, lens_mm)
    if not shapes:
        return [whole]
    owners, slips = _sorted(misses, shapes)
    recounted = replace(whole, studs=whole.studs + slips)
    parts = [recounted.only(owners == number) for number in np.argsort(-np.bincount(owners))]
    parts = [part for part in parts if fixes_a_plane(part.studs)]
    return fitted_together(parts)[0] if len(parts) > 1 else [whole]


def _platform_shapes(misses: _Misses, lens_mm: float) -> list[Mask]:
    """No more than earn their place. Where they overlap, one stands on another."""
    best: list[Mask] = []
    to_beat = flat = miss_studs(misses.left_by([]))
    # Steps look like one slope until the last is found, and a rectangle fits that better than any step does.
    for find in _step, _rectangle:
        for shapes, miss in _one_by_one(misses, find):
            score = miss / BETTER / BETTER_AGAIN ** (len(shapes) - 1)
            if score < to_beat and _are_raised(misses, shapes, miss, lens_mm):
                best, to_beat = shapes, score
            if miss < FLAT_STUDS or (miss > PROMISING * flat and flat < BENT_STUDS):
                break
    return best


def _are_raised(misses: _Misses, shapes: list[Mask], miss: float, lens_mm: float) -> bool:
    """Loose baseplates only slide, and keep their scale."""
    scales = _fitted(misses.slopes(shapes), misses.offsets)[misses.bends.shape[2] :: 3]
    slid = replace(misses, lifts=misses.lifts[..., 1:])
    is_high = np.abs(scales).max() * lens_mm > LEAST_STEP_MM * len(shapes)
    return bool(is_high and miss < BETTER_THAN_SLID * miss_studs(slid.left_by(shapes)))


def _one_by_one(
    misses: _Misses, find: Callable[[Floats, Likeliest], Mask]
) -> Iterator[tuple[list[Mask], float]]:
    """Ever more shapes, with the miss that they leave."""

    def with_another(shapes: list[Mask]) -> list[Mask]:
        shares = _shares(misses.slopes(shapes), misses.lifts, misses.left_by(shapes))
        return [*shapes, find(misses.studs, partial(_likeliest, shares))]

    shapes: list[Mask] = []
    for _ in range(MOST_PLATFORMS):
        shapes = with_another(shapes)
        if len(shapes) > 1:  # the oldest was chosen to stand for them all
            shapes = with_another(shapes[1:])
        yield shapes, miss_studs(misses.left_by(shapes))


def _step(studs: Floats, likeliest: Likeliest) -> Mask:
    """All that lies to one side of a row or a column."""
    tried = np.vstack([along <= np.unique(along)[:, None] for along in studs.T])
    return np.asarray(tried[likeliest(tried)])


def _rectangle(studs: Floats, likeliest: Likeliest) -> Mask:
    """Roughly at first, and then each pair of its sides to the block."""
    columns, rows = (
        _bands(along, np.linspace(along.min(), along.max() + 1, ROUGH_CUTS + 1)) for along in studs.T
    )
    rough = likeliest((columns[:, None] & rows).reshape(-1, len(studs)))
    band = rows[rough % len(rows)]
    for along in studs.T:
        other, tried = band, _bands(along, np.append(np.unique(along), np.inf))
        band = tried[likeliest(tried & other)]
    return np.asarray(band & other)


def _bands(along: Floats, cuts: Floats) -> Mask:
    low, high = np.array(list(combinations(cuts, 2))).T[..., None]
    return np.asarray((low <= along) & (along < high))


def _shares(slopes: Floats, lifts: Floats, left: Floats) -> Floats:
    """(n, 3, k): each block's share of the normal equations for one more platform, which a shape sums."""
    weights = _weights(left)[:, None, None]
    basis = np.linalg.qr((slopes * weights).reshape(left.size, -1))[0].reshape(len(left), 2, -1)
    lifts, left = lifts * weights, left * weights[..., 0]
    left = left - basis @ np.tensordot(left, basis)
    return np.asarray(lifts.swapaxes(1, 2) @ np.dstack([left, lifts, basis]))


def _likeliest(shares: Floats, shapes: Mask) -> int:
    """The shape that gains most from a scale and a shift of its own, while all else bends to suit."""
    sums = (shapes @ shares.reshape(len(shares), -1)).reshape(-1, *shares.shape[1:])
    pulls, own, shared = np.split(sums, [1, 4], -1)
    terms = np.linalg.solve(own - shared @ shared.swapaxes(1, 2) + DAMPING * np.eye(3), pulls)
    fewest = np.minimum(shapes.sum(1), (~shapes).sum(1))
    return int(np.argmax((pulls * terms).sum((1, 2)) * (fewest >= LEAST_BLOCKS)))


def _sorted(misses: _Misses, shapes: list[Mask]) -> tuple[NDArray[np.intp], Floats]:
    """Each block's level, whatever its true shape, and the whole studs by which the lattice miscounted it."""
    owners = np.unique(shapes, axis=1, return_inverse=True)[1].ravel()
    slips = np.zeros_like(misses.offsets)
    for _ in range(SORTING_ROUNDS):
        slopes = misses.slopes([owners == number for number in np.unique(owners)[1:]])
        bend, places = np.split(_fitted(slopes, misses.offsets - slips), [misses.bends.shape[2]])
        unbent = misses.offsets - misses.bends @ bend
        on_each = np.array([unbent, *(unbent - misses.lifts @ place for place in places.reshape(-1, 3))])
        owners = np.argmin([_smoothed(costs(left - left.round()), misses.studs) for left in on_each], 0)
        slips = on_each[owners, np.arange(len(owners))].round()
    return owners, slips


def _fitted(slopes: Floats, offsets: Floats) -> Floats:
    """The k terms for which `slopes`, (n, 2, k), best give most of the offsets."""
    left = offsets
    for _ in range(WEIGHING_ROUNDS):
        weights = _weights(left)[:, None]
        rows = (slopes * weights[..., None]).reshape(offsets.size, -1)
        normal = rows.T @ rows + DAMPING * np.eye(rows.shape[1])
        terms = np.linalg.solve(normal, (offsets * weights).ravel() @ rows)
        left = offsets - slopes @ terms
    return np.asarray(terms, float)


def _weights(offsets: Floats) -> Floats:
    return np.asarray(1 / (1 + (offsets**2).sum(1) / OFF_STUDS**2))


def _smoothed(values: Floats, studs: Floats) -> Floats:
    places = ((studs - studs.min(0)) / BLOCK).round().astype(int)
    grid = np.zeros(places.max(0) + 1)
    grid[*places.T] = values
    return np.asarray(ndimage.gaussian_filter(grid, SAME_LEVEL_BLOCKS, mode="constant")[*places.T])
