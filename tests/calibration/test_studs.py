from dataclasses import replace

import cv2
import numpy as np
import pytest
import shapely

from calibration.fit import stud_px_at
from calibration.result import CalibrationError
from calibration.studs import calibrate_from_studs
from tests.calibration.worlds import (
    GREEN,
    GREY,
    TAN,
    WOOD,
    World,
    camera_over,
    lookalike,
    phone_at,
    scenery,
    sharp_plate,
    worst_mm,
    worst_on_grid_mm,
)
from tests.rendered import rendered

MIDDLE, SIZE = (192, 128), (384, 256)
FIELD = World(boxes=scenery(1))
ABOVE = camera_over(MIDDLE, 520)
TILTED = camera_over(MIDDLE, 560, tilt_deg=30)


def calibrated(world, camera, height_times=1.0):
    return calibrate_from_studs(world.picture(camera), camera.position_mm[2] * height_times)


def assert_right(found, camera, ground_mm=0.8, badge_mm=1.2):
    assert sorted(found.size_mm) == sorted(SIZE)
    assert worst_on_grid_mm(found.camera, camera, SIZE) < ground_mm
    assert worst_on_grid_mm(found.camera, camera, SIZE, z_mm=55) < badge_mm


@pytest.mark.parametrize("name", ["meadow", "game-city", "rainbow-castle"])
def test_rendered_tables(name):
    table = rendered(name)
    found, truth = calibrate_from_studs(table.image, table.told["camera_height_mm"]), table.true_calibration()
    assert found.size_mm == truth.size_mm
    assert set(found.outline_mm) == set(truth.outline_mm)
    assert worst_mm(found.camera, truth.camera, truth.size_mm) < found.error_mm < 1
    assert worst_mm(found.camera, truth.camera, truth.size_mm, z_mm=55) < 1
    assert found.stud_px == pytest.approx(stud_px_at(truth.camera, np.divide(truth.size_mm, 2)), rel=0.002)
    assert found.advice == ()


VIEWS = {
    "straight down": camera_over(MIDDLE, 520, tilt_deg=0),
    "diagonal": camera_over(MIDDLE, 680, roll_deg=45),
    "on its side": camera_over(MIDDLE, 680, roll_deg=100),
    "tilted": TILTED,
    "tilted, diagonal and wide": camera_over(MIDDLE, 400, focal_px=450, tilt_deg=30, roll_deg=45, k1=-0.15),
    "wide": camera_over(MIDDLE, 290, focal_px=450, k1=-0.2),
    "large studs": camera_over(MIDDLE, 520, (2000, 1400), 2400),
}


@pytest.mark.parametrize("view", VIEWS)
def test_any_view_with_the_height_1_percent_out(view):
    assert_right(calibrated(FIELD, VIEWS[view], 1.01), VIEWS[view])


@pytest.mark.parametrize("light_deg", [0, 135, 250])
def test_the_grid_does_not_follow_the_shadows(light_deg):
    found = calibrated(replace(FIELD, light_deg=light_deg), ABOVE)
    assert worst_mm(found.camera, ABOVE, SIZE) < 0.5


def test_studs_no_stronger_than_the_noise_after_compression():
    image = replace(FIELD, contrast=0.05, noise=3).picture(ABOVE)
    image = cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 70])[1], cv2.IMREAD_COLOR)
    assert_right(calibrate_from_studs(image, ABOVE.position_mm[2]), ABOVE)


def test_loose_plates_of_mixed_colours_are_not_taken_for_tilt():
    rng = np.random.default_rng(3)
    plates = [
        (np.tile(np.array([i, j]) * 128 + rng.uniform(-0.6, 0.6, 2), 2) + np.array([0, 0, 128, 128]), colour)
        for (i, j), colour in zip(np.ndindex(3, 2), (GREEN, GREY, TAN) * 2, strict=True)
    ]
    assert_right(calibrated(World(plates=plates), ABOVE), ABOVE, ground_mm=1, badge_mm=1.5)


def test_a_close_up_in_a_photo_larger_than_4k():
    camera = camera_over(MIDDLE, 300, (1000, 750), 900)
    found = calibrate_from_studs(cv2.resize(World().picture(camera), None, fx=4, fy=4), 300)
    assert found.camera.size_px == (4000, 3000)
    assert found.stud_px == pytest.approx(96, rel=0.01)


