"""A unit, as far as geometry cares."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from shapely import Point, Polygon

from rules.geometry.shapes import Point2, towards
from rules.table import Pose


@dataclass(frozen=True)
class Body:
    name: str
    pose: Pose
    hull_mm: tuple[float, float] | None = None  # length and width; None for a figure
    top_mm: float = 40.0  # a hull's roof, above its base
    eye_mm: float | None = None  # above its base; None for a figure's ruled eye, or a hull's roof
    falls: bool | None = None  # whether it may go over an edge; None for figures yes, hulls no

    @cached_property
    def corners(self) -> tuple[Point2, ...]:
        """A hull's corners, anticlockwise; a figure has none."""
        if self.hull_mm is None:
            return ()
        length_mm, width_mm = self.hull_mm
        heading_deg = self.pose.heading_deg
        front = towards(self.pose.spot, heading_deg, length_mm / 2)
        back = towards(self.pose.spot, heading_deg, -length_mm / 2)
        sides = ((front, -90), (front, 90), (back, 90), (back, -90))
        return tuple(towards(end, heading_deg + turn, width_mm / 2) for end, turn in sides)

    @cached_property
    def outline(self) -> Point | Polygon:
        """What range is measured from and to."""
        return Polygon(self.corners) if self.corners else Point(self.pose.spot)

    def at(self, spot: Point2) -> Body:
        return replace(self, pose=self.pose.model_copy(update={"x_mm": spot[0], "y_mm": spot[1]}))
