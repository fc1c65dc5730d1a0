"""Which parts of the picture are busy, and which have changed and come to rest."""

from __future__ import annotations

from collections.abc import Iterable

import cv2
import numpy as np

from calibration.camera import Floats
from vision.tracking.hands import Hands
from vision.tracking.thumbnail import Grid, Map, Thumbnail

REST_S = 0.19
MARGIN_MM = 6.0
PIECE_MARGIN_MM = 10.0
LEAST_ON_BOARD_MM2 = 500.0


class Activity:
    def __init__(
        self, grid: Grid, thumbnail: Thumbnail, t_s: float, earlier: Thumbnail | None = None
    ) -> None:
        self.grid, self.thumbnail = grid, thumbnail
        self.still_s: Map = np.full(grid.shape, REST_S, np.float32)  # how long each pixel has not moved
        self.piece_ago_s: Map = np.full(grid.shape, np.inf, np.float32)
        self.hands: Map = np.zeros(grid.shape, np.uint8)
        self._busy = self.hands
        self._t_s = t_s
        # Each pixel as it was when it last moved, so that slow sliding adds up to motion.
        self._anchor = thumbnail.detail.copy()
        self._finder = Hands(grid, thumbnail, earlier)

    @property
    def hand_on_board(self) -> bool:
        over_mm2 = np.count_nonzero(self.hands & self.grid.board) * self.grid.pixel_mm**2
        return bool(over_mm2 > LEAST_ON_BOARD_MM2)

    def watch(self, thumbnail: Thumbnail, t_s: float) -> None:
        moving = thumbnail.differs_from(self._anchor)
        cv2.copyTo(thumbnail.detail, cv2.dilate(moving, np.ones((3, 3), np.uint8)), self._anchor)
        self.still_s += t_s - self._t_s
        self.piece_ago_s += t_s - self._t_s
        self.still_s[moving > 0] = 0
        self.thumbnail, self._t_s = thumbnail, t_s

    def find_hands(self, outlines_px: Iterable[Floats]) -> None:
        pieces = self.grid.grow(self.grid.paint(outlines_px), PIECE_MARGIN_MM)
        self.piece_ago_s[pieces > 0] = 0
        self.hands = self._finder.find(self.thumbnail, self.still_s, pieces)
        self._busy = self.grid.grow(self.stirring(REST_S) | self.hands, MARGIN_MM)
        self._finder.learn(self.thumbnail, 1 - self._busy)

    def stirring(self, within_s: float) -> Map:
        mask: Map = (self.still_s < within_s).view(np.uint8)
        return mask

    def is_calm(self, outline_px: Floats) -> bool:
        """Whether nothing has just moved in or beside a convex outline, and no hand is there."""
        corners = np.round(outline_px / self.grid.scale).astype(np.int32)
        left, top = np.maximum(corners.min(axis=0), 0)
        right, bottom = np.maximum(corners.max(axis=0) + 1, 0)
        busy = self._busy[top:bottom, left:right]
        if not busy.any():
            return True
        inside = cv2.fillConvexPoly(np.zeros_like(busy), (corners - (left, top)).astype(np.int32), 1)
        return not (inside & busy).any()


class Changes:
    """Gives each change once, when it has settled."""

    def __init__(self, thumbnail: Thumbnail) -> None:
        self._known = thumbnail.detail.copy()

    def take(self, activity: Activity, unsettled: Map) -> Map:
        changed: Map = activity.thumbnail.differs_from(self._known) & (1 - unsettled)
        if changed.any():
            cv2.copyTo(
                activity.thumbnail.detail, activity.grid.grow(changed, 3) & (1 - unsettled), self._known
            )
        return changed
