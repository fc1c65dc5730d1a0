"""Notices dice that have just come to rest."""

from __future__ import annotations

import numpy as np

from vision.dice import DIE_MM, Die, Throws, find_dice
from vision.tracking.activity import Activity, Changes
from vision.tracking.appearance import Picture
from vision.tracking.thumbnail import Thumbnail, grow

SETTLE_S = 0.3  # a die that is still spinning on a corner stirs more often than this
CHECK_EVERY_S = 0.15  # half of SETTLE_S
DIE_DIFFERENCE = 0.1  # a white die on a white plate differs by its pips and its shadow
LEAST_CHANGE_MM2 = 48.0  # a third of the smallest die's face
MARGIN_MM = 8.0  # round a change, for the parts of a die that match the ground
PIECE_MEMORY_S, PIECE_MM = 2.0, 4.0  # a die that lands against a piece sticks out further


class DiceWatch:
    """Reads dice only where the picture has changed and settled."""

    def __init__(self, thumbnail: Thumbnail) -> None:
        self._changes = Changes(thumbnail, DIE_DIFFERENCE)
        self._checked_s = -np.inf

    def thrown(self, picture: Picture, activity: Activity, throws: Throws, t_s: float) -> tuple[Die, ...]:
        if t_s - self._checked_s < CHECK_EVERY_S:
            return ()
        self._checked_s, grid, camera = t_s, activity.grid, picture.calibration.camera
        unsettled = grow(activity.stirring(SETTLE_S) | activity.hands, MARGIN_MM)
        change = self._changes.take(activity, unsettled)
        if not change.any():
            return ()
        boxes = grid.boxes(
            change & (1 - activity.near_pieces(PIECE_MEMORY_S, PIECE_MM)), MARGIN_MM, LEAST_CHANGE_MM2
        )
        thrown: list[Die] = []
        for box in boxes:
            arrived: list[Die] = []
            lying: list[Die] = []
            for die in find_dice(picture.image, picture.calibration, box):
                spot = grid.paint([camera.pixel_from_table([(die.x_mm, die.y_mm, DIE_MM)])])
                if not (spot & unsettled).any():
                    (arrived if (grow(spot, MARGIN_MM) & change).any() else lying).append(die)
            throws.among(lying)
            thrown += throws.among(arrived)
        return tuple(thrown)
