"""The table from straight above, with everything over its own foot."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
import shapely
from scipy.ndimage import distance_transform_edt

from calibration.camera import PLATE_MM, STUD_MM, Camera, Image
from calibration.result import PlacedPhoto
from vision.scenery.plan import Map, shrunk_with
from vision.scenery.shapes import footprint
from vision.scenery.space import Space, disc
from vision.scenery.units import Company
from vision.things import Piece, Sighting, Wall

ARMS_MM = 8.0  # round a unit's body, for what it holds
CLEARANCE_MM = 2 * PLATE_MM  # a top is not hidden by its own unevenness
RAY_STEP_MM = 2 * PLATE_MM
OVERSAMPLING = 1.4  # a fine photo is shrunk to so many pixels for each of the view's, to stay sharp


def top_view(
    photos: Sequence[PlacedPhoto],
    walls: Sequence[Wall],
    px_per_mm: float,
    pieces: Sequence[Piece] = (),
    units: Sequence[Sighting] = (),
) -> Image:
    """The board's bounding box with x right and y up, black outside its outline.

    Each spot comes from the first photo that shows it. `units` are painted out, and hidden ground is
    patched with the ground near by.
    """
    board = photos[0].calibration
    space = Space.over((0, 0, *board.size_mm))
    heights = np.zeros(space.shape, np.float32)
    for wall in sorted(walls, key=lambda wall: wall.height_mm):
        heights[space.within(footprint(wall))] = wall.height_mm
    hiding = heights.copy()
    for corners, _, top_mm in Company(pieces, units).parts():
        under = space.within(shapely.Polygon(corners).buffer(ARMS_MM))
        hiding[under] = np.maximum(hiding[under], top_mm + CLEARANCE_MM)

    width, depth = (max(1, round(side * px_per_mm)) for side in board.size_mm)
    to_cells = np.array([[1, 0, 0.5], [0, 1, 0.5]]) / px_per_mm / space.step_mm - [[0, 0, 0.5], [0, 0, 0.5]]

    def enlarged(cells: Map, how: int = cv2.INTER_NEAREST) -> Map:
        flags = how | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(cells, to_cells, (width, depth), flags=flags, borderMode=cv2.BORDER_REPLICATE)

    inside = space.within(shapely.make_valid(shapely.Polygon(board.outline_mm)))
    spots = (
        space.origin_mm + (np.dstack(np.meshgrid(*map(np.arange, space.shape[::-1]))) + 0.5) * space.step_mm
    )
    view = np.zeros((depth, width, 3), np.uint8)
    left, unpainted = inside.copy(), np.zeros_like(inside)
    for number, photo in enumerate(photos):
        camera = photo.calibration.camera
        pixels = camera.pixel_from_table(np.dstack([spots, heights])).astype(np.float32)
        in_picture = ((pixels >= 0) & (pixels < camera.size_px)).all(-1)
        shown = in_picture & ~_hidden(space, camera, heights, hiding)
        picture = _sampled(photo, enlarged(pixels, cv2.INTER_LINEAR), px_per_mm)
        if number:
            picture = _matched(picture, view, enlarged((shown & ~left & inside & ~unpainted).view(np.uint8)))
        cv2.copyTo(picture, enlarged((left & (shown | (number == 0))).view(np.uint8)), view)
        # Ground looks different from every side, so ground near by makes a better patch than another photo.
        unpainted |= left & in_picture & ~shown & (heights == 0)
        left &= ~shown & ~unpainted
        if not left.any():
            break
    open_ground = inside & ~left & (cv2.dilate((unpainted | (heights > 0)).view(np.uint8), disc(3)) == 0)
    view = _filled(view, enlarged(unpainted.view(np.uint8)), enlarged(open_ground.view(np.uint8)), px_per_mm)
    return np.ascontiguousarray(view[::-1])


def _hidden(space: Space, camera: Camera, heights: Map, hiding: Map) -> Map:
    """The cells whose ray to the lens passes through something higher."""
    *foot, lens_mm = camera.position_mm
    centre = (foot - space.origin_mm) / space.step_mm - 0.5
    hidden = hiding > heights
    for share in np.arange(RAY_STEP_MM, hiding.max() + 1, RAY_STEP_MM) / lens_mm:
        matrix = np.column_stack([np.eye(2) * (1 - share), centre * share])
        passed = cv2.warpAffine(
            hiding, matrix, space.shape[::-1], flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        )
        hidden |= passed > heights + share * (lens_mm - heights) + CLEARANCE_MM * (heights > 0)
    return cv2.dilate(hidden.view(np.uint8), disc(1)) > 0


def _sampled(photo: PlacedPhoto, pixels: Map, px_per_mm: float) -> Image:
    scale = OVERSAMPLING * px_per_mm * STUD_MM / photo.calibration.stud_px
    image, pixels = shrunk_with(photo.image, pixels, scale)
    return cv2.remap(image, pixels, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _matched(picture: Image, view: Image, both: Map) -> Image:
    """With the exposure and white balance of the view so far."""
    gains = (np.array(cv2.mean(view, both)[:3]) + 1) / (np.array(cv2.mean(picture, both)[:3]) + 1)
    return cv2.transform(picture, np.diag(gains))


def _filled(view: Image, missing: Map, known: Map, px_per_mm: float) -> Image:
    """Copies from whole studs away, so that the studs run on in their rows."""
    stud_px = STUD_MM * px_per_mm
    shape = tuple(int(np.ceil(side / stud_px)) for side in known.shape)
    whole = cv2.resize(known * np.uint8(255), shape[::-1], interpolation=cv2.INTER_AREA) == 255
    if not (missing.any() and whole.any()):
        return view
    moves = distance_transform_edt(~whole, return_distances=False, return_indices=True) - np.indices(shape)
    at = np.array(np.nonzero(missing))
    source = np.round(at + moves[:, *(at / stud_px).astype(int)] * stud_px).astype(int)
    view[*at] = view[*np.clip(source, 0, np.array(known.shape)[:, None] - 1)]
    return view
