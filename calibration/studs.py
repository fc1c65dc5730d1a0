"""Calibration from a picture of baseplates."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import shapely

from calibration import advice, cells, debug, fit, sketches, stud_look
from calibration.baseplates import find_baseplates
from calibration.board import PLATE_STUDS
from calibration.camera import STUD_MM, Camera, Floats, Image
from calibration.ground import GroundMap
from calibration.lattice import BLOCK, NOISE_STUDS
from calibration.result import Calibration, CalibrationError
from calibration.sharpness import blur_mm
from calibration.trust import fit_handheld, fit_webcam

SHADING_MM = 0.5  # an allowance for the light's pull on all the studs at once, which no fit can show
ROUGH_HEIGHT_DOUBT = 0.1  # while studs are sought, a wrong height must not outweigh a clear perspective
WORST_MM = 2.0  # the third quartile of the fit's misses
HANDHELD_SLANT_DEG = 62.0  # a phone tilted 55° sees a board in the upper part of its picture at this slant
NARROW_VIEW_DEG, NARROW_SLANT_DEG = 12, 25  # so narrow a view shows no perspective to vouch for more slant
EDGE_SHARE = 0.002  # of the picture's long side: an outline this near to the edge runs out of it
SMALL_SIDE_PX = 1280  # in a smaller picture, a usual table's studs may not show at all
FRAME_STEP_PX, OUTLINE_MM = 20, 0.5  # a lens bends the picture's edge: how finely it is followed, and kept
LIGHT_SPOTS = 60  # along each side of the board, where its brightness is sampled
NO_STUDS = (
    "No baseplate's studs show in the picture: aim the camera down at the baseplates, near enough, in focus "
    "and in good light, or give a bare table's four corners and size."
)
NO_STUDS_HANDHELD = (
    "No baseplate's studs show in the photo, which may be blurred: hold the phone still, near enough and in "
    "good light, and aim it down at the baseplates."
)


@dataclass(frozen=True, eq=False)
class StudReading:
    """A calibration with what it rests on, all in its frame."""

    calibration: Calibration
    evidence: fit.Evidence
    ground: GroundMap  # whose studs count from the origin
    focal_doubt: float  # one standard error, as a share; 0 where a height fixed the lens


def calibrate_from_studs(
    image: Image, camera_height_mm: float | None, focal_hint_px: float | None = None
) -> Calibration:
    """With no height the picture is taken to be handheld, and the studs' perspective gives the lens."""
    return read_studs(image, camera_height_mm, focal_hint_px).calibration


def read_studs(image: Image, camera_height_mm: float | None, focal_hint_px: float | None) -> StudReading:
    size_px, handheld = (image.shape[1], image.shape[0]), camera_height_mm is None
    belief = fit.handheld(size_px, focal_hint_px)
    if camera_height_mm is not None:
        fit.check_height(camera_height_mm)
        belief = replace(belief, height_mm=camera_height_mm, height_doubt=ROUGH_HEIGHT_DOUBT)
    plates = find_baseplates(image, belief)
    if plates is None:
        small = f" At {size_px[0]} × {size_px[1]} they may be too small: use 1080p." * (
            max(size_px) < SMALL_SIDE_PX
        )
        raise CalibrationError((NO_STUDS_HANDHELD if handheld else NO_STUDS) + small)
    _refuse_tiny(plates.pitch_px, plates.size_px, handheld)
    origin = np.array(plates.board.bounds[:2])
    spots_mm = (plates.studs - origin) * STUD_MM
    evidence, with_strays = (
        stud_evidence(spots_mm[kept], plates.pixels[kept], plates.size_px, plates.pitch_px).resized(size_px)
        for kept in (plates.sound, np.ones_like(plates.sound))
    )
    if camera_height_mm is None:
        camera, focal_doubt = fit_handheld(evidence, focal_hint_px)
    else:
        camera, focal_doubt = fit_webcam(evidence, camera_height_mm), 0.0
    _refuse_askew(camera, evidence.points_mm.mean(0), evidence.miss_mm(camera), handheld)

    board = shapely.transform(plates.board, lambda studs: (studs - origin) * STUD_MM)
    outline = in_view(board, camera)
    size_mm = board.bounds[2:]
    stud_px = fit.stud_px_at(camera, np.array(size_mm) / 2)
    _refuse_tiny(stud_px, size_px, handheld)
    # A lattice that has slipped still fits the blocks where it happens to be in step, so all count.
    error_mm = float(np.hypot(with_strays.miss_mm(camera), SHADING_MM))
    studded_share = len(evidence.pixels) * (BLOCK * STUD_MM) ** 2 / outline.area
    notes = (
        *(() if camera_height_mm is None else advice.about_camera(camera, camera_height_mm)),
        *advice.about_lens(focal_doubt),
        *advice.about_scale(stud_px, size_px, handheld),
        *(advice.about_focus(blur_mm(image, camera, outline)) if handheld else ()),
        *advice.about_light(_colours_on(outline, camera, image)),
        *advice.about_board(_is_cut_off(outline, camera), studded_share, error_mm, handheld),
    )
    calibration = Calibration(camera, size_mm, corners_of(outline), True, stud_px, error_mm, notes, handheld)
    debug.show("camera", lambda: sketches.camera(image, calibration))
    return StudReading(
        calibration, evidence, replace(plates.ground, first=plates.ground.first - origin - 0.5), focal_doubt
    )


