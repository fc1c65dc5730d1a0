"""Judges guessed faces: is it plain but for the pips of one value, and does it end where a die would?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.dice.pips import Faces
from vision.overhead import GREY, Overhead

# Points on a face are complex numbers, in pitches from its middle. A guess has pips at 1 + i and -1 - i.
_CORNERS = [1 + 1j, -1 - 1j, 1 - 1j, -1 + 1j]
DARK_LEVELS, DARK_BODY_LEVELS = 20, 90  # added to a brightness, and to a colour's length: black is noisy
PLAIN_INK_SHARE = 0.1  # a point with less of a pip on it shows the face's own colour
BOLDEST_EDGE = 0.5  # a contrast; one bold side must not outweigh the others
EDGE_BLUR_MM = 1.5  # stains are sought this far inside the edge
LEAST_UNEXPLAINED = 0.01  # of a face, so that a perfect likeness has no endless lead
EDGE_SAMPLES = 4  # of OUTWARD_MM, over which a die's rounded edge rises
FAINT_LINES = slice(1, 3)  # of the five across a side, by their rise: not the least, which may be noise


def _six(squeeze: float, side: complex) -> list[complex]:
    """Two rows along `side`, which on many dice are not as long as the gap between them is wide."""
    pips = [side * complex(along * squeeze, across) for along in (-1, 0, 1) for across in (-1, 1)]
    corner = max(pips, key=lambda pip: pip.real + pip.imag)
    return [pip * (1 + 1j) / corner for pip in pips]


SIX_SQUEEZES = (0.85, 1, 1.18)  # makers space the rows of a six differently
LAYOUTS: list[list[complex]] = [
    [0],
    _CORNERS[:2],
    [0, *_CORNERS[:2]],
    _CORNERS,
    [0, *_CORNERS],
    *(_six(squeeze, side) for squeeze in SIX_SQUEEZES for side in (1, 1j)),
]
VALUES = np.array([len(layout) for layout in LAYOUTS])
PIP_RADII = np.array(
    [0.18, 0.26, 0.33, 0.4, 0.48, 0.58, 0.7]
)  # in pitches: from a glint to the big one of an Asian die
FAINTEST = 0.17  # the least contrast of pips, as a share of the brightest part
BLUR = 0.085  # in pitches
_STEPS = np.linspace(-1.4, 1.4, 15)  # in pitches: past the pips, and short of the edge
_SQUARE = (_STEPS[:, None] + 1j * _STEPS).ravel()
POINTS = _SQUARE[abs(_SQUARE) < 1.75]  # a die's corners are rounded
_LIGHT = np.linalg.qr(np.column_stack([np.ones(len(POINTS)), POINTS.real, POINTS.imag]))[0]

OUTWARD_MM = np.arange(4.0, 14.6, 0.5)  # where the sides of dice of 12 to 22 mm lie
SIDEWAYS_MM = np.linspace(-3.6, 3.6, 5)  # clear of the smallest die's corners
RIMS_MM = np.array([1, 1j, -1, -1j])[:, None, None] * (OUTWARD_MM[:, None] + 1j * SIDEWAYS_MM)
HALF_SIDES_MM = OUTWARD_MM[EDGE_SAMPLES // 2 : -EDGE_SAMPLES // 2]
HALF_SIDE_MM, HALF_SIDE_PITCHES = (5.5, 12.5), (1.5, 2.8)  # the least and the most
TURNS = np.exp(0.5j * np.pi * np.arange(8) / 8)  # tried for a one, whose pip gives no heading


def _without_light(values: NDArray[Any]) -> NDArray[Any]:
    """Less the mean and the slope of the light across a face."""
    level: NDArray[Any] = values - values @ _LIGHT @ _LIGHT.T
    return level


_INKED = np.array(
    [
        [1 / (1 + np.exp((abs(POINTS[:, None] - layout).min(1) - radius) / BLUR)) for radius in PIP_RADII]
        for layout in LAYOUTS
    ]
)
_NORMS = np.linalg.norm(_without_light(_INKED), axis=-1)
PATTERNS = _without_light(_INKED) / _NORMS[..., None]


@dataclass(frozen=True)
class Fits:
    """One row for each face."""

    value: NDArray[Any]
    likeness: NDArray[Any]  # the correlation with that value's pips
    lead: NDArray[Any]  # how many times more the next best value leaves unexplained
    boldness: NDArray[Any]  # the pips' contrast with the face, from 0 to 1
    radius_mm: NDArray[Any]  # of a pip
    body: NDArray[Any]  # (n, 3) the face's colour


def hopeful(overhead: Overhead, faces: Faces, lone: bool) -> Faces:
    """A quick look: those where the pips that gave the guess stand out from an even face."""
    pips, between = (LAYOUTS[0], np.array(_CORNERS)) if lone else (LAYOUTS[1], np.array(_CORNERS) / 2)
    points = np.array([*pips, *between])
    grey = overhead.at(faces.centre_mm[:, None] + faces.step_mm[:, None] * points) @ GREY
    inked, plain = np.split(grey * np.sign(faces.strength)[:, None], [len(pips)], axis=1)
    depth = inked.min(1) - plain.mean(1)
    return faces.only((depth > np.ptp(plain, axis=1)) & (depth > FAINTEST * (grey.max(1) + DARK_LEVELS)))


def fit_pips(overhead: Overhead, faces: Faces) -> Fits:
    colours = overhead.at(faces.centre_mm[:, None] + faces.step_mm[:, None] * POINTS)
    grey = _without_light(colours @ GREY) * np.sign(faces.strength)[:, None]
    spread = np.linalg.norm(grey, axis=1) + 1e-3
    matches = np.tensordot(grey, PATTERNS, (1, 2))
    by_layout, rows = matches.max(-1) / spread[:, None], np.arange(len(grey))
    best = by_layout.argmax(1)
    radius = matches[rows, best].argmax(-1)
    likeness = by_layout[rows, best]
    rival = np.where(VALUES[best, None] == VALUES, 0, by_layout).max(1)
    plain = (_INKED[best, radius] < PLAIN_INK_SHARE)[..., None]
    body = (colours * plain).sum(1) / plain.sum(1)
    depth = matches[rows, best, radius] / _NORMS[best, radius]
    brightest = body @ GREY + depth * (faces.strength > 0)
    lead = (1 - rival**2) / (1 + LEAST_UNEXPLAINED - likeness**2)
    radius_mm = PIP_RADII[radius] * abs(faces.step_mm)
    return Fits(VALUES[best], likeness, lead, depth / (brightest + DARK_LEVELS), radius_mm, body)


@dataclass(frozen=True)
class Outline:
    """The square in which a face ends. Contrasts are shares of the face's brightness."""

    half_side_mm: float
    turn: complex  # along a side
    edge: float  # the contrast across its three clearest sides
    stain: float  # the contrast between the pips and the edge, where a die is plain


