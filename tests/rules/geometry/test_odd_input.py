"""One set of awkward walls and rulings, through every function."""

import math
from dataclasses import fields

import pytest

from rules import geometry as geo
from rules.table import Wall
from tests.rules.castles import block, gatehouse, rectangle, table_of, water
from tests.rules.geometry.worlds import figure, place, tank

ACROSS_THE_WAY = {
    "self-crossing": [(140, 50), (160, 250), (140, 250), (160, 50)],
    "no area": [(150, 50), (150, 150), (150, 250)],
    "clockwise, with repeats": [(140, 50), (140, 50), (140, 250), (160, 250), (160, 50), (140, 50)],
    "drawn twice round": rectangle(140, 50, 160, 250) * 2,
    "with a spike": [(140, 50), (160, 50), (160, 250), (300, 400), (160, 250), (140, 250)],
    "over the edge": rectangle(140, -500, 160, 250),
    "jagged": [
        (150 + side * (8 + step % 2), 150 + side * (step - 100)) for side in (1, -1) for step in range(200)
    ],
}
ELSEWHERE = {
    "a point": Wall(footprint_mm=[(150, 300)] * 3, height_mm=50),
    "all hole": Wall(
        footprint_mm=rectangle(140, 50, 160, 250), holes_mm=[rectangle(0, 0, 300, 300)], height_mm=50
    ),
    "upside down": block(140, 50, 160, 250, top=20, bottom=60),
    "a low open door": block(140, 50, 160, 250, top=38.4, door="open"),
    "off the table": block(-100, 50, -60, 250),
    "water with no area": water(140, 50, 140, 250),
}


def ask_everything(scene, body):
    """Whether a figure beyond x = 150 is seen, and how far it is to walk there."""
    gun, reach, target = geo.Gun(body, 160, 0), geo.Reach(scene, body, 160), figure(190, 100)
    jumps = geo.jump_across_area(scene, body, 96), geo.jump_up_area(scene, body, 96)
    for area in (reach.area, geo.hit_area(scene, gun), *jumps):
        assert area.is_valid
        assert all(len(ring) >= 3 for ring in geo.rings(area))
    geo.jump_across(scene, body, place(190, 100), 96)
    geo.jump_up(scene, body, place(150, 100), 96)
    geo.in_blast(scene, body.pose, [body, target])
    return geo.shot(scene, gun, target).in_sight, reach.path_to(target.pose).length_mm


@pytest.mark.parametrize("name", ACROSS_THE_WAY)
def test_a_badly_drawn_wall_still_stands_in_the_way(name):
    scene = geo.prepare(table_of(Wall(footprint_mm=ACROSS_THE_WAY[name], height_mm=57.6)))
    seen, length = ask_everything(scene, figure(110, 100))
    assert not seen
    assert 120 < length < math.inf


@pytest.mark.parametrize("name", ELSEWHERE)
def test_a_wall_that_amounts_to_nothing_changes_nothing(name):
    assert ask_everything(geo.prepare(table_of(ELSEWHERE[name])), figure(110, 100)) == (True, 80)


@pytest.mark.parametrize("body", [figure(-30, 100), figure(150, 100), figure(110, 100, 300), tank(150, 100)])
def test_a_unit_where_it_cannot_be_still_has_a_way(body):
    assert ask_everything(geo.prepare(table_of(block(140, 50, 160, 250))), body)[1] < math.inf


def test_a_table_with_nowhere_to_stand_has_no_way():
    assert ask_everything(geo.prepare(table_of(water(0, 0, 512, 512))), figure(110, 100)) == (True, math.inf)


def test_a_budget_or_range_of_nothing_shades_nothing():
    scene, body = geo.prepare(table_of()), figure(110, 100)
    assert geo.Reach(scene, body, 0).area.is_empty
    assert geo.hit_area(scene, geo.Gun(body, 0)).is_empty


@pytest.mark.parametrize("name", [field.name for field in fields(geo.Rulings)])
def test_any_ruling_may_be_zero(name):
    table = table_of(*gatehouse().walls[:6])
    assert ask_everything(geo.prepare(table, rulings=geo.Rulings(**{name: 0})), figure(110, 100)) == (
        True,
        80,
    )
