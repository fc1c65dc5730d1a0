"""Walls, as drawn or scanned, made into sound prisms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import shapely
from shapely import LinearRing, Polygon
from shapely.geometry.base import BaseGeometry

from rules.geometry.rulings import Rulings
from rules.geometry.shapes import ASIDE_MM, GRAZE_MM, mended, united
from rules.table import Ring, Wall

Kind = Literal["wall", "door", "hull", "water", "edge", "gap", "drop"]

_LINE_WALL_MM = 2.0  # the thickness given to a wall that was drawn with none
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
    is_mortar: bool = False  # the seal between a wall and one that lies on it, which only sight notices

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


def wall_solid(wall: Wall, rulings: Rulings) -> Solid | None:
    """None where nothing is left of it, as of a low door that is open."""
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
