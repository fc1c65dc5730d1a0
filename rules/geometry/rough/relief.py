"""The table as a grid of columns, each with the storeys of open air between its solids."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

import contourpy
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.geometry.rays import Spots
from rules.geometry.rulings import Rulings
from rules.geometry.shapes import NOTHING, Flags, Floats, Ints, Point2, Point3, mended
from rules.geometry.solids import Solid
from rules.table import BRICK_MM, MAX_TABLE_MM, PLATE_MM, Wall

CELL_MM = 4.0  # half a stud: as fine as a scan is
MOST_CELLS = 400_000  # a table of over six square metres gets bigger cells
PLAIN_CORNERS = 24  # a scanned thing with more than these is no stack of boxes
STEP_DOUBT_MM = PLATE_MM  # by which a scan may overstate a step
HEADROOM_DOUBT_MM = 2 * PLATE_MM  # by which it may understate an opening
LOWEST_ROOF_MM = 2 * BRICK_MM  # a slab any nearer the ground is a platform, with nobody beneath it
# A scan may run two steps of a stair into one, so part-way up a stair a higher step is taken.
_MISSED_STEP, _TREAD_CELLS = 1.6, 3  # times the highest step, which makes two bricks; the deepest tread
_LEAST_RISE_MM = 1.5 * PLATE_MM  # any less is a rough floor, and no step
_SMOOTH_MM = 1.2  # an outline is straightened by this much, which takes out the steps of the grid
_SKY_MM = 4.0 * MAX_TABLE_MM  # above everything, so that cell × this + height sorts by cell and then height

EAST, NORTH, WEST, SOUTH = range(4)


def is_rough(walls: Sequence[Wall]) -> bool:
    corners: Counter[int] = Counter()
    for wall in walls:
        if wall.thing is not None:
            corners[wall.thing] += len(wall.footprint_mm)
    return max(corners.values(), default=0) > PLAIN_CORNERS


def runs(firsts: Ints, counts: Ints) -> Ints:
    """So many numbers from each first one, end to end."""
    numbers: Ints = np.arange(counts.sum()) + (firsts + counts - counts.cumsum()).repeat(counts)
    return numbers


class Relief:
    """Arrays with an entry for each storey, in order of cell and then of height."""

    def __init__(
        self, board: BaseGeometry, walls: Sequence[Solid], waters: Sequence[Solid], rulings: Rulings
    ) -> None:
        self.step_mm = rulings.step_mm + STEP_DOUBT_MM
        self.headroom_mm = rulings.headroom_mm - HEADROOM_DOUBT_MM
        self.cell_mm = max(CELL_MM, math.ceil(math.sqrt(board.envelope.area / MOST_CELLS)))
        # A rim of cells off the board spares every neighbour a check of bounds.
        low, high = np.reshape(board.bounds, (2, 2)) / self.cell_mm
        self._origin = complex(*(np.floor(low) - 1)) * self.cell_mm
        self.columns, self.rows = (np.ceil(high) - np.floor(low) + 2).astype(int).tolist()
        count = self.columns * self.rows

        self.cell, self.floor_mm, self.ceiling_mm = self._storeys(walls)
        self.first = self.cell.searchsorted(np.arange(count + 1))  # each cell's lowest storey
        self.spots = self.centres(self.cell)
        on_board, is_wet = np.zeros((2, count), dtype=bool)
        on_board[self.cells_in(board)] = True
        for water in waters:
            is_wet[self.cells_in(water.shape)] = True
        self.is_firm: Flags = on_board[self.cell] & ~(is_wet[self.cell] & (self.floor_mm == 0))
        self.is_floor: Flags = self.is_firm & (self.ceiling_mm - self.floor_mm >= self.headroom_mm)
        self._keys = self.cell * _SKY_MM + self.floor_mm
        beside = (self.cell + np.array([[1], [self.columns], [-1], [-self.columns]])) % count
        # The storey that a walker's knee enters, to the east, north, west and south; -1 if none
        self.entered = self.storey_at(beside, self.floor_mm + self.step_mm)
        two_steps_mm = max(_MISSED_STEP * rulings.step_mm, self.step_mm)
        over_two = self.storey_at(beside, self.floor_mm + two_steps_mm)
        is_sliver = self._is_sliver(over_two, two_steps_mm)
        entered = np.where(self._is_on_stairs() & ~is_sliver, over_two, self.entered)
        is_rise = self.floor_mm[entered] - self.floor_mm > _LEAST_RISE_MM
        self.entered = np.where(is_rise & is_sliver[entered], -1, entered)

    def _is_sliver(self, over_two: Ints, two_steps_mm: float) -> Flags:
        """A ledge one cell deep, part-way up a face that is too high to climb. It is no tread of a stair."""
        below = np.roll(self.entered, 2, axis=0)
        is_face = self.floor_mm[over_two] - self.floor_mm[below] > two_steps_mm
        is_part_way = self.floor_mm[over_two] - self.floor_mm > _LEAST_RISE_MM
        is_sliver: Flags = np.any((over_two >= 0) & (below >= 0) & is_face & is_part_way, axis=0)
        return is_sliver

    def _is_on_stairs(self) -> Flags:
        """For each side, whether a walker who faces it has just come up a step."""
        back = np.roll(self.entered, 2, axis=0)
        behind, is_on_stairs = back, np.zeros(back.shape, dtype=bool)
        for _ in range(_TREAD_CELLS):
            rise_mm = self.floor_mm - self.floor_mm[behind]
            is_on_stairs |= (behind >= 0) & (rise_mm > _LEAST_RISE_MM) & (rise_mm <= self.step_mm)
            behind = np.where(behind >= 0, np.take_along_axis(back, behind, axis=1), -1)
        return is_on_stairs

    def _storeys(self, walls: Sequence[Solid]) -> tuple[Ints, Floats, Floats]:
        # A wall thinner than a cell could slip between the cells' centres.
        shapes = [w.shape.buffer(self.cell_mm / 2) if self._is_thin(w) else w.shape for w in walls]
        covered = [np.arange(self.columns * self.rows), *map(self.cells_in, shapes)]
        spans_mm = [(-_SKY_MM / 2, 0.0), *((wall.bottom_mm, wall.top_mm) for wall in walls)]
        cell = np.concatenate(covered)
        bottom_mm, top_mm = np.repeat(spans_mm, [len(cells) for cells in covered], axis=0).T
        order = np.lexsort((bottom_mm, cell))
        cell, bottom_mm, top_mm = cell[order], bottom_mm[order], top_mm[order]
        floor_mm = (np.maximum.accumulate(cell * _SKY_MM + top_mm) - cell * _SKY_MM).round(3)
        ceiling_mm = np.append(np.where(cell[1:] == cell[:-1], bottom_mm[1:], np.inf), np.inf)
        is_open = ceiling_mm - floor_mm >= LOWEST_ROOF_MM
        return cell[is_open], floor_mm[is_open], ceiling_mm[is_open]

    def _is_thin(self, wall: Solid) -> bool:
        return not wall.is_scanned and wall.thickness_mm < self.cell_mm

    def centres(self, cells: Ints) -> Spots:
        rows, columns = np.divmod(cells, self.columns)
        return np.asarray(self._origin + (columns + 0.5 + 1j * (rows + 0.5)) * self.cell_mm, np.complex128)

    def in_cells(self, spot: complex) -> complex:
        """A spot as a column and a row, with their fractions."""
        return (spot - self._origin) / self.cell_mm

    def cells_at(self, spots: Spots | complex) -> Ints:
        """A spot off the grid is in the nearest cell of its rim."""
        at = (np.asarray(spots) - self._origin) / self.cell_mm
        column, row = np.clip(at.real, 0, self.columns - 1), np.clip(at.imag, 0, self.rows - 1)
        return np.asarray(row.astype(np.intp) * self.columns + column.astype(np.intp))

    def _cells_within(self, bounds: Sequence[float]) -> Ints:
        low, high = (int(self.cells_at(complex(*corner))) for corner in (bounds[:2], bounds[2:]))
        rows = np.arange(low // self.columns, high // self.columns + 1)
        columns = np.arange(low % self.columns, high % self.columns + 1)
        return np.asarray(np.add.outer(rows * self.columns, columns)).ravel()

    def cells_in(self, shape: BaseGeometry) -> Ints:
        """Those whose centres it covers."""
        if shape.is_empty:
            return np.empty(0, np.intp)
        cells = self._cells_within(shape.bounds)
        centres = self.centres(cells)
        # A copy, since `intersects_xy` prepares it, and threads share `shape`.
        own = shapely.transform(shape, lambda points: points)
        return cells[shapely.intersects_xy(own, centres.real, centres.imag)]

    def storeys_of(self, cells: Ints) -> Ints:
        counts = self.first[cells + 1] - self.first[cells]
        return runs(self.first[cells], counts)

    def storeys_near(self, spot: complex, within_mm: float) -> Ints:
        box = (spot.real - within_mm, spot.imag - within_mm, spot.real + within_mm, spot.imag + within_mm)
        storeys = self.storeys_of(self._cells_within(box))
        return storeys[np.abs(self.spots[storeys] - spot) <= within_mm]

    def storey_at(self, cells: Ints, z_mm: Floats | float) -> Ints:
        """The highest of each cell whose floor is no higher than this; -1 if there is none."""
        found = self._keys.searchsorted(cells * _SKY_MM + z_mm + 1e-3, side="right") - 1
        return np.where(self.cell[found] == cells, found, -1)

    def floors_at(self, spot: Point2) -> tuple[float, ...]:
        cell = int(self.cells_at(complex(*spot)))
        storeys = slice(self.first[cell], self.first[cell + 1])
        return tuple(self.floor_mm[storeys][self.is_floor[storeys]].tolist())

    def foothold(self, spot: Point2, z_mm: float, within_mm: float, room_mm: float = 0.0) -> Point3 | None:
        """The middle of the nearest cell with a floor at about this height, and room above it."""
        storeys = self.storeys_near(complex(*spot), within_mm)
        off_mm = np.abs(self.floor_mm[storeys] - z_mm)
        fits = self.is_floor[storeys] & (off_mm <= self.step_mm)
        fits &= self.ceiling_mm[storeys] - self.floor_mm[storeys] >= room_mm
        if not fits.any():
            return None
        best = storeys[fits][(np.abs(self.spots[storeys] - complex(*spot)) + off_mm / 2)[fits].argmin()]
        return float(self.spots[best].real), float(self.spots[best].imag), float(self.floor_mm[best])

    def area(self, storeys: Ints, inside_mm: Floats | float = math.inf) -> BaseGeometry:
        """The outline of some storeys from above. Each may say how far inside a smooth edge it is."""
        if not len(storeys):
            return NOTHING
        rows, columns = np.divmod(self.cell[storeys], self.columns)
        row, column = rows.min() - 1, columns.min() - 1
        depth_mm = np.full((rows.max() - row + 2, columns.max() - column + 2), -self.cell_mm)
        np.maximum.at(depth_mm, (rows - row, columns - column), np.minimum(inside_mm, self.cell_mm))
        tracer = contourpy.contour_generator(z=depth_mm, fill_type="ChunkCombinedOffsetOffset")
        points, ring_starts, part_starts = (chunks[0] for chunks in tracer.filled(0, np.inf))
        if points is None:
            return NOTHING
        corner = self._origin + complex(column + 0.5, row + 0.5) * self.cell_mm
        parts = shapely.from_ragged_array(
            shapely.GeometryType.POLYGON,
            points * self.cell_mm + (corner.real, corner.imag),
            (np.asarray(ring_starts, np.int64), np.asarray(part_starts, np.int64)),
        )
        return mended(shapely.MultiPolygon(list(parts)).simplify(_SMOOTH_MM))
