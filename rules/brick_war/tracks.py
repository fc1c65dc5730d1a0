"""Who was under a vehicle on its way."""

from __future__ import annotations

from dataclasses import replace

from rules import geometry as geo
from rules.brick_war import routes
from rules.brick_war.field import Field
from rules.common import pose_of
from rules.geometry.shapes import bearing_deg
from rules.open_ground import body_of
from rules.state import Unit
from rules.table import Place, turn_deg

TURN_STEPS = 90


def run_overs(field: Field, unit: Unit, path: geo.Path) -> tuple[list[str], list[str]]:
    """Who is plainly run over, and about whom the player must be asked."""
    if len(path.line_mm) < 2:
        return [], []
    doubt_mm = field.house.run_over_doubt_mm
    ways = [path, *_other_way(field, unit, path)]
    under = [_swept(field, unit, way, -doubt_mm) for way in ways]
    sure = [name for name in under[0] if name in under[-1]]
    near = dict.fromkeys(name for way in ways for name in _swept(field, unit, way, doubt_mm))
    return sure, [name for name in near if name not in sure]


def turned_over(field: Field, unit: Unit, to_deg: float) -> list[str]:
    """Who is run over as a hull turns on the spot, the shorter way round."""
    if not field.house.turning_runs_over:
        return []
    start, figures = pose_of(unit), _in_harms_way(field, unit)
    swing_deg = (to_deg - start.heading_deg + 180) % 360 - 180
    headings = (start.heading_deg + swing_deg * step / TURN_STEPS for step in range(1, TURN_STEPS + 1))
    hulls = (body_of(unit, routes.turned(start, heading_deg)) for heading_deg in headings)
    return list(dict.fromkeys(name for hull in hulls for name in geo.touching(field.scene, hull, figures)))


def _in_harms_way(field: Field, unit: Unit) -> list[geo.Body]:
    return [
        figure
        for figure in field.figures()
        if field.house.run_over_friends or field.state.units[figure.name].team != unit.team
    ]


def _swept(field: Field, unit: Unit, path: geo.Path, margin_mm: float) -> list[str]:
    house, body = field.house, body_of(unit)
    figures = [
        figure
        for figure in _in_harms_way(field, unit)
        if house.turning_runs_over or not _is_left_behind(body, path, figure, house.run_over_doubt_mm)
    ]
    return geo.swept(field.scene, body, path, figures, margin_mm)


def _is_left_behind(vehicle: geo.Body, path: geo.Path, figure: geo.Body, margin_mm: float) -> bool:
    """Whether only the tail would catch a figure, as the hull turns on the spot to set off."""
    start, bend = path.line_mm[:2]
    setting_off = replace(vehicle, pose=routes.turned(vehicle.pose, bearing_deg(start, bend)))
    is_behind = turn_deg(setting_off.pose.heading_deg, bearing_deg(start, figure.pose.spot)) >= 90
    return is_behind and setting_off.outline.distance(figure.outline) <= margin_mm


def _other_way(field: Field, unit: Unit, path: geo.Path) -> list[geo.Path]:
    """The way round the other side of an obstacle, if it is as short, give or take the doubt."""
    start, *bends, end = (complex(*spot) for spot in path.line_mm)
    if not bends or start == end:
        return []
    # In these terms the straight line runs from 0 to 1, and a conjugate is a mirror image in it.
    widest = max(((bend - start) / (end - start) for bend in bends), key=lambda bend: abs(bend.imag))
    mirrored = start + widest.conjugate() * (end - start)
    if not field.is_on_table((mirrored.real, mirrored.imag)):
        return []
    body = field.mover(unit)
    out = geo.Reach(field.scene, body, path.length_mm).path_to(Place(x_mm=mirrored.real, y_mm=mirrored.imag))
    if not out.found:
        return []
    midway = body.pose.model_copy(update=dict(zip(("x_mm", "y_mm", "z_mm"), out.end, strict=True)))
    goal = Place(x_mm=end.real, y_mm=end.imag, z_mm=path.end[2])
    onward = geo.Reach(field.scene, replace(body, pose=midway), path.length_mm).path_to(goal)
    if out.length_mm + onward.length_mm > path.length_mm + field.house.run_over_doubt_mm:
        return []
    return [geo.Path(out.points_mm + onward.points_mm[1:])]
