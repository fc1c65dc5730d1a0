import math
import random

import pytest
from shapely import Point

from rules import geometry as geo
from rules.table import Wall
from tests.rules.castles import block, gatehouse, keep, stairs, table_of, water
from tests.rules.geometry.worlds import TURNS, figure, place, random_figure, random_table, tank


def way(table, mover, goal, hulls=(), **limits):
    return geo.Reach(geo.prepare(table, hulls), mover, 192, **limits).path_to(place(*goal))


def gets_through(table, mover, goal):
    """The answer, which must be the same however the table is turned or mirrored."""
    answers = {way(turn.table(table), turn.body(mover), turn.spot(goal)).found for turn in TURNS}
    assert len(answers) == 1
    return answers.pop()


def doorway(width):
    return table_of(block(200, 0, 216, 100), block(200, 100 + width, 216, 512))


def test_on_a_bare_table_the_way_is_straight_and_the_area_a_circle():
    reach = geo.Reach(geo.prepare(table_of()), figure(256, 256), 160)
    path = reach.path_to(place(352, 384))
    assert (path.length_mm, path.points_mm, path.blame) == (160, ((256, 256, 0), (352, 384, 0)), None)
    assert reach.path_to(place(256, 256)).length_mm == 0
    assert reach.area.area == pytest.approx(math.pi * 160**2, rel=0.002)


@pytest.mark.parametrize(
    ("table", "hulls", "kind"),
    [
        (table_of(block(130, 0, 146, 140)), [], "wall"),
        (table_of(block(130, 0, 146, 140, door="closed")), [], "door"),
        (table_of(water(130, 0, 146, 140)), [], "water"),
        (table_of(), [tank(138, 70, heading=90, hull=(140, 16), top=9.6)], "hull"),
    ],
)
def test_the_way_goes_round(table, hulls, kind):
    path = way(table, figure(100, 100), (176, 100), hulls)
    assert path.line_mm == ((100, 100), (130, 140), (146, 140), (176, 100))
    assert (path.length_mm, path.blame.kind) == (50 + 16 + 50, kind)


def test_a_way_is_found_far_beyond_the_budget():
    path = way(table_of(block(130, 0, 146, 480)), figure(100, 20), (176, 20))
    assert path.length_mm == pytest.approx(2 * math.hypot(30, 460) + 16, abs=0.01)


def test_with_no_way_round_the_wall_that_cuts_off_is_blamed():
    table = table_of(block(120, 90, 136, 110, id="boulder"), block(200, 0, 216, 512, id="curtain"))
    path = way(table, figure(100, 100), (300, 100))
    assert (path.found, path.length_mm, path.blame.name) == (False, math.inf, "curtain")
    assert way(table, figure(100, 100), (-20, 100)).blame.kind == "edge"


def test_a_unit_does_not_block_its_own_path_nor_do_figures():
    mover = tank(100, 100)
    assert way(table_of(), mover, (250, 100), [mover, figure(180, 100)]).length_mm == 150


def test_a_figure_under_a_hull_or_in_water_walks_out_by_the_nearest_side():
    assert way(table_of(), figure(100, 110), (100, 200), [tank(100, 100)]).length_mm == pytest.approx(90)
    assert way(table_of(water(0, 0, 512, 116)), figure(100, 110), (100, 200)).length_mm == pytest.approx(90)


def test_a_wall_on_the_tables_edge_leaves_sound_areas_and_no_way_past():
    table = table_of(block(200, 0, 216, 512, 500), block(0, 0, 16, 512, 500), block(-50, -8, 600, 8, 500))
    scene, mover = geo.prepare(table), figure(100, 100)
    for area in (geo.Reach(scene, mover, 600).area, geo.hit_area(scene, geo.Gun(mover, 430))):
        assert area.is_valid
        assert area.area == pytest.approx(184 * 504, rel=0.001)
        assert len(geo.rings(area)) == 1


