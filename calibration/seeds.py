"""Patches of a picture that repeat like a square grid: places to start looking for studs."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, ndimage

from calibration.camera import Floats, Image

TILE_PX = 96  # over five studs at the coarsest pitch, and small enough that a slant changes little
QUICK_TILES = 48  # at each scale, in a quick look
REACH_PX = 32  # the longest shift at which a tile is compared with itself
PITCH_PX = (3.5, 17.0)  # coarser grids are found in a halved picture
LEAST_SCORE = 0.08  # a correlation; low, since growing a seed tests it far better
SAME_PITCH = 0.1  # a share: seeds whose pitches differ by less support each other
THOROUGH_STRIDES = 11  # across the shorter side, in a thorough look, so that a small board fills some tile
NOISE_PX, DETAIL_PX = 0.7, 7  # a blur and a square: detail is what lies between noise and lighting
CONTRAST_PX = 13  # the square over which contrast is evened out
FAINTEST = 0.3  # of 255: added to that contrast, so that a blank area's noise stays small
ROUND_PX = 7  # the square in which a stud's edges run every way
MOST_SKEW, MOST_STRETCH = 0.45, 1.6  # a cosine and a ratio between two steps: a square grid, seen at a slant
STRONG_PEAK = 0.6  # of the highest: weaker peaks are not taken for steps of the grid
LEAST_STRIDE_PX = TILE_PX // 3  # tiles that overlap more show nothing new


@dataclass(frozen=True, eq=False)
class Seed:
    at_px: Floats  # (2,)
    steps_px: Floats  # (2, 2): its columns lead to the next stud along each of the grid's axes
    score: float

    @property
    def pitch_px(self) -> float:
        return float(np.sqrt(abs(np.linalg.det(self.steps_px))))

    def scaled(self, scale: float) -> Seed:
        return Seed(self.at_px * scale, self.steps_px * scale, self.score)


def find_seeds(grey: Image, thorough: bool) -> list[Seed]:
    """Clear patches that many others agree with come first. A quick look may miss a small board."""
    seeds, scale = [], 1
    while min(grey.shape) >= TILE_PX:
        seeds += [seed.scaled(scale) for seed in _seeds_in(grey, thorough)]
        grey, scale = cv2.pyrDown(grey), scale * 2
    if not seeds:
        return []
    pitches = np.array([seed.pitch_px for seed in seeds])
    scores = np.array([seed.score for seed in seeds])
    alike = np.abs(np.log(pitches[:, None] / pitches)) < SAME_PITCH
    support = alike @ (scores * pitches)
    return [seeds[index] for index in np.argsort(-scores * np.sqrt(support))]


def _seeds_in(grey: Image, thorough: bool) -> list[Seed]:
    if thorough:
        stride = int(np.clip(min(grey.shape) // THOROUGH_STRIDES, LEAST_STRIDE_PX, TILE_PX))
        rows, columns = (np.arange(0, side - TILE_PX + 1, stride) for side in grey.shape)
        tiles = sliding_window_view(_detail(grey), (TILE_PX, TILE_PX))[::stride, ::stride]
    else:
        stride = max(TILE_PX, int(np.sqrt(grey.size / QUICK_TILES)))
        rows, columns = (
            np.arange(side // stride) * stride + (side % stride + stride - TILE_PX) // 2
            for side in grey.shape
        )
        picked = grey[
            np.ix_(*(np.add.outer(starts, np.arange(TILE_PX)).ravel() for starts in (rows, columns)))
        ]
        if not picked.size:
            return []
        tiles = sliding_window_view(_detail(picked), (TILE_PX, TILE_PX))[::TILE_PX, ::TILE_PX]
    seeds = []
    for row, strip in zip(rows, tiles, strict=True):
        for column, likeness in zip(columns, _self_likeness(strip), strict=True):
            if found := _grid_in(likeness):
                seeds.append(Seed(np.array([column, row]) + (TILE_PX - 1) / 2, *found))
    return seeds


def _detail(grey: Image) -> Image:
    detail = grey.astype(np.float32)
    detail = cv2.GaussianBlur(detail, (0, 0), NOISE_PX) - cv2.blur(detail, (DETAIL_PX, DETAIL_PX))
    # Faint studs count as much as bold edges.
    detail /= cv2.blur(np.abs(detail), (CONTRAST_PX, CONTRAST_PX)) + FAINTEST
    return np.asarray(detail * _roundness(detail))


def _roundness(detail: Image) -> Image:
    """1 on a stud, whose edges run every way, and 0 on the straight edge of a brick."""
    along_x, along_y = cv2.Sobel(detail, -1, 1, 0), cv2.Sobel(detail, -1, 0, 1)
    xx, yy, xy = (
        cv2.blur(product, (ROUND_PX, ROUND_PX)) for product in (along_x**2, along_y**2, along_x * along_y)
    )
    return np.asarray(4 * (xx * yy - xy**2) / ((xx + yy) ** 2 + 1e-3))


def _self_likeness(tiles: Image) -> Image:
    """Each tile's autocorrelation, with no shift in the middle."""
    taper = np.sqrt(np.hanning(TILE_PX)).astype(np.float32)
    window = np.outer(taper, taper)
    both = np.concatenate([tiles * window, window[None]])
    likeness = fft.irfft2(np.abs(fft.rfft2(both)) ** 2)
    likeness /= likeness[:, :1, :1] + 1e-6
    lags = np.arange(-REACH_PX, REACH_PX + 1)
    near: Image = likeness[:, lags[:, None], lags]
    return near[:-1] / near[-1]  # type: ignore[no-any-return]


