"""Where a stud is, whatever the light.

Only a stud's shading shows, and it moves with the lamp and the point of view. The round top does not.
So studs are drawn as the camera sees them under many lights, and a cell is shifted until it is most like
those.
"""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from calibration import cells, fit
from calibration.camera import STUD_MM, Camera, Floats, Image
from calibration.cells import Looks

RADIUS_MM, HEIGHT_MM = 2.4, 1.7
LEANS_MM = np.arange(0.0, 3.7, 0.3)  # from a stud's top to its foot, as seen: up to 65° from overhead
PATCH_STUDS = 16  # studs this near to one another are seen from the same side
DRAWINGS = 160  # lights, for each lean
CANVAS_MM = np.arange(-4.8, 8.1, 0.4), np.arange(-4.8, 4.9, 0.4)  # along the lean, and across it
BLUR_PX = (0.6, 1.2)  # a lens's, as a standard deviation
SAME_LIGHT_MM = 200.0  # how far across the table the light stays much the same
LIKELY_LIGHTS = 36  # about how many of the drawings' lights are believed in one place
ROUGH_MISFIT = 0.02  # the share of a look that even the right light leaves unexplained
LONGEST_SHADOW_MM = 3.6  # from a window 25° above the table
BRIGHTEST_SIDE = 1.8  # what so low a light adds to the side that faces it, in the plate's brightnesses
NOISE = 0.001  # the share of a look's energy, per wave, that no drawing need explain

# Each drawing takes its own light from these ranges. Brightness is a share of the plate's.
EDGE_MM = 0.4  # edges fade over one step of the canvas, so that they don't alias
BOLD_POWER = 0.2  # of a random share: under 1, so that most drawings have bold shadows
LOW_POWER = 1.3  # the same for how low the light is: over 1, so that high lights are commoner
SHADOW_DARKNESS = (0, 0.6)  # other lights fill a shadow in
SHADOW_SOFTNESS = (1, 2)  # times EDGE_MM: a wide lamp casts a soft shadow
FOOT_DARKNESS, FOOT_MM = (0, 0.35), 0.7  # less light reaches the plate this near to a stud
UNLIT_SIDE = (0.25, 0.7)  # the side that faces away from the lamp
HIGH_LIGHT_SHARE, LOW_LIGHT_SHARE = 0.3, 0.7  # of BRIGHTEST_SIDE: from any light, and more from a low one
USUAL_TOP = 1.02  # a top faces the way that the plate does, so it is about as bright
TOP_SPREAD, TOP_POWER = (-0.6, 0.7), 5  # the power keeps all but a few tops near the usual
RIM_MM, RIM_BRIGHTNESS = 0.25, 0.6  # the top's rounded edge, and what a full glint on it adds
RIM_DARKNESS = (0, 0.3)  # of a full glint: where it doesn't shine, the rim is dark
GLINT_POWER, SHINE_POWER = 3, 12  # of random shares: a glint towards the lamp is rare, and all round rarer

Spots = NDArray[np.complexfloating[Any, Any]]  # x + iy, in mm


