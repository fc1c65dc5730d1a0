"""Where a piece and its badges are in the picture."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from calibration.camera import STUD_MM, Camera, Floats
from vision.things import Mount, Piece, Sighting
from vision.tracking.thumbnail import Box

SQUARE = np.array([(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)])
FIGURE_MM = (22.0, 24.0)  # front to back, and across the arms
FIGURE_HEIGHT_MM = 40.0  # to the top of the head


def badge_centre(unit: Sighting, mount: Mount) -> Floats:
    """(3,) on top of the tiles."""
    x_mm, y_mm = _feet(unit) + turned(np.array(mount.offset_mm), unit.heading_deg)
    return np.array([x_mm, y_mm, unit.z_mm + mount.height_mm])


def badge_corners(centre_mm: Floats, heading_deg: float) -> Floats:
    """(4, 3)"""
    offsets_mm: Floats = np.column_stack([turned(SQUARE * STUD_MM, heading_deg), np.zeros(4)])
    return centre_mm + offsets_mm


def outline_px(piece: Piece, unit: Sighting, camera: Camera) -> Floats:
    """(n, 2) convex, round the body and the badges."""
    base = _feet(unit) + turned(SQUARE * (piece.hull_mm or FIGURE_MM) / 2, unit.heading_deg)
    top_mm = piece.badge.height_mm if piece.hull_mm else FIGURE_HEIGHT_MM
    points = [np.column_stack([base, np.full(4, unit.z_mm + z_mm)]) for z_mm in (0.0, top_mm)]
    for mount in filter(None, (piece.badge, piece.turret)):
        points.append(badge_corners(badge_centre(unit, mount), unit.heading_deg))
    pixels = camera.pixel_from_table(np.vstack(points))
    return cv2.convexHull(pixels.astype(np.float32)).reshape(-1, 2).astype(float)


def box_round(pixels: Floats, margin_px: float = 0.0) -> Box:
    left, top = np.floor(pixels.min(axis=0) - margin_px).astype(int).tolist()
    right, bottom = np.ceil(pixels.max(axis=0) + margin_px).astype(int).tolist()
    return left, top, right, bottom


def turned(points: Floats, by_deg: float) -> Floats:
    cos, sin = np.cos(np.radians(by_deg)), np.sin(np.radians(by_deg))
    result: Floats = points @ np.array([[cos, sin], [-sin, cos]])
    return result


def turn_deg(before_deg: float, after_deg: float) -> float:
    """From -180 to 180."""
    return (after_deg - before_deg + 180) % 360 - 180


def with_turret(reading: Sighting, before: Sighting) -> Sighting:
    """A turret that is out of sight turns with its hull."""
    if reading.turret_heading_deg is not None or before.turret_heading_deg is None:
        return reading
    aim_deg = before.turret_heading_deg + turn_deg(before.heading_deg, reading.heading_deg)
    return replace(reading, turret_heading_deg=aim_deg % 360)


def _feet(unit: Sighting) -> Floats:
    return np.array([unit.x_mm, unit.y_mm])
