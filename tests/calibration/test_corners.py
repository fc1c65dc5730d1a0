import numpy as np
import pytest

from calibration.corners import calibrate_from_corners
from calibration.result import CalibrationError
from tests.calibration.worlds import camera_over, worst_mm
from tests.rendered import rendered

PICTURE, SIZE = (1920, 1080), (1024, 512)
A, B, C, D = (140, 130), (1780, 130), (1780, 950), (140, 950)


def corners_seen_by(camera):
    return camera.pixel_from_table([(0, 512, 0), (1024, 512, 0), (1024, 0, 0), (0, 0, 0)])


@pytest.mark.parametrize(("tilt_deg", "roll_deg"), [(0, 0), (5, 3), (15, -8), (30, 0), (10, 180)])
def test_shaky_taps_put_raised_badges_within_2_mm(tilt_deg, roll_deg):
    camera = camera_over((512, 256), 1000, PICTURE, 1370, tilt_deg, roll_deg)
    taps = corners_seen_by(camera) + np.random.default_rng(2).normal(0, 0.8, (4, 2))
    found = calibrate_from_corners(PICTURE, taps.tolist(), SIZE, camera.position_mm[2] * 1.01)
    assert worst_mm(found.camera, camera, SIZE, z_mm=55) < 2
    assert (found.size_mm, found.studded, found.advice) == (SIZE, False, ())


def test_the_rendered_kitchen():
    table = rendered("kitchen")
    found = calibrate_from_corners(PICTURE, table.told["corners_px"], SIZE, table.told["camera_height_mm"])
    truth = table.true_calibration()
    assert worst_mm(found.camera, truth.camera, SIZE, z_mm=55) < found.error_mm < 2
    assert found.stud_px == pytest.approx(truth.stud_px, rel=0.01)


@pytest.mark.parametrize(
    ("corners", "words"),
    [
        ((A, D, C, B), "anticlockwise"),
        ((A, B, D, C), "cross"),
        ((A, B, (600, 400), D), "inside"),
        ((A, B, B, D), "same place"),
        ((A, (900, 131), B, C), "in a line"),
        ((A, B, C), "Four corners"),
        ((A, B, C, (1, 2, 3)), "Four corners"),
        ((A, B, C, (140, 2000)), "outside"),
        ((A, B, C, (float("nan"), 950)), "outside"),
    ],
)
def test_bad_corners_name_the_cause_and_the_cure(corners, words):
    with pytest.raises(CalibrationError, match=f"{words}.*clockwise from the top left"):
        calibrate_from_corners(PICTURE, corners, SIZE, 850)


@pytest.mark.parametrize(
    ("size_mm", "height_mm", "words"),
    [
        ((512, 1024), 850, "top side's length first"),
        ((1024, 800), 850, "don't fit"),
        ((10.24, 5.12), 850, "unit"),
        ((float("nan"), 512), 850, "unit"),
        (SIZE, 85, "height of 85 mm"),
        (SIZE, 110, "height of 110 mm"),
    ],
)
def test_sizes_and_heights_that_cannot_fit_are_refused(size_mm, height_mm, words):
    with pytest.raises(CalibrationError, match=words):
        calibrate_from_corners(PICTURE, (A, B, C, D), size_mm, height_mm)


def test_a_stray_tap_gets_advice():
    found = calibrate_from_corners(PICTURE, (A, B, C, (165, 950)), SIZE, 850)
    assert "tap them again" in found.advice[0]
    assert found.error_mm > 4
