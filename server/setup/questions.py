"""What the family is asked about the scanned scenery."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal

import shapely
from shapely.geometry.base import BaseGeometry

from rules.geometry.solids import enclosed
from rules.table import Length, Ring, Spot, Value
from vision.things import Scan

SAME_PLACE = 0.5  # of the area that two outlines cover: two scans never draw a thing quite alike
OUTLINE_TOLERANCE_MM = 1.0


class SceneryQuestion(Value):
    """An opening: is this box open, a door or wall? A height: is the whole thing as high as was guessed?"""

    id: str
    kind: Literal["opening", "height"]
    thing: int | None
    outline_mm: Ring
    bottom_mm: Length
    height_mm: Length
    is_open: bool = False  # how the walls have an opening until it is answered

    @property
    def area(self) -> BaseGeometry:
        return enclosed(self.outline_mm)


def questions_of(scan: Scan) -> list[SceneryQuestion]:
    """The scan's doubts, then its guessed heights with the largest thing first."""
    asked = [
        SceneryQuestion(
            id=f"doubt-{number}",
            kind=doubt.kind,
            thing=doubt.thing,
            outline_mm=_ring_round(doubt.outline_mm),
            bottom_mm=doubt.bottom_mm,
            height_mm=doubt.height_mm,
            is_open=doubt.is_open,
        )
        for number, doubt in enumerate(scan.doubts)
    ]
    guesses = []
    for thing in dict.fromkeys(wall.thing for wall in scan.walls if wall.guessed):
        prisms = [wall for wall in scan.walls if wall.thing == thing]
        guesses.append(
            SceneryQuestion(
                id=f"height-{thing}",
                kind="height",
                thing=thing,
                outline_mm=_ring_round(spot for wall in prisms for spot in wall.footprint_mm),
                bottom_mm=0,
                height_mm=max(wall.height_mm for wall in prisms),
            )
        )
    return [*asked, *sorted(guesses, key=lambda guess: -guess.area.area)]


def _ring_round(spots: Iterable[Spot]) -> tuple[Spot, ...]:
    hull = shapely.MultiPoint(list(spots)).convex_hull.simplify(OUTLINE_TOLERANCE_MM)
    ring = hull if hull.area else hull.buffer(OUTLINE_TOLERANCE_MM).envelope
    return tuple((round(x, 2), round(y, 2)) for x, y in shapely.get_coordinates(ring)[:-1].tolist())


def was_answered(question: SceneryQuestion, answered: Sequence[SceneryQuestion]) -> bool:
    area = question.area
    return any(
        old.kind == question.kind
        and old.bottom_mm < question.height_mm
        and question.bottom_mm < old.height_mm
        and (old.area & area).area > SAME_PLACE * (old.area | area).area
        for old in answered
    )
