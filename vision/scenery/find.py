"""Pictures of a table to its scenery."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration import debug
from calibration.camera import BRICK_MM, PLATE_MM
from calibration.result import PlacedPhoto
from vision.scenery.arches import ARCH_MM, with_arches
from vision.scenery.boxes.find import Boxes, find_boxes
from vision.scenery.boxes.tapped import sample_at
from vision.scenery.carving import carve, without_figures, without_strays
from vision.scenery.confirm import with_confirmed
from vision.scenery.gates import shut_gates
from vision.scenery.ground import Ground, see_ground
from vision.scenery.guesses import raise_outlines
from vision.scenery.outlines import outlines_in
from vision.scenery.plan import Bounds, straighten
from vision.scenery.prisms import prisms_of
from vision.scenery.shapes import Prism, footprint, walls_from
from vision.scenery.small_things import find_small_things
from vision.scenery.space import Space, tops
from vision.scenery.thin_walls import find_thin_walls
from vision.scenery.tops import with_true_tops
from vision.scenery.units import Company, Crowd, crowd_on, with_footings, without_company
from vision.things import SceneryDoubt, Wall, WallTap

TALLEST_MM = 26 * BRICK_MM
TALLEST_BOX_MM = 16.1 * BRICK_MM
BOX_SHARE, THING_SHARE = 0.25, 0.5  # of the lens's height, at most: higher tops swell out of the plan
MEASURING_PHOTOS = 3  # two leave the far side of a thing open
ALL_ROUND_PHOTOS = 4  # on a table of low bricks, fewer measure them no better than their studs do
CONTEXT_MM = 64.0  # of table round a region, to learn the ground from


@dataclass(frozen=True)
class FoundScenery:
    walls: tuple[Wall, ...] = ()
    doubts: tuple[SceneryDoubt, ...] = ()


def find_scenery(
    photos: Sequence[PlacedPhoto],
    company: Company,
    taps: Sequence[WallTap] = (),
    region_mm: Bounds | None = None,
) -> FoundScenery:
    """The board and the taps' pixels are the first photo's. Raises CalibrationError for a bad tap."""
    first = photos[0]
    samples = [sample_at(first.image, first.calibration, tap) for tap in taps]
    board = shapely.make_valid(shapely.Polygon(first.calibration.outline_mm))
    wanted = shapely.box(*(region_mm or board.bounds))
    board &= wanted.buffer(CONTEXT_MM, join_style="mitre")
    if board.area == 0:
        return FoundScenery()
    space = Space.over(board.bounds)
    tallest_mm = min(TALLEST_BOX_MM, first.calibration.camera.position_mm[2] * BOX_SHARE)
    ground = _ground(first, board, max([tallest_mm, *(sample.height_mm for sample in samples)]))
    crowd = crowd_on(ground.plan, company)
    boxes = find_boxes(ground, board, crowd, samples, tallest_mm)
    grounds, arches = [ground], list[shapely.Polygon]()
    if len(photos) >= (ALL_ROUND_PHOTOS if boxes.is_low else 2):
        grounds += [_without_colour(_ground(photo, board, TALLEST_BOX_MM)) for photo in photos[1:]]
        prisms = _from_all_round(space, grounds, board, company, boxes)
    else:
        prisms = boxes.walls + _guessed(space, ground, board, crowd, boxes, company)
        prisms, arches = with_arches(space, ground, prisms, crowd.hidden[::2, ::2])
    walls = walls_from(prism._replace(shape=prism.shape & wanted) for prism in prisms)
    gates = shut_gates(space, grounds, prisms) if len(grounds) > 1 else ()
    return FoundScenery(walls, (*_doubts(walls, gates, is_open=False), *_doubts(walls, arches, is_open=True)))


def _guessed(
    space: Space, ground: Ground, board: BaseGeometry, crowd: Crowd, boxes: Boxes, company: Company
) -> list[Prism]:
    """What one picture shows besides its boxes."""
    covered, flat = (crowd.perhaps_hidden() | boxes.explained)[::2, ::2], boxes.flat[::2, ::2]
    units = crowd.hidden[::2, ::2]
    thin, explained = find_thin_walls(space, ground, units, boxes) if ground.studded else ([], False)
    covered = covered | explained
    small, explained = (
        find_small_things(ground, covered) if ground.studded and not boxes.is_low else ([], False)
    )
    outlines = outlines_in(ground, covered | explained, flat)
    debug.show("scenery: outlines that no box explains", lambda: outlines.shown[::-1])
    solid = raise_outlines(space, outlines, space.within(board - crowd.feet - crowd.hulls), company.raised())
    debug.show("scenery: guessed tops", lambda: tops(solid)[::-1])
    return thin + small + [prism._replace(guessed=True) for prism in prisms_of(space, solid)]


def _from_all_round(
    space: Space, grounds: Sequence[Ground], board: BaseGeometry, company: Company, boxes: Boxes
) -> list[Prism]:
    tallest_mm = min(TALLEST_MM, *(ground.plan.lens_mm[2] * THING_SHARE for ground in grounds))
    hull = carve(space, grounds, space.within(board), int(tallest_mm / PLATE_MM))
    debug.show("scenery: left by carving", lambda: tops(hull)[::-1])
    solid = without_company(space, with_true_tops(space, grounds, hull), company)
    solid = without_figures(space, without_strays(space, with_footings(space, solid, company)), grounds[0])
    debug.show("scenery: tops", lambda: tops(solid)[::-1])
    confirmed, rest = with_confirmed(space, boxes.walls, hull, solid)
    carved = prisms_of(space, without_strays(space, rest))
    return confirmed + [prism._replace(guessed=len(grounds) < MEASURING_PHOTOS) for prism in carved]


def _doubts(
    walls: Sequence[Wall], openings: Iterable[shapely.Polygon], is_open: bool
) -> Iterable[SceneryDoubt]:
    for opening in openings if walls else ():
        thing = min(walls, key=lambda wall: footprint(wall).distance(opening)).thing
        corners = tuple((x, y) for x, y in opening.exterior.coords[:-1])
        yield SceneryDoubt("opening", thing, corners, 0.0, ARCH_MM, is_open)


def _ground(photo: PlacedPhoto, board: BaseGeometry, tallest_mm: float) -> Ground:
    plan = straighten(photo.image, photo.calibration.camera, board.bounds, tallest_mm)
    ground = see_ground(plan, board, photo.calibration.studded)
    debug.show(f"scenery: plan {photo.name}", lambda: np.exp(plan.colour[::-1]))
    debug.show(f"scenery: ground {photo.name}", lambda: ground.bare[::-1])
    return ground


def _without_colour(ground: Ground) -> Ground:
    """The full-size plan is large, and carving has no use for it."""
    return replace(ground, plan=replace(ground.plan, colour=np.empty(0)))
