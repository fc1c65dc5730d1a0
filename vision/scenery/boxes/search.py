"""Searches the layers for the upright boxes that explain a plan best."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from calibration.camera import STUD_MM
from vision.scenery.boxes.layers import JOIN_GAIN, Box, BoxClues, BoxGrid, Layer, Span, layers
from vision.scenery.plan import CELL_PX, Map, Plan, corners_of, paint

GAP_COST = 0.4  # what cutting a box in two must gain, for each stud of the cut
# Searches start from these sizes: short walls either way, a platform, and long walls with faint studs.
SEED_STUDS = ((4, 1), (1, 4), (3, 2), (2, 3), (4, 4), (9, 2), (2, 9))
LEAST_SEED_TOP = 0.1  # the mean gain for a stud of its top
MOST_RIVALS, RIVALS_MM = 5, 40.0  # so many heights are tried in a square of the plan this wide
TOUCH_PX2 = 10.0  # silhouettes that share less than this only touch
MOST_GROWTHS = 6  # rounds of moving a box's sides, in case they never settle
MOST_OVERLAP = 0.25  # of a box's outline: with more under other boxes, it explains the same thing


def candidates(
    plan: Plan, grid: BoxGrid, clues: BoxClues, heights_mm: Sequence[float], least: float
) -> list[Box]:
    """The boxes that gain at least `least` and that no move of one side improves."""
    stud = round(STUD_MM / grid.step_mm)
    boxes = []
    for layer, seeds in _best_seeds(
        plan, grid, list(layers(plan, grid, clues, heights_mm)), least / 2
    ).items():
        spans: set[Span] = set()
        covered = np.zeros(grid.shape, bool)
        for x0, y0, x1, y1 in seeds:
            if not covered[y0:y1, x0:x1].all():
                x0, y0, x1, y1 = span = _grown(layer, (x0, y0, x1, y1), max(1, stud * 3 // 4))
                covered[y0:y1, x0:x1] = True
                spans.update(_pieces(layer, span, stud))
        for span in sorted(spans):
            # Meeting a wall end on is likely. Running along it only thickens it.
            gain = layer.gain(span) - JOIN_GAIN * max(layer.contact(span) / stud - 2, 0)
            if gain >= least:
                boxes.append(Box(grid.spots(corners_of(span)), layer.height_mm, gain, layer.top_gain(span)))
    return boxes


def _best_seeds(plan: Plan, grid: BoxGrid, levels: Sequence[Layer], least: float) -> dict[Layer, list[Span]]:
    """Each layer's seeds, best first. On a castle they fit at every height, so only the best few are kept."""
    seeds = [(gain, layer, span) for layer in levels for gain, span in _seeds(layer, least)]
    kept: dict[Layer, list[Span]] = {layer: [] for layer in levels}
    if not seeds:
        return kept
    middles = grid.spots(np.reshape([span for _, _, span in seeds], (-1, 2, 2)).mean(1)) - plan.lens_mm[:2]
    places = (middles * [[plan.swell(layer.height_mm)] for _, layer, _ in seeds] // RIVALS_MM).tolist()
    rivals: defaultdict[tuple[float, ...], set[Layer]] = defaultdict(set)
    for index in np.argsort([-gain for gain, _, _ in seeds], kind="stable").tolist():
        _, layer, span = seeds[index]
        there = rivals[tuple(places[index])]
        if layer in there or len(there) < MOST_RIVALS:
            there.add(layer)
            kept[layer].append(span)
    return kept


def _seeds(layer: Layer, least: float) -> list[tuple[float, Span]]:
    """Small rectangles that gain more than their neighbours do, with their gains."""
    stud = layer.stud
    rows, columns = layer.total.shape
    near = np.ones((4 * stud + 1, 4 * stud + 1), np.uint8)
    found: list[tuple[float, Span]] = []
    for wide, deep in np.multiply(SEED_STUDS, stud).tolist():
        if wide >= columns or deep >= rows:
            continue
        gains, tops = layer.gains(wide, deep), layer.top_gains(wide, deep)
        if wide == deep:  # inside a platform no outline shows
            gains = np.maximum(gains, tops)
        gains[tops < LEAST_SEED_TOP * wide * deep / stud**2] = 0  # the sides of a large thing fit anything
        for index in np.flatnonzero(gains >= np.maximum(cv2.dilate(gains, near), least)).tolist():
            y, x = divmod(index, gains.shape[1])
            found.append((gains[y, x], (x, y, x + wide, y + deep)))
    return found


def _grown(layer: Layer, seed: Span, thinnest: int) -> Span:
    """Moves one side at a time to its best place, until none moves."""
    span = list(seed)
    for _ in range(MOST_GROWTHS):
        before = span.copy()
        for axis in (0, 1) if seed[2] - seed[0] >= seed[3] - seed[1] else (1, 0):
            starts, stops = layer.ends(span, axis)
            span[axis] = int(starts[: span[axis + 2] - thinnest + 1].argmax())
            span[axis + 2] = int(stops[span[axis] + thinnest :].argmax()) + span[axis] + thinnest
        if span == before:
            break
    return span[0], span[1], span[2], span[3]


def _pieces(layer: Layer, span: Span, stud: int) -> Iterator[Span]:
    """The span, cut wherever a gap such as a doorway explains the picture better."""
    gap = 2 * stud
    for axis in (0, 1):
        first, last = span[axis] + stud, span[axis + 2]
        if last - first <= gap:
            continue
        starts, stops = (gains[first:last] for gains in layer.ends(span, axis))
        gains = np.maximum.accumulate(stops)[:-gap] + starts[gap:]
        if gains.max() > GAP_COST * (span[3 - axis] - span[1 - axis]) / stud:
            start = int(gains.argmax()) + gap
            before, after = list(span), list(span)
            before[axis + 2], after[axis] = first + int(stops[: start - gap + 1].argmax()), first + start
            for x0, y0, x1, y1 in (before, after):
                yield from _pieces(layer, (x0, y0, x1, y1), stud)
            return
    yield span


def apart(plan: Plan, boxes: Sequence[Box]) -> list[Box]:
    """Of boxes ranked best first, those whose gains no better one can change."""
    chosen: list[Box] = []
    taken: list[Map] = []
    waiting: list[Map] = []
    for box in boxes:
        outline = _silhouette(plan, box)
        shared, half = _overlap(outline, taken), cv2.contourArea(outline) / 2
        if shared > half or _overlap(outline, waiting) > half / 2:
            continue
        if shared < TOUCH_PX2:
            chosen.append(box)
            taken.append(outline)
        else:  # perhaps the other arm of a corner: keep its place from worse readings of it
            waiting.append(outline)
    return chosen


def clear_of(plan: Plan, boxes: Sequence[Box], others: Sequence[Box]) -> list[Box]:
    """The boxes that explain a different part of the plan from the others."""
    taken = [_silhouette(plan, other) for other in others]
    outlines = [_silhouette(plan, box) for box in boxes]
    return [
        box
        for box, own in zip(boxes, outlines, strict=True)
        if _overlap(own, taken) < cv2.contourArea(own) * MOST_OVERLAP
    ]


def _silhouette(plan: Plan, box: Box) -> Map:
    return plan.outline(box.corners_mm, 0, box.height_mm).astype(np.float32)


def _overlap(outline: Map, others: Sequence[Map]) -> float:
    return sum(cv2.intersectConvexConvex(outline, other)[0] for other in others)


def on_top(plan: Plan, values: Map, box: Box) -> Map:
    """A map's values at the studs of a box's top."""
    x0, y0, x1, y1 = box.bounds_mm
    pitch, (x, y) = CELL_PX * plan.swell(box.height_mm), plan.origin_at(box.height_mm)
    studs = (round((x1 - x0) / STUD_MM), round((y1 - y0) / STUD_MM))
    x, y = (start + pitch * (at_mm / STUD_MM + 0.5) for start, at_mm in ((x, x0), (y, y0)))
    to_plan = np.array([[pitch, 0, x], [0, pitch, y]])
    return cv2.warpAffine(values, to_plan, studs, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def silhouettes(plan: Plan, boxes: Sequence[Box]) -> tuple[Map, Map]:
    """The pixels that the boxes cover, and those that their tops do."""
    whole, tops = plan.blank(), plan.blank()
    for box in boxes:
        paint(whole, plan.outline(box.corners_mm, 0, box.height_mm))
        paint(tops, plan.pixels(box.corners_mm, box.height_mm))
    return whole > 0, tops > 0
