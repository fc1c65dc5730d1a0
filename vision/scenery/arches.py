"""Arches in one picture: ground shows in a notch at a wall's foot, with the wall's top running on above."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
import shapely

from calibration.camera import BRICK_MM, STUD_MM
from vision.scenery.ground import Ground
from vision.scenery.plan import Map, morphed
from vision.scenery.shapes import Prism
from vision.scenery.space import Space

WIDTHS_MM = (18.0, 50.0)  # of the notch
ARCH_MM = 5 * BRICK_MM  # a guess: room for a figure
THICKEST_MM = 2.5 * STUD_MM
NEAR_MM = 3 * STUD_MM  # from a notch to its wall, whose foot is only guessed
SURE_THING, SURE_GROUND = -0.3, 0.05  # of `Ground.bare`: the ground in an arch is in shadow
LEAST_CELLS = 14  # of a notch: a wall right under the lens shows too little of its side
LEAST_LINTEL = 0.6  # the share of the stretch that shows something at the height of a lintel
LOWEST_WALL_MM = 4 * BRICK_MM
POST_CELLS = 7  # the least length of foot beside a gap, so that specks make no arch
SNAP_STUDS = 0.3  # a gap widens to whole studs, unless it overlaps one by less than this


def with_arches(
    space: Space, ground: Ground, prisms: Sequence[Prism], units: Map
) -> tuple[list[Prism], list[shapely.Polygon]]:
    """The prisms with arches cut through them, and the ground under each arch. `units` hide those pixels."""
    prisms, arches = list(prisms), []
    shown = (ground.bare < 0) | (units & (ground.bare < 0.5))
    lintels = [
        space.lifted(shown.view(np.uint8), ground.plan, ARCH_MM + bricks * BRICK_MM) for bricks in (0, 1)
    ]
    for axis, notch in _notches(space, ground):
        tall = [prism for prism in prisms if _may_have_arch(prism) and prism.shape.distance(notch) < NEAR_MM]
        arch = _through_wall(axis, notch, shapely.union_all([prism.shape for prism in tall]))
        if arch is None:
            continue
        under = space.within(arch.buffer(-2))
        if max(top[under].sum() for top in lintels) <= LEAST_LINTEL * under.sum():
            continue
        posts = [prism for prism in tall if prism.shape.distance(arch) < STUD_MM]
        if not any(post.guessed or post.shape.contains(arch.centroid) for post in posts):
            continue  # studs show where each post ends, and none show between them
        top_mm = max(ARCH_MM + BRICK_MM, *(post.height_mm for post in posts))
        across = np.eye(2)[1 - axis] * STUD_MM
        cut = shapely.box(*(arch.bounds[:2] - across), *(arch.bounds[2:] + across))
        prisms = [
            p if p.bottom_mm or p.shape.disjoint(cut) else p._replace(shape=p.shape - cut) for p in prisms
        ]
        prisms.append(Prism(arch, top_mm, ARCH_MM, guessed=True))
        arches.append(arch)
    return prisms, arches


def _may_have_arch(prism: Prism) -> bool:
    return not prism.bottom_mm and prism.height_mm >= (LOWEST_WALL_MM if prism.guessed else ARCH_MM + 1)


def _notches(space: Space, ground: Ground) -> Iterator[tuple[int, shapely.Polygon]]:
    """Gaps in the straight foot of something, each with the axis that it runs along."""
    bare = space.lifted(ground.bare, ground.plan, BRICK_MM / 2)
    thing = bare < SURE_THING
    least, most = (round(mm / space.step_mm) for mm in WIDTHS_MM)
    for axis in (0, 1):
        post, narrow, wide = (
            np.ones((n, 1) if axis else (1, n), np.uint8) for n in (POST_CELLS, least | 1, most | 1)
        )
        bridged = morphed(morphed(thing, cv2.MORPH_OPEN, post), cv2.MORPH_CLOSE, wide)
        gaps = morphed(bridged & ~thing, cv2.MORPH_OPEN, narrow).view(np.uint8)
        for x, y, columns, rows, area in cv2.connectedComponentsWithStats(gaps)[2][1:].tolist():
            shows_ground = bare[y : y + rows, x : x + columns].mean() > SURE_GROUND
            if area >= max(LEAST_CELLS, columns * rows / 2) and shows_ground:
                corners = space.origin_mm + np.array([(x, y), (x + columns, y + rows)]) * space.step_mm
                yield axis, shapely.box(*corners.ravel())


def _through_wall(axis: int, notch: shapely.Polygon, walls: shapely.Geometry) -> shapely.Polygon | None:
    """The stretch of a thin wall that the notch is in, if one wall runs on from both its ends."""
    low, high = np.reshape(notch.bounds, (2, 2))
    low[axis], high[axis] = (
        np.floor(low[axis] / STUD_MM + SNAP_STUDS) * STUD_MM,
        np.ceil(high[axis] / STUD_MM - SNAP_STUDS) * STUD_MM,
    )
    spans = []
    for start in (low[axis] - STUD_MM, high[axis]):
        first, last = low - 2 * STUD_MM, high + 2 * STUD_MM
        first[axis], last[axis] = start + 2, start + STUD_MM - 2
        post = shapely.intersection(walls, shapely.box(*first, *last))
        if post.is_empty:
            return None
        spans.append(post.bounds[1 - axis :: 2])
    (near, far), (least, most) = np.sort(spans, 0).T
    if most - near > THICKEST_MM or least - far < STUD_MM / 2:
        return None
    low[1 - axis], high[1 - axis] = far, max(least, far + STUD_MM)
    return shapely.box(*low, *high)
