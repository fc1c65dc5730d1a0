"""Fits a badge's four seams and its outline to each candidate, and samples its tiles.

Samples have the colour channel first and the candidate last, where NumPy works fastest.
"""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import PLATE_MM, STUD_MM, Camera, Floats, Image
from calibration.result import Calibration
from vision.badges.search import PLANE_MM, Crop, crop_around, find_corners, px_per_mm
from vision.overhead import Region, ground_shown, pixels_of

# Points on the badge are complex numbers, in mm from its centre: real is forward, imaginary is left.
# Tile 0 is the front left and the rest follow clockwise; seam k has tile k on its left.
QUARTERS = np.array([1, -1j, -1, 1j])
ALONG_MM = np.array([2.0, 3.2, 4.4, 5.6, 6.8], np.float32)  # where each seam is sampled
ACROSS_MM = np.arange(-2.5, 2.6, 0.5)  # as far as the search may be out
SEAMS = QUARTERS[:, None, None] * (ALONG_MM[:, None] + 1j * ACROSS_MM)
SEAM_BLUR_MM = 1.0  # beyond this, each side of a seam has its own colour
SEAM_SIDES = np.tile([ACROSS_MM > SEAM_BLUR_MM, ACROSS_MM < -SEAM_BLUR_MM], len(ALONG_MM)).astype(np.float32)
ALONG_POWERS = ALONG_MM ** np.arange(3, dtype=np.float32)[:, None]
DAMPING = 1e-3  # so that a candidate with no seams stays put
SETTLING_STEPS = 3  # the search may be a cell and 11° out
REWEIGHINGS = 3  # of a fit, each of which discounts what the last left astray
INSIDE_MM = np.linspace(1.8, 6.2, 4)  # each tile, clear of its blurred edges
TILES = QUARTERS[:, None] * (INSIDE_MM[:, None] + 1j * INSIDE_MM).ravel()
OUTWARD_MM = np.arange(5.0, 13.1, 0.5, dtype=np.float32)  # the outline, which lies at 8
RIM_INSIDE_AND_OUTSIDE = (3, 9)  # of those: 1.5 mm to each side of it, beyond its blur
SIDEWAYS_MM = np.array([1.8, 3.2, 4.6, 6.0])  # clear of the seam and the corner
_RIM = OUTWARD_MM[:, None] + 1j * SIDEWAYS_MM
RIMS = QUARTERS[:, None, None, None] * np.stack([_RIM, 1j * _RIM.conj()])  # tile, side, outward, sideways
NEIGHBOURS = TILES[:, None] + QUARTERS[:, None, None] * STUD_MM * np.array([[1j], [1 + 1j], [1]])  # clockwise
UPPER_PLANE_MM = 170.0  # badges on towers look too large for the badge plane, or lean too far off the board
# Only so many of the strongest candidates are measured, which bounds the time. Few units stand on towers.
MM2_PER_CANDIDATE, MM2_PER_UPPER_CANDIDATE = 1800.0, 5400.0
MARGIN_MM = 48.0  # a badge on a wall at the board's edge appears this far outside it
MOST_MARGIN_MM = 80.0  # up to here, a wider search for leaning badges is quicker than one of the upper plane
LEAST_UPPER_SIZE = 0.9  # smaller ones are left to the badge plane
HOPELESS_SEAM, HOPELESS_MOTTLE, HOPELESS_CROOKEDNESS_MM = 0.1, 0.5, 1.3  # no settling will mend these
LARGEST_SIZE = 1.2  # that can be measured
SHADE_DISCOUNT = 0.25  # a third would leave only hue; shadows change shade more than plastics do
EDGE_POWER = 1.4  # lenses blur light (power 2) and scalers blur levels (1): between them, edges stay put
LEAST_STEP = 0.01  # of contrast, so that an unseen outline has a large error and not an endless one
RIM_NORMALS = QUARTERS[:, None] * np.array([1, 1j])
MOTTLE_MM = 1.5  # the crookedness that a mottle of 1 counts for
LEAST_UPPER_LENS_MM = 1.5 * UPPER_PLANE_MM  # under a lower lens, that plane is too near to search
DARK_LEVELS, DARK_LIGHT = 30, 30_000  # added to a brightness, and to squared ones, since black is noisy
OUTLIER_MM = 0.4  # a seam's point that strays this far counts half
CLEAR_SEAM_SHARE, LOST_SEAM_MM = 0.15, 1.5  # a point with less of its seam's rise counts as so far astray
PATCH_CONTRAST, PATCH_SPREADS = 0.15, 2.5  # two plain squares differ by more than what varies within them
RIM_REACH_MM = 2.6  # beyond a tile's side; what lies further out does not adjoin it
OUTLINE_REACH_MM = 2.2  # from where the outline should be; steps further off are something else's
# An outline's error: at best, more over its contrast, and a share of the tile's side that shows.
RIM_ERROR_MM, FAINT_RIM_ERROR_MM, SIDE_ERROR_SHARE = 0.12, 0.04, 0.8


