"""The small pieces that an outline may be, each at every height and place. Spots are complex: x + iy."""

from __future__ import annotations

import cmath
import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from calibration.camera import BRICK_MM, PLATE_MM, STUD_MM, Floats
from vision.scenery.boxes.colours import directions_deg
from vision.scenery.plan import Map, Plan
from vision.scenery.silhouettes import Rims

AREA_SHARES = (0.3, 1.7)  # of an outline's, for a silhouette to be tried: a shadow adds to it
REACH_MM, LOOSE_STEP_MM = 9.0, 1.5  # from where the outline's middle puts it; between places off the grid
MOST_BRICKS = 7
TALLEST_MM = MOST_BRICKS * BRICK_MM


class Footprint(NamedTuple):
    across: int  # studs
    along: int
    is_round: bool = False

    @property
    def studs(self) -> int:
        return self.across * self.along

    @property
    def is_long(self) -> bool:
        return max(self.across, self.along) > 2

    @property
    def is_wide(self) -> bool:
        return self.studs > 4

    @property
    def most_bricks(self) -> int:
        """A long, tall piece would fit any tree, and a wide one's height is for its studs to tell."""
        return 1 if self.is_wide else 2 if self.is_long else MOST_BRICKS

    def rim(self) -> tuple[Map, Map]:
        """Sixteen points round its middle, and their outward lengths."""
        if self.is_round:
            ways = np.exp(2j * np.pi * (np.arange(16) + 0.5) / 16) * self.across * STUD_MM
            return ways / 2, ways * np.pi / 16
        ways = np.repeat([1, 1j, -1, -1j], 4) * STUD_MM / 2
        out, wide = (np.repeat(sides * 2, 4) for sides in (self[:2], self[1::-1]))
        places, shares = np.tile([[-0.9, -0.33, 0.33, 0.9], [0.4, 0.6, 0.6, 0.4]], 4)
        return ways * (out + 1j * places * wide), ways * wide * shares

    def corners(self) -> Map:
        half = complex(self.across, self.along) * STUD_MM / 2
        if self.is_round:
            return half.real * np.exp(2j * np.pi * np.arange(8) / 8)
        return np.array([half, -half.conjugate(), -half, half.conjugate()])

    def stud_spots(self) -> Map:
        xs, ys = (np.arange(studs) - (studs - 1) / 2 for studs in self[:2])
        return np.ravel(xs + 1j * ys[:, None]) * STUD_MM


FOOTPRINTS = [Footprint(side, side, is_round) for side in (1, 2) for is_round in (False, True)]
FOOTPRINTS += [Footprint(*sides) for long in (2, 3, 4) for sides in ((1, long), (long, 1))]
FOOTPRINTS += [Footprint(*sides) for long in (3, 4) for sides in ((2, long), (long, 2))]
RIMS_MM, OUTWARD_MM = np.array([each.rim() for each in FOOTPRINTS]).swapaxes(0, 1)
SIZES_MM = np.array([complex(each.across, each.along) for each in FOOTPRINTS]) * STUD_MM
IS_LONG, IS_WIDE = np.array([(each.is_long, each.is_wide) for each in FOOTPRINTS]).T
_KINDS, _BRICKS = np.array(
    [(kind, bricks) for kind, each in enumerate(FOOTPRINTS) for bricks in range(each.most_bricks + 1)]
).T
_HEIGHTS_MM = np.maximum(_BRICKS * BRICK_MM, PLATE_MM)
_STUDS, _STEPS = ((np.arange(-n, n + 1) + 1j * np.arange(-n, n + 1)[:, None]).ravel() for n in (1, 2))


@dataclass(frozen=True)
class SmallPiece:
    footprint: Footprint
    height_mm: float
    middle_mm: complex
    turn: complex
    on_grid: bool

    def placed(self, offsets_mm: Map) -> Floats:
        spots = self.middle_mm + offsets_mm * self.turn
        return np.column_stack([spots.real, spots.imag])

    def polygon(self) -> shapely.Polygon:
        return shapely.Polygon(self.placed(self.footprint.corners()))


@dataclass(frozen=True, eq=False)
class SmallPieces:
    """Arrays, with a place for each piece."""

    kinds: Map  # in `FOOTPRINTS`
    heights_mm: Map
    middles_mm: Map
    turns: Map
    on_grid: Map

    def __len__(self) -> int:
        return len(self.kinds)

    def __getitem__(self, at: int) -> SmallPiece:
        rest = (each[at].item() for each in (self.heights_mm, self.middles_mm, self.turns, self.on_grid))
        return SmallPiece(FOOTPRINTS[self.kinds[at]], *rest)

    def rims(self) -> Rims:
        turns = self.turns[:, None]
        spots_mm = self.middles_mm[:, None] + RIMS_MM[self.kinds] * turns
        return Rims(spots_mm, OUTWARD_MM[self.kinds] * turns, self.heights_mm)


def pieces_like(plan: Plan, thing: Map, area_mm2: float) -> SmallPieces:
    """Those whose silhouettes are about as large as a thing's, at places round the middle of its pixels."""
    foot, lens_mm = complex(*plan.lens_mm[:2]), plan.lens_mm[2]
    moments = cv2.moments(thing**2)
    outward = complex(*plan.spots(np.array([moments["m10"], moments["m01"]]) / moments["m00"])) - foot
    rises, sizes = _HEIGHTS_MM / (lens_mm - _HEIGHTS_MM), SIZES_MM[_KINDS]
    tops_mm2 = sizes.real * sizes.imag
    shares = (tops_mm2 + abs(outward) * rises * np.sqrt(tops_mm2)) / area_mm2
    fitting = np.flatnonzero((shares > AREA_SHARES[0]) & (shares < AREA_SHARES[1]))
    middles, half = (foot + outward / (1 + rises / 2))[fitting, None], sizes[fitting, None] / 2
    on_studs = (np.round((middles - half) / STUD_MM) + _STUDS) * STUD_MM + half
    places = np.hstack([on_studs, middles + _STEPS * LOOSE_STEP_MM])
    on_grid = np.arange(places.shape[1]) < len(_STUDS)
    rows, columns = np.nonzero(abs(places - middles) < REACH_MM)
    turns = np.where(on_grid, 1, cmath.rect(1, math.radians(directions_deg(plan, thing > 0)[0])))
    kept = fitting[rows]
    return SmallPieces(
        _KINDS[kept], _HEIGHTS_MM[kept], places[rows, columns], turns[columns], on_grid[columns]
    )
