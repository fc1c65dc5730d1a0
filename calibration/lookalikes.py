"""Telling studs from other things that repeat: tiles, keys, checks, weave and dots."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np

from calibration import cells, stud_look
from calibration.camera import STUD_MM, Camera, Floats, Image
from calibration.cells import Looks
from calibration.lattice import MeasuredLattice
from calibration.seeds import Seed

PLACES = 11  # on the board, where the look is compared
EACH_KIND, SAMPLES = 150, 24  # drawings, and pixels across each
BLUR_STUDS = (0.02, 0.11)  # from a sharp close-up to the smallest studs that are read
FAR_BETTER = 0.28  # another pattern's misfit, as a share of the studs'
PATCH_CELLS = 30  # each way, in which a coarser lattice is sought
COARSER_STEPS = np.array([(1, 1), (2, 0), (2, 1), (1, 2), (2, 2), (3, 0), (3, 1), (1, 3), (4, 0), (5, 0)])
CLEARLY_COARSER, COARSER_TIMES = 0.2, 2  # in correlation: more than the lattice's own, and times it
RELIEF_CELLS = 2  # the pitch that shading is evened out at, so that a coarser grid's is kept
FINER_STEPS = np.array([(1 / 2, 1 / 2), (1 / 3, 1 / 3), (2 / 5, 1 / 5), (1 / 5, 2 / 5)])
SMOOTH_BLOCKS = 0.7  # a look is averaged with its neighbours over this reach, to calm noise
REPEATS_FINER = 0.7  # a correlation at one of FINER_STEPS: with more, a cell holds more than one thing
NEARLY_BEST = 0.8  # of the best correlation: a grid's multiples repeat too, so the first step so good wins
SHORTLIST = 8  # drawings whose best shift is found exactly; the rest are too far behind to win

# The other patterns, in cells:
TILE_HALF = (0.33, 0.48)  # half a tile's side, from keys with wide gaps to tiles with thin grout
CHECK_INSET = 0.23  # half a check's stripe is this much less than half a tile
DIAMOND_HALF = (0.48, 0.52)  # half a diagonal: a chessboard's squares just meet
STUD_RADIUS, DOT_APART = 0.3, (0.09, 0.2)  # a dot's radius is this far from a stud's, or studs would match
DOT_SIGN = (-1, 0.5)  # a range whose sign makes two dots in three smaller than a stud
WEAVE_POWER = (0.5, 2)  # of a thread's profile: from flat tape to round yarn


def are_studs(grid: MeasuredLattice, camera: Camera) -> bool:
    """Unless a drawing of something else fits far better. A blur that could be anything passes."""
    looks = cells.spread(grid.looks, grid.studded, SMOOTH_BLOCKS)[grid.studded]
    places = np.linspace(0, len(looks) - 1, PLACES).astype(int)
    looks, spots_mm = looks[places], grid.centres[grid.studded][places] * STUD_MM
    if np.median(np.abs(looks) ** 2 @ cells.waves_at(FINER_STEPS).real.T, 0).max() > REPEATS_FINER:
        return False  # it repeats within one cell, so the lattice is a diagonal of a finer one
    as_other = [_misfit(look, _drawn_others()) for look in looks]
    as_studs = [
        _misfit(look, stud_look.drawn_studs(camera, spot)) for look, spot in zip(looks, spots_mm, strict=True)
    ]
    return bool(np.median(as_other) > FAR_BETTER * np.median(as_studs))


def coarser_steps(picture: Image, grid: MeasuredLattice) -> Seed | None:
    """Sharp studs' thin rims also repeat at a half or a third of their pitch, but much less exactly."""
    studs = grid.centres[grid.studded]
    middle = studs[np.linalg.norm(studs - studs.mean(0), axis=1).argmin()]
    count, most = (PATCH_CELLS, PATCH_CELLS), int(COARSER_STEPS.max())
    flat = cells.flatten(
        picture, grid.lattice.pixel_from_stud, middle - PATCH_CELLS / 2, count, cells.ROUGH_SAMPLES
    )
    flat = cells.relief_of(cv2.cvtColor(flat, cv2.COLOR_BGR2GRAY), cells.ROUGH_SAMPLES * RELIEF_CELLS)

    def alike(x: int, y: int) -> float:
        moved = np.roll(flat, (y * cells.ROUGH_SAMPLES, x * cells.ROUGH_SAMPLES), (0, 1))
        inner = (slice(most * cells.ROUGH_SAMPLES, -most * cells.ROUGH_SAMPLES),) * 2
        return float(np.vdot(flat[inner], moved[inner]) / (np.vdot(flat[inner], flat[inner]) + 1e-6))

    own, *others = (min(alike(x, y), alike(-y, x)) for x, y in [(1, 0), *COARSER_STEPS])
    if max(others) < max(COARSER_TIMES * own, own + CLEARLY_COARSER):
        return None
    x, y = next(
        step for step, other in zip(COARSER_STEPS, others, strict=True) if other > NEARLY_BEST * max(others)
    )
    at_px, *next_px = grid.lattice.unchecked(middle + np.array([(0, 0), (x, y), (-y, x)]))
    return Seed(at_px, (next_px - at_px).T, max(others))


def _misfit(look: Looks, drawn: Looks) -> float:
    """The share of a look that its nearest drawing leaves unexplained."""
    scores = (look * cells.TRIED_SHIFTS).view(np.float32) @ drawn.view(np.float32).T
    return float(1 - cells.best_shifts(scores.T[np.argsort(scores.max(0))[-SHORTLIST:]])[1].max() ** 2)


@cache
def _drawn_others() -> Looks:
    rng = np.random.default_rng(0)

    def between(low: float, high: float) -> Floats:
        return rng.uniform(low, high, (EACH_KIND, 1, 1))

    def within(radius: Floats, size: Floats) -> Floats:
        return np.clip(0.5 + (size - radius) * SAMPLES, 0, 1)

    x, y = cells.square_of((np.arange(SAMPLES) + 0.5) / SAMPLES - 0.5).T
    half = between(*TILE_HALF)
    tiles = within(np.abs(x), half) * within(np.abs(y), half)
    checks = within(np.abs(x), half - CHECK_INSET) + within(np.abs(y), half - CHECK_INSET)
    diamonds = within(np.abs(x) + np.abs(y), between(*DIAMOND_HALF))
    dots = within(np.hypot(x, y), STUD_RADIUS + between(*DOT_APART) * np.sign(between(*DOT_SIGN)))
    threads = np.sign(np.cos(2 * np.pi * x) + np.cos(2 * np.pi * y))  # over, or under
    weave = np.abs(np.cos(np.pi * (x + threads * y))) ** between(*WEAVE_POWER)
    drawings = np.concatenate([tiles, checks, diamonds, dots, weave])
    drawings *= rng.choice([-1, 1], (len(drawings), 1, 1))
    looks = cells.looks_of(drawings.reshape(-1, SAMPLES).astype(np.float32), SAMPLES)[:, 0]
    blur_studs = rng.uniform(*BLUR_STUDS, (len(looks), 1))
    return cells.unit(looks * np.exp(-2 * (np.pi * blur_studs) ** 2 * (cells.WAVES**2).sum(1)))
