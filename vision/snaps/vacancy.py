"""What has no badge is known by the ground that it hides: which spots are empty, and which newly taken."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration import debug
from calibration.result import PlacedPhoto
from vision.badges.feet import SAME_FLOOR_MM
from vision.dice import DIE_MM, Die
from vision.scenery import Company
from vision.scenery.ground import Ground, see_ground
from vision.scenery.plan import PX_PER_MM, Map, paint, straighten
from vision.snaps.rays import is_hidden
from vision.things import Sighting, Spot, Wall
from vision.walls import footprint

CELL_MM = 2 / PX_PER_MM  # of a `Ground`'s maps
CONTEXT_MM = 80.0  # of table round a spot, to learn the ground from
FIGURE_MM, LEGS_MM = 42.0, 16.0  # heights
BARE, TAKEN = 0.25, -0.2  # on the scale of `Ground.bare`
PLAINLY = 0.8  # the share of a silhouette that must be bare for its owner to have gone
GUESS_SLACK = 1.6  # times a guessed height, which the thing may truly be
RIM_MM = 5.0  # round known things, for arms and for the errors of a scan
# Complex millimetres from the middle of the feet: real is away from the lens.
FEET_MM = np.array([0, 3, -3, 3j, -3j])
BODY_MM = np.array([-3.5, 4j, -4j, 0, 3j, -3j, 0, 3j, -3j, 0])  # feet, legs, chest and head
BODY_HEIGHTS_MM = np.array([0, 2, 2, 8, 14, 14, 20, 26, 26, 34])
# Where ground shows: in front, and to the sides.
ROUND_FEET_MM = np.array([-8, -10, -7 + 7j, -7 - 7j, 12j, -12j])
OVERHANG, OVERHANG_SLANT = 0.7, 0.25  # how much wider the outline is right under the lens, and how soon not
LEAST_BODY, LEAST_ROUND_FEET = 0.6, 0.45  # mean values of `Ground.bare`, the first with its sign changed
MOST_KNOWN = 0.5  # the share of the legs that may lie against known things
GLARE_SHADE, GLARE_TINT = 0.2, 0.15  # on the scales of `Ground.look`
APART_MM = 17.0  # what is nearer to a figure's body is a part of it
HIGHEST_SHARE = 0.8  # of the lens's height; a top nearer than that would fill the picture
LEVELS, ANKLE_MM = 6, 2.0  # heights at which a spot is looked through, from just over the studs


@dataclass(frozen=True)
class Arrival:
    """Something of a figure's size that stands where nothing stood before."""

    pixel: Spot  # of its feet
    x_mm: float
    y_mm: float
    z_mm: float = 0.0


