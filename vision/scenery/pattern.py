"""The pattern that the baseplates' studs make in a plan, learnt from the picture, and where it shows."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from vision.scenery.plan import CELL_PX, Map, halved

BLOCK = 8  # studs along a side, that share one pattern
# In blocks. From wide to narrow, so that a platform is not taken for the local ground.
LIT_REACHES, SHADED_REACHES = (3.0, 1.5, 0.8), (5.0, 3.0)
NOISE = 0.002  # of the log brightness: anything flatter matches nothing
STRIPES = 0.7  # the share taken out of what runs along the grid, since bricks' edges and courses do too
REPEATS = 0.6  # the correlation of a stud with the next
BEND_STUDS = 2.0
MATCH_REACH_PX = 3.0  # at half size; one stud alone is too easily matched by chance
MATCH_POWER = 3  # the squares that match best teach the pattern nearly alone
LUMA = np.array([[0.15, 0.55, 0.3]], np.float32)  # of blue, green and red: blue is the noisiest
SPAN = (CELL_PX - 1, CELL_PX - 1)
SMOOTH_PX = 0.7  # a blur that calms noise and keeps a stud's rim
FAR_WEIGHT = 0.05  # of the block's pattern, which takes over where no plate's studs are near
LEAST_WEIGHT = 0.05  # added to the share of pixels that count, so that a match on very few fades out
CONTRAST_REACH_PX = 1.2  # at half size; contrast is evened out so locally that a bold edge can't dominate
SHADING_BLOCKS = 1.0  # how far round the studs' usual shading is taken, since it changes with the view
MOST_SHADING = 1.2  # times the usual: anything bolder is not the studs', and is left in


def brightness(colour: Map) -> Map:
    return cv2.GaussianBlur(cv2.transform(colour, LUMA), (5, 5), SMOOTH_PX)


def relief(light: Map, weights: Map | None = None) -> Map:
    """The detail at a stud's scale. Pixels of no weight have none, and leave no halo."""
    if weights is None:
        detail = light - cv2.blur(light, SPAN)
    else:
        detail = (light - cv2.blur(light * weights, SPAN) / (cv2.blur(weights, SPAN) + 1e-4)) * weights
    stripes = cv2.blur(detail, (SPAN[0], 1)) + cv2.blur(detail, (1, SPAN[1]))
    return cv2.addWeighted(detail, 1, stripes, -STRIPES, 0)


def squares_of(detail: Map) -> Map:
    """(rows, columns, pixels): each stud's square, at one contrast."""
    rows, columns = (size // CELL_PX for size in detail.shape)
    squares = detail.reshape(rows, CELL_PX, columns, CELL_PX).swapaxes(1, 2).reshape(rows, columns, -1)
    return _normalised(squares, NOISE)


def learn(squares: Map, prior: Map, reaches: Sequence[float]) -> tuple[Map, Map]:
    """The pattern for each square, and each square's correlation with it. `prior` weighs the squares."""
    rows, columns = prior.shape
    weights = prior = prior.astype(np.float32)
    for reach in reaches:
        blocks = _normalised(block_means(squares * weights[..., None], reach), 1e-12)
        local = blocks[np.arange(rows) // BLOCK][:, np.arange(columns) // BLOCK]
        matches = np.einsum("rcp,rcp->rc", squares, local) / CELL_PX**2
        weights = prior * np.maximum(matches, 0) ** MATCH_POWER
    return local, matches


def repeats(squares: Map) -> Map:
    """The squares in patches where each is like its neighbours."""
    alike = np.ones(squares.shape[:2], np.uint8)
    for one, other in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
        same = np.einsum("rcp,rcp->rc", squares[one], squares[other]) > REPEATS * CELL_PX**2
        alike[one] &= same
        alike[other] &= same
    return (
        cv2.dilate(cv2.erode(alike, np.ones((2, 2), np.uint8), anchor=(0, 0)), np.ones((2, 2), np.uint8)) > 0
    )


def bent(pattern: Map, squares: Map, plates: Map) -> Map:
    """The pattern as a map, following the plates' own studs where those are near."""
    own = cv2.GaussianBlur(squares * plates[..., None], (0, 0), BEND_STUDS)
    return tiled(_normalised(own + FAR_WEIGHT * pattern, 1e-12))


def tiled(pattern: Map) -> Map:
    rows, columns = pattern.shape[:2]
    tiles = pattern.reshape(rows, columns, CELL_PX, CELL_PX).swapaxes(1, 2)
    return tiles.reshape(rows * CELL_PX, columns * CELL_PX)


def match(detail: Map, weights: Map, patterns: Sequence[Map]) -> Map:
    """At half size: the best correlation with any of the patterns."""
    weight = halved(weights)

    def mean(values: Map, reach_px: float) -> Map:
        total, share = (cv2.GaussianBlur(each, (0, 0), reach_px) for each in (values, weight))
        return np.asarray(total / (share + LEAST_WEIGHT))

    rough = np.sqrt(mean(halved(detail * detail), CONTRAST_REACH_PX) + NOISE**2)
    products = [halved(detail * pattern) / rough for pattern in patterns]
    return np.asarray(np.max([mean(each, MATCH_REACH_PX) for each in products], 0))


def without_studs(light: Map, plates: Map) -> Map:
    """A half-size map of brightness, less the ups and downs of the plates' studs."""
    rows, columns = plates.shape
    side = CELL_PX // 2
    squares = light.reshape(rows, side, columns, side).swapaxes(1, 2).reshape(rows, columns, -1)
    weights = plates[..., None].astype(np.float32)
    shading = (squares - squares.mean(-1, keepdims=True)) * weights
    usual = block_means(shading, SHADING_BLOCKS) / block_means(weights, SHADING_BLOCKS)
    tiles = usual[np.arange(rows) // BLOCK][:, np.arange(columns) // BLOCK].reshape(rows, columns, side, side)
    studs = tiles.swapaxes(1, 2).reshape(light.shape)
    # Only as much as shows: a smooth wall must not gain studs.
    shown = cv2.blur((light - cv2.blur(light, (side, side))) * studs, (side, side))
    share = shown / (cv2.blur(studs * studs, (side, side)) + 1e-6)
    flat: Map = light - studs * np.clip(share, 0, MOST_SHADING)
    return flat


def block_means(values: Map, reach_blocks: float) -> Map:
    """Weighted sums round each block's centre. The weights never reach zero, so no block is left empty."""
    for axis in (0, 1):
        places = (np.arange(values.shape[axis]) + 0.5) / BLOCK
        apart = (np.arange(np.ceil(places[-1]))[:, None] + 0.5 - places) / reach_blocks
        weights = (np.exp(-(apart**2) / 2) + 1e-3).astype(np.float32)
        values = np.moveaxis(np.tensordot(weights, values, (1, axis)), 0, axis)
    return values


def _normalised(patches: Map, floor: float) -> Map:
    power = np.einsum("...p,...p->...", patches, patches) / patches.shape[-1]
    result: Map = patches / np.sqrt(power + np.float32(floor**2))[..., None]
    return result
