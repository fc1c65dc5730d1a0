"""Where a picture shows bare ground: a plate's colour, and its studs in their places. All else is a thing."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from shapely.geometry.base import BaseGeometry

from calibration.camera import STUD_MM
from vision.scenery import pattern
from vision.scenery.colours import compare, look_of
from vision.scenery.plan import BLACK_LEVEL, CELL_PX, Map, Plan, by_half_pixel, by_square, filled, halved
from vision.scenery.plates import bare_plates, plate_looks
from vision.scenery.surround import see_surround

SURE_MATCH = 0.5  # of a square with the stud pattern: bricks' faces and leaves stay under it
LAMPLIT_MATCH = 0.7  # a square that matches better is in no shadow
BLEACHED = np.log(245 + BLACK_LEVEL)  # glare this bright leaves nothing of the studs
# Log odds of ground, from a logistic fit to rendered tables:
MATCH_ODDS, EVEN_MATCH = 10.0, 0.25  # for each unit of match with the stud pattern, past this much
HEMMED_IN = 6.0  # between bricks little of the pattern shows, so the plate's tint counts so much more
HEMMED_IN_PX = 3.0  # at half size: so near to a thing, the match is spoilt by it
BARE_TABLE_ODDS = 2.5  # in place of studs
SURE_ODDS = 4.0  # `bare` is 1 from here on
BARE_TABLE_STUDS = 41  # its colour is judged over this width


@dataclass(frozen=True, eq=False)
class Ground:
    """Maps of a plan at half its size."""

    plan: Plan
    studded: bool  # False on a bare table
    bare: Map  # from 1, surely ground, through 0, unknown, to -1, surely a thing
    on_board: Map
    look: Map  # (rows, columns, 3) log brightness and two tints


def see_ground(plan: Plan, board: BaseGeometry, studded: bool = True) -> Ground:
    look, seen = look_of(halved(plan.colour)), plan.seen[::2, ::2]
    squares = plan.squares_in(board) & plan.seen[CELL_PX // 2 :: CELL_PX, CELL_PX // 2 :: CELL_PX]
    on_board = by_half_pixel(squares.view(np.uint8)) > 0
    bare = see_surround(look, seen & ~on_board)
    if squares.any():
        x, y, wide, deep = cv2.boundingRect(squares.view(np.uint8))
        in_squares, in_half, in_plan = (
            np.s_[y * size : (y + deep) * size, x * size : (x + wide) * size]
            for size in (1, CELL_PX // 2, CELL_PX)
        )
        if studded:
            column, row = np.round(plan.origin_mm / STUD_MM).astype(int).tolist()
            plates = _on_plates(
                plan.colour[in_plan], look[in_half], squares[in_squares], (row + y, column + x)
            )
        else:
            plates = _on_table(look[in_half], squares[in_squares])
        bare[in_half] = np.where(on_board[in_half], plates, bare[in_half])
    return Ground(plan, studded, bare * seen, on_board, look)


def _on_plates(colour: Map, look: Map, squares: Map, corner: tuple[int, int]) -> Map:
    light = pattern.brightness(colour)
    on_board = by_half_pixel(squares.view(np.uint8)).astype(np.float32)
    by_stud = _by_stud(look, squares)
    details = pattern.squares_of(pattern.relief(light))
    lit, matches = pattern.learn(details, squares, pattern.LIT_REACHES)
    plates = bare_plates(by_stud, squares & (matches > SURE_MATCH), squares & pattern.repeats(details))
    if not plates.any():
        return np.zeros(look.shape[:2], np.float32)
    usual = plate_looks(by_stud, plates, corner)
    flat = cv2.merge([pattern.without_studs(look[..., 0], plates), *cv2.split(look)[1:]])
    colours = compare(flat, usual.near, usual.plain)

    fits = cv2.resize((1 - colours.strange) * on_board, None, fx=2, fy=2)
    relief = pattern.relief(light, fits)
    in_shade = by_square(fits) ** 2 * _by_stud(colours.shade, squares) * (matches < LAMPLIT_MATCH)
    shaded, _ = pattern.learn(pattern.squares_of(relief), in_shade, pattern.SHADED_REACHES)
    studs = pattern.match(relief, fits, (pattern.bent(lit, details, plates), pattern.tiled(shaded)))
    bleached = cv2.erode((look[..., 0] > BLEACHED).view(np.uint8), np.ones((3, 3), np.uint8))
    beside_thing = np.minimum(2 * cv2.GaussianBlur(colours.strange, (0, 0), HEMMED_IN_PX), 1)
    odds = MATCH_ODDS * (studs - EVEN_MATCH) * (1 - colours.strange) * (1 - bleached)
    odds += colours.odds + HEMMED_IN * beside_thing * np.maximum(colours.odds, 0)
    bare: Map = np.clip(odds / SURE_ODDS, -1, 1)
    return bare


def _on_table(look: Map, squares: Map) -> Map:
    """With no studs, colour is all there is to go by."""
    by_stud = _by_stud(look, squares)
    levels = np.array([45, 100, 100], np.float32)  # to a unit, since large medians need bytes
    rounded = np.clip(filled(by_stud, squares) * levels + (0.5, 128.5, 128.5), 0, 255).astype(np.uint8)
    usual = (cv2.medianBlur(rounded, BARE_TABLE_STUDS) - np.array([0, 128, 128], np.float32)) / levels
    bare: Map = np.clip((BARE_TABLE_ODDS + compare(look, usual, usual).odds) / SURE_ODDS, -1, 1)
    return bare


def _by_stud(values: Map, squares: Map) -> Map:
    return cv2.resize(values, squares.shape[::-1], interpolation=cv2.INTER_AREA)
