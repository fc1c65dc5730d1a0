"""Who sees whom."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import shapely
from shapely import LineString, Point
from shapely.geometry.base import BaseGeometry

from rules.geometry.body import Body
from rules.geometry.scene import Scene
from rules.geometry.shapes import GRAZE_MM, Point2, Point3, bearing_deg, towards
from rules.geometry.solids import Solid


@dataclass(frozen=True)
class Sight:
    clear: bool
    blame: Solid | None  # the first thing on the line to the target's head or top centre
    line_mm: tuple[Point2, Point2]  # the line that got through, or the one that `blame` stops


def sight(scene: Scene, viewer: Body, target: Body) -> Sight:
    viewer, target = scene.settle(viewer), scene.settle(target)
    eye = (*viewer.pose.spot, scene.eye_mm(viewer))
    marks = _marks(scene, eye, target)
    span = shapely.convex_hull(shapely.linestrings([point[:2] for point in (eye, *marks)]))
    screens = screens_near(scene, span, (viewer.name, target.name))
    for mark in marks:
        is_clear = not any(stops(solid, eye, mark) for solid in screens)
        if is_clear and not _pokes_through(scene, target, mark, screens):
            return Sight(True, None, (eye[:2], mark[:2]))
    return Sight(False, first_in_way(screens, eye, marks[0]), (eye[:2], marks[0][:2]))


def sight_of_spot(scene: Scene, viewer: Body, spot: Point3) -> Sight:
    viewer = scene.settle(viewer)
    eye = (*viewer.pose.spot, scene.eye_mm(viewer))
    blame = first_in_way(screens_near(scene, flat_line(eye, spot), (viewer.name,)), eye, spot)
    return Sight(blame is None, blame, (eye[:2], spot[:2]))


def wall_between(scene: Scene, start: Point3, end: Point3) -> Solid | None:
    """The first wall or closed door on a line."""
    return first_in_way(scene.screens.near(flat_line(start, end)), start, end)


def screens_near(scene: Scene, span: BaseGeometry, own: Collection[str]) -> list[Solid]:
    """What may block sight within `span`, leaving out the hulls of the units named."""
    hulls = scene.hulls.near(span) if scene.rulings.hulls_block_sight else []
    return scene.screens.near(span) + [hull for hull in hulls if hull.name not in own]


def first_in_way(solids: Iterable[Solid], start: Point3, end: Point3) -> Solid | None:
    """The solid that stops a line, nearest its start; a wall rather than the seal of its joint."""
    origin, line = Point(start[:2]), flat_line(start, end)
    stopping = [solid for solid in solids if stops(solid, start, end)]
    stopping = [solid for solid in stopping if not solid.part_of] or stopping
    if len(stopping) > 1:
        stopping.sort(key=lambda solid: origin.distance(line.intersection(solid.shape)))
    return stopping[0].whole if stopping else None


def stops(solid: Solid, start: Point3, end: Point3) -> bool:
    """Whether a line goes through a solid, rather than past it or along its surface."""
    shares = shares_within(solid, start[2], end[2])
    if shares is None:
        return False
    across, along = end[0] - start[0], end[1] - start[1]
    first, last = ((start[0] + share * across, start[1] + share * along) for share in shares)
    return solid.core.intersects(flat_line(first, last))


def shares_within(solid: Solid, start_mm: float, end_mm: float) -> tuple[float, float] | None:
    """From where to where, as shares of its length, a line between two heights is level with a solid."""
    low_mm, high_mm = solid.bottom_mm + GRAZE_MM, solid.top_mm - GRAZE_MM
    rise_mm = end_mm - start_mm
    if not rise_mm:
        return (0.0, 1.0) if low_mm < start_mm < high_mm else None
    first, last = sorted(((low_mm - start_mm) / rise_mm, (high_mm - start_mm) / rise_mm))
    return (max(first, 0.0), min(last, 1.0)) if first < 1 and last > 0 else None


def flat_line(start: Point2 | Point3, end: Point2 | Point3) -> LineString | Point:
    """A line seen from above, where an upright one is a point."""
    return Point(start[:2]) if start[:2] == end[:2] else LineString([start[:2], end[:2]])


def is_thin(scene: Scene, solid: Solid) -> bool:
    """Whether the shoulder of a figure that leans on it could come out on its other side."""
    return solid.whole.thickness_mm < scene.rulings.shoulder_out_mm / 2 + 1


def _marks(scene: Scene, eye: Point3, target: Body) -> list[Point3]:
    """The points of which one must be seen, the middle one first."""
    rulings, spot, base_mm = scene.rulings, target.pose.spot, target.pose.z_mm
    if target.hull_mm:
        return [(*corner, base_mm + target.top_mm) for corner in (spot, *target.corners)]
    view_deg = bearing_deg(eye, spot)
    shoulders = [towards(spot, view_deg + turn, rulings.shoulder_out_mm) for turn in (90, -90)]
    return [(*spot, base_mm + rulings.head_mm)] + [(*at, base_mm + rulings.shoulder_mm) for at in shoulders]


def _pokes_through(scene: Scene, target: Body, mark: Point3, screens: Iterable[Solid]) -> bool:
    if target.hull_mm or mark[:2] == target.pose.spot:
        return False
    neck = (*target.pose.spot, mark[2])
    return any(is_thin(scene, solid) and stops(solid, neck, mark) for solid in screens)
