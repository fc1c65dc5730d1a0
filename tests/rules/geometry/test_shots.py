import math

import pytest
from shapely import Point, box

from rules import geometry as geo
from rules.table import Pose
from tests.rules.castles import block, table_of
from tests.rules.geometry.worlds import TURNS, figure, tank

BARE = geo.prepare(table_of())


def test_range_runs_between_feet_and_outlines_and_counts_height():
    assert geo.distance_mm(BARE, figure(100, 100), figure(130, 140, 120)) == pytest.approx(130)
    assert geo.distance_mm(BARE, figure(100, 100), tank(200, 100)) == pytest.approx(68)
    assert geo.distance_mm(BARE, tank(100, 100), tank(200, 100, heading=90)) == pytest.approx(52)
    flat = geo.prepare(table_of(), rulings=geo.Rulings(height_counts=False))
    assert geo.distance_mm(flat, figure(100, 100), figure(130, 140, 120)) == pytest.approx(50)


@pytest.mark.parametrize("turn", TURNS)
@pytest.mark.parametrize(
    ("apart", "in_range", "close"),
    [(125, True, False), (128, True, True), (130, False, True), (131, False, False)],
)
def test_exactly_at_range_is_in_range_and_within_two_mm_is_close(turn, apart, in_range, close):
    gun = geo.Gun(turn.body(figure(100, 100)), 128)
    shot = geo.shot(geo.prepare(turn.table(table_of())), gun, turn.body(figure(100 + apart, 100)))
    assert (shot.can_hit, shot.close) == (in_range, close)


@pytest.mark.parametrize(("beyond", "facing"), [(7.9, True), (8.1, False)])
def test_a_gun_faces_a_figure_whose_disc_is_within_15_degrees(beyond, facing):
    angle = math.radians(15) + math.asin(beyond / 200)
    target = figure(100 + 200 * math.cos(angle), 100 + 200 * math.sin(angle))
    assert geo.shot(BARE, geo.Gun(tank(100, 100), 224, heading_deg=360), target).can_hit == facing


def test_a_gun_faces_a_hull_of_which_any_part_is_ahead():
    gun = geo.Gun(tank(100, 300), 224, heading_deg=0)
    assert geo.shot(BARE, gun, tank(160, 330, heading=90, hull=(200, 32), name="across")).facing
    assert not geo.shot(BARE, gun, tank(20, 300, name="behind")).facing


@pytest.mark.parametrize(("z", "upward", "hit"), [(24, False, True), (25, False, False), (25, True, True)])
def test_upward_means_feet_above_the_gun(z, upward, hit):
    gun = geo.Gun(tank(100, 100, eye_mm=24), 224, 0, upward)
    assert geo.shot(BARE, gun, figure(200, 100, z)).can_hit == hit


def test_a_spot_of_ground_needs_a_line_to_the_ground_itself():
    scene, gun = (
        geo.prepare(table_of(block(200, 0, 208, 300, 9.6))),
        geo.Gun(tank(100, 100, eye_mm=28.8), 224),
    )
    shots = [geo.shot_at_ground(scene, gun, Pose(x_mm=x, y_mm=100)) for x in (190, 260, 264)]
    assert [shot.can_hit for shot in shots] == [True, False, True]
    assert geo.shot_at_ground(scene, gun, Pose(x_mm=204, y_mm=100, z_mm=9.6)).can_hit


def test_a_blast_is_centred_on_feet_or_the_nearest_point_of_a_hull():
    assert geo.blast_centre(BARE, tank(100, 100), figure(200, 150, 9.6)) == Pose(x_mm=200, y_mm=150, z_mm=9.6)
    assert geo.blast_centre(BARE, tank(100, 100), tank(300, 105)).spot == pytest.approx((268, 100))


def test_a_blast_is_two_inches_across_and_an_inch_up_and_down():
    caught = [figure(233.4, 200), figure(200, 210, 25.4), tank(200, 241.4)]
    spared = [figure(233.6, 200), figure(200, 211, 25.6), tank(200, 158, name="clear")]
    assert geo.in_blast(BARE, Pose(x_mm=200, y_mm=200), caught + spared) == [body.name for body in caught]


@pytest.mark.parametrize(
    ("top", "shields", "caught"), [(12.8, True, True), (16, True, False), (16, False, True)]
)
def test_a_wall_above_13_mm_shields_from_a_blast(top, shields, caught):
    scene = geo.prepare(
        table_of(block(208, 0, 216, 300, top)), rulings=geo.Rulings(walls_shield_blast=shields)
    )
    assert bool(geo.in_blast(scene, Pose(x_mm=200, y_mm=200), [figure(224, 200)])) == caught


def test_the_hit_area_on_a_bare_table_is_a_circle():
    assert geo.hit_area(BARE, geo.Gun(figure(256, 256), 128)).area == pytest.approx(
        math.pi * 128**2, rel=0.002
    )


def test_the_hit_area_draws_as_one_clean_ring_behind_a_wall():
    area = geo.hit_area(geo.prepare(table_of(block(300, 0, 316, 512, 300))), geo.Gun(figure(256, 250), 128))
    (ring,) = geo.rings(area)
    assert max(x for x, _ in ring) == pytest.approx(300, abs=0.1)


def test_danger_is_where_any_gun_could_hit():
    guns = [geo.Gun(figure(100, 100), 64), geo.Gun(figure(400, 100), 64)]
    danger = geo.danger_area(BARE, guns)
    assert [danger.contains(Point(x, 100)) for x in (150, 250, 350)] == [True, False, True]
    assert geo.danger_area(BARE, guns, within=box(0, 0, 100, 512)).area == pytest.approx(danger.area / 4)
    assert geo.rings(geo.danger_area(BARE, [])) == ()
