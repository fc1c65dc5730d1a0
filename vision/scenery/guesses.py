"""Shapes from one picture, where only a thing's outline shows.

The outline's edge nearest the point under the lens is the thing's foot. Nothing there can be higher than
the outline is deep, and within that bound the height is a guess. Heights are in layers of one plate.
"""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
import shapely

from calibration.camera import PLATE_MM
from vision.scenery.outlines import Outlines, motley
from vision.scenery.plan import Map, Plan, morphed
from vision.scenery.space import Solid, Space, below, disc, middle_mm, windows
from vision.things import Sighting

LAYERS = 48
BRICK, COVER = 3, 9  # cover is as high as can be without hiding a figure's eyes
THINNEST = np.ones((3, 3), np.uint8)  # cells: a little under one stud
LEAST_SHOWN = 0.5  # of a column, which may otherwise pass behind units
FLOOR_MM = 20.0  # round a raised unit, the scenery is as high as its feet
LEAST_FLOOR = 1 / 3  # of that circle lies on a thing, if the unit stands on it
# What things of a size usually are, from rendered playrooms:
LOOSE_BRICK_MM2 = 400.0
FLAT_MM = 56.0  # among low bricks, a studded thing no thicker than this is more of them
BUSH_MM = (25.0, 36.0)  # at most so thick and so long
OBLONG = 0.85  # of the box round it on the grid, a brick's outline fills, and no bush's does
CART_MM = (22.0, 56.0, 160.0)  # between so thick and so thick, and at most so long
CART_MOTLEY = 0.14
USUAL, MOST_USUAL, FOR_EACH_MM = 16, 28, 0.06  # a thing grows with its width
LEAST_CAN_MM2 = 2400.0  # a smaller round thing is a tree, whose crown misleads
RAGGED_CELLS = 3  # what juts out thinner than this radius is shadow
ROUND = 0.78  # of the circle round it, a can's foot fills; a square fills 0.64
NO_DENTS = 0.88  # of its hull, an outline fills: a can or a box, with upright sides
WIDE_CELLS = 7  # from its middle to its rim: a wider thing is seldom full height all over
FOOT_CELLS, BODY_CELLS = (4, 3), (6, 4)  # so far in it is cover, and full height; and so far back out
WALL_CELLS = 45  # a straight run this long is a wall, which has no rim
KEEP_MM2, KEEP_CELLS, KEEP_RISE = 11_000.0, 10, 1.5  # a castle is higher by half, so far in
LONGEST_CART = 3.5  # times its thickness: anything more slender is a wall
NEAR_PX = 15  # at half size: things are raised only within this square of an outline that shows


def raise_outlines(space: Space, outlines: Outlines, free: Map, raised: Sequence[Sighting]) -> Solid:
    """Things that would show these outlines, standing on `free` cells. `raised` units tell their heights."""
    plan = outlines.ground.plan
    solid = np.zeros((LAYERS, *space.shape), bool)
    near = space.lifted(cv2.dilate(outlines.shown, np.ones((NEAR_PX, NEAR_PX), np.uint8)), plan, 0) > 0.5
    for window, own in windows(near & free & (space.lifted(outlines.allowed, plan, 0) > 0.5)):
        if own.sum() > THINNEST.size:
            solid[:, *window] |= below(_heights(space.part(window), outlines, own, raised), LAYERS)
    return solid