def _grid_in(likeness: Image) -> tuple[Floats, float] | None:
    """The two shortest shifts that map a tile onto itself, if they are roughly square."""
    peaks = _strong_peaks(likeness)
    if len(peaks) < 2:
        return None
    first = peaks[0]
    lengths = np.hypot(*peaks.T)
    square = np.abs(peaks @ first) < MOST_SKEW * lengths * lengths[0]
    across = square & (lengths < MOST_STRETCH * lengths[0])
    if not across.any() or not PITCH_PX[0] <= lengths[0] <= PITCH_PX[1]:
        return None
    steps = np.column_stack([first, peaks[across][0]])
    shifts = steps @ np.array([(1, 0), (0, 1), (1, 1), (1, -1), (0.5, 0), (0, 0.5), (0.5, 0.5)]).T
    values = ndimage.map_coordinates(likeness, shifts[::-1] + REACH_PX, order=1)
    score = float(values[:4].min() - max(values[4:].max(), 0))  # stripes match half-way too
    return (steps, score) if score > LEAST_SCORE else None


def _strong_peaks(likeness: Image) -> Floats:
    """(n, 2) shifts, shortest first, one of each opposite pair."""
    tops = (likeness == cv2.dilate(likeness, np.ones((3, 3), np.uint8))) & (likeness > LEAST_SCORE)
    rows, columns = np.nonzero(tops[REACH_PX:-1, 1:-1])
    rows, columns = rows + REACH_PX, columns + 1
    keep = (rows > REACH_PX) | (columns > REACH_PX)
    rows, columns = rows[keep], columns[keep]
    heights = likeness[rows, columns]
    peaks = np.column_stack(
        [
            columns + peak_offset(likeness[rows, columns - 1], heights, likeness[rows, columns + 1]),
            rows + peak_offset(likeness[rows - 1, columns], heights, likeness[rows + 1, columns]),
        ]
    )
    peaks = peaks[heights > STRONG_PEAK * heights.max(initial=0)] - REACH_PX
    return np.asarray(peaks[np.argsort(np.hypot(*peaks.T))], float)


def peak_offset(before: Floats, top: Floats, after: Floats) -> Floats:
    """How far past the middle one of three samples a parabola through them peaks."""
    return np.asarray(0.5 * (after - before) / np.maximum(2 * top - before - after, 1e-9))
