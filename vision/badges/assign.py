"""Gives each badge of one picture to its piece, and stands the piece on something."""

from __future__ import annotations

import cmath
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from calibration.camera import BRICK_MM, STUD_MM, Camera
from calibration.result import PlacedPhoto
from vision.badges import feet, lying, naming
from vision.badges.badge import Badge
from vision.badges.body import figure_contrast
from vision.badges.feet import Floor, Floors, Stance
from vision.badges.footing import StudWitness
from vision.badges.legs import leg_costs
from vision.badges.reading import BadgeDoubt, BadgeReading
from vision.codes import turns
from vision.things import HAT_MM, Mount, Piece, Sighting, UnknownBadge

UNCLEAR = "its badge is too unclear to read"
TOO_FAR = "it is too far off to tell how high it stands: look from nearer"
TWIN_MARGIN = 6.0  # by which one of two like badges must beat the other
USUAL_STANCE = 2.0  # a cost that most units come under
WITNESS_WORTH = 6.0  # a badge that another picture bears out may cost this much more
MOST_ASTRAY_MM = 3.5  # on a ray flatter than 45°, a wrong height puts the feet even further out sideways
SAME_FLOOR_ODDS = 30.0  # that two raised figures share a floor, if they touch and look equally high
NEIGHBOURS_MM = 70.0  # those odds fall by e for each such distance between them
BESIDE_BOARD_MM = 3 * STUD_MM  # a badge of unknown height may seem this far out
TURRET_SLACK_SHARE = 0.15  # of its distance from the hull's badge, whose heading is a little out
HEADING_LEVER_MM = 3 * STUD_MM  # one badge's seams give as good a heading as two badges this far apart
OWN_HULL = 1.3  # scenery under so many times a hull's area may be the vehicle, scanned before it was enrolled
LOW_MOUNT_MM = 2 * BRICK_MM  # so low a badge is the size of a spare, and has no body under it


@dataclass(frozen=True)
class Sighted:
    """The badges that one picture shows."""

    photo: PlacedPhoto
    sure: Sequence[Badge] = ()
    unsure: Sequence[Badge] = ()
    mirrored: bool = False
    colour_fault: str | None = None


@dataclass(frozen=True)
class _Place:
    piece: Piece
    badge: Badge
    stance: Stance

    @property
    def cost(self) -> float:
        return self.badge.cost + self.stance.cost


def mounts_of(pieces: Sequence[Piece]) -> list[tuple[Piece, Mount]]:
    return [(piece, mount) for piece in pieces for mount in (piece.badge, piece.turret) if mount]


def assigned(
    seen: Sighted, pieces: Sequence[Piece], floors: Floors, others: Sequence[Sighting]
) -> BadgeReading:
    """`others` are units already known: figures may ride them."""
    if not (seen.sure or seen.unsure):  # as in half of the tracker's looks
        return BadgeReading(colour_fault=seen.colour_fault)
    vehicles = {piece.name: piece for piece in pieces if piece.hull_mm}
    roofs = {unit.name: feet.roof(vehicles[unit.name], unit) for unit in others if unit.name in vehicles}
    copies = Counter(min(turns(mount.code)) for _, mount in mounts_of(pieces))
    assignment, camera = _Assignment(seen, floors, roofs), seen.photo.calibration.camera
    for piece in sorted(pieces, key=lambda piece: piece.hull_mm is None):  # vehicles first, for their riders
        assignment.look_for(piece, shared=copies[min(turns(piece.badge.code))] > 1)
    found = assignment.places
    places = [
        _levelled(found[piece.name], list(found.values()), camera) for piece in pieces if piece.name in found
    ]
    posed = [assignment.pose(place) for place in places]
    owners = {mount.code: piece.name for piece, mount in mounts_of(pieces)}
    for badge in seen.unsure:
        if owners.get(badge.code) not in found and assignment.may_be_unit(badge):
            assignment.doubt(badge, owners.get(badge.code), UNCLEAR)
    unknown = [badge for badge in seen.sure if badge.code not in owners and assignment.may_be_unit(badge)]
    return BadgeReading(
        units=tuple(unit for unit, _ in posed),
        strangers=tuple(
            UnknownBadge(each.code, each.pixel(camera), _degrees(each.heading)) for each in unknown
        ),
        doubts=tuple(assignment.doubts),
        pixels={unit.name: tuple(badge.pixel(camera) for badge in badges) for unit, badges in posed},
        height_error_mm={place.piece.name: place.stance.error_mm for place in places},
        colour_fault=seen.colour_fault,
        unnamed=tuple(assignment.unnamed(badge) for badge in unknown),
    )


