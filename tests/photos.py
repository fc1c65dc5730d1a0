"""The homemade table's phone photos, and where things truly are in them."""

import json

import cv2
import numpy as np

from calibration.camera import Camera
from tests.rendered import TABLES

FOLDER = TABLES / "homemade"
TRUTH = json.loads((FOLDER / "truth.json").read_text())
PHOTOS = TRUTH["phone"] | TRUTH["turns"]


def units_in(photo):
    return {unit["name"]: unit for unit in PHOTOS[photo]["units"]}


def spot(place):
    return place["x_mm"], place["y_mm"]


def true_camera(photo):
    known = PHOTOS[photo]["camera"]
    matrix = np.array(known["matrix"])
    return Camera(
        tuple(round(2 * at + 1) for at in matrix[:2, 2]),
        matrix[0, 0],
        tuple(matrix[:2, 2]),
        tuple(known["distortion"][:2]),
        np.array(known["rotation"]),
        np.array(known["position_mm"]),
    )


def pixel_of_feet(photo, name):
    unit = units_in(photo)[name]
    return true_camera(photo).pixel_from_table((*spot(unit), unit["z_mm"])).tolist()


def without_badges(photo, names, down_to_mm=44):
    """The JPEG, with a plain brown hat, or a cloak, painted over the badges of these figures."""
    image, camera = cv2.imread(str(FOLDER / photo)), true_camera(photo)
    around = 12.5 * np.array([(np.cos(turn), np.sin(turn), 0) for turn in np.arange(12) * np.pi / 6])
    for unit in (units_in(photo)[name] for name in names):
        hat = np.vstack([around + np.array([*spot(unit), unit["z_mm"] + z_mm]) for z_mm in (down_to_mm, 49)])
        cv2.fillConvexPoly(
            image, cv2.convexHull(camera.pixel_from_table(hat).astype(np.int32)), (30, 55, 100)
        )
    return cv2.imencode(".jpg", image)[1].tobytes()
