"""Spots of scenery that show in two pictures of one table."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely

from calibration import cells, fit
from calibration.camera import STUD_MM, Camera, Floats, Image
from calibration.features import clear_matches, find_features
from calibration.result import Calibration

PITCH_PX = 5.0  # pictures are shrunk to this, and blurred until the studs, which all look alike, are gone
TALLEST_MM = 70.0  # of usual scenery: seven bricks
RIM_MM = 10.0  # the board's edge is a landmark too; what lies further out may not have moved with it
LEAST = 12  # landmarks: fewer may agree by chance
BLANK = 2  # a saved picture is blacked out round the board, which must not look like scenery
SMALLEST_SIDE_PX, SIDE_PX = 640, 800  # a picture that would be smaller, or has no studs, gets this side
BLUR_STUDS, BARE_BLUR_PX = 0.3, 0.5  # enough to wipe out studs; on a bare table, only noise
MOST_FEATURES = 2000  # in a picture, which bounds the time that matching takes
# SIFT's least contrast and most edginess. On wood, faint grain counts.
STUDDED_LIMITS, BARE_LIMITS = (0.02, 10), (0.006, 25)
BLACK_LEVEL = 8  # of 255: added before taking logarithms, so that noise in the dark stays small
LIGHTING_PX = 12  # changes of brightness wider than this are the lamp's, and are taken out
GREY_LEVELS = 110  # to a unit of log brightness, since SIFT needs bytes
HIGH_COST_MM, HIGH_MM = 0.6, 4  # the most that meeting high up costs, and the parallax at which it levels off
LEAST_SPREAD_STUDS = 1.5  # across the landmarks' narrowest way: a single line of them fixes no camera
NOISE_MM = 0.4  # how far a right landmark misses, as a standard error
KEPT_SHARE, AGREED_SHARE = 0.7, 0.07  # of LEAST, and of all matches, that must support the fitted camera
SAME_SPOT_MM = STUD_MM / 2  # how far a landmark may miss the first, flat fit: any more could be the next stud
LOWEST_LENS_MM = 2 * TALLEST_MM  # a camera that is fitted lower is a false match


@dataclass(frozen=True, eq=False)
class Landmarks:
    """Their heights are not known: each lies somewhere on a ray of the first picture."""

    low_mm: Floats  # (n, 2) where the ray meets the table
    high_mm: Floats  # (n, 2) where it is TALLEST_MM above it
    pixels: Floats  # (n, 2) in the second picture

    def misses_mm(self, camera: Camera) -> Floats:
        """(n, 3): the gap between the two rays in x and y, and a small price for meeting high up."""
        low = camera.table_from_pixel(self.pixels) - self.low_mm
        rise = camera.table_from_pixel(self.pixels, TALLEST_MM) - self.high_mm - low
        length = np.linalg.norm(rise, axis=1) + 1e-9
        share = np.clip(-(low * rise).sum(1) / length**2, 0, 1)
        return np.column_stack(
            [low + share[:, None] * rise, HIGH_COST_MM * np.tanh(share * length / HIGH_MM)]
        )

    def support(self, camera: Camera) -> float:
        """About how many of them agree with the camera."""
        return float(np.exp(-(self.misses_mm(camera) ** 2).sum(1) / 2).sum())


def find_landmarks(calibration: Calibration, before: Image, now: Image) -> Landmarks | None:
    scale = min(1.0, PITCH_PX / calibration.stud_px)
    if not calibration.studded or max(before.shape) * scale < SMALLEST_SIDE_PX:
        scale = min(1.0, SIDE_PX / max(before.shape))
    blur_px = BLUR_STUDS * calibration.stud_px * scale if calibration.studded else BARE_BLUR_PX
    limits = STUDDED_LIMITS if calibration.studded else BARE_LIMITS
    (were, old), (are, new) = (_features(image, scale, blur_px, limits) for image in (before, now))
    low = calibration.camera.table_from_pixel(were)
    on_board = shapely.contains_xy(shapely.Polygon(calibration.outline_mm).buffer(RIM_MM), *low.T)
    if on_board.sum() < LEAST or len(are) < LEAST:
        return None
    in_old, in_new = clear_matches(old[on_board], new)
    if len(in_new) < LEAST:
        return None
    chosen = np.flatnonzero(on_board)[in_old]
    high = calibration.camera.table_from_pixel(were[chosen], TALLEST_MM)
    return Landmarks(low[chosen], high, are[in_new])


def _features(
    image: Image, scale: float, blur_px: float, limits: tuple[float, float]
) -> tuple[Floats, Image]:
    small = cells.shrunk(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), scale)
    shown = cv2.erode((small > BLANK).astype(np.float32), np.ones((3, 3), np.uint8))

    def mean_of(values: Image, sigma_px: float) -> Image:
        total, weight = (cv2.GaussianBlur(part, (0, 0), sigma_px) for part in (values * shown, shown))
        return np.asarray(total / (weight + 1e-6))

    light = np.log(mean_of(small, blur_px) + BLACK_LEVEL)
    even = np.clip(128 + GREY_LEVELS * (light - mean_of(light, LIGHTING_PX)) * shown, 0, 255).astype(np.uint8)
    spots, descriptions = find_features(even, MOST_FEATURES, limits)
    return (spots + 0.5) * image.shape[1::-1] / small.shape[::-1] - 0.5, descriptions


def camera_from(landmarks: Landmarks, lens: Camera) -> Camera | None:
    """Where `lens` has moved to, if enough landmarks, well spread, agree."""
    level = replace(lens, camera_from_table=np.eye(3), position_mm=np.array([0.0, 0.0, -1.0]))
    rays = level.table_from_pixel(landmarks.pixels)
    _, votes = cv2.findHomography(rays, landmarks.low_mm, cv2.RANSAC, SAME_SPOT_MM)
    if votes is None or votes.sum() < LEAST:
        return None
    agreed = votes.ravel() > 0
    points = fit.on_level(landmarks.low_mm[agreed], 0)
    narrowest = np.linalg.svd(points - points.mean(0), compute_uv=False)[1]
    if narrowest < LEAST_SPREAD_STUDS * STUD_MM * np.sqrt(len(points)):
        return None
    found, turn, shift = cv2.solvePnP(points, rays[agreed], np.eye(3), np.zeros(4), flags=cv2.SOLVEPNP_SQPNP)
    rotation = cv2.Rodrigues(turn)[0].astype(float)
    camera = replace(lens, camera_from_table=rotation, position_mm=-rotation.T @ shift.ravel())
    if not found or camera.position_mm[2] < LOWEST_LENS_MM:
        return None
    camera = fit.fit_pose(camera, lambda trial: landmarks.misses_mm(trial) / NOISE_MM)
    return camera if landmarks.support(camera) >= max(LEAST * KEPT_SHARE, AGREED_SHARE * len(rays)) else None