class _Assignment:
    def __init__(self, seen: Sighted, floors: Floors, roofs: dict[str, Floor]) -> None:
        self.image, self.calibration, self.badges = seen.photo.image, seen.photo.calibration, seen.sure
        self.camera, self.floors, self.roofs = self.calibration.camera, floors, roofs
        self.studs = StudWitness(seen.photo)
        self.places: dict[str, _Place] = {}
        self.doubts: list[BadgeDoubt] = []

    def look_for(self, piece: Piece, shared: bool) -> None:
        places = sorted(self._places(piece), key=lambda place: place.cost)
        if not places:
            for turret in self._turrets(piece):
                self.doubt(turret, piece.name, "its turret shows, but not the badge on its hull")
        elif shared:
            self.doubt(places[0].badge, piece.name, "the roster has its badge twice")
        elif len(places) > 1 and places[1].cost - places[0].cost < TWIN_MARGIN:
            for place in places:
                self.doubt(place.badge, piece.name, "two badges on the table look like its own")
        else:
            self.places[piece.name] = places[0]
            if piece.hull_mm:
                self.roofs[piece.name] = feet.roof(piece, self.pose(places[0])[0])

    def pose(self, place: _Place) -> tuple[Sighting, list[Badge]]:
        """The unit, and the badges that give it."""
        piece, badge, z_mm = place.piece, place.badge, place.stance.z_mm
        # Where rays cross, the spot is exact, even if the floor is a plate higher than we take it to be.
        under_mm = badge.height_mm(self.camera)[0] - piece.badge.height_mm if badge.crossed else z_mm
        for turret in self._turrets(piece):
            if both := _pose_from_both(self.camera, under_mm, piece, badge, turret):
                centre, heading = both
                aim = _degrees(turret.heading)
                return Sighting(piece.name, centre.real, centre.imag, z_mm, _degrees(heading), aim), [
                    badge,
                    turret,
                ]
        centre = complex(badge.feet(self.camera, piece.badge, under_mm))
        return Sighting(piece.name, centre.real, centre.imag, z_mm, _degrees(badge.heading)), [badge]

    def may_be_unit(self, badge: Badge) -> bool:
        spots = (badge.spot, badge.over(self.camera, badge.height_mm(self.camera)[0]))
        near_board = any(feet.on_board(spot, self.calibration, slack_mm=BESIDE_BOARD_MM) for spot in spots)
        return near_board and not lying.could_be_decoration(badge, self.calibration)

    def doubt(self, badge: Badge, name: str | None, why: str) -> None:
        self.doubts.append(BadgeDoubt(badge.pixel(self.camera), name, why))

    def _turrets(self, piece: Piece) -> list[Badge]:
        return [badge for badge in self.badges if piece.turret and badge.code == piece.turret.code]

    def unnamed(self, badge: Badge) -> Sighting:
        """A figure in a hat, under a badge that is in no roster."""
        piece = Piece("", Mount(badge.code, HAT_MM))
        return self.pose(_Place(piece, badge, self._stance(badge, piece)[0]))[0]

    def _stance(self, badge: Badge, piece: Piece) -> tuple[Stance, list[Floor]]:
        """And the scenery near it."""
        mount, camera = piece.badge, self.camera
        high_mm, error_mm = badge.height_mm(camera)
        z_mm = max(0.0, high_mm - mount.height_mm)
        low, high = (
            badge.feet(camera, mount, each) for each in (-mount.height_mm, z_mm + feet.FLOOR_REACH * error_mm)
        )
        walls = self.floors.along(low, high, feet.NARROW_MM + abs(complex(*mount.offset_mm)))
        if piece.hull_mm:
            floors = [wall for wall in walls if wall.top.area > OWN_HULL * math.prod(piece.hull_mm)]
        else:
            floors = [*walls, *self.roofs.values()]
        witnesses = []
        if not (piece.hull_mm or badge.crossed):
            witnesses.append(partial(leg_costs, self.image, camera, badge, mount))
            if self.calibration.studded:
                witnesses.append(partial(self.studs.costs, badge.feet(camera, mount, z_mm), z_mm))
        return feet.stance(badge, piece, camera, floors, len(self.floors) > 0, witnesses), walls

    def _places(self, piece: Piece) -> Iterator[_Place]:
        mount, camera = piece.badge, self.camera
        for badge in self.badges:
            if badge.code != mount.code:
                continue
            stance, walls = self._stance(badge, piece)
            if not feet.on_board(badge.feet(camera, mount, stance.z_mm), self.calibration):
                continue
            in_a_mosaic = badge.inlaid and not (stance.on_floor or badge.crossed)
            if in_a_mosaic or self._is_lying(badge, piece, stance.z_mm, walls):
                self.doubt(badge, piece.name, "tiles like its badge seem to lie on the table")
            elif _is_unclear(badge, stance):
                self.doubt(badge, piece.name, UNCLEAR)
            elif stance.error_mm * (abs(badge.slope(camera)) - 1) > MOST_ASTRAY_MM:
                self.doubt(badge, piece.name, TOO_FAR)
            else:
                yield _Place(piece, badge, stance)

    def _is_lying(self, badge: Badge, piece: Piece, z_mm: float, walls: Sequence[Floor]) -> bool:
        mount = piece.badge
        lies = partial(lying.looks_like_scenery, badge, z_mm + mount.height_mm, self.calibration, walls)
        if piece.hull_mm or mount.height_mm <= LOW_MOUNT_MM:
            return lies()
        # A body can only speak for the badge, and looking for one takes time.
        return lies(figure=0) and lies(figure_contrast(self.image, self.camera, badge, mount, z_mm))


