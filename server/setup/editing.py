"""The host's changes to the table. Each gives a new draft, or raises and changes nothing."""

from __future__ import annotations

from collections.abc import Collection

import shapely

from rules.geometry.solids import enclosed
from rules.ladders import rested
from rules.play import Refusal
from rules.table import MAX_MARKS, MAX_WALLS, Grid, Pose, Table
from server.setup.draft import Draft, fitted_table
from server.setup.marks import with_open_questions
from server.setup.scenery import check_doors, footprint, prisms, ring_of, with_ids

SMALLEST_TABLE_MM = 100
STALE = "The table has changed meanwhile. Look at it again."


def edited(draft: Draft, table: Table, answered: Collection[str] = ()) -> Draft:
    """`answered` names the questions that this change settles."""
    if draft.table is None or table.size_mm != draft.table.size_mm:
        raise Refusal("stale", STALE)
    if draft.rig and draft.likeness is None:
        raise Refusal("no-table", "The camera has lost the table. Wait until it finds it again.")
    # What only other games use was not on show, and stays.
    whole, shown = draft.table, fitted_table(draft.table, draft.about)
    marks = {
        key: (
            *getattr(table, key),
            *(mark for mark in getattr(whole, key) if mark not in getattr(shown, key)),
        )
        for key in ("areas", "ladders", "items")
    }
    if any(len(things) > MAX_MARKS for things in marks.values()):
        raise Refusal("full", f"A table has room for {MAX_MARKS} of each mark. Erase some.")
    check_doors(table.walls, whole.walls)
    kept = {"walls": with_ids(table.walls), "grid": table.grid or whole.grid, **marks}
    settled = (*draft.answered, *(question for question in draft.questions if question.id in answered))
    draft = draft.but(table=rested(table.model_copy(update=kept)), answered=settled[-MAX_WALLS:])
    return with_open_questions(draft)


def plain(draft: Draft, size_mm: tuple[float, float], *, may_cut: bool = False) -> Draft:
    """With no camera. A table that had none already keeps whatever still fits on it."""
    if min(size_mm) < SMALLEST_TABLE_MM:
        raise Refusal("too-small", "A table must be at least 10 cm (4 inches) each way. Check the unit.")
    if draft.rig or draft.table is None:
        return draft.without_table().but(rig=None, table=Table(size_mm=size_mm))
    old = draft.table
    if size_mm == old.size_mm:
        return draft
    table = _cut_to(old, size_mm)
    is_whole = all(getattr(table, key) == getattr(old, key) for key in ("walls", "areas", "ladders", "items"))
    is_paint_lost = bool(old.grid and old.grid.terrain and not table.grid)
    if (is_paint_lost or not is_whole) and not may_cut:
        raise Refusal(
            "would-cut", "Some of what is drawn lies beyond a table of that size, and would be cut off."
        )
    placed = {name: pose for name, pose in draft.placed.items() if _is_on(pose, size_mm)}
    return draft.but(table=table, likeness=None, placed=placed)


def _cut_to(table: Table, size_mm: tuple[float, float]) -> Table:
    board = shapely.box(0, 0, *size_mm)
    walls = [
        part
        for wall in table.walls
        for part in ([wall] if board.covers(footprint(wall)) else prisms(footprint(wall) & board, wall))
    ]
    areas = []
    for area in table.areas:
        shape = enclosed(area.outline_mm)
        largest = max(shapely.get_parts(shape & board), key=lambda part: part.area, default=shape)
        if board.covers(shape):
            areas.append(area)
        elif isinstance(largest, shapely.Polygon) and largest.area:
            areas.append(area.model_copy(update={"outline_mm": ring_of(largest.exterior)}))
    cut = Table(
        size_mm=size_mm,
        walls=with_ids(walls),
        areas=tuple(areas),
        ladders=tuple(
            each for each in table.ladders if _is_on(each.foot, size_mm) and _is_on(each.top, size_mm)
        ),
        items=tuple(item for item in table.items if _is_on(item.at, size_mm)),
        grid=table.grid if table.grid and table.grid.terrain and _fits(table.grid, size_mm) else None,
    )
    return rested(cut)


def _is_on(pose: Pose, size_mm: tuple[float, float]) -> bool:
    return all(0 <= at <= side for at, side in zip(pose.spot, size_mm, strict=True))


def _fits(grid: Grid, size_mm: tuple[float, float]) -> bool:
    (x, y), side = grid.origin_mm, grid.square_mm
    return x + grid.columns * side <= size_mm[0] and y + grid.rows * side <= size_mm[1]
