"""The cheap first pass: small round spots, and the faces that they could belong to."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from calibration import debug
from calibration.camera import STUD_MM
from vision.overhead import Overhead, colours_at

PIP_BLUR_MM = 0.75  # the scale at which a pip of 2 to 4 mm stands out most
LEAST_ROUNDNESS = 0.04  # curvature in both directions, over the brightness round it; most studs have less
MM2_PER_PIP = 900.0  # only so many of the strongest are kept, where glare makes every stud sparkle
PITCH_MM = (2.2, 6.4)  # from the middle pip to a row of others, on dice of 12 to 22 mm
ALIKE = 1.9  # the most by which two pips of one face differ in strength
NEARLY_AS_BOLD = 0.7  # pips on a die's sides are squashed, and fainter
ONE_STEP_MM = 3.4 + 0j  # a one gives no pitch: with this, the face that is judged fits on the smallest die
LONE_MM = 5.5  # a one has no other pip this near
_SQUARE_MM = (np.arange(-3, 4)[:, None] + 1j * np.arange(-3, 4)).ravel() * 0.5
WINDOW_MM = _SQUARE_MM[abs(_SQUARE_MM) < 1.7]  # in which a pip's middle is sought
DARK_LEVELS = 70  # added to the brightness round a pip, since black is noisy
LEAST_LEVELS = 60  # a little under that, for a first cut that loses no pip
SPARE_PIPS = 40  # kept beyond the share by area, so that a small region can hold several dice
SAME_PIP_MM = 1.2  # a large pip has several peaks, which meet when they are centred
BRIGHTNESS_SHARE = 0.25  # of the level at a pip, so that light and dark pips come out alike
CENTRING_STEPS = 4  # of the window towards a pip's middle, which a large pip's peak misses


@dataclass(frozen=True)
class Pips:
    """Spots are complex numbers, x + iy."""

    spots_mm: NDArray[Any]
    strengths: NDArray[Any]  # positive for light pips, and negative for dark

    def count_like(self, strength: float, centre_mm: complex, reach_mm: float) -> int:
        near = abs(self.spots_mm - centre_mm) < reach_mm
        return int((self.strengths[near] / strength > NEARLY_AS_BOLD).sum())


@dataclass(frozen=True)
class Faces:
    """Guesses at top faces, one row each."""

    centre_mm: NDArray[Any]
    step_mm: NDArray[Any]  # one pitch along a side of the face
    strength: NDArray[Any]  # of its pips, with the sign that `Pips` gives

    def only(self, rows: NDArray[Any]) -> Faces:
        return Faces(self.centre_mm[rows], self.step_mm[rows], self.strength[rows])


def find_pips(overhead: Overhead) -> Pips:
    grey = cv2.cvtColor(overhead.image, cv2.COLOR_BGR2GRAY).astype(np.float32)
    smooth = cv2.GaussianBlur(grey, (0, 0), PIP_BLUR_MM * overhead.px_per_mm)
    along, across, twist = (cv2.Sobel(smooth, -1, *order, scale=0.25) for order in ((2, 0), (0, 2), (1, 1)))
    curvature = cv2.subtract(cv2.multiply(along, across), cv2.multiply(twist, twist))
    least = (LEAST_ROUNDNESS * LEAST_LEVELS / overhead.px_per_mm**2) ** 2
    best_near = cv2.dilate(curvature, np.ones((3, 3), np.uint8))
    peaks = curvature >= np.maximum(best_near, least)
    rows, columns = np.divmod(np.flatnonzero(peaks[1:-1]), grey.shape[1])
    rows, columns = rows + 1, columns.clip(1, grey.shape[1] - 2)
    no_stud = ~_on_a_grid(best_near, rows, columns, STUD_MM * overhead.px_per_mm)
    rows, columns = rows[no_stud], columns[no_stud]
    roundness = np.sqrt(curvature[rows, columns].clip(0)) * overhead.px_per_mm**2
    roundness /= BRIGHTNESS_SHARE * smooth[rows, columns] + DARK_LEVELS
    most = SPARE_PIPS + int(grey.size / overhead.px_per_mm**2 / MM2_PER_PIP)
    kept = np.argsort(-roundness)[: min(most, (roundness > LEAST_ROUNDNESS).sum())]
    rows, columns = rows[kept], columns[kept]
    debug.show("dice pips", lambda: _marked(overhead.image, rows, columns))
    ink = -np.sign(along[rows, columns])
    spots_mm = _centred(overhead, smooth, columns + 1j * rows, ink)
    _, twins = _pairs_within(spots_mm, SAME_PIP_MM)
    return Pips(np.delete(spots_mm, twins), np.delete(roundness[kept] * ink, twins))


def _centred(overhead: Overhead, grey: NDArray[Any], pixels: NDArray[Any], ink: NDArray[Any]) -> NDArray[Any]:
    window = WINDOW_MM * overhead.px_per_mm
    for _ in range(CENTRING_STEPS):
        inked = colours_at(grey, pixels[:, None] + window) * ink[:, None]
        weights = (inked - inked.mean(1, keepdims=True)).clip(0) + 1e-6
        pixels = pixels + weights @ window / weights.sum(1)
    return np.asarray(overhead.spots(pixels))


def _pairs_within(spots_mm: NDArray[Any], reach_mm: float) -> NDArray[Any]:
    """(2, n) indices, the lower first."""
    tree = KDTree(np.column_stack([spots_mm.real, spots_mm.imag]))
    return tree.query_pairs(reach_mm, output_type="ndarray").T


def faces_of(pips: Pips) -> tuple[Faces, Faces]:
    """Faces with two of the pips in opposite corners, and faces with a lone pip in the middle."""
    spots_mm, strengths, diagonal = pips.spots_mm, pips.strengths, 2 * np.sqrt(2)
    first, second = _pairs_within(spots_mm, diagonal * PITCH_MM[1])
    ratio, apart = strengths[first] / strengths[second], spots_mm[first] - spots_mm[second]
    alike = (ratio > 1 / ALIKE) & (ratio < ALIKE)
    pairs = Faces((spots_mm[first] + spots_mm[second]) / 2, apart / (2 + 2j), strengths[first])
    crowded = alike & (abs(apart) < LONE_MM)
    lone = np.ones(len(spots_mm), bool)
    lone[first[crowded]] = lone[second[crowded]] = False
    ones = Faces(spots_mm, np.full(len(spots_mm), ONE_STEP_MM), strengths)
    return pairs.only(alike & (abs(apart) > diagonal * PITCH_MM[0])), ones.only(lone)


def _on_a_grid(curvature: NDArray[Any], rows: NDArray[Any], columns: NDArray[Any], stud_px: float) -> Any:
    """Whether each spot is one of three like it, a stud apart, both across and down, as no pips are."""
    steps = np.round(np.array([-2, -1, 1, 2])[:, None] * stud_px).astype(int)
    least, (height, width) = curvature[rows, columns] / ALIKE**2, curvature.shape
    down = curvature[(rows + steps) % height, columns] > least
    across = curvature[rows, (columns + steps) % width] > least
    return (down[1:] & down[:-1]).any(0) & (across[1:] & across[:-1]).any(0)


def _marked(image: NDArray[Any], rows: NDArray[Any], columns: NDArray[Any]) -> NDArray[Any]:
    marked = image.copy()
    for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
        cv2.circle(marked, (column, row), 3, (255, 0, 255))
    return marked
