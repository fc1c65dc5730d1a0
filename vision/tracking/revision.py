"""Carries what was built or taken down over to the accepted scenery, and leaves the rest as it is.

The accepted scenery may come from a walk round or from hand marks, which one picture would not give. So
it is never compared with a picture: two pictures are compared with each other.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from calibration.camera import BRICK_MM, STUD_MM
from vision.things import Wall
from vision.walls import changed, footprint, patched

SLACK_MM = STUD_MM / 2  # by which two looks at one wall differ
LEAST_MM2 = 150.0  # a little over two studs
SPECK_MM2 = 32.0  # half a stud
OTHER_HEIGHT_MM = 0.75 * BRICK_MM  # more than two looks differ by, and less than a brick
FIGURE_SPAN_MM = 72.0  # the longest that a figure looks, fallen, leaning in the picture or with a spear
FIGURE_MM2 = 1300.0  # the most that it covers
MOSTLY = 0.6  # of a thing, for all of it to have gone


class Revision:
    def __init__(self, walls: Sequence[Wall]) -> None:
        self.walls = tuple(walls)  # with what has been offered and not yet answered
        self._too_small: BaseGeometry = shapely.Polygon()  # to offer so far: a wall grows brick by brick

    def carry_over(
        self,
        before: Sequence[Wall],
        after: Sequence[Wall],
        stirred: BaseGeometry,
        figures_astray: bool,
        is_only_relit: Callable[[BaseGeometry], bool] = lambda ground: False,
    ) -> None:
        """`before` and `after` are what two pictures give; only on `stirred` ground can they truly differ.

        `figures_astray` says that some figure's place is unknown, so that a small new thing may be that.
        """

        def parts_of(shape: BaseGeometry) -> list[BaseGeometry]:
            parts = shapely.get_parts(shapely.get_parts(shape))
            return [part for part in parts if (part & stirred).area > SPECK_MM2 and not is_only_relit(part)]

        was, now, accepted = _covered(before), _covered(after), _covered(self.walls)
        new = parts_of((now - _swollen(was)) | (now & _swollen(self._too_small)))
        came = [part for part in new if not _is_small(part, figures_astray)]
        small = [part for part in new if part not in came]
        self._too_small = shapely.union_all([self._too_small - stirred - shapely.union_all(came), *small])
        went = [part for part in parts_of(was - _swollen(now)) if (part & accepted).area > LEAST_MM2]
        raised = parts_of(_at_another_height(before, after))
        parts = [part for part in came if (part - _swollen(accepted)).area > LEAST_MM2]
        parts += went + [part for part in raised if not _is_small(part, figures_astray)]
        walls = _without_things_on(self.walls, shapely.union_all(went))
        for region in (_swollen(part).bounds for part in parts):
            if changed(walls, after, region):
                walls = patched(walls, after, region)
        if parts and changed(self.walls, walls):
            self.walls = walls


def _swollen(shape: BaseGeometry) -> BaseGeometry:
    return shape.buffer(SLACK_MM, join_style="mitre")


def _covered(walls: Sequence[Wall]) -> BaseGeometry:
    return shapely.union_all([footprint(wall) for wall in walls])


def _at_another_height(before: Sequence[Wall], after: Sequence[Wall]) -> BaseGeometry:
    """A guess may change with the light, so only measured heights count."""
    parts, was = [], _covered(before)
    for wall in after:
        alike = [
            old for old in before if old.guessed or abs(old.height_mm - wall.height_mm) < OTHER_HEIGHT_MM
        ]
        if not wall.guessed:
            parts.append((footprint(wall) & was) - _covered(alike).buffer(SLACK_MM))
    return shapely.union_all(parts)


def _is_small(part: BaseGeometry, figures_astray: bool) -> bool:
    left, near, right, far = part.bounds
    like_a_figure = part.area < FIGURE_MM2 and math.hypot(right - left, far - near) < FIGURE_SPAN_MM
    return bool(part.area < LEAST_MM2 or (figures_astray and like_a_figure))


def _without_things_on(walls: tuple[Wall, ...], cleared: BaseGeometry) -> tuple[Wall, ...]:
    """One picture's outline of a tree is not a walk round's, and no rim of it may be left behind."""
    if cleared.is_empty:
        return walls
    cleared = cleared.buffer(STUD_MM)
    numbers = {wall.thing for wall in walls} - {0}
    things = {number: _covered([wall for wall in walls if wall.thing == number]) for number in numbers}
    gone = {thing for thing, shape in things.items() if (shape & cleared).area > MOSTLY * shape.area}
    return tuple(wall for wall in walls if wall.thing not in gone)
