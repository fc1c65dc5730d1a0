"""Where scanned walls overlap, a sliver of the lower one shows. It is no step up to the higher one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from shapely import STRtree

from rules.geometry.rulings import Rulings
from rules.geometry.shapes import ASIDE_MM, GRAZE_MM, common, grown, polygons, united
from rules.geometry.solids import Solid


def ledge_fillers(walls: Sequence[Solid], rulings: Rulings) -> list[Solid]:
    """Solids that build each ledge narrower than a nudge up to the step above it."""
    fillers: list[Solid] = []
    for z_mm in sorted({wall.top_mm for wall in walls}):  # a filled ledge becomes part of the next level
        level = [solid for solid in (*walls, *fillers) if solid.top_mm == z_mm]
        higher = [wall for wall in walls if wall.bottom_mm - rulings.joint_mm <= z_mm < wall.top_mm]
        fillers += _fillers(level, higher, rulings)
    return fillers


def _fillers(level: Sequence[Solid], higher: Sequence[Solid], rulings: Rulings) -> Iterator[Solid]:
    """The fillers on walls whose tops are level, beside those that rise past them."""
    level_tree, higher_tree = (STRtree([wall.shape for wall in walls]) for walls in (level, higher))
    radius_mm, highest_mm = rulings.nudge_mm / 2 - ASIDE_MM, level[0].top_mm + rulings.step_mm + GRAZE_MM
    for wall in level:
        near = [
            higher[index] for index in higher_tree.query(wall.shape, "dwithin", distance=rulings.nudge_mm)
        ]
        steps = [other for other in near if other.top_mm <= highest_mm]
        if not steps:
            continue
        joined = level_tree.geometries[level_tree.query(wall.shape, "dwithin", distance=ASIDE_MM)]
        top = united(joined).difference(united(other.shape for other in near))
        narrow = top.difference(grown(grown(top, -radius_mm), radius_mm + ASIDE_MM))
        for step in steps:
            ledges = [ledge for ledge in polygons(narrow) if ledge.dwithin(step.shape, ASIDE_MM)]
            shape = common(common(united(ledges), wall.shape), grown(step.shape, rulings.nudge_mm))
            if not shape.is_empty:
                shape = grown(shape, 3 * GRAZE_MM)  # or rounding would leave a finer sliver
                yield replace(wall, shape=shape, top_mm=step.top_mm, part_of=wall.whole)
