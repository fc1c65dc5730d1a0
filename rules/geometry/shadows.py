"""The shadows that prisms cast on level planes, with an eye for the lamp."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import shapely

from rules.geometry.shapes import GRAZE_MM, Floats, Ints, Point3, Shapes, cross, edges_of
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

    def at(self, heights_mm: Floats) -> tuple[Shapes, Ints]:
        """Overlapping polygons that cover what the eye cannot see at some heights, and the height of each."""
        least, most = self._scales(heights_mm)  # (heights, solids)
        casts = least < np.minimum(most, self._out_of_view)
        ends_in_view = casts & ((most < self._out_of_view) | (self._nearest_mm == 0))
        most = np.minimum(most, self._out_of_view)

        height, corner = casts[:, self._owner].nonzero()
        owner, band = self._owner[corner], self._band[corner]
        scales = np.where(self._is_far[corner], most[height, owner], least[height, owner])
        is_first = (np.diff(band, prepend=-1) != 0) | (np.diff(height, prepend=-1) != 0)
        outlines = shapely.linearrings(
            self._grown(self._points[corner], scales), indices=is_first.cumsum() - 1
        )

        end_height, owner = ends_in_view.nonzero()
        ends = self._cores[owner]
        points, end = shapely.get_coordinates(ends, return_index=True)
        scales = most[ends_in_view][end] * (1 - 1e-9)  # a hair less, to overlap the bands and leave no seam
        ends = shapely.set_coordinates(ends, self._grown(points - self._eye, scales))
        return np.append(np.asarray(shapely.polygons(outlines)), ends), np.append(
            height[is_first], end_height
        )

    def _scales(self, heights_mm: Floats) -> tuple[Floats, Floats]:
        """The least and the greatest scale of each prism's shadow at each height."""
        spans_mm = np.array([(solid.bottom_mm, solid.top_mm) for solid in self._solids]).reshape(-1, 2)
        faces_mm = spans_mm + np.array([GRAZE_MM, -GRAZE_MM]) - self._eye_mm
        rises_mm = np.where(heights_mm == self._eye_mm, GRAZE_MM**2, heights_mm - self._eye_mm)
        # How far along its way to each height a line from the eye is level with a bottom or a top
        shares = np.clip(faces_mm / rises_mm[:, None, None], GRAZE_MM**4, 1)
        return 1 / shares.max(axis=2), 1 / shares.min(axis=2)

    def _grown(self, offsets: Floats, scales: Floats) -> Floats:
        return np.asarray(self._eye + offsets * scales[:, None])
