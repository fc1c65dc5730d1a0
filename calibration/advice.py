"""What to tell the player about a picture that calibrates, but could be better."""

from __future__ import annotations

import numpy as np

from calibration import fit
from calibration.camera import Camera, Image
from calibration.result import CalibrationError

STEEP_DEG, STEEPEST_DEG = 35.0, 55.0  # of tilt: walls hide a lot; the studs hide one another
SMALL_PX, SMALLEST_PX = 8.5, 5.5  # between studs: a badge's tiles begin to blur; they cannot be read
USUAL_VIEW_DEG, WIDEST_VIEW_DEG = (45.0, 115.0), 157.0  # of webcams and phones, from corner to corner
VAGUE_FOCAL = 0.05  # a share, which moves a badge at the picture's edge by about 2 mm
WRONG_HEIGHT = 0.1  # a share, between the told height and the perspective's: more than a tape's slip
OFF_CENTRE = 0.04  # of the diagonal: no lens sits so far from its sensor's middle
FULL_HD_PX = 1920  # the long side of 1080p, which most webcams can give
DARK_LEVEL = 45  # of 255, in the board's brightest channel: below it, noise confuses colours
BLEACHED_LEVEL = 245  # of 255: with every channel so bright, no colour is left
MOST_BLEACHED = 0.04  # of the board: less is only glints and white bricks
LEAST_STUDDED = 0.4  # of the board: well under all of it, since scenery hides studs too
MOST_ERROR_MM = 1.15  # real baseplates give up to 1: more suggests loose plates, platforms or a stretch
LENS_ASSUMED = (
    "The photo looks straight down, so a usual phone's lens was assumed: take it from a little to one side, "
    "or give a webcam's height."
)
MOST_BLUR_MM = 1.7  # a standard deviation on the table: with more, the tiles of a badge run together
BLURRED = "The photo is blurred: hold the phone still, tap the board to focus, and take it again."
CROPPED = "The picture seems cropped or stretched, so tall things may be misplaced: use it as it was taken."
CUT_OFF = "The board runs out of the picture"
MEASURE = "measure straight down from the lens to the table, and check the unit"


def about_camera(camera: Camera, told_height_mm: float) -> tuple[str, ...]:
    """Raises where no lens could give this picture from that height."""
    view_deg, tilt_deg = fit.view_deg(camera), fit.tilt_deg(camera)
    height_mm, told = camera.position_mm[2], f"camera height of {told_height_mm:.0f} mm"
    if view_deg > WIDEST_VIEW_DEG:
        raise CalibrationError(f"No lens sees this many studs from a {told}: {MEASURE}.")
    notes = []
    if abs(np.log(height_mm / told_height_mm)) > WRONG_HEIGHT:
        notes.append(
            f"The perspective shows about {round(height_mm, -1):g} mm, not a {told}: {MEASURE}. "
            "If it is right, the picture may be stretched or cropped."
        )
    elif fit.off_centre(camera) > OFF_CENTRE:
        notes.append(CROPPED)
    elif not is_usual_lens(camera):
        notes.append(f"A {told} would mean an unusual {view_deg:.0f}° lens: {MEASURE}.")
    if tilt_deg > STEEP_DEG:
        notes.append(f"The camera is tilted {tilt_deg:.0f}°, so walls hide a lot: hang it over the middle.")
    return tuple(notes)


def is_usual_lens(camera: Camera) -> bool:
    return USUAL_VIEW_DEG[0] < fit.view_deg(camera) < USUAL_VIEW_DEG[1]


def about_lens(focal_doubt: float) -> tuple[str, ...]:
    """For a handheld photo, whose focal length is known to this share."""
    return (LENS_ASSUMED,) if focal_doubt > VAGUE_FOCAL else ()


def about_scale(stud_px: float, size_px: tuple[int, int], handheld: bool = False) -> tuple[str, ...]:
    if stud_px >= SMALL_PX:
        return ()
    finer = "1080p" if max(size_px) < FULL_HD_PX else "a higher resolution"
    cure = "go closer, or send the photo at full size" if handheld else f"lower the camera or use {finer}"
    return (f"The studs are {stud_px:.0f} px apart: {cure}.",)


def about_focus(blur_mm: float) -> tuple[str, ...]:
    return (BLURRED,) if blur_mm > MOST_BLUR_MM else ()


def about_light(board_colours: Image) -> tuple[str, ...]:
    """From (n, 3) pixels spread over the board."""
    if np.median(board_colours.max(1)) < DARK_LEVEL:
        return ("The table is dark, so colours may be misread: turn on more light.",)
    bleached = float((board_colours.min(1) >= BLEACHED_LEVEL).mean())
    if bleached > MOST_BLEACHED:
        return (f"Glare bleaches {bleached:.0%} of the board: move the lamp to one side, or soften it.",)
    return ()


def about_board(cut_off: bool, studded_share: float, error_mm: float, handheld: bool) -> tuple[str, ...]:
    notes = []
    if cut_off:
        cure = "step back" if handheld else "raise or turn the camera"
        notes.append(f"{CUT_OFF}: {cure} to play on all of it.")
    if studded_share < LEAST_STUDDED:
        notes.append(
            f"Studs show on only {studded_share:.0%} of the board: check the focus, or light it from a side."
        )
    if error_mm > MOST_ERROR_MM:
        notes.append(
            f"The studs are {error_mm:.1f} mm out of line: lay the baseplates flat and push them together, "
            "leave half of them free of platforms, and check that the picture is not stretched."
        )
    return tuple(notes)
