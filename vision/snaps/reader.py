"""Keeps the table from one snap to the next."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from calibration.camera import Image
from calibration.result import PlacedPhoto
from vision.badges import BadgeReader, BadgeReading
from vision.badges.feet import GROUND_ERROR_MM
from vision.dice import Die, Throws, find_dice
from vision.scenery import Company
from vision.snaps.moves import Fix, is_in_the_air, revised
from vision.snaps.vacancy import BARE, FEET_MM, FIGURE_MM, Arrival, Vacancy, has_left_floor, was_not_there
from vision.things import Piece, Scan, Sighting, UnknownBadge, Wall
from vision.tracking.track import apart_mm

SAME_POSE_MM = 4.0  # the game may have rounded a place, or stood it on a floor
RAISED_MM = 8.0  # a figure any higher stands on scenery, and not on the ground
PHOTOS_KEPT = 3  # to show that a spot was bare, which one of them may hide
BAREHEADED_MM = FIGURE_MM - 6  # a figure with no hat is shorter


@dataclass(frozen=True)
class Snap:
    units: tuple[Sighting, ...]  # the whole table; one that does not show keeps its place, and is not `seen`
    moved: tuple[str, ...] = ()  # or turned, or seen for the first time
    strangers: tuple[UnknownBadge, ...] = ()
    thrown: tuple[Die, ...] = ()
    left: tuple[str, ...] = ()  # figures with no badge whose spots are plainly empty
    arrivals: tuple[Arrival, ...] = ()  # looked for only while there are figures with no badge
    advice: tuple[str, ...] = ()


class SnapReader:
    """Not thread-safe. `image` is the picture that `scan` was made from."""

    def __init__(self, pieces: Sequence[Piece], scan: Scan, image: Image) -> None:
        self._reader, self._walls, self._units = BadgeReader(pieces), scan.walls, scan.units
        self._earlier = [PlacedPhoto(image, scan.calibration)]
        errors_mm = self._reader.read(image, scan.calibration, scan.walls).height_error_mm
        lens_mm = scan.calibration.camera.position_mm
        self._fixes = {
            unit.name: Fix(unit, lens_mm, errors_mm.get(unit.name, GROUND_ERROR_MM)) for unit in scan.units
        }
        self._throws = Throws(find_dice(image, scan.calibration))

    def set_pieces(self, pieces: Sequence[Piece]) -> None:
        self._reader.pieces = tuple(pieces)

    def set_walls(self, walls: Sequence[Wall]) -> None:
        self._walls = tuple(walls)

    def read(
        self, photo: PlacedPhoto, units: Sequence[Sighting] | None = None, by_hand: Sequence[Sighting] = ()
    ) -> Snap:
        """`units` are where the game holds the badged units now, if not where the last snap left them.

        `by_hand` are the figures with no badge.
        """
        held = {unit.name: unit for unit in (self._units if units is None else units)}
        reading = self._reader.read(photo.image, photo.calibration, self._walls, None, list(held.values()))
        snap = self._with_badges(photo, reading, held)
        dice = find_dice(photo.image, photo.calibration)
        snap = replace(snap, thrown=self._thrown(dice))
        if by_hand:
            snap = self._with_figures(snap, photo, by_hand, dice)
        self._units, self._earlier = snap.units, [*self._earlier, photo][-PHOTOS_KEPT:]
        return snap

    def _with_badges(self, photo: PlacedPhoto, reading: BadgeReading, held: dict[str, Sighting]) -> Snap:
        read, lens_mm = {unit.name: unit for unit in reading.units}, photo.calibration.camera.position_mm
        vehicles = [piece for piece in self._reader.pieces if piece.hull_mm]
        table, moved, advice = [], [], list(reading.advice)
        for piece in self._reader.pieces:
            name, was = piece.name, held.get(piece.name)
            unit = was and replace(was, seen=False)
            if name in read:
                fix, last = Fix(read[name], lens_mm, reading.height_error_mm[name]), self._fixes.get(name)
                last = last if was and last and apart_mm(was, last.unit) < SAME_POSE_MM else None
                seen = revised(piece, was, last, fix) if was else fix.unit
                if was and seen == replace(was, seen=True):
                    unit = seen
                elif is_in_the_air(seen, self._walls, vehicles, held | read):
                    advice.append(f"{name} seems to be in the air: put it down, and take the photo again")
                else:
                    unit, self._fixes[name] = seen, replace(fix, unit=seen)
                    moved.append(name)
            table += [unit] if unit else []
        return Snap(tuple(table), tuple(moved), reading.strangers, advice=tuple(advice))

    def _thrown(self, dice: Sequence[Die]) -> tuple[Die, ...]:
        """A die may have lain there unread, unless the last photo showed ground there, or another die."""
        lay, thrown = Throws(self._throws.known), []
        for die in self._throws.among(dice):
            if lay.is_at(die) or was_not_there(die, self._earlier[-1]):
                thrown.append(die)
            elif die.sure:  # with both in doubt, it is more likely a part of the scenery
                thrown.append(replace(die, sure=False))
        return tuple(thrown)

    def _with_figures(
        self, snap: Snap, photo: PlacedPhoto, by_hand: Sequence[Sighting], dice: Sequence[Die]
    ) -> Snap:
        vacancy = Vacancy(photo)
        left = tuple(
            figure.name
            for figure in by_hand
            if (
                has_left_floor(figure, self._walls, self._earlier[-1], photo)
                if figure.z_mm > RAISED_MM
                else vacancy.is_empty(figure.x_mm, figure.y_mm, BAREHEADED_MM)
            )
        )
        standing = [replace(unit, seen=True) for unit in (*snap.units, *by_hand) if unit.name not in left]
        company = Company(self._reader.pieces, standing, [(die.x_mm, die.y_mm) for die in dice])
        arrivals = tuple(each for each in vacancy.arrivals(self._walls, company) if self._was_bare(each))
        return replace(snap, left=left, arrivals=arrivals)

    def _was_bare(self, arrival: Arrival) -> bool:
        feet_mm = complex(arrival.x_mm, arrival.y_mm) + FEET_MM
        return any(
            Vacancy.around(photo, arrival.x_mm, arrival.y_mm).bare_at(feet_mm).mean() > BARE
            for photo in reversed(self._earlier)
        )
