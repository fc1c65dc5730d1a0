"""Paints plates and prisms as the playroom's webcam would see them."""

from functools import cache

import cv2
import numpy as np
import shapely

from calibration.result import PlacedPhoto
from tests.vision.playroom import placed
from vision.scenery import Company, find_scenery
from vision.walls import footprint

CALIBRATION = placed("photo.jpg").calibration  # of a board 768 × 512 mm, from above its middle
CAMERA = CALIBRATION.camera
GREEN, TAN, GREY, ORANGE, RED = (70, 150, 30), (100, 160, 190), (130, 130, 130), (30, 130, 230), (30, 30, 190)


@cache
def spots_at(z_mm):
    """For each pixel, the spot that it shows at a height."""
    pixels = np.dstack(np.meshgrid(*map(np.arange, CAMERA.size_px)))[::4, ::4]
    return cv2.resize(CAMERA.table_from_pixel(pixels + 1.5, z_mm).astype(np.float32), None, fx=4, fy=4)


def studs(colour, z_mm=0.0, curl_mm=0):
    stud = np.full((16, 16), 1.0, np.float32)
    cv2.circle(stud, (9, 9), 5, 0.6, -1)
    cv2.circle(stud, (8, 8), 4, 1.1, -1)
    at = spots_at(z_mm)
    bent = at + curl_mm * np.clip((at[..., :1] + at[..., 1:] - 950) / 300, 0, 1)
    light = cv2.remap(stud, bent * 2 - 0.5, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
    return light[..., None] * np.array(colour, np.float32)


def face(shape, *heights_mm):
    """The pixels of a level shape or its bounds, or of the prism between two heights."""
    corners = shapely.get_coordinates(shapely.box(*shape) if isinstance(shape, tuple) else shape)
    pixels = CAMERA.pixel_from_table([(*corner, z) for corner in corners for z in heights_mm])
    mask = np.zeros(CAMERA.size_px[::-1], np.uint8)
    return cv2.fillConvexPoly(mask, cv2.convexHull((pixels * 16).round().astype(np.int32)), 1, shift=4) > 0


def paint_prism(image, shape, height_mm, colour, top=None):
    """Its top is smooth, unless a picture of it is given."""
    image[face(shape, 0, height_mm)] = np.multiply(colour, 0.6)
    on_top = face(shape, height_mm)
    image[on_top] = colour if top is None else top[on_top]


def walls_in(image, region_mm=None):
    noise = np.random.default_rng(0).standard_normal(image.shape, np.float32)
    photo = np.clip(cv2.GaussianBlur(image, (0, 0), 0.8) + 2 * noise, 0, 255).astype(np.uint8)
    return find_scenery([PlacedPhoto(photo, CALIBRATION)], Company(), region_mm=region_mm).walls


def covered(walls):
    return shapely.union_all([footprint(wall) for wall in walls])
