"""Finding a saved table on another day, when the camera has been hung anew or the board turned round."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from calibration import cells, fit
from calibration.camera import BRICK_MM, STUD_MM, Camera, Floats, Image
from calibration.relocate import reframe, relocate, with_camera
from calibration.result import Calibration, CalibrationError
from calibration.studs import calibrate_from_studs

MAP_MM = 4.0  # a pixel of the maps that are compared
LEVELS_MM = np.array([0, 2, 3, 4, 5, 6, 7]) * BRICK_MM  # at which scenery is compared
EMPTY = 0.002  # a board with less scenery than this share is the same either way round
LEAST_AGREEMENT, CLEARLY_MORE = 0.1, 1.5  # a share of the scenery, and times the next best way round's
SAME_SHAPE = 0.01  # a share: aspects that differ by less are one picture at two sizes
SAME_LENS = 0.01  # a share: a focal length further from the saved one means that the height has changed
OVERSAMPLING = 1.5  # pixels of the shrunk picture, for each of a map's
BLACK_LEVEL = 10  # of 255: added before taking logarithms, so that noise in the dark stays small
BRIGHTNESS_WEIGHT = 0.3  # against hue, since shadows move
SURROUND_PX = 7  # of a map: the square that scenery must stand out from
PATCH_PX = 11  # of a map: the square in which two are compared
CHANCE_ALIKE, ALIKE_SPAN = 0.6, 0.3  # correlations: a patch counts from the first, and in full a span on
LEAST_BUSY_PX = 100  # of a map: with less scenery, even a perfect match scores low
BUSY = 1e-3  # squared log colour: a patch that varies less is empty ground
FAINTEST = 1e-4  # squared log colour: added to a patch's variance, so that a blank one matches nothing


def find_again(
    calibration: Calibration, before: Image, now: Image, camera_height_mm: float | None = None
) -> Calibration | None:
    """The calibration that fits `now` in the saved table's frame, or None when the scenery leaves doubt.

    Without a new `camera_height_mm`, the lens is taken to be the same, and tells the height.
    """
    scales = np.array(now.shape[1::-1]) / before.shape[1::-1]
    same_shape = abs(scales[0] / scales[1] - 1) < SAME_SHAPE
    if calibration.studded and (found := _by_board(calibration, before, now, camera_height_mm)):
        return found
    if not same_shape:
        return None
    resized = with_camera(calibration, fit.resized(calibration.camera, (now.shape[1], now.shape[0])))
    return relocate(resized, cv2.resize(before, now.shape[1::-1], interpolation=cv2.INTER_AREA), now)


def _by_board(saved: Calibration, before: Image, now: Image, height_mm: float | None) -> Calibration | None:
    """Calibrate afresh, then try each way of laying the board's edges on the saved ones."""
    focal_px = saved.camera.focal_px * max(now.shape) / max(before.shape)
    try:
        fresh = calibrate_from_studs(now, height_mm or float(saved.camera.position_mm[2]))
        if height_mm is None and abs(fresh.camera.focal_px / focal_px - 1) > SAME_LENS:
            fresh = calibrate_from_studs(now, fresh.camera.position_mm[2] * focal_px / fresh.camera.focal_px)
    except CalibrationError:
        return None
    old, new = _colours(before, saved), _colours(now, fresh)
    were = [_scenery(old, saved.camera, saved.size_mm, z_mm) for z_mm in LEVELS_MM]
    placings = list(_placings(fresh, saved.size_mm))
    if _busy(were[0]).mean() < EMPTY and sorted(fresh.size_mm) == sorted(saved.size_mm):
        fitting = [placing for placing in placings if placing.size_mm == saved.size_mm]
        return _as_saved(saved, min(fitting, key=lambda placing: _turned_from(saved.camera, placing.camera)))

    def score(placing: Calibration) -> float:
        return _agreement(were, [_scenery(new, placing.camera, saved.size_mm, z_mm) for z_mm in LEVELS_MM])

    scores = [score(placing) for placing in placings]
    runner_up, best = np.argsort(scores)[-2:]
    if scores[best] < max(LEAST_AGREEMENT, CLEARLY_MORE * scores[runner_up]):
        return None
    # Scenery a stud further on looks much like scenery a brick higher, so it can only veto the edges.
    if any(score(near) > CLEARLY_MORE * scores[best] for near in _neighbours(placings[best])):
        return None
    return _as_saved(saved, placings[best])


