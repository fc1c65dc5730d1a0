"""Is the spot where a piece stood plainly empty? Or is the piece covered, or lying on its side?"""

from __future__ import annotations

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from calibration.camera import STUD_MM, Image
from vision.tracking.thumbnail import LOG, Map, quantile

# Colours are logarithms, so a difference of 0.12 is about 12%.
CHANGED = 0.12
SAME_COLOUR = 0.11  # about what a stud's shading spans
TINTED = 0.07  # between one channel's change and another's
BRIGHTNESS_WEIGHT = 0.3  # so that shaded and lit ground are alike
LEAST_GROUND_SHARE = 0.025  # of the surroundings, for a colour to be the ground's
LEAST_GROUND_MM2 = 500  # to learn a stud's look from
LEAST_PIECE_MM2, LEAST_SHARE_GONE = 60.0, 0.4  # how much of the piece must have gone
MOST_NEW_SHARE = 0.13  # of what went, that may have come instead; a fallen figure brings more
BESIDE_MM, MOST_ALTERED_SHARE = 8, 0.2  # the strip round the piece that a cover would alter
SHADOW_MM = 50  # a figure's, at its longest
DRIFT_PX = (9, 9)  # evens out a stud
THIN_MM = 4  # a weapon is thinner, and a figure's leg is not
NO_STUDS, ALL_STUDS = 0.25, 0.6  # of `stud_strength`; between them it says nothing
PLAIN_STUDS = 0.7  # the correlation of odd and even rows, where studs show at all
STUD_PX = round(STUD_MM)
SHADOW_TINT_SHARE = 0.5  # of its change in brightness: a shadow lifts from all channels nearly alike
QUIET_SHARE, TINT_NOISES = 0.25, 4  # so much of the ground shows only noise, and a tint is that many times it
GROUND_SAMPLES = 240  # bounds the time
LEAST_SHOWN_SHARE = 1 / 3  # of a piece's outline must be clear of others, to judge its spot
NEWCOMER_CHANGE = 2 * CHANGED  # a piece that was put down changes its place by more than a shadow does
NO_BRIGHTER = CHANGED / 4  # a tint that comes with more light is a shadow lifting


def plainly_empty(then: Image, now: Image, own: Map, others: Map, studded: bool) -> bool:
    """Of one square of the table, in 1 mm pixels. The masks hold the piece, and other pieces and hands."""
    before, after = (cv2.blur(cv2.LUT(each, LOG), (3, 3)) for each in (then, now))
    after = after - np.median((after - before)[::3, ::3].reshape(-1, 3), axis=0)
    round_it = ~own & ~others
    if not round_it.any() or (own & ~others).sum() < LEAST_SHOWN_SHARE * own.sum():
        return False
    was_ground, is_ground = (_like(each, before[round_it]) for each in (before, after))
    change = after - before
    changed = (np.abs(change).max(axis=2) > CHANGED) & ~others
    piece, ground = own & ~was_ground & ~others, round_it & was_ground
    went = piece & changed
    if not ground.any() or went.sum() < max(LEAST_PIECE_MM2, LEAST_SHARE_GONE * piece.sum()):
        return False
    # Beyond the piece itself, taking it away only lifts its shadow.
    unshaded = (change.min(axis=2) > 0) & (np.ptp(change, axis=2) < SHADOW_TINT_SHARE * change.max(axis=2))
    came = changed & ~is_ground & (own | (ground & ~unshaded))
    shade = _newcomers_shade(change, after, before[ground], others)
    if _without_thin(came & ~shade).sum() > MOST_NEW_SHARE * went.sum():
        return False
    studs = stud_strength(before, _lit_alike(before, ground, after[went]), after, went) if studded else None
    if studs is not None and not NO_STUDS < studs < ALL_STUDS:
        return studs >= ALL_STUDS
    return not _altered_beside(change, own, ground & ~shade)