def fit_outline(
    overhead: Overhead, centre_mm: complex, step_mm: complex | None, body: NDArray[Any]
) -> Outline:
    """`step_mm` is None for a one."""
    turns = TURNS if step_mm is None else np.array([step_mm / abs(step_mm)])
    colours = overhead.at(centre_mm + turns[:, None, None, None] * RIMS_MM)  # turn, side, outward, sideways
    unlike = np.minimum(
        np.linalg.norm(colours - body, axis=-1) / (np.linalg.norm(body) + DARK_BODY_LEVELS), BOLDEST_EDGE
    )
    # An edge runs the length of a side, and a neighbouring stud does not.
    rise = np.sort(unlike[:, :, EDGE_SAMPLES:] - unlike[:, :, :-EDGE_SAMPLES], axis=-1)[
        ..., FAINT_LINES
    ].mean(-1)
    edges = np.sqrt(np.sort(rise, axis=1)[:, 1:].clip(0)).mean(1) ** 2
    least_mm, most_mm = np.multiply(HALF_SIDE_PITCHES, abs(step_mm)) if step_mm else HALF_SIDE_MM
    edges *= (least_mm <= HALF_SIDES_MM) & (most_mm >= HALF_SIDES_MM)
    turn, half = np.unravel_index(edges.argmax(), edges.shape)
    margin = unlike[turn][
        :, (least_mm - EDGE_BLUR_MM <= OUTWARD_MM) & (HALF_SIDES_MM[half] - EDGE_BLUR_MM >= OUTWARD_MM)
    ]
    stain = float(margin.mean()) if margin.size else 0.0
    return Outline(float(HALF_SIDES_MM[half]), complex(turns[turn]), float(edges[turn, half]), stain)
