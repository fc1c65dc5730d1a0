"""The picture straightened onto the table, where a height is only a scaling about the camera's foot."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from scipy.ndimage import distance_transform_edt
from shapely.geometry.base import BaseGeometry

from calibration.camera import STUD_MM, Camera, Floats, Image

Bounds = tuple[float, float, float, float]  # x0, y0, x1, y1
Map = NDArray[Any]  # one value for each pixel of a plan

CELL_PX = 10  # a stud's square
PX_PER_MM = CELL_PX / STUD_MM
BLACK_LEVEL = 12.0  # added before taking logarithms, so that noise in the dark stays small
BLEACHED = 248  # of 255: with every channel so bright, the picture shows no detail
OVERSAMPLING = 1.3  # a fine picture is shrunk to so many pixels for each of the plan's, to stay sharp
WORTH_SHRINKING = 0.8  # a scale: nearer to 1, shrinking averages away too little noise


@dataclass(frozen=True, eq=False)
class Plan:
    colour: Map  # (rows, columns, 3) logarithms of BGR; rows run along +y
    seen: Map  # False outside the picture
    origin_mm: Floats  # the first pixel's outer corner, which is the corner of a stud's square
    lens_mm: Floats

    def pixels(self, spots_mm: ArrayLike, z_mm: float = 0.0) -> Floats:
        """Where (..., 2) spots at a height show in the plan."""
        foot = self.lens_mm[:2]
        on_ground = foot + (np.asarray(spots_mm, float) - foot) * self.swell(z_mm)
        pixels: Floats = (on_ground - self.origin_mm) * PX_PER_MM - 0.5
        return pixels

    def origin_at(self, z_mm: float) -> list[float]:
        """`pixels` for the table's origin, but without NumPy, which is slow for one spot."""
        swell, axes = self.swell(z_mm), zip(self.lens_mm.tolist(), self.origin_mm.tolist(), strict=False)
        return [(foot * (1 - swell) - origin) * PX_PER_MM - 0.5 for foot, origin in axes]

    def spots(self, pixels: ArrayLike, z_mm: float = 0.0) -> Floats:
        foot = self.lens_mm[:2]
        on_ground = (np.asarray(pixels, float) + 0.5) / PX_PER_MM + self.origin_mm
        spots: Floats = foot + (on_ground - foot) / self.swell(z_mm)
        return spots

    def swell(self, z_mm: float) -> float:
        lens_mm = float(self.lens_mm[2])
        return lens_mm / (lens_mm - z_mm)

    def around(self, pixels: Floats) -> tuple[Plan, tuple[slice, slice]]:
        """The part of the plan that holds some pixels, and the window that cuts it from a map."""
        size = np.array(self.seen.shape[::-1])
        x0, y0 = np.clip(pixels.min(0), 0, size - 1).astype(int).tolist()
        x1, y1 = np.clip(pixels.max(0) + 2, 1, size).astype(int).tolist()
        window = np.s_[y0:y1, x0:x1]
        origin = self.origin_mm + np.array([x0, y0]) / PX_PER_MM
        return Plan(self.colour[window], self.seen[window], origin, self.lens_mm), window

    def squares_in(self, shape: BaseGeometry) -> Map:
        """For each stud's square of the plan, whether its centre is on that part of the ground."""
        rows, columns = (size // CELL_PX for size in self.seen.shape)
        xs, ys = np.meshgrid(np.arange(columns) + 0.5, np.arange(rows) + 0.5)
        return np.asarray(
            shapely.contains_xy(shape, self.origin_mm[0] + xs * STUD_MM, self.origin_mm[1] + ys * STUD_MM)
        )

    def bleached(self) -> Map:
        """Where the picture is too bright to show anything."""
        return cv2.inRange(self.colour, (np.log(BLEACHED + BLACK_LEVEL),) * 3, (np.inf,) * 3) > 0

    def blank(self) -> Map:
        return np.zeros(self.seen.shape, np.uint8)

    def outline(self, corners_mm: ArrayLike, bottom_mm: float, top_mm: float) -> Floats:
        """The silhouette of a convex prism, in pixels."""
        ends = np.vstack([self.pixels(corners_mm, bottom_mm), self.pixels(corners_mm, top_mm)])
        return np.asarray(cv2.convexHull(ends.astype(np.float32))[:, 0], float)


def by_square(pixels: Map) -> Map:
    return cv2.resize(pixels, None, fx=1 / CELL_PX, fy=1 / CELL_PX, interpolation=cv2.INTER_AREA)


def halved(values: Map) -> Map:
    return cv2.resize(values, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def by_pixel(squares: Map) -> Map:
    return cv2.resize(squares.astype(np.float32), None, fx=CELL_PX, fy=CELL_PX)


def by_half_pixel(squares: Map) -> Map:
    """For a map of half the plan's size, without blending."""
    return cv2.resize(squares, None, fx=CELL_PX // 2, fy=CELL_PX // 2, interpolation=cv2.INTER_NEAREST)


def filled(values: Map, known: Map) -> Map:
    """Each place takes the values of the nearest known one."""
    nearest = distance_transform_edt(~known, return_distances=False, return_indices=True)
    return np.asarray(values[tuple(nearest)])


def morphed(mask: Map, how: int, brush: Map) -> Map:
    """A mask dilated, eroded, opened or closed, as bools."""
    return np.asarray(cv2.morphologyEx(mask.astype(np.uint8, copy=False), how, brush), bool)


def paint(canvas: Map, corners_px: Floats, value: float = 1) -> None:
    cv2.fillPoly(canvas, [np.round(corners_px * 16).astype(np.int32)], value, shift=4)


def corners_of(bounds: Bounds) -> Floats:
    x0, y0, x1, y1 = bounds
    return np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], float)


def straighten(image: Image, camera: Camera, bounds_mm: Bounds, tallest_mm: float) -> Plan:
    """A plan that shows as much as the picture does of everything standing within the bounds."""
    foot, corners = camera.position_mm[:2], corners_of(bounds_mm)
    swell = camera.position_mm[2] / (camera.position_mm[2] - tallest_mm)
    reach = np.vstack([corners, foot + (corners - foot) * swell]) / STUD_MM
    # The lens bends slowly: project one point for each stud, and interpolate.
    places = [np.arange(np.floor(axis.min()) - 3, axis.max() + 3) for axis in reach.T]
    spots = (np.dstack(np.meshgrid(*places)) + 0.5) * STUD_MM
    coarse = _projected(camera, spots)
    inside = ((coarse >= 0) & (coarse < camera.size_px)).all(-1)
    if inside.any():
        stud_px = float(np.median(np.linalg.norm(np.gradient(coarse, axis=1), axis=-1)[inside]))
        x, y, wide, deep = cv2.boundingRect(np.asarray(inside, np.uint8))
        window = np.s_[max(y - 3, 0) : y + deep + 3, max(x - 3, 0) : x + wide + 3]
        image, coarse = shrunk_with(image, coarse[window], OVERSAMPLING * CELL_PX / stud_px)
        spots = spots[window]
    fine = cv2.resize(coarse.astype(np.float32), None, fx=CELL_PX, fy=CELL_PX)
    xs, ys = cv2.split(fine[CELL_PX:-CELL_PX, CELL_PX:-CELL_PX])
    flat = cv2.remap(image, xs, ys, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    seen = (xs >= 0) & (ys >= 0) & (xs <= image.shape[1] - 1) & (ys <= image.shape[0] - 1)
    logarithms = np.log(np.arange(256, dtype=np.float32) + BLACK_LEVEL)
    return Plan(cv2.LUT(flat, logarithms), seen, spots[0, 0] + STUD_MM / 2, camera.position_mm)


def _projected(camera: Camera, spots_mm: Floats) -> Floats:
    pixels = camera.pixel_from_table(np.dstack([spots_mm, np.zeros(spots_mm.shape[:2])]))
    # Far outside the picture, the distortion's polynomial folds back into it.
    with np.errstate(all="ignore"):
        true = np.linalg.norm(camera.table_from_pixel(pixels) - spots_mm, axis=-1) < STUD_MM
    pixels[~true] = -1e4
    return pixels


def shrunk_with(image: Image, pixels: Floats, scale: float) -> tuple[Image, Floats]:
    """A picture, and pixels of it. One much finer than is wanted would stay noisy, and its studs alias."""
    if scale > WORTH_SHRINKING:
        return image, pixels
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return small, (pixels + 0.5) * float(scale) - 0.5
