"""Walls on baseplates, unaided: a top's studs fall on the baseplate's grid only at its true height."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from calibration.camera import PLATE_MM, STUD_MM
from vision.walls import studs
from vision.walls.boxes import apart, candidates, silhouettes
from vision.walls.colours import edges, ground_colour, light_and_tint
from vision.walls.layers import Box, Clues, Grid
from vision.walls.lens import refocused, stud_spots
from vision.walls.plan import CELL_PX, Map, Plan, by_pixel, by_square
from vision.walls.units import Crowd

P = dict(theta=0.4, lin=0.5, col=0.1, scol=0.4, sground=1.0, alias=0.1, own=-0.1, same=0.15, darker=0.1, proof=0.3, tall=0.1, shade=1.3, shadetop=0.8, side=0.25, plate=0.08, least=3.0, hid=0.1, polish=1, wedge=0.5, lamp=1.0, flat=0.03)


@dataclass(frozen=True, eq=False)
class Evidence:
    """For each pixel of a plan."""

    stud: Map  # from 0 to about 1: that a stud is centred here
    ground: Map  # from 0 to about 1: that the baseplate's own studs show
    top: Map  # the gain for calling it a top, apart from its stud
    side: Map
    edges: Sequence[Map]
    crowd: Crowd


def weigh(plan: Plan, board: shapely.Geometry, crowd: Crowd) -> Evidence:
    on_board = plan.squares_in(board)
    lit, shaded = studs.likeness(plan, on_board)
    sure = on_board & (studs.at_squares(lit) > 0.7)
    light, tint = light_and_tint(cv2.blur(plan.colour, (3, 3)) - ground_colour(plan, 21, sure))
    strange = np.clip((tint + np.maximum(light - 0.1, 0) - 0.1) / 0.15, 0, 1)
    darker = np.clip((-light - 0.1) / 0.2, 0, 1)
    plain = 1 - by_square(strange)
    # A dark top can pass for shadow, unless its studs plainly catch the lamp.
    shadow = studs.at_squares(shaded)
    shadow = shadow * P["shade"] - P["lamp"] * np.maximum(studs.at_squares(cv2.dilate(lit, np.ones((CELL_PX, CELL_PX)))) - shadow, 0)
    ground = np.maximum(studs.at_squares(lit), np.minimum(shadow, 1) * plain)
    ground = by_pixel(_sharpened(ground) * on_board)
    stud = cv2.blur(_sharpened(np.maximum(lit, shaded * P["shadetop"])), (2, 2), anchor=(0, 0))
    bleached = cv2.erode(plan.bleached().astype(np.uint8), np.ones((3, 3))) > 0
    stud[bleached] = np.maximum(stud[bleached], P["theta"])
    over_board = by_pixel(on_board)
    margin = (P["same"] - P["darker"] * darker) * (1 - strange) - P["alias"] * strange
    top = P["col"] * strange * over_board - np.maximum(ground + margin * over_board - P["theta"], 0)
    side = (P["scol"] * strange + P["side"]) * over_board - P["sground"] * ground
    return Evidence(stud, ground, top, side, edges(plan, np.eye(2)), crowd)


def find_studded(plan: Plan, board: shapely.Geometry, evidence: Evidence, tallest_mm: float) -> list[Box]:
    """Everything studded that stands on the board, down to single plates."""
    heights = (PLATE_MM * np.arange(1, int(tallest_mm / PLATE_MM) + 1)).round(1).tolist()
    first = _candidates(plan, board, evidence, [], heights)
    plan = refocused(plan, evidence.stud, apart(plan, first))
    best = apart(plan, _candidates(plan, board, evidence, [], heights))
    found = _completed(plan, board, evidence, best, heights)
    if P["polish"] and len(found) > len(best):
        # The first boxes were chosen blind to their neighbours: choose them again.
        found = _completed(plan, board, evidence, found[len(best) :], heights)
    return found


def _completed(
    plan: Plan, board: shapely.Geometry, evidence: Evidence, found: list[Box], heights: Sequence[float]
) -> list[Box]:
    for _ in range(8):
        boxes = _candidates(plan, board, evidence, found, heights)
        if not boxes:
            break
        found = found + apart(plan, boxes)
        heights = sorted({box.height_mm for box in boxes})
    return found


def _candidates(
    plan: Plan, board: shapely.Geometry, evidence: Evidence, found: list[Box], heights: Sequence[float]
) -> list[Box]:
    """Best first."""
    first = np.floor(np.array(board.bounds[:2]) / STUD_MM + 0.5)
    columns, rows = np.maximum(np.round(np.array(board.bounds[2:]) / STUD_MM) - first, 1).astype(int).tolist()
    grid = Grid(first * STUD_MM, STUD_MM, np.eye(2), (rows, columns))
    whole, tops = silhouettes(plan, found)
    known = whole | evidence.crowd.hidden | ~plan.seen
    unseen = P["theta"] - P["hid"]
    stud = np.where(evidence.crowd.hidden | tops, unseen, evidence.stud)
    high_stud = np.where(tops, unseen, np.maximum(stud, evidence.stud))
    top = cv2.blur(evidence.top * ~known - tops * np.float32(0.5), (7, 7)) - P["theta"]
    outlines = [edge.copy() for edge in evidence.edges]
    for outline in outlines:
        outline[whole] = np.minimum(outline[whole], 0) * P["wedge"]
        outline[evidence.crowd.hidden] = 0
    clues = Clues(
        top + stud,
        top + high_stud,
        cv2.blur(evidence.side * ~known, (3, 3)),
        outlines,
        grid.footing(board, evidence.crowd.feet_mm),
        found,
    )
    boxes = candidates(plan, grid, clues, heights, P["least"])
    return sorted((box for box in boxes if _mean(plan, stud, box) > P["proof"] and _mean(plan, clues.top, box) > P["own"]), key=_merit, reverse=True)


def is_plain(plan: Plan, evidence: Evidence, box: Box) -> bool:
    """Whether the box's studs leave no doubt. Those that faintly show may be a smooth wall's edges."""
    return _mean(plan, evidence.stud, box) + min(_mean(plan, evidence.top, box), 0) > P["theta"] + 0.05


def _mean(plan: Plan, values: Map, box: Box) -> float:
    """Over the studs of the box's top."""
    pixels = plan.pixels(stud_spots(box), box.height_mm).astype(np.float32)
    return float(cv2.remap(values, *cv2.split(pixels[None]), cv2.INTER_LINEAR).mean())


def _merit(box: Box) -> float:
    """Where the picture cannot tell heights apart, low walls and whole bricks are likelier."""
    plates = round(box.height_mm / PLATE_MM)
    return box.gain * (1 + P["flat"] if plates == 1 else 1 if plates % 3 == 0 else 1 - P["plate"]) - P["tall"] * plates / 3


def _sharpened(likeness: Map) -> Map:
    sharp: Map = likeness * (P["lin"] + (1 - P["lin"]) * likeness)
    return sharp