def _as_saved(saved: Calibration, fresh: Calibration) -> Calibration:
    return replace(with_camera(saved, fresh.camera), error_mm=fresh.error_mm, advice=fresh.advice)


def _turned_from(one: Camera, other: Camera) -> float:
    return float(np.linalg.norm(one.camera_from_table - other.camera_from_table))


def _placings(fresh: Calibration, size_mm: tuple[float, float]) -> Iterator[Calibration]:
    """Each quarter turn, with each corner of the board on its fellow, since a side may be cut off."""
    width, depth = fresh.size_mm
    for turn_deg, home in ((0, (0, 0)), (90, (depth, 0)), (180, (width, depth)), (270, (0, width))):
        turned = reframe(fresh, turn_deg, home)
        spare_x, spare_y = np.round(np.subtract(size_mm, turned.size_mm)).tolist()
        for shift in product({0.0, spare_x}, {0.0, spare_y}):
            yield reframe(turned, 0, shift)


def _neighbours(placing: Calibration) -> Iterator[Calibration]:
    """An edge may have been put a stud out on either day."""
    for x, y in (STUD_MM, 0), (0, STUD_MM), (-STUD_MM, 0), (0, -STUD_MM):
        yield reframe(placing, 0, (x, y))


def _colours(image: Image, calibration: Calibration) -> Image:
    """Small, with the studs blurred away, and in logarithms, so that a change of light only adds."""
    small = cells.shrunk(image, STUD_MM / MAP_MM * OVERSAMPLING / calibration.stud_px).astype(np.float32)
    blue, green, red = cv2.split(np.log(cv2.GaussianBlur(small, (0, 0), 1.0) + BLACK_LEVEL))
    return cv2.merge([red - green, blue - green, BRIGHTNESS_WEIGHT * green])


def _scenery(colours: Image, camera: Camera, size_mm: tuple[float, float], z_mm: float) -> Image:
    """What stands out from its surroundings, mapped as if all of it lay at the height `z_mm`."""
    camera = fit.resized(camera, (colours.shape[1], colours.shape[0]))
    spots = cells.square_of(*(np.arange(STUD_MM, side - STUD_MM, MAP_MM) for side in size_mm))
    x, y = camera.pixel_from_table(fit.on_level(spots, z_mm)).astype(np.float32).transpose(2, 0, 1)
    ground = spots + (spots - camera.position_mm[:2]) * z_mm / (camera.position_mm[2] - z_mm)
    shown = (x >= 0) & (x < camera.size_px[0]) & (y >= 0) & (y < camera.size_px[1])
    shown &= ((ground > STUD_MM) & (ground < np.subtract(size_mm, STUD_MM))).all(-1)  # edges fit any turn
    weight = shown.astype(np.float32)[..., None]
    flat = cv2.remap(colours, x, y, cv2.INTER_LINEAR) * weight
    square = (SURROUND_PX, SURROUND_PX)
    around = cv2.blur(flat, square) / (cv2.blur(weight, square)[..., None] + 1e-6)
    return np.asarray(flat - around * weight)


def _agreement(were: list[Image], are: list[Image]) -> float:
    """About the share of the scenery that looks the same in both, each part at its own best height."""
    matched = []
    for old, new in zip(were, are, strict=True):
        both, first, second = (_around(a * b) for a, b in ((old, new), (old, old), (new, new)))
        alike = both / (np.sqrt(first * second) + FAINTEST)
        matched.append(np.clip((alike - CHANCE_ALIKE) / ALIKE_SPAN, 0, 1))
    return float(np.max(matched, 0).sum() / max(np.sum(_busy(were[0]) | _busy(are[0])), LEAST_BUSY_PX))


def _busy(scenery: Image) -> cells.Mask:
    return _around(scenery**2) > BUSY


def _around(products: Image) -> Floats:
    summed = cv2.transform(products, np.ones((1, 3)))
    return np.maximum(cv2.blur(summed, (PATCH_PX, PATCH_PX)), 0).astype(float)