def test_a_board_that_is_no_rectangle():
    found = calibrated(World(plates=(((0, 0, 384, 128), GREEN), ((0, 128, 128, 256), GREY))), ABOVE)
    assert set(found.outline_mm) == {(0, 0), (384, 0), (384, 128), (128, 128), (128, 256), (0, 256)}


def test_a_plate_of_an_unusual_size_keeps_it():
    assert calibrated(World(plates=(((0, 0, 400, 240), GREEN),)), camera_over(MIDDLE, 560)).size_mm == (
        400,
        240,
    )


RAMPARTS = (0, 0, 384, 16), (0, 240, 384, 256), (0, 0, 16, 256), (368, 0, 384, 256)
CLUTTER = {
    "walls all round": World(boxes=tuple((box, (40, 40, 170), 28.8) for box in RAMPARTS)),
    "a smooth roof in a corner": World(boxes=(((256, 128, 384, 256), (200, 60, 40), 9.6),)),
    "a broad wall across it": World(boxes=(((304, 0, 360, 256), (40, 40, 170), 9.6),)),
    "one end built over": World(boxes=(((0, 0, 64, 256), (200, 60, 40), 9.6),)),
    "a spare plate in line": World(plates=(((0, 0, 384, 256), GREEN), ((448, 40, 496, 120), GREY))),
}


@pytest.mark.parametrize("clutter", CLUTTER)
def test_clutter_does_not_change_the_outline(clutter):
    found = calibrated(CLUTTER[clutter], camera_over(MIDDLE, 680))
    assert set(found.outline_mm) == {(0, 0), (384, 0), (384, 256), (0, 256)}


@pytest.mark.parametrize("seed", range(3))
def test_a_small_board_crowded_with_smooth_bricks_keeps_its_size(seed):
    rng = np.random.default_rng(seed)
    corners = rng.integers(0, (16, 8), (70, 2)) * 16
    boxes = [((*at, *(at + 16)), tuple(rng.choice([20, 235], 3).tolist()), 9.6) for at in corners]
    world = World(plates=(((0, 0, 256, 128), TAN),), boxes=tuple(boxes), contrast=0.15)
    assert calibrated(world, camera_over((128, 64), 400)).size_mm == (256, 128)


def test_a_board_on_a_checked_cloth():
    camera = camera_over(MIDDLE, 680)
    image = FIELD.picture(camera, table=lookalike("gingham", 14, size_px=camera.size_px))
    assert_right(calibrate_from_studs(image, camera.position_mm[2]), camera)


def test_a_board_that_runs_out_of_the_picture():
    camera = camera_over((100, 100), 400, roll_deg=20)
    found = calibrated(FIELD, camera)
    frame = camera.table_from_pixel([(0, 0), (799, 0), (799, 599), (0, 599)])
    seen = shapely.Polygon(frame) & shapely.box(0, 0, *SIZE)
    assert (shapely.Polygon(found.outline_mm) ^ seen).area < 0.02 * seen.area
    assert worst_mm(found.camera, camera, SIZE, z_mm=55) < 1.2
    assert "runs out of the picture" in found.advice[0]


def test_small_studs_get_advice_and_tiny_ones_a_refusal():
    far = camera_over(MIDDLE, 900)
    found = calibrated(FIELD, far)
    assert_right(found, far)
    assert found.advice == ("The studs are 7 px apart: lower the camera or use 1080p.",)
    with pytest.raises(CalibrationError, match="studs are 5 px apart: lower the camera or use 1080p"):
        calibrated(FIELD, camera_over(MIDDLE, 1300))


