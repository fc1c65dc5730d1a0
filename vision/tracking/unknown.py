"""Keeps the list of badges that are in no roster."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from calibration.result import Calibration
from vision.codes import turns
from vision.things import UnknownBadge
from vision.tracking.activity import Activity
from vision.tracking.outline import SQUARE, turn_deg
from vision.tracking.thumbnail import Box

SAME_PLACE_STUDS = 0.5  # readings of a still badge differ by far less
SAME_HEADING_DEG = 15.0  # likewise


def revised_unknown(
    known: Sequence[UnknownBadge],
    read: Sequence[UnknownBadge],
    box: Box | None,
    calibration: Calibration,
    activity: Activity,
) -> tuple[UnknownBadge, ...]:
    """After a look in `box`, where something changed, or at the whole frame, where a miss proves nothing."""
    stud_px = calibration.stud_px

    def at_rest(stranger: UnknownBadge) -> bool:
        return activity.is_calm(np.array(stranger.pixel) + SQUARE * stud_px)

    def has_left(stranger: UnknownBadge) -> bool:
        if any(_same(stranger, other, stud_px) for other in read) or not at_rest(stranger):
            return False
        x, y = stranger.pixel
        looked_for = box is not None and box[0] <= x < box[2] and box[1] <= y < box[3]
        return looked_for or any(math.dist(stranger.pixel, other.pixel) < stud_px for other in read)

    kept = [stranger for stranger in known if not has_left(stranger)]
    new = [each for each in read if at_rest(each) and not any(_same(each, old, stud_px) for old in kept)]
    return (*kept, *new)


def _same(one: UnknownBadge, other: UnknownBadge, stud_px: float) -> bool:
    if math.dist(one.pixel, other.pixel) > SAME_PLACE_STUDS * stud_px or other.code not in turns(one.code):
        return False
    return one.code != other.code or abs(turn_deg(one.heading_deg, other.heading_deg)) < SAME_HEADING_DEG
