"""Walls on baseplates, unaided: a top's studs fall on the baseplate's grid only at its true height."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.camera import BRICK_MM, PLATE_MM, STUD_MM
from vision.scenery.boxes.ends import trimmed
from vision.scenery.boxes.evidence import CLUTTER, FAINT_STUD, PLAIN_STUD, BoxEvidence
from vision.scenery.boxes.layers import HEADS_MM, Box, BoxClues, BoxGrid
from vision.scenery.boxes.lens import refocused
from vision.scenery.boxes.search import apart, candidates, on_top, silhouettes
from vision.scenery.plan import Map, Plan
from vision.scenery.units import Crowd

LEAST_GAIN = 2.4  # what about six plain studs give
SURE_GAIN = 5.0  # more than chance gives on a figure
WORST_TOP, FAIR_TOP = -0.1, 0.15  # mean gains for a square of a top
WEAK_TOP_COST = 12.0  # the extra gain asked of a box, for each unit that its top is worse than fair
UNSEEN = CLUTTER - 0.1  # the likeness of a stud that something hides: a wall may pass there, at a cost
PLAINLY_STUDDED = CLUTTER + 0.05  # anything less gives way to a tap
SAME_COLOUR = 0.06  # the most that log colour changes from one stud of a brick to the next
MOST_ROUNDS, MOST_HEIGHTS = 4, 20  # after the first, which tries every height
LOW_MM = 1.5 * BRICK_MM
LEAST_LOW, LOW_SHARE = 5, 0.72  # boxes, and their share of the gain: tall walls reach about 0.6 by chance
# What a box's gain is multiplied by, for its height in plates, where heights look alike:
LOW_MERITS, LOW_OTHER_MERIT = {1: 0.85, 3: 1.0}, 0.6  # on a low table, one brick is likeliest
MERITS, PART_BRICK_MERIT = {1: 1.03, 3: 0.9}, 0.92  # on any other, a plate or several whole bricks
PLATES_PER_GAIN = 30  # so many plates of height cost a gain of 1, so that the lower wins a tie
TAKEN_COST = 0.1  # the gain lost where a top lies over one that is found already
STUD_PX = 7  # the square over which a top's gain is averaged round each stud
FEWEST_SHOWN = 4  # studs in view: fewer are too easily matched by chance
FEWEST_PLAIN = 5  # plain studs, and half of those in view, that vouch for a top with spoilt ones
FEWEST_FAINT = 6  # studs that a top needs when they are not plain


@dataclass(frozen=True, eq=False)
class Search:
    plan: Plan
    grid: BoxGrid
    evidence: BoxEvidence
    crowd: Crowd
    board: Map  # squares of the grid
    trodden: Map
    is_low: bool = False  # nearly all on this table is one brick high, so the rest is likely to be

    def completed(self, found: list[Box], heights_mm: Sequence[float]) -> list[Box]:
        """Adds boxes until nothing is left to explain."""
        for _ in range(MOST_ROUNDS):
            boxes = self.ranked(found, heights_mm)
            chosen = apart(self.plan, boxes)
            found = found + chosen
            if len(chosen) == len(boxes):
                break
            heights_mm = _likeliest_heights(boxes)
        return found

    def ranked(self, found: list[Box], heights_mm: Sequence[float]) -> list[Box]:
        """The boxes that could be added, best first."""
        whole, tops = silhouettes(self.plan, found)
        stud = np.where(self.crowd.hidden | tops, UNSEEN, self.evidence.stud)
        clues = self._clues(found, whole, tops, stud)
        boxes = candidates(self.plan, self.grid, clues, heights_mm, LEAST_GAIN)
        return sorted(
            (box for box in boxes if self._believable(box, clues, stud)), key=self.merit, reverse=True
        )

    def merit(self, box: Box) -> float:
        """Where heights look alike, single plates, whole bricks and low walls are likelier."""
        plates = round(box.height_mm / PLATE_MM)
        if self.is_low:
            return box.gain * LOW_MERITS.get(plates, LOW_OTHER_MERIT)
        return (
            box.gain * MERITS.get(plates, PART_BRICK_MERIT if plates % 3 else 1.0) - plates / PLATES_PER_GAIN
        )

    def _clues(self, found: list[Box], whole: Map, tops: Map, stud: Map) -> BoxClues:
        evidence, hidden = self.evidence, self.crowd.hidden
        unknown = self.plan.seen & ~whole & ~hidden
        # A tall wall can be in front of a unit, though not of its badge.
        high_stud = np.where(tops | self.crowd.badges, UNSEEN, np.maximum(stud, evidence.stud))
        top = cv2.blur(evidence.top * unknown - tops * np.float32(TAKEN_COST), (STUD_PX, STUD_PX)) - CLUTTER
        outlines = [edge * ~hidden for edge in evidence.edges]
        for outline in outlines:
            outline[whole] = np.minimum(outline[whole], 0) / 2
        side = cv2.blur(evidence.side * unknown, (3, 3))
        return BoxClues(top + stud, top + high_stud, side, outlines, self.board, self.trodden, found)

    def _believable(self, box: Box, clues: BoxClues, stud: Map) -> bool:
        """Sides and edges alone make no wall: the weaker its top, the more the rest must gain."""
        if box.top_gain < WORST_TOP or box.gain < LEAST_GAIN + WEAK_TOP_COST * (FAIR_TOP - box.top_gain):
            return False
        likeness = on_top(self.plan, stud, box)
        if cv2.mean(likeness)[0] < UNSEEN - 0.001:
            return False
        if box.height_mm > PLATE_MM and not self._bricklike(box, likeness) and not _joins(box, clues.built):
            return False
        # A vehicle's roof has studs too, and now and then they fit some height.
        is_hidden = on_top(self.plan, self.crowd.hidden.view(np.uint8), box).mean() > 0.5
        return not (is_hidden and (shapely.box(*box.bounds_mm) & self.crowd.hulls).area > STUD_MM**2)

    def _bricklike(self, box: Box, likeness: Map) -> bool:
        """Somewhere on any vehicle or figure that nobody told us of, a few spots look a little like studs."""
        covers = self.crowd.hidden
        if box.height_mm > HEADS_MM and box.gain > SURE_GAIN:  # it may well be in front of the units
            likeness, covers = on_top(self.plan, self.evidence.stud, box), self.crowd.badges
        shown = likeness[on_top(self.plan, covers.view(np.uint8), box) == 0]
        if shown.size < FEWEST_SHOWN:
            return False
        usual = cv2.mean(shown)[0]
        if usual > PLAIN_STUD:
            return True
        # A gun that points across a short wall spoils some of its studs, and its colour.
        if box.gain > SURE_GAIN and (shown > PLAIN_STUD).sum() >= max(FEWEST_PLAIN, shown.size / 2):
            return True
        whole_bricks = round(box.height_mm / PLATE_MM) % 3 == 0
        if shown.size < FEWEST_FAINT and not (likeness.size >= FEWEST_FAINT and box.gain > SURE_GAIN):
            return False
        if usual < FAINT_STUD and not whole_bricks:
            return False
        colour = on_top(self.plan, self.evidence.colour, box)
        steps = np.concatenate([abs(np.diff(colour, axis=axis)).max(-1).ravel() for axis in (0, 1)])
        return bool((steps < SAME_COLOUR).mean() >= 0.5)


def find_studded(
    plan: Plan, board: BaseGeometry, evidence: BoxEvidence, crowd: Crowd, tallest_mm: float
) -> tuple[list[Box], list[Box]]:
    """All that stands on the board, down to single plates: the boxes whose studs are plain, and the rest."""
    first, last = np.round(np.array([board.bounds[:2], board.bounds[2:]], float) / STUD_MM)
    columns, rows = np.maximum(last - first, 1).astype(int).tolist()
    grid = BoxGrid(first * STUD_MM, STUD_MM, np.eye(2), (rows, columns))
    search = Search(plan, grid, evidence, crowd, grid.within(board), grid.within(crowd.feet))
    heights = [round(plates * PLATE_MM, 1) for plates in range(1, int(tallest_mm / PLATE_MM) + 1)]

    boxes = search.ranked([], heights)
    if _fits_low(plan, boxes):
        search = replace(search, is_low=True)
        boxes.sort(key=search.merit, reverse=True)
    elif (plan := refocused(plan, evidence.stud, apart(plan, boxes))) is not search.plan:
        search = replace(search, plan=plan)
        boxes = search.ranked([], heights)
    best = apart(plan, boxes)
    heights = _likeliest_heights([*best, *boxes])
    found = search.completed(best, heights)
    if len(found) > len(best):
        # The first boxes were chosen blind to their neighbours: choose them again.
        found = search.completed(found[len(best) :], heights)

    plain: list[Box] = []
    faint: list[Box] = []
    for box in found:
        shows = on_top(plan, evidence.stud, box).mean() + min(on_top(plan, evidence.top, box).mean(), 0)
        (plain if shows > PLAINLY_STUDDED else faint).append(
            trimmed(plan, evidence, crowd.hidden, box, found)
        )
    return plain, faint


def _likeliest_heights(boxes: Sequence[Box]) -> list[float]:
    """Of boxes ranked best first."""
    return sorted(list(dict.fromkeys(box.height_mm for box in boxes))[:MOST_HEIGHTS])


def _fits_low(plan: Plan, boxes: Sequence[Box]) -> bool:
    """Whether single bricks explain the picture nearly as well as any heights do.

    Real studs catch the light unevenly, so now and then a low brick fits some great height a little better.
    """
    low = apart(plan, [box for box in boxes if box.height_mm < LOW_MM])
    best_gain = sum(box.gain for box in apart(plan, boxes))
    return len(low) >= LEAST_LOW and sum(box.gain for box in low) >= LOW_SHARE * best_gain


def _joins(box: Box, others: Sequence[Box]) -> bool:
    left, near, right, far = box.bounds_mm
    level = (other.bounds_mm for other in others if other.height_mm == box.height_mm)
    return any(x0 <= right and left <= x1 and y0 <= far and near <= y1 for x0, y0, x1, y1 in level)
