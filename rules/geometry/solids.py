"""Walls, as drawn or scanned, made into sound prisms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import shapely
from shapely import LinearRing, Polygon
from shapely.geometry.base import BaseGeometry

from rules.geometry.rulings import Rulings
from rules.geometry.shapes import ASIDE_MM, GRAZE_MM, Point3, mended, united
from rules.table import Spot, Wall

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
    is_mortar: bool = False  # a seal that fills no crack to walk on, so that only sight notices it
    see_through: bool = False
    is_scanned: bool = False  # its outline and heights may be a few millimetres out

    @cached_property
    def core(self) -> BaseGeometry:
        """What a line must touch to do more than graze."""
        return self.shape.buffer(-GRAZE_MM, join_style="mitre")

    @cached_property
    def core_edges(self) -> list[list[float]]:
        """The start's x and y, then the end's, for each edge of the core."""
        points, loop = shapely.get_coordinates(shapely.get_parts(self.core.boundary), return_index=True)
        edges: list[list[float]] = np.hstack([points[:-1], points[1:]])[loop[:-1] == loop[1:]].tolist()
        return edges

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

    def level_shares(self, start_mm: float, end_mm: float) -> tuple[float, float] | None:
        """From where to where, as shares of its length, a line between two heights is level with it."""
        low_mm, high_mm = self.bottom_mm + GRAZE_MM, self.top_mm - GRAZE_MM
        rise_mm = end_mm - start_mm
        if not rise_mm:
            return (0.0, 1.0) if low_mm < start_mm < high_mm else None
        first, last = sorted(((low_mm - start_mm) / rise_mm, (high_mm - start_mm) / rise_mm))
        return (max(first, 0.0), min(last, 1.0)) if first < 1 and last > 0 else None

    def entry(self, start: Point3, end: Point3) -> float | None:
        """The share of a line's length at which it enters; None if it passes by, or along the surface.

        Plain arithmetic, since a call into Shapely costs more than a wall's few edges do.
        """
        shares = self.level_shares(start[2], end[2])
        if shares is None:
            return None
        first, last = shares
        x, y, across, along = start[0], start[1], end[0] - start[0], end[1] - start[1]
        if not across and not along:
            across = GRAZE_MM**2  # an upright line leans a little, to have a direction
        is_inside, met = False, []
        for x0, y0, x1, y1 in self.core_edges:
            left0, left1 = across * (y0 - y) - along * (x0 - x), across * (y1 - y) - along * (x1 - x)
            if (left0 > 0) != (left1 > 0):
                share = ((x0 - x) * (y1 - y) - (y0 - y) * (x1 - x)) / (left1 - left0)
                if share < first:
                    is_inside = not is_inside
                elif share <= last:
                    met.append(share)
        return first if is_inside else min(met, default=None)


def enclosed(outline: Sequence[Spot], holes: Sequence[Sequence[Spot]] = ()) -> BaseGeometry:
    """The area inside an outline, however it crosses itself."""
    if (as_drawn := Polygon(outline, holes)).is_valid:
        return as_drawn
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
    shape = shape.simplify(GRAZE_MM / 10)
    return Solid(
        kind,
        wall.id,
        shape,
        bottom_mm,
        round(wall.height_mm, 3),
        see_through=wall.see_through,
        is_scanned=wall.thing is not None,
    )
