"""Scenery that turns out to be a unit, and the part of a picture that is the table's."""

from dataclasses import replace

import numpy as np
import pytest
import shapely

from tests.photos import true_camera
from tests.rendered import rendered
from vision.table_area import only_the_table
from vision.things import Mount, Piece, Sighting, Wall
from vision.unit_walls import BARE_HEAD, feet_of_new_figure, without_unit
from vision.walls import footprint

PHONE = replace(rendered("homemade").true_calibration(), camera=true_camera("phone-1.jpg"))
FIGURE = Piece("Ace", BARE_HEAD)


def prism(shape, height_mm, bottom_mm=0.0):
    return Wall(tuple(shape.exterior.coords[:-1]), height_mm, bottom_mm=bottom_mm, thing=1)


def body(x_mm, y_mm):
    return shapely.Point(x_mm, y_mm).buffer(13)


def covered(walls, z_mm):
    return shapely.union_all([footprint(wall) for wall in walls if wall.bottom_mm < z_mm < wall.height_mm])


@pytest.mark.parametrize("x_mm", [384, 200])
@pytest.mark.parametrize("z_mm", [0.0, 28.8])
def test_a_figure_that_was_scanned_with_its_wall_is_placed_and_cut_from_it(x_mm, z_mm):
    wall, floor = shapely.box(100, 312, 500, 320), shapely.box(100, 250, 500, 320)
    walls = [prism(wall | body(x_mm, 300), z_mm + 45, z_mm), *([prism(floor, z_mm)] if z_mm else [])]
    pixel = PHONE.camera.pixel_from_table((x_mm, 300, z_mm))
    feet = feet_of_new_figure(PHONE, tuple(pixel), walls)
    assert feet == pytest.approx((x_mm, 300, z_mm), abs=0.1)
    left = without_unit(walls, PHONE, FIGURE, Sighting("Ace", *feet, 0))
    assert (covered(left, z_mm + 20) ^ wall).area < 20
    assert not z_mm or covered(left, 10).equals(floor)


def test_a_battlement_beside_a_figure_that_the_scan_left_out_stays():
    walls = (prism(shapely.box(100, 280, 500, 320), 48), prism(shapely.box(292, 312, 308, 320), 67, 48))
    assert without_unit(walls, PHONE, FIGURE, Sighting("Ace", 300, 301, 48, 0)) == walls


def test_a_vehicle_is_cut_from_the_wall_that_it_is_parked_against():
    wall, hull = shapely.box(100, 320, 500, 328), shapely.box(260, 272, 340, 320)
    tank = Piece("Tank", Mount("RYBW", 35), (80, 48))
    left = without_unit([prism(wall | hull, 40)], PHONE, tank, Sighting("Tank", 300, 296, 0, 0))
    assert (covered(left, 20) ^ wall).area < 20


def test_a_tree_that_was_scanned_as_one_thing_with_a_vehicle_stays():
    hull, tree = shapely.box(240, 264, 360, 328), shapely.Point(374, 296).buffer(16)
    tank = Piece("Tank", Mount("RYBW", 35), (120, 64))
    walls = [prism(hull | tree, 40), prism(tree, 60, 40)]
    left = without_unit(walls, PHONE, tank, Sighting("Tank", 300, 296, 0, 0))
    for z_mm in (20, 50):
        assert covered(left, z_mm).contains(tree.centroid)
        assert covered(left, z_mm).disjoint(hull.buffer(-4))


def test_a_tower_is_shown_where_it_leans_out_and_the_room_beside_it_is_not():
    white = np.full((1512, 2016, 3), 255, np.uint8)
    shown = only_the_table(white, PHONE, [prism(shapely.box(360, 480, 400, 512), 150)])

    def is_shown(*point_mm):
        x, y = PHONE.camera.pixel_from_table(point_mm).astype(int)
        return bool(shown[y, x].any())

    assert (is_shown(5, 5, 0), is_shown(100, 510, 45), is_shown(380, 510, 190)) == (True, True, True)
    assert (is_shown(380, -10, 0), is_shown(100, 510, 80), is_shown(-70, 100, 0)) == (False, False, False)


def test_a_close_photo_with_part_of_the_board_behind_the_lens_is_masked_alike():
    tilt = np.radians(55)
    turn = np.array([[1, 0, 0], [0, -np.cos(tilt), -np.sin(tilt)], [0, np.sin(tilt), -np.cos(tilt)]])
    camera = replace(PHONE.camera, camera_from_table=turn, position_mm=np.array([384.0, 250, 200]))
    shown = only_the_table(np.full((1512, 2016, 3), 255, np.uint8), replace(PHONE, camera=camera))
    assert (shown[-300:].all(), shown[:300].any()) == (True, False)
