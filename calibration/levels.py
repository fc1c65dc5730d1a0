"""Blocks of studs at one height, and how several such levels stand on the same baseplates.

Studs on a platform are nearer to the lens, so they lie on the ground's lattice, enlarged and shifted.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from calibration import fit
from calibration.camera import STUD_MM, Floats
from calibration.cells import Mask
from calibration.lattice import BLOCK, NEAR_STUDS, NOISE_STUDS, Lattice, rough_camera
from calibration.solve import solve

LEAST_BLOCKS = 5  # on one level
LEAST_STEP_MM = 2.0  # well under a plate's 3.2: levels that differ by less are one
OFF_STUDS = 0.12  # a block further from its level is not on it, and counts no more against it
BENT_STUDS = 0.068  # a level that misses by more lies over several; real, bent baseplates stay just under
BUILT_ON_STUDS = 0.06  # the median miss of a level that shares the ground's lattice, and is not askew
MOST_SCALE = 1.5  # of a platform's studs, which are then a third of the way up to the lens
GAP_STUDS = 20  # between two levels' nearest blocks: a platform's side, and the ground that it hides
LEAST_GROUND = 0.12  # of all blocks: a lower level with fewer is not believed
JOINT_ROUNDS = 8  # of the fit of all levels together
PLACE_SIZES = (0.1, 1, 1)  # how much a level's scale, and its shift in studs, may change in that fit


@dataclass(frozen=True, eq=False)
class Level:
    """Blocks of studs that seem to be at one height."""

    lattice: Lattice
    studs: Floats  # (n, 2) the middles of the blocks
    pixels: Floats  # (n, 2) where their tops are

    @property
    def offsets(self) -> Floats:
        """(n, 2): of the tops from the lattice, in studs."""
        return self.lattice.offsets(self.studs, self.pixels)

    @property
    def is_bent(self) -> bool:
        return not miss_studs(self.offsets) < BENT_STUDS

    def only(self, kept: Mask) -> Level:
        return Level(self.lattice, self.studs[kept], self.pixels[kept])

    def resized(self, size_px: tuple[int, int]) -> Level:
        pixels = (self.pixels + 0.5) * size_px / self.lattice.size_px - 0.5
        return Level(replace(self.lattice, size_px=size_px), self.studs, pixels)


def costs(offsets: Floats) -> Floats:
    """What speaks against each block being on its level."""
    return np.asarray(np.minimum((offsets**2).sum(1), OFF_STUDS**2))


def miss_studs(offsets: Floats) -> float:
    """Their root mean square, but that strays count for little."""
    return float(np.sqrt(costs(offsets).mean()))


def fixes_a_plane(studs: Floats) -> bool:
    return bool(len(studs) >= LEAST_BLOCKS and np.linalg.matrix_rank(studs - studs[0]) == 2)


def stacked(first: Level, others: list[Level], belief: fit.Belief) -> list[Level]:
    """`first` and those others that are built on the same plates: one level a height, from the ground up.

    A platform's studs have the numbers of the ground's below them.
    """
    levels, scales = [first], np.ones(1)
    others = list(others)
    while other := next((other for other in others if _adjoins(other, levels)), None):
        others.remove(other)
        (*known, new), their_scales = fitted_together([*levels, other])
        apart = np.hypot(*new.offsets.T)
        if 1 / MOST_SCALE < their_scales[-1] < MOST_SCALE and np.median(apart) < BUILT_ON_STUDS:
            levels, scales = [*known, new.only(apart < NEAR_STUDS)], their_scales
    if len(levels) == 1:
        return levels
    lattice = levels[0].lattice
    lens_mm = rough_camera(lattice, lattice.studs_at(_pixels_of(levels)), belief)[0].position_mm
    at_height: dict[float, Level] = {}
    for level, height_mm in zip(levels, lens_mm[2] * (1 - 1 / scales), strict=True):
        same_mm = next((known for known in at_height if abs(known - height_mm) < LEAST_STEP_MM), None)
        if same_mm is None:
            at_height[height_mm] = _numbered_as(lattice, level, lens_mm[:2] / STUD_MM)
        else:
            at_height[same_mm] = _extended(at_height[same_mm], level)
    levels = [at_height[height_mm] for height_mm in sorted(at_height)]
    while len(levels[0].studs) < LEAST_GROUND * len(_pixels_of(levels)):
        del levels[0]
    return levels


def _pixels_of(levels: list[Level]) -> Floats:
    return np.vstack([level.pixels for level in levels])


def _adjoins(other: Level, levels: list[Level]) -> bool:
    seen, known = (levels[0].lattice.studs_at(pixels) for pixels in (other.pixels, _pixels_of(levels)))
    if not (np.isfinite(seen).all() and np.isfinite(known).all()):
        return False
    return bool(np.min(KDTree(known).query(seen)[0]) < GAP_STUDS)


def _numbered_as(lattice: Lattice, level: Level, below_lens: Floats) -> Level:
    """Straight below the lens, a stud shows at the same pixel whatever its height."""
    shift = (below_lens - level.lattice.studs_at(lattice.unchecked(below_lens[None]))[0]).round()
    return Level(level.lattice.renumbered(1, -shift), level.studs + shift, level.pixels)


def _extended(level: Level, other: Level) -> Level:
    """With those of the other's blocks that are in line with it, and new."""
    seen = level.lattice.studs_at(other.pixels)
    studs = other.studs + np.median(seen - other.studs, 0).round()
    is_new = KDTree(level.studs).query(studs, p=np.inf)[0] > BLOCK / 2
    kept = is_new & (np.hypot(*(seen - studs).T) < NEAR_STUDS)
    return Level(
        level.lattice, np.vstack([level.studs, studs[kept]]), np.vstack([level.pixels, other.pixels[kept]])
    )


def fitted_together(levels: list[Level]) -> tuple[list[Level], Floats]:
    """Each on a scaled and shifted copy of one lattice, and those scales. The first's is 1."""
    start, pixels = levels[0].lattice, _pixels_of(levels)
    middles = np.array([level.studs.mean(0) for level in levels])
    places = [[1, *middles[0]]]  # each level's scale, and where its middle is
    for level in levels[1:]:
        seen = start.studs_at(level.pixels)
        places.append([np.sqrt(seen.var(0).sum() / level.studs.var(0).sum()), *seen.mean(0)])
    owners = np.repeat(np.arange(len(levels)), [len(level.studs) for level in levels])
    spots = np.vstack([level.studs for level in levels]) - middles[owners]
    noise_px = NOISE_STUDS * np.linalg.norm(
        start.unchecked(middles[0] + (1, 0)) - start.unchecked(middles[0])
    )
    sizes = start.sizes()

    def unpacked(terms: Floats) -> tuple[Lattice, Floats]:
        shared, own = np.split(terms, [len(sizes)])
        return replace(start, terms=shared), np.append(places[0], own).reshape(-1, 3)

    def misses(terms: Floats) -> Floats:
        lattice, each = unpacked(terms)
        return np.asarray(
            (lattice.unchecked(spots * each[owners, :1] + each[owners, 1:]) - pixels) / noise_px
        )

    terms = solve(
        misses,
        lambda terms: terms[6:10] / sizes[6:],  # the perspective and the bend
        np.append(start.terms, places[1:]),
        np.append(sizes, [PLACE_SIZES] * (len(levels) - 1)),
        JOINT_ROUNDS,
    )
    lattice, each = unpacked(terms)
    return [
        replace(level, lattice=lattice.renumbered(place[0], place[1:] - place[0] * middle))
        for level, place, middle in zip(levels, each, middles, strict=True)
    ], each[:, 0]