@pytest.mark.parametrize(("width", "passes"), [(16, True), (14, True), (13.9, False), (8, False), (0, False)])
def test_a_figure_needs_a_gap_of_14_mm(width, passes):
    assert gets_through(doorway(width), figure(150, 60), (260, 60)) == passes


@pytest.mark.parametrize(("width", "passes"), [(32, True), (31.9, False)])
def test_a_vehicle_needs_its_width(width, passes):
    assert gets_through(doorway(width), tank(100, 60), (300, 60)) == passes


@pytest.mark.parametrize(("apart", "passes"), [(10, True), (9.8, False), (0, False)])
def test_a_gap_between_corners_is_measured_on_the_slant(apart, passes):
    table = table_of(block(184, 0, 200, 200), block(200 + apart, 200 + apart, 240, 512))
    assert gets_through(table, figure(150, 250), (260, 150)) == passes


def test_a_gap_may_be_beside_a_hull_or_the_tables_edge():
    table, ends = table_of(block(200, 40, 216, 512)), (figure(150, 60), (260, 60))
    assert way(table, *ends).found
    assert way(table, *ends, [tank(208, 16)]).found is False
    assert way(doorway(8), figure(150, 104), (260, 104)).blame.kind == "gap"
    assert not gets_through(table_of(block(200, 8, 216, 512)), *ends)


def test_a_move_may_start_or_end_against_a_wall_or_in_a_narrow_gap():
    assert way(doorway(8), figure(200, 50), (200, 300)).length_mm == 250
    assert way(doorway(8), figure(150, 104), (208, 104)).length_mm == 58
    assert way(doorway(8), figure(208, 104), (260, 104)).length_mm == 52
    assert way(doorway(8), tank(184, 50, heading=90), (184, 200)).length_mm == 150


@pytest.mark.parametrize("skew", [-0.6, 0.6])
def test_a_figure_may_stop_in_a_rough_alley_whichever_end_is_narrower(skew):
    rough = Wall(footprint_mm=((200, 112 + skew), (264, 112 - skew), (264, 512), (200, 512)), height_mm=48)
    table = table_of(block(200, 0, 264, 100), rough)
    assert way(table, figure(150, 106), (232, 106)).length_mm == 82
    assert not gets_through(table, figure(150, 106), (300, 106))


@pytest.mark.parametrize("width", [8, 16, 24])
def test_a_vehicle_is_neither_shaded_nor_let_into_a_gap_that_it_could_leave_by_the_far_side(width):
    table, mover = doorway(width), tank(100, 100)
    assert way(table, mover, (208, 100 + width / 2)).blame.kind == "gap"
    assert geo.Reach(geo.prepare(table), mover, 224).area.bounds[2] == pytest.approx(200, abs=0.01)


def test_a_move_may_end_under_a_roof_that_is_a_little_too_low_but_not_beyond_it():
    table, mover = table_of(block(200, 0, 232, 512, 57.6, 35.2)), figure(100, 100)
    assert way(table, mover, (220, 100)).end == (220, 100, 0)
    assert way(table, mover, (260, 100)).blame.kind == "wall"
    assert geo.Reach(geo.prepare(table), mover, 192).area.bounds[2] == pytest.approx(232, abs=0.01)
    assert not way(table_of(block(200, 0, 232, 512, 57.6, 28.8)), mover, (220, 100)).found


def test_a_low_roof_is_walked_round_and_is_the_side_of_a_gap():
    roof = block(130, 0, 146, 140, 57.6, 35.2)
    assert way(table_of(roof), figure(100, 100), (176, 100)).length_mm == 50 + 16 + 50
    assert not gets_through(table_of(roof, block(130, 148, 146, 512)), figure(100, 100), (176, 100))


@pytest.mark.parametrize(("ledge", "is_step"), [(0.3, False), (3, False), (4, True), (8, True)])
def test_a_sliver_of_a_low_walls_top_is_no_step(ledge, is_step):
    table = table_of(block(200 - ledge, 0, 210, 512, 9.6), block(200, 0, 216, 512, 19.2))
    assert gets_through(table, figure(150, 60), (260, 60)) == is_step