def stud_evidence(
    spots_mm: Floats, pixels: Floats, size_px: tuple[int, int], pitch_px: float
) -> fit.Evidence:
    """From where the tops of the studs at `spots_mm` show."""
    squares = np.unique(spots_mm // (PLATE_STUDS * STUD_MM), axis=0, return_inverse=True)[1].ravel()
    points = fit.on_level(spots_mm, stud_look.HEIGHT_MM)
    return fit.Evidence(size_px, points, pixels, NOISE_STUDS * pitch_px, squares)


def corners_of(outline: shapely.Polygon) -> tuple[tuple[float, float], ...]:
    return tuple((x, y) for x, y in shapely.orient_polygons(outline).exterior.coords[:-1])


def _refuse_tiny(stud_px: float, size_px: tuple[int, int], handheld: bool) -> None:
    if stud_px < advice.SMALLEST_PX:
        raise CalibrationError(*advice.about_scale(stud_px, size_px, handheld))


def _refuse_askew(camera: Camera, board_mm: Floats, miss_mm: float, handheld: bool) -> None:
    back = camera.position_mm - board_mm
    slant_deg = max(fit.tilt_deg(camera), np.degrees(np.arctan2(np.hypot(*back[:2]), back[2])))
    steepest_deg = HANDHELD_SLANT_DEG if handheld else advice.STEEPEST_DEG
    # Staggered rows, like a keyboard's, pass for a square grid seen at a slant through a telescope.
    if not miss_mm < WORST_MM or slant_deg > (
        steepest_deg if fit.view_deg(camera) > NARROW_VIEW_DEG else NARROW_SLANT_DEG
    ):
        cure = "hold the phone higher" if handheld else "hang the camera over the middle of the baseplates"
        raise CalibrationError(
            f"The studs are seen too much from the side, or don't form a flat square grid: "
            f"{cure}, looking down."
        )


def in_view(board: shapely.Polygon, camera: Camera) -> shapely.Polygon:
    """The part of the board that is in the picture."""
    rim = shapely.get_coordinates(board.segmentize(STUD_MM))
    pixels = camera.pixel_from_table(fit.on_level(rim, 0))
    frame = shapely.box(0, 0, camera.size_px[0] - 1, camera.size_px[1] - 1)
    if shapely.contains_xy(frame, *pixels.T).all():
        return board
    seen = shapely.Polygon(pixels).buffer(0).intersection(frame).segmentize(FRAME_STEP_PX)
    seen = shapely.transform(seen, camera.table_from_pixel).buffer(0.01).intersection(board)
    return shapely.Polygon(max(shapely.get_parts(seen), key=shapely.area).simplify(OUTLINE_MM).exterior)


def _is_cut_off(outline: shapely.Polygon, camera: Camera) -> bool:
    pixels = camera.pixel_from_table(fit.on_level(shapely.get_coordinates(outline), 0))
    margin = EDGE_SHARE * max(camera.size_px)
    return bool((pixels < margin).any() or (pixels > np.array(camera.size_px) - margin).any())


def _colours_on(outline: shapely.Polygon, camera: Camera, image: Image) -> Image:
    spots = cells.square_of(np.linspace(0, 1, LIGHT_SPOTS)).reshape(-1, 2) * outline.bounds[2:]
    pixels = camera.pixel_from_table(fit.on_level(spots[shapely.contains_xy(outline, *spots.T)], 0))
    columns, rows = np.clip(pixels, 0, np.array(camera.size_px) - 1).astype(int).T
    return np.asarray(image[rows, columns])
