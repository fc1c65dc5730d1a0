"""One unit that is on the table, and the judgement of whether it has moved."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from calibration.camera import PLATE_MM, STUD_MM
from vision.things import Piece, Sighting
from vision.tracking.activity import Activity
from vision.tracking.appearance import Appearance, Picture
from vision.tracking.outline import badge_centre, outline_px, turn_deg, with_turret

JITTER_MM = 2.5  # more than a still badge's readings differ by, and less than half a stud
JITTER_DEG = 6.0  # likewise
AGREE_MM, AGREE_DEG = 2 * JITTER_MM, 2 * JITTER_DEG  # two readings may each be out, in opposite ways
HEIGHT_JITTER_MM = 16.0  # between two heights that come from size alone
SLACK_AFTER_BUMP = 1.6  # times the jitter, since two calibrations differ a little
RENEW_S = 1.2  # between stored pictures of a piece's surroundings, to keep up with the light
SAME_PLACE_MM = 12.0  # two figures cannot stand nearer, for their arms and badges
RAY_MM_PER_MM = 1.3  # along a slanting ray, for each millimetre of height


class Track:
    def __init__(self, picture: Picture, piece: Piece, unit: Sighting) -> None:
        self.piece, self.unit = piece, unit
        self.outline_px = outline_px(piece, unit, picture.calibration.camera)
        self.appearance = Appearance(picture, piece, unit) if unit.seen else None
        self.busy_since_s: float | None = None
        self.missing_since_s: float | None = None
        self.ground_changed = False  # the walls were edited, so it may stand higher or lower than we thought
        self._calibration, self._renewed_s = picture.calibration, -math.inf

    def in_place(self, picture: Picture) -> bool:
        return self._body_in_place(picture) and self._turret_in_place(picture)

    def confirm(self) -> None:
        self.unit, self.missing_since_s = replace(self.unit, seen=True), None

    def renew_appearance(self, picture: Picture, activity: Activity, t_s: float) -> None:
        """Keeps up with the light and the neighbours, when no hand is in the way."""
        standing = self.unit.seen and self.missing_since_s is None
        if not (standing and self.appearance and t_s - self._renewed_s > RENEW_S):
            return
        if activity.is_calm(self.appearance.frame_px(picture)):
            self.appearance.see_again(picture)
            self._renewed_s = t_s

    def gave_way_to(self, other: Track) -> bool:
        """Whether another of its kind stands in its place. A figure under a vehicle may be riding in it."""
        alike = (self.piece.hull_mm is None) == (other.piece.hull_mm is None)
        standing = other is not self and other.unit.seen and other.missing_since_s is None
        return alike and standing and apart_mm(self.unit, other.unit) < SAME_PLACE_MM

    def needs_a_fresh_start(self, picture: Picture) -> bool:
        doubted = self.missing_since_s is not None or not self.unit.seen
        return doubted or self.ground_changed or picture.calibration is not self._calibration

    def is_at(self, picture: Picture, reading: Sighting) -> bool:
        slack = 1.0 if picture.calibration is self._calibration else SLACK_AFTER_BUMP
        # Compared in the picture, where a different guess at the height is no move.
        centres = [badge_centre(each, self.piece.badge) for each in (self.unit, reading)]
        before, after = picture.calibration.camera.pixel_from_table(np.array(centres))
        shift_mm = math.dist(before, after) * STUD_MM / picture.calibration.stud_px
        turned_deg = abs(turn_deg(self.unit.heading_deg, reading.heading_deg))
        return shift_mm <= JITTER_MM * slack and turned_deg <= JITTER_DEG * slack

    def revised(self, picture: Picture, piece: Piece, reading: Sighting) -> Sighting:
        """The unit in the light of a reading, with exactly the old numbers for whatever has not moved.

        A move needs two witnesses: the reading differs by more than jitter, and the badge looks different.
        """
        unit = replace(self.unit, seen=True)
        regrounded = self.ground_changed and abs(reading.z_mm - unit.z_mm) > PLATE_MM / 2
        if piece != self.piece or regrounded:
            return reading
        if not self.is_at(picture, reading) and not self._body_in_place(picture):
            return with_turret(reading, unit)
        aim_deg, was_deg = reading.turret_heading_deg, unit.turret_heading_deg
        if aim_deg is None:
            return unit
        if was_deg is not None and (
            abs(turn_deg(was_deg, aim_deg)) <= JITTER_DEG or self._turret_in_place(picture)
        ):
            return unit
        return replace(unit, turret_heading_deg=aim_deg)

    def _body_in_place(self, picture: Picture) -> bool:
        return bool(
            self.appearance and self.appearance.in_place(picture, self.piece.badge, self.unit.heading_deg)
        )

    def _turret_in_place(self, picture: Picture) -> bool:
        if self.piece.turret is None or self.unit.turret_heading_deg is None:
            return True
        return bool(
            self.appearance
            and self.appearance.in_place(picture, self.piece.turret, self.unit.turret_heading_deg)
        )


def apart_mm(one: Sighting, other: Sighting) -> float:
    return math.dist((one.x_mm, one.y_mm, one.z_mm), (other.x_mm, other.y_mm, other.z_mm))


def agree(one: Sighting, other: Sighting) -> bool:
    """Whether two readings are of one pose."""
    aims = (one.turret_heading_deg, other.turret_heading_deg)
    # On scenery of unknown height, each reading has its own guess, which slides it along its ray.
    guesses_mm = min(abs(one.z_mm - other.z_mm), HEIGHT_JITTER_MM) if one.z_mm and other.z_mm else 0.0
    return (
        apart_mm(one, other) <= AGREE_MM + RAY_MM_PER_MM * guesses_mm
        and abs(turn_deg(one.heading_deg, other.heading_deg)) <= AGREE_DEG
        and (aims[0] is None or aims[1] is None or abs(turn_deg(aims[0], aims[1])) <= AGREE_DEG)
    )


def mean_of(one: Sighting, other: Sighting) -> Sighting:
    aims = [aim for aim in (one.turret_heading_deg, other.turret_heading_deg) if aim is not None]
    return replace(
        other,
        x_mm=(one.x_mm + other.x_mm) / 2,
        y_mm=(one.y_mm + other.y_mm) / 2,
        z_mm=(one.z_mm + other.z_mm) / 2,
        heading_deg=_halfway_deg(one.heading_deg, other.heading_deg),
        turret_heading_deg=_halfway_deg(aims[0], aims[-1]) if aims else None,
    )


def _halfway_deg(one_deg: float, other_deg: float) -> float:
    return (one_deg + turn_deg(one_deg, other_deg) / 2) % 360
