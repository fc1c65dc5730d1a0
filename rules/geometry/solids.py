"""Walls, as drawn or scanned, made into sound prisms with their joints sealed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import shapely
from shapely import LinearRing, Polygon, STRtree
from shapely.geometry.base import BaseGeometry

from rules.geometry.rulings import Rulings
from rules.geometry.shapes import ASIDE_MM, GRAZE_MM, areal, common, edges_of, mended, united
from rules.table import Ring, Wall

Kind = Literal["wall", "door", "hull", "water", "edge", "gap", "drop"]

_LINE_WALL_MM = 2.0  # the thickness given to a wall that was drawn with none
_SEAL_REACH = 1.1  # a seal needs some breadth, even where the gap is the full joint
_BELOW_TABLE_MM = -1.0  # so that no line slips between a wall and the table


@dataclass(frozen=True, eq=False)
class Solid:
    """Something in the way, and so something to blame."""

    kind: Kind
    name: str  # a wall's or a water's id, or a unit's name
    shape: BaseGeometry
    bottom_mm: float = 0.0
    top_mm: float = 0.0
    part_of: Solid | None = None  # for the seal of a joint, one of its walls

    @cached_property
    def core(self) -> BaseGeometry:
        """What a line must touch to do more than graze."""
        core = self.shape.buffer(-GRAZE_MM, join_style="mitre")
        shapely.prepare(core)
        return core

    @cached_property
    def thickness_mm(self) -> float:
        """On average; it falls short for a stubby shape."""
        return 2 * self.shape.area / self.shape.length

    @property
    def whole(self) -> Solid:
        return self.part_of or self

    def spans(self, low_mm: float, high_mm: float) -> bool:
        """Whether any of it lies strictly between two heights."""
        return self.bottom_mm < high_mm - GRAZE_MM and self.top_mm > low_mm + GRAZE_MM


def enclosed(outline: Ring, holes: Sequence[Ring] = ()) -> BaseGeometry:
    """The area inside an outline, however it crosses itself."""
    shape = mended(Polygon(outline))
    if holes:
        shape = shape.difference(united(mended(Polygon(hole)) for hole in holes))
    return shape


def wall_solids(walls: Sequence[Wall], rulings: Rulings) -> list[Solid]:
    """The walls that stand in the way of anything, then the seals of their joints."""
    solids = [solid for wall in walls if (solid := _solid(wall, rulings))]
    return solids + _seals(solids, rulings.joint_mm + GRAZE_MM)


def _solid(wall: Wall, rulings: Rulings) -> Solid | None:
    bottom_mm = wall.bottom_mm + (rulings.arch_mm if wall.door == "open" else 0.0)
    shape = enclosed(wall.footprint_mm, wall.holes_mm)
    if not wall.holes_mm and shape.buffer(-ASIDE_MM).is_empty:
        shape = LinearRing(wall.footprint_mm).buffer(_LINE_WALL_MM / 2, quad_segs=1)
    if bottom_mm >= wall.height_mm or shape.is_empty:
        return None
    if bottom_mm <= rulings.joint_mm:
        bottom_mm = _BELOW_TABLE_MM
    kind: Kind = "door" if wall.door == "closed" else "wall"
    return Solid(kind, wall.id, shape.simplify(GRAZE_MM / 10), bottom_mm, round(wall.height_mm, 3))


def _seals(solids: Sequence[Solid], joint_mm: float) -> list[Solid]:
    if not solids:
        return []
    shapes = [solid.shape for solid in solids]
    seals = []
    for one, other in STRtree(shapes).query(shapes, "dwithin", distance=joint_mm).T.tolist():
        first, second = solids[one], solids[other]
        bottom_mm, top_mm = max(first.bottom_mm, second.bottom_mm), min(first.top_mm, second.top_mm)
        if one > other or bottom_mm > top_mm + joint_mm:
            continue
        if bottom_mm > top_mm - ASIDE_MM:  # one lies on the other
            shape = united([first.shape.intersection(second.shape), *_bridges(first, second, joint_mm)])
            bottom_mm, top_mm = top_mm - ASIDE_MM, bottom_mm + ASIDE_MM
        else:
            shape = _seal_between(first, second, joint_mm)
        if not shape.is_empty:
            blamed = min(first, second, key=lambda solid: solid.top_mm)
            seals.append(Solid(blamed.kind, blamed.name, shape, bottom_mm, top_mm, blamed))
    return seals


def _seal_between(first: Solid, second: Solid, joint_mm: float) -> BaseGeometry:
    """The cracks between two walls, with a little of each wall, so that no line runs along a seam."""
    cracks = united(_bridges(first, second, joint_mm))
    if first is second:
        cracks = areal(cracks.difference(first.shape.buffer(GRAZE_MM, join_style="mitre")))
    if cracks.is_empty:
        return cracks
    # Widened first, since a crack and its wall share an edge only to within rounding.
    joined = united(part.buffer(GRAZE_MM / 100, join_style="mitre") for part in (first.shape, second.shape))
    joined = united([joined, cracks.buffer(2 * GRAZE_MM if first is second else 0, join_style="mitre")])
    return common(joined, cracks.buffer(joint_mm, join_style="mitre", mitre_limit=2)).simplify(GRAZE_MM / 10)


def _bridges(first: Solid, second: Solid, joint_mm: float) -> list[BaseGeometry]:
    """For each two edges that nearly meet, the area between their near parts."""
    starts, ends, owner = edges_of([first.shape, second.shape])
    lines = np.asarray(shapely.linestrings(np.stack([starts, ends], axis=1)))
    ours, theirs = lines[owner == 0], lines[owner == 1]
    one, other = STRtree(theirs).query(ours, "dwithin", distance=joint_mm)
    if first is second:  # a wall's own slits and pinches count, but not its corners
        apart = np.abs(one - other) % (len(ours) - 1) > 1
        one, other = one[apart], other[apart]
    ours, theirs = ours[one], theirs[other]
    reach_mm = joint_mm * _SEAL_REACH
    near_ours = shapely.intersection(ours, shapely.buffer(theirs, reach_mm, quad_segs=4))
    near_theirs = shapely.intersection(theirs, shapely.buffer(ours, reach_mm, quad_segs=4))
    hulls = shapely.convex_hull(shapely.union(near_ours, near_theirs))
    return [hull for hull in hulls if hull.area > GRAZE_MM**2]
