"""Lone bricks, pillars and barrels in one picture. They have too few studs to go by, but clean outlines.

On the grid, a brick's top is drawn further out from under the lens than a plate's, which tells the two apart.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely

from calibration.camera import BRICK_MM, STUD_MM
from vision.scenery.ground import Ground
from vision.scenery.outlines import FIGURE_MOTLEY, PIXEL_MM, THINNEST, motley, unexplained
from vision.scenery.plan import Map, Plan, morphed, paint
from vision.scenery.shapes import Prism
from vision.scenery.silhouettes import Fits, fits_of
from vision.scenery.small_pieces import (
    IS_LONG,
    IS_WIDE,
    TALLEST_MM,
    Footprint,
    SmallPiece,
    SmallPieces,
    pieces_like,
)
from vision.scenery.space import Window

LEAST_MM2, MOST_MM2, LONGEST_MM = 40.0, 1200.0, 100.0  # of an outline that is tried
MARGIN_PX = 7  # round it, at half size
MOST_TOUCHED = 0.2  # of its rim: an outline beside a wall or a unit is likely to be part of that
RIM_WEIGHT = 0.3  # of an outline's outermost pixels, which are blur

# Log odds, from a fit to rendered pieces: for a stud's length of outline and of crease, and a stud's area.
OUTLINE_ODDS, LIGHT_EDGE_ODDS, TINT_EDGE_ODDS = -2.1, 2.9, 5.7
CREASE_ODDS, CREASE_EDGE_ODDS = -2.2, 6.5
AREA_ODDS, BARE_ODDS = 1.1, -2.6
ON_GRID_ODDS, BRICK_ODDS, LONG_ODDS = 4.8, -0.35, -2.3
CLOSE_CALL, SURE_CALL = 1.0, 4.0  # between a piece that stands and a plate
LEAST_LEADS = {1: CLOSE_CALL, 2: 0.0}  # by studs: the smallest pieces are most often flowers

LEAST_COVER = 0.75  # of the thing, by the silhouette
LEAST_CLEAN, FILL_WORTH = 0.7, 0.5  # its edges, and so much of how surely it holds no ground
CLEANER_BY_BRICK = 0.035  # more, since a tall piece that is not there would block sight
SPEAR_MM, LEAST_PILLAR_FILL = 5 * BRICK_MM, 0.5  # one that points at the lens lies within a pillar's outline
LEAST_LOOSE_FILL, PLAIN_EDGE = 0.65, 0.92  # off the grid, where some piece fits round any sword or figure
MOSAIC, PATTERNED = 0.55, 0.45  # in log colour: between its studs; and anywhere on its top, as pips or leaves
TOP_RIM_MM, STUD_PX = 2.2, (4, 4)
BUSH_MM2, BUSH_EDGE = 420.0, 1.0  # a smaller outline is no bush, nor is a sharper one
SQUARE, CUBE_MM = Footprint(2, 2), 2 * BRICK_MM  # the piece that a die fits


@dataclass(frozen=True)
class _Reading:
    """Of one outline."""

    best: SmallPiece
    stands: SmallPiece  # the best of those that do
    lies: SmallPiece
    lead: float  # of the one over the other, in log odds
    edge: float  # along the best's silhouette: up to 1 each for light and tint
    fill: float  # from -1, ground all over, to 1
    cover: float

    @property
    def is_clean(self) -> bool:
        least = LEAST_CLEAN + CLEANER_BY_BRICK * self.best.height_mm / BRICK_MM
        is_outgrown = self.best.height_mm >= TALLEST_MM  # something larger fits only the largest piece
        return self.cover > LEAST_COVER and self.edge + FILL_WORTH * self.fill > least and not is_outgrown


def find_small_things(ground: Ground, covered: Map) -> tuple[list[Prism], Map]:
    """And the pixels that they, small plates, dice and loose weapons explain. Maps are of half size."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(unexplained(ground, covered))
    prisms, explained = [], np.zeros_like(covered)
    for label, (x, y, wide, deep, area) in enumerate(stats.tolist()[1:], 1):
        if not LEAST_MM2 < area * PIXEL_MM**2 < MOST_MM2 or max(wide, deep) * PIXEL_MM > LONGEST_MM:
            continue
        rows, columns = (
            slice(max(at - MARGIN_PX, 0), at + size + MARGIN_PX) for at, size in ((y, deep), (x, wide))
        )
        own = labels[rows, columns] == label
        rim = morphed(own, cv2.MORPH_DILATE, THINNEST) & ~own
        if (
            covered[rows, columns][rim].mean() > MOST_TOUCHED
            or ground.on_board[rows, columns][own].mean() < 0.5
        ):
            continue
        if (found := _standing(ground, (rows, columns), own)) is not None:
            prisms += [Prism(piece.polygon(), piece.height_mm, guessed=True) for piece in found]
            explained[rows, columns] |= own
    return prisms, explained