@dataclass(frozen=True)
class Shapes:
    """Badge-like things, as arrays with one row each. Lengths are on the badge plane."""

    spot_mm: Floats  # (n, 2)
    angle: Floats  # (n,) radians: the heading, if tile 0 is the front left
    colours: Floats  # (n, 4, 3) BGR
    crookedness_mm: Floats  # (n,) how far the seams stray from a cross
    faintest_seam: Floats  # (n,) contrast
    mottle: Floats  # (n,) change within tiles over change between them
    rim_contrast: Floats  # (n, 4, 2) between each tile and what lies beyond its two outer sides
    apartness: Floats  # (n, 4) each tile's median contrast with the three squares beyond it
    patchwork: Floats  # (n,) how many of the 12 squares around it are plain, and unlike the next
    size: Floats  # (n,) 1 for a badge on the badge plane; more when nearer the lens
    size_error: Floats  # (n,)

    def __len__(self) -> int:
        return len(self.angle)

    def __add__(self, other: Self) -> Self:
        names = [field.name for field in fields(self)]
        return replace(
            self, **{name: np.concatenate([getattr(self, name), getattr(other, name)]) for name in names}
        )

    def only(self, rows: NDArray[Any]) -> Self:
        return replace(self, **{field.name: getattr(self, field.name)[rows] for field in fields(self)})


NO_SHAPES = Shapes(*(np.empty((0, *row)) for row in [(2,), (), (4, 3), (), (), (), (4, 2), (4,), (), (), ()]))


def shapes_in(image: Image, calibration: Calibration, region: Region, high_region: Region | None) -> Shapes:
    """Whatever may be a badge centred in the region. Within `high_region`, it may be on a tower."""
    crop = crop_around(image, region, px_per_mm(calibration))
    *below_lens, lens_mm = calibration.camera.position_mm
    if high_region is None or lens_mm < LEAST_UPPER_LENS_MM:
        return _on_plane(crop, calibration, region, MM2_PER_CANDIDATE)
    swell = (lens_mm - PLANE_MM) / (lens_mm - UPPER_PLANE_MM)
    shown, outline = ground_shown(calibration.camera, high_region, PLANE_MM), np.array(calibration.outline_mm)
    overhang_mm = max((outline.min(0) - shown).max(), (shown - outline.max(0)).max())
    if overhang_mm < MOST_MARGIN_MM and swell <= LARGEST_SIZE:
        return _on_plane(crop, calibration, region, MM2_PER_CANDIDATE, max(MARGIN_MM, overhang_mm))
    shapes = _on_plane(crop, calibration, region, MM2_PER_CANDIDATE)
    # To lower the camera is to raise the plane.
    position_mm = np.array([*below_lens, lens_mm + PLANE_MM - UPPER_PLANE_MM])
    lowered = replace(calibration.camera, position_mm=position_mm)
    stud_px = calibration.stud_px * lens_mm / position_mm[2]
    raised = replace(calibration, camera=lowered, stud_px=stud_px)
    upper = _on_plane(crop, raised, high_region, MM2_PER_UPPER_CANDIDATE)
    upper = upper.only(upper.size > LEAST_UPPER_SIZE)
    spot_mm = below_lens + (upper.spot_mm - below_lens) * swell
    return shapes + replace(upper, spot_mm=spot_mm, size=upper.size * swell)


def _on_plane(
    crop: Crop, calibration: Calibration, region: Region, mm2_each: float, margin_mm: float = MARGIN_MM
) -> Shapes:
    shapes = measure(crop, calibration.camera, *find_corners(crop, calibration, region, mm2_each, margin_mm))
    pixels = calibration.camera.pixel_from_table(
        np.column_stack([shapes.spot_mm, np.full(len(shapes), PLANE_MM)])
    )
    return shapes.only(np.flatnonzero(((pixels >= region[:2]) & (pixels < region[2:])).all(-1)))


