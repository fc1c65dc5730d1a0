from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from calibration import debug
from calibration.corners import calibrate_from_corners
from calibration.fit import on_level
from calibration.placing import NeedsCorners, on_whole_board, place_photo, place_photos
from calibration.result import Calibration, CalibrationError, Photo, PlacedPhoto
from calibration.straighten import straighten
from calibration.studs import calibrate_from_studs
from tests.calibration.worlds import GREEN, WOOD, World, camera_over, paste, phone_at, scenery, worst_mm

SIZE, SQUARE = (384, 256), (256, 256)
FIELD = World(boxes=scenery(1))
WEBCAM = camera_over((192, 128), 520)


def photo_of(world, camera, name=""):
    return Photo(world.picture(camera), name)


@cache
def first_of(world, camera=WEBCAM):
    image = world.picture(camera)
    return PlacedPhoto(
        image, calibrate_from_studs(image, camera.position_mm[2] if camera is WEBCAM else None)
    )


def error_mm(photo, camera, size_mm=SIZE):
    return worst_mm(photo.calibration.camera, camera, size_mm, z_mm=100)


def figures(seed, count):
    rng = np.random.default_rng(seed)
    spots = rng.uniform(10, 230, (count, 2))
    return tuple(
        ((*at, *(at + np.array((14, 9)))), tuple(rng.choice([20, 235], 3).tolist()), 42.0) for at in spots
    )


def test_a_walk_round_in_any_order_names_what_it_leaves_out():
    cameras = {f"{bearing}": phone_at(bearing) for bearing in (185, 40, 275)}
    photos = [photo_of(FIELD, camera, name) for name, camera in cameras.items()]
    photos.insert(1, photo_of(World(boxes=scenery(6)), phone_at(0), "other"))
    photos.insert(3, Photo(cv2.GaussianBlur(photos[0].image, (0, 0), 2.6)))
    told = []
    walk = place_photos(first_of(FIELD), iter(photos), told.append)
    assert [view.name for view in walk.views] == list(cameras)
    assert max(error_mm(view, cameras[view.name]) for view in walk.views) < 1.3
    assert np.ptp([view.calibration.camera.focal_px for view in walk.views]) < 5
    assert (walk.first, told) == (first_of(FIELD), [1, 2, 3, 4, 5])
    assert walk.left_out[0].startswith("other was left out. It looks like another table")
    assert walk.left_out[1].startswith("Photo 4 was left out. The photo is blurred")


def test_a_stored_picture_that_is_black_round_the_board_will_do():
    first, camera = first_of(FIELD), phone_at(130, focal_px=1000, distance_mm=520)  # cuts the board off
    rim = WEBCAM.pixel_from_table([(-16, -16, 0), (400, -16, 0), (400, 272, 0), (-16, 272, 0)]).astype(
        np.int32
    )
    kept = first.image * cv2.fillPoly(np.zeros_like(first.image), [rim], (1, 1, 1))
    stored = PlacedPhoto(kept, Calibration.from_json(first.calibration.to_json()))
    placed = place_photo(photo_of(FIELD, camera), [stored])
    assert error_mm(placed, camera) < 1.5
    assert placed.calibration.outline_mm == first.calibration.outline_mm


@pytest.mark.parametrize("bearing_deg", [90, 180])
def test_a_square_board_of_one_colour_with_only_figures_of_which_some_have_moved(bearing_deg):
    before = World(plates=(((0, 0, *SQUARE), GREEN),), boxes=figures(0, 8))
    after, camera = (
        replace(before, boxes=before.boxes[3:] + figures(1, 3)),
        phone_at(bearing_deg, SQUARE, 30, 450),
    )
    first = first_of(before, NEAR_SIDE)
    assert error_mm(place_photo(photo_of(after, camera), [first]), camera, SQUARE) < 1.5