def _is_unclear(badge: Badge, stance: Stance) -> bool:
    if not (badge.crossed or stance.on_floor):
        return badge.cost + stance.cost / 2 > naming.WORST_UNKNOWN_COST
    cost = badge.cost + max(0.0, stance.cost - USUAL_STANCE) / 2
    return cost > naming.WORST_COST + WITNESS_WORTH * badge.crossed


def _levelled(place: _Place, places: Sequence[_Place], camera: Camera) -> _Place:
    """A height from size alone, averaged with those of neighbours on what seems the same floor."""
    own = place.stance
    if own.on_floor or place.badge.crossed:
        return place

    def spot(each: _Place) -> complex:
        return complex(each.badge.feet(camera, each.piece.badge, each.stance.z_mm))

    total, weight = own.z_mm * own.error_mm**-2, own.error_mm**-2
    for other in places:
        if other is place or other.stance.on_floor:
            continue
        mate, apart_mm = other.stance, abs(spot(other) - spot(place))
        errors = (mate.z_mm - own.z_mm) / math.hypot(mate.error_mm, own.error_mm)
        odds = SAME_FLOOR_ODDS * math.exp(-(errors**2) / 2 - apart_mm / NEIGHBOURS_MM)
        say = odds / (1 + odds) * mate.error_mm**-2
        total, weight = total + say * mate.z_mm, weight + say
    return replace(place, stance=replace(own, z_mm=total / weight))


def _pose_from_both(
    camera: Camera, z_mm: float, piece: Piece, hull: Badge, turret: Badge
) -> tuple[complex, float] | None:
    """A vehicle's centre and heading from its two badges, or None if that turret is not on this hull."""
    assert piece.turret
    pivot = complex(turret.over(camera, z_mm + piece.turret.height_mm))
    seen = pivot - complex(hull.over(camera, z_mm + piece.badge.height_mm))
    built = complex(*piece.turret.offset_mm) - complex(*piece.badge.offset_mm)
    if abs(seen - built * cmath.rect(1, hull.heading)) > STUD_MM + TURRET_SLACK_SHARE * abs(built):
        return None
    # Two badges far apart give a better heading than the seams of one.
    heading = cmath.phase(seen * built.conjugate() + HEADING_LEVER_MM**2 * cmath.rect(1, hull.heading))
    return pivot - complex(*piece.turret.offset_mm) * cmath.rect(1, heading), heading


def _degrees(radians: float) -> float:
    return math.degrees(radians) % 360
