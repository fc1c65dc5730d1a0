"""Least squares that shrugs off outliers among the measurements, but not among the priors."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from calibration.camera import Floats

Residuals = Callable[[Floats], Floats]
OUTLIER = 2.0  # a measurement this many standard errors off counts half


def solve(misses: Residuals, doubts: Residuals, start: Floats, sizes: Floats, rounds: int = 30) -> Floats:
    """The terms that make `misses` (n, k) and `doubts` (m,) small; both are in standard errors.

    `sizes` is how much each term may be expected to change. SciPy's robust losses would discount
    the priors too, and each coordinate of a point separately.
    """
    terms = np.array(start, float)
    for _ in range(rounds):
        weights = 1 / np.sqrt(1 + (misses(terms) ** 2).sum(1, keepdims=True) / OUTLIER**2)

        def weighted(trial: Floats, weights: Floats = weights) -> Floats:
            return np.concatenate([(misses(trial) * weights).ravel(), doubts(trial)])

        here = weighted(terms)
        slopes = np.column_stack([(weighted(terms + nudge) - here) / 1e-5 for nudge in np.diag(sizes) * 1e-5])
        step = np.linalg.solve(slopes.T @ slopes + 1e-9 * np.eye(len(terms)), -slopes.T @ here)
        for _ in range(8):
            if (weighted(terms + step * sizes) ** 2).sum() <= (here**2).sum():
                break
            step /= 3
        else:
            break
        terms = terms + step * sizes
        if np.abs(step).max() < 1e-3:
            break
    return terms
