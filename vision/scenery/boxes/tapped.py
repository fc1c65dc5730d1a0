"""Walls of a tapped colour and a stated height, at any angle."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from shapely.geometry.base import BaseGeometry

from calibration.camera import BRICK_MM, STUD_MM, Floats, Image
from calibration.result import Calibration, CalibrationError
from vision.scenery.boxes.colours import directions_deg, edges, ground_colour, light_and_tint
from vision.scenery.boxes.layers import Box, BoxClues, BoxGrid
from vision.scenery.boxes.search import apart, candidates, silhouettes
from vision.scenery.plan import BLACK_LEVEL, CELL_PX, Map, Plan, by_pixel, by_square, corners_of
from vision.scenery.units import Crowd, axes
from vision.things import Spot, WallTap

STEP_MM = 1.0
LEAST_GAIN = 4.0  # four studs of the very colour, which keeps out spare plates
HIDDEN_COST = 0.15  # for a stud of top that a unit hides
STUD_CONTRAST = 0.055  # a wall of the table's own hue is told from a shadow by its studs
MOST_ROUNDS = 5
LOWEST_BRICKS = 0.3  # a plate, however its third of a brick is rounded
TAP_STUDS, TABLE_STUDS = 0.25, 15  # round a tap: where the wall's colour is taken, and the table's
PATCH_SAMPLES = 20  # at most, each way from a tap: a median needs no more
UNSETTLED_PX = 21  # the square round a new wall in which the next round looks again
SMOOTH_PX = 1.3  # a blur, so that noise and the studs' shading are not taken for colours
GROUND_STUDS, BEYOND_STUDS = 31, 15  # squares that give the ground's colour, and the table's off the board
LAMP_STUDS = 15  # the square over which the table's brightness is taken for the lamp's
LAMP_SHARE = 0.6  # of a change in a bare table's brightness, that a wall there is expected to share

# How far one surface's colour strays, in logarithms. Distances are in these spreads, squared.
TOP_TINT, TOP_LIGHT = 0.14, 0.3
SIDE_TINT, SIDE_BRIGHTER, SIDE_DARKER = 0.2, 0.4, 1.2
GROUND_TINT, GROUND_BRIGHTER, GROUND_DARKER = 0.07, 0.15, 0.4
FAR_FROM_GROUND = 8  # a distance: capped, so that the baseplate's studs can outvote any colour
STUDS_VOTE = 1.3  # the share of that distance which plain studs cancel; over 1, so fainter ones do too
SURE_LEAD = 3.0  # by which a colour is nearer a top's than any rival's, to count in full
FARTHEST_RIVAL = 4  # a distance: a colour further than this from the tap's is no wall, whatever else it is
SIDE_HANDICAP = 0.7  # a distance: a side must be nearer than the ground by this, so ties go to the ground
SIDE_GAIN = 0.75  # for each unit of distance that a side leads by
SIDE_GAINS = (-2.5, 0.3)  # least and most: a wrong side costs much, and a right one proves little

# A tap that missed its wall:
MISS_PX = 4  # how far round it the ground is looked for
SHADE_LIGHT, SHADE_TINT = 0.15, 0.06  # logarithms: no brighter or more tinted, it may be ground or shadow
STUDS_IN_SHADE, STUDS_ELSEWHERE = 0.2, 0.5  # how plainly the ground's studs show, with that colour or not

SPECK_PX, CRACK_PX = 4, 5  # in a patch of a top's colour: thinner parts are dropped, and such gaps joined
LEAST_BLOB_STUDS = 4  # in area: a smaller patch is a speck or a spare plate, and not worth a search


@dataclass(frozen=True, eq=False)
class Sample:
    """A tap, as the plan sees it."""

    colour: Floats
    table_light: float  # the log brightness of the table round it
    spot_mm: Floats  # where its ray meets the ground
    height_mm: float


@dataclass(frozen=True, eq=False)
class Gains:
    """The gain for calling each pixel the top, or a side, of a wall like a sample."""

    top: Map
    side: Map
    height_mm: float


def sample_at(image: Image, calibration: Calibration, tap: WallTap) -> Sample:
    (x, y), (height, width) = tap.pixel, image.shape[:2]
    if not (0 <= x < width and 0 <= y < height):
        raise CalibrationError(
            f"the wall tap at {x:g},{y:g} is outside the {width}×{height} picture: tap a wall's top"
        )
    most = int(calibration.camera.position_mm[2] / 2 / BRICK_MM)
    if not LOWEST_BRICKS <= tap.bricks <= most:
        raise CalibrationError(
            f"a wall cannot be {tap.bricks:g} bricks high: give from 0.33 (a plate) to {most} for this camera"
        )
    colour, table = (
        _colour_at(image, tap.pixel, calibration.stud_px * studs) for studs in (TAP_STUDS, TABLE_STUDS)
    )
    spot_mm = calibration.camera.table_from_pixel(tap.pixel)
    return Sample(colour, float(table.mean()), spot_mm, round(tap.bricks * BRICK_MM, 1))


def _colour_at(image: Image, pixel: Spot, reach_px: float) -> Floats:
    x, y, reach = int(pixel[0]), int(pixel[1]), max(1, round(reach_px))
    step = reach // PATCH_SAMPLES + 1
    patch = image[max(y - reach, 0) : y + reach + 1 : step, max(x - reach, 0) : x + reach + 1 : step]
    colour: Floats = np.log(np.median(patch, (0, 1)) + BLACK_LEVEL)
    return colour


def find_tapped(
    plan: Plan, board: BaseGeometry, samples: Sequence[Sample], crowd: Crowd, ground: Map | None
) -> list[Box]:
    """`ground` says where the baseplate's studs show, and is None on a bare table."""
    looks = list(_looks(plan, board, samples, ground))
    found: list[Box] = []
    unsettled = np.ones_like(crowd.hidden)
    for _ in range(MOST_ROUNDS):
        whole, tops = silhouettes(plan, found)
        known = crowd.hidden | whole
        known_top = crowd.hidden * np.float32(-HIDDEN_COST) - tops
        boxes: list[Box] = []
        for look in looks:
            left = Gains(np.where(known, known_top, look.top), look.side * ~known, look.height_mm)
            for blob in _blobs(left.top, unsettled):
                boxes += _boxes_in(plan, board, left, blob, known, found, crowd)
        chosen = apart(plan, sorted(boxes, key=lambda box: -box.gain))
        if not chosen:
            break
        found += chosen
        added = silhouettes(plan, chosen)[0].view(np.uint8)
        unsettled = cv2.dilate(added, np.ones((UNSETTLED_PX, UNSETTLED_PX), np.uint8)) > 0
    return [replace(box, tapped=True) for box in found]


