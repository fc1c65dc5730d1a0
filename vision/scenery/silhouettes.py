"""How well the silhouettes of many small upright prisms fit one part of a plan. Spots are complex: x + iy."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from vision.overhead import colours_at
from vision.scenery.colours import LIGHT_AND_TINTS
from vision.scenery.plan import PX_PER_MM, Map, Plan

WAYS = 8  # directions in half a turn, in which edges are measured
SMOOTH_PX = 0.7
HALF_LIGHT, HALF_TINT = 0.12, 0.08  # for each pixel: the changes of log colour that count as half an edge
UP_SIDE = (np.arange(10) + 0.5) / 10  # shares of the height, where an upright edge is sampled
PLAIN_SIDE_MM = 3.0  # a side that shows so wide sets its upper edge apart from its foot


@dataclass(frozen=True, eq=False)
class Rims:
    """The footprints of n convex prisms, each as m points."""

    spots_mm: Map  # (n, m)
    outward_mm: Map  # (n, m): square to the rim, and as long as the stretch that a point stands for
    heights_mm: Map  # (n,)


@dataclass(frozen=True, eq=False)
class Fits:
    """For each prism. An edge counts from 0 to 1 for each millimetre."""

    outline_mm: Map
    light_edge_mm: Map
    tint_edge_mm: Map  # which a shadow lacks
    crease_mm: Map  # between the top and the sides that show
    crease_edge_mm: Map
    area_mm2: Map
    sums_mm2: Map  # (k, n): of the given maps over the silhouette


def fits_of(rims: Rims, plan: Plan, maps: Map) -> Fits:
    """`maps` are (rows, columns, k), of the plan's size."""
    foot, lens_mm = complex(*plan.lens_mm[:2]), plan.lens_mm[2]
    clues, from_foot, outward = _clues(plan, maps), rims.spots_mm - foot, rims.outward_mm

    def sampled(spots_mm: Map, normals: Map) -> Map:
        pixels = (spots_mm + (foot - complex(*plan.origin_mm))) * PX_PER_MM - (0.5 + 0.5j)
        way = np.rint(np.angle(normals) * WAYS / np.pi) % WAYS
        rows = pixels.imag.clip(0, len(maps) - 1) + way * len(maps)
        return np.moveaxis(colours_at(clues, pixels.real + 1j * rows), -1, 0)

    rise = (rims.heights_mm / (lens_mm - rims.heights_mm))[:, None]
    side_mm = -rise * (from_foot * outward.conj()).real / abs(outward)  # how wide each side shows
    swell = np.where(side_mm > 0, 1, 1 + rise)
    bearings = np.angle(from_foot * from_foot.mean(1, keepdims=True).conj())
    left, right = (
        np.take_along_axis(from_foot, at(bearings, 1)[:, None], 1) for at in (np.argmax, np.argmin)
    )
    step = (side_mm > 0).any(1, keepdims=True) * rise * np.full(len(UP_SIDE), 1 / len(UP_SIDE))
    outline = np.hstack([from_foot * swell, left * (1 + rise * UP_SIDE), right * (1 + rise * UP_SIDE)])
    normals = np.hstack([outward * swell, 1j * left * step, -1j * right * step])
    along, lengths = sampled(outline, normals), abs(normals)
    crease = abs(outward) * np.clip(side_mm / PLAIN_SIDE_MM, 0, 1)
    # By Green's theorem, a sum over an area is one of running sums round its outline.
    running = np.concatenate([outline.real[None], along[2:]])
    area_mm2, *sums_mm2 = ((running - running[..., :1]) * normals.real).sum(-1)
    return Fits(
        lengths.sum(1),
        (along[0] * lengths).sum(1),
        (along[1] * lengths).sum(1),
        crease.sum(1),
        (sampled(from_foot * (1 + rise), outward)[0] * crease).sum(1),
        area_mm2,
        np.array(sums_mm2),
    )


def _clues(plan: Plan, maps: Map) -> Map:
    """Edges in light and in tint, then the maps' running sums. Each way's rows follow the last's."""
    looks = cv2.GaussianBlur(cv2.transform(plan.colour, LIGHT_AND_TINTS), (0, 0), SMOOTH_PX)
    across, down = (cv2.Sobel(looks, -1, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    turns = np.arange(WAYS) * np.pi / WAYS
    slopes = np.vstack([cv2.addWeighted(across, np.cos(turn), down, np.sin(turn), 0) for turn in turns])
    light, tint = abs(slopes[..., 0]), np.hypot(slopes[..., 1], slopes[..., 2])
    running = np.tile((np.cumsum(maps, 1) - maps / 2) / PX_PER_MM, (WAYS, 1, 1))
    return np.dstack([light / (light + HALF_LIGHT), tint / (tint + HALF_TINT), running])
