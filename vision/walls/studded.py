"""Walls on baseplates, unaided: a top's studs fall on the baseplate's grid only at its true height."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.camera import PLATE_MM, STUD_MM
from vision.walls.boxes import apart, candidates, silhouettes
from vision.walls.evidence import CLUTTER, Evidence
from vision.walls.layers import HEADS_MM, PLATFORM_STUDS, Box, Clues, Grid
from vision.walls.lens import refocused
from vision.walls.plan import Map, Plan
from vision.walls.units import Crowd

LEAST_GAIN = 2.4
UNSEEN = CLUTTER - 0.1  # the likeness of a stud that something hides: a wall may pass there, at a cost
PLAIN_STUD, FAINT_STUD = 0.66, 0.55
SAME_COLOUR = 0.06  # the most that log colour changes from one stud of a brick to the next
MOST_ROUNDS = 8


@dataclass(frozen=True, eq=False)
class Search:
    plan: Plan
    grid: Grid
    evidence: Evidence
    crowd: Crowd
    board: Map  # squares of the grid
    trodden: Map

    def completed(self, found: list[Box], heights_mm: Sequence[float]) -> list[Box]:
        """Adds boxes until nothing is left to explain."""
        for _ in range(MOST_ROUNDS):
            boxes = self.ranked(found, heights_mm)
            chosen = apart(self.plan, boxes)
            found = found + chosen
            if len(chosen) == len(boxes):
                break
            heights_mm = sorted({box.height_mm for box in boxes})
        return found

    def ranked(self, found: list[Box], heights_mm: Sequence[float]) -> list[Box]:
        """The boxes that could be added, best first."""
        whole, tops = silhouettes(self.plan, found)
        stud = np.where(self.crowd.hidden | tops, UNSEEN, self.evidence.stud)
        clues = self._clues(found, whole, tops, stud)
        boxes = candidates(self.plan, self.grid, clues, heights_mm, LEAST_GAIN)
        return sorted((box for box in boxes if self._believable(box, clues, stud)), key=_merit, reverse=True)

    def _clues(self, found: list[Box], whole: Map, tops: Map, stud: Map) -> Clues:
        evidence, hidden = self.evidence, self.crowd.hidden
        unknown = self.plan.seen & ~whole & ~hidden
        # A tall wall can be in front of a unit, though not of its badge.
        high_stud = np.where(tops | self.crowd.badges, UNSEEN, np.maximum(stud, evidence.stud))
        top = cv2.blur(evidence.top * unknown - tops * np.float32(0.1), (7, 7)) - CLUTTER
        outlines = [edge * ~hidden for edge in evidence.edges]
        for outline in outlines:
            outline[whole] = np.minimum(outline[whole], 0) / 2
        side = cv2.blur(evidence.side * unknown, (3, 3))
        return Clues(top + stud, top + high_stud, side, outlines, self.board, self.trodden, found)

    def _believable(self, box: Box, clues: Clues, stud: Map) -> bool:
        """Sides and edges alone make no wall: the weaker its top, the more the rest must gain."""
        top = _on_top(self.plan, clues.high_top if box.height_mm > HEADS_MM else clues.top, box).mean()
        if top < -0.1 or box.gain < LEAST_GAIN + 12 * (0.15 - top):
            return False
        likeness = _on_top(self.plan, stud, box)
        if likeness.mean() < UNSEEN - 0.001:
            return False
        hidden = _on_top(self.plan, self.crowd.hidden.view(np.uint8), box) > 0
        if (
            box.height_mm > PLATE_MM
            and not _joins(box, clues.built)
            and not self._bricklike(box, likeness, hidden)
        ):
            return False
        # A vehicle's roof has studs too, and now and then they fit some height.
        in_hull = shapely.Polygon(box.corners_mm).intersection(self.crowd.hulls).area > STUD_MM**2
        return not (in_hull and hidden.mean() > 0.5)

    def _bricklike(self, box: Box, likeness: Map, hidden: Map) -> bool:
        """Somewhere on any vehicle or figure that nobody told us of, a few spots look a little like studs."""
        shown = likeness[~hidden]
        if shown.size >= 4 and shown.mean() > PLAIN_STUD:
            return True
        if shown.size < 6 or (shown.mean() < FAINT_STUD and round(box.height_mm / PLATE_MM) % 3):
            return False
        colour = _on_top(self.plan, self.evidence.colour, box)
        steps = np.concatenate([abs(np.diff(colour, axis=axis)).max(-1).ravel() for axis in (0, 1)])
        return bool((steps < SAME_COLOUR).mean() >= 0.5)

    def trimmed(self, box: Box, found: Sequence[Box]) -> Box:
        """A wall without free ends that only a figure's outline suggests, so that doorways stay open."""
        spots = box.stud_spots()
        axis = int(spots.shape[1] > spots.shape[0])
        if spots.shape[1 - axis] >= PLATFORM_STUDS:
            return box
        rows = np.moveaxis(spots, axis, 0)
        stud = _on_top(self.plan, self.evidence.stud, box).mean(1 - axis)
        colour = _on_top(self.plan, self.evidence.colour, box).mean(1 - axis)
        kept = _on_top(self.plan, self.crowd.hidden.view(np.uint8), box).max(1 - axis) == 0
        usual = np.median(stud)
        kept[[0, -1]] &= stud[[0, -1]] > 0.4 * usual
        if not kept.any():
            return box
        # Where it is in front of the figure, its studs and its colour carry on.
        for inner, step in zip(np.flatnonzero(kept)[[0, -1]], (-1, 1), strict=True):
            alike = (stud > 0.7 * usual) & (abs(colour - colour[inner]).max(1) < 0.3)
            row = inner + step
            while 0 <= row < len(rows) and alike[row]:
                kept[row] = True
                row += step
        others = shapely.union_all([shapely.Polygon(other.corners_mm) for other in found if other is not box])
        kept |= shapely.dwithin(others, shapely.multipoints(rows), 0.6 * STUD_MM)
        left = rows[kept].reshape(-1, 2)
        corners = np.clip(box.corners_mm, left.min(0) - STUD_MM / 2, left.max(0) + STUD_MM / 2)
        return replace(box, corners_mm=corners)


