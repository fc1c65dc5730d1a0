"""Placing a photo of baseplates."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration import advice, debug, sketches
from calibration.camera import STUD_MM, Floats
from calibration.placing.clues import Clues, find_clues
from calibration.placing.known import Measurements, measurements_of, remember
from calibration.placing.matching import FEW_FEET, Placing, best_placings, shared_board, shared_feet
from calibration.relocate import reframe, with_camera
from calibration.result import CalibrationError, Photo, PlacedPhoto
from calibration.studs import StudReading, read_studs

# Leads over the next best place, in the scores of `matching`. A plain edge of one baseplate gives 48.
SAFE_LEAD, LEAST_LEAD = 45.0, 14.0
FACING_LEAD = 30.0  # against pictures from the far side alone, a stud nearer looks like a brick higher
FACING_DEG = 130.0  # two photos further apart round the table face each other
LEAST_SHARED_FEET = 0.22  # of those that chance would not explain: one table gives over 0.27, two under 0.18
LUCK_PER_DOUBLING = 0.04  # added to that: the best of nine pictures gives another table up to 0.33
LEAST_OVERLAP = 0.25  # of the board, that a photo must have in common with one that is placed
MOST_SPILL = 0.1  # of its studs, that may lie off the board
ONLY_FIGURES = 90.0  # the feet of about a dozen
TELLING_FEET = 0.25  # of the most in common with any picture: one with fewer says too little of the table
ANOTHER_TABLE = "It looks like another table, or the scenery has been moved: take it again, of this table."
ALL_MOVED = (
    "Too little stands where it stood to tell which way round the board is: move fewer pieces between "
    "photos, or set up again with a wall or a tree."
)
WHICH_PART = (
    "It doesn't show which part of the board this is: step back until a corner of the board is in it."
)
WHICH_WAY = (
    "The table looks the same both ways round: stand something in one corner, and take the photos again."
)


@dataclass(frozen=True, eq=False)
class Unplaced:
    """A photo whose camera is known but for whole studs and quarter turns."""

    photo: Photo
    reading: StudReading
    clues: Clues


def read_photo_studs(photo: Photo) -> Unplaced:
    reading = read_studs(photo.image, None, photo.focal_hint_px)
    if advice.BLURRED in reading.calibration.advice:
        raise CalibrationError(advice.BLURRED)
    clues = find_clues(reading.ground, reading.calibration)
    debug.show(f"clues {photo.name}", lambda: sketches.layers(clues.clear, clues.hidden, clues.feet))
    return Unplaced(photo, reading, clues)


def place_on_studs(
    new: Unplaced, placed: Sequence[PlacedPhoto], least_lead: float = LEAST_LEAD
) -> PlacedPhoto:
    known = [measurements_of(photo).clues for photo in placed]
    placings = best_placings(new.clues, known)
    best = placings[0]
    clues = new.clues.moved(best.quarters, best.shift_studs)
    overlaps, spills = np.transpose([shared_board(clues, old) for old in known])
    if overlaps.max() < LEAST_OVERLAP or spills.min() > MOST_SPILL:
        raise CalibrationError(ANOTHER_TABLE)
    shares, counts = np.transpose([shared_feet(clues, old) for old in known])
    if counts.max() < FEW_FEET:
        best = _least_turned(new, placings, placed[0])
        placings = [placing for placing in placings if placing.quarters == best.quarters]
    elif not _is_same_table(shares[counts >= counts.max() * TELLING_FEET]):
        raise CalibrationError(ANOTHER_TABLE if counts.max() > ONLY_FIGURES else ALL_MOVED)
    photo = _in_frame(new, best, placed[0])
    shift_lead = max(least_lead, FACING_LEAD) if all(_faces(photo, other) for other in placed) else least_lead
    leads = [
        (other.quarters == best.quarters, best.score - other.score) for other in placings if other is not best
    ]
    if any(same_way and lead < shift_lead for same_way, lead in leads):
        raise CalibrationError(WHICH_PART)
    if any(lead < least_lead for _, lead in leads):
        raise CalibrationError(WHICH_WAY)
    debug.show(f"placed {photo.name}", lambda: sketches.camera(photo.image, photo.calibration))
    return photo


def _is_same_table(shares: Floats) -> bool:
    """By the feet that a photo has in common with each picture."""
    return bool(shares.max() >= LEAST_SHARED_FEET + LUCK_PER_DOUBLING * np.log2(len(shares)))


def _least_turned(new: Unplaced, placings: Sequence[Placing], first: PlacedPhoto) -> Placing:
    """An empty board is the same either way round, so it is taken to be seen from the same side."""

    def turned_by(placing: Placing) -> float:
        camera = reframe(new.reading.calibration, 90 * placing.quarters, (0, 0)).camera
        return float(np.linalg.norm(camera.camera_from_table - first.calibration.camera.camera_from_table))

    return min(
        (placing for placing in placings if placings[0].score - placing.score < LEAST_LEAD), key=turned_by
    )


def _in_frame(new: Unplaced, placing: Placing, first: PlacedPhoto) -> PlacedPhoto:
    own, evidence = new.reading.calibration, new.reading.evidence
    x_mm, y_mm = (studs * STUD_MM for studs in placing.shift_studs)
    calibration = replace(
        with_camera(first.calibration, reframe(own, 90 * placing.quarters, (x_mm, y_mm)).camera),
        error_mm=own.error_mm,
        advice=own.advice,
        handheld=True,
    )
    clues = new.clues.moved(placing.quarters, placing.shift_studs)
    remember(
        calibration,
        Measurements(clues, evidence.moved(placing.quarters, (x_mm, y_mm)), new.reading.focal_doubt),
    )
    return PlacedPhoto(new.photo.image, calibration, new.photo.name)


def _faces(one: PlacedPhoto, other: PlacedPhoto) -> bool:
    middle_mm = np.array(one.calibration.size_mm) / 2
    ways = [complex(*(photo.calibration.camera.position_mm[:2] - middle_mm)) for photo in (one, other)]
    return bool(abs(np.angle(ways[0] * ways[1].conjugate(), deg=True)) > FACING_DEG)
