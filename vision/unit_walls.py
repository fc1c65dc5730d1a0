"""Walls that are really units: until a unit is enrolled, it is one more thing that stands on the board."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.result import Calibration
from vision.scenery.shapes import footprint, polygons
from vision.snaps import tapped_place
from vision.things import Mount, Piece, Sighting, Spot, Wall
from vision.tracking.outline import SQUARE, outline_px, turned

MOSTLY = 0.7  # of a wall's top lies on the unit in the picture
SLACK_STUDS = 1.0  # for what a unit holds, and for an outline that was traced roughly
BESIDE_STUDS = 1.5  # a measured part this wide, outside that, is a tree that the unit touches
FIGURE_RADIUS_MM = 20.0  # with its arms, and with a scan's blur
MIDDLE_MM = 6.0  # scenery that comes this near to a unit's middle was made of the unit
HULL_SLACK_MM = 10.0
BEYOND_MM = 14.0  # what goes on this far past a unit is scenery, and is not its sword
HEADROOM_MM = 30.0  # over a unit's head or badge, for a plume or a turret
STEP_MM = 5.0  # what rises less than this above a unit's feet is what it stands on
SLIVER_MM2 = 8.0
BARE_HEAD = Mount("", 40.0)


def without_unit(
    walls: Sequence[Wall], calibration: Calibration, piece: Piece, at: Sighting
) -> tuple[Wall, ...]:
    """What it stands on is spared, and so is a wall that runs past it."""
    # One picture may put a thing far from its true foot, but still draws it over the unit.
    outline = shapely.Polygon(outline_px(piece, at, calibration.camera))
    alone = _things_within(walls, calibration, outline.buffer(SLACK_STUDS * calibration.stud_px))
    body = shapely.Point(at.x_mm, at.y_mm).buffer(FIGURE_RADIUS_MM, quad_segs=3)
    if piece.hull_mm:
        corners = turned(SQUARE * (np.array(piece.hull_mm) / 2 + HULL_SLACK_MM), at.heading_deg)
        body = shapely.Polygon(corners + np.array([at.x_mm, at.y_mm]))
    top_mm = at.z_mm + max(piece.badge.height_mm, BARE_HEAD.height_mm) + HEADROOM_MM
    around = body.buffer(BEYOND_MM, join_style="mitre")
    middle = shapely.Point(at.x_mm, at.y_mm).buffer(MIDDLE_MM)
    if not any(
        w.bottom_mm < top_mm and w.height_mm > at.z_mm + STEP_MM and footprint(w).intersects(middle)
        for w in walls
    ):
        top_mm = 0.0  # the scan left it out, and what stands beside it is real
    kept: list[Wall] = []
    for wall in walls:
        if wall.height_mm < at.z_mm + STEP_MM:
            kept += [] if wall in alone and at.z_mm < STEP_MM else [wall]
        elif wall not in alone:
            kept += [wall] if wall.height_mm > top_mm else _carved(wall, body, around, at.z_mm)
    return tuple(kept)


def _carved(wall: Wall, body: BaseGeometry, around: BaseGeometry, floor_mm: float) -> Iterator[Wall]:
    shape = footprint(wall)
    beyond = shapely.union_all([part for part in polygons(shape - body) if not around.contains(part)])
    # Scenery runs straight on between the parts of it that lie round the unit.
    left = beyond | (shape & (beyond & around).convex_hull)
    if not shape.intersects(body) or shape.area - left.area < SLIVER_MM2:
        yield wall
        return
    if wall.bottom_mm < floor_mm - STEP_MM:
        yield replace(wall, height_mm=floor_mm)
    for part in polygons(left.simplify(0.5)):
        if part.area > SLIVER_MM2:
            outer, *holes = (
                tuple((round(x, 2), round(y, 2)) for x, y in ring.coords[:-1])
                for ring in (part.exterior, *part.interiors)
            )
            yield replace(wall, footprint_mm=outer, holes_mm=tuple(holes))


def feet_of_new_figure(
    calibration: Calibration, pixel: Spot, walls: Sequence[Wall]
) -> tuple[float, float, float]:
    """As `tapped_place`, where the figure itself may be among the walls, and hide its own feet.

    It stands on the lowest level at which its feet would show once it was taken out of them.
    """
    camera = calibration.camera
    tops_mm = {
        wall.height_mm
        for wall in walls
        if footprint(wall).contains(shapely.Point(camera.table_from_pixel(pixel, wall.height_mm)))
    }
    for z_mm in sorted({0.0, *tops_mm}):
        x_mm, y_mm = camera.table_from_pixel(pixel, z_mm).tolist()
        others = without_unit(walls, calibration, Piece("", BARE_HEAD), Sighting("", x_mm, y_mm, z_mm, 0.0))
        if math.dist(tapped_place(calibration, pixel, others), (x_mm, y_mm, z_mm)) < STEP_MM:
            return x_mm, y_mm, z_mm
    return tapped_place(calibration, pixel, walls)


def _things_within(walls: Sequence[Wall], calibration: Calibration, area_px: BaseGeometry) -> set[Wall]:
    """Whole things only: a castle keeps the battlement that shows behind a figure."""
    things: dict[int | Wall, list[Wall]] = {}
    for wall in walls:
        things.setdefault(wall.thing or wall, []).append(wall)

    def is_within(thing: Sequence[Wall]) -> bool:
        tops = shapely.union_all([_top_px(wall, calibration) for wall in thing])
        measured = shapely.union_all([_top_px(wall, calibration) for wall in thing if not wall.guessed])
        beside = (measured - area_px).buffer(-BESIDE_STUDS / 2 * calibration.stud_px)
        return (tops & area_px).area > MOSTLY * tops.area and beside.is_empty

    return {wall for thing in things.values() if is_within(thing) for wall in thing}


def _top_px(wall: Wall, calibration: Calibration) -> BaseGeometry:
    corners = np.column_stack([wall.footprint_mm, np.full(len(wall.footprint_mm), wall.height_mm)])
    return shapely.make_valid(shapely.Polygon(calibration.camera.pixel_from_table(corners)))
