"""Finds the roster's units in a picture, in a part of one, or in several pictures together."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import cv2

from calibration import debug
from calibration.camera import Camera, Image
from calibration.result import Calibration, PlacedPhoto
from vision.badges import naming
from vision.badges.assign import Sighted, assigned, mounts_of
from vision.badges.badge import Badge, size_at
from vision.badges.crossing import crossed
from vision.badges.edges import measured
from vision.badges.feet import Floors
from vision.badges.palette import (
    ENOUGH_BADGES,
    FEWEST_TO_BLAME_COLOURS,
    LEGAL_CODES,
    MOST_BADGES,
    Palette,
    best_start,
    is_of_one_hue,
    spoilt_starts,
)
from vision.badges.reading import COLOURLESS, SWAPPED, TINTED, BadgeReading
from vision.badges.shape import Shapes, shapes_in
from vision.codes import mirror, turns
from vision.overhead import Region
from vision.things import HAT_MM, Piece, Sighting, Wall

Named = tuple[Palette, list[Badge], list[Badge]]  # the badges that are sure in it, and those that are not

LEAST_READ_SHARE = 0.5  # of clear shapes; where fewer can be named, the colours are at fault
SAME_FIGURE_MM = 10.0  # two figures cannot stand nearer
GROUND_SIZES = (
    0.035  # the nearer within this a size is to one on the ground, the more it shows the camera's bias
)
USUAL_BIAS = 0.006  # of a camera's sizes, as a standard deviation
LEAST_SIZE_ERROR = 0.003  # so that no one badge sets the bias


class BadgeReader:
    """Remembers the room's colours, and whether the picture is mirrored, from one reading to the next."""

    def __init__(self, pieces: Iterable[Piece] = ()) -> None:
        self.pieces = tuple(pieces)
        self._palette: Palette | None = None
        self._mirrored = False
        self._size_bias = 1.0
        self._kept: WeakKeyDictionary[PlacedPhoto, tuple[tuple[Piece, ...], Sighted]] = WeakKeyDictionary()
        self._floors: tuple[Sequence[Wall], Floors] = (), Floors(())

    def read(
        self,
        image: Image,
        calibration: Calibration,
        walls: Sequence[Wall] = (),
        region_px: Region | None = None,
        others: Sequence[Sighting] = (),
        skipping: Collection[str] = (),
    ) -> BadgeReading:
        """Read the badges centred in the region. `others` are units already known: figures may ride them.

        The pieces named in `skipping` are not looked for, which saves time.
        """
        seen = self._sighted(PlacedPhoto(image, calibration), region_px, walls, skipping)
        return self._reading(seen, walls, others)

    def read_together(self, photos: Sequence[PlacedPhoto], walls: Sequence[Wall] = ()) -> BadgeReading:
        """The first photo's reading, made exact by the others, and with the units that only they show.

        A unit that was moved between photos is where the first has it. Reading a photo again costs little.
        """
        first, *rest = crossed([self._sighted_once(photo) for photo in photos])
        reading = self._reading(first, walls, ())
        if reading.mirrored:
            return reading
        units, errors_mm = {unit.name: unit for unit in reading.units}, dict(reading.height_error_mm)
        missing = [piece for piece in self.pieces if piece.name not in units]
        for piece in sorted(missing, key=lambda piece: piece.hull_mm is None):
            for seen in _best_first(rest, piece):
                other = self._reading(seen, walls, list(units.values()))
                if other.units:
                    units[piece.name] = other.units[0]
                    errors_mm |= other.height_error_mm
                    break
        in_order = tuple(units[piece.name] for piece in self.pieces if piece.name in units)
        reading = replace(reading, units=in_order, height_error_mm=errors_mm)
        return self._with_hidden(reading, first.photo.calibration.camera, rest, walls)

    def _with_hidden(
        self, reading: BadgeReading, camera: Camera, pictures: Sequence[Sighted], walls: Sequence[Wall]
    ) -> BadgeReading:
        """With the unknown badges that two or more of the pictures agree on, where `camera` has them."""
        known = {mount.code for _, mount in mounts_of(self.pieces)}
        figures, strangers = list(reading.unnamed), list(reading.strangers)
        for seen in pictures:
            badges = [badge for badge in seen.sure if badge.crossed and badge.code not in known]
            other = self._reading(replace(seen, sure=badges, unsure=()), walls, ())
            for figure, stranger in zip(other.unnamed, other.strangers, strict=True):
                feet_mm = (figure.x_mm, figure.y_mm)
                if any(math.dist(feet_mm, (each.x_mm, each.y_mm)) <= SAME_FIGURE_MM for each in figures):
                    continue
                figures.append(figure)
                if all(each.code != stranger.code for each in strangers):
                    x, y = camera.pixel_from_table((*feet_mm, figure.z_mm + HAT_MM)).tolist()
                    strangers.append(replace(stranger, pixel=(x, y)))
        return replace(reading, unnamed=tuple(figures), strangers=tuple(strangers))

    def _reading(self, seen: Sighted, walls: Sequence[Wall], others: Sequence[Sighting]) -> BadgeReading:
        if seen.mirrored:
            return BadgeReading(mirrored=True)
        return assigned(seen, self.pieces, self._floors_of(walls), others)

    def _floors_of(self, walls: Sequence[Wall]) -> Floors:
        if tuple(walls) != self._floors[0]:
            self._floors = tuple(walls), Floors(walls)
        return self._floors[1]

    def _sighted_once(self, photo: PlacedPhoto) -> Sighted:
        if photo not in self._kept or self._kept[photo][0] != self.pieces:
            # A copy, or the entry would keep its own key alive.
            self._kept[photo] = self.pieces, self._sighted(replace(photo), None)
        return self._kept[photo][1]

    def _sighted(
        self,
        photo: PlacedPhoto,
        region_px: Region | None,
        walls: Sequence[Wall] = (),
        skipping: Collection[str] = (),
    ) -> Sighted:
        image, camera = photo.image, photo.calibration.camera
        codes = LEGAL_CODES.intersection(mount.code for _, mount in mounts_of(self.pieces))
        region = region_px or (0, 0, *camera.size_px)
        high = self._floors_of(walls).high_part(region, camera) if walls or region_px else region
        shapes = naming.distinct(shapes_in(image, photo.calibration, region, high))
        clear = shapes.only(naming.shape_costs(shapes) < naming.CLEAR_SHAPE)
        sure: list[Badge] = []
        unsure, colour_fault = list(sure), None
        if len(shapes):
            palette, sure, unsure = self._named(shapes, clear, codes)
            colour_fault = SWAPPED if palette.swapped else TINTED if palette.tinted else None
        misread = len(clear) >= ENOUGH_BADGES and len(sure) < LEAST_READ_SHARE * len(clear)
        if misread or (region_px is None and not sure and is_of_one_hue(image)):
            self._palette = None
            return Sighted(photo, colour_fault=COLOURLESS)
        if region_px is None:
            self._mirrored = _reads_better_mirrored(sure, codes, self._mirrored)
        if self._mirrored:
            return Sighted(photo, mirrored=True)
        skipped = {mount.code for piece, mount in mounts_of(self.pieces) if piece.name in skipping}
        sure, unsure = ([badge for badge in each if badge.code not in skipped] for each in (sure, unsure))
        badges = measured(image, camera, sure + unsure)
        if region_px is None and not skipping:
            self._size_bias = _size_bias(badges[: len(sure)], self.pieces, camera)
            debug.show("badges", lambda: _labelled(image, camera, badges, len(sure)))
        badges = [replace(badge, size=badge.size / self._size_bias) for badge in badges]
        return Sighted(photo, badges[: len(sure)], badges[len(sure) :], colour_fault=colour_fault)

    def _named(self, shapes: Shapes, clear: Shapes, codes: frozenset[str]) -> Named:
        """A few badges may tint the palette for this reading; only many may change it for good."""
        start = best_start(clear.colours[:MOST_BADGES], self._palette)
        if len(clear) < ENOUGH_BADGES:
            return start, *naming.name(shapes, start.costs(shapes.colours), codes)
        named = _best_for_roster(start, shapes, clear, codes)
        self._palette = named[0]
        return named


