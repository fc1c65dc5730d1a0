"""`scan` and `cameras`."""

from __future__ import annotations

import json
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import cv2
from rich.console import Console
from rich.table import Table

from calibration.camera import BRICK_MM, Image
from server.cli.pictures import Told, scan_photo
from server.files import InputError
from server.files.scans import dice_json, scan_json
from vision.drawing import draw_scan
from vision.sources import list_cameras
from vision.things import Scan, Wall

# Names are the players' own text, never markup.
out = Console(markup=False, emoji=False, highlight=False)
aside = Console(markup=False, emoji=False, highlight=False, stderr=True, soft_wrap=True)


def scan(photo: Path, told: Told, with_dice: bool, as_json: bool, overlay: Path | None) -> None:
    if overlay:
        _check_overlay(overlay, [photo, *told.views])
    told.check_files([photo])
    with aside.status("Reading the table"):
        image, found = scan_photo(photo, told)
    dice = dice_json(found.dice)
    if overlay:
        _save(draw_scan(image, found, told.pieces), overlay)
    if as_json:
        print(json.dumps(scan_json(found) | ({"dice": dice} if with_dice else {})))
    else:
        _print_scan(found, [piece.name for piece in told.pieces])
        lines = [f"A die shows {die['value']} at {die['x_mm']:.0f}, {die['y_mm']:.0f} mm." for die in dice]
        if with_dice:
            out.print("\n".join(lines) or "No dice.")
    advise(found)


def cameras(as_json: bool) -> None:
    found = list_cameras()
    if as_json:
        print(json.dumps([{"number": camera.index, "name": camera.name} for camera in found]))
    elif not found:
        raise InputError("no camera was found. Plug one in, or give `play` the address of a phone's stream.")
    else:
        print(*(f"{camera.index}  {camera.name}" for camera in found), sep="\n")


def _check_overlay(overlay: Path, photos: Sequence[Path]) -> None:
    if overlay.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise InputError(f"{overlay}: an overlay is a picture. End its name with .png or .jpg.")
    if overlay.exists() and any(photo.exists() and overlay.samefile(photo) for photo in photos):
        raise InputError(f"{overlay}: the overlay would replace the photo. Give it another name.")


def _save(picture: Image, path: Path) -> None:
    try:
        path.write_bytes(cv2.imencode(path.suffix.lower(), picture)[1].tobytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Choose another place for the overlay.") from error


def advise(found: Scan) -> None:
    for advice in found.advice:
        aside.print(advice)
    if found.mirrored:
        aside.print("Add --flip to read a mirrored picture.")


def _print_scan(found: Scan, names: Sequence[str]) -> None:
    board = found.calibration
    out.print(
        f"Table {board.size_mm[0]:.0f} × {board.size_mm[1]:.0f} mm, studs {board.stud_px:.1f} px apart, "
        f"calibrated to {board.error_mm:.1f} mm."
    )
    units = Table("Unit", "x mm", "y mm", "z mm", "Heading", "Turret", box=None)
    for unit in found.units:
        turret = "" if unit.turret_heading_deg is None else f"{unit.turret_heading_deg:.0f}°"
        place = (f"{mm:.1f}" for mm in (unit.x_mm, unit.y_mm, unit.z_mm))
        units.add_row(unit.name, *place, f"{unit.heading_deg:.0f}°", turret)
    walls = _scenery_table(found.walls)
    out.print(units if found.units else "No units.", walls if found.walls else "No walls.", sep="\n")
    if missing := [name for name in names if name not in {unit.name for unit in found.units}]:
        out.print("Not seen:", ", ".join(missing))
    for stranger in found.strangers:
        out.print(
            f"Badge {stranger.code} at pixel {stranger.pixel[0]:.0f},{stranger.pixel[1]:.0f} is in no roster."
        )


def _scenery_table(walls: Sequence[Wall]) -> Table:
    """One row for each thing, however many prisms it has."""
    table = Table("Wall", "x mm", "y mm", "Bricks high", box=None)
    things = groupby(sorted(walls, key=lambda wall: wall.thing), lambda wall: wall.thing or id(wall))
    for number, (_, group) in enumerate(things, 1):
        prisms = list(group)
        corners = [corner for prism in prisms for corner in prism.footprint_mm]
        spans = (f"{min(mm):.0f}–{max(mm):.0f}" for mm in zip(*corners, strict=True))
        tallest = max(prisms, key=lambda prism: prism.height_mm)
        table.add_row(
            str(number), *spans, f"{tallest.height_mm / BRICK_MM:.3g}" + " (a guess)" * tallest.guessed
        )
    return table
