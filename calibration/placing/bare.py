"""Placing a photo of a table with no baseplates."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
import shapely

from calibration import advice, cells, debug, fit, sketches
from calibration.camera import Camera, Floats, Image
from calibration.corners import calibrate_from_corners
from calibration.features import clear_matches, find_features
from calibration.grain import match_grain
from calibration.placing.known import measure, measurements_of
from calibration.placing.matching import FEW_FEET, shared_feet
from calibration.relocate import with_camera
from calibration.result import Calibration, CalibrationError, Photo, PlacedPhoto
from calibration.sharpness import blur_mm
from calibration.straighten import straighten

SIDE_PX = 900  # of the pictures in which marks on the surface are matched
TILTS_DEG = (0.0, 35.0)  # a photo is straightened as if tilted by each: features bear about 20° more or less
FAR_END = 0.12  # of a slanting photo: too coarse to be worth straightening
MOST_COMPARED = 3  # placed pictures: the first, and the latest
SAME_SPOT = 0.003  # of the table's diagonal: how far off a matched mark may be
LEAST_MARKS = 20  # fewer may agree by chance
LEAST_SPREAD = 0.3  # the share of the table that the marks must span, or they may all be on one roof
SAME_GRAIN = 0.4  # a correlation
WORST_MM = 2.0  # between the matched surface and what any camera could see
CLEAR_LEAD = 0.1  # in the share of feet that two pictures have in common
OVERSAMPLING = 1.3  # times SIDE_PX, before straightening, since the table fills only part of a photo
LIGHTING_PX = 25  # changes of brightness wider than this square are the lamp's, and are taken out
GREY_LEVELS = 40  # to a unit of local contrast, since SIFT needs bytes
FAINTEST = 0.7  # of 255: added to that contrast, so that a blank area's noise stays small
BORDER_PX = 9  # the square kept clear of a straightened picture's black border, which is no mark
MOST_MARKS = 2500  # in a picture, which bounds the time that matching takes
LEAST_CONTRAST, MOST_EDGINESS = 0.02, 25  # SIFT's limits: lax, since grain is faint and streaky
GRAIN_SCALES = (3, 1)  # the grain is matched coarsely first, which finds its way from further off
WIDER_PER_DEG = 0.01  # a share: a slanting photo is straightened wider, to keep its near end's detail
NOISE_PX = 1.0  # a blur: finer detail is the sensor's, not the table's
NEEDS_CORNERS = "The table was not recognised in this photo: tap its four corners."
WHICH_WAY = "The photo doesn't show which way round the table is: check the corners, and the scenery."


class NeedsCorners(CalibrationError):
    """A bare table was not recognised in the photo: ask for its four corners, and place it again."""


def place_by_corners(
    photo: Photo, placed: Sequence[PlacedPhoto], corners_px: Sequence[Sequence[float]]
) -> PlacedPhoto:
    """The corners may start anywhere and run either way: what stands on the table tells which is which."""
    size_px, corners = (photo.image.shape[1], photo.image.shape[0]), list(corners_px)
    if (
        len(corners) == 4
        and all(len(corner) == 2 for corner in corners)
        and not shapely.LinearRing(corners).is_ccw
    ):
        corners = [corners[0], *corners[:0:-1]]  # y is down, so this was anticlockwise in the picture
    fitting, refusals = [], []
    for start in range(4):
        try:
            turned = corners[start:] + corners[:start]
            fitting.append(
                calibrate_from_corners(
                    size_px, turned, placed[0].calibration.size_mm, None, photo.focal_hint_px
                )
            )
        except CalibrationError as refusal:
            refusals.append(refusal)
    if not fitting:
        raise refusals[0]
    _refuse_blurred(photo, fitting[0])
    shares, counts = np.transpose([_in_common(photo, calibration, placed) for calibration in fitting])
    if counts.max() < FEW_FEET:
        return _placed(photo, fitting[0], placed[0])
    if shares.max() - np.sort([0, *shares])[-2] < CLEAR_LEAD:
        raise CalibrationError(WHICH_WAY)
    return _placed(photo, fitting[int(shares.argmax())], placed[0])


def place_by_surface(photo: Photo, placed: Sequence[PlacedPhoto]) -> PlacedPhoto:
    """By the grain, pattern or marks of the table's own surface."""
    table = placed[0].calibration
    size_px, diagonal_mm = (photo.image.shape[1], photo.image.shape[0]), float(np.hypot(*table.size_mm))
    compared = [placed[0], *placed[1:][1 - MOST_COMPARED :]]
    known = [_marks_from_above(other) for other in compared]
    belief = fit.handheld(size_px, photo.focal_hint_px)
    for pixels, descriptions in _marks_in(photo, belief.focal_px):
        pairs = [_paired(pixels, descriptions, *marks) for marks in known]
        seen, spots_mm = (np.concatenate(part) for part in zip(*pairs, strict=True))
        if len(seen) < LEAST_MARKS:
            continue
        votes = cv2.findHomography(seen, spots_mm, cv2.RANSAC, SAME_SPOT * diagonal_mm)[1]
        agreed = np.zeros(len(seen), bool) if votes is None else votes.ravel() > 0
        spread = shapely.MultiPoint(spots_mm[agreed]).convex_hull.area / np.prod(table.size_mm)
        if agreed.sum() < LEAST_MARKS or spread < LEAST_SPREAD:
            continue
        evidence = fit.Evidence(
            size_px, fit.on_level(spots_mm[agreed], 0), seen[agreed], max(size_px) / SIDE_PX
        )
        camera = fit.fit_camera(evidence, belief)
        if not (
            evidence.miss_mm(camera) < SAME_SPOT * diagonal_mm and camera.position_mm[2] > fit.HEIGHT_MM[0]
        ):
            continue
        rough = PlacedPhoto(photo.image, replace(with_camera(table, camera), advice=()))
        likest = compared[int(np.argmax([len(pixels) for pixels, _ in pairs]))]
        if calibration := _on_the_grain(rough, likest, belief):
            _refuse_blurred(photo, calibration)
            return _placed(photo, calibration, placed[0])
    raise NeedsCorners(NEEDS_CORNERS)


