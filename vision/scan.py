"""One picture to the whole table: the camera, the walls and the units."""

from __future__ import annotations

from collections.abc import Sequence

from calibration.camera import Image
from calibration.corners import calibrate_from_corners
from calibration.result import Calibration, CalibrationError, PlacedPhoto
from calibration.studs import calibrate_from_studs
from vision.badges import BadgeReader
from vision.dice import find_dice
from vision.scenery import Company, find_scenery
from vision.things import Piece, Scan, Setup, Sighting, WallTap


def scan(image: Image, pieces: Sequence[Piece], setup: Setup, reader: BadgeReader | None = None) -> Scan:
    """Raises CalibrationError if the picture won't do."""
    return survey(image, calibrate(image, setup), pieces, setup.wall_taps, reader)


def calibrate(image: Image, setup: Setup, focal_hint_px: float | None = None) -> Calibration:
    if setup.corners_px is None:
        return calibrate_from_studs(image, setup.camera_height_mm, focal_hint_px)
    if setup.size_mm is None:
        raise CalibrationError("the table's corners need its size as well: give its width and depth")
    size_px = (image.shape[1], image.shape[0])
    return calibrate_from_corners(
        size_px, setup.corners_px, setup.size_mm, setup.camera_height_mm, focal_hint_px
    )


def survey(
    image: Image,
    calibration: Calibration,
    pieces: Sequence[Piece],
    taps: Sequence[WallTap] = (),
    reader: BadgeReader | None = None,
    views: Sequence[PlacedPhoto] = (),
    by_hand: Sequence[Sighting] = (),
) -> Scan:
    """Scan with a known calibration. A `reader` is given these pieces, and keeps the colours it learns."""
    reader = reader or BadgeReader()
    reader.pieces = tuple(pieces)
    photos = (PlacedPhoto(image, calibration), *views)
    # Scenery needs the units, to leave them out; feet need the scenery, to stand on it.
    first = reader.read_together(photos)
    dice = tuple(find_dice(image, calibration))
    units = (*first.units, *by_hand, *first.unnamed)
    company = Company(reader.pieces, units, [(die.x_mm, die.y_mm) for die in dice])
    scenery = find_scenery(photos, company, taps)
    reading = reader.read_together(photos, scenery.walls)
    return Scan(
        calibration,
        scenery.walls,
        reading.units,
        reading.strangers,
        reading.mirrored,
        calibration.advice + reading.advice,
        tuple(views),
        scenery.doubts,
        dice,
    )
