"""What a saved table keeps, so that the camera can find it again in the same frame."""

from __future__ import annotations

import base64
import io
from collections.abc import Sequence

import cv2
import numpy as np
import PIL.Image
from pydantic import JsonValue

from calibration.camera import Image
from calibration.corners import calibrate_from_corners
from calibration.find_again import find_again
from calibration.result import Calibration, CalibrationError
from rules.table import Value, Wall
from server.convert import vision_walls_of, walls_of
from vision import things
from vision.scan import survey
from vision.sources.photo import MAX_MEGAPIXELS

QUALITY = 80
NOT_FOUND = "This does not look like the saved table. Point the camera at it, or scan it as a new table."


class Likeness(Value):
    calibration: dict[str, JsonValue]
    still: str  # a JPEG in base 64, black outside the table
    walls: tuple[Wall, ...]  # as the camera saw them, before any correction
    hanging: str = ""  # the camera and its measured height

    @classmethod
    def of(
        cls, image: Image, calibration: Calibration, walls: Sequence[things.Wall], hanging: str
    ) -> Likeness:
        still = base64.b64encode(jpeg_of(only_the_table(image, calibration), QUALITY)).decode()
        return cls(calibration=calibration.to_json(), still=still, walls=walls_of(walls), hanging=hanging)

    @property
    def seen_walls(self) -> tuple[things.Wall, ...]:
        return vision_walls_of(self.walls)

    def opened(self) -> tuple[Calibration, Image]:
        calibration = Calibration.from_json(self.calibration)
        try:
            with PIL.Image.open(io.BytesIO(base64.b64decode(self.still)), formats=["JPEG"]) as still:
                if still.size != calibration.camera.size_px or np.prod(still.size) > MAX_MEGAPIXELS * 1e6:
                    raise ValueError(still.size)
                return calibration, cv2.cvtColor(np.asarray(still.convert("RGB")), cv2.COLOR_RGB2BGR)
        except (OSError, ValueError, PIL.Image.DecompressionBombError) as error:
            raise CalibrationError("The saved table's picture is damaged. Scan it as a new table.") from error

    def found_in(
        self, image: Image, pieces: Sequence[things.Piece], camera_height_mm: float | None
    ) -> things.Scan:
        """With no height, the lens is taken to be the same one, and tells how high it hangs now."""
        saved, still = self.opened()
        found = find_again(saved, still, image, camera_height_mm)
        if found is None:
            raise CalibrationError(NOT_FOUND)
        if camera_height_mm and not saved.studded:
            found = _at_height(found, camera_height_mm)
        return survey(image, found, pieces)


def _at_height(bare: Calibration, camera_height_mm: float) -> Calibration:
    width, depth = bare.size_mm
    corners = bare.camera.pixel_from_table([(0, depth, 0), (width, depth, 0), (width, 0, 0), (0, 0, 0)])
    return calibrate_from_corners(bare.camera.size_px, corners.tolist(), bare.size_mm, camera_height_mm)


def only_the_table(image: Image, calibration: Calibration) -> Image:
    corners = np.array(calibration.outline_mm)
    edge = np.linspace(corners, np.roll(corners, -1, axis=0), 16, axis=1).reshape(-1, 2)
    pixels = calibration.camera.pixel_from_table(np.column_stack([edge, np.zeros(len(edge))]))
    inside = np.zeros(image.shape[:2], np.uint8)
    cv2.fillPoly(inside, [np.round(pixels).astype(np.int32)], 1)
    if not calibration.studded:  # its edge is most of what there is to know it by
        cv2.polylines(inside, [np.round(pixels).astype(np.int32)], True, 1, round(2 * calibration.stud_px))
    return cv2.bitwise_and(image, image, mask=inside)


def jpeg_of(image: Image, quality: int) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
