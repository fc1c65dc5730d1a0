"""A unit as the roster lists it."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field, JsonValue

from rules.table import STUD_MM, Value

MAX_UNITS, MAX_TEAMS, MAX_NAME_LETTERS = 500, 12, 60

Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LETTERS)]
Studs = Annotated[float, Field(ge=-100, le=100)]
HullStuds = Annotated[float, Field(gt=0, le=200)]
BadgeHeight = Annotated[float, Field(ge=0, le=500)]


class Entry(Value):
    name: Name
    team: Name
    badge: str | None = None
    badge_height_mm: BadgeHeight | None = None
    badge_offset_studs: tuple[Studs, Studs] = (0, 0)
    hull_studs: tuple[HullStuds, HullStuds] | None = None
    turret_badge: str | None = None
    turret_offset_studs: tuple[Studs, Studs] = (0, 0)
    turret_badge_height_mm: BadgeHeight | None = None
    traits: dict[str, JsonValue] = {}  # the keys that belong to the game: kind, weapon, helmet...

    @property
    def badge_top_mm(self) -> float:
        if self.badge_height_mm is not None:
            return self.badge_height_mm
        return 48.8 if self.traits.get("helmet") or self.traits.get("elite_pack") else 44.8

    @property
    def hull_mm(self) -> tuple[float, float] | None:
        return self.hull_studs and (self.hull_studs[0] * STUD_MM, self.hull_studs[1] * STUD_MM)
