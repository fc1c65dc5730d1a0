"""Trying seeds, until the fields of studs in a picture are found."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from calibration import advice, cells, debug, fit, sketches, stud_look
from calibration.camera import STUD_MM, Floats, Image
from calibration.cells import Mask
from calibration.lattice import BLOCK, MeasuredLattice, centred, grow, rough_camera
from calibration.levels import Level, fixes_a_plane
from calibration.lookalikes import are_studs, coarser_steps
from calibration.platforms import split
from calibration.seeds import Seed, find_seeds

QUICK_TRIES, MOST_TRIES = 3, 8  # seeds
PLENTY_OF_BLOCKS = 64  # a whole baseplate: with that many from a quick look, there is no need for another
SEED_BLOCKS = 10  # about as many as there are for each seed on a field of studs
LEAST_SEEDS, LEAST_SEED_SHARE = 2, 0.1  # of the board's pitch: with so many left, another level is sought
SAME_PITCH = 0.3  # a logarithm: at a slant or on a platform, one board's studs differ this much
SPENT_BLOCKS = 1.2  # a seed this near to a lattice's blocks would only grow into it again
ROUGH_PATCH_STUDS = 32  # seen as from one side, in the first and quicker search for the studs' tops
WORST_SHIFT_STUDS = 0.2  # a block further off the lattice is the top of a brick
BENT_WORTH = 1 / 3  # of a flat level's block: what one on a bent level counts for


@dataclass(frozen=True, eq=False)
class WorkingCopy:
    """The picture, shrunk until one seed's studs are a handy size."""

    picture: Image
    relief: Image
    pitch_px: float
    belief: fit.Belief

    def sound(self, level: Level) -> Mask:
        """The blocks to believe. Tiny studs' middles cannot be found, but the player should hear why."""
        is_near = np.hypot(*level.offsets.T) < WORST_SHIFT_STUDS
        return np.asarray(is_near | (self.pitch_px < advice.SMALLEST_PX))


def find_levels(image: Image, belief: fit.Belief) -> list[tuple[Level, WorkingCopy]]:
    """The widest first. The first seed is nearly always on the ground, but may be on a roof or a cloth."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    search = _Search(image, belief)
    search.try_seeds(find_seeds(grey, thorough=False), QUICK_TRIES)
    if search.most_blocks < PLENTY_OF_BLOCKS:
        search.try_seeds(find_seeds(grey, thorough=True), MOST_TRIES)
    return sorted(search.found, key=lambda each: -len(each[0].studs) * (BENT_WORTH if each[0].is_bent else 1))


@dataclass
class _Search:
    image: Image
    belief: fit.Belief
    found: list[tuple[Level, WorkingCopy]] = field(default_factory=list)
    explored: list[tuple[Floats, float]] = field(default_factory=list)  # each lattice's pixels, and its pitch
    bent_at_px: Floats | None = None  # the first seed whose lattice came out bent, and is to be grown again
    most_blocks: int = 0  # on one lattice
    pitch_px: float = 1.0  # of that lattice

    def try_seeds(self, seeds: list[Seed], tries: int) -> None:
        debug.show("seeds", lambda: sketches.seeds(self.image, seeds))
        left = seeds
        for number in range(MOST_TRIES):
            if number >= tries and (self.explored or self.bent_at_px is None):  # a bent lattice is not enough
                return
            left = [seed for seed in left if not any(_is_spent(seed, *known) for known in self.explored)]
            if len(left) <= self.most_blocks // SEED_BLOCKS:  # too few for a wider field, but not for a level
                left = _of_pitch(left, self.pitch_px)
                if len(left) < max(LEAST_SEEDS, LEAST_SEED_SHARE * len(_of_pitch(seeds, self.pitch_px))):
                    return
            if (bent_at_px := self.bent_at_px) is not None:
                # A lattice that begins far from the platforms is too firm to bend when it meets them.
                left = _of_pitch(left, self.pitch_px) or left
                left = [left[i] for i in np.argsort([-math.dist(seed.at_px, bent_at_px) for seed in left])]
            seed, *left = left
            if coarser := self._try(seed):
                left.insert(0, coarser)

    def _try(self, seed: Seed) -> Seed | None:
        """Gives a better seed, if this one's steps were only a part of the way to the next stud."""
        picture = cells.shrunk(self.image, cells.WORKING_PITCH_PX / seed.pitch_px)
        scale = picture.shape[1] / self.image.shape[1]
        relief = cells.relief_of(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), seed.pitch_px * scale)
        copy = WorkingCopy(picture, relief, seed.pitch_px * scale, self.belief.scaled(scale))
        grid = grow(relief, seed.scaled(scale), copy.belief)
        if grid is None:
            return None
        debug.show("lattice", lambda: sketches.lattice(picture, grid))
        coarser = coarser_steps(picture, grid)
        levels = [] if coarser else _levels_on(grid, copy)
        self.found += [(level, copy) for level in levels]
        blocks = sum(int(copy.sound(level).sum()) for level in levels)
        if blocks > self.most_blocks:
            self.most_blocks, self.pitch_px = blocks, seed.pitch_px
        if levels and levels[0].is_bent and self.bent_at_px is None:
            self.bent_at_px = seed.at_px
        else:
            self.explored.append((grid.lattice.unchecked(grid.centres[grid.studded]) / scale, seed.pitch_px))
        return coarser and coarser.scaled(1 / scale)


def _of_pitch(seeds: list[Seed], pitch_px: float) -> list[Seed]:
    return [seed for seed in seeds if abs(np.log(seed.pitch_px / pitch_px)) < SAME_PITCH]


def _is_spent(seed: Seed, explored_px: Floats, pitch_px: float) -> bool:
    apart_px = np.linalg.norm(explored_px - seed.at_px, axis=1).min()
    return bool(_of_pitch([seed], pitch_px) and apart_px < SPENT_BLOCKS * BLOCK * pitch_px)


def _levels_on(grid: MeasuredLattice, copy: WorkingCopy) -> list[Level]:
    """The widest first; none, if what the lattice has grown over is not studs."""
    studs = grid.centres[grid.studded]
    if not fixes_a_plane(studs):
        return []
    rough = rough_camera(grid.lattice, studs, copy.belief)[0]
    shifts = stud_look.stud_tops(grid.looks[grid.studded], studs * STUD_MM, rough, ROUGH_PATCH_STUDS)
    grid = centred(copy.relief, grid, shifts, copy.pitch_px)
    if not are_studs(grid, rough):
        return []
    shifts = stud_look.stud_tops(grid.looks[grid.studded], studs * STUD_MM, rough)
    whole = Level(grid.lattice, studs, grid.lattice.unchecked(studs + shifts))
    return split(whole, abs(rough.position_mm[2]))
