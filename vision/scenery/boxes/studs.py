"""How like a stud each pixel of a plan is, on the grid or off it, going by the baseplate's own studs."""

from __future__ import annotations

import cv2
import numpy as np

from vision.scenery.pattern import BLOCK, LUMA, MATCH_POWER, block_means
from vision.scenery.plan import CELL_PX, Map, Plan

RADIUS_PX = 4.4  # of the part of a stud's square that its neighbours' colours do not bleed into
NOISE = 0.004  # of the log brightness: anything flatter resembles nothing
RING_PX = 3.3  # the radius of the dark ring round a stud's top
SMOOTH_PX = 0.6  # a blur that calms noise and keeps the ring
LIT_REACHES_BLOCKS = (3.0, 1.5, 0.8)  # how far round the local stud is learnt from, pass by pass
SHADED_REACHES_BLOCKS = (3.0,)  # wide only, since few squares are in shadow
POORLY_LIT = 0.7  # a correlation with the lit stud: a square with less may be in shadow
USUAL_PERCENT = 60  # the percentile of the board's squares that is usual: above half, as things hide some
LEAST_USUAL = 0.4  # a correlation: on a board with faint studs, noise must not be scaled up into studs
MOST_LIKENESS = 1.1  # times the usual, so that one crisp stud cannot make up for missing ones

_offsets = np.arange(CELL_PX) - (CELL_PX - 1) / 2
_WINDOW = np.clip(RADIUS_PX + 0.5 - np.hypot(*np.meshgrid(_offsets, _offsets)), 0, 1).astype(np.float32)
_WINDOW /= _WINDOW.sum()
_RING = -np.exp(-((np.hypot(*np.meshgrid(_offsets, _offsets)) - RING_PX) ** 2) / 2).astype(np.float32)
_RING -= (_RING * _WINDOW).sum()
_ANCHOR = (CELL_PX // 2, CELL_PX // 2)


def likeness(plan: Plan, board: Map) -> tuple[Map, Map]:
    """Correlation with the local stud in light and in shadow, where 1 is usual for the baseplate.

    `board` marks the squares that may be baseplate.
    """
    light = cv2.transform(plan.colour, LUMA)
    light = cv2.GaussianBlur(light - float(light.mean()), (0, 0), SMOOTH_PX)
    mean = cv2.filter2D(light, -1, _WINDOW, anchor=_ANCHOR)
    variance = cv2.filter2D(light * light, -1, _WINDOW, anchor=_ANCHOR) - mean * mean
    spread = np.sqrt(np.maximum(variance, 0) + NOISE**2)
    squares = _squares(light)
    lit = _matched(light, _templates(squares, board.astype(np.float32), LIT_REACHES_BLOCKS)) / spread
    # Out of the lamp's light a stud casts no shadow, and is only a faint ring.
    unlit = board * (at_squares(lit) < POORLY_LIT) * np.maximum(squares @ (_RING * _WINDOW).ravel(), 0) ** 2
    shaded = _matched(light, _templates(squares, unlit, SHADED_REACHES_BLOCKS)) / spread
    usual = (
        max(float(np.percentile(at_squares(lit)[board], USUAL_PERCENT)), LEAST_USUAL) if board.any() else 1
    )
    lit, shaded = (np.clip(each / usual, 0, MOST_LIKENESS) * plan.seen for each in (lit, shaded))
    return lit, shaded


def _matched(light: Map, templates: Map) -> Map:
    product = np.empty_like(light)
    side, pad = BLOCK * CELL_PX, CELL_PX // 2
    padded = cv2.copyMakeBorder(light, pad, pad, pad, pad, cv2.BORDER_REFLECT)
    for row, column in np.ndindex(templates.shape[:2]):
        y, x = row * side, column * side
        block = padded[y : y + side + 2 * pad, x : x + side + 2 * pad]
        matched = cv2.filter2D(block, -1, templates[row, column] * _WINDOW, anchor=_ANCHOR)
        product[y : y + side, x : x + side] = matched[pad:-pad, pad:-pad]
    return product


def centred(studs: Map) -> Map:
    """The window has an even size, so a stud's peak is half a pixel past its centre. This moves it back."""
    return cv2.blur(studs, (2, 2), anchor=(0, 0))


def at_squares(studs: Map) -> Map:
    """The likeness where the baseplate's studs belong."""
    return studs[CELL_PX // 2 :: CELL_PX, CELL_PX // 2 :: CELL_PX]


def _squares(light: Map) -> Map:
    rows, columns = (size // CELL_PX for size in light.shape)
    squares = light.reshape(rows, CELL_PX, columns, CELL_PX).swapaxes(1, 2).reshape(rows, columns, -1)
    return _normalised(squares, NOISE)


def _templates(squares: Map, prior: Map, reaches: tuple[float, ...]) -> Map:
    """(block rows, block columns, CELL_PX, CELL_PX): the stud changes with the view and the lamp."""
    rows, columns = prior.shape
    weights = prior
    # From wide to narrow, so that a platform or a vehicle is not taken for the local ground.
    for reach in reaches:
        blocks = _normalised(block_means(squares * weights[..., None], reach), 1e-12)
        local = blocks[np.arange(rows) // BLOCK][:, np.arange(columns) // BLOCK]
        weights = prior * np.maximum((squares * local) @ _WINDOW.ravel(), 0) ** MATCH_POWER
    templates = blocks.reshape(*blocks.shape[:2], CELL_PX, CELL_PX)
    # Bricks' edges and courses run along the grid: play down what a stud has in common with them.
    for axis in (0, 1):
        stripes = (templates * _WINDOW).sum(axis + 2, keepdims=True) / _WINDOW.sum(axis, keepdims=True)
        templates = templates - stripes / 2
    return _normalised(templates.reshape(blocks.shape), 1e-12).reshape(templates.shape)


def _normalised(patches: Map, floor: float) -> Map:
    centred = patches - (patches @ _WINDOW.ravel())[..., None]
    result: Map = centred / np.sqrt(centred**2 @ _WINDOW.ravel() + floor**2)[..., None]
    return result
