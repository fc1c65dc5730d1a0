"""Castle parts as prisms: arches, windows and doors cut through walls, and battlements on top."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import shapely
from pydantic import ValidationError
from shapely.geometry.base import BaseGeometry

from rules.geometry.shapes import common
from rules.geometry.solids import enclosed
from rules.play import Refusal
from rules.table import BRICK_MM, MAX_CORNERS, MAX_WALLS, PLATE_MM, STUD_MM, Spot, Wall

OpeningKind = Literal["arch", "window", "door"]
Filling = Literal["open", "door", "wall"]
SLIVER_MM2 = 4.0
MERLON_MM = 2 * STUD_MM
DOOR_MM = 6 * BRICK_MM
LOWEST_LINTEL_MM = 2 * BRICK_MM
THICKEST_WALL_MM = 6 * STUD_MM  # an opening that is begun in a thicker block is not carried through it
MOST_CHEQUERS = 10_000  # a platform 200 studs square


def footprint(wall: Wall) -> BaseGeometry:
    return enclosed(wall.footprint_mm, wall.holes_mm)


def covered(walls: Iterable[Wall]) -> BaseGeometry:
    return shapely.union_all([footprint(wall) for wall in walls])


def with_ids(walls: Iterable[Wall]) -> tuple[Wall, ...]:
    """Each wall under an id of its own; the first to have one keeps it."""
    walls = list(walls)
    if len(walls) > MAX_WALLS:
        raise Refusal("full", f"A table has room for {MAX_WALLS:,} pieces of wall. Erase some first.")
    given = {wall.id for wall in walls}
    fresh = (name for number in itertools.count(1) if (name := f"wall-{number}") not in given)
    named: dict[str, Wall] = {}
    for wall in walls:
        name = wall.id if wall.id and wall.id not in named else next(fresh)
        named[name] = wall.model_copy(update={"id": name})
    return tuple(named.values())


def opened(
    walls: Sequence[Wall], outline_mm: Sequence[Spot], kind: OpeningKind, bottom_mm: float, top_mm: float
) -> tuple[Wall, ...]:
    """`walls` with an opening wherever they cross `outline_mm`. A door takes the wall's whole height."""
    area = _area_of(outline_mm)
    if kind == "door":
        return _with_door(walls, area)
    if top_mm <= bottom_mm:
        raise Refusal("no-opening", "The top of the opening must be above its bottom.")
    area = _right_through(area, [w for w in walls if w.bottom_mm < top_mm and bottom_mm < w.height_mm])
    crossed = [
        wall for wall in _crossing(walls, area) if wall.bottom_mm < top_mm and bottom_mm < wall.height_mm
    ]
    if not crossed:
        raise Refusal("no-wall", f"There is no wall there at that height. Drag the {kind} across a wall.")
    if all(wall.height_mm - top_mm < PLATE_MM / 2 for wall in _crossing(walls, area)):
        bricks = max(wall.height_mm for wall in crossed) / BRICK_MM
        raise Refusal("too-high", f"That wall is only {bricks:.2g} bricks high. Make the {kind} lower.")
    return with_ids(_carved(walls, area, bottom_mm, top_mm))


def filled(walls: Sequence[Wall], box: Wall, filling: Filling) -> tuple[Wall, ...]:
    """`walls` with nothing in `box`, or with the box itself as a door or as wall."""
    area = _area_of(box.footprint_mm)
    inside = [] if filling == "open" else prisms(area, box, door="closed" if filling == "door" else None)
    return with_ids([*_carved(walls, area, box.bottom_mm, box.height_mm), *inside])


def _area_of(outline_mm: Sequence[Spot]) -> BaseGeometry:
    area = enclosed(outline_mm)
    if area.area <= SLIVER_MM2:
        raise Refusal("no-area", "That has no width. Drag over a stud or more.")
    return area


