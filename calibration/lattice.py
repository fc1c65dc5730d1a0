"""Growing a seed into the whole grid of studs, before anything is known of the camera."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from calibration import cells, fit
from calibration.camera import STUD_MM, Camera, Floats, Image, swell, unbent
from calibration.cells import Looks, Mask
from calibration.seeds import Seed
from calibration.solve import NUDGE, solve

BLOCK = 4  # studs along the side of a block, which is measured as one
NOISE_STUDS = 0.025  # how well one block is measured
MOST_BLOCKS = 130  # from the seed, each way
MOST_ROUNDS = 16  # of growing: enough to cross the largest board from a corner
LEAP_BLOCKS = 3  # how far to look past bricks that hem the grid in
HOPELESS_PX = 4.8  # so fine a grid is followed only far enough to say how fine it is
ALIKE = 0.6  # a block's correlation with its neighbours
SHEARS = [np.array([(1.0, x), (y, 1.0)]) for x, y in ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1))]
SHEAR_DOUBT = 0.01  # how much more like a square another pair of steps must look than the seed's own
REACH_SHARE = 0.4  # of the found patch's side: how far beyond it the lattice is trusted to predict
MOST_REACH_BLOCKS = 12  # however large the patch, since the lens's bend is not yet known further out
LOOK_BLOCKS = 1.5  # the reach of the neighbours that say how a block should look
LEAST_GROWTH = 1.01  # times the most blocks so far: a round that finds no more has stalled
FIT_ROUNDS = 5  # few, since each fit starts from the last
# A fit doubts its blocks only as much as the last one missed them by, so that it keeps to one level.
NOISE_SHARE, LEAST_NOISE_STUDS = 0.7, 0.012  # of the median miss; and what even the sharpest blocks have
NEAR_STUDS = 0.17  # a block further from the fitted lattice is not on it
BEND_DOUBT = 0.1  # how far the lens may move the picture's corner, as a share of its radius
FINE_BEND_DOUBT = 0.02  # the same for the bend's second term, which real lenses have little of
STEP_DOUBT, SLANT_DOUBT = 0.1, 0.25  # of a step: how much one fit may change it, and the perspective
LEAST_ROUNDS, LEAST_FOUND = 4, 3  # a seed gets that many rounds, if it has that many blocks by the third
SPREAD = 5  # blocks along each axis that a rough camera is fitted to
# Beyond these, a stud is not in the picture, though the lattice might fold it back there.
LEAST_DEPTH = 0.1  # of the seed's distance from the lens
LEAST_SLOPE = 0.2  # of the bent radius against the true one, where 0 is the fold
MOST_RADIUS_SQUARED = 3  # in half diagonals


@dataclass(frozen=True, eq=False)
class Lattice:
    """A homography and a radial bend. Studs lie at whole numbers."""

    terms: Floats  # eight of the homography, two of the bend, in units of half the picture's diagonal
    size_px: tuple[int, int]

    def pixel_from_stud(self, studs: Floats) -> Floats:
        """NaN beyond the horizon, and where the bend folds back."""
        flat, depth = self._flat(studs)
        squared = flat[..., 0] ** 2 + flat[..., 1] ** 2
        slope = 1 + squared * (3 * self.terms[8] + 5 * self.terms[9] * squared)
        sound = (depth > LEAST_DEPTH) & (slope > LEAST_SLOPE) & (squared < MOST_RADIUS_SQUARED)
        return np.where(sound[..., None], self._bent(flat), np.nan)

    def unchecked(self, studs: Floats) -> Floats:
        return self._bent(self._flat(studs)[0])

    def offsets(self, studs: Floats, pixels: Floats) -> Floats:
        """(n, 2): how far each pixel lies from a stud near it, in studs."""
        at = self.unchecked(studs)
        return self._in_studs(studs, (pixels - at)[..., None])[..., 0]

    def studs_at(self, pixels: Floats) -> Floats:
        """(n, 2) pixels to studs."""
        bent = (pixels - (np.array(self.size_px) - 1) / 2) / (np.hypot(*self.size_px) / 2)
        studs = np.insert(unbent(bent, self.terms[8:]), 2, 1, -1) @ np.linalg.inv(self._homography).T
        return np.asarray(studs[:, :2] / studs[:, 2:])

    def renumbered(self, scale: float, shift: Floats) -> Lattice:
        """The lattice whose stud `s` is where this one has `scale * s + shift`."""
        matrix = self._homography @ np.array([(scale, 0, shift[0]), (0, scale, shift[1]), (0, 0, 1)])
        matrix /= matrix[2, 2]
        return replace(
            self, terms=np.r_[matrix[:2, :2].ravel(), matrix[:2, 2], matrix[2, :2], self.terms[8:]]
        )

    def sizes(self) -> Floats:
        """How much each term may be expected to change in a fit."""
        step = float(np.abs(self.terms[:4]).max())
        return np.repeat(
            [step * STEP_DOUBT, step, step * SLANT_DOUBT, BEND_DOUBT, FINE_BEND_DOUBT], [4, 2, 2, 1, 1]
        )

    def slopes(self, studs: Floats) -> Floats:
        """(n, 2, terms): how many studs each point moves, as each term changes by its size."""
        nudged = [replace(self, terms=self.terms + nudge) for nudge in np.diag(self.sizes()) * NUDGE]
        moves = np.dstack([other.unchecked(studs) for other in nudged]) - self.unchecked(studs)[..., None]
        return self._in_studs(studs, moves / NUDGE)

    def _in_studs(self, studs: Floats, moves_px: Floats) -> Floats:
        steps = np.dstack(
            [self.unchecked(studs + step) - self.unchecked(studs - step) for step in np.eye(2) / 2]
        )
        return np.asarray(np.linalg.solve(steps, moves_px), float)

    @property
    def _homography(self) -> Floats:
        return np.append(self.terms[[0, 1, 4, 2, 3, 5, 6, 7]], 1).reshape(3, 3)

    def _bent(self, flat: Floats) -> Floats:
        scales = swell(flat, self.terms[8:]) * (np.hypot(*self.size_px) / 2)
        return np.asarray(flat * scales + (np.array(self.size_px) - 1) / 2)

    def _flat(self, studs: Floats) -> tuple[Floats, Floats]:
        depth = 1 + studs @ self.terms[6:8]
        flat = studs @ self.terms[:4].reshape(2, 2).T + self.terms[4:6]
        return flat / np.maximum(depth, LEAST_DEPTH**2)[..., None], depth


@dataclass(frozen=True, eq=False)
class MeasuredLattice:
    """A lattice with its evidence, block by block."""

    lattice: Lattice
    centres: Floats  # (rows, columns, 2) studs
    looks: Looks  # (rows, columns, waves)
    repeats: Mask  # (rows, columns): the block's cells are like one another
    studded: Mask  # (rows, columns): and they lie on the lattice


def grow(relief: Image, seed: Seed, belief: fit.Belief) -> MeasuredLattice | None:
    """Seen at a slant, a diagonal can be a seed's shortest step. No likely camera sees that as square."""
    grid = _grown(relief, seed)
    if grid is None:
        return None
    studs = grid.centres[grid.studded]
    doubts = [rough_camera(grid.lattice, studs, belief)[1] - SHEAR_DOUBT]
    if doubts[0] > 0:  # or no other could beat it
        doubts += [rough_camera(grid.lattice, studs, belief, shear)[1] for shear in SHEARS[1:]]
    shear = SHEARS[int(np.argmin(doubts))]
    if shear is SHEARS[0]:
        return grid
    start = grid.lattice.unchecked(np.zeros(2))
    return _grown(relief, Seed(start, (grid.lattice.unchecked(shear.T) - start).T, seed.score))