def _best_for_roster(start: Palette, shapes: Shapes, clear: Shapes, codes: frozenset[str]) -> Named:
    """Spoilt colours can pass for good ones, and give badges that nobody has built."""
    clear_spots = set((clear.spot_mm @ (1, 1j)).tolist())

    def tried(palette: Palette) -> tuple[int, Named]:
        palette = palette.refined(clear.colours, naming.surprise(codes))
        sure, unsure = naming.name(shapes, palette.costs(shapes.colours), codes)
        read = [badge.code for badge in sure if badge.spot in clear_spots]
        ways = (read, [mirror(code) for code in read])
        found = max(sum(not codes.isdisjoint(turns(code)) for code in way) for way in ways)
        return found, (palette, sure, unsure)

    found, named = tried(start)
    if found >= LEAST_READ_SHARE * min(len(clear), len(codes)):
        return named
    others = (tried(other) for other, _ in spoilt_starts(clear.colours[:MOST_BADGES]))
    more, spoilt = max(others, key=lambda other: other[0])
    return spoilt if more >= max(2 * found, FEWEST_TO_BLAME_COLOURS) else named


def _best_first(pictures: Sequence[Sighted], piece: Piece) -> list[Sighted]:
    """The pictures that show a piece, cut down to its badges; first those that most others bear out."""
    codes = {mount.code for _, mount in mounts_of([piece])}
    ranked = []
    for seen in pictures:
        badges = [badge for badge in seen.sure if badge.code in codes]
        if own := [badge for badge in badges if badge.code == piece.badge.code]:
            rank = (-max(badge.witnesses for badge in own), -len({badge.code for badge in badges}))
            ranked.append((rank, replace(seen, sure=badges, unsure=())))
    return [seen for _, seen in sorted(ranked, key=lambda pair: pair[0])]


