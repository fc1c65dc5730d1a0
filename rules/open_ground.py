"""Brick War's sight and movement as ruled, for the other games that are played off the grid."""

from __future__ import annotations

from shapely.geometry.base import BaseGeometry

from rules import geometry as geo
from rules.common import afield, pose_of
from rules.display import Shape, Style
from rules.state import State, Unit
from rules.table import INCH_MM, Pose


def body_of(unit: Unit, pose: Pose | None = None) -> geo.Body:
    return geo.Body(unit.name, pose or pose_of(unit), unit.hull_mm, unit.top_mm)


def scene_of(state: State) -> geo.Scene:
    return geo.prepare(state.table, [body_of(unit) for unit in afield(state) if unit.hull_mm])


def stand_on_floors(state: State) -> None:
    """A unit put down by finger has no height, and a rebuilt wall may have left one in the air."""
    scene = geo.prepare(state.table)
    for unit in afield(state):
        pose = pose_of(unit)
        floor_mm = scene.floor_at(scene.beside_walls(pose.spot, pose.z_mm), pose.z_mm)
        if floor_mm is not None:
            unit.pose = pose.model_copy(update={"z_mm": floor_mm})


def inches(distance_mm: float) -> str:
    return f"{distance_mm / INCH_MM:.1f} inches"


def shading(area: BaseGeometry, style: Style, label: str) -> list[Shape]:
    outline = geo.rings(area)
    return [Shape(style=style, rings_mm=outline, label=label)] if outline else []


def sight_shapes(shot: geo.Shot) -> list[Shape]:
    if shot.in_sight:
        return [Shape(style="sight", line_mm=shot.line_mm, label="Line of sight")]
    blamed = shading(shot.blame.shape, "blame", "In the way") if shot.blame else []
    return [Shape(style="blocked", line_mm=shot.line_mm, label="Blocked"), *blamed]