def _newcomers_shade(change: Map, after: Map, ground: Map, others: Map) -> Map:
    """Near a piece that has just been put down, what has the hue of the (n, 3) ground, and is darker."""
    newcomers = _without_thin(others & (np.abs(change).max(axis=2) > NEWCOMER_CHANGE))
    if not newcomers.any():
        return np.zeros_like(others)
    darker = after.mean(axis=2) < np.median(ground.mean(axis=1))
    shade: Map = _grown(newcomers, SHADOW_MM) & darker & _like(after, ground, brightness_weight=0)
    return shade


def _altered_beside(change: Map, own: Map, ground: Map) -> bool:
    """A hand of nearly the ground's colour still darkens or tints what is beside the piece."""
    if not ground.any():
        return True
    weight = ground[..., None] * np.ones(3, np.float32)
    drift = cv2.blur(change * weight, DRIFT_PX) / (cv2.blur(weight, DRIFT_PX) + 1e-6)
    brightness, tint = drift.mean(axis=2), np.ptp(drift, axis=2)
    noise = quantile(tint[ground], QUIET_SHARE)
    altered = (brightness < -CHANGED) | (
        (tint > max(TINTED, TINT_NOISES * noise)) & (brightness < NO_BRIGHTER)
    )
    beside = ground & _grown(own, BESIDE_MM)
    return bool((altered & beside).sum() > MOST_ALTERED_SHARE * beside.sum())


def _lit_alike(picture: Map, ground: Map, colours: Map) -> Map:
    """Studs fade in shade, so the ground to compare with is that of these colours, if there is enough."""
    alike: Map = ground & (np.abs(picture - np.median(colours, axis=0)).max(axis=2) < CHANGED)
    return alike if alike.sum() > LEAST_GROUND_MM2 else ground


def _grown(mask: Map, by_mm: int) -> Map:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * by_mm + 1,) * 2, np.uint8)) > 0


def _without_thin(mask: Map) -> Map:
    """Such as a neighbour's gun."""
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, np.ones((THIN_MM, THIN_MM), np.uint8))


def _like(picture: Map, ground: Map, brightness_weight: float = BRIGHTNESS_WEIGHT) -> Map:
    """Where the picture has a colour that is common among the (n, 3) of the ground."""
    weigh = np.eye(3) - (1 - brightness_weight / np.sqrt(3)) / 3
    coarse = picture[::2, ::2]
    alike = (
        cdist(coarse.reshape(-1, 3) @ weigh, ground[:: len(ground) // GROUND_SAMPLES + 1] @ weigh)
        < SAME_COLOUR
    )
    common: Map = (alike.mean(axis=1) >= LEAST_GROUND_SHARE).reshape(coarse.shape[:2])
    return common.repeat(2, axis=0).repeat(2, axis=1)[: picture.shape[0], : picture.shape[1]]


def stud_strength(before: Map, ground: Map, after: Map, spot: Map) -> float | None:
    """1 if the spot has the ground's studs and 0 if something hides them. None if the ground shows none."""
    rows = np.indices(ground.shape)[0] // STUD_PX
    odd, even = (_mean_stud(before, ground & (rows % 2 == parity)) for parity in (1, 0))
    if odd @ even <= PLAIN_STUDS * np.linalg.norm(odd) * np.linalg.norm(even):
        return None
    return float(_mean_stud(after, spot) @ (odd + even) / 2 / (odd @ even))


def _mean_stud(picture: Map, where: Map) -> Map:
    grey = picture.mean(axis=2)
    relief = np.clip(grey - cv2.blur(grey, (STUD_PX + 1, STUD_PX + 1)), -CHANGED, CHANGED)
    rows, columns = np.nonzero(where)
    cells = rows % STUD_PX * STUD_PX + columns % STUD_PX
    counts = np.maximum(1, np.bincount(cells, minlength=STUD_PX**2))
    stud: Map = np.bincount(cells, relief[where], STUD_PX**2) / counts
    return stud - float(stud.mean())
