from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.result import Calibration
from calibration.straighten import straighten
from tests.calibration.worlds import camera_over

CAMERA = camera_over((192, 128), 640, tilt_deg=25, roll_deg=30, k1=-0.1)
TABLE = Calibration(CAMERA, (384, 256), ((0, 0), (384, 0), (384, 256), (0, 256)), True, 10.0, 0.0)
WHITE = np.full((600, 800, 3), 255, np.uint8)


@pytest.mark.parametrize("px_per_mm", [0.25, 1, 2.5])
def test_a_spot_lands_with_x_right_and_y_up(px_per_mm):
    image = np.zeros_like(WHITE)
    centre = np.round(CAMERA.pixel_from_table((300, 50, 0)) * 16).astype(int).tolist()
    cv2.circle(image, centre, 8 * 16, (255, 255, 255), -1, cv2.LINE_AA, 4)
    flat = straighten(image, TABLE, px_per_mm)
    assert flat.shape == (256 * px_per_mm, 384 * px_per_mm, 3)
    moments = cv2.moments(flat[..., 0])
    found = (np.array([moments["m10"], moments["m01"]]) / moments["m00"] + 0.5) / px_per_mm
    np.testing.assert_allclose(found, (300, 256 - 50), atol=0.5)


def test_nothing_off_the_outline_shows():
    ell = ((0, 0), (384, 0), (384, 128), (128, 128), (128, 256), (0, 256))
    flat = straighten(WHITE, replace(TABLE, outline_mm=ell), 1)
    assert not flat[:127, 130:].any()
    assert flat[130:].all()
    assert flat[:, :127].all()


def test_a_picture_of_another_size_is_refused():
    with pytest.raises(ValueError, match="calibrate again"):
        straighten(WHITE[:300], TABLE, 1)
