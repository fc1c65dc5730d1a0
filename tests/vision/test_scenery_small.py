"""Lone bricks and pillars from one picture, and the small things that are no scenery."""

import numpy as np
import pytest
import shapely
from shapely import affinity

from tests.vision.painting import GREEN, GREY, ORANGE, RED, face, paint_prism, studs, walls_in
from vision.scenery.plan import PX_PER_MM, Plan
from vision.scenery.silhouettes import Rims, fits_of
from vision.scenery.small_pieces import Footprint
from vision.walls import footprint

CORNER = (560, 300, 760, 500)  # of the board, well to one side of the lens
WHITE, BLUE = (230, 230, 230), (170, 70, 20)


def test_lone_bricks_and_pillars_are_reported_with_their_heights_and_plates_are_not():
    standing = [
        (shapely.box(592, 336, 608, 352), 9.6),
        (shapely.box(592, 400, 600, 408), 38.4),
        (shapely.Point(656, 344).buffer(8), 28.8),
        (shapely.box(656, 400, 672, 408), 19.2),
    ]
    image = studs(GREEN)
    for shape, height_mm in standing:
        paint_prism(image, shape, height_mm, RED)
    for plate in ((712, 336, 728, 352), (712, 400, 720, 408), (592, 456, 608, 464)):
        paint_prism(image, plate, 3.2, RED)
    walls = walls_in(image, CORNER)
    assert len(walls) == len(standing)
    for shape, height_mm in standing:
        wall = min(walls, key=lambda wall: footprint(wall).distance(shape))
        assert footprint(wall).hausdorff_distance(shape) < 1
        assert (wall.height_mm, wall.guessed) == (height_mm, True)


def test_a_pillar_off_the_grid_is_reported():
    image, pillar = studs(GREEN), affinity.rotate(shapely.box(643, 381, 659, 397), 25)
    paint_prism(image, pillar, 38.4, ORANGE)
    [wall] = walls_in(image, CORNER)
    assert footprint(wall).centroid.distance(pillar.centroid) < 2
    assert wall.height_mm == pytest.approx(38.4, abs=10)


def test_a_mosaic_a_sword_and_a_die_that_was_not_read_are_no_scenery():
    image = studs(GREEN)
    for (x, y), colour in zip(((0, 0), (8, 0), (8, 8), (0, 8)), (RED, WHITE, BLUE, ORANGE), strict=True):
        paint_prism(image, (592 + x, 336 + y, 600 + x, 344 + y), 3.2, colour)
    for part in ((660, 338, 694, 343), (666, 334, 669, 347)):
        paint_prism(image, affinity.rotate(shapely.box(*part), -35, origin=(677, 340)), 4, GREY)
    paint_prism(image, affinity.rotate(shapely.box(612, 412, 628, 428), 30), 16, WHITE)
    for away_mm in (-4, 0, 4):
        image[face(shapely.Point(620 + away_mm, 420).buffer(1.5), 16)] = 20
    assert walls_in(image, CORNER) == ()


def test_a_wide_brick_with_a_black_shadow_is_no_pillar():
    image = studs(GREEN)
    image[face((656, 384, 684, 416), 0)] = 8
    paint_prism(image, (656, 384, 672, 416), 9.6, ORANGE)
    assert max(wall.height_mm for wall in walls_in(image, CORNER)) == 9.6


@pytest.mark.parametrize("lens_mm", [(40, 40, 600), (49, 38, 600), (-200, 90, 600)])
@pytest.mark.parametrize("shape", [Footprint(2, 2), Footprint(1, 2), Footprint(2, 2, is_round=True)])
def test_a_silhouette_has_its_true_area_also_under_the_lens(lens_mm, shape):
    size = (round(120 * PX_PER_MM),) * 2
    plan = Plan(np.zeros((*size, 3), np.float32), np.ones(size, bool), np.zeros(2), np.array(lens_mm, float))
    spots, outward = shape.rim()
    rims = Rims(40 + 40j + spots[None], outward[None], np.array([48.0]))
    fits = fits_of(rims, plan, np.ones((*size, 1), np.float32))
    foot = shapely.MultiPoint(np.column_stack([spots.real, spots.imag]) + 40).convex_hull
    top = affinity.scale(foot, plan.swell(48), plan.swell(48), origin=lens_mm[:2])
    area_mm2 = pytest.approx((foot | top).convex_hull.area, rel=0.08)
    assert (fits.area_mm2[0], fits.sums_mm2[0, 0]) == (area_mm2, area_mm2)
