"""Two armies, deployed either side of a river."""

from __future__ import annotations

from rules import grid as squares
from rules.deep_space.numbers import GRID_SQUARES, KINDS
from rules.roster import Entry
from rules.ruleset import Scenario
from rules.table import Table

MAP = """
......~.....
..CC..~.....
..CC/.=.....
......~.....
......~~....
.......=....
.......=....
......~~....
......~./CC.
......=..CC.
......~.....
......~.....
"""
LEGEND = {"~": "river", "=": "bridge", "C": "cliff", "/": "ramp"}
ARMY = {"pd-86": (2, 9), "a-11": (0, 8), "infantry": (1, 7), "buffalo": (1, 6), "grunt": (0, 5),
        "heavy-infantry": (1, 4), "aaipc": (1, 3), "sahao-8": (0, 1)}  # fmt: skip


def scenario(table: Table) -> Scenario:
    grid = squares.painted(squares.laid(table, *GRID_SQUARES), MAP, LEGEND)
    roster, poses = [], {}
    for team, heading_deg in (("red", 0), ("blue", 180)):
        for kind, (column, row) in ARMY.items():
            name = f"{team.capitalize()} {KINDS[kind].label}"
            square = (grid.columns - 1 - column, grid.rows - 1 - row) if heading_deg else (column, row)
            pose = squares.pose_on(grid, square, heading_deg)
            back_mm = grid.square_mm / 2 * (1 if heading_deg else -1) if KINDS[kind].is_long else 0
            poses[name] = pose.model_copy(update={"x_mm": pose.x_mm + back_mm})
            roster.append(Entry(name=name, team=team, traits={"kind": kind}))
    return Scenario(table=Table(size_mm=table.size_mm, grid=grid), roster=tuple(roster), poses=poses)
