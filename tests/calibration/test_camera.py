import json

import cv2
import numpy as np
import pytest

from calibration.fit import on_level, resized
from calibration.relocate import reframe
from calibration.result import Calibration, CalibrationError
from tests.calibration.worlds import camera_over
from tests.rendered import rendered

POINTS = np.random.default_rng(1).uniform(0, (384, 256, 60), (50, 3))


def test_projection_agrees_with_opencv():
    camera = camera_over((192, 128), 500, tilt_deg=25, roll_deg=70, k1=-0.15)
    matrix = np.array([(800, 0, camera.centre_px[0]), (0, 800, camera.centre_px[1]), (0, 0, 1)])
    turn = cv2.Rodrigues(camera.camera_from_table)[0]
    shift = -camera.camera_from_table @ camera.position_mm
    expected = cv2.projectPoints(POINTS, turn, shift, matrix, np.r_[camera.distortion, 0, 0])[0][:, 0]
    np.testing.assert_allclose(camera.pixel_from_table(POINTS), expected, atol=1e-6)


@pytest.mark.parametrize("k1", [-0.25, 0.0, 0.1])
def test_a_pixel_leads_back_to_its_spot_at_any_height(k1):
    camera = camera_over((192, 128), 300, focal_px=450, tilt_deg=10, k1=k1)
    spots = camera.table_from_pixel(camera.pixel_from_table(POINTS), POINTS[:, 2])
    np.testing.assert_allclose(spots, POINTS[:, :2], atol=0.02)


def test_a_resized_camera_keeps_the_pictures_corners():
    camera = camera_over((192, 128), 500, tilt_deg=20, k1=-0.1)
    small = resized(camera, (200, 150)).table_from_pixel([(-0.5, -0.5), (199.5, 149.5)])
    np.testing.assert_allclose(small, camera.table_from_pixel([(-0.5, -0.5), (799.5, 599.5)]))


def test_json_round_trip_is_exact():
    calibration = rendered("meadow").true_calibration()
    again = Calibration.from_json(json.loads(json.dumps(calibration.to_json())))
    assert (again.size_mm, again.outline_mm) == (calibration.size_mm, calibration.outline_mm)
    assert (again.studded, again.stud_px) == (True, calibration.stud_px)
    assert (again.camera.pixel_from_table(POINTS) == calibration.camera.pixel_from_table(POINTS)).all()


@pytest.mark.parametrize("damage", [{"camera": {}}, {"size_mm": [1]}, {"stud_px": "wide"}, {"advice": None}])
def test_a_damaged_calibration_is_named(damage):
    with pytest.raises(CalibrationError, match="damaged"):
        Calibration.from_json(rendered("meadow").true_calibration().to_json() | damage)


def test_reframe_turns_then_shifts():
    calibration = rendered("meadow").true_calibration()
    moved = reframe(calibration, 90, (512, 0))
    pixel = calibration.camera.pixel_from_table(on_level(np.array([100.0, 30]), 50))
    np.testing.assert_allclose(moved.camera.table_from_pixel(pixel, 50), (482, 100), atol=1e-3)
    assert moved.size_mm == (512, 1024)
    assert set(moved.outline_mm) == {(0, 0), (512, 0), (512, 1024), (0, 1024)}