def test_slivers_of_several_heights_make_no_stair():
    walls = [block(200 + step, 0, 216, 512, top) for step, top in enumerate((3.2, 12.8, 22.4))]
    assert not gets_through(table_of(*walls), figure(150, 60), (260, 60))


def test_a_figure_gets_out_of_a_narrow_alley_with_a_bend():
    table = table_of(block(100, 100, 200, 200), block(208, 100, 224, 224), block(100, 208, 208, 224))
    assert way(table, figure(204, 204), (204, 50)).length_mm == 154
    assert way(table, figure(204, 90), (150, 204)).length_mm < 170


def test_an_end_just_inside_a_wall_is_moved_out():
    table = doorway(0)
    for goal in ((203, 50), (203, 50, 0)):
        assert way(table, figure(150, 50), goal).end == pytest.approx((200, 50, 0), abs=0.05)
    assert not way(table, figure(150, 50), (206, 50)).found


@pytest.mark.parametrize("mover", [figure(100, 100), tank(100, 100)])
@pytest.mark.parametrize(("top", "passes"), [(12.8, True), (16, False)])
def test_units_step_a_brick_and_a_plate(mover, top, passes):
    path = way(table_of(block(200, 0, 216, 512, top)), mover, (260, 100))
    assert (path.found, path.fall_mm) == (passes, 0)


@pytest.mark.parametrize(
    ("mover", "bottom", "passes"),
    [
        (figure(100, 100), 38, True),
        (figure(100, 100), 37, False),
        (tank(100, 100), 28.8, True),
        (tank(100, 100), 28, False),
    ],
)
def test_a_bridge_is_passed_under_with_headroom(mover, bottom, passes):
    assert way(table_of(block(200, 0, 232, 512, 57.6, bottom)), mover, (260, 100)).found == passes


def test_a_figure_that_stands_under_a_low_roof_can_leave():
    assert way(table_of(block(0, 0, 200, 200, 48, 35)), figure(100, 100), (260, 100)).length_mm == 160


def test_a_plank_over_water_carries_a_figure_and_only_a_wide_one_a_vehicle():
    def river(plank):
        return table_of(water(200, 0, 260, 512), block(190, 100, 270, 100 + plank, 3.2))

    assert way(river(8), figure(150, 104), (300, 104)).length_mm == 150
    assert not way(river(24), tank(150, 112), (300, 112)).found
    assert way(river(32), tank(150, 116), (300, 116)).length_mm == 150


def test_a_crack_between_two_platforms_is_no_fall():
    table = table_of(block(50, 50, 150, 150, 96), block(151.5, 50, 250, 150, 96))
    path = way(table, figure(100, 100, 96), (200, 100))
    assert (path.length_mm, path.fall_mm, path.end) == (100, 0, (200, 100, 96))


def test_a_character_falls_off_an_edge_and_a_vehicle_takes_the_stairs():
    table = table_of(*stairs(176, 100, 164, 3), block(200, 100, 300, 200, 38.4))
    for mover in (figure(250, 132, 38.4), tank(250, 132, z=38.4, falls=True)):
        path = way(table, mover, (350, 132))
        assert (path.length_mm, path.fall_mm) == (100, 38.4)
    driven = way(table, tank(250, 132, z=38.4), (350, 132))
    assert (driven.fall_mm, driven.blame.kind) == (0, "drop")
    assert 200 < driven.length_mm < math.inf


def test_a_fall_of_the_limit_or_more_is_not_taken():
    table, mover = table_of(block(50, 50, 150, 150, 192)), figure(100, 100, 192)
    assert way(table, mover, (200, 100), max_fall_mm=193).fall_mm == 192
    assert not way(table, mover, (200, 100), max_fall_mm=192).found


def test_the_gate_lets_a_vehicle_through_only_when_open_and_high_enough():
    assert way(gatehouse("open"), tank(150, 256, top=48), (350, 256)).length_mm == 200
    assert not way(gatehouse("open"), tank(150, 256, top=50, hull=(64, 40)), (350, 256)).found
    assert way(gatehouse("closed"), tank(150, 256), (350, 256)).blame.name == "gate"