def test_glare_and_darkness_get_advice():
    image = FIELD.picture(ABOVE)
    assert "dark" in calibrate_from_studs(image // 4, 520).advice[0]
    found = calibrate_from_studs(cv2.circle(image, (330, 280), 80, (255, 255, 255), -1), 520)
    assert_right(found, ABOVE)
    assert "Glare" in found.advice[0]


@pytest.mark.parametrize("height_mm", [85, 8500, 0, -850, float("nan")])
def test_an_impossible_height_is_refused(height_mm):
    with pytest.raises(CalibrationError, match=r"camera height of .* check the unit"):
        calibrate_from_studs(rendered("meadow").image, height_mm)


def test_a_height_that_needs_an_impossible_or_unusual_lens():
    with pytest.raises(CalibrationError, match=r"No lens .* height of 100 mm"):
        calibrate_from_studs(FIELD.picture(camera_over(MIDDLE, 900)), 100)
    assert "height of 2500 mm" in calibrate_from_studs(FIELD.picture(ABOVE), 2500).advice[0]


@pytest.mark.parametrize("times", [0.25, 2])
def test_a_clear_perspective_overrules_the_height(times):
    found = calibrated(FIELD, TILTED, times)
    assert_right(found, TILTED)
    assert f"not a camera height of {TILTED.position_mm[2] * times:.0f} mm" in found.advice[0]


def test_a_cropped_picture_does_not_overrule_the_height():
    whole = camera_over((240, 128), 560, (1100, 600), tilt_deg=20, k1=-0.1)
    found = calibrate_from_studs(FIELD.picture(whole)[:, :800].copy(), whole.position_mm[2])
    assert_right(found, replace(whole, size_px=(800, 600)))
    assert found.camera.position_mm[2] == pytest.approx(whole.position_mm[2], rel=0.01)
    assert [note for note in found.advice if "seems cropped" in note]


@pytest.mark.parametrize(
    ("camera", "scales", "cause"),
    [
        (ABOVE, (0.97, 1), "3% too narrow"),
        (ABOVE, (1, 0.8), "25% too wide"),
        (TILTED, (0.75, 1), "25% too narrow"),
    ],
)
def test_a_stretched_picture_is_named(camera, scales, cause):
    image = cv2.resize(FIELD.picture(camera), None, None, *scales, cv2.INTER_AREA)
    with pytest.raises(CalibrationError, match=f"stretched, so that the studs are {cause}"):
        calibrate_from_studs(image, camera.position_mm[2])


def test_plates_too_bent_for_any_fit_are_blamed_on_neither_the_height_nor_a_stretch():
    camera = camera_over(MIDDLE, 520, tilt_deg=7)
    x, y = np.meshgrid(np.arange(800, dtype=np.float32), np.arange(600, dtype=np.float32))
    bent = cv2.remap(
        FIELD.picture(camera), x + 1.2 * np.sin(y / 50), y + 0.016 * (y - 300) + np.sin(x / 60), 1
    )
    found = calibrate_from_studs(bent, camera.position_mm[2])
    assert found.camera.position_mm[2] == pytest.approx(camera.position_mm[2], rel=0.03)


def test_a_poor_fit_says_how_poor_it_is():
    x, y = np.meshgrid(np.arange(800, dtype=np.float32), np.arange(600, dtype=np.float32))
    warped = cv2.remap(FIELD.picture(ABOVE), x + 2 * np.sin(y / 45), y + 2 * np.sin(x / 55), 1)
    found = calibrate_from_studs(warped, 520)
    assert worst_on_grid_mm(found.camera, ABOVE, SIZE) < found.error_mm < 2
    assert f"{found.error_mm:.1f} mm out of line" in found.advice[0]


def test_walls_on_the_edge_are_told_from_the_table_in_a_dim_room():
    camera = camera_over(MIDDLE, 680)
    assert calibrate_from_studs(CLUTTER["walls all round"].picture(camera) // 3, 680).size_mm == SIZE


def test_a_picture_too_small_to_show_studs_says_so():
    tiny = cv2.resize(FIELD.picture(ABOVE), (160, 120), interpolation=cv2.INTER_AREA)
    with pytest.raises(CalibrationError, match="160 × 120 they may be too small: use 1080p"):
        calibrate_from_studs(tiny, 520)


def test_fine_detail_on_large_studs_is_not_taken_for_small_studs():
    found = calibrate_from_studs(sharp_plate(42), 300)
    assert (found.size_mm, found.stud_px) == ((256, 128), pytest.approx(42, rel=0.01))


@pytest.mark.parametrize(
    ("height_mm", "tilt_deg"), [(3.2, 20), (6.4, 2), (9.6, 2), (9.6, 20), (28.8, 2), (57.6, 20), (96, 8)]
)
def test_a_platform_on_half_of_a_small_plate_is_not_the_ground(height_mm, tilt_deg):
    world = World(plates=(((0, 0, 256, 256), GREEN),), platforms=(((128, 0, 256, 256), GREY, height_mm),))
    camera = camera_over((128, 128), 420, tilt_deg=tilt_deg)
    found = calibrated(world, camera)
    assert (found.size_mm, found.advice) == ((256, 256), ())
    assert worst_mm(found.camera, camera, (256, 256)) < 0.8


RAISED = {
    "two steps, which look like one slope": (((0, 0, 96, 256), TAN, 19.2), ((96, 0, 192, 256), GREY, 9.6)),
    "a top step that is far from the ground": (
        ((0, 0, 112, 256), TAN, 38.4),
        ((112, 0, 256, 256), GREY, 19.2),
    ),
    "a plateau wider than the ground": (((0, 0, 240, 256), TAN, 48.0),),
    "a square in the middle": (((96, 48, 288, 208), GREY, 9.6),),
}


@pytest.mark.parametrize("raised", RAISED)
def test_the_lowest_level_is_the_ground_and_the_board_goes_on_under_the_others(raised):
    camera = camera_over(MIDDLE, 600, tilt_deg=6)
    assert_right(calibrated(World(platforms=RAISED[raised]), camera), camera, ground_mm=1.5, badge_mm=1.8)


@pytest.mark.parametrize(("tilt_deg", "hint_px"), [(25, None), (54, None), (40, 1100)])
def test_a_handheld_photo_gives_its_own_lens_whatever_exif_says(tilt_deg, hint_px):
    camera = phone_at(20, tilt_deg=tilt_deg, focal_px=680, distance_mm=480)
    found = calibrate_from_studs(FIELD.picture(camera), None, hint_px)
    assert found.camera.focal_px == pytest.approx(680, rel=0.025)
    assert_right(found, camera, ground_mm=1.5, badge_mm=1.8)
    assert not any("assumed" in note for note in found.advice)


def test_from_straight_above_the_lens_is_exifs_or_else_assumed():
    image = FIELD.picture(camera_over(MIDDLE, 520, tilt_deg=0))
    hinted, assumed = (calibrate_from_studs(image, None, hint_px) for hint_px in (800, None))
    assert (hinted.camera.position_mm[2], hinted.advice) == (pytest.approx(520, rel=0.02), ())
    assert assumed.camera.focal_px == pytest.approx(0.75 * 800, rel=0.05)
    assert "a usual phone's lens was assumed" in assumed.advice[0]


def test_a_castle_that_hides_the_far_edge_is_no_gap_in_the_board():
    towers = [
        ((x, y, x + 32, y + 32), colour, 60.0)
        for (x, y), colour in zip(
            ((128 + 32 * i, 128 + 32 * j) for i, j in np.ndindex(4, 4)),
            [WOOD, (30, 30, 30), GREY] * 6,
            strict=False,
        )
    ]
    found = calibrate_from_studs(World(boxes=tuple(towers)).picture(phone_at(0)), None)
    assert set(found.outline_mm) == {(0, 0), (384, 0), (384, 256), (0, 256)}


def test_a_view_from_the_side_gets_advice_and_then_a_refusal():
    assert "tilted 42°" in calibrated(FIELD, camera_over(MIDDLE, 520, tilt_deg=42)).advice[0]
    with pytest.raises(CalibrationError, match="studs"):
        calibrated(FIELD, camera_over(MIDDLE, 450, tilt_deg=62))


@pytest.mark.parametrize(
    ("kind", "pitch_px"),
    [
        ("tiles", 10),
        ("tiles", 28),
        ("keys", 14),
        ("chessboard", 10),
        ("gingham", 14),
        ("weave", 10),
        ("pegboard", 14),
        ("stripes", 14),
    ],
)
def test_other_patterns_are_not_studs(kind, pitch_px):
    with pytest.raises(CalibrationError, match="studs"):
        calibrate_from_studs(lookalike(kind, pitch_px), 600)


@pytest.mark.parametrize(
    "image",
    [
        lambda: rendered("kitchen").image,
        lambda: np.zeros((480, 640, 3), np.uint8),
        lambda: np.ones((1, 1, 3), np.uint8),
    ],
    ids=["bare table with walls", "black", "one pixel"],
)
def test_no_baseplate_is_refused_in_one_line(image):
    with pytest.raises(CalibrationError, match=r"^No baseplate's studs .*: aim .*\.$"):
        calibrate_from_studs(image(), 850)
