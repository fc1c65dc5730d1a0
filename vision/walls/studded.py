"""Walls on baseplates, unaided: a top's studs fall on the baseplate's grid only at its true height."""

from __future__ import annotations

import cv2
import numpy as np
import shapely

from calibration.camera import BRICK_MM, PLATE_MM, STUD_MM
from vision.walls import studs
from vision.walls.boxes import Box, Clues, Grid, apart, candidates, silhouettes
from vision.walls.plan import CELL_PX, Map, Plan

LEAST_GAIN = 3.0
P = dict(theta=0.35, col=0.4, side=0.15, edge=0.5, edge0=0.4, plate=0.03, least=3.0, hid=0.1, esat=0.25, full=2)


def find_studded(plan: Plan, board: shapely.Polygon, hidden: Map, tallest_mm: float) -> list[Box]:
    rows, columns = (size // CELL_PX for size in plan.seen.shape)
    grid = Grid(plan.origin_mm, STUD_MM, np.eye(2), (rows, columns))
    centres = grid.spots(np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), -1) + 0.5)
    on_board = shapely.contains_xy(board, centres[..., 0], centres[..., 1])
    if not on_board.any():
        return []
    likeness = studs.likeness(plan, on_board)
    ground = np.maximum(studs.at_squares(likeness), 0) ** P["full"] * on_board
    likeness = cv2.blur(likeness, (2, 2), anchor=(0, 0))
    likeness = np.sign(likeness) * abs(likeness) ** P["full"]
    cover = P["col"] * _strange_colour(plan, ground) * _spread(on_board) - _spread(ground)
    edges = _edges(plan)
    heights = PLATE_MM * np.arange(1, int(tallest_mm / PLATE_MM) + 1)
    found: list[Box] = []
    for _ in range(5):
        whole, tops = silhouettes(plan, found)
        known = whole | hidden | ~plan.seen
        footing = np.where(on_board, 0, -5).astype(np.float32)
        for box in found:
            x0, y0, x1, y1 = box.span
            footing[y0:y1, x0:x1] = -1
        clues = Clues(
            np.where(hidden | tops, P["theta"] - P["hid"], likeness) - P["theta"],
            cv2.blur(np.where(known, 0, cover) - tops * np.float32(0.5), (7, 7)),
            cv2.blur(np.where(known, 0, cover + P["side"] * _spread(on_board)), (3, 3)),
            tuple(np.where(hidden, 0, np.where(whole, np.minimum(edge, 0) * 0.5, edge)) for edge in edges),
            footing,
        )
        more = apart(plan, candidates(plan, grid, clues, heights.tolist(), P["least"]))
        if not more:
            break
        found += more
    return [box for box in found if box.height_mm > BRICK_MM - 1]


def _spread(squares: Map) -> Map:
    return cv2.resize(squares.astype(np.float32), None, fx=CELL_PX, fy=CELL_PX)


def _strange_colour(plan: Plan, ground: Map) -> Map:
    """From 0 to 1: how far a pixel is from every common colour of the ground, lit or in shadow."""
    colour = cv2.blur(plan.colour, (3, 3))
    squares = cv2.resize(plan.colour, ground.shape[::-1], interpolation=cv2.INTER_AREA)
    linear = np.exp(colour)
    usual = np.exp(cv2.medianBlur(np.round(squares * 45).astype(np.uint8), 21).astype(np.float32) / 45)
    usual = cv2.resize(usual, None, fx=CELL_PX, fy=CELL_PX, interpolation=cv2.INTER_NEAREST)
    change = np.log(linear / usual)
    light = change.mean(-1)
    tint = np.linalg.norm(change - light[..., None], axis=-1)
    return np.clip((tint + np.maximum(light - 0.1, 0) - 0.1) / 0.15, 0, 1)


def _edges(plan: Plan) -> tuple[Map, Map]:
    edges = []
    for axis in (0, 1):
        step = np.array([[-0.5, -0.5, 0, 0.5, 0.5]], np.float32)
        along = np.full((1, 9), 1 / 9, np.float32)
        change = cv2.sepFilter2D(plan.colour, -1, *((step, along) if axis == 0 else (along, step)))
        size = np.sqrt(cv2.transform(change * change, np.full((1, 3), 1 / 3)))
        edges.append(P["edge"] * (1.5 * size / (size + P["esat"]) - P["edge0"]))
    return edges[0], edges[1]
