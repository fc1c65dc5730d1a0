"""Telling studs from other things that repeat: tiles, keys, checks, weave and dots."""

from __future__ import annotations

from functools import cache

import numpy as np

from calibration import cells, stud_look
from calibration.camera import Floats
from calibration.cells import Looks
from calibration.lattice import Grid

PLACES = 16  # on the board, where the look is compared
EACH_KIND = 150  # drawings
FAR_BETTER = 0.28  # another pattern's misfit, as a share of the studs'
FINER_STEPS = np.array([(1 / 2, 1 / 2), (1 / 3, 1 / 3), (2 / 5, 1 / 5), (1 / 5, 2 / 5)])


def are_studs(grid: Grid) -> bool:
    """Unless a drawing of something else fits far better. A blur that could be anything passes."""
    looks = cells.spread(grid.looks, grid.studded, 0.7)[grid.studded]
    looks = looks[np.linspace(0, len(looks) - 1, PLACES).astype(int)]
    if np.median(np.abs(looks) ** 2 @ cells.waves_at(FINER_STEPS).real.T, 0).max() > 0.7:
        return False  # it repeats within one cell, so the lattice is a diagonal of a finer one
    return _misfit(looks, _drawn_others()) > FAR_BETTER * _misfit(looks, stud_look.drawn_studs())


def _misfit(looks: Looks, drawn: Looks) -> float:
    """The typical share of a look that its nearest drawing leaves unexplained."""
    best = []
    for look in looks:
        scores = (look * cells.TRIED_SHIFTS).view(np.float32) @ drawn.view(np.float32).T
        best.append(cells.best_shifts(scores.T[np.argsort(scores.max(0))[-8:]])[1].max())
    return float(1 - np.median(best) ** 2)


@cache
def _drawn_others() -> Looks:
    rng = np.random.default_rng(0)

    def between(low: float, high: float) -> Floats:
        return rng.uniform(low, high, (EACH_KIND, 1, 1))

    def within(radius: Floats, size: Floats) -> Floats:
        return np.clip(0.5 + (size - radius) * stud_look.SAMPLES, 0, 1)

    x, y = cells.square_of((np.arange(stud_look.SAMPLES) + 0.5) / stud_look.SAMPLES - 0.5).T
    half = between(0.33, 0.48)
    tiles = within(np.abs(x), half) * within(np.abs(y), half)
    checks = within(np.abs(x), half - 0.23) + within(np.abs(y), half - 0.23)
    diamonds = within(np.abs(x) + np.abs(y), between(0.48, 0.52))
    dots = within(np.hypot(x, y), 0.3 + between(0.09, 0.2) * np.sign(between(-1, 0.5)))  # a stud's is 0.3
    threads = np.sign(np.cos(2 * np.pi * x) + np.cos(2 * np.pi * y))  # over, or under
    weave = np.abs(np.cos(np.pi * (x + threads * y))) ** between(0.5, 2)
    drawings = np.concatenate([tiles, checks, diamonds, dots, weave])
    return stud_look.blurred_looks(drawings * rng.choice([-1, 1], (len(drawings), 1, 1)), rng)
