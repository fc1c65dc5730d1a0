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
from vision.walls.plan import CELL_PX, Map, Plan

P = dict(theta=0.4, lin=0.5, col=0.1, scol=0.4, sground=1.0, alias=0.1, same=0.25, darker=0.2, proof=0.3, tall=0.1, shade=1.3, shadetop=0.8, side=0.25, plate=0.08, least=3.0, hid=0.1, polish=1, wedge=0.5)


@dataclass(frozen=True, eq=False)
class Evidence:
    """For each pixel of a plan."""

    stud: Map  # from 0 to about 1: that a stud is centred here
    ground: Map  # from 0 to about 1: that the baseplate's own studs show
    top: Map  # the gain for calling it a top, apart from its stud
    side: Map
    edges: Sequence[Map]
    hidden: Map  # by a figure or a vehicle


def weigh(plan: Plan, board: shapely.Geometry, hidden: Map) -> Evidence:
    rows, columns = (size // CELL_PX for size in plan.seen.shape)
    centres = Grid(plan.origin_mm, STUD_MM, np.eye(2), (rows, columns)).centres()
    on_board = shapely.contains_xy(board, centres[..., 0], centres[..., 1])
    lit, shaded = studs.likeness(plan, on_board)
    sure = on_board & (studs.at_squares(lit) > 0.7)
    light, tint = light_and_tint(cv2.blur(plan.colour, (3, 3)) - ground_colour(plan, 21, sure))
    strange = np.clip((tint + np.maximum(light - 0.1, 0) - 0.1) / 0.15, 0, 1)
    darker = np.clip((-light - 0.1) / 0.2, 0, 1)
    plain = 1 - cv2.resize(strange, (columns, rows), interpolation=cv2.INTER_AREA)
    ground = np.maximum(studs.at_squares(lit), np.minimum(studs.at_squares(shaded) * P["shade"], 1) * plain)
    ground = _spread(_sharpened(ground) * on_board)
    stud = cv2.blur(_sharpened(np.maximum(lit, shaded * P["shadetop"])), (2, 2), anchor=(0, 0))
    bleached = cv2.erode(plan.bleached().astype(np.uint8), np.ones((3, 3))) > 0
    stud[bleached] = np.maximum(stud[bleached], P["theta"])
    over_board = _spread(on_board)
    margin = (P["same"] - P["darker"] * darker) * (1 - strange) - P["alias"] * strange
    top = P["col"] * strange * over_board - np.maximum(ground + margin * over_board - P["theta"], 0)
    side = (P["scol"] * strange + P["side"]) * over_board - P["sground"] * ground
    return Evidence(stud, ground, top, side, edges(plan, np.eye(2)), hidden)


def find_studded(plan: Plan, board: shapely.Geometry, evidence: Evidence, tallest_mm: float) -> list[Box]:
    """Everything studded that stands on the board, down to single plates."""
    heights = (PLATE_MM * np.arange(1, int(tallest_mm / PLATE_MM) + 1)).tolist()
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
    for _ in range(6):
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
    known = whole | evidence.hidden | ~plan.seen
    stud = np.where(evidence.hidden | tops, P["theta"] - P["hid"], evidence.stud)
    outlines = [edge.copy() for edge in evidence.edges]
    for outline in outlines:
        outline[whole] = np.minimum(outline[whole], 0) * P["wedge"]
        outline[evidence.hidden] = 0
    clues = Clues(
        stud - P["theta"] + cv2.blur(evidence.top * ~known - tops * np.float32(0.5), (7, 7)),
        cv2.blur(evidence.side * ~known, (3, 3)),
        outlines,
        shapely.contains_xy(board, *grid.centres().transpose(2, 0, 1)),
        found,
    )
    boxes = candidates(plan, grid, clues, heights, P["least"])
    return sorted((box for box in boxes if _has_studs(plan, stud, box)), key=_merit, reverse=True)


def _has_studs(plan: Plan, stud: Map, box: Box) -> bool:
    pixels = plan.pixels(stud_spots(box), box.height_mm).astype(np.float32)
    return bool(cv2.remap(stud, *cv2.split(pixels[None]), cv2.INTER_LINEAR).mean() > P["proof"])


def _merit(box: Box) -> float:
    """Where the picture cannot tell heights apart, low walls and whole bricks are likelier."""
    plates = round(box.height_mm / PLATE_MM)
    return box.gain * (1 if plates == 1 or plates % 3 == 0 else 1 - P["plate"]) - P["tall"] * plates / 3


def _sharpened(likeness: Map) -> Map:
    sharp: Map = likeness * (P["lin"] + (1 - P["lin"]) * likeness)
    return sharp


def _spread(squares: Map) -> Map:
    return cv2.resize(squares.astype(np.float32), None, fx=CELL_PX, fy=CELL_PX)
