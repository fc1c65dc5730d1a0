"""What the seven colours look like in this room, and which of them each tile is."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace
from functools import reduce

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import Floats, Image
from vision.codes import COLOUR_NAMES, fault

LETTERS = "".join(COLOUR_NAMES)
# Where learning starts, as RGB in the order of LETTERS: a camera that mutes plastic, and one that boosts it.
MUTED = np.array(
    [
        (165, 58, 58),
        (198, 170, 86),
        (54, 98, 66),
        (54, 80, 156),
        (203, 203, 205),
        (46, 47, 50),
        (205, 120, 72),
    ]
)[:, ::-1]
VIVID = np.array(
    [(180, 16, 22), (215, 185, 15), (5, 105, 52), (5, 62, 165), (205, 205, 205), (22, 23, 26), (225, 100, 12)]
)[:, ::-1]
# From duller than the first to the second.
STOCK = np.array([MUTED + share * (VIVID - MUTED) for share in (-0.3, 0.0, 0.35, 0.7, 1.0)])
USUAL_STOCK = [1, 3]  # a muted one and a vivid one, for strong casts, which are too many to try on all

# One light falls on all four tiles of a badge. It scales them, and its glare adds white;
# in shadow a camera's contrast curve takes white away instead, which is a negative glare.
_GAINS = np.geomspace(0.22, 1.9, 17)  # from deep shade to a lamp's pool
_GLARES = {-28.0: 1.0, 0.0: 0.0, 35.0: 0.7, 60.0: 1.5, 90.0: 2.5, 125.0: 4.0}  # level: cost
# A bulb's reflection is warmer than a room that has daylight too. It falls only on badges that it lights.
_WARM_GLARES = {70.0: 3.0, 100.0: 4.0, 135.0: 5.5}
WARM_BULB, LEAST_LIT_GAIN = np.array([0.8, 0.98, 1.18]), 0.6  # BGR
_LIGHTS = [(gain, glare, 0, cost) for gain in _GAINS for glare, cost in _GLARES.items()] + [
    (gain, glare, 1, cost) for gain in _GAINS[_GAINS > LEAST_LIT_GAIN] for glare, cost in _WARM_GLARES.items()
]
GAINS, GLARES, _WARM, LIGHT_COSTS = np.array(_LIGHTS, np.float32).T
GLARE_COLOURS = GLARES[:, None] * WARM_BULB ** _WARM[:, None]
EVERY_LIGHT = slice(None)
PLAIN_LIGHTS = np.flatnonzero(GLARES == 0)[::2]  # few, since every cast is tried in each

# A cast is a warmth and a greenness, as logarithms of the gains of blue, green and red.
TINT_AXES = np.array([(-0.55, 0, 0.45), (-0.4, 0.6, -0.4)])
USUAL_TINT = (0.09, 0.05)  # that a camera's white balance leaves; so much costs 1
_TINTS = np.array(list(itertools.product(np.linspace(-0.36, 0.36, 9), (-0.08, 0, 0.08))))  # lamps in a home
CASTS, CAST_COSTS = np.exp(_TINTS @ TINT_AXES), np.hypot(*(_TINTS / USUAL_TINT).T)
# With a coloured lamp, or a white balance that is set wrongly.
_STRONG_TINTS = np.array(list(itertools.product(np.linspace(-1.2, 1.2, 9), np.linspace(-0.6, 1.0, 9))))
STRONG_CASTS = np.exp(_STRONG_TINTS @ TINT_AXES)
ONE_HUE_LEVELS = 5.0  # compression alone varies a hue by less
SPOILT_LEAD = 0.65  # of the usual colours' cost, which swapped or strongly tinted ones must come under

HUE_SPREAD, SHADE_SPREAD = 0.04, 0.13  # within one colour in one light, as shares of its brightness
MID_LEVEL = 128  # shades are measured from here, which keeps single precision exact enough
DARK_LEVEL = 60  # the hue of a dark tile is mostly noise
HOPELESS = 22.0  # a candidate that fits worse than this is no badge, and teaches nothing
STILL_FITS = 5.0  # for each badge
LIGHTS_TRIED = 6  # for each badge, the likeliest; every code is costed in each
REFINEMENTS = 2  # the second reads the badges that the stock colours could not
FEWEST_TO_BLAME_COLOURS = 3  # badges
ENOUGH_BADGES = 4  # to learn colours from; fewer may not hold them all
MOST_BADGES = 24  # that are used to find the cast, which bounds the time

CODES = ["".join(code) for code in itertools.product(LETTERS, repeat=4)]
LEGAL = np.array([fault(code) is None for code in CODES])
LEGAL_CODES = frozenset(itertools.compress(CODES, LEGAL))
BLUENESS_WEIGHT = 0.8  # against redness, since a lamp's warmth shifts it more
BRIGHTEST_LEVEL = 252  # where a camera clips
OUTLIER_COST = 8  # in squared spreads; beyond it a tile's cost grows slowly
LEAST_RANGE_LEVELS = 32  # a flatter picture says nothing of its hues
HUE_SAMPLES = 240  # along a picture's longer side, which bounds the time
ONE_HUE_SHARE = 0.999  # of them; the badges alone are more than the rest


@dataclass(frozen=True, eq=False)
class Palette:
    colours: Floats  # (7, 3) BGR
    swapped: bool = False  # the camera gives red for blue
    tinted: bool = False  # more than any lamp in a home would

    def costs(self, tiles: Floats) -> Floats:
        """(n, 4, 3) colours to (n, len(CODES)): how badly each reading fits, in its best light."""
        return _code_costs(_in_each_light(tiles, _lit(self.colours)))

    def refined(self, tiles: Floats, surprise: NDArray[np.float32]) -> Palette:
        """Moved towards the (n, 4, 3) tiles of the badges that it can read."""
        colours = self.colours
        rows = np.arange(len(tiles))
        for _ in range(REFINEMENTS):
            lit = _lit(colours)
            distances = _in_each_light(tiles, lit)
            costs = _code_costs(distances)
            best = (costs + surprise).argmin(1)
            letters = np.stack(np.unravel_index(best, (len(LETTERS),) * 4), -1)
            misfits = _soften(np.take_along_axis(distances, letters[:, :, None, None], axis=2)[:, :, 0])
            light = (misfits.sum(1) + LIGHT_COSTS).argmin(1)
            wanted = colours[letters] + (tiles - lit[light[:, None], letters]) / GAINS[light, None, None]
            trust = LEGAL[best] * np.clip(2 - 2 * (costs[rows, best] + surprise[best]) / HOPELESS, 0, 1)
            weights = trust[:, None, None] * (letters[..., None] == np.arange(len(LETTERS)))
            colours = (self.colours + np.einsum("ntl,ntc->lc", weights, wanted)).clip(0)
            colours /= 1 + weights.sum((0, 1))[:, None]
        return replace(self, colours=colours)


def best_start(tiles: Floats, known: Palette | None) -> Palette:
    """The known or a stock palette, under the cast of light that best explains the (n, 4, 3) tiles."""
    fits = STILL_FITS * len(tiles)
    palette, cost = Palette(STOCK[0]), np.inf
    if known:
        colours, cost = _best_cast(tiles, known.colours[None])
        palette = replace(known, colours=colours)
    if cost > fits:
        colours, fresh_cost = _best_cast(tiles, STOCK)
        if fresh_cost + STILL_FITS < cost:
            palette, cost = Palette(colours), fresh_cost
    if cost > fits and len(tiles) >= FEWEST_TO_BLAME_COLOURS:
        spoilt, spoilt_cost = min(spoilt_starts(tiles), key=lambda start: start[1])
        if spoilt_cost < SPOILT_LEAD * cost:
            return spoilt
    return palette


def spoilt_starts(tiles: Floats) -> list[tuple[Palette, float]]:
    """The best palette with red for blue, and the best under a strong cast, with their costs."""
    swapped, swapped_cost = _best_cast(tiles, STOCK[..., ::-1])
    starts = (STOCK[USUAL_STOCK, None] * STRONG_CASTS[None, :, None]).reshape(-1, len(LETTERS), 3)
    tinted, tinted_cost = _best_cast(tiles, starts[[_palette_costs(tiles, starts).argmin()]])
    return [(Palette(swapped, swapped=True), swapped_cost), (Palette(tinted, tinted=True), tinted_cost)]


def is_of_one_hue(image: Image) -> bool:
    """Whether colour follows from brightness alone, as in grey pictures and a camera's green first frames."""
    step = max(image.shape[:2]) // HUE_SAMPLES + 1
    sample = cv2.cvtColor(np.ascontiguousarray(image[::step, ::step]), cv2.COLOR_BGR2YCrCb).reshape(-1, 3)
    level, hue = sample[:, 0].astype(int) // 2, sample[:, 1:].astype(float)
    counts = np.maximum(np.bincount(level), 1)
    usual = np.stack([np.bincount(level, channel) / counts for channel in hue.T], -1)
    return bool(
        2 * np.ptp(level) > LEAST_RANGE_LEVELS
        and np.quantile(abs(hue - usual[level]), ONE_HUE_SHARE) < ONE_HUE_LEVELS
    )


