"""Walls of a tapped colour and a stated height, at any angle."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely

from calibration.camera import STUD_MM, Floats
from vision.walls.boxes import apart, candidates, silhouettes
from vision.walls.colours import edges, ground_colour, light_and_tint
from vision.walls.layers import Box, Clues, Grid
from vision.walls.plan import CELL_PX, Map, Plan, by_pixel, corners_of
from vision.walls.units import Crowd, axes

STEP_MM = 1.0
T = dict(tint=0.11, light=0.3, stint=0.2, gt=0.07, gl=0.15, dark=1.0, least=4.0, side=0.6, hid=0.15)


@dataclass(frozen=True, eq=False)
class Sample:
    """A tap, as the plan sees it."""

    colour: Floats
    spot_mm: Floats  # where its ray meets the ground
    height_mm: float


@dataclass(frozen=True, eq=False)
class Look:
    """The gain for calling each pixel the top, or a side, of a wall like the sample."""

    top: Map
    side: Map
    height_mm: float


def find_tapped(
    plan: Plan, board: shapely.Geometry, samples: Sequence[Sample], crowd: Crowd, ground: Map | None
) -> list[Box]:
    hidden = crowd.hidden
    looks = list(_looks(plan, board, samples, ground))
    found: list[Box] = []
    searched = np.ones_like(hidden)
    for _ in range(5):
        whole, tops = silhouettes(plan, found)
        boxes: list[Box] = []
        for look in looks:
            left = Look(
                np.where(hidden | whole, hidden * np.float32(-T["hid"]) - tops, look.top),
                np.where(hidden | whole, 0, look.side),
                look.height_mm,
            )
            for window in _blobs(left.top, searched):
                boxes += _boxes_in(plan, board, left, window, hidden | whole, found, crowd)
        more = apart(plan, sorted(boxes, key=lambda box: -box.gain))
        if not more:
            break
        found += more
        searched = cv2.dilate(silhouettes(plan, more)[0].astype(np.uint8), np.ones((21, 21))) > 0
    return found


def _looks(plan: Plan, board: shapely.Geometry, samples: Sequence[Sample], ground: Map | None) -> Iterator[Look]:
    colour = cv2.GaussianBlur(plan.colour, (0, 0), 1.3)
    unlike_ground = _unlike(colour, ground_colour(plan, 31))
    if ground is not None:
        beyond = ~plan.squares_in(board)
        table = _unlike(colour, ground_colour(plan, 15, beyond))
        unlike_ground = np.where(by_pixel(beyond) > 0, np.minimum(unlike_ground, table), unlike_ground)
        unlike_ground = np.minimum(unlike_ground, 8) * np.maximum(1 - 1.3 * ground, 0)
    tops, sides = [], []
    for sample in samples:
        light, tint = light_and_tint(colour - sample.colour.astype(np.float32))
        tops.append((tint / T["tint"]) ** 2 + (light / T["light"]) ** 2)
        sides.append((tint / T["stint"]) ** 2 + (light / np.where(light > 0, 0.4, 1.2).astype(np.float32)) ** 2)
    for sample, top, side in zip(samples, tops, sides, strict=True):
        rivals = [unlike for other, unlike in zip(samples, tops, strict=True) if other.height_mm != sample.height_mm]
        best = np.minimum.reduce([unlike_ground - 1, *(rival + 1 for rival in rivals)])
        yield Look(
            np.clip((np.minimum(best, 4) - top) / 3, -1, 1) * plan.seen,
            np.clip((np.minimum(unlike_ground - 0.7, 4) - side) / 2, -1, 1) * T["side"] * plan.seen,
            sample.height_mm,
        )


def _unlike(colour: Map, ground: Map) -> Map:
    """The squared distance from the ground's colour, in its usual spread. Shadow counts for little."""
    light, tint = light_and_tint(colour - ground)
    shadow = np.minimum((np.minimum(light, 0) / 0.4) ** 2, T["dark"])
    distance: Map = (tint / T["gt"]) ** 2 + (np.maximum(light, 0) / T["gl"]) ** 2 + shadow
    return distance


def _blobs(top: Map, searched: Map) -> Iterator[Map]:
    """The (x, y) pixels of each patch that could hold a top."""
    likely = cv2.morphologyEx((top > 0).astype(np.uint8), cv2.MORPH_OPEN, np.ones((4, 4)))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(likely, np.ones((5, 5))))
    for label, (x, y, wide, deep, area) in enumerate(stats):
        if label and area > 4 * CELL_PX**2:
            inside = labels[y : y + deep, x : x + wide] == label
            if searched[y : y + deep, x : x + wide][inside].any():
                yield np.argwhere(inside)[:, ::-1] + (x, y)


def _boxes_in(
    plan: Plan, board: shapely.Geometry, look: Look, blob: Map, known: Map, found: Sequence[Box], crowd: Crowd
) -> Iterator[Box]:
    spots = plan.spots(blob, look.height_mm)
    room = corners_of((*(spots.min(0) - 2 * STUD_MM), *(spots.max(0) + 2 * STUD_MM)))
    part, window = plan.around(plan.outline(room, 0, look.height_mm))
    inside = plan.blank()
    inside[blob[:, 1], blob[:, 0]] = 1
    for angle in _angles(part, (inside[window] > 0) & ~known[window]):
        turn = axes(angle)
        low, high = (spots @ turn.T).min(0) - STUD_MM, (spots @ turn.T).max(0) + STUD_MM
        columns, rows = np.ceil((high - low) / STEP_MM).astype(int).tolist()
        grid = Grid(low @ turn, STEP_MM, turn, (rows, columns))
        first, second = (np.where(known[window], 0, edge) for edge in edges(part, turn))
        top = look.top[window]
        clues = Clues(top, top, look.side[window], (first, second), grid.footing(board, crowd.feet_mm), found)
        yield from candidates(part, grid, clues, [look.height_mm], T["least"])


def _angles(plan: Plan, inside: Map) -> list[float]:
    """The two commonest directions of the edges there, up to a right angle."""
    smooth = cv2.GaussianBlur(plan.colour, (0, 0), 1.5)
    slope = cv2.Scharr(smooth, -1, 1, 0)[inside] + 1j * cv2.Scharr(smooth, -1, 0, 1)[inside]
    doubled = (slope**2).sum(-1)
    degrees, weights = np.degrees(np.angle(doubled)) / 2, abs(doubled) ** 0.75
    tried = np.arange(0, 90, 0.25)
    counts = np.bincount(np.round(degrees * 4).astype(int) % 360, weights, 360)
    near = abs((tried[:, None] - tried + 45) % 90 - 45)
    votes = np.exp(-((near / 3) ** 2) / 2) @ counts
    best = int(votes.argmax())
    second = int((votes * (near[best] > 6) * (votes >= np.roll(votes, 1)) * (votes >= np.roll(votes, -1))).argmax())
    return [float(tried[each]) for each in (best, second) if votes[each] >= 0.3 * votes[best]]
