"""Where the rays to one badge from several pictures cross: its exact place and height."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.camera import Camera, Floats
from vision.badges.assign import Sighted
from vision.badges.badge import Badge, size_at
from vision.badges.search import PLANE_MM

MISS_MM = 3.5  # by which rays to one badge may miss each other, for the errors of two calibrations
RAY_ERROR_MM = 0.5  # sideways, for a steep ray; mostly from the calibration
LEAST_ERROR_MM = 1.4  # in height: tiles differ, and so do the helmets under them
SAME_HEADING = math.radians(14)  # a figure that has turned by more was moved between the photos
WORST_SIZE_MISFIT = 16.0  # rays that cross at a height which the badge's size rules out do so by chance
NO_CHANCE = 3  # other rays through one point outweigh a size, which a bleached white roof shrinks
WITNESSES = 2  # other pictures, which make an unclear badge a sure one


@dataclass(frozen=True)
class _Ray:
    badge: Badge
    camera: Camera
    picture: int


def crossed(pictures: Sequence[Sighted]) -> list[Sighted]:
    """The pictures, with each badge that others show in the same place given its exact height."""
    rays: dict[str, list[_Ray]] = {}
    for index, seen in enumerate(pictures):
        for badge in (*seen.sure, *seen.unsure):
            rays.setdefault(badge.code, []).append(_Ray(badge, seen.photo.calibration.camera, index))
    result = []
    for index, seen in enumerate(pictures):
        sure: list[Badge] = []
        unsure: list[Badge] = []
        for badge in (*seen.sure, *seen.unsure):
            own = _Ray(badge, seen.photo.calibration.camera, index)
            witnesses = _witnesses(own, [ray for ray in rays[badge.code] if ray.picture != index])
            is_sure = badge in seen.sure or len(witnesses) >= WITNESSES
            (sure if is_sure else unsure).append(_pinned(own, witnesses) if witnesses else badge)
        result.append(replace(seen, sure=sure, unsure=unsure))
    return result


def _witnesses(own: _Ray, others: Sequence[_Ray]) -> list[_Ray]:
    """The most rays that meet this one in one point."""
    others = [
        ray
        for ray in others
        if abs(math.remainder(ray.badge.heading - own.badge.heading, math.tau)) < SAME_HEADING
    ]
    best: list[_Ray] = []
    for ray in others:
        z_mm = _meeting([own, ray])[1]
        spot = own.badge.over(own.camera, z_mm)
        near = [other for other in others if abs(other.badge.over(other.camera, z_mm) - spot) < MISS_MM]
        misfit = max(each.badge.size_misfit(each.camera, z_mm) for each in (own, ray))
        if misfit < WORST_SIZE_MISFIT or len(near) >= NO_CHANCE:
            best = max(best, near, key=len)
    return best


def _meeting(rays: Sequence[_Ray]) -> tuple[complex, float, float]:
    """The spot and height nearest to all the rays, and the error of that height. Sizes have a small say."""
    spots, slopes = np.array([(ray.badge.spot, ray.badge.slope(ray.camera)) for ray in rays]).T
    weights: Floats = 1 / (RAY_ERROR_MM**2 * (1 + abs(slopes) ** 2))
    spot, slope = (weights @ values / weights.sum() for values in (spots, slopes))
    by_size_mm, errors_mm = np.array([ray.badge.height_mm(ray.camera) for ray in rays]).T
    certainty = weights @ abs(slopes - slope) ** 2 + (errors_mm**-2).sum()
    pull = (by_size_mm - PLANE_MM) @ errors_mm**-2 - weights @ ((spots - spot) * (slopes - slope).conj()).real
    rise_mm = float(pull / certainty)
    return complex(spot + slope * rise_mm), PLANE_MM + rise_mm, float(certainty**-0.5)


def _pinned(own: _Ray, witnesses: Sequence[_Ray]) -> Badge:
    rays, camera = [own, *witnesses], own.camera
    spot, z_mm, error_mm = _meeting(rays)
    size, below_lens = float(size_at(camera, z_mm)), complex(*camera.position_mm[:2].tolist())
    return replace(
        own.badge,
        spot=below_lens + (spot - below_lens) * size,
        heading=cmath.phase(sum(cmath.rect(1, ray.badge.heading) for ray in rays)),
        size=size,
        size_error=size * math.hypot(error_mm, LEAST_ERROR_MM) / (float(camera.position_mm[2]) - z_mm),
        # From one side or another, a badge in the air stands clear of whatever seemed to adjoin it.
        apartness=max(ray.badge.apartness for ray in rays),
        inlaid=all(ray.badge.inlaid for ray in rays),
        cost=min(ray.badge.cost for ray in rays),
        witnesses=len(witnesses),
    )
