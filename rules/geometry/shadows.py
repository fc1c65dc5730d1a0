"""The shadows that prisms cast on level planes, with an eye for the lamp."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import shapely

from rules.geometry.shapes import GRAZE_MM, Floats, Point3, Shapes, cross, edges_of
from rules.geometry.solids import Solid


class Shadows:
    """A prism's shadow is its footprint, grown about the eye through a range of scales.

    That is the footprint at the greatest scale, and the band swept by each run of edges that face the eye.
    """

    def __init__(self, solids: Sequence[Solid], eye: Point3, far_mm: float) -> None:
        self._solids = [solid for solid in solids if not solid.core.is_empty]
        self._eye, self._eye_mm = np.array(eye[:2]), eye[2]
        self._cores = np.array([solid.core for solid in self._solids], dtype=object)
        self._nearest_mm = shapely.distance(self._cores, shapely.points(self._eye))
        self._out_of_view = 1.01 * far_mm / np.maximum(self._nearest_mm, GRAZE_MM)  # a scale
        self._outline_bands()

    def _outline_bands(self) -> None:
        """Lay out the corners of all bands: each run of edges at the near scale, then back at the far one."""
        starts, ends, owner = edges_of(self._cores)
        starts, ends = starts - self._eye, ends - self._eye
        facing = cross(starts, ends) < -1e-9 * np.hypot(*starts.T) * np.hypot(*ends.T)
        starts, ends, owner = starts[facing], ends[facing], owner[facing]
        is_first = np.ones(len(owner), dtype=bool)
        is_first[1:] = (starts[1:] != ends[:-1]).any(axis=1) | (owner[1:] != owner[:-1])
        band, place = np.cumsum(is_first) - 1, np.arange(len(owner))
        points = np.vstack([starts[is_first], ends])
        band, place = np.append(band[is_first], band), np.append(place[is_first] - 1, place)
        is_far = np.repeat([False, True], len(points))
        order = np.lexsort((np.append(place, -place), is_far, np.tile(band, 2)))
        self._points, self._band, self._is_far = (
            np.tile(points, (2, 1))[order],
            np.tile(band, 2)[order],
            is_far[order],
        )
        self._owner = owner[is_first][self._band]

    def at(self, z_mm: float) -> Shapes:
        """Overlapping polygons that cover what the eye cannot see at a height."""
        shares = [solid.level_shares(self._eye_mm, z_mm) or (0.0, 0.0) for solid in self._solids]
        with np.errstate(divide="ignore"):
            most, least = 1 / np.array(shares).reshape(-1, 2).T
        casts = least < self._out_of_view
        ends_in_view = casts & ((most < self._out_of_view) | (self._nearest_mm == 0))
        most = np.minimum(most, self._out_of_view)

        kept = casts[self._owner]
        owner = self._owner[kept]
        points = self._grown(self._points[kept], np.where(self._is_far[kept], most[owner], least[owner]))
        _, band = np.unique(self._band[kept], return_inverse=True)
        bands = np.asarray(shapely.polygons(shapely.linearrings(points, indices=band)))

        ends = self._cores[ends_in_view]
        points, end = shapely.get_coordinates(ends, return_index=True)
        scales = most[ends_in_view][end] * (1 - 1e-9)  # a hair less, to overlap the bands and leave no seam
        return np.append(bands, shapely.set_coordinates(ends, self._grown(points - self._eye, scales)))

    def _grown(self, offsets: Floats, scales: Floats) -> Floats:
        return np.asarray(self._eye + offsets * scales[:, None])
