"""Least squares that shrugs off outliers among the measurements, but not among the priors."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from calibration.camera import Floats

Residuals = Callable[[Floats], Floats]
OUTLIER = 2.0  # a measurement this many standard errors off counts half
NUDGE = 1e-5  # of a term's size, for its slope
SETTLED = 1e-3  # of a term's size: a smaller step ends the search
ROUNDS = 30  # at most: a camera settles in far fewer
RETREATS, RETREAT = 8, 3  # a step that makes things worse is tried again so often, each time so much shorter


def solve(
    misses: Residuals,
    doubts: Residuals,
    start: Floats,
    sizes: Floats,
    rounds: int = ROUNDS,
    straight: bool = False,
) -> Floats:
    """The terms that make `misses` (n, k) and `doubts` (m,) small; both are in standard errors.

    `sizes` is how much each term may be expected to change. A problem that is nearly `straight`, or linear,
    has its slopes worked out only once. SciPy's robust losses would discount the priors too, and each
    coordinate of a point separately.
    """

    def residuals(terms: Floats) -> Floats:
        return np.concatenate([misses(terms).ravel(), doubts(terms)])

    terms = np.array(start, float)
    count, width = misses(terms).shape
    here, slopes = residuals(terms), None
    weights = np.ones(len(here))
    for _ in range(rounds):
        squares = (here[: count * width] ** 2).reshape(count, width).sum(1)
        weights[: count * width] = np.repeat(1 / (1 + squares / OUTLIER**2), width)
        if slopes is None or not straight:
            slopes = np.array([(residuals(terms + nudge) - here) / NUDGE for nudge in np.diag(sizes) * NUDGE])
        weighted = slopes * weights
        step = np.linalg.solve(weighted @ slopes.T + 1e-9 * np.eye(len(terms)), -weighted @ here)
        for _ in range(RETREATS):
            there = residuals(terms + step * sizes)
            if weights @ there**2 <= weights @ here**2:
                break
            step /= RETREAT
        else:
            break
        terms, here = terms + step * sizes, there
        if np.abs(step).max() < SETTLED:
            break
    return terms
