from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from calibration.corners import calibrate_from_corners
from calibration.find_again import find_again
from calibration.fit import on_level
from calibration.relocate import relocate
from calibration.studs import calibrate_from_studs
from tests.calibration.worlds import World, camera_over, scenery, worst_mm
from tests.rendered import rendered

MIDDLE, SIZE = (192, 128), (384, 256)
ABOVE = camera_over(MIDDLE, 560)
FIELD = World(boxes=scenery(1))
LATER = World(boxes=FIELD.boxes[6:] + scenery(9, 6), light_deg=200)  # a quarter has moved, and the lamp


@cache
def saved(world=FIELD):
    image = world.picture(ABOVE)
    return calibrate_from_studs(image, ABOVE.position_mm[2]), image


BUMPS = {
    "none": ABOVE,
    "exactly one stud": camera_over((200, 128), 560),
    "half a stud each way": camera_over((196, 124), 560),
    "a knock": camera_over((215, 110), 580, tilt_deg=7, roll_deg=9),
}


@pytest.mark.parametrize("bump", BUMPS)
def test_a_bumped_camera_in_dimmer_light(bump):
    calibration, before = saved()
    found = relocate(calibration, before, LATER.picture(BUMPS[bump], seed=1) // 2)
    assert worst_mm(found.camera, BUMPS[bump], SIZE, z_mm=55) < 1
    assert (found.size_mm, found.outline_mm) == (calibration.size_mm, calibration.outline_mm)


def test_the_bump_in_a_rendered_game():
    table = rendered("game-city")
    video = cv2.VideoCapture(str(table.folder / "game.mp4"))
    rest = next(rest for rest in table.truth["rests"] if rest["after"] == "bump")
    video.set(cv2.CAP_PROP_POS_MSEC, 1000 * rest["from_s"] + 1000)
    calibration = table.true_calibration()
    found = relocate(calibration, table.image, video.read()[1])
    np.testing.assert_allclose(found.camera.position_mm - calibration.camera.position_mm, (9, -6, 0), atol=1)


@pytest.mark.parametrize("find", [relocate, find_again])
def test_a_bare_table_kept_without_its_surroundings(find):
    table = rendered("kitchen")
    calibration = table.true_calibration()
    camera = calibration.camera
    turn = cv2.Rodrigues(np.radians([0.0, 0, 170]))[0]
    turned = replace(camera, camera_from_table=turn @ camera.camera_from_table)
    warp = cv2.getRotationMatrix2D(camera.centre_px, -170, 1)
    corners = np.array(table.told["corners_px"])
    kept = table.image * cv2.fillPoly(np.zeros_like(table.image), [corners], (1, 1, 1))
    found = find(calibration, kept, cv2.warpAffine(table.image, warp, camera.size_px))
    assert worst_mm(found.camera, turned, calibration.size_mm, z_mm=55) < 1


def test_a_bare_table_seen_from_elsewhere_is_placed_by_its_ground():
    mat = cv2.resize(np.random.default_rng(4).normal(140, 12, (75, 100)), (800, 600)).astype(np.uint8)
    mat = cv2.cvtColor(mat, cv2.COLOR_GRAY2BGR)
    moved = camera_over((200, 120), 600, tilt_deg=12, roll_deg=20)
    corners = on_level(np.array([(0.0, 256), (384, 256), (384, 0), (0, 0)]), 0)
    were, are = (camera.pixel_from_table(corners).astype(np.float32) for camera in (ABOVE, moved))
    mat_now = cv2.warpPerspective(mat, cv2.getPerspectiveTransform(were, are), (800, 600))
    bare = World(plates=(), boxes=tuple((box, colour, 48.0) for box, colour, _ in FIELD.boxes))
    calibration = calibrate_from_corners((800, 600), were.tolist(), SIZE, ABOVE.position_mm[2])
    before = bare.picture(ABOVE, table=mat)
    found = relocate(calibration, before, bare.picture(moved, seed=1, table=mat_now))
    assert worst_mm(found.camera, moved, SIZE) < 1
    assert relocate(calibration, before, World(plates=(), boxes=scenery(5)).picture(ABOVE)) is None


STRANGE = {
    "another table": lambda: World(boxes=scenery(5)).picture(ABOVE),
    "cleared": lambda: World().picture(ABOVE),
    "mirrored": lambda: cv2.flip(saved()[1], 1),
    "lens covered": lambda: np.zeros_like(saved()[1]),
}


@pytest.mark.parametrize("find", [relocate, find_again])
@pytest.mark.parametrize("picture", STRANGE)
def test_what_is_not_the_same_table_is_not_found(picture, find):
    assert find(*saved(), STRANGE[picture]()) is None


REHUNG = {
    "turned round, higher and tilted": camera_over((200, 120), 640, tilt_deg=20, roll_deg=180),
    "a quarter turn": camera_over((180, 120), 700, tilt_deg=12, roll_deg=93),
    "one side cut off": camera_over((120, 120), 480, tilt_deg=12, roll_deg=180),
    "more pixels": camera_over(MIDDLE, 600, (1200, 900), 1200, roll_deg=-175),
}


@pytest.mark.parametrize("view", REHUNG)
def test_a_saved_table_on_another_day(view):
    found = find_again(*saved(), LATER.picture(REHUNG[view], seed=1))
    assert worst_mm(found.camera, REHUNG[view], SIZE, z_mm=55) < 1.2
    assert found.size_mm == SIZE


def test_another_camera_with_its_height_given():
    camera = camera_over(MIDDLE, 400, (900, 500), 600, roll_deg=180)
    found = find_again(*saved(), LATER.picture(camera), camera.position_mm[2])
    assert worst_mm(found.camera, camera, SIZE, z_mm=55) < 1.2


def test_an_empty_board_stays_the_same_way_round():
    found = find_again(*saved(World()), World().picture(BUMPS["a knock"]))
    assert worst_mm(found.camera, BUMPS["a knock"], SIZE) < 1
