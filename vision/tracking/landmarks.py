"""Notices that the camera or the board has moved, from corners of things on the board."""

from __future__ import annotations

from statistics import median

import cv2
import numpy as np

from vision.tracking.thumbnail import PIXEL_MM, Map, Thumbnail, ThumbnailGrid, grow

MOST_CORNERS = 60  # enough for a median while an arm hides half
APART_MM = 30.0  # so that they spread over the board
PATCH_PX = 13  # that is followed round each corner: about 50 mm
STUD_BLUR_MM = 10 / 3  # wipes them out: studs look the same after a bump of one stud
SLIPPED_MM = 0.7  # the corners' median shift
LEAST_FOUND = 0.25  # a share of the corners; hands hide many
WORN_BELOW = 0.6  # the share still found, under which new corners are chosen
BESIDE_BOARD_MM = 8.0  # the board's own corners count too
WEAKEST_CORNER_SHARE = 0.02  # of the strongest; a bare board has few bold ones
MOST_ERROR_SHARE = 0.6  # of a corner's contrast; with more, something else is there now
LEVELS_PER_LOG = 200  # optical flow needs bytes
CORNER_PX = 5  # 20 mm: the corners of walls and pieces, and not of studs


class BumpDetector:
    def __init__(self, grid: ThumbnailGrid, thumbnail: Thumbnail) -> None:
        self._grid = grid
        self._picture = self._smooth(thumbnail)
        apart_px, near_board = APART_MM / PIXEL_MM, grow(grid.board, BESIDE_BOARD_MM)
        corners = cv2.goodFeaturesToTrack(
            self._picture, MOST_CORNERS, WEAKEST_CORNER_SHARE, apart_px, mask=near_board, blockSize=CORNER_PX
        )
        self._corners = np.zeros((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)
        self._columns, self._rows = self._corners.astype(int).T
        contrast = cv2.blur(np.abs(self._picture.astype(np.float32) - 128), (PATCH_PX, PATCH_PX))
        self._contrast = contrast[self._rows, self._columns]
        self.worn = False  # so many have gone with moved pieces that new ones should be chosen

    def in_place(self, thumbnail: Thumbnail) -> bool:
        if not len(self._corners):
            return True
        now, tracked, error = cv2.calcOpticalFlowPyrLK(
            self._picture,
            self._smooth(thumbnail),
            self._corners,
            self._corners.copy(),
            winSize=(PATCH_PX, PATCH_PX),
            maxLevel=0,
        )
        found = (tracked.ravel() > 0) & (error.ravel() < MOST_ERROR_SHARE * self._contrast)
        shifts_mm = np.linalg.norm(now.reshape(-1, 2) - self._corners, axis=1) * PIXEL_MM
        found_share = np.count_nonzero(found) / len(found)
        self.worn = bool(found_share < WORN_BELOW)
        return bool(found_share >= LEAST_FOUND and median(shifts_mm[found].tolist()) < SLIPPED_MM)

    def _smooth(self, thumbnail: Thumbnail) -> Map:
        smooth = cv2.GaussianBlur(thumbnail.grey_detail, (0, 0), STUD_BLUR_MM / PIXEL_MM)
        return np.clip(smooth * LEVELS_PER_LOG + 128, 0, 255).astype(np.uint8)