def rough_camera(
    lattice: Lattice, studs: Floats, belief: fit.Belief, steps: Floats = SHEARS[0]
) -> tuple[Camera, float]:
    """If the columns of `steps` lead to the next studs: the camera, and what speaks against it."""
    # A spread of the blocks, each pushed outward a little, so that even one row of them fixes a plane.
    wanted = cells.square_of(
        *np.linspace(studs.min(0) - BLOCK / 2, studs.max(0) + BLOCK / 2, SPREAD).T
    ).reshape(-1, 2)
    corners = studs[np.linalg.norm(wanted[:, None] - studs, axis=-1).argmin(1)]
    corners += np.sign(wanted - studs.mean(0))
    points_mm = fit.on_level(corners @ np.linalg.inv(steps).T * STUD_MM, 0)
    return fit.rough_camera(lattice.size_px, points_mm, lattice.unchecked(corners), belief)


def _grown(relief: Image, seed: Seed) -> MeasuredLattice | None:
    """Predict the blocks round those already found, measure them, fit again, until no more are found."""
    lattice = _lattice_at(seed, (relief.shape[1], relief.shape[0]))
    blocks = cells.square_of(np.arange(-1.0, 1)).reshape(-1, 2).astype(int)
    offsets = np.zeros((len(blocks), 2))  # of their studs from the lattice
    best, least_reach, noise = 0, 1, NOISE_STUDS
    for number in range(MOST_ROUNDS):
        reach = (
            0
            if number == 0
            else int(np.clip(np.sqrt(len(blocks)) * REACH_SHARE, least_reach, MOST_REACH_BLOCKS))
        )
        grid, first = _survey(relief, lattice, blocks, reach)
        near = ndimage.maximum_filter(grid.studded, 2 * reach + 1)
        # What the last fit missed by is taken out of the looks. Else each block would be held only to its
        # neighbours, and a lattice that a platform once bent would stay bent, and slip by whole studs.
        aligned = grid.looks.copy()
        aligned[grid.studded] *= cells.waves_at(offsets)
        expected = cells.spread(aligned, grid.studded, LOOK_BLOCKS)
        if number == 0:
            expected[:] = cells.unit(grid.looks[0, 0])
        shifts, alike = cells.match(grid.looks[near], expected[near])
        usable = (alike > ALIKE) & grid.repeats[near]
        if not usable.any():
            return None
        studs = grid.centres[near][usable]
        pixels = lattice.unchecked(studs + shifts[usable])
        lattice = _fit(lattice, studs, pixels, noise * seed.pitch_px)
        offsets = lattice.offsets(studs, pixels)
        on_it = np.hypot(*offsets.T) < NEAR_STUDS
        blocks, offsets = (np.argwhere(near)[:, ::-1] + first)[usable][on_it], offsets[on_it]
        if len(blocks) < min(number + 1, LEAST_FOUND):
            return None
        noise = max(float(np.median(np.hypot(*offsets.T))) * NOISE_SHARE, LEAST_NOISE_STUDS)
        stalled = len(blocks) <= best * LEAST_GROWTH
        if number + 1 >= LEAST_ROUNDS and ((stalled and reach >= LEAP_BLOCKS) or seed.pitch_px < HOPELESS_PX):
            break
        least_reach = LEAP_BLOCKS if stalled else least_reach
        best = max(best, len(blocks))
    return _survey(relief, lattice, blocks, 0, cells.SAMPLES)[0]


