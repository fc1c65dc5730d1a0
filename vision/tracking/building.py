"""Notices walls being rebuilt: changes that no piece or hand explains."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from calibration.camera import Image
from calibration.result import Calibration
from vision.things import Piece, Sighting, Wall, WallTap
from vision.tracking.activity import Activity, Changes
from vision.tracking.portrait import Shot
from vision.tracking.thumbnail import LEAST_DIFFERENCE, Box, Grid, Thumbnail, grow
from vision.walls import changed, find_walls, patched

SETTLE_S = 1.2
CHECK_EVERY_S = 0.3
MARGIN_MM = 16.0
PIECE_MEMORY_S = 5.0
LEAST_CHANGE_MM2 = 120.0
TALL_WALL_MM = 100.0


class Building:
    def __init__(self, before: Image, grid: Grid, walls: Sequence[Wall], taps: Sequence[WallTap]) -> None:
        self.walls = tuple(walls)  # with what has been offered and not yet answered
        self.before = before.copy()  # the last frame in which all had settled
        self._before_is_old = False
        self._taps = taps
        self._changes = Changes(Thumbnail(before, grid), LEAST_DIFFERENCE)
        self._checked_s = -np.inf

    def offer(
        self, shot: Shot, activity: Activity, pieces: Sequence[Piece], units: Sequence[Sighting], t_s: float
    ) -> tuple[Wall, ...] | None:
        if t_s - self._checked_s < CHECK_EVERY_S:
            return None
        self._checked_s, grid, known = t_s, activity.grid, self.walls
        unsettled = grow(activity.stirring(SETTLE_S) | activity.hands, MARGIN_MM)
        explained = activity.near_pieces(PIECE_MEMORY_S, MARGIN_MM)
        change = self._changes.take(activity, unsettled)
        for box in grid.boxes(
            change & (1 - explained) & grow(grid.board, MARGIN_MM), MARGIN_MM, LEAST_CHANGE_MM2
        ):
            self._examine(shot, box, pieces, units)
        self._before_is_old |= bool(change.any())
        if self._before_is_old and not (unsettled & grid.board).any():
            self.before, self._before_is_old = shot.image.copy(), False
        return None if self.walls is known else self.walls

    def _examine(self, shot: Shot, box: Box, pieces: Sequence[Piece], units: Sequence[Sighting]) -> None:
        region = _ground_under(box, shot.calibration)
        fresh = find_walls(shot.image, shot.calibration, self._taps, pieces, units, region)
        if not changed(self.walls, fresh, region):
            return
        # Players correct walls. Where we would have said the same before, the difference is their correction.
        if changed(
            find_walls(self.before, shot.calibration, self._taps, pieces, units, region), fresh, region
        ):
            self.walls = patched(self.walls, fresh, region)


def _ground_under(box: Box, calibration: Calibration) -> tuple[float, float, float, float]:
    corners = [(x, y) for x in box[::2] for y in box[1::2]]
    spots = np.vstack([calibration.camera.table_from_pixel(corners, z_mm) for z_mm in (0.0, TALL_WALL_MM)])
    (left, near), (right, far) = spots.min(axis=0).tolist(), spots.max(axis=0).tolist()
    return left, near, right, far
