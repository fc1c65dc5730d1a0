"""How a colour compares with the ground's, in light and in shadow. Maps are of a plan at half its size."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from vision.scenery.plan import BLACK_LEVEL, Map, by_half_pixel

LIGHT_AND_TINTS = np.array([[1 / 3, 1 / 3, 1 / 3], [0.707, 0, -0.707], [0.408, -0.816, 0.408]], np.float32)
DARK_LEVEL = 30.0  # of 255: added to the brightness that a tint is divided by, so that noise stays small
# A colour is doubted when it is off by the slack, and is no ground when it is off by the span more.
TINT_SLACK, TINT_SPAN = 0.05, 0.08
LIGHT_SLACK, LIGHT_SPAN = 0.2, 0.2
SHADE_SLACK = 0.12  # more for each unit of log darkness: shadows are lit by other lamps
COLOURFUL_SLACK = 0.08  # more for each unit of the ground's own tint
FULL_MISS = 0.2  # another tint altogether
# Log odds of ground, from a logistic fit to rendered tables:
COLOURFUL_ODDS = 2.2  # for each unit of a tint that it shares with the ground; many things are grey
MISS_ODDS, STRANGE_ODDS = 2.5, 2.5  # against, for another tint, and for a colour that no shadow explains
BRIGHTER_ODDS, DARKER_ODDS = 6.0, 1.6  # against, for each unit of log brightness
MOST_COLOURFUL, MOST_BRIGHTER = 0.5, 0.3  # of tint and of log brightness: more adds nothing to the odds
DEEPEST_SHADE = 0.7  # log darkness: the slack grows no further, or any dark thing would pass for shadow
TINT_BLUR_PX = 0.8  # tints are noisier than brightness
BRIGHTEST_STUDS = 5  # a pixel is brighter only if it outdoes all the ground in a square this wide
GLARE = 0.15  # log brightness over the plate's plain colour: a shadow there shows the plain colour again
AROUND = np.ones((3, 3), np.uint8)  # squares: where two plates meet, either colour will do
GLINT_STUDS, LAMPLIT_STUDS = 5, 15  # squares: a median drops glints, then the brightest is taken as lamplit


@dataclass(frozen=True, eq=False)
class Colours:
    strange: Map  # from 0 to 1: how surely no shadow on the ground near by has this colour
    shade: Map  # log darkness, against the lamplit ground
    odds: Map  # log odds that it is ground, by colour alone


def look_of(colour: Map) -> Map:
    """A plan's colours as log brightness, and two tints that shade hardly changes."""
    light, blue_red, green = cv2.split(cv2.transform(cv2.exp(colour), LIGHT_AND_TINTS))
    scale = 1 / (light + np.float32(DARK_LEVEL - BLACK_LEVEL))
    tints = (cv2.GaussianBlur(tint * scale, (0, 0), TINT_BLUR_PX) for tint in (blue_red, green))
    return cv2.merge([cv2.log(light), *tints])


def compare(look: Map, usual: Map, plain: Map) -> Colours:
    """For each stud's square, `usual` is the ground's look there, and `plain` its look without glare."""
    unglared = np.where(usual[..., :1] > plain[..., :1] + GLARE, plain, usual)
    low = by_half_pixel(cv2.erode(np.minimum(usual, unglared), AROUND))
    high = by_half_pixel(cv2.dilate(np.maximum(usual, unglared), AROUND))
    light, usual_light = look[..., 0], np.ascontiguousarray(usual[..., 0])
    darker = np.maximum(low[..., 0] - light, 0)
    brightest = cv2.dilate(usual_light, np.ones((BRIGHTEST_STUDS, BRIGHTEST_STUDS), np.uint8))
    brighter = np.maximum(light - by_half_pixel(brightest), 0)
    faded = np.minimum(_vividness(light) / (_vividness(low[..., 0]) + 0.01), 1)
    blue_red, green = (_outside(look[..., tint], low[..., tint], high[..., tint], faded) for tint in (1, 2))
    miss, colourful = cv2.magnitude(blue_red, green), cv2.magnitude(low[..., 1], low[..., 2])
    slack = TINT_SLACK + SHADE_SLACK * np.minimum(darker, DEEPEST_SHADE) + COLOURFUL_SLACK * colourful
    strange = np.maximum((miss - slack) / TINT_SPAN, (brighter - LIGHT_SLACK) / LIGHT_SPAN)
    strange = cv2.medianBlur(np.clip(strange, 0, 1), 3)

    miss = np.minimum(miss / FULL_MISS, 1)
    odds = COLOURFUL_ODDS * np.minimum(colourful, MOST_COLOURFUL) * (1 - miss) - MISS_ODDS * miss
    odds -= BRIGHTER_ODDS * np.minimum(brighter, MOST_BRIGHTER) + DARKER_ODDS * np.minimum(darker, 1)
    lamplit = cv2.dilate(
        cv2.medianBlur(usual_light, GLINT_STUDS), np.ones((LAMPLIT_STUDS, LAMPLIT_STUDS), np.uint8)
    )
    shade = np.maximum(by_half_pixel(lamplit) - cv2.blur(light, (3, 3)), 0)
    return Colours(strange, shade, odds - STRANGE_ODDS * strange)


def _vividness(light: Map) -> Map:
    """The dark fades every tint towards grey."""
    level = np.exp(light) - BLACK_LEVEL
    share: Map = level / (level + DARK_LEVEL)
    return share


def _outside(tint: Map, low: Map, high: Map, faded: Map) -> Map:
    least, most = np.minimum(low, low * faded), np.maximum(high, high * faded)
    by: Map = np.maximum(np.maximum(least - tint, tint - most), 0)
    return by
