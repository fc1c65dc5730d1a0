"""One badge in one picture: a ray from the lens, and a size that says how far along it."""

from __future__ import annotations

import cmath
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from calibration.camera import Camera
from vision.badges.search import PLANE_MM
from vision.things import Mount, Spot

APARTNESS = 0.14  # with less contrast than this, a tile may be the ground itself
SIZE_ERROR = 0.006  # each camera's blur and sharpening shift every outline a little
OUTLIER_MISFIT = 10  # in squared errors; beyond it a misfit grows slowly, since some sizes are far out


@dataclass(frozen=True)
class Badge:
    """A badge that has been read. Spots are complex numbers, x + iy. Heights may be arrays."""

    code: str
    spot: complex  # where its ray crosses the badge plane
    heading: float  # radians
    size: float  # 1 on the badge plane, and more when nearer the lens
    size_error: float
    apartness: float  # the least contrast between a tile and what lies around the badge
    inlaid: bool  # other tiles or bricks lie around it, in line with its own
    cost: float  # how poor its shape and colours are, and how unexpected its code
    witnesses: int = 0  # other pictures that show it in the same place

    @property
    def crossed(self) -> bool:
        """Whether its size comes from where the rays of several pictures cross."""
        return self.witnesses > 0

    def over(self, camera: Camera, z_mm: Any) -> Any:
        """Where it is if it is `z_mm` high."""
        below_lens = complex(*camera.position_mm[:2].tolist())
        return below_lens + (self.spot - below_lens) / size_at(camera, z_mm)

    def feet(self, camera: Camera, mount: Mount, z_mm: Any) -> Any:
        offset = complex(*mount.offset_mm) * cmath.rect(1, self.heading)
        return self.over(camera, z_mm + mount.height_mm) - offset

    def slope(self, camera: Camera) -> complex:
        """How far its ray goes across for each millimetre up."""
        x, y, z = camera.position_mm.tolist()
        return (complex(x, y) - self.spot) / float(z - PLANE_MM)

    def pixel(self, camera: Camera) -> Spot:
        x, y = camera.pixel_from_table((self.spot.real, self.spot.imag, PLANE_MM))
        return float(x), float(y)

    def height_mm(self, camera: Camera) -> tuple[float, float]:
        """How high its size alone says that it is, and the error of that."""
        depth_mm = (float(camera.position_mm[2]) - PLANE_MM) / self.size
        return float(camera.position_mm[2]) - depth_mm, depth_mm * self._error / self.size

    def size_misfit(self, camera: Camera, z_mm: Any) -> Any:
        """How unlikely its apparent size is at this height, on the scale of squared errors."""
        errors = (self.size - size_at(camera, z_mm)) / self._error
        return OUTLIER_MISFIT * np.log1p(errors**2 / OUTLIER_MISFIT)

    @property
    def _error(self) -> float:
        return self.size_error if self.crossed else math.hypot(self.size_error, SIZE_ERROR)


def size_at(camera: Camera, z_mm: Any) -> Any:
    lens_mm = float(camera.position_mm[2])
    depth_mm = lens_mm - z_mm
    # NumPy is slow for one number, and this is asked a thousand times in a reading.
    return (lens_mm - PLANE_MM) / (max(depth_mm, 1.0) if isinstance(depth_mm, float) else depth_mm.clip(1.0))
