"""The JSON that `scan` and `track` print, and that `check` reads."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, ValidationError

from rules.table import Pose, Table, Wall
from server.files.text import InputError, decode, first_fault

if TYPE_CHECKING:
    from vision import things

FORMAT = 1


def units_json(units: Sequence[things.Sighting]) -> list[dict[str, Any]]:
    def keys(unit: things.Sighting) -> dict[str, Any]:
        lengths = {key: round(float(getattr(unit, key)), 2) for key in ("x_mm", "y_mm", "z_mm")}
        turns = {"heading_deg": unit.heading_deg, "turret_heading_deg": unit.turret_heading_deg}
        headings = {key: round(float(deg), 1) % 360 for key, deg in turns.items() if deg is not None}
        return {"name": unit.name, **lengths, **headings, "seen": bool(unit.seen)}

    return [keys(unit) for unit in units]


def walls_json(walls: Sequence[things.Wall]) -> list[dict[str, Any]]:
    def ring(points: Sequence[things.Spot]) -> list[list[float]]:
        return [[round(float(x), 1), round(float(y), 1)] for x, y in points]

    return [
        {"footprint_mm": ring(wall.footprint_mm), "height_mm": round(float(wall.height_mm), 1)}
        | ({"holes_mm": [ring(hole) for hole in wall.holes_mm]} if wall.holes_mm else {})
        for wall in walls
    ]


def scan_json(scan: things.Scan) -> dict[str, Any]:
    found = scan.calibration
    return {
        "format": FORMAT,
        "table": {
            "size_mm": [round(float(side), 1) for side in found.size_mm],
            "stud_px": round(float(found.stud_px), 2),
            "error_mm": round(float(found.error_mm), 2),
        },
        "units": units_json(scan.units),
        "walls": walls_json(scan.walls),
        "other_badges": [
            {"badge": stranger.code, "pixel": [round(float(at)) for at in stranger.pixel]}
            for stranger in scan.strangers
        ],
        "mirrored": bool(scan.mirrored),
        "advice": list(scan.advice),
    }


class _Unit(Pose):
    model_config = ConfigDict(extra="ignore")
    name: str


class _Wall(Wall):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)


class _Board(BaseModel):
    size_mm: tuple[float, float]


class _Scan(BaseModel):
    format: int = FORMAT
    table: _Board
    units: list[_Unit]
    walls: list[_Wall]


def parse_scan(data: bytes) -> tuple[Table, dict[str, Pose]]:
    text = decode(data)
    try:
        tree = json.loads(text)
    except (ValueError, RecursionError) as error:
        fault = "is not whole JSON" if text.strip() else "is empty"
        raise InputError(f"the scan {fault}. Make it again with `studsight scan --json`.") from error
    if not isinstance(tree, dict):
        raise InputError("this is not a scan. Make one with `studsight scan --json`.")
    if isinstance(tree.get("format"), int | float) and tree["format"] > FORMAT:
        raise InputError(f"this scan has format {tree['format']}, from a newer Studsight. Update Studsight.")
    try:
        scan = _Scan.model_validate(tree)
        walls = [wall.model_dump() | {"id": wall.id or f"wall-{n}"} for n, wall in enumerate(scan.walls, 1)]
        table = Table.model_validate({"size_mm": scan.table.size_mm, "walls": walls})
    except ValidationError as error:
        raise InputError(first_fault(error)) from error
    poses = {unit.name: Pose(**unit.model_dump(exclude={"name"})) for unit in scan.units}
    if len(poses) < len(scan.units):
        raise InputError("the scan lists a unit twice. Keep one.")
    return table, poses
