"""Vision and the rules do not know each other: their values are translated here."""

from __future__ import annotations

from collections.abc import Iterable

from shapely import Polygon

from rules.geometry.shapes import polygons
from rules.geometry.solids import enclosed
from rules.roster import Entry
from rules.table import STUD_MM, Pose, Spot, Table, Wall
from vision import things


def pieces_of(roster: Iterable[Entry]) -> tuple[things.Piece, ...]:
    """Those with a badge; the rest are placed by hand."""

    def mount(code: str, height_mm: float, offset_studs: tuple[float, float]) -> things.Mount:
        return things.Mount(code, height_mm, (offset_studs[0] * STUD_MM, offset_studs[1] * STUD_MM))

    def turret(entry: Entry) -> things.Mount | None:
        if entry.turret_badge is None or entry.turret_badge_height_mm is None:
            return None
        return mount(entry.turret_badge, entry.turret_badge_height_mm, entry.turret_offset_studs)

    return tuple(
        things.Piece(e.name, mount(e.badge, e.badge_top_mm, e.badge_offset_studs), e.hull_mm, turret(e))
        for e in roster
        if e.badge
    )


def walls_of(walls: Iterable[things.Wall]) -> tuple[Wall, ...]:
    return tuple(
        Wall(
            id=f"wall-{n}",
            footprint_mm=wall.footprint_mm,
            holes_mm=wall.holes_mm,
            bottom_mm=wall.bottom_mm,
            height_mm=wall.height_mm,
            thing=wall.thing or None,
        )
        for n, wall in enumerate(walls, 1)
    )


def vision_walls_of(walls: Iterable[Wall]) -> tuple[things.Wall, ...]:
    return tuple(
        things.Wall(outline, wall.height_mm, tuple(holes), wall.bottom_mm, wall.thing or 0)
        for wall in walls
        for outline, *holes in _untangled(wall)
    )


def _untangled(wall: Wall) -> list[list[tuple[Spot, ...]]]:
    """Each part's outline and holes. Vision takes only valid shapes, and a player can draw any."""
    if Polygon(wall.footprint_mm, wall.holes_mm).is_valid:
        return [[wall.footprint_mm, *wall.holes_mm]]
    return [
        [tuple((x, y) for x, y in ring.coords[:-1]) for ring in (part.exterior, *part.interiors)]
        for part in polygons(enclosed(wall.footprint_mm, wall.holes_mm))
    ]


def table_of(scan: things.Scan) -> Table:
    board = scan.calibration
    return Table(size_mm=board.size_mm, outline_mm=board.outline_mm, walls=walls_of(scan.walls))


def pose_of(sighting: things.Sighting) -> Pose:
    return Pose(
        x_mm=sighting.x_mm,
        y_mm=sighting.y_mm,
        z_mm=sighting.z_mm,
        heading_deg=sighting.heading_deg,
        turret_heading_deg=sighting.turret_heading_deg,
    )


def sighting_of(name: str, pose: Pose) -> things.Sighting:
    return things.Sighting(name, pose.x_mm, pose.y_mm, pose.z_mm, pose.heading_deg, pose.turret_heading_deg)