def _carved(walls: Sequence[Wall], area: BaseGeometry, bottom_mm: float, top_mm: float) -> list[Wall]:
    result = []
    for wall in walls:
        if wall.bottom_mm < top_mm and bottom_mm < wall.height_mm and _crossing([wall], area):
            inside = footprint(wall) & area
            result += prisms(footprint(wall) - area, wall)
            result += prisms(inside, wall, height_mm=bottom_mm)
            result += prisms(inside, wall, bottom_mm=top_mm)
        else:
            result.append(wall)
    return result


def _right_through(area: BaseGeometry, walls: Sequence[Wall]) -> BaseGeometry:
    """A drag that stops inside a wall is carried on to its other face, by the shorter way."""
    left, near, right, far = area.bounds
    solid, reach = covered(_crossing(walls, area.envelope.buffer(THICKEST_WALL_MM))), THICKEST_WALL_MM
    ways = []
    for axis, (x, y) in enumerate(((reach, 0), (0, reach))):
        band = shapely.box(left - x, near - y, right + x, far + y)
        cut = shapely.union_all([part for part in shapely.get_parts(solid & band) if (part & area).area])
        if band.bounds[axis] < cut.bounds[axis] and cut.bounds[axis + 2] < band.bounds[axis + 2]:
            ways.append((cut.bounds[axis + 2] - cut.bounds[axis], cut))
    return area | min(ways, key=lambda way: way[0])[1] if ways else area


def _with_door(walls: Sequence[Wall], area: BaseGeometry) -> tuple[Wall, ...]:
    """In an archway, or cut out of the walls that it crosses, or else standing in the gap between them."""
    standing = [wall for wall in walls if wall.bottom_mm < DOOR_MM and not _is_roof(wall)]
    grounded = [wall for wall in standing if wall.bottom_mm < LOWEST_LINTEL_MM]
    lintels = [wall for wall in _crossing(standing, area) if wall.bottom_mm >= LOWEST_LINTEL_MM]
    # A drag over an archway takes in some of its sides.
    solid = common(covered(_crossing(grounded, area)), area)
    if (common(covered(lintels), area) - solid).area > max(solid.area / 3, SLIVER_MM2):
        lintel = min(lintels, key=lambda wall: wall.bottom_mm)
        archway = (_right_through(area, lintels) & covered(lintels)) - covered(grounded)
        leaves = prisms(archway, lintel, bottom_mm=0, height_mm=lintel.bottom_mm, door="closed")
        return with_ids([*walls, *leaves])
    area = _right_through(area, grounded)
    crossed = _crossing(standing, area)
    beside = crossed or [wall for wall in standing if footprint(wall).distance(area) <= STUD_MM]
    door = Wall(
        footprint_mm=ring_of(shapely.box(*area.bounds).exterior),
        bottom_mm=min((wall.bottom_mm for wall in crossed), default=0),
        height_mm=max((wall.height_mm for wall in beside), default=DOOR_MM),
        door="closed",
        thing=beside[0].thing if beside else None,
    )
    result = [wall for wall in walls if wall not in crossed]
    for wall in crossed:
        result += prisms(footprint(wall) - area, wall)
    if crossed:
        area = common(area, covered(crossed)).convex_hull
    doors = with_ids([*result, *prisms(area, door)])
    check_doors(doors, walls)
    return doors


def _is_roof(wall: Wall) -> bool:
    return wall.bottom_mm >= LOWEST_LINTEL_MM and wall.height_mm - wall.bottom_mm < 1.5 * PLATE_MM


def check_doors(walls: Sequence[Wall], before: Sequence[Wall]) -> None:
    """Refuses a change that walls up a door."""
    if _count_buried(walls) > _count_buried(before):
        raise Refusal("buried-door", "That would bury a door in solid wall. A door needs room on both sides.")


def _count_buried(walls: Sequence[Wall]) -> int:
    return sum(_is_buried(wall, walls) for wall in walls if wall.door and footprint(wall).area)


