"""Prices and distances as the referee says them."""

from __future__ import annotations

import math

from rules.brick_war.house import House
from rules.table import STUD_MM
from rules.words import count

SMALL_NUMBERS = ("No", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten")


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
