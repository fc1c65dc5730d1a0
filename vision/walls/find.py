"""One look at the table, or at a part of it."""

from __future__ import annotations

from collections.abc import Sequence

import shapely

from calibration.camera import BRICK_MM, Image
from calibration.result import Calibration
from vision.things import Piece, Sighting, Wall, WallTap
from vision.walls.plan import Bounds, straighten
from vision.walls.shapes import walls_from
from vision.walls.studded import find_studded
from vision.walls.units import hidden_by

TALLEST_MM = 16 * BRICK_MM
CONTEXT_MM = 48.0  # of table round a region, to learn the ground from


def find_walls(
    image: Image,
    calibration: Calibration,
    taps: Sequence[WallTap] = (),
    pieces: Sequence[Piece] = (),
    units: Sequence[Sighting] = (),
    region_mm: Bounds | None = None,
) -> tuple[Wall, ...]:
    """Walls and platforms, cut off at the edge of `region_mm` if that is given."""
    board = shapely.make_valid(shapely.Polygon(calibration.outline_mm))
    wanted = shapely.box(*(region_mm or board.bounds))
    board &= wanted.buffer(CONTEXT_MM, join_style="mitre")
    if board.area == 0:
        return ()
    tallest_mm = min(TALLEST_MM, calibration.camera.position_mm[2] / 4)
    plan = straighten(image, calibration.camera, board.bounds, tallest_mm)
    hidden = hidden_by(plan, pieces, units)
    boxes = find_studded(plan, board, hidden, tallest_mm) if calibration.studded else []
    return walls_from((shapely.Polygon(box.corners_mm) & wanted, box.height_mm) for box in boxes)