def _is_buried(door: Wall, walls: Sequence[Wall]) -> bool:
    """Solid wall fills it, or no two opposite sides of it are free."""
    z_mm, shape = (door.bottom_mm + door.height_mm) / 2, footprint(door)
    level = [wall for wall in walls if wall.bottom_mm < z_mm < wall.height_mm and not wall.door]
    solid = covered(_crossing(level, shape.buffer(STUD_MM)))
    corners = shapely.get_coordinates(shape.minimum_rotated_rectangle)[:4]
    middle = corners.mean(axis=0)
    outward = (corners + corners[[1, 2, 3, 0]]) / 2 - middle
    steps = [side * (1 + STUD_MM / 2 / float(side @ side) ** 0.5) for side in outward]
    is_free = [not solid.intersects(shapely.Point(middle + step)) for step in steps]
    is_passable = (is_free[0] and is_free[2]) or (is_free[1] and is_free[3])
    return not is_passable or (solid & shape).area > shape.area / 2


def with_battlements(walls: Sequence[Wall], wall_id: str, merlon_height_mm: float) -> tuple[Wall, ...]:
    """Merlons two studs long stand on a wall's top, along its edge, with gaps as wide between them."""
    wall = next((wall for wall in walls if wall.id == wall_id), None)
    if wall is None:
        raise Refusal("no-wall", "Tap a wall to put battlements on it.")
    top = footprint(wall)
    if top.area <= SLIVER_MM2:
        raise Refusal("no-wall", "That wall is too thin for battlements. Make it a stud wide or more.")
    if top.minimum_rotated_rectangle.buffer(MERLON_MM).area > MOST_CHEQUERS * MERLON_MM**2:
        raise Refusal("too-big", "That is too big for battlements. Put them on its walls one by one.")
    platform = top.buffer(-MERLON_MM, join_style="mitre").area > SLIVER_MM2
    rim = top - top.buffer(-STUD_MM, join_style="mitre") if platform else top
    merlons = prisms(
        shapely.union_all([rim & square for square in _chequers(top, platform)]),
        wall,
        bottom_mm=wall.height_mm,
        height_mm=wall.height_mm + merlon_height_mm,
        door=None,
    )
    return with_ids([*walls, *merlons])


def _chequers(top: BaseGeometry, platform: bool) -> Iterator[BaseGeometry]:
    """Every other square of a board that is lined up with the wall."""
    corner, *others = shapely.get_coordinates(top.minimum_rotated_rectangle)
    along, across = sorted((others[0] - corner, others[2] - corner), key=lambda side: -(side @ side))
    length_mm, width_mm = (float(side @ side) ** 0.5 for side in (along, across))
    step = along / length_mm * MERLON_MM
    thin = not platform and width_mm <= 2 * MERLON_MM  # then each merlon goes right across
    row_step = across if thin else across / width_mm * MERLON_MM
    rows = 1 if thin else int(width_mm / MERLON_MM) + 1
    for column, row in itertools.product(range(int(length_mm / MERLON_MM) + 1), range(rows)):
        if (column + row) % 2 == 0:
            start = corner + column * step + row * row_step
            yield shapely.Polygon([start, start + step, start + step + row_step, start + row_step])


def _crossing(walls: Sequence[Wall], area: BaseGeometry) -> list[Wall]:
    return [wall for wall in walls if (footprint(wall) & area).area > SLIVER_MM2]


def prisms(shape: BaseGeometry, like: Wall, **changes: float | str | None) -> list[Wall]:
    """A wall for each part of `shape`, unless `changes` leave it no height."""
    like = like.model_copy(update=changes)
    if like.height_mm - like.bottom_mm < PLATE_MM / 2:
        return []
    parts = shapely.get_parts(shapely.get_parts(shape.simplify(0.01)))
    try:
        return [
            Wall(
                **dict(like)
                | {"footprint_mm": ring_of(p.exterior), "holes_mm": tuple(map(ring_of, p.interiors))}
            )
            for p in parts
            if isinstance(p, shapely.Polygon) and p.area > SLIVER_MM2
        ]
    except ValidationError as error:
        words = f"That would make a wall too big, or give it over {MAX_CORNERS} corners. Try a smaller piece."
        raise Refusal("too-big", words) from error


def ring_of(ring: shapely.LinearRing) -> tuple[Spot, ...]:
    return tuple((round(x, 2), round(y, 2)) for x, y in ring.coords[:-1])