def _looks(plan: Plan, board: BaseGeometry, samples: Sequence[Sample], ground: Map | None) -> Iterator[Gains]:
    """Each colour competes with the ground and with the others, by squared distance over usual spread."""
    colour = cv2.GaussianBlur(plan.colour, (0, 0), SMOOTH_PX)
    usual = ground_colour(plan, GROUND_STUDS)
    from_ground = _from_ground(colour, usual)
    if ground is not None:
        beyond = ~plan.squares_in(board)
        from_table = _from_ground(colour, ground_colour(plan, BEYOND_STUDS, beyond))
        from_ground = np.where(by_pixel(beyond) > 0, np.minimum(from_ground, from_table), from_ground)
        from_ground = np.minimum(from_ground, FAR_FROM_GROUND) * np.maximum(1 - STUDS_VOTE * ground, 0)

    table_light = by_pixel(cv2.blur(by_square(usual).mean(-1), (LAMP_STUDS, LAMP_STUDS)))
    from_tops: dict[float, Map] = {}
    from_sides: dict[float, Map] = {}
    for sample in samples:
        if _on_the_ground(plan, sample, colour, usual, ground):
            continue
        light, tint = light_and_tint(colour - sample.colour.astype(np.float32))
        if ground is None:  # a bare table is one colour, so its brightness mostly shows the lamp's
            light = light - LAMP_SHARE * (table_light - sample.table_light)
        top = (tint / TOP_TINT) ** 2 + (light / TOP_LIGHT) ** 2
        # A side is usually darker, and takes a tint from the table.
        side = (tint / SIDE_TINT) ** 2 + np.maximum(light / SIDE_BRIGHTER, light / -SIDE_DARKER) ** 2
        from_tops[sample.height_mm] = np.minimum(top, from_tops.get(sample.height_mm, top))
        from_sides[sample.height_mm] = np.minimum(side, from_sides.get(sample.height_mm, side))

    for height, top in from_tops.items():
        rival = np.minimum(from_ground - 1, FARTHEST_RIVAL)
        for other in from_tops.keys() - {height}:
            rival = np.minimum(rival, from_tops[other] + 1)
        # A side often has its top's colour: only its spilling onto the ground keeps the top thin.
        lead = np.minimum(from_ground - SIDE_HANDICAP, FARTHEST_RIVAL) - from_sides[height]
        side = np.clip(lead * SIDE_GAIN, *SIDE_GAINS)
        yield Gains(np.clip((rival - top) / SURE_LEAD, -1, 1) * plan.seen, side * plan.seen, height)


