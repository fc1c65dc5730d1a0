"""Colour clues that hold for any wall: how the ground looks, and where outlines run."""

from __future__ import annotations

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from calibration.camera import Floats
from vision.scenery.colours import LIGHT_AND_TINTS
from vision.scenery.plan import Map, Plan, by_square, filled

HALF_EDGE = 0.25  # the change of log colour that counts as half an edge
EDGE_GAIN, EDGE_COST = 0.75, 0.15  # for a stud of outline: on the sharpest edge, and anywhere
SMOOTH_PX = 1.5  # a blur before slopes are taken, so that the pixels' own steps don't set the direction
STEP_DEG = 0.25  # between the directions tried
VOTE_DEG = 3  # how far an edge's vote spreads, as a standard deviation
VOTE_POWER = 0.75  # of a squared slope: under 1, so that a few bold edges don't decide alone
APART_DEG, SECOND_SHARE = 6, 0.3  # a second direction is this far from the best, with this share of its votes


def ground_colour(plan: Plan, studs_across: int, sure: Map | None = None) -> Map:
    """The middling colour round each pixel, going by the `sure` squares if there are any."""
    squares = by_square(plan.colour)
    if sure is not None and sure.any():
        squares = filled(squares, sure)
    # A median keeps the joins between baseplates straight.
    levels = 45  # to a unit of logarithm, since large medians need bytes
    usual = cv2.medianBlur(np.round(squares * levels).astype(np.uint8), studs_across).astype(np.float32)
    return cv2.resize(usual / levels, plan.seen.shape[::-1], interpolation=cv2.INTER_NEAREST)


def light_and_tint(change: Map) -> tuple[Map, Map]:
    """Splits a change of colour into how much brighter it is, and how far it is from a mere shadow."""
    light, blue_red, green = cv2.split(cv2.transform(change, LIGHT_AND_TINTS))
    return light, cv2.magnitude(blue_red, green)


def edges(plan: Plan, turn: Floats) -> list[Map]:
    """The gain for an outline that crosses each of a grid's axes."""
    offsets = np.stack(np.meshgrid(np.arange(-5, 6), np.arange(-5, 6)), -1) @ turn.T
    gains = []
    for axis in (0, 1):
        across, along = offsets[..., axis], offsets[..., 1 - axis]
        kernel = np.clip(across, -1, 1) * np.clip(3 - abs(across), 0, 1) * np.clip(5 - abs(along), 0, 1)
        change = cv2.filter2D(plan.colour, -1, (kernel * 2 / abs(kernel).sum()).astype(np.float32))
        size = np.sqrt(cv2.transform(change * change, np.full((1, 3), 1 / 3)))
        gains.append(EDGE_GAIN * size / (size + HALF_EDGE) * plan.seen - EDGE_COST)
    return gains


def directions_deg(plan: Plan, inside: Map) -> list[float]:
    """The one or two commonest directions of the edges at some pixels, up to a right angle."""
    smooth = cv2.GaussianBlur(plan.colour, (0, 0), SMOOTH_PX)
    slope = cv2.Scharr(smooth, -1, 1, 0)[inside] + 1j * cv2.Scharr(smooth, -1, 0, 1)[inside]
    doubled = (slope**2).sum(-1)  # so that opposite slopes of two channels add up
    tried = np.arange(0, 90, STEP_DEG)
    nearest = np.round(np.degrees(np.angle(doubled)) / 2 / STEP_DEG).astype(int) % len(tried)
    weights = np.bincount(nearest, abs(doubled) ** VOTE_POWER, len(tried))
    votes = gaussian_filter1d(weights, VOTE_DEG / STEP_DEG, mode="wrap")
    best = int(votes.argmax())
    peaks = (votes >= np.roll(votes, 1)) & (votes >= np.roll(votes, -1))
    others = votes * ((abs((tried - tried[best] + 45) % 90 - 45) > APART_DEG) & peaks)
    return [float(tried[best])] + (
        [float(tried[others.argmax()])] if others.max() > SECOND_SHARE * votes[best] else []
    )
