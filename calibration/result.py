"""What calibrating gives: a camera over a board, or the reason there is none."""

from __future__ import annotations

from dataclasses import dataclass

from calibration.camera import Camera


class CalibrationError(ValueError):
    """The picture won't do. The message is one line, with the cause and the cure."""


@dataclass(frozen=True, eq=False)
class Calibration:
    """On baseplates, stud centres lie at (4 + 8i, 4 + 8j) mm."""

    camera: Camera
    size_mm: tuple[float, float]  # the board's bounding box, from the origin
    outline_mm: tuple[tuple[float, float], ...]  # the part of the board that is in the picture
    studded: bool  # False on a bare table
    stud_px: float  # 8 mm at the table's centre
    error_mm: float
    advice: tuple[str, ...] = ()
