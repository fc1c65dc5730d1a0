"""From solid cells to prisms, and the question about a shut gate."""

from types import SimpleNamespace

import numpy as np
import pytest
import shapely

from vision.scenery.gates import shut_gates
from vision.scenery.plan import Plan, paint
from vision.scenery.prisms import prisms_of
from vision.scenery.shapes import Prism
from vision.scenery.space import Space

SPACE = Space.over((0, 0, 256, 256))


def built(*blocks):
    """Each block is x0, y0, x1, y1 in mm, then its bottom and top in plates."""
    solid = np.zeros((30, *SPACE.shape), bool)
    for x0, y0, x1, y1, bottom, top in blocks:
        solid[bottom:top, y0 // 2 : y1 // 2, x0 // 2 : x1 // 2] = True
    return solid


def holds(prisms, x, y, z_mm):
    return any(p.bottom_mm <= z_mm < p.height_mm and p.shape.intersects(shapely.Point(x, y)) for p in prisms)


def test_a_wall_with_a_haze_round_it_is_one_prism_on_the_studs():
    (wall,) = prisms_of(SPACE, built((38, 62, 122, 74, 0, 15)))
    assert (wall.shape.bounds, wall.bottom_mm, wall.height_mm) == ((40, 64, 120, 72), 0, 48)


def test_a_wall_too_thin_for_one_cell_is_kept():
    assert holds(prisms_of(SPACE, built((40, 66, 120, 70, 0, 15))), 80, 68, 34)


@pytest.mark.parametrize("seed", range(5))
def test_prisms_hold_what_the_cells_hold(seed):
    rng = np.random.default_rng(seed)
    corners, sides = rng.integers(0, 20, (8, 2)) * 8, rng.integers(2, 10, (8, 2)) * 8
    bottoms, heights = rng.integers(0, 2, 8) * 15, rng.integers(1, 5, 8) * 3
    solid = built(*np.column_stack([corners, corners + sides, bottoms, bottoms + heights]))
    prisms, cells = prisms_of(SPACE, solid), rng.integers(0, solid.shape, (600, 3))
    right = [holds(prisms, 2 * x + 1, 2 * y + 1, 3.2 * z + 1.6) == solid[z, y, x] for z, y, x in cells]
    assert np.mean(right) > 0.99


def from_the_south(dark_mm):
    plan = Plan(
        np.empty(0), np.ones((500, 500), bool), np.array([-72.0, -72.0]), np.array([128, -400, 500.0])
    )
    light = np.full((250, 250), 5.0, np.float32)
    if dark_mm:
        paint(light, plan.outline([(dark_mm[0], 40), (dark_mm[1], 40)], 0, 48) / 2, 4.2)
    return SimpleNamespace(plan=plan, look=np.dstack([light] * 3))


YARD = shapely.box(40, 40, 216, 216) - shapely.box(56, 56, 200, 200)


def test_a_closed_yard_is_asked_about_where_its_wall_is_dark():
    (gate,) = shut_gates(SPACE, [from_the_south((104, 136))], [Prism(YARD, 57.6)])
    assert gate.bounds[::2] == pytest.approx((104, 136), abs=4)
    assert gate.bounds[1] < 40 < 56 < gate.bounds[3]


@pytest.mark.parametrize(
    ("wall", "dark_mm"),
    [(YARD, None), (YARD - shapely.box(100, 190, 140, 220), (104, 136))],
    ids=["plain", "open"],
)
def test_other_yards_are_not(wall, dark_mm):
    assert list(shut_gates(SPACE, [from_the_south(dark_mm)], [Prism(wall, 57.6)])) == []


def test_many_crumbs_on_a_thing_do_not_crowd_out_a_small_part_of_it():
    crumbs = [(x, y, x + 4, y + 4, 3, 11) for x in range(16, 100, 28) for y in range(16, 100, 28)]
    prisms = prisms_of(SPACE, built((8, 8, 144, 104, 0, 3), (128, 48, 136, 56, 3, 7), *crumbs))
    assert holds(prisms, 132, 52, 20)
