"""Seeded random tables, against plain answers and against themselves."""

import math
import random
from functools import reduce
from itertools import combinations

import pytest
from shapely import LineString, Point, Polygon, make_valid, shortest_line, symmetric_difference

from rules import geometry as geo
from tests.rules.castles import block, gatehouse, keep, table_of
from tests.rules.geometry import plain
from tests.rules.geometry.worlds import SIDE, TURNS, figure, place, random_figure, random_table, tank

SEEDS = range(6)
MARGIN = 0.5  # "away from the boundary"


def is_clear_of_edge(area, spot):
    return area.is_empty or area.boundary.distance(Point(spot)) > MARGIN


@pytest.mark.parametrize("seed", SEEDS)
def test_sight_agrees_with_a_plain_ray_test(seed):
    chance, table = random.Random(seed), random_table(seed)
    scene = geo.prepare(table)
    answers = set()
    for _ in range(100):
        viewer, target = random_figure(scene, chance, "viewer"), random_figure(scene, chance, "target")
        expected = plain.sees(table, viewer.pose, target.pose)
        assert geo.sight(scene, viewer, target).clear == expected, (viewer, target)
        answers.add(expected)
    assert answers == {True, False}


@pytest.mark.parametrize("seed", SEEDS)
def test_reach_agrees_with_a_fine_grid(seed):
    chance, table = random.Random(seed), random_table(seed)
    scene, grid = geo.prepare(table, rulings=geo.Rulings(gap_mm=0)), plain.FineGrid(table)

    def on_grid():
        pose = random_figure(scene, chance, "walker").pose
        return figure(pose.x_mm // 2 * 2 + 1, pose.y_mm // 2 * 2 + 1, pose.z_mm)

    walker = on_grid()
    reach, distances = geo.Reach(scene, walker, 192), grid.distances_from(walker.pose)
    for _ in range(20):
        goal = on_grid().pose
        exact, by_grid = reach.path_to(goal).length_mm, distances[grid.index(goal)]
        # The grid is longer by its 32 directions, and by the square that it leaves at each corner.
        assert exact - 0.01 <= by_grid <= exact * 1.02 + 10, (walker, goal)


@pytest.mark.parametrize("seed", SEEDS)
def test_gaps_are_passed_exactly_where_a_disc_of_that_width_slides_through(seed):
    chance, width = random.Random(seed), 30
    corners = [(chance.randrange(0, SIDE, 8), chance.randrange(0, SIDE, 8)) for _ in range(14)]
    sizes = [chance.choice([(8, 96), (96, 8), (24, 24)]) for _ in corners]
    walls = [block(x, y, x + wide, y + deep) for (x, y), (wide, deep) in zip(corners, sizes, strict=True)]
    table = table_of(*walls, size=(SIDE, SIDE))
    rooms = plain.rooms_for_disc(table, width)
    spots = [(chance.randrange(SIDE), chance.randrange(SIDE)) for _ in range(50)]
    start, *goals = [spot for spot in spots if rooms[2 * spot[0], 2 * spot[1]]]
    reach = geo.Reach(geo.prepare(table), tank(*start, hull=(48, width)), 100)
    pairs = combinations([Polygon(wall.footprint_mm) for wall in walls], 2)
    too_narrow = [shortest_line(one, other) for one, other in pairs if 0 < one.distance(other) < width]
    assert goals
    for x, y in goals:
        path = reach.path_to(place(x, y))
        assert len(path.line_mm) < 2 or not any(LineString(path.line_mm).crosses(gap) for gap in too_narrow)
        assert path.found == (rooms[2 * x, 2 * y] == rooms[2 * start[0], 2 * start[1]])


@pytest.mark.parametrize("turn", TURNS[1:])
@pytest.mark.parametrize("seed", SEEDS[:2])
def test_answers_survive_turning_and_mirroring(seed, turn):
    chance, table, parked = random.Random(seed), random_table(seed), tank(160, 160, 30)

    def answers(scene, mover, targets, heading):
        gun = geo.Gun(mover, 160, heading)
        shots = [geo.shot(scene, gun, target) for target in targets]
        verdicts = [(shot.in_range, shot.in_sight, shot.facing) for shot in shots]
        reach = geo.Reach(scene, mover, 128)
        lengths = [reach.path_to(target.pose).length_mm for target in targets[:6]]
        areas = [reach.area.area, geo.hit_area(scene, gun).area]
        return (verdicts, geo.in_blast(scene, mover.pose, targets)), lengths, areas

    scene = geo.prepare(table, [parked])
    # On the studs, so that lines run along edges and through corners.
    spots = [(chance.randrange(8, SIDE, 8), chance.randrange(8, SIDE, 8)) for _ in range(50)]
    spots = [spot for spot in dict.fromkeys(spots) if parked.outline.distance(Point(spot)) > 5]
    mover, *targets = [figure(*spot, floors[-1]) for spot in spots if (floors := scene.floors_at(spot))]
    verdicts, lengths, areas = answers(scene, mover, targets, 45)
    turned_scene = geo.prepare(turn.table(table), [turn.body(parked)])
    turned = answers(turned_scene, turn.body(mover), list(map(turn.body, targets)), turn.heading(45))
    assert turned[0] == verdicts
    assert turned[1] == pytest.approx(lengths, abs=0.1)
    assert turned[2] == pytest.approx(areas, rel=0.01, abs=5)


def tables(seed):
    return {0: gatehouse(), 1: keep()}.get(seed) or random_table(seed, noise=seed % 2 * 1.5)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_hit_area_is_shaded_exactly_where_a_shot_is_allowed(seed):
    chance, driven = random.Random(seed), tank(100, 200, seed * 50, eye_mm=24)
    scene = geo.prepare(tables(seed), [driven])
    shooters = [random_figure(scene, chance, "shooter") for _ in range(2)]
    guns = [geo.Gun(shooter, 224) for shooter in shooters] + [
        geo.Gun(driven, 224, seed * 20 - 60, upward=False)
    ]
    answers = set()
    for gun in guns:
        floors = geo.hit_floors(scene, gun)
        for _ in range(80):
            target = random_figure(scene, chance, "target")
            area = floors.get(target.pose.z_mm, Point())
            if is_clear_of_edge(area, target.pose.spot):
                allowed = geo.shot(scene, gun, target).can_hit
                assert area.contains(target.outline) == allowed, (gun, target)
                answers.add(allowed)
    assert answers == {True, False}


@pytest.mark.parametrize("seed", SEEDS)
def test_danger_is_shaded_exactly_where_some_gun_could_hit(seed):
    chance, scene = random.Random(seed), geo.prepare(tables(seed))
    guns = [geo.Gun(random_figure(scene, chance, "shooter"), 128) for _ in range(4)]
    within = Point(160, 160).buffer(140)
    area = geo.danger_area(scene, guns, within)
    for _ in range(40):
        spot = random_figure(scene, chance, "target").pose.spot
        if is_clear_of_edge(area, spot):
            shots = (geo.shot(scene, gun, figure(*spot, z)) for gun in guns for z in scene.floors_at(spot))
            is_hit = any(shot.can_hit for shot in shots)
            assert area.contains(Point(spot)) == (is_hit and within.contains(Point(spot))), spot


@pytest.mark.parametrize("seed", SEEDS)
def test_the_rings_that_are_drawn_enclose_the_area(seed):
    chance, scene = random.Random(seed), geo.prepare(tables(seed))
    guns = [geo.Gun(random_figure(scene, chance, "shooter"), 128) for _ in range(4)]
    area = geo.danger_area(scene, guns)
    drawn = reduce(symmetric_difference, (make_valid(Polygon(ring)).buffer(0) for ring in geo.rings(area)))
    assert drawn.symmetric_difference(area).buffer(-0.1).is_empty


@pytest.mark.parametrize("drives", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_reach_is_shaded_exactly_where_a_move_is_allowed(seed, drives):
    chance = random.Random(seed)
    scene = geo.prepare(tables(seed), [tank(100, 200, seed * 50, name="parked")])
    mover = random_figure(scene, chance, "mover")
    if drives:
        mover = tank(*mover.pose.spot, z=mover.pose.z_mm)
    reach = geo.Reach(scene, mover, 160)
    assert reach.area.is_valid
    for _ in range(25):
        spot = random_figure(scene, chance, "goal").pose.spot
        if is_clear_of_edge(reach.area, spot):
            path = reach.path_to(place(*spot))
            # A spot just inside a wall is taken to mean one beside it, and is not shaded.
            allowed = path.length_mm <= 160 and math.dist(path.end[:2], spot) < 0.1
            assert reach.area.contains(Point(spot)) == allowed, (mover, spot)


@pytest.mark.parametrize("seed", SEEDS)
def test_jumps_are_shaded_exactly_where_they_are_allowed(seed):
    chance, scene = random.Random(seed), geo.prepare(tables(seed), [tank(100, 200)])
    jumper = random_figure(scene, chance, "jumper")
    for jump, shade, spread in (
        (geo.jump_across, geo.jump_across_area, 100),
        (geo.jump_up, geo.jump_up_area, 36),
    ):
        area = shade(scene, jumper, 96)
        for _ in range(15):
            spot = tuple(at + chance.uniform(-spread, spread) for at in jumper.pose.spot)
            if is_clear_of_edge(area, spot):
                made = jump(scene, jumper, place(*spot), 96)
                assert area.contains(Point(spot)) == (made.legal and made.path.end[:2] == spot), (
                    jumper,
                    spot,
                )
