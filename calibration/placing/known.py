"""What has been measured in each placed photo. It is worked out once, and kept as long as the photo is."""

from __future__ import annotations

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import cv2
import numpy as np
import shapely

from calibration import cells, fit, stud_look
from calibration.camera import STUD_MM, Camera, Floats, Image
from calibration.ground import map_ground
from calibration.lattice import BLOCK
from calibration.placing.clues import RIM_STUDS, Clues, find_clues
from calibration.result import Calibration, PlacedPhoto
from calibration.search import WORST_SHIFT_STUDS
from calibration.studs import stud_evidence

LEAST_BLOCKS = 12  # of studs, to say anything of the lens
PITCH_PX = 12.0  # finer pictures are shrunk to this: with the camera known, a search's pitch is not needed
FURTHEST = 0.7  # of the picture's diagonal, from its middle: well past the corners, and short of any fold


@dataclass(frozen=True, eq=False)
class Measurements:
    """In the table's frame."""

    clues: Clues
    evidence: fit.Evidence | None = None  # the studs of a handheld photo
    focal_doubt: float = 0.0


_measured: WeakKeyDictionary[Calibration, Measurements] = WeakKeyDictionary()


def remember(calibration: Calibration, measurements: Measurements) -> None:
    _measured[calibration] = measurements


def measurements_of(photo: PlacedPhoto) -> Measurements:
    if photo.calibration not in _measured:
        remember(photo.calibration, measure(photo.image, photo.calibration))
    return _measured[photo.calibration]


def measure(image: Image, calibration: Calibration) -> Measurements:
    """With the camera known, there is no need to search for the studs."""
    picture = cells.shrunk(image, PITCH_PX / calibration.stud_px)
    camera = fit.resized(calibration.camera, (picture.shape[1], picture.shape[0]))
    pitch_px = calibration.stud_px * picture.shape[1] / image.shape[1]
    relief = cells.relief_of(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), pitch_px)

    counts = np.ceil((np.array(calibration.size_mm) / STUD_MM + 2 * RIM_STUDS) / BLOCK)
    first = np.full(2, -float(RIM_STUDS))
    middles_mm = ((cells.square_of(*map(np.arange, counts)) + 0.5) * BLOCK + first) * STUD_MM
    inside = shapely.contains_xy(shapely.Polygon(calibration.outline_mm), *middles_mm.transpose(2, 0, 1))
    ground = map_ground(relief, picture, lambda studs: _pixels(camera, studs, 0), first, inside)
    clues = find_clues(ground, calibration)
    if not (calibration.studded and calibration.handheld):
        return Measurements(clues)

    count = (inside.shape[1] * BLOCK, inside.shape[0] * BLOCK)
    looks = cells.looks_over(
        relief, lambda studs: _pixels(camera, studs, stud_look.HEIGHT_MM), first, count, cells.SAMPLES
    )
    clear = inside & cells.repeating(looks, BLOCK)
    shifts = stud_look.stud_tops(cells.pooled(looks, BLOCK)[clear], middles_mm[clear], camera)
    sound = np.hypot(*shifts.T) < WORST_SHIFT_STUDS
    if sound.sum() < LEAST_BLOCKS:
        return Measurements(clues)
    spots_mm = middles_mm[clear][sound]
    pixels = camera.pixel_from_table(fit.on_level(spots_mm + shifts[sound] * STUD_MM, stud_look.HEIGHT_MM))
    evidence = stud_evidence(spots_mm, pixels, camera.size_px, pitch_px).resized(calibration.camera.size_px)
    return Measurements(clues, evidence, fit.focal_doubt(evidence, calibration.camera))


def _pixels(camera: Camera, studs: Floats, z_mm: float) -> Floats:
    """NaN far outside the picture, where the lens's bend could fold the table back into it."""
    points = fit.on_level((studs + 0.5) * STUD_MM, z_mm)
    local = (points - camera.position_mm) @ camera.camera_from_table.T
    ahead = (
        np.hypot(local[..., 0], local[..., 1])
        < local[..., 2] * FURTHEST * np.hypot(*camera.size_px) / camera.focal_px
    )
    return np.where(ahead[..., None], camera.pixel_from_table(points), np.nan)