def test_a_figure_climbs_to_the_rampart_walks_over_the_gate_and_jumps_between_merlons():
    above = way(gatehouse(), figure(150, 80), (250, 256, 57.6))
    assert above.end == (250, 256, 57.6)
    assert {point[2] for point in above.points_mm} == {0, 9.6, 19.2, 28.8, 38.4, 48, 57.6}
    assert way(gatehouse(), figure(150, 256), (250, 256)).end == (250, 256, 0)
    over = way(gatehouse("closed"), figure(150, 88), (300, 88))
    assert (over.length_mm, over.fall_mm) == (150, 57.6)


def test_the_upper_storey_of_the_keep_is_reached_by_its_door_and_stairs():
    outside, upstairs = figure(120, 240), (280, 280, 57.6)
    path = way(keep(), outside, upstairs)
    assert path.line_mm[0:2] == ((120, 240), (176, 224))
    assert (path.end, path.fall_mm) == (upstairs, 0)
    assert way(keep(), outside, (280, 240, 0)).length_mm == 160
    assert not way(keep(), outside, (280, 280, 124.8)).found
    assert not way(keep("closed"), outside, upstairs).found


def test_from_upstairs_only_the_inside_of_the_keep_is_shaded():
    area = geo.Reach(geo.prepare(keep()), figure(280, 280, 57.6), 96).area
    assert area.contains(Point(200, 280))
    assert area.bounds[2:] == pytest.approx((304, 304), abs=0.01)


def test_a_hull_sweeps_those_under_it_and_not_those_beside_above_or_behind_a_wall():
    mover = tank(100, 100)
    scene = geo.prepare(table_of(block(150, 104, 190, 108), block(210, 0, 240, 300, 57.6, 48)), [mover])
    path = geo.Reach(scene, mover, 224).path_to(place(280, 100))
    under = [figure(200, 115), figure(310, 100)]
    spared = [figure(200, 117), figure(170, 112), figure(220, 100, 57.6)]
    assert geo.swept(scene, mover, path, under + spared) == [body.name for body in under]
    assert geo.swept(scene, mover, path, spared, margin_mm=2) == [spared[0].name]
    assert geo.swept_area(mover, path).area == pytest.approx((180 + 64) * 32)
    assert geo.touching(scene, mover.at((280, 100)), under) == [under[1].name]


def test_a_vehicle_may_end_in_a_tight_garage_but_not_in_a_yard_behind_a_slit():
    garage = [block(200, 84, 280, 100), block(200, 131, 280, 147), block(280, 84, 296, 147)]
    assert way(table_of(*garage), tank(100, 115), (245, 115)).length_mm == 145
    doors = [block(192, 84, 200, 111), block(192, 119, 200, 147)]
    assert not way(table_of(*garage, *doors), tank(100, 115), (245, 115)).found


@pytest.mark.parametrize("seed", [107, 127])
def test_corners_that_nearly_coincide_leave_the_area_as_it_is(seed):
    exact, rough = (geo.prepare(random_table(seed, noise, 22)) for noise in (1e-12, 0.002))
    mover = random_figure(exact, random.Random(seed), "mover")
    areas = [geo.Reach(scene, mover, 150).area for scene in (exact, rough)]
    assert areas[0].symmetric_difference(areas[1]).buffer(-0.2).is_empty


def test_a_narrow_gap_between_two_free_standing_walls_is_walked_round():
    path = way(table_of(block(130, 60, 146, 96), block(130, 104, 146, 200)), figure(100, 100), (176, 100))
    assert (path.length_mm, path.blame.kind) == (50 + 16 + 50, "gap")


def test_a_narrow_gap_between_two_free_standing_corners_is_walked_round():
    path = way(table_of(block(100, 100, 150, 150), block(156, 156, 220, 220)), figure(140, 166), (166, 140))
    assert (100, 100) in path.line_mm
