"""The dice in a picture, or in a part of one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from calibration import debug
from calibration.camera import Image
from calibration.result import Calibration
from vision.dice.faces import Fits, Outline, fit_outline, fit_pips, hopeful
from vision.dice.pips import Faces, Pips, faces_of, find_pips
from vision.overhead import Overhead, Region, ground_shown, overhead

DIE_MM = 16.0  # the usual side; 12 to 22 mm are read
TOP_MM = DIE_MM + 1.0  # most lie on studs
BESIDE_BOARD_MM = 60.0  # dice roll off the plates
PX_PER_MM = 1.5  # the smallest pip is three pixels wide
LEAST_STUD_PX = 6.0  # with less, a pip is under two pixels wide
SIDES_SHOW = 0.55  # the slant of a ray, as a tangent, from which a die's side can pass for a top
SWEEP_STEPS = 9  # from top to foot, each far shorter than a side


# By value. The fewer the pips, the more of the table looks like them by chance; and four studs are a four.
LIKENESS_TO_ASK = {1: 0.955, 2: 0.955, 3: 0.93, 4: 0.95, 5: 0.93, 6: 0.9}
LIKENESS_TO_BE_SURE = {1: 0.965, 2: 0.965, 3: 0.955, 4: 0.96, 5: 0.95, 6: 0.93}
LEAST_EDGE = {1: 0.14, 2: 0.05, 3: 0.05, 4: 0.05, 5: 0.03, 6: 0.03}  # the contrast of a face's outline
SMALL_PITCH_MM, PLAIN_EDGE = 3.3, 0.14  # a small face, or one of glints, must have a plain edge
ROW_PITCH_MM = 3.95  # one row of a six passes for a three with a smaller pitch than this
WIDEST_PIP = 0.6  # in pitches of radius; wider ones run together into stripes
LEAST_BOLDNESS = 0.2  # of pips against their face; the shading of most studs is fainter
LEAST_LEAD = 2.5  # over the next best value
FACE_REACH_MM = 10.3  # pips this near a face's middle are its own
STUD_PITCH_MM, STUD_BOLDNESS, STUD_EDGE = 4.1, 0.55, 0.1  # fainter pips in line with the studs, and no edge
GLINT_MM = 1.25  # in radius; a smaller light spot is a lamp's reflection
ONE_STAIN, ONE_PIP_SHARE = 0.055, 0.3  # a one is plain to its edge, and its pip is small beside that
IN_LINE_MM = 0.45  # a pitch this near the studs' may be theirs
UNSEEN_PIPS, UNSEEN_PIPS_IF_SURE = 2, 1  # of a face, which the first pass may have missed
PIP_MERIT, EDGE_MERIT = 0.02, 0.2  # added to a likeness: a part of a face can pass for a smaller value
OVERLAP_HALF_SIDES = 1.3  # faces with nearer middles are guesses at the same one
TOP_REACH_MM, TOP_PIPS_MM = 0.75 * DIE_MM, 0.42 * DIE_MM  # from where a side's top would be: a face, and pips


@dataclass(frozen=True)
class Die:
    value: int  # the best guess, if it is not `sure`
    x_mm: float
    y_mm: float
    sure: bool = True


@dataclass(frozen=True)
class _Face:
    die: Die
    merit: float
    outline: Outline
    strength: float

    @property
    def centre_mm(self) -> complex:
        return complex(self.die.x_mm, self.die.y_mm)


def find_dice(image: Image, calibration: Calibration, region_px: Region | None = None) -> tuple[Die, ...]:
    """The dice that lie on the board or beside it."""
    outline = np.array(calibration.outline_mm)
    low, high = outline.min(0) - BESIDE_BOARD_MM, outline.max(0) + BESIDE_BOARD_MM
    if region_px:
        shown = ground_shown(calibration.camera, region_px, TOP_MM)
        low, high = np.fmax(low, shown.min(0) - DIE_MM), np.fmin(high, shown.max(0) + DIE_MM)
    if (high <= low).any() or calibration.stud_px < LEAST_STUD_PX:
        return ()
    low = np.floor(low * PX_PER_MM) / PX_PER_MM  # on one grid, so that a die reads alike in every region
    tops = overhead(image, calibration.camera, (*low, *high), TOP_MM, PX_PER_MM)
    pips = find_pips(tops)
    lens_mm = calibration.camera.position_mm
    dice = tuple(_tops(list(_faces(tops, pips)), pips, complex(*lens_mm[:2]), lens_mm[2] - TOP_MM))
    debug.show("dice", lambda: _labelled(tops, dice))
    return dice


def _faces(tops: Overhead, pips: Pips) -> Iterator[_Face]:
    for lone, guesses in zip((False, True), faces_of(pips), strict=True):
        faces = hopeful(tops, guesses, lone) if len(guesses.centre_mm) else guesses
        if not len(faces.centre_mm):
            continue
        fits = fit_pips(tops, faces)
        alike = fits.likeness >= [LIKENESS_TO_ASK[value] for value in fits.value]
        for row in np.flatnonzero(alike & ((fits.value == 1) == lone) & (fits.boldness >= LEAST_BOLDNESS)):
            if face := _judged(tops, pips, faces, fits, int(row)):
                yield face


def _judged(tops: Overhead, pips: Pips, faces: Faces, fits: Fits, row: int) -> _Face | None:
    value, likeness, radius_mm = int(fits.value[row]), fits.likeness[row], fits.radius_mm[row]
    centre, step, strength = faces.centre_mm[row], faces.step_mm[row], faces.strength[row]
    spare_pips = pips.count_like(strength, centre, FACE_REACH_MM) - value
    part_of_a_face = value in (2, 3) and abs(step) < ROW_PITCH_MM and spare_pips > 0
    if spare_pips < -UNSEEN_PIPS or (value > 1 and radius_mm > WIDEST_PIP * abs(step)):
        return None
    outline = fit_outline(tops, centre, None if value == 1 else step, fits.body[row])
    glints = strength > 0 and radius_mm < GLINT_MM
    if outline.edge < (PLAIN_EDGE if glints or abs(step) < SMALL_PITCH_MM else LEAST_EDGE[value]):
        return None
    if value == 1 and (glints or not _is_a_one(outline, radius_mm)):
        return None
    if value == 4 and _is_four_studs(outline, step, fits.boldness[row]):
        return None
    clear = likeness >= LIKENESS_TO_BE_SURE[value] and fits.lead[row] >= LEAST_LEAD
    sure = bool(clear and spare_pips >= -UNSEEN_PIPS_IF_SURE and not part_of_a_face)
    merit = likeness + PIP_MERIT * value + EDGE_MERIT * outline.edge
    return _Face(Die(value, float(centre.real), float(centre.imag), sure), merit, outline, strength)


def _is_a_one(outline: Outline, radius_mm: float) -> bool:
    return radius_mm <= ONE_PIP_SHARE * outline.half_side_mm and outline.stain <= ONE_STAIN


def _is_four_studs(outline: Outline, step_mm: complex, boldness: float) -> bool:
    in_line = min(abs(step_mm - turn * STUD_PITCH_MM) for turn in (1, 1j, -1, -1j)) < IN_LINE_MM
    return in_line and boldness < STUD_BOLDNESS and outline.edge < STUD_EDGE


def _tops(faces: list[_Face], pips: Pips, below_lens: complex, lens_mm: float) -> Iterator[Die]:
    """Of overlapping faces the best, and of a die's faces the top, which is furthest from the lens."""
    kept: list[_Face] = []
    for face in sorted(faces, key=lambda face: -face.merit):
        if all(
            abs(face.centre_mm - other.centre_mm) > OVERLAP_HALF_SIDES * other.outline.half_side_mm
            for other in kept
        ):
            kept.append(face)
    for face in kept:
        slant = (face.centre_mm - below_lens) / lens_mm
        if any(_is_side_of(face, top, slant) for top in kept if top is not face):
            continue
        # With pips just beyond it, this may be the side of a die whose top could not be read.
        beyond = face.centre_mm + slant / (abs(slant) or 1) * DIE_MM
        owned = any(abs(other.centre_mm - beyond) < TOP_REACH_MM for other in kept)
        if abs(slant) < SIDES_SHOW or owned or not pips.count_like(face.strength, beyond, TOP_PIPS_MM):
            yield face.die


def _is_side_of(face: _Face, top: _Face, slant: complex) -> bool:
    """Whether it lies where the top's square is swept towards the lens, down to the table."""
    half_mm = top.outline.half_side_mm
    offsets = (
        face.centre_mm - top.centre_mm + slant * np.linspace(0, 2 * half_mm, SWEEP_STEPS)
    ) / top.outline.turn
    return bool(np.maximum(abs(offsets.real), abs(offsets.imag)).min() < half_mm)


def _labelled(tops: Overhead, dice: tuple[Die, ...]) -> Image:
    picture = np.ascontiguousarray(tops.image[::-1])
    for die in dice:
        at = (complex(die.x_mm + DIE_MM, die.y_mm) - tops.origin_mm) * tops.px_per_mm
        label = f"{die.value}{'' if die.sure else '?'}"
        cv2.putText(picture, label, (int(at.real), len(picture) - int(at.imag)), 0, 0.8, (255, 0, 255), 2)
    return picture
