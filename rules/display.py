"""What a rule set gives the page to draw. The page holds no rules."""

from __future__ import annotations

from typing import Literal

from rules.forms import Ask
from rules.play import Command
from rules.table import Value

Points = tuple[tuple[float, float], ...]
Style = Literal["reach", "hit", "danger", "blast", "path", "sight", "blocked", "blame", "circle"]


class Shape(Value):
    """An area (rings, filled even-odd) or a line through points."""

    style: Style
    rings_mm: tuple[Points, ...] = ()
    line_mm: Points = ()
    label: str = ""


class Offer(Value):
    """A button. `command` is complete once `asks` are answered."""

    label: str
    command: Command
    icon: str = ""
    price: str = ""  # "2 points"
    asks: tuple[Ask, ...] = ()
    refusal: str | None = None  # why it is greyed out


class Verdict(Value):
    """Whether one unit can hit another: "4.2 spaces, in range, hidden by a wall"."""

    target: str
    can_hit: bool
    words: str
    close: bool = False
    offer: Offer | None = None  # the attack


class Overlay(Value):
    shapes: tuple[Shape, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    words: str = ""


class Reading(Value):
    """One thing that pieces moved on the table could mean."""

    label: str  # "Walk (2 points)"
    command: Command
    units: tuple[str, ...]  # the moved pieces that it accounts for


class Counter(Value):
    """A line of the side panel."""

    label: str
    value: str
    team: str | None = None
    key: str | None = None  # of `State.counters`, where players may correct it


class Terrain(Value):
    id: str
    label: str
    colour: str  # CSS
    icon: str = ""


class CardSection(Value):
    """Part of the one-screen rules card."""

    heading: str
    lines: tuple[str, ...]