def measure(crop: Crop, camera: Camera, spot_mm: Floats, angle: Floats) -> Shapes:
    """Settle each candidate on its seams, dropping the hopeless on the way."""
    if not len(angle):
        return NO_SHAPES
    sampler = _Sampler.around(crop, camera, spot_mm @ (1, 1j), angle)
    crookedness_mm = np.zeros(len(angle))
    for _ in range(SETTLING_STEPS):
        _, seams, mottle = _tiles(sampler)
        hopeful = (seams.min(0) > HOPELESS_SEAM) & (mottle < HOPELESS_MOTTLE)
        hopeful &= crookedness_mm + MOTTLE_MM * mottle < HOPELESS_CROOKEDNESS_MM
        if not hopeful.any():
            return NO_SHAPES
        sampler, crookedness_mm = _settle(sampler.only(hopeful))
    colours, seams, mottle = _tiles(sampler)
    rims = sampler.at(RIMS).mean(-2)
    overhang_mm = _overhang(camera, sampler)
    return Shapes(
        np.column_stack([sampler.spot.real, sampler.spot.imag]),
        np.angle(sampler.forward),
        np.ascontiguousarray(colours.T),
        crookedness_mm,
        seams.min(0),
        mottle,
        np.moveaxis(_rim_contrast(rims, colours, overhang_mm), -1, 0),
        *_surroundings(sampler, colours),
        *_size(rims, overhang_mm),
    )


def contrast(first: Image, second: Image) -> Floats:
    """How unlike two (3, ...) colours are, with hue counting for more than shade."""
    change = first - second
    squared = np.einsum("c...,c...->...", change, change) - SHADE_DISCOUNT * change.sum(0) ** 2
    unlike: Floats = np.sqrt(squared) / ((first.sum(0) + second.sum(0)) / 6 + DARK_LEVELS)
    return unlike


@dataclass(frozen=True)
class _Sampler:
    """Looks at the picture in each candidate's own frame. Spots, directions and pixels are complex."""

    crop: Crop
    spot: NDArray[Any]  # (n,) mm
    forward: NDArray[Any]  # (n,) of length 1
    pixels: NDArray[Any]  # (3, n): the centre's pixel, and the steps for 1 mm forward and left

    @classmethod
    def around(cls, crop: Crop, camera: Camera, spot: NDArray[Any], angle: Floats) -> Self:
        forward = np.exp(1j * angle)
        pixels = crop.local(pixels_of(camera, spot + forward * np.array([[0], [1], [1j]]), PLANE_MM))
        pixels[1:] -= pixels[0]
        return cls(crop, spot, forward, pixels)

    def moved(self, ahead_mm: Floats, left_mm: Floats, turn: Floats) -> _Sampler:
        """Each frame shifted along its own axes, then turned."""
        (centre, ahead, left), cos, sin = self.pixels, np.cos(turn), np.sin(turn)
        pixels = [
            centre + ahead_mm * ahead + left_mm * left,
            cos * ahead + sin * left,
            cos * left - sin * ahead,
        ]
        spot = self.spot + (ahead_mm + 1j * left_mm) * self.forward
        return _Sampler(self.crop, spot, self.forward * (cos + 1j * sin), np.array(pixels))

    def only(self, kept: NDArray[Any]) -> _Sampler:
        return _Sampler(self.crop, self.spot[kept], self.forward[kept], self.pixels[:, kept])

    def at(self, points: NDArray[Any]) -> Image:
        """(3, *points.shape, n) colours."""
        return self.crop.planes_at(points, self.pixels)


def _settle(sampler: _Sampler) -> tuple[_Sampler, Floats]:
    """One step towards the seams: the new frames, and how crooked the seams are."""
    light = sampler.at(SEAMS.reshape(4, -1)) ** 2  # lenses blur light, not its square root
    sides = SEAM_SIDES @ light
    left, right = sides[:, :, 0], sides[:, :, 1]
    profile = np.einsum("cspn,csn->spn", light, (left - right) / (left + right + DARK_LIGHT))
    rise = np.maximum(np.diff(profile.reshape(*SEAMS.shape, -1), axis=2), 0)
    rise /= rise.max((1, 2), keepdims=True) + 1e-6
    sharp = (rise * rise) ** 2 + 1e-9
    stray_mm, clearness = _between(ACROSS_MM) @ sharp / sharp.sum(2), rise.max(2)
    weights = clearness
    for _ in range(REWEIGHINGS):
        ahead_mm, left_mm, turn = _step(stray_mm, weights)
        shift_mm = np.array([left_mm, ahead_mm, -left_mm, -ahead_mm])
        left_over_mm = stray_mm - shift_mm[:, None] - ALONG_MM[:, None] * turn
        weights = clearness / (1 + (left_over_mm / OUTLIER_MM) ** 2)
    astray_mm = np.minimum(abs(left_over_mm), LOST_SEAM_MM)
    crookedness_mm = np.where(clearness > CLEAR_SEAM_SHARE, astray_mm, LOST_SEAM_MM).mean((0, 1))
    return sampler.moved(ahead_mm, left_mm, turn), crookedness_mm


