"""From measured shapes to codes: which are badges, and what they read."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from calibration.camera import STUD_MM, Floats
from vision.badges.badge import APARTNESS, Badge
from vision.badges.palette import CODES, LEGAL
from vision.badges.shape import Shapes
from vision.codes import mirror, turns

INDEX = {code: index for index, code in enumerate(CODES)}
WORST_SHAPE = 17.0  # costs are on the scale of squared standard errors; a worse shape is dropped
WORST_SURE_SHAPE = 14.0  # a worse one is only a doubt
CLEAR_SHAPE = 5.0  # good enough to learn colours from
WORST_COST = 22.0  # of shape and colours together
WORST_DOUBT_COST = 28.0  # a worse one is not worth a mention
WORST_UNKNOWN_COST = 16.0  # for a badge that is in no roster, or at a height that nothing explains
ROSTER_FAVOUR = 4.0  # the head start of a roster's badge over one that nobody has built
MIRROR_SURPRISE = 2.0  # half of that, so that a mirrored picture is noticed
OVERLAP_MARGIN = 1.5  # by which a badge must beat one that overlaps it
RIM_CONTRAST = 0.3  # with less, a side of the outline is partly missing
CAMOUFLAGE_COSTS = np.array([0, 5.5, 9, 18, 30])  # by how many tiles match their surroundings
PATCHWORK = 4  # plain squares round a badge that make it part of a mosaic
MARGIN = 3.0  # by which the best reading must beat the next
NEAREST_RIVAL_MM = 1.7 * STUD_MM  # the middles of two real badges are further apart

# For each measure of a `Shapes`: what true badges reach, and how much more costs one.
CROOKEDNESS_MM = (0.25, 0.045)
MOTTLE = (0.13, 0.03)
FAINTEST_SEAM = (0.2, -0.012)
SIZE_ERROR = (0.022, 0.003)
PLAIN_NEIGHBOURS = (6, 0.2)
GAP_COSTS = (0, 3, 12, 14, 14, 14, 14, 14)  # for the outline's eight halves, worst first: one may be hidden
MERGED_TILE_COST, OTHER_GAP_COST = 2, 12  # for a tile like its surroundings, and a gap that none explains


def shape_costs(shapes: Shapes) -> Floats:
    """0 for a crisp badge."""
    measures = (
        (shapes.crookedness_mm, CROOKEDNESS_MM),
        (shapes.mottle, MOTTLE),
        (shapes.faintest_seam, FAINTEST_SEAM),
        (shapes.size_error, SIZE_ERROR),
        (shapes.patchwork, PLAIN_NEIGHBOURS),
    )
    excesses = (np.maximum((values - free) / step, 0) for values, (free, step) in measures)
    costs: Floats = sum(excesses, _outline_costs(shapes))
    return costs


def _outline_costs(shapes: Shapes) -> Floats:
    """Bricks that merely meet at a corner run on past the outline; but a tile may match what is below it."""
    gaps = np.maximum(RIM_CONTRAST - shapes.rim_contrast, 0) / RIM_CONTRAST
    merged = shapes.apartness < APARTNESS
    worst_first = -np.sort(-gaps.reshape(-1, 8))
    by_chance = worst_first @ GAP_COSTS + MERGED_TILE_COST * merged.sum(-1)
    by_camouflage = CAMOUFLAGE_COSTS[merged.sum(-1)] + OTHER_GAP_COST * (gaps.sum(-1) * ~merged).sum(-1)
    costs: Floats = np.minimum(by_chance, by_camouflage)
    return costs


def distinct(shapes: Shapes) -> Shapes:
    """Those shaped like badges, best first; of several in one place, only the best."""
    costs = shape_costs(shapes)
    spots = (shapes.spot_mm @ (1, 1j)).tolist()
    kept: list[int] = []
    for row in np.argsort(costs + shapes.crookedness_mm)[: (costs < WORST_SHAPE).sum()]:
        if all(abs(spots[other] - spots[row]) > STUD_MM / 2 for other in kept):
            kept.append(row)
    return shapes.only(np.array(kept, int))


@lru_cache(maxsize=4)
def surprise(codes: frozenset[str]) -> NDArray[np.float32]:
    """The cost of each reading in CODES before any tile is seen. Mirror images are expected too."""
    costs = np.full(len(CODES), ROSTER_FAVOUR if codes else 0.0, np.float32)
    costs[[INDEX[turned] for code in codes for turned in turns(mirror(code))]] = MIRROR_SURPRISE
    costs[[INDEX[turned] for code in codes for turned in turns(code)]] = 0
    return costs


def name(shapes: Shapes, costs: Floats, codes: frozenset[str]) -> tuple[list[Badge], list[Badge]]:
    """The badges that are sure, and those that are not. Each is turned to read as the roster has it."""
    expected = costs + surprise(codes)
    rows, firsts = np.arange(len(shapes)), expected.argmin(1)
    least, expected[rows, firsts] = expected[rows, firsts], np.inf
    margins = expected.min(1) - least
    sure: list[Badge] = []
    unsure: list[Badge] = []
    for row, best, shape_cost in zip(rows, firsts, shape_costs(shapes), strict=True):
        cost = float(costs[row, best] + shape_cost)
        if not LEGAL[best] or cost > WORST_DOUBT_COST:
            continue
        readings = turns(CODES[best])
        code = next((reading for reading in readings if reading in codes), min(readings))
        heading = shapes.angle[row] - readings.index(code) * math.pi / 2
        apartness = float(shapes.apartness[row].min())
        size = float(shapes.size[row]), float(shapes.size_error[row])
        inlaid = bool(shapes.patchwork[row] >= PATCHWORK)
        odds = float(least[row] + shape_cost)
        badge = Badge(code, complex(*shapes.spot_mm[row]), float(heading), *size, apartness, inlaid, odds)
        clear = margins[row] >= MARGIN
        worst = WORST_COST if code in codes else WORST_UNKNOWN_COST
        (sure if clear and cost <= worst and shape_cost <= WORST_SURE_SHAPE else unsure).append(badge)
    rivals = sure + unsure
    contested = [badge for badge in sure if _lead(badge, rivals) < OVERLAP_MARGIN]
    sure = [badge for badge in sure if badge not in contested]
    return sure, [badge for badge in unsure + contested if _lead(badge, rivals) >= 0]


def _lead(badge: Badge, rivals: list[Badge]) -> float:
    """Badges cannot overlap, yet one's corner and its surroundings can pass for another: who is ahead?"""
    near = [
        rival for rival in rivals if rival is not badge and abs(rival.spot - badge.spot) < NEAREST_RIVAL_MM
    ]
    return min((rival.cost for rival in near), default=math.inf) - badge.cost
