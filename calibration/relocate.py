"""Finding the same table frame again, after the camera or the board has moved."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from calibration import cells, fit, stud_look
from calibration.camera import STUD_MM, Camera, Floats, Image
from calibration.grain import match_grain
from calibration.landmarks import Landmarks, camera_from, find_landmarks
from calibration.result import Calibration, PlacedPhoto

BLOCK = 5  # studs along the side of a block: odd, so that it has a middle stud
LOCKED_MM = 0.8  # a tenth of a stud: the most that the blocks may miss by, at the median
FAR_MM = 30.0  # a camera that moves less sees tall and flat things move alike
GRAIN_SUPPORT = 0.6  # of the landmarks' support, that a camera fitted to the grain must keep to be believed
LEAST_BLOCKS, LEAST_CLEAR = 6, 0.25  # blocks, and a share of those before, that must show studs in both
NOISE_STUDS = 0.04  # how well a block's place is measured, as a standard error
REPEATS = 0.35  # as cells.REPEATS, but lower, since noise is less alike over these larger blocks
LEAST_SUPPORT, CLEARLY_MORE = 6, 1.6  # landmarks for the best stud, and times the next best stud's
LOCK_ROUNDS = 2  # studs are measured best where they are expected, so a rough camera gets a second look
NEAR_STUDS = 2  # each way: how far the landmarks' camera may be out


def relocate(calibration: Calibration, before: Image, now: Image) -> Calibration | None:
    """`calibration` fitted `before`. The one that fits `now`, in the same frame, or None when unsure.

    The scenery says roughly where the camera has gone, and the studs say exactly.
    """
    if now.shape != before.shape:
        return None
    landmarks = find_landmarks(calibration, before, now)
    camera = camera_from(landmarks, calibration.camera) if landmarks else None
    if landmarks is None or camera is None:
        return None
    if calibration.studded:
        camera = _locked_on_studs(calibration, before, now, camera)
        camera = camera and _on_the_right_stud(camera, landmarks)
    elif np.linalg.norm(camera.position_mm - calibration.camera.position_mm) > FAR_MM:
        grounded = _locked_on_grain(calibration, before, now, camera)
        if grounded and landmarks.support(grounded) > GRAIN_SUPPORT * landmarks.support(camera):
            camera = grounded
    return with_camera(calibration, camera) if camera else None


def with_camera(calibration: Calibration, camera: Camera) -> Calibration:
    stud_px = fit.stud_px_at(camera, np.array(calibration.size_mm) / 2)
    return replace(calibration, camera=camera, stud_px=stud_px)


def reframe(calibration: Calibration, turn_deg: float, shift_mm: tuple[float, float]) -> Calibration:
    """The same view, in a frame where each spot is turned anticlockwise about the origin, then shifted."""
    cos, sin = np.round([np.cos(np.radians(turn_deg)), np.sin(np.radians(turn_deg))], 15)
    new_from_old = np.array([(cos, -sin, 0), (sin, cos, 0), (0, 0, 1)])
    camera = replace(
        calibration.camera,
        camera_from_table=calibration.camera.camera_from_table @ new_from_old.T,
        position_mm=new_from_old @ calibration.camera.position_mm + (*shift_mm, 0),
    )
    box = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * calibration.size_mm
    width, depth = (box @ new_from_old[:2, :2].T + shift_mm).max(0).tolist()
    outline = (np.array(calibration.outline_mm) @ new_from_old[:2, :2].T + shift_mm).tolist()
    return replace(calibration, camera=camera, size_mm=(width, depth), outline_mm=tuple(map(tuple, outline)))


def _locked_on_studs(calibration: Calibration, before: Image, now: Image, camera: Camera) -> Camera | None:
    """Each block of studs is put back where it was seen before, so loose plates cancel out."""
    scale = min(1.0, cells.WORKING_PITCH_PX / calibration.stud_px)
    old, new = (
        cells.relief_of(
            cells.shrunk(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), scale), calibration.stud_px * scale
        )
        for image in (before, now)
    )
    were, was_clear = _stud_tops(old, calibration.camera, calibration.size_mm)
    for _ in range(LOCK_ROUNDS):
        are, is_clear = _stud_tops(new, camera, calibration.size_mm)
        clear = was_clear & is_clear
        if clear.sum() < max(LEAST_BLOCKS, LEAST_CLEAR * was_clear.sum()):
            return None
        pixels = camera.pixel_from_table(are[clear])
        was_near = np.median(np.linalg.norm(are - were, axis=1)[clear]) < LOCKED_MM
        camera = _posed(camera, were[clear], pixels, NOISE_STUDS * calibration.stud_px)
        if was_near:
            break
    return camera if np.median(fit.misses_mm(camera, were[clear], pixels)) < LOCKED_MM else None


def _locked_on_grain(calibration: Calibration, before: Image, now: Image, camera: Camera) -> Camera | None:
    """Most landmarks are raised. A bare table's own grain and marks say where the ground is."""
    matched = match_grain(
        PlacedPhoto(before, calibration), PlacedPhoto(now, with_camera(calibration, camera))
    )
    return matched and _posed(camera, matched[0].points_mm, matched[0].pixels, matched[0].noise_px)


def _posed(camera: Camera, points_mm: Floats, pixels: Floats, noise_px: float) -> Camera:
    return fit.fit_pose(camera, lambda trial: (trial.pixel_from_table(points_mm) - pixels) / noise_px)


def _stud_tops(relief: Image, camera: Camera, size_mm: tuple[float, float]) -> tuple[Floats, cells.Mask]:
    """For each block, where `camera` sees its middle stud's top, and whether studs show there at all."""
    camera = fit.resized(camera, (relief.shape[1], relief.shape[0]))

    def top_mm(studs: Floats) -> Floats:
        return fit.on_level((studs + 0.5) * STUD_MM, stud_look.HEIGHT_MM)

    across, down = (max(1, int(side / STUD_MM / BLOCK)) for side in size_mm)
    count = (across * BLOCK, down * BLOCK)
    looks = cells.looks_over(
        relief, lambda at: camera.pixel_from_table(top_mm(at)), np.zeros(2), count, cells.SAMPLES
    )
    middles = cells.square_of(np.arange(across), np.arange(down)).reshape(-1, 2) * BLOCK + BLOCK // 2
    pooled = cells.pooled(looks, BLOCK).reshape(across * down, -1)
    shifts = stud_look.stud_tops(pooled, top_mm(middles)[:, :2], camera)
    return top_mm(middles + shifts), cells.repeating(looks, BLOCK, REPEATS).ravel()


def _on_the_right_stud(camera: Camera, landmarks: Landmarks) -> Camera | None:
    """Studs all look alike: the scenery must clearly prefer one of them to its neighbours."""
    steps = fit.on_level(
        cells.square_of(np.arange(-NEAR_STUDS, NEAR_STUDS + 1.0)).reshape(-1, 2) * STUD_MM, 0
    )
    cameras = [replace(camera, position_mm=camera.position_mm + step) for step in steps]
    support = np.array([landmarks.support(trial) for trial in cameras])
    runner_up, best = np.sort(support)[-2:]
    return cameras[int(support.argmax())] if best > max(LEAST_SUPPORT, CLEARLY_MORE * runner_up) else None
