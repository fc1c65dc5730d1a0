import pytest
from shapely import Point

from rules import geometry as geo
from rules.table import Pose, Wall
from tests.rules.castles import block, gatehouse, keep, table_of
from tests.rules.geometry.worlds import TURNS, figure, tank

# With no shoulders, one exact line decides.
ONE_LINE = geo.Rulings(shoulder_out_mm=0, shoulder_mm=34)


def sees(table, viewer, target, hulls=(), rulings=None):
    """The answer, which must be the same however the table is turned or mirrored."""
    answers = set()
    for turn in TURNS:
        scene = geo.prepare(turn.table(table), map(turn.body, hulls), rulings or geo.Rulings())
        answers.add(geo.sight(scene, turn.body(viewer), turn.body(target)).clear)
    assert len(answers) == 1
    return answers.pop()


@pytest.mark.parametrize(("top", "seen"), [(28.8, True), (34, True), (34.1, False), (38.4, False)])
def test_a_wall_hides_a_figure_once_it_is_above_the_eye(top, seen):
    assert sees(table_of(block(150, 0, 166, 300, top)), figure(100, 100), figure(200, 100)) == seen


def test_the_nearest_wall_in_the_way_is_blamed():
    walls = (
        block(180, 0, 188, 300, id="far"),
        block(150, 0, 158, 300, id="near"),
        block(120, 0, 128, 300, 9.6),
    )
    view = geo.sight(geo.prepare(table_of(*walls)), figure(100, 100), figure(200, 100))
    assert (view.blame.kind, view.blame.name) == ("wall", "near")


@pytest.mark.parametrize(("y", "seen"), [(94.5, True), (93, False)])
def test_a_shoulder_shows_six_mm_to_the_side(y, seen):
    assert sees(table_of(block(380, 0, 396, 100)), figure(100, y), figure(400, y)) == seen


def test_a_shoulder_is_lower_than_the_head():
    walls = block(380, 0, 396, 100), block(380, 100, 396, 200, 28.8)
    assert not sees(table_of(*walls), figure(100, 97), figure(400, 97))


@pytest.mark.parametrize(("x", "seen"), [(210, True), (300, False)])
def test_stepping_back_from_a_cliffs_edge_hides_a_figure(x, seen):
    assert sees(table_of(block(200, 0, 400, 300, 96)), figure(100, 100), figure(x, 100, 96)) == seen


def test_a_figure_sees_straight_up_but_not_through_a_floor():
    assert sees(table_of(), figure(100, 100), figure(100, 100, 96, "above"))
    assert not sees(keep(), figure(280, 280), figure(280, 280, 57.6, "above"))


@pytest.mark.parametrize("gap", [0, 1, 2])
class TestJoints:
    def test_no_leak_through_a_t(self, gap):
        walls = block(100, 200, 300, 216), block(192, 100, 208, 200 - gap)
        y = 200 - gap / 2
        assert not sees(table_of(*walls), figure(50, y), figure(350, y), rulings=ONE_LINE)

    def test_no_leak_through_an_l(self, gap):
        walls = block(100, 200, 200, 216), block(200 + gap, 100, 216, 216)
        x = 200 + gap / 2
        assert not sees(table_of(*walls), figure(x, 300), figure(x, 50), rulings=ONE_LINE)

    @pytest.mark.parametrize("slant", [(50, -50), (50, 0), (0, 50), (50, -20)])
    def test_no_leak_from_corner_to_corner(self, gap, slant):
        apart = gap / 2**0.5
        walls = block(184, 184, 200, 200), block(200 + apart, 200 + apart, 216, 216)
        ends = [figure(*(200 + apart / 2 + side * step for step in slant)) for side in (1, -1)]
        assert not sees(table_of(*walls), *ends, rulings=ONE_LINE)

    def test_no_leak_between_a_wall_and_one_on_top_of_it(self, gap):
        walls = block(150, 0, 166, 300, 34 - gap / 2), block(150, 0, 166, 300, 96, 34 + gap / 2)
        assert not sees(table_of(*walls), figure(100, 100), figure(200, 100), rulings=ONE_LINE)

    def test_no_leak_through_a_slit_in_one_wall(self, gap):
        left, right = 200 - gap / 2, 200 + gap / 2
        corners = [(100, 100), (left, 100), (left, 116), (116, 116), (116, 284), (284, 284), (284, 116)]
        corners += [(right, 116), (right, 100), (300, 100), (300, 300), (100, 300)]
        table = table_of(Wall(footprint_mm=corners, height_mm=57.6))
        assert not sees(table, figure(200, 50), figure(200, 200), rulings=ONE_LINE)


def test_a_gap_wider_than_a_joint_lets_sight_through():
    walls = block(100, 200, 200, 216), block(202.2, 200, 300, 216)
    assert sees(table_of(*walls), figure(201, 100), figure(201, 300), rulings=ONE_LINE)