def _step(stray_mm: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """The shift forward, the shift left and the turn that best explain the (4, along, n) strays.

    These are least squares, solved by hand: each shift moves only the two seams that lie across it.
    """
    (weight, lever, inertia), (pull, torque, _) = (
        (ALONG_POWERS @ each).swapaxes(0, 1) for each in (weights, weights * stray_mm)
    )
    weight, lever, pull = weight[:2] + weight[2:] + DAMPING, lever[:2] - lever[2:], pull[:2] - pull[2:]
    stiffness = inertia.sum(0) + DAMPING - (lever * lever / weight).sum(0)
    turn = (torque.sum(0) - (lever * pull / weight).sum(0)) / stiffness
    left_mm, ahead_mm = (pull - lever * turn) / weight
    return ahead_mm, left_mm, turn


def _tiles(sampler: _Sampler) -> tuple[Floats, Floats, Floats]:
    """The (3, 4, n) colours, the (4, n) seams' contrasts, and the (n,) mottle."""
    colours, spread = _squares(sampler.at(TILES))
    seams = contrast(colours, colours[:, [1, 2, 3, 0]])
    return colours, seams, (2 * spread / (seams + seams[[3, 0, 1, 2]] + 1e-3)).mean(0)


def _surroundings(sampler: _Sampler, colours: Floats) -> tuple[Floats, Floats]:
    """The (n, 4) apartness and the (n,) patchwork."""
    ring, spread = _squares(sampler.at(NEIGHBOURS.reshape(12, -1)))
    apartness = np.sort(contrast(ring.reshape(3, 4, 3, -1), colours[:, :, None]), axis=1)[:, 1]
    steps = contrast(ring, np.roll(ring, 1, axis=1))
    return apartness.T, (steps > PATCH_CONTRAST + PATCH_SPREADS * (spread + np.roll(spread, 1, axis=0))).sum(
        0
    )


def _squares(samples: Image) -> tuple[Floats, Floats]:
    """Of (3, squares, samples, n): median colours, which ignore a stud's shadow and glint; and spreads."""
    ordered = np.ascontiguousarray(samples.swapaxes(2, 3))
    ordered.sort()
    half = samples.shape[2] // 2
    colours = (ordered[..., half] + ordered[..., half + 1]) / 2
    return colours, contrast(samples, colours[:, :, None]).mean(1)


def _between(places: NDArray[Any]) -> NDArray[Any]:
    return np.asarray((places[1:] + places[:-1]) / 2, np.float32)


def _overhang(camera: Camera, sampler: _Sampler) -> Floats:
    """(4, 2, n): how much of each tile's side shows beyond its top; 0 where it faces away."""
    to_lens = (complex(*camera.position_mm[:2]) - sampler.spot) / (camera.position_mm[2] - PLANE_MM)
    facing: Floats = (to_lens / sampler.forward * RIM_NORMALS.conj()[..., None]).real
    return np.maximum(facing * PLATE_MM, 0).astype(np.float32)


def _rim_contrast(rims: Image, colours: Floats, overhang_mm: Floats) -> Floats:
    beyond_mm = (OUTWARD_MM - STUD_MM)[:, None] - overhang_mm[:, :, None]
    unlike = contrast(rims, colours[:, :, None, None])
    strongest: Floats = (unlike * ((beyond_mm > 0) & (beyond_mm < RIM_REACH_MM))).max(2)
    return strongest


def _size(rims: Image, overhang_mm: Floats) -> tuple[Floats, Floats]:
    """The apparent size and its error, from the outer sides that face away from the lens."""
    change = (np.diff(cv2.pow(rims.ravel(), EDGE_POWER).reshape(rims.shape), axis=3) ** 2).sum(0)
    middles_mm = _between(OUTWARD_MM)
    change *= np.exp(-2 * ((middles_mm[:, None] - STUD_MM) / OUTLINE_REACH_MM) ** 4)
    change = np.maximum(change / (change.max(2, keepdims=True) + 1e-9), 1e-3)
    sharp = change * change * change
    reach_mm = (middles_mm @ sharp / sharp.sum(2)).reshape(8, -1)
    step = contrast(*(rims[..., index, :] for index in RIM_INSIDE_AND_OUTSIDE))
    noise_mm = np.hypot(
        RIM_ERROR_MM + FAINT_RIM_ERROR_MM / (step + LEAST_STEP), SIDE_ERROR_SHARE * overhang_mm
    )
    noise_mm = noise_mm.reshape(8, -1)
    weights = noise_mm**-2
    for _ in range(REWEIGHINGS + 1):
        half_mm = (weights * reach_mm).sum(0) / weights.sum(0)
        weights = 1 / (noise_mm**2 + (reach_mm - half_mm) ** 2)
    return half_mm / STUD_MM, weights.sum(0) ** -0.5 / STUD_MM