def _on_the_ground(plan: Plan, sample: Sample, colour: Map, usual: Map, ground: Map | None) -> bool:
    """Whether a tap missed, and fell on the ground or on a shadow."""
    x, y = np.round(plan.pixels(sample.spot_mm)).astype(int).tolist()
    if not (0 <= y < plan.seen.shape[0] and 0 <= x < plan.seen.shape[1]):
        return False
    light, tint = light_and_tint((sample.colour - usual[y : y + 1, x : x + 1]).astype(np.float32))
    near = np.s_[max(y - MISS_PX, 0) : y + MISS_PX + 1, max(x - MISS_PX, 0) : x + MISS_PX + 1]
    shade = light.item() < SHADE_LIGHT and tint.item() < SHADE_TINT
    if ground is None:
        return shade and bool(colour[near].mean(-1).std() < STUD_CONTRAST)
    return bool(ground[near].mean() > (STUDS_IN_SHADE if shade else STUDS_ELSEWHERE))


def _from_ground(colour: Map, ground: Map) -> Map:
    """Being darker counts for little, since it may be shadow."""
    light, tint = light_and_tint(colour - ground)
    shadow = np.minimum((np.minimum(light, 0) / GROUND_DARKER) ** 2, 1)
    distance: Map = (tint / GROUND_TINT) ** 2 + (np.maximum(light, 0) / GROUND_BRIGHTER) ** 2 + shadow
    return distance


def _blobs(top: Map, unsettled: Map) -> Iterator[Map]:
    """The (x, y) pixels of each patch that could hold a top."""
    likely = cv2.morphologyEx(
        (top > 0).astype(np.uint8), cv2.MORPH_OPEN, np.ones((SPECK_PX, SPECK_PX), np.uint8)
    )
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        cv2.dilate(likely, np.ones((CRACK_PX, CRACK_PX), np.uint8))
    )
    for label, (x, y, wide, deep, area) in enumerate(stats.tolist()):
        if label and area > LEAST_BLOB_STUDS * CELL_PX**2:
            inside = labels[y : y + deep, x : x + wide] == label
            if unsettled[y : y + deep, x : x + wide][inside].any():
                yield np.argwhere(inside)[:, ::-1] + (x, y)


def _boxes_in(
    plan: Plan, board: BaseGeometry, look: Gains, blob: Map, known: Map, found: Sequence[Box], crowd: Crowd
) -> Iterator[Box]:
    spots = plan.spots(blob, look.height_mm)
    room = corners_of((*(spots.min(0) - 2 * STUD_MM), *(spots.max(0) + 2 * STUD_MM)))
    part, window = plan.around(plan.outline(room, 0, look.height_mm))
    inside = plan.blank()
    inside[blob[:, 1], blob[:, 0]] = 1
    top, side, unknown = look.top[window], look.side[window], ~known[window]
    for angle in directions_deg(part, (inside[window] > 0) & unknown):
        turn = axes(angle)
        low, high = (spots @ turn.T).min(0) - STUD_MM, (spots @ turn.T).max(0) + STUD_MM
        columns, rows = np.ceil((high - low) / STEP_MM).astype(int).tolist()
        grid = BoxGrid(low @ turn, STEP_MM, turn, (rows, columns))
        outlines = [edge * unknown for edge in edges(part, turn)]
        clues = BoxClues(top, top, side, outlines, grid.within(board), grid.within(crowd.feet), found)
        yield from candidates(part, grid, clues, [look.height_mm], LEAST_GAIN)