def _best_cast(tiles: Floats, starts: Floats) -> tuple[Floats, float]:
    palettes = (starts[:, None] * CASTS[None, :, None]).reshape(-1, len(LETTERS), 3)
    costs = _palette_costs(tiles, palettes) + np.tile(CAST_COSTS, len(starts))
    return palettes[costs.argmin()], float(costs.min())


def _palette_costs(tiles: Floats, palettes: Floats) -> Floats:
    by_letter = _features(_lit(palettes, PLAIN_LIGHTS).reshape(-1, len(LETTERS), 3).swapaxes(0, 1))
    seen = _features(tiles)
    nearest = _soften(reduce(np.minimum, (_distances(seen, known) for known in by_letter)))
    totals = nearest.sum(1).reshape(len(tiles), len(PLAIN_LIGHTS), len(palettes)).min(1)
    costs: Floats = np.minimum(totals, HOPELESS).sum(0)
    return costs


def _code_costs(distances: Floats) -> Floats:
    """(n, 4, 7, lights) squared distances of tiles to (n, len(CODES)) costs of readings."""
    totals = _soften(distances.min(2)).sum(1) + LIGHT_COSTS
    likeliest = np.argsort(totals, axis=1)[:, :LIGHTS_TRIED]
    a, b, c, d = _soften(distances[np.arange(len(totals))[:, None], :, :, likeliest]).transpose(2, 0, 1, 3)
    # Adding every front pair to every back pair is far faster as a product: [front, 1] times [1, back].
    front, back = np.ones((2, *likeliest.shape, 2, len(LETTERS) ** 2), np.float32)
    a = a + LIGHT_COSTS[likeliest][..., None]
    front[:, :, 0] = (a[..., None] + b[..., None, :]).reshape(front[:, :, 0].shape)
    back[:, :, 1] = (c[..., None] + d[..., None, :]).reshape(back[:, :, 1].shape)
    costs: Floats = reduce(
        np.minimum, (front[:, light].swapaxes(1, 2) @ back[:, light] for light in range(LIGHTS_TRIED))
    )
    return costs.reshape(-1, len(CODES))


