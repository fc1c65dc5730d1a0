"""Walls on baseplates, unaided: a top's studs fall on the baseplate's grid only at its true height."""

from __future__ import annotations

import cv2
import numpy as np
import shapely

from calibration.camera import BRICK_MM, PLATE_MM, STUD_MM
from vision.walls import studs
from vision.walls.boxes import Box, Clues, Grid, apart, candidates, silhouettes
from vision.walls.colours import edges, ground_colour, light_and_tint
from vision.walls.plan import CELL_PX, Map, Plan

LEAST_GAIN = 3.0
P = dict(theta=0.35, col=0.1, scol=0.4, sground=1.0, alias=0.1, same=0.3, darker=0.25, proof=0.3, tall=0.1, shade=1.3, shadetop=0.8, side=0.15, plate=0.08, least=3.0, hid=0.1, full=2.0)


def find_studded(plan: Plan, board: shapely.Polygon, hidden: Map, tallest_mm: float) -> tuple[list[Box], Map]:
    rows, columns = (size // CELL_PX for size in plan.seen.shape)
    grid = Grid(plan.origin_mm, STUD_MM, np.eye(2), (rows, columns))
    centres = grid.centres()
    on_board = shapely.contains_xy(board, centres[..., 0], centres[..., 1])
    if not on_board.any():
        return [], plan.blank()
    lit, shaded = studs.likeness(plan, on_board)
    usual = max(float(np.percentile(studs.at_squares(lit)[on_board], 60)), 0.4)
    lit, shaded = (np.clip(each / usual, 0, 1.1) for each in (lit, shaded))
    light, tint = light_and_tint(cv2.blur(plan.colour, (3, 3)) - ground_colour(plan, 21, studs.at_squares(lit) * on_board > 0.7))
    board_px = _spread(on_board)
    strange = np.clip((tint + np.maximum(light - 0.1, 0) - 0.1) / 0.15, 0, 1)
    darker = np.clip((-light - 0.1) / 0.2, 0, 1)
    plain = 1 - cv2.resize(strange, (columns, rows), interpolation=cv2.INTER_AREA)
    ground = np.maximum(studs.at_squares(lit), np.minimum(studs.at_squares(shaded) * P["shade"], 1) * plain)
    ground = _spread(ground ** P["full"] * on_board)
    likeness = cv2.blur(np.maximum(lit, shaded * P["shadetop"]), (2, 2), anchor=(0, 0)) ** P["full"]
    margin = (P["same"] - P["darker"] * darker) * (1 - strange) - P["alias"] * strange
    top_gain = P["col"] * strange * board_px - np.maximum(ground + margin * board_px - P["theta"], 0)
    side_gain = (P["scol"] * strange + P["side"]) * board_px - P["sground"] * ground
    outlines = edges(plan, grid.turn)
    heights = PLATE_MM * np.arange(1, int(tallest_mm / PLATE_MM) + 1)
    found: list[Box] = []
    for _ in range(5):
        whole, tops = silhouettes(plan, found)
        known = whole | hidden | ~plan.seen
        clues = Clues(
            np.where(hidden | tops, P["theta"] - P["hid"], likeness) - P["theta"],
            cv2.blur(np.where(known, 0, top_gain) - tops * np.float32(0.5), (7, 7)),
            cv2.blur(np.where(known, 0, side_gain), (3, 3)),
            tuple(np.where(hidden, 0, np.where(whole, np.minimum(edge, 0) * 0.5, edge)) for edge in outlines),
            np.where(on_board, 0, -5).astype(np.float32),
            found,
        )
        boxes = [b for b in candidates(plan, grid, clues, heights.tolist(), P["least"]) if b.likeness > P["proof"] - P["theta"]]
        more = apart(plan, sorted(boxes, key=_merit, reverse=True))
        if not more:
            break
        found += more
    return found, ground


def _spread(squares: Map) -> Map:
    return cv2.resize(squares.astype(np.float32), None, fx=CELL_PX, fy=CELL_PX)


def _merit(box: Box) -> float:
    plates = round(box.height_mm / PLATE_MM)
    return box.gain * (1 if plates == 1 or plates % 3 == 0 else 1 - P["plate"]) - P["tall"] * plates / 3