def _on_the_grain(photo: PlacedPhoto, known: PlacedPhoto, belief: fit.Belief) -> Calibration | None:
    """Marks on low things pull the camera off, so the whole surface must then agree."""
    for coarse in GRAIN_SCALES:
        if not (matched := match_grain(known, photo, coarse)):
            return None
        evidence, alike = matched
        camera = fit.fit_camera(evidence, belief)
        photo = replace(photo, calibration=with_camera(photo.calibration, camera))
    return photo.calibration if alike > SAME_GRAIN and evidence.miss_mm(camera) < WORST_MM else None


def _placed(photo: Photo, calibration: Calibration, first: PlacedPhoto) -> PlacedPhoto:
    table = first.calibration
    calibration = replace(calibration, outline_mm=table.outline_mm, studded=table.studded, handheld=True)
    debug.show(f"placed {photo.name}", lambda: sketches.camera(photo.image, calibration))
    return PlacedPhoto(photo.image, calibration, photo.name)


def _refuse_blurred(photo: Photo, calibration: Calibration) -> None:
    if advice.about_focus(blur_mm(photo.image, calibration.camera, shapely.Polygon(calibration.outline_mm))):
        raise CalibrationError(advice.BLURRED)


def _in_common(photo: Photo, calibration: Calibration, placed: Sequence[PlacedPhoto]) -> tuple[float, float]:
    clues = measure(photo.image, calibration).clues
    return max(shared_feet(clues, measurements_of(other).clues) for other in placed)


def _marks_from_above(photo: PlacedPhoto) -> tuple[Floats, Image]:
    size_mm = np.array(photo.calibration.size_mm)
    flat = straighten(
        cv2.cvtColor(photo.image, cv2.COLOR_BGR2GRAY), photo.calibration, SIDE_PX / size_mm.max()
    )
    pixels, descriptions = _marks(flat)
    return ((pixels + 0.5) / flat.shape[::-1] * (1, -1) + (0, 1)) * size_mm, descriptions


def _marks_in(photo: Photo, focal_px: float) -> Iterator[tuple[Floats, Image]]:
    """People hold a phone level, so tipping the picture back about its x axis undoes most of the slant."""
    grey = cells.shrunk(
        cv2.cvtColor(photo.image, cv2.COLOR_BGR2GRAY), OVERSAMPLING * SIDE_PX / max(photo.image.shape)
    )
    scale, (height, width) = grey.shape[1] / photo.image.shape[1], grey.shape
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    for tilt_deg in TILTS_DEG:
        rotation = cv2.Rodrigues(np.radians([180 - tilt_deg, 0, 0]))[0].astype(float)
        lens = Camera(
            (width, height),
            focal_px * scale,
            (width / 2, height / 2),
            (0, 0),
            rotation,
            np.array([0, 0, 1.0]),
        )
        near = corners.copy()
        near[:2, 1] = height * FAR_END * tilt_deg / max(TILTS_DEG)
        flat = lens.table_from_pixel(near) * (1, -1)
        flat = (flat - flat.min(0)) * width * (1 + tilt_deg * WIDER_PER_DEG) / np.ptp(flat, axis=0).max()
        warp = cv2.getPerspectiveTransform(near, flat.astype(np.float32))
        pixels, descriptions = _marks(cv2.warpPerspective(grey, warp, flat.max(0).astype(int).tolist()))
        if len(pixels):
            yield (
                (cv2.perspectiveTransform(pixels[None], np.linalg.inv(warp))[0] + 0.5) / scale - 0.5,
                descriptions,
            )


def _marks(grey: Image) -> tuple[Floats, Image]:
    """With the contrast evened out, so that faint grain counts as much as bright bricks."""
    light, square = grey.astype(np.float32), (LIGHTING_PX, LIGHTING_PX)
    detail = cv2.GaussianBlur(light, (0, 0), NOISE_PX) - cv2.blur(light, square)
    contrast = cv2.blur(np.abs(detail), square) + FAINTEST
    even = np.clip(128 + GREY_LEVELS * detail / contrast, 0, 255).astype(np.uint8)
    shown = cv2.erode((grey > 0).astype(np.uint8), np.ones((BORDER_PX, BORDER_PX), np.uint8))
    return find_features(even, MOST_MARKS, (LEAST_CONTRAST, MOST_EDGINESS), shown)


def _paired(pixels: Floats, descriptions: Image, spots_mm: Floats, known: Image) -> tuple[Floats, Floats]:
    if len(spots_mm) < 2:
        return pixels[:0], spots_mm[:0]
    seen, marked = clear_matches(descriptions, known)
    return pixels[seen], spots_mm[marked]