def _heights(space: Space, outlines: Outlines, own: Map, raised: Sequence[Sighting]) -> Map:
    """For one thing."""
    plan = outlines.ground.plan
    inside = [space.lifted(outlines.allowed, plan, layer * PLATE_MM) > 0.5 for layer in range(1, LAYERS + 1)]
    most = (np.logical_and.accumulate(inside, 0).sum(0) * own).astype(np.uint8)
    most = cv2.morphologyEx(most, cv2.MORPH_OPEN, THINNEST)
    floors = [(min(round(unit.z_mm / PLATE_MM), LAYERS), _round_feet(space, unit)) for unit in raised]
    floors = [
        (level, near & own)
        for level, near in floors
        if np.count_nonzero(most[near]) > LEAST_FLOOR * near.sum()
    ]
    guess = max(_guess(space, outlines, own, most), int(np.median([level for level, _ in floors] or 0)))
    seen = np.cumsum([space.lifted(outlines.shown, plan, middle_mm(layer)) for layer in range(guess)], 0)
    heights = np.zeros_like(most)
    for layer in range(guess, BRICK - 1, -1):
        new = (most >= layer) & (seen[layer - 1] > LEAST_SHOWN * layer) & (heights == 0)
        if new.any() and heights.any():
            new &= ~_behind(space, plan, heights, layer)
        heights[_opened(new, THINNEST)] = layer
    if own.sum() < NO_DENTS * cv2.contourArea(cv2.convexHull(np.argwhere(own).astype(np.int32))):
        heights = _sloped(space, heights, most)
    for level, near in floors:
        heights[near & (most >= min(level, guess) // 2)] = level
    return heights


def _round_feet(space: Space, unit: Sighting) -> Map:
    return space.within(shapely.Point(unit.x_mm, unit.y_mm).buffer(FLOOR_MM))


def _guess(space: Space, outlines: Outlines, own: Map, most: Map) -> int:
    plan = outlines.ground.plan
    shown = own & (space.lifted(outlines.shown, plan, 0) > 0.5)
    if shown.sum() * space.step_mm**2 < LOOSE_BRICK_MM2:
        return BRICK
    thick_mm = 2 * space.step_mm * float(_depth(shown).max())
    if thick_mm < FLAT_MM and space.lifted(outlines.flat, plan, 0)[shown].mean() > 0.5:
        return BRICK
    long_mm = space.step_mm * max(cv2.minAreaRect(np.argwhere(shown).astype(np.float32))[1])
    is_bush = thick_mm < BUSH_MM[0] and long_mm < BUSH_MM[1]
    if is_bush and shown.sum() > OBLONG * np.prod(cv2.boundingRect(shown.view(np.uint8))[2:]):
        return BRICK
    is_cart = CART_MM[0] < thick_mm < CART_MM[1] and long_mm < min(CART_MM[2], LONGEST_CART * thick_mm)
    looks, bare = (
        space.lifted(values, plan, 0)[shown] for values in (outlines.ground.look, outlines.ground.bare)
    )
    if is_bush or (is_cart and motley(looks, bare) > CART_MOTLEY):
        return COVER
    usual = int(min(USUAL + FOR_EACH_MM * np.sqrt((most >= USUAL).sum()) * space.step_mm, MOST_USUAL))
    return _height_if_round(space, most, usual) or usual


def _height_if_round(space: Space, most: Map, lowest: int) -> int | None:
    """A can's outline is a circle drawn out from the lens. Only at its true height is the foot round."""
    roundness = {}
    for layer in range(lowest, LAYERS + 1):
        foot = np.argwhere(_opened(most >= layer, disc(RAGGED_CELLS))).astype(np.float32)
        if len(foot) * space.step_mm**2 < LEAST_CAN_MM2:
            break
        roundness[layer] = len(foot) / (np.pi * (cv2.minEnclosingCircle(foot)[1] + 0.5) ** 2)
    best = max(roundness, key=roundness.__getitem__, default=None)
    return best if best and roundness[best] > ROUND else None


def _sloped(space: Space, heights: Map, most: Map) -> Map:
    """A wide, ragged thing is likely to be low at its rim, and highest in its middle."""
    standing = heights > COVER
    depth = _depth(cv2.morphologyEx(standing.view(np.uint8), cv2.MORPH_CLOSE, THINNEST))
    if depth.max() < WIDE_CELLS:
        return heights

    def within(inward: int, outward: int) -> Map:
        return cv2.dilate((depth > inward).view(np.uint8), disc(outward)) > 0

    run = np.ones((3, WALL_CELLS), np.uint8)
    wall = (_opened(standing, run) | _opened(standing, run.T)) & ~within(BODY_CELLS[0], BODY_CELLS[0] + 2)
    rim = np.where(within(*FOOT_CELLS), COVER, BRICK)
    sloped = np.where(within(*BODY_CELLS) | wall | ~standing, heights, rim)
    if standing.sum() * space.step_mm**2 < KEEP_MM2:
        return sloped
    keep = _opened((depth > KEEP_CELLS) & (most >= heights * KEEP_RISE), THINNEST)
    return np.where(keep, (heights * KEEP_RISE).astype(np.uint8), sloped)


def _behind(space: Space, plan: Plan, heights: Map, layer: int) -> Map:
    """The cells whose top, at this level, the higher cells would hide."""
    hidden = np.zeros(space.shape, bool)
    foot = (plan.lens_mm[:2] - space.origin_mm) / space.step_mm - 0.5
    for above in range(int(heights.max()), layer, -2):
        scale = plan.swell(above * PLATE_MM) / plan.swell(layer * PLATE_MM)
        matrix = np.column_stack([np.eye(2) * scale, foot * (1 - scale)])
        higher = (heights >= above).view(np.uint8)
        hidden |= cv2.warpAffine(higher, matrix, space.shape[::-1], flags=cv2.INTER_NEAREST) > 0
    return morphed(hidden, cv2.MORPH_DILATE, THINNEST)


def _depth(mask: Map) -> Map:
    """In cells, from the rim."""
    return cv2.distanceTransform(np.pad(mask, 1).astype(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]


def _opened(mask: Map, brush: Map) -> Map:
    """Where the brush fits."""
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, brush, borderValue=0) > 0
