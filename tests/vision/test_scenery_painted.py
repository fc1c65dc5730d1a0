"""Scenery from one picture, on plates that are painted with the one thing that each test is about."""

import numpy as np
import pytest
import shapely

from tests.vision.painting import (
    GREEN,
    GREY,
    ORANGE,
    RED,
    TAN,
    covered,
    face,
    paint_prism,
    spots_at,
    studs,
    walls_in,
)
from vision.scenery.plates import plate_looks
from vision.walls import footprint


def test_bricks_one_high_on_curled_plates_are_one_high():
    image, tops = studs(GREEN, curl_mm=4), studs(ORANGE, 9.6)
    spots = [(x, y) for x in range(64, 700, 96) for y in (64, 240, 400)]
    for x, y in spots:
        paint_prism(image, (x, y, x + 32, y + 16), 9.6, ORANGE, tops)
    walls = walls_in(image)
    assert {wall.height_mm for wall in walls} == {9.6}
    assert covered(walls).area == pytest.approx(len(spots) * 32 * 16, rel=0.15)


def test_a_thin_wall_runs_past_a_thing_and_a_brick_of_the_grounds_colour_but_not_a_doorway():
    image = studs(GREEN)
    stretches = [(272, 40, 400, 48), (432, 40, 528, 48)]
    for left, _, right, _ in stretches:
        paint_prism(image, (left, 40, right, 48), 48, RED)
    image[face((320, 40, 336, 40.1), 0, 48)] = np.multiply(GREEN, 0.6)
    image[face((320, 40, 336, 48), 48)] = GREEN
    paint_prism(image, (480, 48, 504, 96), 9.6, ORANGE)
    walls = [wall for wall in walls_in(image, (250, 0, 550, 120)) if footprint(wall).centroid.y < 48]
    assert [footprint(wall).bounds for wall in walls] == [pytest.approx(each, abs=8) for each in stretches]
    assert [footprint(wall).bounds[1::2] for wall in walls] == [(40, 48)] * 2
    assert [wall.height_mm for wall in walls] == pytest.approx([48, 48], abs=10)


@pytest.mark.parametrize("height_mm", [19.2, 48.0])
def test_a_square_fort_of_thin_walls_has_its_height_and_no_hole_at_a_corner(height_mm):
    image = studs(GREEN)
    sides = [(560, 320, 688, 328), (560, 440, 688, 448), (560, 320, 568, 448), (680, 320, 688, 448)]
    for bounds in sides:
        image[face(bounds, 0, height_mm)] = np.multiply(GREY, 0.6)
    for bounds in sides:
        image[face(bounds, height_mm)] = GREY
    [fort] = walls_in(image, (500, 280, 760, 500))
    assert fort.height_mm == height_mm
    assert footprint(fort).equals(shapely.box(560, 320, 688, 448) - shapely.box(568, 328, 680, 440))


def test_a_row_of_tiles_is_no_high_wall_over_ground_that_shows():
    image = studs(GREEN)
    paint_prism(image, (640, 160, 648, 320), 3.2, GREY)
    assert max(wall.height_mm for wall in walls_in(image, (600, 120, 720, 360))) < 10


def test_a_yard_is_open_though_the_nearest_plate_in_the_open_has_another_colour():
    image, tan = studs(GREEN), spots_at(0.0)[..., 0] < 256
    image[tan] = studs(TAN)[tan]
    for bounds in ((96, 160, 280, 216), (96, 296, 280, 352), (96, 216, 184, 296), (256, 216, 280, 296)):
        paint_prism(image, bounds, 9.6, GREY)
    assert covered(walls_in(image, (80, 140, 300, 370))).disjoint(shapely.box(196, 228, 244, 284))


def test_a_seam_between_plates_of_any_size_runs_on_under_a_castle():
    looks, bare = np.zeros((30, 64, 3), np.float32), np.ones((30, 64), bool)
    looks[:, 48:] = 0.5
    bare[8:, 34:50] = False
    assert (plate_looks(looks * bare[..., None], bare, (0, 0)).near == looks).all()


def test_a_shadow_across_glare_is_no_thing():
    image, away_mm = studs(GREEN), np.linalg.norm(spots_at(0.0) - (400, 130), axis=-1)
    lamplit = ~face((384, 110, 416, 150), 0)
    image += (130 * np.exp(-((away_mm / 60) ** 2)) * lamplit)[..., None]
    image[~lamplit] = 0.15 * image[~lamplit] + np.multiply(GREEN, 0.35)  # dark, with faint studs
    assert walls_in(image, (300, 40, 500, 220)) == ()


def test_a_smooth_brick_is_guessed_one_high():
    image = studs(TAN)
    paint_prism(image, (336, 224, 368, 240), 9.6, RED)
    assert [(wall.height_mm, wall.guessed) for wall in walls_in(image, (320, 200, 390, 260))] == [(9.6, True)]


@pytest.mark.parametrize("height_mm", [80, 115])
def test_a_cans_height_shows_in_how_far_its_outline_is_drawn_out(height_mm):
    image, can = studs(GREEN), shapely.Point(620, 280).buffer(33)
    paint_prism(image, can, height_mm, RED)
    walls = walls_in(image, (560, 220, 720, 340))
    assert max(wall.height_mm for wall in walls) == pytest.approx(height_mm, abs=10)
    tall = covered(wall for wall in walls if wall.height_mm > 34)
    assert tall.symmetric_difference(can).area < 0.2 * can.area