def test_a_line_that_grazes_outer_edges_or_a_corner_passes():
    table = table_of(block(100, 200, 200, 216), block(201, 200, 300, 216), block(300, 200, 400, 216))
    assert sees(table, figure(50, 200), figure(450, 200), rulings=ONE_LINE)
    assert sees(table, figure(50, 250), figure(150, 150), rulings=ONE_LINE)


@pytest.mark.parametrize("y", [200.1, 208, 215.9])
def test_a_wall_in_line_with_the_eye_always_blocks(y):
    assert not sees(table_of(block(100, 200, 300, 216)), figure(50, y), figure(350, y), rulings=ONE_LINE)


@pytest.mark.parametrize("x", [149.9, 150, 151, 153.9])
def test_a_figure_against_a_wall_or_just_inside_it_sees_only_its_own_side(x):
    table, leaning = table_of(block(150, 0, 158, 300)), figure(x, 100)
    for other, seen in ((figure(250, 100), False), (figure(159, 250), False), (figure(50, 100), True)):
        assert sees(table, leaning, other) == sees(table, other, leaning) == seen


def test_a_shoulder_does_not_poke_through_a_thin_wall():
    scene, viewer, leaning = (
        geo.prepare(table_of(block(150, 0, 152, 500))),
        figure(170, 300),
        figure(149, 100),
    )
    assert not geo.sight(scene, viewer, leaning).clear
    area = geo.hit_area(scene, geo.Gun(viewer, 288))
    assert not area.contains(leaning.outline)
    assert area.contains(Point(153, 100))


def test_feet_are_moved_out_of_a_wall_by_four_mm_at_most():
    scene = geo.prepare(table_of(block(150, 0, 166, 300), block(150, 300, 166, 400)))
    assert scene.settle(figure(154, 100)).pose.spot == pytest.approx((150, 100), abs=0.02)
    assert scene.settle(figure(163, 299.5)).pose.spot == pytest.approx((166, 299.5), abs=0.02)
    assert scene.settle(figure(155, 100)).pose.spot == (155, 100)
    assert scene.settle(figure(152, 100, 57.6)).pose.spot == (152, 100)


def test_hulls_block_up_to_their_roof_and_figures_never():
    ends = figure(100, 100), figure(300, 100)
    assert sees(table_of(), *ends, [tank(200, 100, top=28.8), figure(250, 100)])
    assert not sees(table_of(), *ends, [tank(200, 100, top=48)])
    assert sees(table_of(), *ends, [tank(200, 100, top=48)], geo.Rulings(hulls_block_sight=False))
    assert geo.sight(geo.prepare(table_of(), [tank(200, 100, top=48)]), *ends).blame.name == "tank"


def test_a_hull_blocks_neither_its_own_view_nor_the_view_of_itself():
    hulls = tank(100, 100, top=48, eye_mm=20), tank(300, 100, top=48, name="other")
    assert sees(table_of(), *hulls, hulls)


@pytest.mark.parametrize(("end", "seen"), [(105, True), (120, False)])
def test_a_hull_is_seen_by_any_top_corner(end, seen):
    assert sees(table_of(block(250, 0, 258, end)), figure(100, 100), tank(300, 100)) == seen


def test_a_shot_goes_through_an_open_gate_only():
    ends = figure(150, 256), figure(350, 256)
    assert sees(gatehouse("open"), *ends)
    assert geo.sight(geo.prepare(gatehouse("closed")), *ends).blame.kind == "door"
    assert not sees(gatehouse("open"), figure(150, 150), figure(350, 150))


def test_an_open_door_is_an_arch_48_mm_high():
    table = gatehouse("open")
    assert sees(table, tank(150, 256, eye_mm=47), tank(350, 256, top=47, name="other"))
    assert not sees(table, tank(150, 256, eye_mm=49), tank(350, 256, top=49, name="other"))


@pytest.mark.parametrize(("y", "seen"), [(120, True), (104, False)])
def test_battlements_show_a_defender_only_between_merlons(y, seen):
    assert sees(gatehouse(), figure(450, y), figure(260, y, 57.6)) == seen


@pytest.mark.parametrize(("at", "seen"), [((298, 240), True), ((298, 280), False), ((200, 240), False)])
def test_a_window_shows_only_one_who_stands_at_it(at, seen):
    assert sees(keep(), figure(480, 240), figure(*at, 57.6)) == seen


def test_floors_and_roofs_of_the_keep():
    scene = geo.prepare(keep())
    assert scene.floors_at((280, 280)) == (0, 57.6, 124.8)
    assert scene.floors_at((312, 280)) == (124.8,)
    assert scene.floors_at((-5, 100)) == ()
    assert scene.floor_at((280, 280), near_mm=50) == 57.6
    roofed = [scene.is_roofed(Pose(x_mm=280, y_mm=280, z_mm=z)) for z in (0, 57.6, 124.8)]
    assert roofed == [True, True, False]


def test_scenery_is_kept_for_an_equal_table_and_not_for_a_changed_one():
    assert geo.prepare(keep()).scenery is geo.prepare(keep(), [tank(50, 50)]).scenery
    assert geo.prepare(keep()).scenery is not geo.prepare(keep("closed")).scenery
