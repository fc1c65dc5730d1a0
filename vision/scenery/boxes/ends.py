"""Trims the ends of walls, which the search likes to stretch across doorways."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration.camera import STUD_MM
from vision.scenery.boxes.evidence import FAINT_STUD, BoxEvidence
from vision.scenery.boxes.layers import PLATFORM_STUDS, Box
from vision.scenery.boxes.search import on_top
from vision.scenery.plan import Map, Plan

# A row's likeness to studs, as shares of the wall's usual:
NO_STUD, POOR_STUD, GOOD_STUD = 0.4, 0.6, 0.7
# Changes of log colour along a top:
SLIGHT_CHANGE, CLEAR_CHANGE = 0.2, 0.3
DOORWAY_ROWS = (3, 2)  # that a doorpost's end face may pass for, the longest first
FEWEST_LEFT = 3  # rows of wall
TOUCH_STUDS = 0.6  # from a stud's middle to a box: just over the half stud at which they touch


def trimmed(plan: Plan, evidence: BoxEvidence, hidden: Map, box: Box, found: Sequence[Box]) -> Box:
    """A wall without the ends that only a figure, or the face of the next doorpost, suggests."""
    spots = box.stud_spots()
    axis = int(spots.shape[1] > spots.shape[0])
    if spots.shape[1 - axis] >= PLATFORM_STUDS:
        return box
    rows = np.moveaxis(spots, axis, 0)
    stud = on_top(plan, evidence.stud, box).mean(1 - axis)
    colour = on_top(plan, evidence.colour, box).mean(1 - axis)
    in_view = on_top(plan, hidden.view(np.uint8), box).max(1 - axis) == 0
    kept = _shown(stud, colour, in_view)
    if not kept.any():
        return box
    others = [other for other in found if other is not box]
    kept |= _beside(rows, others)
    for end in (np.s_[:], np.s_[::-1]):
        kept[end][: _false_rows(stud[end], colour[end], in_view[end])] = False
    # A tower hides and shades the wall that runs up to it.
    kept |= _beside(rows, [other for other in others if other.height_mm > box.height_mm])
    if not kept.any():
        return box
    left = rows[kept].reshape(-1, 2)
    corners = np.clip(box.corners_mm, left.min(0) - STUD_MM / 2, left.max(0) + STUD_MM / 2)
    return replace(box, corners_mm=corners)


def _shown(stud: Map, colour: Map, in_view: Map) -> Map:
    """The rows that the picture itself vouches for."""
    usual = np.median(stud)
    shown = in_view.copy()
    shown[[0, -1]] &= stud[[0, -1]] > NO_STUD * usual
    if not shown.any():
        return shown
    # Where the wall is in front of a figure, its studs and its colour carry on.
    for inner, step in zip(np.flatnonzero(shown)[[0, -1]], (-1, 1), strict=True):
        alike = (stud > GOOD_STUD * usual) & (abs(colour - colour[inner]).max(1) < CLEAR_CHANGE)
        row = inner + step
        while 0 <= row < len(stud) and alike[row]:
            shown[row] = True
            row += step
    return shown


def _false_rows(stud: Map, colour: Map, in_view: Map) -> int:
    """How many of the first rows have neither the wall's studs nor its colour.

    Seen along the wall, the end face of one doorpost fills the doorway, so no ground shows there.
    """
    usual = np.median(stud)
    if usual < FAINT_STUD:
        return 0
    for count in DOORWAY_ROWS:
        if len(stud) < count + FEWEST_LEFT or not in_view[:count].any():
            continue
        poor = stud[:count].min() < NO_STUD * usual and stud[:count].mean() < POOR_STUD * usual
        other_colour = abs(colour[:count] - colour[count]).max(1).min() > SLIGHT_CHANGE
        if poor and other_colour and stud[count - 1] < POOR_STUD * usual < stud[count]:
            return count
    return 0


def _beside(rows: Map, boxes: Sequence[Box]) -> Map:
    """The rows of studs that touch one of the boxes."""
    lows, highs = np.reshape([box.bounds_mm for box in boxes], (-1, 2, 1, 1, 2)).swapaxes(0, 1)
    apart_mm = np.linalg.norm(rows - np.clip(rows, lows, highs), axis=-1)
    return np.asarray((apart_mm <= TOUCH_STUDS * STUD_MM).any((0, 2)))
