"""Turns solid cells into a few prisms with few corners, which keeps the rules' geometry quick."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.camera import PLATE_MM
from vision.scenery.plan import Map, morphed
from vision.scenery.shapes import Prism, polygons
from vision.scenery.space import Solid, Space, windows

LEAST_CELLS = 12  # that a prism must add, of 4 × 4 × 3.2 mm: one brick of one stud
AIR_COST = 3  # a prism may take in one empty cell for this many solid ones
MOST_AIR = 2  # cells in a column
STRAIGHT_MM = 2.9  # steps of one cell along a slanting side are smoothed away
MOST_HEIGHTS = 180  # pairs of a bottom and a top, for one thing
AROUND = np.ones((3, 3), np.uint8)
TRIED_AT_ONCE = 48
NEVER = 255  # a cost that no column is worth


def prisms_of(space: Space, solid: Solid) -> list[Prism]:
    """They overlap rather than meet, so that no line slips through a crack."""
    space, coarse = space.halved(), _coarse(solid)
    return [
        prism
        for window, own in windows(coarse.any(0))
        for prism in _covering(space.part(window), coarse[:, *window] & own)
    ]


def _coarse(solid: Solid) -> Solid:
    """In cells of half a stud. One that is half full counts only where nothing fuller lies beside it."""
    cells = solid.view(np.uint8)
    filled = cells[:, ::2, ::2] + cells[:, 1::2, ::2] + cells[:, ::2, 1::2] + cells[:, 1::2, 1::2]
    full = filled > 2
    thick = np.array([morphed(_studs(layer), cv2.MORPH_DILATE, AROUND) for layer in full])
    coarse: Solid = full | ((filled == 2) & ~thick)
    coarse[1:-1] |= coarse[:-2] & coarse[2:]  # no slit is one plate high
    return coarse


def _studs(layer: Map) -> Map:
    """The cells in squares of two by two."""
    corners = np.pad(layer[1:, 1:] & layer[:-1, 1:] & layer[1:, :-1] & layer[:-1, :-1], 1)
    whole: Map = corners[1:, 1:] | corners[:-1, 1:] | corners[1:, :-1] | corners[:-1, :-1]
    return whole


def _covering(space: Space, solid: Solid) -> Iterator[Prism]:
    """The prism that adds most, again and again."""
    solid = solid[: np.flatnonzero(solid.any((1, 2)))[-1] + 1]
    inside = solid.any(0)
    left = solid[:, inside]
    air = _running(~left)
    starts = np.flatnonzero((left & ~np.vstack([np.zeros_like(left[:1]), left[:-1]])).any(1))
    spans = np.array([(bottom, top) for bottom in starts for top in range(bottom + 1, len(solid) + 1)])
    empty = air[spans[:, 1]] - air[spans[:, 0]]
    costs = np.where(empty > MOST_AIR, NEVER, AIR_COST * empty).astype(np.int16)
    bounds = np.full(len(spans), np.inf)  # gains only fall, so most need not be worked out again
    for _ in range(MOST_HEIGHTS):
        fresh = _running(left)
        while True:
            best = np.argsort(-bounds)[:TRIED_AT_ONCE]
            gains = fresh[spans[best, 1]] - fresh[spans[best, 0]] - costs[best]
            bounds[best] = np.maximum(gains, 0).sum(1)
            if bounds[best].max() >= bounds.max():
                break
        span = int(bounds.argmax())
        if bounds[span] < LEAST_CELLS:
            return
        bottom, top = spans[span].tolist()
        gain, fits = np.zeros((2, *inside.shape), np.int16)
        gain[inside], fits[inside] = fresh[top] - fresh[bottom] - costs[span], empty[span] <= 1
        wanted = (gain > 0).view(np.uint8)
        # Reaching into what is built already fills holes and straightens the outline.
        closed = cv2.morphologyEx(wanted, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
        cover = wanted | (cv2.dilate(closed, np.ones((3, 3), np.uint8)) & (fits > 0))
        count, labels = cv2.connectedComponents(cover, connectivity=4)
        worth = np.bincount(labels.ravel(), np.maximum(gain, 0).ravel(), count) >= LEAST_CELLS
        worth[0] = False
        bounds[span], costs[span] = 0, NEVER  # what it leaves is crumbs, which would have it tried again
        left[bottom:top, worth[labels][inside]] = False
        for part in polygons(_outline(space, worth[labels])):
            yield Prism(part, top * PLATE_MM, bottom * PLATE_MM)


def _running(cells: Map) -> Map:
    return np.vstack([np.zeros((1, cells.shape[1]), np.int16), np.cumsum(cells, 0, dtype=np.int16)])


def _outline(space: Space, mask: Map) -> BaseGeometry:
    doubled = cv2.resize(mask.view(np.uint8), None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
    rings, family = cv2.findContours(doubled, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    # Of a cell's two pixels each way, the one on the outline rounds to the cell's edge.
    spots = [space.origin_mm + (ring[:, 0] + 1) // 2 * space.step_mm for ring in rings]
    parents = family[0, :, 3].tolist() if len(rings) else []
    exact = shapely.MultiPolygon(
        [
            (ring, [hole for hole, of in zip(spots, parents, strict=True) if of == number])
            for number, ring in enumerate(spots)
            if parents[number] < 0
        ]
    ).buffer(0)
    return shapely.make_valid(exact.simplify(STRAIGHT_MM))
