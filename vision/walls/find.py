"""One look at the table, or at a part of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from calibration.camera import BRICK_MM, PLATE_MM, Camera, Image
from calibration.result import Calibration
from vision.things import Piece, Sighting, Wall, WallTap
from vision.walls.boxes import clear_of, silhouettes
from vision.walls.layers import Box
from vision.walls.plan import BLACK_LEVEL, Bounds, Plan, straighten
from vision.walls.shapes import SAME_HEIGHT_MM, walls_from
from vision.walls.studded import find_studded, is_plain, weigh
from vision.walls.tapped import Sample, find_tapped
from vision.walls.tidy import tidied
from vision.walls.units import crowd_on

TALLEST_MM = 16 * BRICK_MM
LOWEST_MM = 2.5 * PLATE_MM  # rivers, roads and flowers are lower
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
    samples = [_sample(image, calibration, tap) for tap in taps]
    board = shapely.make_valid(shapely.Polygon(calibration.outline_mm))
    wanted = shapely.box(*(region_mm or board.bounds))
    board &= wanted.buffer(CONTEXT_MM, join_style="mitre")
    if board.area == 0 or not (samples or calibration.studded):
        return ()
    shapely.prepare(board)
    tallest_mm = min(TALLEST_MM, calibration.camera.position_mm[2] / 4) if calibration.studded else 0
    plan = straighten(image, calibration.camera, board.bounds, max([tallest_mm] + [s.height_mm for s in samples]))
    crowd = crowd_on(plan, pieces, units)
    sure: list[Box] = []
    doubtful: list[Box] = []
    ground = None
    if calibration.studded:
        evidence = weigh(plan, board, crowd)
        ground = evidence.ground
        for box in find_studded(plan, board, evidence, tallest_mm):
            if not any(_overrules(plan, sample, box) for sample in samples):
                (sure if is_plain(plan, evidence, box) else doubtful).append(box)
    tapped = []
    if samples:
        taken = replace(crowd, hidden=crowd.hidden | silhouettes(plan, sure)[0])
        tapped = find_tapped(plan, board, samples, taken, ground)
    unaided = [box for box in sure + clear_of(plan, doubtful, tapped) if box.height_mm > LOWEST_MM]
    prisms = tidied(plan, unaided + tapped, crowd.hidden, calibration.studded)
    return walls_from((shape & wanted, height) for shape, height in prisms)


def _sample(image: Image, calibration: Calibration, tap: WallTap) -> Sample:
    (x, y), (height, width) = tap.pixel, image.shape[:2]
    if not (0 <= x < width and 0 <= y < height):
        raise ValueError(
            f"The wall tap at {x:g},{y:g} is outside the {width}×{height} picture: give a pixel on a wall's top."
        )
    most = int(calibration.camera.position_mm[2] / 2 / BRICK_MM)
    if not 0 < tap.bricks <= most:
        raise ValueError(
            f"A wall cannot be {tap.bricks:g} bricks high under this camera: give more than 0 and at most {most}."
        )
    reach = max(1, round(calibration.stud_px / 4))
    patch = image[max(int(y) - reach, 0) : int(y) + reach + 1, max(int(x) - reach, 0) : int(x) + reach + 1]
    colour = np.log(np.median(patch, (0, 1)) + BLACK_LEVEL)
    return Sample(colour, calibration.camera.table_from_pixel(tap.pixel), round(tap.bricks * BRICK_MM, 1))


def _overrules(plan: Plan, sample: Sample, box: Box) -> bool:
    """A player who taps a wall and gives another height knows better than we do."""
    top = shapely.Polygon(plan.pixels(box.corners_mm, box.height_mm))
    differs = abs(box.height_mm - sample.height_mm) > SAME_HEIGHT_MM
    return differs and top.contains(shapely.Point(plan.pixels(sample.spot_mm)))
