"""Two realms at either end of a road."""

from __future__ import annotations

from rules import grid as squares
from rules.ancient_worlds.numbers import GRID_SQUARES
from rules.roster import Entry
from rules.ruleset import Scenario
from rules.table import Table

MAP = """
................
..#####.........
..#...#......#..
..#...#......#..
.##############.
.#.......#....#.
.#.......#....#.
.#.......######.
................
................
"""
REALMS = [
    ("Rome", "red", "capital", (1, 5)),
    ("Capua", "red", "city", (4, 8)),
    ("Ostia", "red", "town", (1, 2)),
    ("First Legion", "red", "army", (3, 5)),
    ("Carthage", "blue", "capital", (14, 5)),
    ("Utica", "blue", "city", (11, 2)),
    ("Hippo", "blue", "town", (13, 7)),
    ("Sacred Band", "blue", "army", (12, 5)),
]


def scenario(table: Table) -> Scenario:
    grid = squares.painted(squares.laid(table, *GRID_SQUARES), MAP, {"#": "road"})
    roster = tuple(
        Entry(name=name, team=team, traits={"kind": kind, "regular": 3 if kind == "army" else 0})
        for name, team, kind, _ in REALMS
    )
    poses = {name: squares.pose_on(grid, square) for name, _, _, square in REALMS}
    return Scenario(table=Table(size_mm=table.size_mm, grid=grid), roster=roster, poses=poses)
