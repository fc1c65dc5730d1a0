"""Photos from one phone share a lens, which all of them together fix better than any one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration import advice, fit
from calibration.placing.known import measurements_of, remember
from calibration.relocate import with_camera
from calibration.result import PlacedPhoto

SAME_PHONE = 3.0  # standard errors between two focal lengths, beyond which they are different lenses
SAME_SHAPE = 0.01  # between two pictures' ratios of sides
SHARED_BEND_DOUBT = 0.004  # of the picture's radius


def with_shared_lens(photo: PlacedPhoto, others: Sequence[PlacedPhoto]) -> PlacedPhoto:
    """Unchanged if it is a webcam's picture, or none of the others is from the same phone."""
    own = measurements_of(photo)
    family = [photo, *(other for other in others if other is not photo and _may_share(photo, other))]
    if own.evidence is None or len(family) == 1:
        return photo
    # A photo from straight above agrees with every phone, so it follows the surest of them.
    surest = min(family, key=_doubt)
    family = [member for member in family if _may_share(surest, member)]
    weights = np.array([_doubt(member) ** -2 for member in family])
    camera = photo.calibration.camera
    focal_px = np.exp(np.average([_focal(member) for member in family], weights=weights)) * max(
        camera.size_px
    )
    k1, k2 = np.average([member.calibration.camera.distortion for member in family], 0, weights)
    belief = fit.Belief(
        focal_px=focal_px, focal_doubt=fit.SAME_LENS_DOUBT, distortion=(k1, k2), bend_doubt=SHARED_BEND_DOUBT
    )
    shared = fit.fit_camera(own.evidence, belief)
    if own.evidence.miss_mm(shared) > np.hypot(own.evidence.miss_mm(camera), fit.HANDHELD_SLACK_MM):
        return photo  # cropped, say
    notes = [note for note in photo.calibration.advice if note != advice.LENS_ASSUMED]
    notes += advice.about_lens(weights.sum() ** -0.5) if len(notes) < len(photo.calibration.advice) else ()
    calibration = replace(with_camera(photo.calibration, shared), advice=tuple(notes))
    remember(calibration, own)
    return replace(photo, calibration=calibration)


def _may_share(one: PlacedPhoto, other: PlacedPhoto) -> bool:
    if measurements_of(other).evidence is None:
        return False
    shapes = [max(photo.image.shape[:2]) / min(photo.image.shape[:2]) for photo in (one, other)]
    apart = abs(_focal(one) - _focal(other)) / np.hypot(_doubt(one), _doubt(other))
    return bool(abs(shapes[0] - shapes[1]) < SAME_SHAPE and apart < SAME_PHONE)


def _focal(photo: PlacedPhoto) -> float:
    """The logarithm of the focal length over the long side, the same at any size and either way up."""
    camera = photo.calibration.camera
    return float(np.log(camera.focal_px / max(camera.size_px)))


def _doubt(photo: PlacedPhoto) -> float:
    return float(np.hypot(measurements_of(photo).focal_doubt, fit.SAME_LENS_DOUBT))