def centred(relief: Image, grid: MeasuredLattice, shifts: Floats, pitch_px: float) -> MeasuredLattice:
    """The lattice moved from the studs' shading, which it grew on, by `shifts` to their tops' middles."""
    studs = grid.centres[grid.studded]
    phase = np.angle(np.exp(2j * np.pi * shifts).mean(0)) / (2 * np.pi)
    shifts = (shifts - phase + 0.5) % 1 - 0.5 + phase
    lattice = _fit(
        grid.lattice.renumbered(1, phase),
        studs,
        grid.lattice.unchecked(studs + shifts),
        pitch_px * NOISE_STUDS,
    )
    return _survey(relief, lattice, (studs // BLOCK).astype(int), 0, cells.SAMPLES)[0]


def _lattice_at(seed: Seed, size_px: tuple[int, int]) -> Lattice:
    """With x nearest to picture-right and y up the picture."""
    ways = np.concatenate([seed.steps_px.T, -seed.steps_px.T])
    along = int(np.argmax(ways[:, 0] / np.hypot(*ways.T)))
    steps = np.column_stack([ways[along], ways[(along + 1) % 4]])
    if np.linalg.det(steps) > 0:
        steps[:, 1] *= -1
    terms = np.r_[steps.ravel(), seed.at_px - (np.array(size_px) - 1) / 2] / (np.hypot(*size_px) / 2)
    return Lattice(np.r_[terms, np.zeros(4)], size_px)


def _survey(
    relief: Image, lattice: Lattice, blocks: Image, reach: int, samples: int = cells.ROUGH_SAMPLES
) -> tuple[MeasuredLattice, Image]:
    first = np.maximum(blocks.min(0) - reach, -MOST_BLOCKS)
    across, down = np.minimum(blocks.max(0) + reach, MOST_BLOCKS) - first + 1
    count = (across * BLOCK, down * BLOCK)
    studded = np.zeros((down, across), bool)
    studded[tuple((blocks - first).T[::-1])] = True
    centres = (cells.square_of(np.arange(across), np.arange(down)) + first) * BLOCK + (BLOCK - 1) / 2
    looks = cells.looks_over(relief, lattice.pixel_from_stud, first * BLOCK, count, samples)
    repeats = cells.repeating(looks, BLOCK)
    return MeasuredLattice(lattice, centres, cells.pooled(looks, BLOCK), repeats, studded), first


def _fit(start: Lattice, studs: Floats, pixels: Floats, noise_px: float) -> Lattice:
    sizes = start.sizes()

    def misses(terms: Floats) -> Floats:
        return (replace(start, terms=terms).unchecked(studs) - pixels) / noise_px

    def doubts(terms: Floats) -> Floats:
        return np.append((terms - start.terms)[:6] / sizes[:6], terms[6:] / sizes[6:])

    return replace(start, terms=solve(misses, doubts, start.terms, sizes, rounds=FIT_ROUNDS, straight=True))