def stud_tops(looks: Looks, spots_mm: Floats, camera: Camera, patch_studs: int = PATCH_STUDS) -> Floats:
    """For n looks near `spots_mm`, the (n, 2) offsets of the studs' tops from their cells' middles, in studs.

    A rough camera will do.
    """
    if not len(looks):
        return np.zeros((0, 2))
    oddness = np.empty((len(looks), len(cells.TRIED_SHIFTS)), np.float32)
    numbers = np.unique(spots_mm // (patch_studs * STUD_MM), axis=0, return_inverse=True)[1].ravel()
    patches = [numbers == number for number in range(numbers.max() + 1)]
    middles_mm = np.array([spots_mm[here].mean(0) for here in patches])
    drawings = [_as_seen(camera, middle).view(np.float32) for middle in middles_mm]
    lights = _likely_lights([looks[here] for here in patches], drawings, middles_mm)
    for here, drawn, weights in zip(patches, drawings, lights, strict=True):
        usual = weights @ drawn
        covariance = (drawn - usual).T * weights @ (drawn - usual)
        surprise = np.linalg.inv(covariance / NOISE + np.eye(len(usual))).astype(np.float32)
        apart = (cells.unit(looks[here, None]) * cells.TRIED_SHIFTS).view(np.float32) - usual
        oddness[here] = np.einsum("nsw,nsw->ns", apart @ surprise, apart)
    return cells.best_shifts(-oddness)[0]


def _likely_lights(patches: list[Looks], drawings: list[Image], middles_mm: Floats) -> Image:
    """For each patch, a weight for each drawing's light.

    A blurred stud's shadow can't be told from its side, but the sharp studs nearby show where the lamp is.
    """
    misfits = []
    for looks, drawn in zip(patches, drawings, strict=True):
        shifted = (cells.unit(looks.mean(0)) * cells.TRIED_SHIFTS).view(np.float32)
        misfits.append(np.log(1 + ROUGH_MISFIT - (shifted @ drawn.T).max(0)))
    apart_mm = np.linalg.norm(middles_mm[:, None] - middles_mm, axis=-1)
    nearness = np.exp(-apart_mm / SAME_LIGHT_MM) * [len(looks) for looks in patches]
    ranks = (nearness @ np.array(misfits)).argsort(1).argsort(1)
    weights = np.exp(-ranks / LIKELY_LIGHTS)
    return np.asarray(weights / weights.sum(1, keepdims=True), np.float32)


def drawn_studs(camera: Camera, spot_mm: Floats) -> Looks:
    """As seen at that spot, and from straight above, where little but a ring may show."""
    return np.concatenate([_as_seen(camera, spot_mm), _as_seen(camera, spot_mm, lean_share=0.0)])


def _as_seen(camera: Camera, spot_mm: Floats, lean_share: float = 1.0) -> Looks:
    lean_mm = complex(*(camera.position_mm[:2] - spot_mm)) * HEIGHT_MM / abs(camera.position_mm[2])
    drawings = _drawings(int(np.abs(LEANS_MM - abs(lean_mm) * lean_share).argmin()))
    waves = cells.WAVES @ np.array([1, 1j]) * np.exp(-1j * np.angle(lean_mm)) / STUD_MM
    along, across = (
        np.exp(-2j * np.pi * np.outer(mm, part)).astype(np.complex64)
        for mm, part in zip(CANVAS_MM, (waves.real, waves.imag), strict=True)
    )
    looks = (drawings @ (across[:, None] * along).reshape(-1, len(waves)).view(np.float32)).view(np.complex64)
    cycles_per_px = cells.WAVES @ np.linalg.pinv(fit.steps_px_at(camera, spot_mm))
    blur_px = np.linspace(*BLUR_PX, DRAWINGS)[:, None]
    return cells.unit(looks * np.exp(-2 * (np.pi * blur_px) ** 2 * (cycles_per_px**2).sum(1)) * 1e3)


@cache
def _drawings(lean: int) -> Image:
    """(DRAWINGS, spots of the canvas): how much brighter than the plate. The top is at 0, the foot at +x."""
    rng = np.random.default_rng(0)

    def between(low: float, high: float) -> Image:
        return rng.uniform(low, high, (DRAWINGS, 1)).astype(np.float32)

    def painted(under: Image, outside_mm: Image, shade: Image) -> Image:
        return np.asarray(under + (shade - under) * np.clip(0.5 - outside_mm / EDGE_MM, 0, 1))

    spots = (cells.square_of(*CANVAS_MM) @ np.array([1, 1j])).astype(np.complex64).ravel()
    foot = np.complex64(LEANS_MM[lean])
    bold = between(0, 1) ** BOLD_POWER  # with the lamp beside the lens, there is little but a thin ring
    low = between(0, 1) ** LOW_POWER  # the light: 0 is overhead
    away: Image = np.exp(2j * np.pi * between(0, 1))
    lit = np.maximum(-(np.exp(1j * np.angle(spots)) * away.conj()).real, 0)
    beyond_side = _outside_sweep(spots, np.array([foot]))

    beyond_shadow = _outside_sweep(spots - foot, away * LONGEST_SHADOW_MM * low) / between(*SHADOW_SOFTNESS)
    picture = painted(np.ones(1, np.float32), beyond_shadow, 1 - between(*SHADOW_DARKNESS) * bold)
    picture *= 1 - between(*FOOT_DARKNESS) * bold * np.exp(-np.maximum(beyond_side, 0) / FOOT_MM)
    share = HIGH_LIGHT_SHARE + LOW_LIGHT_SHARE * low
    side = between(*UNLIT_SIDE) + between(0, BRIGHTEST_SIDE) * share * lit
    picture = painted(picture, beyond_side, side)
    picture = painted(picture, np.abs(spots) - RADIUS_MM, USUAL_TOP + between(*TOP_SPREAD) ** TOP_POWER)
    rim = np.exp(-(((np.abs(spots) - RADIUS_MM) / RIM_MM) ** 2))
    # On a dark plate the whole rim may shine.
    glint = between(0, 1) ** GLINT_POWER * lit**2 + between(0, 1) ** SHINE_POWER
    return np.asarray(picture + RIM_BRIGHTNESS * rim * (glint - between(*RIM_DARKNESS)) - 1, np.float32)


def _outside_sweep(spots: Spots, path: Image) -> Image:
    """How far each spot lies outside what a stud's disc covers when slid along `path`."""
    along = np.clip((spots * path.conj()).real / (np.abs(path) ** 2 + 1e-6), 0, 1)
    return np.asarray(np.abs(spots - along * path) - RADIUS_MM)
