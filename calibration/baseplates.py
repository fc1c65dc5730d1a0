"""Finding the baseplates in a picture, and measuring their studs."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import shapely
from scipy.spatial import KDTree

from calibration import cells, debug, fit, sketches, stud_look
from calibration.board import find_board
from calibration.camera import STUD_MM, Floats, Image
from calibration.cells import Mask
from calibration.ground import GroundMap, map_ground
from calibration.lattice import BLOCK, rough_camera
from calibration.levels import Level, fixes_a_plane, stacked
from calibration.search import WorkingCopy, find_levels

MOST_PIXELS = 3840 * 2160  # 4K: more costs time and memory, and shows the studs no better
LEAST_SIDE_STUDS, LEAST_STUDS = 8, 120  # a smaller field is a brick or a roof, and no board to play on
LEAST_SOUND = 1 / 3  # of the blocks: on a narrow board, half may straddle its edges
MARGIN_BLOCKS = 6  # mapped beyond the lattice's last blocks
PLATFORM_LIKENESS = 0.3  # a cell with less at a platform's height is not taken for its top


@dataclass(frozen=True, eq=False)
class Baseplates:
    """What was found, in a copy of the picture where studs are a handy size."""

    size_px: tuple[int, int]  # of that copy
    pitch_px: float
    ground: GroundMap
    board: shapely.Polygon  # in the lattice's studs
    studs: Floats  # (n, 2) the middles of the blocks that were measured
    pixels: Floats  # (n, 2) where their tops are, or would be if a platform's were on the ground
    sound: Mask  # (n,) those near enough to the lattice to fit a camera to


def find_baseplates(image: Image, belief: fit.Belief) -> Baseplates | None:
    """Those of the widest field of studs, which may be a platform on them."""
    small = cells.shrunk(image, np.sqrt(MOST_PIXELS / max(1, image[..., 0].size)))
    found = find_levels(small, belief.scaled(small.shape[1] / image.shape[1]))
    for number, (widest, copy) in enumerate(found):
        others = [level.resized(widest.lattice.size_px) for level, _ in found[number + 1 :]]
        if plates := _baseplates_under(stacked(widest, others, copy.belief), copy):
            return plates
    return None


def _baseplates_under(levels: list[Level], copy: WorkingCopy) -> Baseplates | None:
    """The first level is the ground."""
    lattice, studs = levels[0].lattice, np.vstack([level.studs for level in levels])
    lens_mm = rough_camera(lattice, studs, copy.belief)[0].position_mm
    maps = [_mapped(level, studs, lens_mm, copy) for level in levels]
    plan = _plan_of(levels, maps) if len(levels) > 1 else maps[0]
    board = find_board(plan)
    debug.show("board", lambda: sketches.board(plan, board))
    if board is None or board.area < LEAST_STUDS or min(np.ptp(board.exterior.xy, 1)) < LEAST_SIDE_STUDS:
        return None
    inside = shapely.contains_xy(board, *studs.T)
    sound = inside & np.concatenate([copy.sound(level) for level in levels])
    if sound.mean() < LEAST_SOUND or not fixes_a_plane(studs[sound]):
        return None
    # With the platforms' blocks too, the camera is held as firmly under them as elsewhere.
    pixels = lattice.unchecked(studs + np.vstack([level.offsets for level in levels]))
    measured = studs[inside], pixels[inside], sound[inside]
    return Baseplates(lattice.size_px, copy.pitch_px, maps[0], board, *measured)


def _mapped(level: Level, all_studs: Floats, lens_mm: Floats, copy: WorkingCopy) -> GroundMap:
    """What shows at this level's height, over all levels' blocks and a margin."""

    def on_the_floor(at: Floats) -> Floats:
        """A cell's floor lies nearer to the lens than its stud's top."""
        lean = (lens_mm[:2] / STUD_MM - at) * stud_look.HEIGHT_MM / abs(lens_mm[2])
        return level.lattice.pixel_from_stud(at + lean)

    first = all_studs.min(0) - (BLOCK - 1) / 2 - MARGIN_BLOCKS * BLOCK
    known = np.zeros((np.ptp(all_studs, axis=0) // BLOCK).astype(int)[::-1] + 1 + 2 * MARGIN_BLOCKS, bool)
    known[*((level.studs - first) // BLOCK).astype(int).T[::-1]] = True
    return map_ground(copy.relief, copy.picture, on_the_floor, first, known)


def _plan_of(levels: list[Level], maps: list[GroundMap]) -> GroundMap:
    """The ground, with each platform's top laid on its footprint."""
    plan = maps[0]
    # A platform leans over the board's edge, where its studs may happen to be in step with the ground's.
    spots = cells.square_of(*map(np.arange, plan.visible.shape[::-1])) + plan.first
    seen = levels[0].lattice.studs_at(np.vstack([level.pixels for level in levels]))
    apart, nearest = KDTree(seen).query(spots, p=np.inf, distance_upper_bound=BLOCK)
    shows = np.isinf(apart) | (nearest < len(levels[0].studs))
    plan = replace(plan, along_x=plan.along_x * shows, along_y=plan.along_y * shows)
    for top in maps[1:]:
        to_beat = np.maximum(np.minimum(plan.along_x, plan.along_y), PLATFORM_LIKENESS)
        is_top = np.minimum(top.along_x, top.along_y) > to_beat
        plan = replace(
            plan,
            along_x=np.where(is_top, top.along_x, plan.along_x),
            along_y=np.where(is_top, top.along_y, plan.along_y),
            colours=np.where(is_top[..., None], top.colours, plan.colours),
        )
    return plan
