"""Walls that are really units. Until a unit is enrolled, the studs on it look like a wall's top."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from vision.things import Piece, Scan, Wall
from vision.tracking.outline import badge_centre, outline_px

FIGURE_STUDS = 3.0  # from its badge
VEHICLE_STUDS = 12.0
MOSTLY = 0.7


class Phantoms:
    """Only a wall that turned up beside a badge is doubted: a tower that stood empty is real."""

    def __init__(self) -> None:
        self._suspects: set[Wall] = set()

    def sifted(
        self, walls: Sequence[Wall], known: Sequence[Wall], scan: Scan, pieces: Sequence[Piece]
    ) -> tuple[Wall, ...]:
        """`walls` without the new ones that are figures. Those that may be vehicles are remembered."""
        stud_px = scan.calibration.stud_px
        strangers = shapely.MultiPoint([stranger.pixel for stranger in scan.strangers])
        figures = strangers.buffer(FIGURE_STUDS * stud_px)
        badges = shapely.union_all([strangers, *_worn_badges(scan, pieces)])
        tops = {wall: _top(wall, scan) for wall in walls if wall not in known}
        self._suspects &= set(known)
        self._suspects |= {
            wall for wall, top in tops.items() if top.distance(badges) < VEHICLE_STUDS * stud_px
        }
        return tuple(wall for wall in walls if wall not in tops or not _is_within(tops[wall], figures))

    def among(self, scan: Scan, pieces: Sequence[Piece]) -> tuple[Wall, ...]:
        """The scan's walls that have turned out to be part of a vehicle."""
        suspects = [wall for wall in scan.walls if wall in self._suspects]
        hulls = {piece.name: piece for piece in pieces if piece.hull_mm}
        if not (suspects and hulls):
            return ()
        camera = scan.calibration.camera
        outlines = [
            shapely.Polygon(outline_px(hulls[u.name], u, camera)) for u in scan.units if u.name in hulls
        ]
        vehicles = shapely.union_all(outlines).buffer(scan.calibration.stud_px)
        return tuple(wall for wall in suspects if _is_within(_top(wall, scan), vehicles))


def _worn_badges(scan: Scan, pieces: Sequence[Piece]) -> Iterable[shapely.Point]:
    mounts = {piece.name: piece.badge for piece in pieces}
    centres = (badge_centre(unit, mounts[unit.name]) for unit in scan.units if unit.name in mounts)
    return (shapely.Point(scan.calibration.camera.pixel_from_table(centre)) for centre in centres)


def _top(wall: Wall, scan: Scan) -> BaseGeometry:
    """In pixels, where it lies over the unit whatever height it was given."""
    corners = np.column_stack([wall.footprint_mm, np.full(len(wall.footprint_mm), wall.height_mm)])
    return shapely.make_valid(shapely.Polygon(scan.calibration.camera.pixel_from_table(corners)))


def _is_within(top: BaseGeometry, area: BaseGeometry) -> bool:
    return (top & area).area > MOSTLY * top.area
