"""The camera model: a pinhole with radial distortion, posed over the table."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Image = NDArray[Any]  # (height, width, 3) 8-bit BGR, upright

STUD_MM, PLATE_MM, BRICK_MM = 8.0, 3.2, 9.6
UNBEND_ROUNDS = 10  # of undoing a lens's bend: each leaves a small share of the last one's error


@dataclass(frozen=True, eq=False)
class Camera:
    size_px: tuple[int, int]  # width, height
    focal_px: float
    centre_px: tuple[float, float]
    distortion: tuple[float, float]  # k1, k2, as OpenCV defines them
    camera_from_table: Floats  # (3, 3) rotation; the camera's x is right, y down, z forward
    position_mm: Floats  # (3,) the lens, in the table frame

    def pixel_from_table(self, points_mm: ArrayLike) -> Floats:
        """(..., 3) points to (..., 2) pixels."""
        local = (np.asarray(points_mm, float) - self.position_mm) @ self.camera_from_table.T
        rays = local[..., :2] / local[..., 2:]
        pixels: Floats = rays * swell(rays, self.distortion) * self.focal_px + self.centre_px
        return pixels

    def table_from_pixel(self, pixels: ArrayLike, z_mm: ArrayLike = 0.0) -> Floats:
        """(..., 2) pixels to the (..., 2) spots where their rays cross the height `z_mm`."""
        rays = unbent((np.asarray(pixels, float) - self.centre_px) / self.focal_px, self.distortion)
        towards = np.concatenate([rays, np.ones_like(rays[..., :1])], -1) @ self.camera_from_table
        along = (np.asarray(z_mm, float) - self.position_mm[2]) / towards[..., 2]
        spots: Floats = self.position_mm[:2] + towards[..., :2] * along[..., None]
        return spots

    def to_json(self) -> dict[str, Any]:
        return {
            "size_px": [int(side) for side in self.size_px],
            "focal_px": float(self.focal_px),
            "centre_px": [float(value) for value in self.centre_px],
            "distortion": [float(value) for value in self.distortion],
            "camera_from_table": self.camera_from_table.tolist(),
            "position_mm": self.position_mm.tolist(),
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Camera:
        (width, height), (x, y), (k1, k2) = saved["size_px"], saved["centre_px"], saved["distortion"]
        return cls(
            (int(width), int(height)),
            float(saved["focal_px"]),
            (float(x), float(y)),
            (float(k1), float(k2)),
            np.array(saved["camera_from_table"], float).reshape(3, 3),
            np.array(saved["position_mm"], float).reshape(3),
        )


def swell(points: Floats, bend: tuple[float, float] | Floats) -> Floats:
    """(..., 1): by how much a lens with a `bend` of k1 and k2 scales each point about its centre."""
    squared = points[..., :1] ** 2 + points[..., 1:] ** 2
    return np.asarray(1 + squared * (bend[0] + squared * bend[1]))


def unbent(bent: Floats, bend: tuple[float, float] | Floats) -> Floats:
    """The points that such a lens shows at `bent`."""
    points = bent
    for _ in range(UNBEND_ROUNDS):
        points = bent / swell(points, bend)
    return points
