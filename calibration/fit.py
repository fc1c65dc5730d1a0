"""The camera that shows known points at known pixels."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.camera import STUD_MM, Camera, Floats
from calibration.result import CalibrationError
from calibration.solve import solve

HEIGHT_MM = (100.0, 5000.0)  # a height outside these is in the wrong unit
LOOSENESS = 2.0  # how far a plate may be out of line, in standard errors of one point
SLACK_MM = 0.3  # fits whose misses differ by less are as good as each other
HANDHELD_SLACK_MM = 0.6  # the same for a photo, whose slant blurs the far studs
TAPE_DOUBT = 0.01  # of a height measured with a tape
WEBCAM_BEND_DOUBT, PHONE_BEND_DOUBT = 0.15, 0.03  # of the picture's radius; phones straighten their own
SHARED_MISS = 1.6  # in standard errors of one point: the light's pull on the points of one plate together
CENTRE_DOUBT = 0.002  # of the picture's diagonal: how far a lens sits from the sensor's middle
USUAL_PHONE_FOCAL = 0.75  # of the picture's long side: the 26 mm lens that most main cameras have
USUAL_PHONE_DOUBT = 0.15  # main cameras run from about 22 to 30 mm
SAME_LENS_DOUBT = 0.004  # focusing changes one phone's focal length by this much
EXIF_DOUBT = 0.04  # it is rounded to whole millimetres, and ignores focus
LIKELY_HINT = (1 / 3, 8)  # times the usual focal length: phones' widest and longest lenses lie within it
MISS_PERCENT = 75  # the percentile that a fit is judged by, since some blocks are the tops of bricks
FINE_BEND_SHARE = 0.5  # of the bend's doubt, for its second term, which real lenses have less of
STRETCHES = 13  # tried across a stretch's doubt, so that the fit starts near the right one
FOCALS = np.geomspace(0.03, 30, 120)  # of the diagonal, 6% apart; beyond real lenses, to expose a wrong unit
STRAY_MISS = 4.0  # standard errors, at which a point counts half towards its plate's slide
TERM_SIZE = 0.1  # in radians, or as a share of the distance: how far a fit may be from its start
POSE_ROUNDS = 15  # a pose starts near, so it needs half the rounds of a whole camera


def check_height(camera_height_mm: float) -> None:
    if not HEIGHT_MM[0] <= camera_height_mm <= HEIGHT_MM[1]:
        raise CalibrationError(
            f"A camera height of {camera_height_mm:g} mm cannot be right: measure from the lens down to "
            "the studs or the table (10 cm to 5 m), and check the unit."
        )


@dataclass(frozen=True, eq=False)
class Evidence:
    """Points on one level, and where a picture shows them."""

    size_px: tuple[int, int]
    points_mm: Floats  # (n, 3)
    pixels: Floats  # (n, 2)
    noise_px: float
    plates: NDArray[np.intp] | None = None  # (n,) points with one number may be out of line together

    def miss_mm(self, camera: Camera) -> float:
        """The third quartile of the camera's misses."""
        return float(np.percentile(misses_mm(camera, self.points_mm, self.pixels), MISS_PERCENT))

    def moved(self, quarters: int, shift_mm: tuple[float, float]) -> Evidence:
        """In a frame where each spot is turned anticlockwise about the origin, then shifted."""
        spots = self.points_mm[:, :2] @ (1, 1j) * 1j**quarters + complex(*shift_mm)
        return replace(self, points_mm=np.column_stack([spots.real, spots.imag, self.points_mm[:, 2]]))

    def unstretched(self, stretch: float) -> Evidence:
        """As if the picture were narrower, by this logarithm."""
        centre = (np.array(self.size_px) - 1) / 2
        return replace(self, pixels=(self.pixels - centre) * (np.exp(-stretch), 1) + centre)

    def resized(self, size_px: tuple[int, int]) -> Evidence:
        scales = np.array(size_px) / self.size_px
        pixels = (self.pixels + 0.5) * scales - 0.5
        return replace(self, size_px=size_px, pixels=pixels, noise_px=self.noise_px * scales.mean())


@dataclass(frozen=True)
class Belief:
    """What is known of a camera besides its picture. Each doubt is a share, as one standard error."""

    height_mm: float = 1.0
    height_doubt: float = np.inf
    focal_px: float = 1.0
    focal_doubt: float = np.inf
    centre_doubt: float = CENTRE_DOUBT
    distortion: tuple[float, float] = (0.0, 0.0)
    bend_doubt: float = WEBCAM_BEND_DOUBT  # how far the lens may move the picture's corner from there

    def misses(self, height_mm: ArrayLike, focal_px: ArrayLike) -> Floats:
        height = np.log(np.abs(height_mm) / self.height_mm) / self.height_doubt
        return np.array([height, np.log(np.divide(focal_px, self.focal_px)) / self.focal_doubt])

    def scaled(self, scale: float) -> Belief:
        """For the picture at another size."""
        return replace(self, focal_px=self.focal_px * scale)


