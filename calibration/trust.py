"""Whom to believe when the studs disagree with the tape measure, with EXIF, or with square pixels."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from calibration import advice, fit
from calibration.camera import Camera
from calibration.fit import HANDHELD_SLACK_MM, SLACK_MM, Belief, Evidence
from calibration.result import CalibrationError

FAR_WORSE = 1.6  # times the best fit's miss: on bent plates, any freedom fits somewhat better
TELLING_TILT_DEG = 8.0  # with less, perspective says little of the height
CROPPED_DOUBT = 0.05  # of the diagonal: how far off the middle the lens of a cropped picture may be
MOST_CROPPED = 0.22  # of the diagonal: a lens further off the middle only stands in for a stretch
CLEARLY_CROPPED = 1.45  # times a cropped fit's miss: on bent plates, a wrong height's stays under it
WRONG_HEIGHT_DOUBT = 1.0  # a share: so wide that the perspective alone decides
LEAST_STRETCH = 0.007  # less moves nothing by over 2 mm, and loose or bent plates can look like it
EXPLAINED_BY_BENDING = 0.015  # a stretch: so slight a disagreement never overrules a height
WRONG_HINT = 3.0  # standard errors between EXIF and the perspective, at which EXIF is dropped
HOPELESS_MM = 4 * SLACK_MM  # so bad a miss overrules the height even with little tilt
STRETCH_DOUBT = 0.3  # a logarithm: wide enough for a 4:3 picture that was stretched to 16:9
NEEDLESS_HINT = 0.25  # of EXIF's doubt: a perspective with less gains nothing from it


def fit_webcam(evidence: Evidence, height_mm: float) -> Camera:
    """Believe the height, and that the picture is whole and unstretched, unless a doubt fits far better."""
    told = Belief(height_mm, fit.TAPE_DOUBT)
    trusting = fit.fit_camera(evidence, told)
    if evidence.miss_mm(trusting) < SLACK_MM:
        return trusting
    stretch, unstretched, stretched_miss_mm = _stretch(evidence, told)
    doubting = _other_cameras(evidence, told)
    good_mm = np.hypot(FAR_WORSE * np.nanmin([*map(evidence.miss_mm, doubting), stretched_miss_mm]), SLACK_MM)
    if evidence.miss_mm(trusting) < good_mm:
        return trusting
    overruling = next((camera for camera in doubting if evidence.miss_mm(camera) < good_mm), None)
    telling = overruling is not None and fit.tilt_deg(overruling) > TELLING_TILT_DEG
    if stretched_miss_mm < good_mm:
        # A wrong height and a stretched picture can look the same. Usual lenses settle it, where they can.
        told_is_usual = advice.is_usual_lens(unstretched)
        if overruling and told_is_usual and abs(stretch) < EXPLAINED_BY_BENDING:
            return trusting
        if not overruling or (told_is_usual and not (telling and advice.is_usual_lens(overruling))):
            _refuse_stretch(stretch)
            return trusting
    return overruling if overruling and (telling or evidence.miss_mm(trusting) > HOPELESS_MM) else trusting


def _other_cameras(evidence: Evidence, told: Belief) -> list[Camera]:
    """If the height is wrong, and if the picture was cropped. At a slant both may fit."""
    raised = fit.fit_camera(evidence, replace(told, height_doubt=WRONG_HEIGHT_DOUBT))
    cropped = fit.fit_camera(evidence, replace(told, centre_doubt=CROPPED_DOUBT))
    if not fit.off_centre(cropped) < MOST_CROPPED:
        return [raised]
    is_clear = evidence.miss_mm(raised) > CLEARLY_CROPPED * evidence.miss_mm(cropped)
    return [cropped] if is_clear else [raised, cropped]


def fit_handheld(evidence: Evidence, focal_hint_px: float | None) -> tuple[Camera, float]:
    """The camera, and the doubt that is left in its focal length, as a share."""
    usual, hinted = fit.handheld(evidence.size_px, None), fit.handheld(evidence.size_px, focal_hint_px)
    camera = fit.fit_camera(evidence, usual)
    if evidence.miss_mm(camera) > HANDHELD_SLACK_MM:
        cropped = replace(usual, centre_doubt=CROPPED_DOUBT, bend_doubt=fit.WEBCAM_BEND_DOUBT)
        other = fit.fit_camera(evidence, cropped)
        stretch, _, stretched_miss_mm = _stretch(evidence, usual)
        if np.hypot(stretched_miss_mm, HANDHELD_SLACK_MM) < min(
            evidence.miss_mm(camera), evidence.miss_mm(other)
        ):
            _refuse_stretch(stretch)
        if np.hypot(evidence.miss_mm(other), HANDHELD_SLACK_MM) < evidence.miss_mm(camera):
            return other, fit.focal_doubt(evidence, other)
    doubt = fit.focal_doubt(evidence, camera)
    apart = abs(np.log(hinted.focal_px / camera.focal_px)) / np.hypot(doubt, hinted.focal_doubt)
    if hinted == usual or doubt < hinted.focal_doubt * NEEDLESS_HINT or apart > WRONG_HINT:
        return camera, doubt
    # Bent plates mislead a weak perspective, so it counts against EXIF only as far as it can be trusted.
    focal_px = np.exp(
        np.average(np.log([camera.focal_px, hinted.focal_px]), weights=[doubt**-2, hinted.focal_doubt**-2])
    )
    settled = replace(hinted, focal_px=float(focal_px), focal_doubt=fit.SAME_LENS_DOUBT)
    return fit.fit_camera(evidence, settled), min(doubt, hinted.focal_doubt)


def _stretch(evidence: Evidence, belief: Belief) -> tuple[float, Camera, float]:
    """The logarithm of how much too wide the picture is, the camera without that, and its miss in mm."""
    camera, stretch = fit.fit_stretched(evidence, belief, stretch_doubt=STRETCH_DOUBT)
    return stretch, camera, evidence.unstretched(stretch).miss_mm(camera)


def _refuse_stretch(stretch: float) -> None:
    if abs(stretch) > LEAST_STRETCH:
        shape = f"{abs(np.expm1(stretch)):.0%} too {'wide' if stretch > 0 else 'narrow'}"
        raise CalibrationError(
            f"The picture is stretched, so that the studs are {shape}: "
            "in the camera's app, choose a size with the sensor's own aspect, such as 1920 × 1080."
        )
