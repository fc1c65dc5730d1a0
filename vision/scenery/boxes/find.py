"""The boxes in one plan, by their studs and by taps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.camera import BRICK_MM, PLATE_MM
from vision.scenery.boxes.evidence import CLUTTER, weigh
from vision.scenery.boxes.layers import Box
from vision.scenery.boxes.search import clear_of, silhouettes
from vision.scenery.boxes.studded import LEAST_LOW, LOW_MM, find_studded
from vision.scenery.boxes.tapped import Sample, find_tapped
from vision.scenery.boxes.tidy import tidied
from vision.scenery.boxes.vehicles import without_vehicles
from vision.scenery.ground import Ground
from vision.scenery.plan import CELL_PX, Map, Plan
from vision.scenery.shapes import SAME_HEIGHT_MM, Prism
from vision.scenery.units import Crowd

LOWEST_MM = 2.5 * PLATE_MM  # rivers, roads and flowers are lower
LEAST_EXPLAINED = 0.65  # of a thing's outline, for it to be made of boxes and no more
LEAST_PLATE_TOP = 0.1  # the gain for a stud of a plate that lies flat: a rock may fit one faintly
LEAST_LOW_SHARE = 0.45  # of all that is not ground, for a table to be one of low bricks
LEAST_FAINT_TOP = 0.03  # the gain for a stud of a top: with less, its outline alone gives a truer height
SAME_PLACE_PX = 2.5  # curled plates and a lens known roughly shift a top this far
HALO = np.ones((7, 7), np.uint8)  # pixels: a box's blurred edge is no second thing
MOST_FAINT = 2  # boxes on one thing: more are chance fits on a castle
SURE_GAIN, SURE_TOP = 8.0, 0.2  # of a box and of each stud on it, to be believed on a castle


@dataclass(frozen=True, eq=False)
class Boxes:
    walls: list[Prism]
    explained: Map  # the pixels that they, and plates lying flat, cover
    flat: Map  # on a table of low bricks, the pixels that have studs all round them

    @property
    def is_low(self) -> bool:
        """Whether this is a table of low bricks."""
        return bool(self.flat.any())


def find_boxes(
    ground: Ground, board: BaseGeometry, crowd: Crowd, samples: Sequence[Sample], tallest_mm: float
) -> Boxes:
    """Plain studs come first, then taps, then faint studs, which may be a smooth wall's edges."""
    plan = ground.plan
    if not ground.studded:
        boxes = find_tapped(plan, board, samples, crowd, None) if samples else []
        return _finished(ground, crowd, boxes, plan.blank() > 0)
    evidence = weigh(ground, board)
    plain, faint = _trusted(ground, crowd, *find_studded(plan, board, evidence, crowd, tallest_mm))
    flat = plan.blank() > 0
    low = [box for box in plain + faint if box.height_mm < LOW_MM]
    if len(low) >= LEAST_LOW and _share_explained(ground, crowd, low) > LEAST_LOW_SHARE:
        plain, faint = (list(_as_bricks(plan, boxes)) for boxes in (plain, faint))
        flat = (
            cv2.dilate((evidence.stud > CLUTTER).view(np.uint8), np.ones((2 * CELL_PX + 1,) * 2, np.uint8))
            > 0
        )
    bare = evidence.ground * ~silhouettes(plan, plain)[0]
    del evidence  # its maps are large, and taps need as many again
    plain = [box for box in plain if not any(_overrules(plan, sample, box) for sample in samples)]
    behind = replace(crowd, hidden=crowd.hidden | silhouettes(plan, plain)[0])
    tapped = find_tapped(plan, board, samples, behind, bare) if samples else []
    return _finished(ground, crowd, tapped + plain + clear_of(plan, faint, tapped), flat)


def _finished(ground: Ground, crowd: Crowd, boxes: Sequence[Box], flat: Map) -> Boxes:
    plan = ground.plan
    walls = [box for box in boxes if box.height_mm > LOWEST_MM or box.tapped]
    prisms = without_vehicles(plan, list(tidied(plan, walls, crowd.hidden, ground.studded)), crowd)
    standing = shapely.union_all([prism.shape for prism in prisms])
    kept = [
        box for box in walls if standing.intersects(shapely.Polygon(box.corners_mm).centroid) or crowd.missing
    ]
    plates = [box for box in boxes if box not in walls and box.top_gain > LEAST_PLATE_TOP]
    return Boxes(prisms, _covered(plan, kept + plates), flat)


def _covered(plan: Plan, boxes: Sequence[Box]) -> Map:
    return cv2.dilate(silhouettes(plan, boxes)[0].view(np.uint8), HALO) > 0


def _shown(ground: Ground, crowd: Crowd) -> Map:
    """The pixels on the board that are neither ground nor units."""
    things = cv2.resize(ground.bare * ground.on_board, None, fx=2, fy=2) < 0
    shown: Map = things & ~crowd.perhaps_hidden()
    return shown


def _share_explained(ground: Ground, crowd: Crowd, boxes: Sequence[Box]) -> float:
    shown = _shown(ground, crowd)
    return float((_covered(ground.plan, boxes) & shown).sum() / max(shown.sum(), 1))


def _as_bricks(plan: Plan, boxes: Sequence[Box]) -> Iterator[Box]:
    """Among low bricks, a box is one too unless the picture can tell otherwise."""
    for box in boxes:
        apart = plan.pixels(box.corners_mm, box.height_mm) - plan.pixels(box.corners_mm, BRICK_MM)
        if np.linalg.norm(apart, axis=1).mean() < SAME_PLACE_PX:
            yield replace(box, height_mm=BRICK_MM)
        elif box.height_mm < LOW_MM or box.gain > 2 * SURE_GAIN:
            yield box


def _trusted(ground: Ground, crowd: Crowd, plain: list[Box], faint: list[Box]) -> tuple[list[Box], list[Box]]:
    """Some box fits somewhere on any castle. On a thing that boxes do not explain, only the surest count."""
    plan = ground.plan
    shown, covered = _shown(ground, crowd), _covered(plan, plain + faint)
    count, things = cv2.connectedComponents(shown.view(np.uint8))
    areas = np.bincount(things[shown], minlength=count)
    explained = np.bincount(things[shown], covered[shown], count) / np.maximum(areas, 1)
    on = {}
    for box in plain + faint:
        part, window = plan.around(plan.outline(box.corners_mm, 0, box.height_mm))
        under = things[window][silhouettes(part, [box])[0]]
        on[box] = np.bincount(under[under > 0], minlength=1).argmax()
    doubtful = np.bincount([on[box] for box in faint], minlength=count)
    boxy = (explained >= LEAST_EXPLAINED) & (doubtful <= MOST_FAINT)
    boxy[0] = True
    sure = [box for box in plain if box.gain > SURE_GAIN and box.top_gain > SURE_TOP]
    return [box for box in plain if boxy[on[box]] or box in sure], [
        box for box in faint if boxy[on[box]] and box.top_gain > LEAST_FAINT_TOP
    ]


def _overrules(plan: Plan, sample: Sample, box: Box) -> bool:
    """A player who taps a wall and gives another height knows better than we do."""
    top = shapely.Polygon(plan.pixels(box.corners_mm, box.height_mm))
    differs = abs(box.height_mm - sample.height_mm) > SAME_HEIGHT_MM
    return differs and top.contains(shapely.Point(plan.pixels(sample.spot_mm)))