class Vacancy:
    """One photo's view of which ground is bare."""

    def __init__(self, photo: PlacedPhoto, floor: BaseGeometry | None = None, z_mm: float = 0.0) -> None:
        """With a `floor`, only that part; one that is raised to `z_mm` is known by its colour alone."""
        self._photo, self._z_mm = photo, z_mm
        camera, board = photo.calibration.camera, shapely.Polygon(photo.calibration.outline_mm)
        lowered = replace(camera, position_mm=camera.position_mm - (0, 0, z_mm))
        wanted = board if floor is None else floor
        plan = straighten(photo.image, lowered, wanted.bounds, FIGURE_MM)
        studded = photo.calibration.studded and not z_mm
        self._ground: Ground = see_ground(
            plan, wanted if z_mm else wanted & shapely.make_valid(board), studded
        )

    @classmethod
    def around(cls, photo: PlacedPhoto, x_mm: float, y_mm: float) -> Vacancy:
        return cls(photo, shapely.Point(x_mm, y_mm).buffer(CONTEXT_MM).envelope)

    def bare_at(self, spots_mm: Any, above_mm: Any = 0.0) -> Map:
        """What shows behind complex spots at their heights: from 1, bare ground, to -1, a thing."""
        return self._sampled(
            self._ground.bare * (self._ground.on_board if self._z_mm else 1), spots_mm, above_mm
        )

    def _sampled(self, values: Map, spots_mm: Any, above_mm: Any) -> Map:
        plan = self._ground.plan
        below_lens, lens_mm = complex(*plan.lens_mm[:2]), plan.lens_mm[2]
        behind = below_lens + (spots_mm - below_lens) * lens_mm / (lens_mm - above_mm)
        cells = (behind - complex(*plan.origin_mm)) / CELL_MM
        rows, columns = np.floor([cells.imag, cells.real]).astype(int)
        inside = (rows >= 0) & (columns >= 0) & (rows < values.shape[0]) & (columns < values.shape[1])
        return np.where(inside, values[rows * inside, columns * inside], 0.0)

    def is_empty(self, x_mm: float, y_mm: float, tall_mm: float) -> bool:
        """Whether only ground shows where something so tall would stand."""
        behind = self.bare_at(complex(x_mm, y_mm) + FEET_MM, np.linspace(ANKLE_MM, tall_mm, LEVELS)[:, None])
        # A wall may show behind a figure's head, and none can behind its legs.
        return bool(max((behind > BARE).mean(), (behind[: LEVELS // 2] > BARE).mean()) >= PLAINLY)

    def arrivals(self, walls: Sequence[Wall], company: Company) -> Iterator[Arrival]:
        """Feet that are not known: a thing that ends towards the lens, with a body over it."""
        ground, known, camera = self._ground, self._known(walls, company), self._photo.calibration.camera
        unknown = (ground.bare < TAKEN) & ~known & ground.on_board
        debug.show("snap: unknown things", lambda: (unknown * 255 + known * 90).astype(np.uint8)[::-1])
        feet = ground.plan.spots(2 * np.argwhere(unknown)[:, ::-1] + 0.5) @ (1, 1j)
        slant = (feet - complex(*camera.position_mm[:2]) + 1e-6) / camera.position_mm[2]
        merit = self._like_feet(feet[:, None], slant[:, None], known)
        taken: list[int] = []
        for index in np.argsort(-merit)[: np.count_nonzero(merit)]:
            bodies = feet[taken, None] + slant[taken, None] * BODY_HEIGHTS_MM
            if (abs(bodies - feet[index]) > APART_MM).all():
                taken.append(index)
                x_mm, y_mm = float(feet[index].real), float(feet[index].imag)
                x_px, y_px = camera.pixel_from_table((x_mm, y_mm, 0.0)).tolist()
                yield Arrival((x_px, y_px), x_mm, y_mm)

    def _like_feet(self, feet: Map, slant: Map, known: Map) -> Map:
        """For (n, 1) spots: from 0, no figure's feet, to 2."""
        # Seen from above, the body stands out round the feet.
        away = slant / abs(slant) * (1 + OVERHANG * np.exp(-abs(slant) / OVERHANG_SLANT))
        on_body, round_feet = (feet + away * BODY_MM, BODY_HEIGHTS_MM), (feet + away * ROUND_FEET_MM, 0.0)
        bare = cv2.blur(self._ground.bare, (2, 2))
        body, clear = -self._sampled(bare, *on_body).mean(1), self._sampled(bare, *round_feet).mean(1)
        legs_known = self._sampled(known, feet, BODY_HEIGHTS_MM[BODY_HEIGHTS_MM <= LEGS_MM]).mean(1)
        light, *tints = cv2.split(cv2.blur(self._ground.look, (3, 3)))
        (own_light, own_tint), (usual_light, usual_tint) = (
            [self._sampled(each, *where) for each in (light, tints[0] + 1j * tints[1])]
            for where in (on_body, round_feet)
        )
        # A reflection is nowhere darker than the ground, and its tint is the ground's, paler.
        usual_tint = usual_tint.mean(1, keepdims=True) + 1e-6
        other_tint = abs(own_tint - usual_tint * (own_tint / usual_tint).real.clip(0, 1)).max(1)
        glare = (own_light.min(1) > usual_light.mean(1) - GLARE_SHADE) & (other_tint < GLARE_TINT)
        fits = (body > LEAST_BODY) & (clear > LEAST_ROUND_FEET) & (legs_known < MOST_KNOWN) & ~glare
        return np.where(fits, body + clear, 0.0)

    def _known(self, walls: Sequence[Wall], company: Company) -> Map:
        plan = self._ground.plan
        known, highest_mm = np.zeros(self._ground.bare.shape, np.uint8), HIGHEST_SHARE * plan.lens_mm[2]
        for part in company.parts():
            paint(known, plan.outline(*part) / 2)
        for wall in walls:
            top_mm = min(wall.height_mm * (GUESS_SLACK if wall.guessed else 1), highest_mm)
            low, high = (
                plan.pixels(wall.footprint_mm, z_mm) / 2 for z_mm in (min(wall.bottom_mm, top_mm), top_mm)
            )
            paint(known, high)
            sides = np.stack([low, high, np.roll(high, 1, 0), np.roll(low, 1, 0)], 1).round().astype(np.int32)
            for side in sides:
                cv2.fillConvexPoly(known, side, 1)
        return cv2.dilate(known, np.ones((2 * round(RIM_MM / CELL_MM) + 1,) * 2, np.uint8)) > 0


def has_left_floor(figure: Sighting, walls: Sequence[Wall], earlier: PlacedPhoto, now: PlacedPhoto) -> bool:
    """For a figure on the scenery: its legs stood out from their floor, and now nothing does."""
    feet = shapely.Point(figure.x_mm, figure.y_mm)
    level = [footprint(wall) for wall in walls if abs(wall.height_mm - figure.z_mm) <= SAME_FLOOR_MM]
    floor = shapely.union_all(level) & feet.buffer(CONTEXT_MM)
    lens_mm = now.calibration.camera.position_mm
    if floor.area == 0 or is_hidden((figure.x_mm, figure.y_mm, figure.z_mm), lens_mm, walls):
        return False
    was, is_now = (
        Vacancy(photo, floor, figure.z_mm).is_empty(figure.x_mm, figure.y_mm, LEGS_MM)
        for photo in (earlier, now)
    )
    return is_now and not was


def was_not_there(die: Die, earlier: PlacedPhoto) -> bool:
    return Vacancy.around(earlier, die.x_mm, die.y_mm).is_empty(die.x_mm, die.y_mm, DIE_MM)