def _standing(ground: Ground, window: Window, own: Map) -> list[SmallPiece] | None:
    """The piece that stands there; no piece if it is no scenery; None if it is no small piece."""
    corner = 2 * np.array([window[1].start, window[0].start])
    plan, _ = ground.plan.around(np.array([corner, corner + 2 * np.array(own.shape[::-1]) - 2]))
    bare, inner = ground.bare[window], morphed(own, cv2.MORPH_ERODE, THINNEST)
    area_mm2 = own.sum() * PIXEL_MM**2
    thing = np.clip(-bare, 0, 1) * np.where(inner, 1, RIM_WEIGHT * own)
    read = _read(plan, bare, thing, area_mm2)
    if not read or not read.is_clean:
        return None
    is_plain = read.edge > PLAIN_EDGE
    if read.best.footprint.is_wide and not (read.best.on_grid and is_plain):
        return None
    if not read.best.on_grid and read.fill < LEAST_LOOSE_FILL and read.best.footprint.is_long:
        return []  # a sword
    piece = read.stands
    if read.lead < SURE_CALL and piece.footprint.studs == read.lies.footprint.studs == SQUARE.studs:
        piece = replace(piece, height_mm=BRICK_MM)  # a plate fits nearly as well
    is_spear = piece.footprint.studs == 1 and piece.height_mm > SPEAR_MM and read.fill < LEAST_PILLAR_FILL
    if is_spear or _is_flat(plan, read) or _is_die(plan, piece, area_mm2):
        return []
    may_be_bush = piece.footprint.studs > 1 and piece.height_mm > BRICK_MM and area_mm2 > BUSH_MM2
    is_barrel = piece.footprint.is_round and read.edge > BUSH_EDGE  # whose hole is no pattern
    if may_be_bush and not is_barrel and _pattern(plan, piece) > PATTERNED:
        return None
    if piece.on_grid or is_plain:
        return [piece]
    is_motley = motley(ground.look[window][inner], bare[inner]) > FIGURE_MOTLEY
    return None if is_motley or read.fill < LEAST_LOOSE_FILL else [piece]


def _read(plan: Plan, bare: Map, thing: Map, area_mm2: float) -> _Reading | None:
    maps = cv2.resize(np.dstack([bare, thing]).astype(np.float32), None, fx=2, fy=2)
    pieces = pieces_like(plan, maps[..., 1], area_mm2)
    if not len(pieces):
        return None
    fits = fits_of(pieces.rims(), plan, maps)
    odds, is_flat = _odds(pieces, fits), pieces.heights_mm < BRICK_MM
    edges = (fits.light_edge_mm + fits.tint_edge_mm) / fits.outline_mm
    is_wide = IS_WIDE[pieces.kinds]
    best, wide = int(odds.argmax()), int(np.where(is_wide, odds, -np.inf).argmax())
    if pieces.heights_mm[best] > BRICK_MM and is_wide[wide] and edges[wide] > edges[best]:
        odds[~is_wide] = -np.inf  # a wide brick and its black shadow pass for a pillar, but less sharply
    standing, lying = np.where(is_flat, -np.inf, odds), np.where(is_flat, odds, -np.inf)
    best = int(odds.argmax())
    return _Reading(
        best=pieces[best],
        stands=pieces[int(standing.argmax())],
        lies=pieces[int(lying.argmax())],
        lead=standing.max() - lying.max(),
        edge=edges[best],
        fill=-fits.sums_mm2[0, best] / fits.area_mm2[best],
        cover=fits.sums_mm2[1, best] / (thing.sum() * PIXEL_MM**2),
    )


def _odds(pieces: SmallPieces, fits: Fits) -> Map:
    lengths = OUTLINE_ODDS * fits.outline_mm + CREASE_ODDS * fits.crease_mm
    lengths += LIGHT_EDGE_ODDS * fits.light_edge_mm + TINT_EDGE_ODDS * fits.tint_edge_mm
    lengths += CREASE_EDGE_ODDS * fits.crease_edge_mm
    areas = AREA_ODDS * fits.area_mm2 + BARE_ODDS * fits.sums_mm2[0]
    usual = ON_GRID_ODDS * pieces.on_grid + BRICK_ODDS * pieces.heights_mm / BRICK_MM
    odds: Map = lengths / STUD_MM + areas / STUD_MM**2 + usual + LONG_ODDS * IS_LONG[pieces.kinds]
    return odds


def _is_flat(plan: Plan, read: _Reading) -> bool:
    """Nearly under the lens nothing tells. A piece of four studs is then reported, and so asked about."""
    if read.lead < LEAST_LEADS.get(read.stands.footprint.studs, -CLOSE_CALL):
        return True
    if read.lead > SURE_CALL or read.lies.footprint.is_round or read.lies.footprint.is_wide:
        return False
    middles = plan.pixels(read.lies.placed(read.lies.footprint.stud_spots()), read.lies.height_mm)
    colours = [cv2.getRectSubPix(plan.colour, STUD_PX, middle).mean((0, 1)) for middle in middles.tolist()]
    return bool(np.ptp(colours, axis=0).max() > MOSAIC)


def _is_die(plan: Plan, piece: SmallPiece, area_mm2: float) -> bool:
    """One that was not read: a loose cube, or a loose square with pips."""
    if piece.on_grid or piece.footprint != SQUARE:
        return False
    may_be_cube = piece.height_mm <= CUBE_MM or area_mm2 < BUSH_MM2
    return piece.height_mm == CUBE_MM or (may_be_cube and _pattern(plan, piece) > PATTERNED)


def _pattern(plan: Plan, piece: SmallPiece) -> float:
    """The most that its top differs from its own usual colour."""
    top = plan.blank()
    paint(top, plan.pixels(shapely.get_coordinates(piece.polygon().buffer(-TOP_RIM_MM)), piece.height_mm))
    colours = cv2.blur(plan.colour, (3, 3))[top > 0]
    return float(abs(colours - np.median(colours, 0)).max()) if len(colours) else 0.0
