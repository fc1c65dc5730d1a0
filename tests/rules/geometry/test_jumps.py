import pytest
from shapely import Point

from rules import geometry as geo
from tests.rules.castles import block, keep, table_of, water
from tests.rules.geometry.worlds import figure, place, tank


@pytest.mark.parametrize(
    ("thing", "x", "fault"),
    [
        (water(110, 0, 180, 512), 196, None),
        (water(110, 0, 180, 512), 197, "far"),
        (water(110, 0, 180, 512), 170, "no floor"),
        (block(140, 0, 156, 512, 32), 190, None),
        (block(140, 0, 156, 512, 32), 148, None),
        (block(140, 0, 156, 512, 35.2), 190, "blocked"),
        (block(140, 0, 156, 512, 57.6, 48), 190, None),
    ],
)
def test_a_jump_across_clears_water_and_anything_up_to_a_space_high(thing, x, fault):
    assert geo.jump_across(geo.prepare(table_of(thing)), figure(100, 100), place(x, 100), 96).fault == fault


def test_a_jump_across_a_gap_is_no_fall_and_one_into_it_is():
    scene = geo.prepare(table_of(block(50, 50, 110, 150, 192), block(170, 50, 250, 150, 192)))
    jumper = figure(100, 100, 192)
    assert [geo.jump_across(scene, jumper, place(x, 100), 96).path.fall_mm for x in (180, 140)] == [0, 192]
    safe = geo.jump_across_area(scene, jumper, 96, max_fall_mm=192)
    assert [safe.contains(Point(x, 100)) for x in (180, 140)] == [True, False]


def test_a_jump_goes_over_a_low_hull_but_not_onto_it_nor_through_a_slit():
    scene = geo.prepare(table_of(), [tank(150, 100, heading=90)])
    assert geo.jump_across(scene, figure(100, 100), place(190, 100), 96).legal
    assert geo.jump_across(scene, figure(100, 100), place(150, 100), 96).fault == "no floor"
    slit = geo.prepare(table_of(block(140, 0, 156, 96), block(140, 104, 156, 512)))
    assert geo.jump_across(slit, figure(100, 100), place(190, 100), 96).path.blame.kind == "gap"


@pytest.mark.parametrize(
    ("top", "x", "fault"), [(96, 132, None), (99.2, 132, "high"), (96, 133, "far"), (96, 110, "not up")]
)
def test_a_jump_up_is_three_spaces_high_and_one_sideways(top, x, fault):
    scene = geo.prepare(table_of(block(120, 0, 200, 200, top)))
    assert geo.jump_up(scene, figure(100, 100), place(x, 100), 96).fault == fault


def test_a_jump_up_does_not_go_through_a_ceiling_or_a_parapet():
    scene = geo.prepare(keep())
    assert geo.jump_up(scene, figure(280, 280), place(285, 280), 96).path.blame.name == "upper floor"
    assert geo.jump_up(scene, figure(198, 190), place(198, 210), 96).path.end == (198, 210, 57.6)
    fenced = geo.prepare(table_of(block(110, 0, 200, 200, 57.6), block(110, 0, 118, 200, 115.2, 57.6)))
    assert geo.jump_up(fenced, figure(100, 100), place(125, 100), 96).fault == "blocked"
