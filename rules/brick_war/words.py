"""Numbers and lists as the referee says them."""

from __future__ import annotations

import math
from collections.abc import Sequence

from rules.brick_war.house import House
from rules.table import STUD_MM

SMALL_NUMBERS = ("No", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten")


def count(number: float, thing: str) -> str:
    return f"{number:g} {thing}" if number == 1 else f"{number:g} {thing}s"


def price(points: int) -> str:
    return count(points, "point") if points else "free"


def spaces(house: House, distance_mm: float) -> str:
    return count(round(distance_mm / house.space_mm, 1), "space")


def too_far(house: House, excess_mm: float) -> str:
    """Studs can be counted on the table, so short distances are given in those: "Two studs too far"."""
    studs = max(1, math.ceil(round(excess_mm / STUD_MM, 1)))
    if studs >= len(SMALL_NUMBERS):
        return f"{spaces(house, excess_mm)} too far"
    return f"{SMALL_NUMBERS[studs]} {'stud' if studs == 1 else 'studs'} too far"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def sentence(words: str) -> str:
    """Unlike str.capitalize, this leaves the names inside alone."""
    return f"{words[:1].upper()}{words[1:]}."