def _lit(colours: Floats, lights: slice | NDArray[np.intp] = EVERY_LIGHT) -> Floats:
    """(..., 7, 3) colours to (lights, ..., 7, 3), as the camera would record them, clipping included."""
    gains = GAINS[lights].reshape(-1, *[1] * colours.ndim)
    glares = GLARE_COLOURS[lights].reshape(*gains.shape[:-1], 3)
    white = colours[..., [LETTERS.index("W")], :]
    glare = glares * white / white.mean(-1, keepdims=True)
    lit: Floats = np.sqrt(np.clip((colours * gains) ** 2 + glare * abs(glare), 0, BRIGHTEST_LEVEL**2))
    return lit


def _features(colours: Floats) -> Floats:
    blue, green, red = np.moveaxis(colours, -1, 0)
    level = np.maximum(np.maximum(blue, green), red) + DARK_LEVEL
    hues = [
        (red - green) / level / HUE_SPREAD,
        BLUENESS_WEIGHT * ((red + green) / 2 - blue) / level / HUE_SPREAD,
    ]
    return np.stack([*hues, np.log(level / MID_LEVEL) / SHADE_SPREAD], -1).astype(np.float32)


def _distances(seen: Floats, known: Floats) -> Floats:
    """Of (n, 4, 3) features against (m, 3): the (n, 4, m) squared distances, as one product."""
    left, right = np.ones((*seen.shape[:2], 5), np.float32), np.ones((5, len(known)), np.float32)
    left[..., :3], left[..., 3] = -2 * seen, np.einsum("ntc,ntc->nt", seen, seen)
    right[:3], right[4] = known.T, np.einsum("mc,mc->m", known, known)
    return np.asarray(left @ right)  # badge by badge: one large product would wait on threads


def _in_each_light(tiles: Floats, expected: Floats) -> Floats:
    """(n, 4, 3) colours against (lights, 7, 3) to (n, 4, 7, lights) squared distances."""
    known = _features(expected.swapaxes(0, 1))
    return _distances(_features(tiles), known.reshape(-1, 3)).reshape(*tiles.shape[:2], *known.shape[:2])


def _soften(squared: Floats) -> Floats:
    """A tile in a shadow of its own is far off, and should not outvote the other three."""
    softened: Floats = OUTLIER_COST * np.log(1 + squared / OUTLIER_COST)
    return softened
