"""Wherever a picture shows ground, the whole ray from there to the lens is empty."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
from scipy import ndimage

from calibration.camera import PLATE_MM
from vision.scenery.ground import Ground
from vision.scenery.outlines import motley
from vision.scenery.plan import Map, morphed
from vision.scenery.space import Solid, Space, disc, middle_mm, tops, windows

GROUND_VOTES = 6.0  # a picture that surely shows ground outvotes so many that show a thing
LEAST_VOTES = 0.25  # for each picture: what none of them shows is air
SPECK_PX = 2  # the radius of a speck that looks like ground by chance
THINNEST = np.ones((3, 3), np.uint8)  # cells: spears and flagpoles are thinner
AFLOAT_LAYERS = 10  # a crown hangs no higher over a trunk that was too thin to keep
LEAST_MM3 = 1200.0  # a brick of two studs
FIGURE_MM = (48.0, 62.0)  # the most that one measures across and up, standing or fallen
FIGURE_MM2 = 750.0
FIGURE_MOTLEY = 0.22  # more than for an outline: carved cells take in some of the ground round a thing


def carve(space: Space, grounds: Sequence[Ground], board: Map, most_layers: int) -> Solid:
    """All that no picture sees through."""
    votes = [_votes(ground) for ground in grounds]
    layers: list[Map] = []
    for layer in range(most_layers):
        total = np.zeros(space.shape, np.float32)
        for ground, vote in zip(grounds, votes, strict=True):
            total += space.lifted(vote, ground.plan, middle_mm(layer))
        solid = morphed((total > LEAST_VOTES * len(grounds)) & board, cv2.MORPH_OPEN, THINNEST)
        if layers and not solid.any():
            break
        layers.append(morphed(solid, cv2.MORPH_CLOSE, THINNEST))
    return np.array(layers)


def _votes(ground: Ground) -> Map:
    """For each pixel: how much it speaks for a thing, or if negative, for air."""
    wide = cv2.morphologyEx(ground.bare, cv2.MORPH_OPEN, disc(SPECK_PX))
    votes: Map = np.maximum(-ground.bare, 0) - GROUND_VOTES * np.maximum(wide, 0) ** 2
    return votes


def without_strays(space: Space, solid: Solid) -> Solid:
    """Drops crumbs, and what floats."""
    solid = solid.copy()
    for window, own in windows(solid.any(0)):
        part = solid[:, *window]
        labels, _ = ndimage.label(part & own, np.ones((3, 3, 3)))
        for label, box in enumerate(ndimage.find_objects(labels), 1):
            lump = labels[box] == label
            if box[0].start > AFLOAT_LAYERS or lump.sum() * space.step_mm**2 * PLATE_MM < LEAST_MM3:
                part[box] &= ~lump
    return solid


def without_figures(space: Space, solid: Solid, first: Ground) -> Solid:
    """Drops the figures that nobody has enrolled."""
    solid = solid.copy()
    for window, own in windows(solid.any(0)):
        if _is_figure(space.part(window), solid[:, *window] & own, first):
            solid[:, *window] &= ~own
    return solid


def _is_figure(space: Space, solid: Solid, first: Ground) -> bool:
    cells = np.argwhere(solid.any(0)).astype(np.float32)
    if not 0 < len(cells) * space.step_mm**2 < FIGURE_MM2:
        return False
    sides = np.add(cv2.minAreaRect(cells)[1], 1) * space.step_mm
    height = int(tops(solid).max())
    if sides.max() > FIGURE_MM[0] or middle_mm(height) > FIGURE_MM[1]:
        return False
    looks = [space.lifted(first.look, first.plan, middle_mm(layer))[solid[layer]] for layer in range(height)]
    bare = [space.lifted(first.bare, first.plan, middle_mm(layer))[solid[layer]] for layer in range(height)]
    return motley(np.vstack(looks), np.concatenate(bare)) > FIGURE_MOTLEY