def handheld(size_px: tuple[int, int], focal_hint_px: float | None) -> Belief:
    usual_px = USUAL_PHONE_FOCAL * max(size_px)
    if focal_hint_px and LIKELY_HINT[0] < focal_hint_px / usual_px < LIKELY_HINT[1]:
        return Belief(focal_px=focal_hint_px, focal_doubt=EXIF_DOUBT, bend_doubt=PHONE_BEND_DOUBT)
    return Belief(focal_px=usual_px, focal_doubt=USUAL_PHONE_DOUBT, bend_doubt=PHONE_BEND_DOUBT)


def fit_camera(evidence: Evidence, belief: Belief) -> Camera:
    """Seen from straight above, only the belief fixes the focal length."""
    return fit_stretched(evidence, belief, stretch_doubt=0.0)[0]


def fit_stretched(evidence: Evidence, belief: Belief, stretch_doubt: float) -> tuple[Camera, float]:
    """The camera that fits `evidence.unstretched(stretch)`, and that stretch."""
    size_px, points_mm = evidence.size_px, evidence.points_mm
    tried = np.linspace(-stretch_doubt, stretch_doubt, STRETCHES if stretch_doubt else 1)
    starts = [rough_camera(size_px, points_mm, evidence.unstretched(by).pixels, belief)[0] for by in tried]
    best = np.argmin(
        [evidence.unstretched(by).miss_mm(camera) for by, camera in zip(tried, starts, strict=True)]
    )
    start = starts[best]
    lens_doubts = np.array(
        [belief.bend_doubt, belief.bend_doubt * FINE_BEND_SHARE, *[belief.centre_doubt] * 2, 1]
    )
    diagonal = float(np.hypot(*size_px))
    target = points_mm.mean(0)
    seen_at = start.camera_from_table @ (target - start.position_mm)

    def camera_of(terms: Floats) -> Camera:
        # Turn (3), shift (3), zoom, bend (2), centre (2), stretch.
        # The terms are chosen to be nearly independent: zooming backs away, and turning orbits the table.
        zoom = np.exp(terms[6])
        rotation = cv2.Rodrigues(terms[:3])[0] @ start.camera_from_table
        ahead = (seen_at + terms[3:6] * seen_at[2]) * (1, 1, zoom)
        focal = start.focal_px * zoom
        corner = (2 * focal / diagonal) ** 2  # the bend's terms are for the picture's corner
        x, y = start.centre_px + terms[9:11] * diagonal
        bend = (belief.distortion[0] + terms[7] * corner, belief.distortion[1] + terms[8] * corner**2)
        return Camera(size_px, focal, (x, y), bend, rotation, target - rotation.T @ ahead)

    def misses(terms: Floats) -> Floats:
        pixels = evidence.unstretched(terms[11] * stretch_doubt).pixels if stretch_doubt else evidence.pixels
        apart = (camera_of(terms).pixel_from_table(points_mm) - pixels) / evidence.noise_px
        return apart if evidence.plates is None else _loosened(apart, evidence.plates)

    def doubts(terms: Floats) -> Floats:
        camera = camera_of(terms)
        return np.append(belief.misses(camera.position_mm[2], camera.focal_px), terms[7:] / lens_doubts)

    first = np.append(np.zeros(11), tried[best] / (stretch_doubt or 1))
    terms = solve(misses, doubts, first, np.full(len(first), TERM_SIZE))
    return camera_of(terms), float(terms[11] * stretch_doubt)


def focal_doubt(evidence: Evidence, camera: Camera) -> float:
    """How well the picture's perspective alone fixes the focal length: one standard error, as a share."""
    rotation = camera.camera_from_table
    matrix = np.diag([camera.focal_px, camera.focal_px, 1.0])
    turn, shift = cv2.Rodrigues(rotation)[0], -rotation @ camera.position_mm
    slopes = cv2.projectPoints(evidence.points_mm, turn, shift, matrix, np.zeros(4))[1]
    zoom, centre = slopes[:, 6:8].sum(1) * camera.focal_px, slopes[:, 8:10] * np.hypot(*camera.size_px)
    slopes = np.column_stack([zoom, centre * CENTRE_DOUBT, slopes[:, :6]]) / evidence.noise_px
    if evidence.plates is not None:
        slopes /= SHARED_MISS * np.sqrt(np.bincount(evidence.plates)[evidence.plates]).repeat(2)[:, None]
    information = slopes.T @ slopes + np.diag([1, 1, 1, 0, 0, 0, 0, 0, 0])
    return float(np.sqrt(abs(np.linalg.inv(information)[0, 0])))


