"""Calibration from a picture of baseplates."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
import shapely

from calibration import cells, fit
from calibration.board import find_board
from calibration.camera import STUD_MM, Image
from calibration.lattice import grow
from calibration.result import Calibration, CalibrationError
from calibration.seeds import Seed, find_seeds
from calibration.stud_look import HEIGHT_MM, stud_tops


def calibrate_from_studs(image: Image, camera_height_mm: float) -> Calibration:
    fit.check_height(camera_height_mm)
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    seeds = find_seeds(grey)
    refusal = CalibrationError("No baseplate's studs show: aim at the baseplates, or give four corners.")
    if not seeds:
        raise refusal
    seed = seeds[0]
    scale = min(1, 15 / seed.pitch_px)
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    relief = cells.relief_of(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), seed.pitch_px * scale)
    grid = grow(relief, Seed(seed.at_px * scale, seed.steps_px * scale, seed.score))
    if grid is None or grid.studded.sum() < 10:
        raise refusal
    shifts, _ = stud_tops(grid.looks[grid.studded])
    phase = np.angle(np.exp(2j * np.pi * shifts).mean(0)) / (2 * np.pi)
    shifts = (shifts - phase + 0.5) % 1 - 0.5 + phase
    pixels = grid.lattice.unchecked(grid.centres[grid.studded] + shifts)
    lattice = grid.lattice
    terms = lattice.terms.copy()
    terms[4:6] += terms[:4].reshape(2, 2) @ phase
    terms[:8] /= 1 + terms[6:8] @ phase
    board = find_board(relief, small, replace(grid, lattice=replace(lattice, terms=terms)))
    if board is None:
        raise refusal
    board_mm = shapely.transform(board, lambda studs: (studs - board.bounds[:2]) * STUD_MM)
    spots = (grid.centres[grid.studded] - board.bounds[:2]) * STUD_MM
    points = np.column_stack([spots, np.full(len(spots), HEIGHT_MM)])
    camera = fit.fit_camera(lattice.size_px, points, pixels, seed.pitch_px * scale * 0.06, camera_height_mm)
    error = float(np.median(fit.misses_mm(camera, points, pixels)))
    camera = fit.resized(camera, (image.shape[1], image.shape[0]))
    size = board_mm.bounds[2:]
    outline = tuple((x, y) for x, y in board_mm.exterior.coords[:-1])
    return Calibration(camera, size, outline, True, fit.stud_px_at(camera, np.array(size) / 2), error)
