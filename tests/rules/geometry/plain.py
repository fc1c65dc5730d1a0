"""Slow, plain answers for tables of upright boxes, sharing no code with the real ones."""

import math

import numpy as np
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

STEP, HEADROOM = 12.8, 38


def boxes(table):
    """Each wall's lowest and highest corner, (walls, 2, 3)."""
    return np.array(
        [
            [
                (*np.min(wall.footprint_mm, axis=0), wall.bottom_mm),
                (*np.max(wall.footprint_mm, axis=0), wall.height_mm),
            ]
            for wall in table.walls
        ]
    )


def ray_is_clear(table, start, end):
    start, along = np.array(start), np.array(end) - start
    with np.errstate(divide="ignore"):
        shares = np.sort((boxes(table) - start) / along, axis=1)
    return not (np.maximum(shares[:, 0].max(axis=1), 0) < np.minimum(shares[:, 1].min(axis=1), 1)).any()


def sees(table, viewer, target):
    eye = (*viewer.spot, viewer.z_mm + 34)
    x, y = target.spot
    across = 6 * np.array([eye[1] - y, x - eye[0]]) / math.dist(viewer.spot, target.spot)
    marks = [(x, y, target.z_mm + 34), *((*(side * across + (x, y)), target.z_mm + 26) for side in (1, -1))]
    return any(ray_is_clear(table, eye, mark) for mark in marks)


class FineGrid:
    """Walks from square to square, in 32 directions, taking no notice of narrow gaps."""

    def __init__(self, table, square=2):
        self.square, self.count = square, int(table.size_mm[0] / square)
        self.heights = sorted({0.0} | {round(wall.height_mm, 3) for wall in table.walls})
        self.table = table
        self.has_floor = np.array([self._floor(z) for z in self.heights])
        self.landing = np.array([self._landing(z) for z in self.heights])
        self.graph = self._graph()

    def _inside(self, ring):
        (x0, y0), (x1, y1) = np.min(ring, axis=0), np.max(ring, axis=0)
        middles = (np.arange(self.count) + 0.5) * self.square
        return ((x0 < middles) & (middles < x1))[:, None] & ((y0 < middles) & (middles < y1))

    def _is_free(self, low, high):
        free = np.ones((self.count, self.count), dtype=bool)
        for wall in self.table.walls:
            if wall.bottom_mm < high - 0.01 and wall.height_mm > low + 0.01:
                free &= ~self._inside(wall.footprint_mm)
        return free

    def _floor(self, z):
        tops = [
            self._inside(wall.footprint_mm) for wall in self.table.walls if abs(wall.height_mm - z) < 0.01
        ]
        wet = np.any([self._inside(area.outline_mm) for area in self.table.areas], axis=0)
        return (np.any(tops, axis=0) if z else ~wet) & self._is_free(z, z + HEADROOM)

    def _landing(self, z):
        landing = np.full((self.count, self.count), -1)
        for level, floor in enumerate(self.heights):
            if abs(floor - z) <= STEP:
                landing[self.has_floor[level]] = level
            elif floor < z:
                landing[self.has_floor[level] & self._is_free(floor, z + HEADROOM)] = level
        return landing

    def _graph(self):
        shape = self.has_floor.shape
        padded = np.pad(self.landing, ((0, 1), (0, 3), (0, 3)), constant_values=-1)
        first = np.nonzero(self.has_floor)
        origins, targets, lengths = [], [], []
        for across in range(-3, 4):
            for along in range(-3, 4):
                if math.gcd(across, along) != 1:
                    continue
                level, x, y = first
                # Square by square, in the order that the line enters them.
                turns = [((step + 0.5) / abs(across), np.sign(across), 0) for step in range(abs(across))]
                turns += [((step + 0.5) / abs(along), 0, np.sign(along)) for step in range(abs(along))]
                for _, right, up in sorted(turns):
                    x, y = x + right, y + up
                    level = padded[level, x, y]
                went = level >= 0
                origins.append(np.ravel_multi_index(first, shape)[went])
                targets.append(np.ravel_multi_index((level[went], x[went], y[went]), shape))
                lengths.append(np.full(went.sum(), self.square * math.hypot(across, along)))
        size = self.has_floor.size
        return csr_array(
            (np.concatenate(lengths), (np.concatenate(origins), np.concatenate(targets))), (size, size)
        )

    def index(self, pose):
        return self.heights.index(pose.z_mm), int(pose.x_mm / self.square), int(pose.y_mm / self.square)

    def distances_from(self, pose):
        start = np.ravel_multi_index(self.index(pose), self.has_floor.shape)
        return dijkstra(self.graph, indices=start).reshape(self.has_floor.shape)


def rooms_for_disc(table, width, square=0.5):
    """Numbers the regions in which a disc's centre can slide about among the walls; 0 is outside all."""
    middles = np.arange(square / 2, table.size_mm[0], square)
    to_edge = np.minimum(middles, table.size_mm[0] - middles)
    clearance = np.minimum.outer(to_edge, to_edge)
    for (x0, y0, _), (x1, y1, _) in boxes(table):
        across, along = middles - middles.clip(x0, x1), middles - middles.clip(y0, y1)
        clearance = np.minimum(clearance, np.hypot.outer(across, along))
    return ndimage.label(clearance >= width / 2, structure=np.ones((3, 3)))[0]
