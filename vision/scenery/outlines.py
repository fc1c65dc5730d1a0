"""The outlines in one picture that are still to be explained."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from vision.scenery.ground import Ground
from vision.scenery.plan import Map

PIXEL_MM = 1.6
THINNEST = np.ones((3, 3), np.uint8)  # pixels: spears, and the board's rim, are thinner
UNKNOWN_ALLOWED = 0.55  # over a half: a thing may stand where the picture cannot tell
RIM_PX = 3  # the board's own edge is dark this far in
SURE_THING = -1 / 3  # of `Ground.bare`: from here a pixel counts in full
LEAST_MM2 = 210.0  # a bush, weighed by how sure its pixels are
FLOWER_MM, SQUARE = 22.0, 0.78  # a plate of 2 × 2 fills so much of a square this wide, as a barrel does not
BARREL_MM = 20.0  # across: anything smaller is such a plate, however ragged
FIGURE_MM, FIGURE_MM2 = 80.0, 1400.0  # the most that one covers, standing or fallen
BEHIND = np.ones((27, 27), np.uint8)  # pixels: a thing runs on behind a figure this wide
OTHER_TINT = 0.2  # from a thing's usual tint; shade and glare change it less
FIGURE_MOTLEY = 0.16  # of its pixels: bushes and barrels have fewer of another tint
NO_SHADOW = -0.9  # a shadow is seldom so surely a thing, and its colour is the ground's


@dataclass(frozen=True, eq=False)
class Outlines:
    """Half-size maps of a plan."""

    ground: Ground
    shown: Map  # 1 where a thing is still to be explained
    allowed: Map  # over 0.5 where a thing may be, perhaps behind something else
    flat: Map  # 1 where studs lie all over, on a table of low bricks


def outlines_in(ground: Ground, covered: Map, flat: Map) -> Outlines:
    """`covered` pixels are explained already, by units and boxes."""
    shown = _worth_raising(ground, covered, bool(flat.any()))
    allowed = np.clip(UNKNOWN_ALLOWED - 2 * ground.bare, 0, 1).astype(np.float32)
    allowed[(cv2.erode(covered.view(np.uint8), THINNEST) > 0) & (ground.bare < 0.5)] = 1
    behind = cv2.morphologyEx(shown, cv2.MORPH_CLOSE, BEHIND) & covered
    return Outlines(ground, (shown | behind).astype(np.float32), allowed, flat.astype(np.float32))


def unexplained(ground: Ground, covered: Map) -> Map:
    """1 where a thing shows that is not `covered`."""
    return cv2.morphologyEx(((ground.bare < 0) & ~covered).view(np.uint8), cv2.MORPH_OPEN, THINNEST)


def motley(looks: Map, bare: Map) -> float:
    """The share of a thing's (n, 3) pixels that are not of its usual colour. Bushes and barrels have none."""
    tints = looks[bare <= max(NO_SHADOW, np.median(bare)), 1:]
    return float((np.linalg.norm(tints - np.median(tints, 0), axis=1) > OTHER_TINT).mean())


def _worth_raising(ground: Ground, covered: Map, among_low_bricks: bool) -> Map:
    """Not slivers of shadow, flowers, loose weapons or figures that nobody has enrolled."""
    inner = cv2.erode(ground.on_board.view(np.uint8), THINNEST, iterations=RIM_PX)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(unexplained(ground, covered))
    sureness = np.minimum(ground.bare / SURE_THING, 1) * inner
    worth = np.bincount(labels.ravel(), sureness.ravel(), count) * PIXEL_MM**2 >= LEAST_MM2
    worth[0] = False
    for label in np.flatnonzero(worth):
        x, y, wide, deep, area = stats[label]
        long_mm = max(wide, deep) * PIXEL_MM
        if long_mm < BARREL_MM or (long_mm < FLOWER_MM and area > SQUARE * wide * deep):
            worth[label] = among_low_bricks
        elif long_mm < FIGURE_MM and area * PIXEL_MM**2 < FIGURE_MM2:
            window = np.s_[y : y + deep, x : x + wide]
            # Its rim is blurred into the ground's colour.
            own = cv2.erode((labels[window] == label).view(np.uint8), THINNEST, borderValue=0) > 0
            worth[label] = motley(ground.look[window][own], ground.bare[window][own]) < FIGURE_MOTLEY
    return worth.take(np.asarray(labels, np.intp)).view(np.uint8)
