"""Finds arms by what they are, large things that reach in over the board's edge, and not by skin colour."""

from __future__ import annotations

import cv2
import numpy as np

from vision.tracking.thumbnail import Grid, Map, Thumbnail, largest_channel

LEAST_HAND_MM2 = 3000.0
FINGER_MM = 9.0
OTHER_HUE = 0.09  # between one colour channel's logarithm and the mean of the three
DARKER_THAN_SHADOW = -0.6
BRIGHTER = 0.2
TEXTURE_MM = 24.0
SAME_TEXTURE = 0.6
LIFELESS_S = 5.0  # what lies quite still for this long is a book or a phone
LESS_MEAN = np.eye(3, dtype=np.float32) - 1 / 3


class Hands:
    def __init__(self, grid: Grid, thumbnail: Thumbnail, earlier: Thumbnail | None = None) -> None:
        self._grid = grid
        self._clear = thumbnail.colour.copy()  # the table with no hand on it
        self._clear_detail = thumbnail.grey_detail.copy()
        # What lay under the last lifeless thing, so that its going is not taken for a hand.
        self._behind = earlier.colour if earlier else None
        self._rim = grid.grow(1 - grid.board, 4.0)
        self._rim[[0, -1]] = self._rim[:, [0, -1]] = 1
        self._nothing = np.zeros(grid.shape, np.uint8)

    def find(self, thumbnail: Thumbnail, still_s: Map, pieces: Map) -> Map:
        """`pieces` masks what a moved vehicle explains."""
        covered = self._covered(thumbnail)
        if not self._is_large(covered):
            return self._nothing
        hands = self._nothing.copy()
        count, labels, stats, _ = cv2.connectedComponentsWithStats(covered)
        for label in range(1, count):
            if stats[label, cv2.CC_STAT_AREA] * self._grid.pixel_mm**2 < LEAST_HAND_MM2:
                continue
            blob = labels == label
            unexplained = blob & (pieces == 0)
            if not (self._is_large(unexplained) and self._rim[unexplained].any()):
                continue
            if np.quantile(still_s[blob], 0.02) < LIFELESS_S:
                hands[blob] = 1
            else:
                self._behind = self._clear.copy()
        return hands

    def learn(self, thumbnail: Thumbnail, calm: Map) -> None:
        cv2.copyTo(thumbnail.colour, calm, self._clear)
        cv2.copyTo(thumbnail.grey_detail, calm, self._clear_detail)

    def _covered(self, thumbnail: Thumbnail) -> Map:
        self._clear = _exposed_like(self._clear, thumbnail.colour)
        covered = _other_stuff(thumbnail.colour, self._clear)
        if not self._is_large(covered):
            return self._nothing
        if self._behind is not None:
            covered &= _other_stuff(thumbnail.colour, _exposed_like(self._behind, thumbnail.colour))
        covered &= ~self._shows_through(thumbnail)
        finger = np.ones(self._grid.window(FINGER_MM), np.uint8)
        return cv2.morphologyEx(covered.view(np.uint8), cv2.MORPH_OPEN, finger)

    def _shows_through(self, thumbnail: Thumbnail) -> Map:
        """Coloured light and deep shade leave the table's pattern in view, and an arm doesn't."""
        now, then = (each - cv2.blur(each, (3, 3)) for each in (thumbnail.grey_detail, self._clear_detail))
        window = self._grid.window(TEXTURE_MM)
        both, ours, theirs = (cv2.blur(each, window) for each in (now * then, now * now, then * then))
        shows: Map = (both > 0) & (both * both > SAME_TEXTURE**2 * ours * theirs)
        return shows

    def _is_large(self, mask: Map) -> bool:
        return bool(np.count_nonzero(mask) * self._grid.pixel_mm**2 >= LEAST_HAND_MM2)


def _exposed_like(colour: Map, other: Map) -> Map:
    gains = np.median((other[::6, ::6] - colour[::6, ::6]).reshape(-1, 3), axis=0)
    return cv2.transform(colour, np.column_stack([np.eye(3), gains]))


def _other_stuff(colour: Map, clear: Map) -> Map:
    change = cv2.blur(colour - clear, (3, 3))
    hue = largest_channel(np.abs(cv2.transform(change, LESS_MEAN)))
    brightness = cv2.cvtColor(change, cv2.COLOR_BGR2GRAY)
    other: Map = (hue > OTHER_HUE) | (brightness < DARKER_THAN_SHADOW) | (brightness > BRIGHTER)
    return other