def _reads_better_mirrored(badges: Sequence[Badge], codes: frozenset[str], so_far: bool) -> bool:
    seen = {badge.code for badge in badges}
    flipped = {code for code in seen if codes.intersection(turns(mirror(code)))}
    against, in_favour = len((seen & codes) - flipped), len(flipped - codes)
    return so_far if against == in_favour else in_favour > against


def _size_bias(badges: Sequence[Badge], pieces: Sequence[Piece], camera: Camera) -> float:
    """By how much this camera, or a family's printer, swells badges. Most units stand on the ground."""
    heights_mm = {mount.code: mount.height_mm for _, mount in mounts_of(pieces)}
    total, weight = 0.0, USUAL_BIAS**-2
    for badge in badges:
        if badge.code in heights_mm:
            swell = badge.size / float(size_at(camera, heights_mm[badge.code])) - 1
            say = max(0.0, 1 - (swell / GROUND_SIZES) ** 2) / (badge.size_error**2 + LEAST_SIZE_ERROR**2)
            total, weight = total + say * swell, weight + say
    return 1 + total / weight


def _labelled(image: Image, camera: Camera, badges: Sequence[Badge], sure: int) -> Image:
    picture = image.copy()
    for index, badge in enumerate(badges):
        x, y = map(round, badge.pixel(camera))
        label = "{}{} {:.0f}+-{:.0f} mm".format(badge.code, "?" * (index >= sure), *badge.height_mm(camera))
        cv2.drawMarker(picture, (x, y), (255, 0, 255), markerSize=8)
        cv2.putText(picture, label, (x + 20, y), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255, 0, 255))
    return picture
