"""Is the spot where a piece stood plainly empty? Or is the piece covered, or lying on its side?"""

from __future__ import annotations

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from calibration.camera import STUD_MM, Image
from vision.tracking.thumbnail import LOG, Map

CHANGED = 0.12
SAME_COLOUR = 0.11
BRIGHTNESS_WEIGHT = 0.3  # so that shaded and lit ground are alike
LEAST_GROUND_SHARE = 0.025
LEAST_PIECE_MM2 = 60.0
LEAST_SHARE_GONE = 0.4
MOST_NEW_SHARE = 0.13
LEAST_GROUND_MM2 = 500
BESIDE_MM = 8
MOST_DARKENED_SHARE = 0.2
THIN_MM = 4
LEAST_STUDS = 0.25  # of their contrast round about
PLAIN_STUDS = 0.7
STUD_PX = round(STUD_MM)


def plainly_empty(then: Image, now: Image, own: Map, others: Map, studded: bool, room_gain: float) -> bool:
    """Of one square of the table, in 1 mm pixels. The masks hold the piece, and other pieces and hands."""
    before, after = (cv2.blur(cv2.LUT(each, LOG), (3, 3)) for each in (then, now))
    gains = np.median((after - before)[::3, ::3].reshape(-1, 3), axis=0)
    after = after - gains
    round_it = ~own & ~others
    if not round_it.any() or (own & ~others).sum() < own.sum() / 3:
        return False
    was_ground, is_ground = (_like(each, before[round_it]) for each in (before, after))
    change = after - before
    changed = (np.abs(change).max(axis=2) > CHANGED) & ~others
    piece, ground = own & ~was_ground & ~others, round_it & was_ground
    went = piece & changed
    if went.sum() < max(LEAST_PIECE_MM2, LEAST_SHARE_GONE * piece.sum()):
        return False
    if _something_came(change, changed & ~is_ground, own, ground, most_mm2=MOST_NEW_SHARE * went.sum()):
        return False
    studs = shows_studs(before, _lit_alike(before, ground, after[went]), after, went) if studded else None
    # With no studs to go by, a square that has darkened more than the room is under something.
    return bool(gains.mean() > room_gain - CHANGED) if studs is None else studs


def _something_came(change: Map, foreign: Map, own: Map, ground: Map, most_mm2: float) -> bool:
    """Beyond the piece itself, taking it away only lifts its shadow."""
    beside = ground & _grown(own, BESIDE_MM)
    if (beside & (change.mean(axis=2) < -CHANGED)).sum() > MOST_DARKENED_SHARE * beside.sum():
        return True
    unshaded = (change.min(axis=2) > 0) & (np.ptp(change, axis=2) < 0.5 * change.max(axis=2))
    return bool(_without_thin(foreign & (own | (ground & ~unshaded))).sum() > most_mm2)


def _lit_alike(picture: Map, ground: Map, colours: Map) -> Map:
    """Studs fade in shade, so the ground to compare with is that of these colours, if there is enough."""
    alike: Map = ground & (np.abs(picture - np.median(colours, axis=0)).max(axis=2) < CHANGED)
    return alike if alike.sum() > LEAST_GROUND_MM2 else ground


def _grown(mask: Map, by_mm: int) -> Map:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * by_mm + 1,) * 2, np.uint8)) > 0


def _without_thin(mask: Map) -> Map:
    """Such as a neighbour's gun."""
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, np.ones((THIN_MM, THIN_MM), np.uint8))


def _like(picture: Map, ground: Map) -> Map:
    """Where the picture has a colour that is common among the (n, 3) of the ground."""
    weigh = np.eye(3) - (1 - BRIGHTNESS_WEIGHT / np.sqrt(3)) / 3
    coarse = picture[::2, ::2]
    alike = cdist(coarse.reshape(-1, 3) @ weigh, ground[:: len(ground) // 240 + 1] @ weigh) < SAME_COLOUR
    common: Map = (alike.mean(axis=1) >= LEAST_GROUND_SHARE).reshape(coarse.shape[:2])
    return common.repeat(2, axis=0).repeat(2, axis=1)[: picture.shape[0], : picture.shape[1]]


def shows_studs(before: Map, ground: Map, after: Map, spot: Map) -> bool | None:
    """A cover may have the ground's colour, but not its studs. None where the ground shows none."""
    rows = np.indices(ground.shape)[0] // STUD_PX
    odd, even = (_mean_stud(before, ground & (rows % 2 == parity)) for parity in (1, 0))
    if odd @ even <= PLAIN_STUDS * np.linalg.norm(odd) * np.linalg.norm(even):
        return None
    return bool(_mean_stud(after, spot) @ (odd + even) / 2 > LEAST_STUDS * (odd @ even))


def _mean_stud(picture: Map, where: Map) -> Map:
    grey = picture.mean(axis=2)
    relief = np.clip(grey - cv2.blur(grey, (STUD_PX + 1, STUD_PX + 1)), -CHANGED, CHANGED)
    rows, columns = np.nonzero(where)
    cells = rows % STUD_PX * STUD_PX + columns % STUD_PX
    counts = np.maximum(1, np.bincount(cells, minlength=STUD_PX**2))
    stud: Map = np.bincount(cells, relief[where], STUD_PX**2) / counts
    return stud - float(stud.mean())