def find_studded(
    plan: Plan, board: BaseGeometry, evidence: Evidence, crowd: Crowd, tallest_mm: float
) -> tuple[list[Box], list[Box]]:
    """All that stands on the board, down to single plates: the boxes whose studs are plain, and the rest."""
    first, last = np.round(np.array([board.bounds[:2], board.bounds[2:]], float) / STUD_MM)
    columns, rows = np.maximum(last - first, 1).astype(int).tolist()
    grid = Grid(first * STUD_MM, STUD_MM, np.eye(2), (rows, columns))
    search = Search(plan, grid, evidence, crowd, grid.within(board), grid.within(crowd.feet))
    heights = [round(plates * PLATE_MM, 1) for plates in range(1, int(tallest_mm / PLATE_MM) + 1)]

    boxes = search.ranked([], heights)
    plan = refocused(plan, evidence.stud, apart(plan, boxes))
    if plan is not search.plan:
        search = replace(search, plan=plan)
        boxes = search.ranked([], heights)
    best = apart(plan, boxes)
    heights = sorted({box.height_mm for box in boxes})
    found = search.completed(best, heights)
    if len(found) > len(best):
        # The first boxes were chosen blind to their neighbours: choose them again.
        found = search.completed(found[len(best) :], heights)

    plain: list[Box] = []
    faint: list[Box] = []
    for box in found:
        shows = _on_top(plan, evidence.stud, box).mean() + min(_on_top(plan, evidence.top, box).mean(), 0)
        (plain if shows > CLUTTER + 0.05 else faint).append(search.trimmed(box, found))
    return plain, faint


def _on_top(plan: Plan, values: Map, box: Box) -> Map:
    """A map's values at the studs of a box's top."""
    xs, ys = cv2.split(plan.pixels(box.stud_spots(), box.height_mm).astype(np.float32))
    return cv2.remap(values, xs, ys, cv2.INTER_LINEAR)


def _joins(box: Box, others: Sequence[Box]) -> bool:
    level = [other.corners_mm for other in others if other.height_mm == box.height_mm]
    return any(shapely.Polygon(corners).intersects(shapely.Polygon(box.corners_mm)) for corners in level)


def _merit(box: Box) -> float:
    """Where the picture cannot tell heights apart, single plates, whole bricks and low walls are likelier."""
    plates = round(box.height_mm / PLATE_MM)
    prior = {1: 1.03, 3: 0.9}.get(plates, 0.92 if plates % 3 else 1.0)
    return box.gain * prior - plates / 30
