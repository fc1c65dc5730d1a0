"""Finds arms by what they are, large things that reach in over the board's edge, and not by skin colour."""

from __future__ import annotations

import cv2
import numpy as np

from vision.tracking import texture
from vision.tracking.thumbnail import (
    Map,
    Thumbnail,
    ThumbnailGrid,
    area_mm2,
    grow,
    largest_channel,
    quantile,
    window,
)

LEAST_HAND_MM2 = 3000.0  # under a child's hand, and over any figure
FINGER_MM = 16.0  # thinner things and gaps are ignored
OTHER_HUE = 0.07  # between one colour channel's logarithm and the mean of the three
DARKER_THAN_SHADOW = -0.6  # a logarithm: about half as bright
BRIGHTER = 0.2  # a logarithm too; a shadow never brightens
ARRIVING_S = 0.6  # a fingertip has grown into a hand by then
LIFELESS_S = 5.0  # what lies quite still for this long is a book or a phone
LESS_MEAN = np.eye(3, dtype=np.float32) - 1 / 3
RIM_MM = 4.0  # inside the board's edge, which an arm must reach
STIRRING_SHARE = 0.02  # of a hand must move for it to have moved; less may be noise
SLIGHT_SHARE = 0.5  # of OTHER_HUE and BRIGHTER: such a change counts only where the studs are hidden too
EXPOSURE_STEP_PX = 6  # between the pixels that give the exposure, which bounds the time


class HandFinder:
    def __init__(self, grid: ThumbnailGrid, thumbnail: Thumbnail, earlier: Thumbnail | None = None) -> None:
        self._grid = grid
        self._clear = thumbnail.colour.copy()  # the table with no hand on it
        self._clear_texture = thumbnail.texture.copy()
        # What lay under the last lifeless thing, so that its going is not taken for a hand.
        self._behind = earlier.colour if earlier else None
        self._rim = grow(1 - grid.board, RIM_MM)
        self._rim[[0, -1]] = self._rim[:, [0, -1]] = 1
        self._covered_at_s: Map = np.full(grid.shape, np.nan)  # since when, without a break
        self._nothing = np.zeros(grid.shape, np.uint8)

    def find(
        self, thumbnail: Thumbnail, still_s: Map, pieces: Map, last: Map, t_s: float
    ) -> list[tuple[Map, float]]:
        """Each hand's mask, and how long it has kept still.

        `pieces` masks what a moved vehicle explains, and `last` where hands were a moment ago.
        """
        covered = self._covered(thumbnail, last > 0)
        near = grow(covered, FINGER_MM / 2) > 0
        since_s = np.fmin(self._covered_at_s[near], t_s)
        self._covered_at_s.fill(np.nan)
        self._covered_at_s[near] = since_s
        if not _is_large(covered):
            return []
        hands = []
        count, labels = cv2.connectedComponents(covered)
        for label in range(1, count):
            blob = labels == label
            unexplained = blob & (pieces == 0)
            if not (_is_large(unexplained) and self._rim[unexplained].any()):
                continue
            if (kept_still_s := quantile(still_s[blob], STIRRING_SHARE)) < LIFELESS_S:
                hands.append((blob.view(np.uint8), kept_still_s))
            else:
                self._behind = self._clear.copy()
        return hands

    @property
    def is_settled(self) -> bool:
        """Whether the last look found nothing covered, so that nothing waits to be learnt."""
        return bool(np.isnan(self._covered_at_s).all())

    def learn(self, thumbnail: Thumbnail, calm: Map, t_s: float) -> None:
        """Takes calm parts for the table, except what may yet grow into a hand."""
        calm = np.where(t_s - self._covered_at_s < ARRIVING_S, np.uint8(0), calm)
        cv2.copyTo(thumbnail.colour, calm, self._clear)
        fine = cv2.resize(calm, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(thumbnail.texture, fine, self._clear_texture)

    def _covered(self, thumbnail: Thumbnail, expected: Map) -> Map:
        self._clear = _exposed_like(self._clear, thumbnail.colour)
        slightly, plainly = _unlike(thumbnail.colour, self._clear)
        if not _is_large(slightly):
            return self._nothing
        shows, smoothed = texture.compare(self._clear_texture, thumbnail.texture)
        covered = ~shows & (plainly | (slightly & (smoothed | expected)))
        if self._behind is not None:
            covered &= _unlike(thumbnail.colour, _exposed_like(self._behind, thumbnail.colour))[0]
        solid: Map = cv2.medianBlur(covered.view(np.uint8), window(FINGER_MM)[0])
        return solid


def _is_large(mask: Map) -> bool:
    return area_mm2(mask) >= LEAST_HAND_MM2


def _exposed_like(colour: Map, other: Map) -> Map:
    some = np.s_[::EXPOSURE_STEP_PX, ::EXPOSURE_STEP_PX]
    change = other[some] - colour[some]
    gains = [quantile(change[..., channel], 0.5) for channel in range(3)]
    return cv2.transform(colour, np.column_stack([np.eye(3), gains]))


def _unlike(colour: Map, clear: Map) -> tuple[Map, Map]:
    """Where the colour differs at all, and where by more than a shadow would make it."""
    change = cv2.blur(colour - clear, (3, 3))
    hue = largest_channel(np.abs(cv2.transform(change, LESS_MEAN)))
    brightness = cv2.cvtColor(change, cv2.COLOR_BGR2GRAY)
    plainly = (hue > OTHER_HUE) | (brightness < DARKER_THAN_SHADOW) | (brightness > BRIGHTER)
    return plainly | (hue > SLIGHT_SHARE * OTHER_HUE) | (
        np.abs(brightness) > SLIGHT_SHARE * BRIGHTER
    ), plainly
