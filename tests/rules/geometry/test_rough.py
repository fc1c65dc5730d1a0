"""Scanned scenery: jagged outlines, heights that are a little out, slivers and crowns."""

import math
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
import shapely
from shapely import Point

from rules import geometry as geo
from rules.table import Place, Pose
from tests.rules.castles import as_scanned, block, gatehouse, keep, table_of, tree, water

SEEDS = range(4)


def figure(x, y, z=0.0, name="Ann"):
    return geo.Body(name, Pose(x_mm=x, y_mm=y, z_mm=z))


def scene_of(table, *bodies):
    scene = geo.prepare(table, bodies)
    assert scene.scenery.relief
    return scene


def way(scene, body, x, y, z=None):
    return geo.Reach(scene, body, 192).path_to(Place(x_mm=x, y_mm=y, z_mm=z))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_figure_goes_through_the_gate_up_the_stairs_and_along_the_wall_walk(seed):
    scene = scene_of(as_scanned(gatehouse(), seed))
    through = way(scene, figure(200, 256), 320, 256)
    assert (through.length_mm, through.end) == (120, (320, 256, 0))
    up = way(scene, figure(180, 80), 252, 88)
    assert (up.length_mm, up.end[2]) == pytest.approx((72.4, 57.6), abs=4)
    along = way(scene, figure(250, 100, 57.6), 250, 280)
    assert (along.length_mm, along.end[2], along.fall_mm) == pytest.approx((180, 57.6, 0), abs=6)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_jagged_wall_is_walked_along_and_round_but_not_through_or_up(seed):
    table = as_scanned(gatehouse(), seed)
    assert way(scene_of(table), figure(238, 320), 238, 480).length_mm == pytest.approx(160, abs=8)
    exact, rough = (way(geo.prepare(each), figure(300, 360), 220, 360) for each in (gatehouse(), table))
    assert rough.length_mm == pytest.approx(
        exact.length_mm, abs=16
    )  # the wall is up to 3 mm fatter all round
    assert rough.blame.name == "north wall"
    shut = scene_of(as_scanned(gatehouse("closed"), seed))
    assert not way(shut, figure(320, 256), 200, 256).found
    assert not way(shut, figure(320, 256), 250, 256, 57.6).found


def test_a_stair_with_a_step_missing_is_climbed_but_a_wall_as_high_is_not():
    steps = [block(200 + 8 * n, 64, 300, 96, top) for n, top in enumerate((9.6, 19.2, 38.4, 48))]
    scene = scene_of(table_of(*tree(60, 400), *steps, block(200, 200, 300, 232, 19.2)))
    assert way(scene, figure(180, 80), 280, 80).end == (280, 80, 48)
    assert not way(scene, figure(180, 216), 280, 216, 19.2).found


@pytest.mark.parametrize(("depth", "is_climbed"), [(4, False), (8, True)])
def test_a_tread_of_one_stud_is_a_step_but_a_sliver_on_a_walls_face_is_not(depth, is_climbed):
    parts = (
        block(200, 64, 232, 128, 32),
        block(200, 128, 232, 192, 35.2),
        block(200 - depth, 64, 200, 192, 12.8),
    )
    scene = scene_of(table_of(*tree(60, 400), *(part.model_copy(update={"thing": 1}) for part in parts)))
    assert way(scene, figure(180, 100), 216, 100, 32).found == is_climbed


def test_a_figure_finds_the_upper_floor_of_a_keep():
    path = way(scene_of(as_scanned(keep())), figure(140, 240), 280, 240, 57.6)
    exact = way(geo.prepare(keep()), figure(140, 240), 280, 240, 57.6)
    assert (path.length_mm, path.end[2]) == pytest.approx((exact.length_mm, 57.6), abs=10)


@pytest.mark.parametrize(("width", "passes"), [(32, True), (64, False)])
def test_a_vehicle_needs_the_gate_to_be_as_wide_as_it_is(width, passes):
    cart = geo.Body("Cart", Pose(x_mm=180, y_mm=256), (64, width), 30)
    assert way(scene_of(as_scanned(gatehouse())), cart, 340, 256).found == passes


def test_a_crack_and_a_line_drawn_by_hand_let_nobody_through():
    halves = as_scanned(table_of(block(240, 0, 272, 250), block(240, 256, 272, 512)))
    assert not way(scene_of(halves), figure(200, 253), 320, 253).found
    fenced = scene_of(table_of(*tree(60, 60), block(255, 0, 257, 512, id="fence")))
    assert way(fenced, figure(200, 300), 300, 300).blame.name == "fence"


def test_water_and_hulls_are_walked_round():
    cart = geo.Body("Cart", Pose(x_mm=300, y_mm=300), (64, 64), 30)
    scene = scene_of(table_of(*tree(60, 60), water(100, 200, 140, 400)), cart)
    round_cart, round_water = way(scene, figure(250, 300), 350, 300), way(scene, figure(80, 300), 160, 300)
    assert (round_cart.blame.name, round_water.blame.kind) == ("Cart", "water")
    assert round_cart.length_mm == pytest.approx(64 + 2 * math.hypot(18, 32), abs=6)