NEAR_SIDE = phone_at(0, SQUARE, 25, 450)
TWINS = tuple((box, (40, 40, 170), 28.8) for box in ((40, 40, 120, 56), (136, 200, 216, 216)))


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        (figures(0, 8), figures(2, 8), "Too little stands where it stood"),
        (TWINS, TWINS, "same both ways round"),
    ],
    ids=["all moved", "symmetrical"],
)
def test_a_photo_that_could_be_either_way_round_is_refused(before, after, cause):
    before, after = (World(plates=(((0, 0, *SQUARE), GREEN),), boxes=boxes) for boxes in (before, after))
    with pytest.raises(CalibrationError, match=cause):
        place_photo(photo_of(after, phone_at(90, SQUARE, 30, 450)), [first_of(before, NEAR_SIDE)])


def test_an_empty_board_is_placed_but_not_one_of_another_size():
    first, camera = first_of(World()), phone_at(30)
    assert error_mm(place_photo(photo_of(World(), camera), [first]), camera) < 1.5
    with pytest.raises(CalibrationError, match="another table"):
        place_photo(
            photo_of(World(plates=(((-128, 0, 384, 384), GREEN),)), phone_at(0, distance_mm=620)), [first]
        )


def test_the_others_complete_a_board_that_the_first_photo_cuts_off():
    cameras = phone_at(0, distance_mm=330, target_mm=(280, 128)), phone_at(20), phone_at(200)
    first = first_of(FIELD, cameras[0])
    assert first.calibration.size_mm[0] < 384
    walk = place_photos(first, [photo_of(FIELD, camera) for camera in cameras[1:]])
    whole = on_whole_board([walk.first, *walk.views])
    assert set(whole[0].calibration.outline_mm) == {(0, 0), (384, 0), (384, 256), (0, 256)}
    assert max(error_mm(photo, camera) for photo, camera in zip(whole, cameras, strict=True)) < 1.5
    assert whole[0].calibration.advice == ()


CORNERS = on_level(np.array([(0, 256), (384, 256), (384, 0), (0, 0)], float), 0)


def on_bare_table(camera, patterned):
    table = np.full((750, 1000, 3), WOOD, np.uint8)
    if patterned:
        marks = cv2.resize(
            np.random.default_rng(0).normal(1, 0.1, (60, 90)), (1350, 960), interpolation=cv2.INTER_CUBIC
        )
        paste(table, (marks[..., None] * WOOD).astype(np.uint8), (-32, -32, 418, 288), camera)
    return Photo(replace(FIELD, plates=()).picture(camera, table=table))


def bare_first(patterned):
    camera = phone_at(0, tilt_deg=25)
    calibration = calibrate_from_corners((1000, 750), camera.pixel_from_table(CORNERS).tolist(), SIZE, None)
    assert worst_mm(calibration.camera, camera, SIZE, z_mm=50) < 1
    return PlacedPhoto(on_bare_table(camera, patterned).image, calibration)


def test_a_bare_table_is_found_again_by_its_surface():
    camera = phone_at(170, tilt_deg=30)
    assert error_mm(place_photo(on_bare_table(camera, True), [bare_first(True)]), camera) < 2


def test_a_blank_table_needs_its_corners_in_any_order():
    camera, first = phone_at(170, tilt_deg=30), bare_first(False)
    photo, corners = on_bare_table(camera, False), camera.pixel_from_table(CORNERS)
    with pytest.raises(NeedsCorners, match="tap its four corners"):
        place_photo(photo, [first])
    for tapped in np.roll(corners, 2, 0), np.roll(corners, 1, 0)[::-1]:
        assert error_mm(place_photo(photo, [first], tapped.tolist()), camera) < 2


def test_each_stage_has_a_debug_picture_only_when_asked(tmp_path):
    first, photo = first_of(FIELD), photo_of(FIELD, phone_at(40), "a/b.jpg")
    with debug.writing_to(tmp_path):
        placed = place_photo(photo, [first])
    debug.show("later", lambda: straighten(placed.image, placed.calibration, 1))
    stages = {path.stem[4:] for path in tmp_path.iterdir()}
    assert stages == {"seeds", "lattice", "board", "camera", "clues-a-b-jpg", "placed-a-b-jpg"}