def _loosened(misses: Floats, plates: NDArray[np.intp]) -> Floats:
    """Most of what a plate's points miss by together is forgiven, or a loose plate would look like tilt."""
    weights = 1 / (1 + (misses**2).sum(1) / STRAY_MISS**2)
    totals = np.column_stack([np.bincount(plates, weights * part) for part in misses.T])
    counts = np.bincount(plates, weights)[:, None] + 1e-9
    forgiven = 1 - 1 / np.sqrt(1 + counts * LOOSENESS**2)
    return np.asarray(misses - (forgiven * totals / counts)[plates])


def rough_camera(
    size_px: tuple[int, int], points_mm: Floats, pixels: Floats, belief: Belief
) -> tuple[Camera, float]:
    """The best of a range of focal lengths, each posed from the homography, and what speaks against it."""
    centre = (np.array(size_px) - 1) / 2
    target = points_mm.mean(0)
    homography = cv2.findHomography((points_mm - target)[:, :2], pixels - centre)[0]
    focals = np.hypot(*size_px) * FOCALS
    seen = homography / np.column_stack([focals, focals, np.ones_like(focals)])[..., None]
    left, scales, right = np.linalg.svd(seen[..., :2], full_matrices=False)
    axes = left @ right
    rotations = np.dstack([axes, np.cross(axes[..., 0], axes[..., 1])])
    positions = target - np.einsum("nij,ni->nj", rotations, seen[..., 2]) / scales.mean(1, keepdims=True)
    doubts = TAPE_DOUBT * np.abs(belief.misses(positions[:, 2], focals)).sum(0)
    doubts += np.log(scales[:, 0] / scales[:, 1])
    best = doubts.argmin()
    camera = Camera(size_px, focals[best], (centre[0], centre[1]), (0, 0), rotations[best], positions[best])
    return camera, float(doubts[best])


def misses_mm(camera: Camera, points_mm: Floats, pixels: Floats) -> Floats:
    spots = camera.table_from_pixel(pixels, points_mm[:, 2])
    return np.asarray(np.linalg.norm(spots - points_mm[:, :2], axis=1))


def tilt_deg(camera: Camera) -> float:
    return float(np.degrees(np.arccos(np.clip(-camera.camera_from_table[2, 2], -1, 1))))


def view_deg(camera: Camera) -> float:
    """From corner to corner."""
    return float(2 * np.degrees(np.arctan(np.hypot(*camera.size_px) / 2 / camera.focal_px)))


def off_centre(camera: Camera) -> float:
    """How far the lens's axis is from the picture's middle, as a share of the diagonal."""
    size_px = np.array(camera.size_px)
    return float(np.linalg.norm(camera.centre_px - size_px / 2) / np.linalg.norm(size_px))


def stud_px_at(camera: Camera, spot_mm: Floats) -> float:
    """The side of a square with the area that one stud's cell has in the picture."""
    return float(np.sqrt(abs(np.linalg.det(steps_px_at(camera, spot_mm)))))


def steps_px_at(camera: Camera, spot_mm: Floats) -> Floats:
    """(2, 2): its columns lead to the next stud along x, and along y."""
    half = STUD_MM / 2
    around = np.array([(half, 0, 0), (0, half, 0), (-half, 0, 0), (0, -half, 0)]) + np.append(spot_mm, 0)
    pixels = camera.pixel_from_table(around)
    return np.asarray((pixels[:2] - pixels[2:]).T)


def resized(camera: Camera, size_px: tuple[int, int]) -> Camera:
    """The same camera, for its picture scaled to another size."""
    scales = np.array(size_px) / camera.size_px
    x, y = (np.array(camera.centre_px) + 0.5) * scales - 0.5
    return replace(camera, size_px=size_px, focal_px=camera.focal_px * scales.mean(), centre_px=(x, y))


def fit_pose(start: Camera, misses: Callable[[Camera], Floats]) -> Camera:
    """The same lens, moved so that `misses`, in standard errors, are small."""
    target = np.append(start.table_from_pixel(start.centre_px), 0)
    seen_at = start.camera_from_table @ (target - start.position_mm)

    def camera_of(terms: Floats) -> Camera:
        rotation = cv2.Rodrigues(terms[:3])[0] @ start.camera_from_table
        ahead = seen_at + terms[3:] * seen_at[2]
        return replace(start, camera_from_table=rotation, position_mm=target - rotation.T @ ahead)

    terms = solve(
        lambda terms: misses(camera_of(terms)),
        lambda terms: terms / TERM_SIZE,
        np.zeros(6),
        np.ones(6),
        POSE_ROUNDS,
    )
    return camera_of(terms)


def on_level(spots_mm: Floats, z_mm: float) -> Floats:
    return np.concatenate([spots_mm, np.full_like(spots_mm[..., :1], z_mm)], -1)