def test_a_figure_walks_and_shoots_under_a_crown_but_not_through_the_trunk():
    scene, ann = scene_of(table_of(*tree(256, 256))), figure(180, 286)
    assert way(scene, ann, 330, 286).length_mm == 150
    assert scene.stood(Pose(x_mm=256, y_mm=286)).z_mm == 0
    assert geo.sight(scene, ann, figure(330, 286, name="Bob")).clear
    assert geo.sight(scene, figure(230, 256), figure(330, 256, name="Bob")).blame.name == "tree"


@pytest.mark.parametrize(("x", "z", "floor"), [(246, 0, 0), (250, 66, 57.6), (250, 50, 57.6)])
def test_a_figure_seen_a_little_inside_or_above_a_prism_moves_and_shoots(x, z, floor):
    scene = scene_of(as_scanned(gatehouse()))
    pose = scene.stood(Pose(x_mm=x, y_mm=400, z_mm=z))
    assert (pose.spot, pose.z_mm) == ((x, 400), pytest.approx(floor, abs=3.2))
    ann, bob = geo.Body("Ann", pose), figure(100, 400, name="Bob")
    assert way(scene, ann, 200, 400).length_mm == pytest.approx(x - 200, abs=9)
    shot = geo.shot(scene, geo.Gun(ann, 200), bob)
    assert shot.can_hit and geo.shot(scene, geo.Gun(bob, 200), ann).can_hit
    assert shot.distance_mm == pytest.approx(math.hypot(x - 100, pose.z_mm))


def test_a_figure_in_a_pocket_of_its_own_shape_walks_out():
    bush = [
        block(200, 200, 256, 248),
        block(200, 264, 256, 300),
        block(200, 200, 232, 300),
        block(248, 200, 256, 300),
    ]
    assert way(scene_of(as_scanned(table_of(*bush))), figure(240, 256), 300, 256).length_mm < 70


def test_jumps_clear_low_things_and_land_on_tops():
    scene = scene_of(
        as_scanned(table_of(block(240, 0, 256, 250, 19.2), block(240, 250, 288, 512, id="high")))
    )
    assert geo.jump_across(scene, figure(220, 100), Place(x_mm=300, y_mm=100), 96).legal
    assert geo.jump_across(scene, figure(220, 400), Place(x_mm=310, y_mm=400), 96).path.blame.name == "high"
    assert geo.jump_up(scene, figure(226, 400), Place(x_mm=252, y_mm=400), 96).legal
    assert geo.jump_up_area(scene, figure(226, 400), 96).contains(Point(252, 400))
    across = geo.jump_across_area(scene, figure(220, 250), 96)
    assert across.contains(Point(270, 190)) and not across.contains(Point(300, 290))


@pytest.mark.parametrize("start", [(200, 250, 0), (250, 120, 57.6), (330, 300, 0)])
def test_shading_agrees_with_the_verdicts_but_for_a_cell(start):
    table = as_scanned(gatehouse())
    scene = scene_of(table.model_copy(update={"walls": (*table.walls, *tree(360, 220))}))
    body, chance = geo.Body("Ann", scene.stood(figure(*start).pose)), random.Random(0)
    gun, reach = geo.Gun(body, 200), geo.Reach(scene, body, 160)
    hit, danger = geo.hit_area(scene, gun), geo.danger_area(scene, [gun], reach.area)
    assert danger.symmetric_difference(hit.intersection(reach.area)).area < 0.03 * danger.area
    verdicts = set()
    for _ in range(120):
        x, y = chance.uniform(80, 430), chance.uniform(40, 430)
        targets = [figure(x, y, z, "Bob") for z in scene.floors_at((x, y))]
        can_hit = any(geo.shot(scene, gun, target).can_hit for target in targets)
        assert can_hit == hit.contains(Point(x, y)) or hit.boundary.distance(Point(x, y)) < 5
        path = reach.path_to(Place(x_mm=x, y_mm=y))
        if reach.area.buffer(-2).contains(Point(x, y)):
            assert path.length_mm <= 164
        elif path.length_mm < 154:
            assert reach.area.dwithin(Point(path.end[:2]), 12)
        verdicts.add((can_hit, path.length_mm <= 160))
    assert len(verdicts) >= 3


@pytest.mark.parametrize("table", [gatehouse(), as_scanned(gatehouse())], ids=["drawn", "scanned"])
def test_threads_share_a_scene_in_which_nothing_is_prepared(table):
    scene, ann = geo.prepare(table), figure(241, 300)
    reach = geo.Reach(scene, ann, 100)

    def ask(_):
        path = reach.path_to(Place(x_mm=290, y_mm=256))
        return path.length_mm, reach.area.area, geo.hit_area(scene, geo.Gun(ann, 150)).area

    with ThreadPoolExecutor(3) as threads:
        assert len(set(threads.map(ask, range(3)))) == 1
    solids = (*scene.walls.all, *scene.screens.all)
    shapes = [scene.scenery.board, reach.area, *scene.scenery.floors.values(), *(s.shape for s in solids)]
    assert not shapely.is_prepared(shapes).any()
