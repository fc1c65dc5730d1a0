"""Which parts of the picture are busy, and which have changed and come to rest."""

from __future__ import annotations

from collections.abc import Iterable

import cv2
import numpy as np

from calibration.camera import Floats
from vision.tracking.hands import HandFinder
from vision.tracking.thumbnail import Map, Thumbnail, ThumbnailGrid, area_mm2, grow

REST_S = 0.12  # just over one look, so that a move is reported promptly
STEADIEST_HAND_S = 4.0  # a piece that keeps still for longer is beside the hand or in its shadow, not in it
GRIP_MM = 20.0  # a hand that stirred this near a piece may be holding it
MARGIN_MM = 8.0  # round motion and hands, for their blurred edges
PIECE_MARGIN_MM, PIECE_MEMORY_S = 10.0, 2.0  # a piece explains change this near, and this long after it left
LEAST_ON_BOARD_MM2 = 500.0  # a fingertip or two
FRINGE_MM = 3.0  # round a change, too faint to count, and learnt with it


class Activity:
    def __init__(
        self, grid: ThumbnailGrid, thumbnail: Thumbnail, t_s: float, earlier: Thumbnail | None = None
    ) -> None:
        self.grid, self.thumbnail = grid, thumbnail
        self.still_s: Map = np.full(grid.shape, REST_S, np.float32)  # how long each pixel has not moved
        self._piece_ago_s: Map = np.full(grid.shape, np.inf, np.float32)
        self.hands: Map = np.zeros(grid.shape, np.uint8)
        self.restless: Map = self.hands  # what has just moved, and all of each hand that has
        self.busy = self.hands  # round motion, and where a hand may be holding a piece
        self._t_s = t_s
        self.motions = 0  # how many looks have shown any
        self._clear_at_motions: int | None = None
        # Each pixel as it was when it last moved, so that slow sliding adds up to motion.
        self._anchor = thumbnail.detail.copy()
        self._finder = HandFinder(grid, thumbnail, earlier)

    @property
    def hand_on_board(self) -> bool:
        return area_mm2(self.hands & self.grid.board) > LEAST_ON_BOARD_MM2

    @property
    def is_idle(self) -> bool:
        """Nothing is busy, and nothing has moved since that was found."""
        return not cv2.hasNonZero(self.busy) and not cv2.hasNonZero(self.stirring(REST_S))

    @property
    def hand_outlines_px(self) -> list[Floats]:
        hands = grow(self.hands, MARGIN_MM)
        contours, _ = cv2.findContours(hands, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        return [(contour.reshape(-1, 2).astype(float) + 0.5) * self.grid.scale for contour in contours]

    def watch(self, thumbnail: Thumbnail, t_s: float) -> None:
        moving = thumbnail.differs_from(self._anchor)
        self.still_s += t_s - self._t_s
        self._piece_ago_s += t_s - self._t_s
        if cv2.hasNonZero(moving):
            cv2.copyTo(thumbnail.detail, cv2.dilate(moving, np.ones((3, 3), np.uint8)), self._anchor)
            self.still_s[moving > 0] = 0
            self.motions += 1
        self.thumbnail, self._t_s = thumbnail, t_s

    def note_pieces(self, outlines_px: Iterable[Floats]) -> None:
        self._piece_ago_s[self.grid.paint(outlines_px) > 0] = 0

    def find_hands(self) -> None:
        if self.motions == self._clear_at_motions:
            return
        pieces = self.near_pieces(PIECE_MEMORY_S, PIECE_MARGIN_MM)
        found = self._finder.find(self.thumbnail, self.still_s, pieces, self.hands, self._t_s)
        stirring = self.stirring(REST_S)
        self.hands, self.restless = np.zeros_like(self.hands), stirring.copy()
        for hand, kept_still_s in found:
            self.hands |= hand
            if kept_still_s < REST_S:
                self.restless |= hand
        if found:  # which may be holding a piece
            stirring |= self.hands & grow(self.stirring(STEADIEST_HAND_S), GRIP_MM)
        self.busy = grow(stirring, MARGIN_MM)
        self._finder.learn(self.thumbnail, 1 - (self.busy | grow(self.hands, MARGIN_MM)), self._t_s)
        if not cv2.hasNonZero(self.busy) and self._finder.is_settled:
            self._clear_at_motions = self.motions  # no hand can come without moving

    def stirring(self, within_s: float) -> Map:
        mask: Map = (self.still_s < within_s).view(np.uint8)
        return mask

    def near_pieces(self, within_s: float, by_mm: float) -> Map:
        """Round where pieces are, and lately were."""
        return grow((self._piece_ago_s < within_s).view(np.uint8), by_mm)

    def is_calm(self, outline_px: Floats) -> bool:
        """Whether nothing has just moved in or beside an outline, and no hand is there."""
        return not (cv2.hasNonZero(self.busy) and cv2.hasNonZero(self.grid.paint([outline_px]) & self.busy))


class Changes:
    """Gives each change once, when it has settled."""

    def __init__(self, thumbnail: Thumbnail, least_difference: float) -> None:
        self._known, self._least = thumbnail.detail.copy(), least_difference
        self._clear_at_motions: int | None = None

    def pending(self, activity: Activity) -> Map:
        if activity.motions == self._clear_at_motions:  # nothing was pending, and nothing has moved since
            return np.zeros(activity.grid.shape, np.uint8)
        pending = activity.thumbnail.differs_from(self._known, self._least)
        if not cv2.hasNonZero(pending):
            self._clear_at_motions = activity.motions
        return pending

    def take(self, activity: Activity, unsettled: Map, pending: Map | None = None) -> Map:
        changed: Map = (self.pending(activity) if pending is None else pending) & (1 - unsettled)
        if changed.any():
            cv2.copyTo(activity.thumbnail.detail, grow(changed, FRINGE_MM) & (1 - unsettled), self._known)
        return changed
