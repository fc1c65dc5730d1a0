"""What one picture shows at each stud of the ground."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from calibration import cells
from calibration.camera import Floats, Image
from calibration.cells import Mask, Projection
from calibration.lattice import BLOCK

COLOUR_SAMPLES = 4  # across a cell: enough to average a stud's shading away


@dataclass(frozen=True, eq=False)
class GroundMap:
    """Each array has a row for each y and a column for each x."""

    first: Floats  # (2,) the stud of row 0 and column 0
    along_x: Floats  # how like the studs nearby it is, from -1 to 1, in the waves that vary along x
    along_y: Floats
    visible: Mask
    colours: Image  # 8-bit BGR


def map_ground(relief: Image, colour: Image, project: Projection, first: Floats, known: Mask) -> GroundMap:
    """`known` covers the map in blocks, and says which of them may show what the studs look like."""
    count = (known.shape[1] * BLOCK, known.shape[0] * BLOCK)
    looks = cells.looks_over(relief, project, first, count)
    expected = cells.spread(cells.pooled(looks, BLOCK), known & cells.repeating(looks, BLOCK), 1.0)
    along_x, along_y = cells.likeness(looks, expected.repeat(BLOCK, 0).repeat(BLOCK, 1))
    pixels = project(cells.square_of(np.arange(count[0]), np.arange(count[1])) + first)
    visible = np.asarray(((pixels >= 0) & (pixels < relief.shape[::-1])).all(-1))
    colours = cv2.resize(
        cells.flatten(colour, project, first, count, COLOUR_SAMPLES), count, interpolation=cv2.INTER_AREA
    )
    return GroundMap(first, along_x, along_y, visible, colours)
