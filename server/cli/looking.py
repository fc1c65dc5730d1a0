"""`scan`, `track` and `cameras`."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table

from calibration.camera import BRICK_MM, Image
from rules.roster import Entry
from server.convert import pieces_of
from server.files import InputError
from server.files.scans import scan_json, units_json, walls_json
from vision import scan as scanning
from vision.drawing import draw_scan
from vision.sources import list_cameras, read_photo, read_video
from vision.things import Scan, Setup, Sighting

# Names are the players' own text, never markup.
out = Console(markup=False, emoji=False, highlight=False)
aside = Console(markup=False, emoji=False, highlight=False, stderr=True, soft_wrap=True)


def scan(
    photo: Path, roster: Sequence[Entry], setup: Setup, flip: bool, as_json: bool, overlay: Path | None
) -> None:
    if overlay:
        _check_overlay(overlay, photo)
    pieces = pieces_of(roster)
    with aside.status("Reading the table"):
        image = read_photo(photo)
        setup = _checked(setup, image, flip)
        image = cv2.flip(image, 1) if flip else image
        found = scanning.scan(image, pieces, setup)
    if overlay:
        _save(draw_scan(image, found, pieces), overlay)
    if as_json:
        print(json.dumps(scan_json(found)))
    else:
        _print_scan(found, [piece.name for piece in pieces])
    _advise(found)


def track(video: Path, roster: Sequence[Entry], setup: Setup, flip: bool, as_json: bool) -> None:
    from vision.tracking import Tracker

    tracker: Tracker | None = None
    before: Sequence[Sighting] | None = None
    progress = Spinner("dots", "Watching")
    # Rich would otherwise carry results that are meant for a file over to the terminal.
    with Live(progress, console=aside, transient=True, redirect_stdout=sys.stdout.isatty()):
        for t_s, image in read_video(video):
            progress.update(text=f"Watching: {t_s:.0f} s")
            tracker = tracker or Tracker(pieces_of(roster), _checked(setup, image, flip))
            report = tracker.feed(cv2.flip(image, 1) if flip else image, t_s)
            if report is None:
                continue
            if before is None and tracker.scan:
                _advise(tracker.scan)
            if as_json:
                line = {"t": round(report.t_s, 3), "units": units_json(report.units), "camera": tracker.state}
                walls = report.changed_walls
                print(json.dumps(line | ({} if walls is None else {"walls": walls_json(walls)})), flush=True)
            else:
                _print_changes(report.t_s, before or (), report.units, report.changed_walls is not None)
            before = report.units
    if before is None:
        problem = tracker and tracker.problem
        raise problem or InputError(f"{video}: the table is never at rest. Record a few still seconds first.")


def cameras(as_json: bool) -> None:
    found = list_cameras()
    if as_json:
        print(json.dumps([{"number": camera.index, "name": camera.name} for camera in found]))
    elif not found:
        raise InputError("no camera was found. Plug one in, or give `play` the address of a phone's stream.")
    else:
        print(*(f"{camera.index}  {camera.name}" for camera in found), sep="\n")


def _checked(setup: Setup, image: Image, flip: bool) -> Setup:
    """The pixels that the player typed, which are of the picture before any flip."""
    height_px, width_px = image.shape[:2]
    for x_px, y_px in (tap.pixel for tap in setup.wall_taps):
        if not (0 <= x_px < width_px and 0 <= y_px < height_px):
            raise InputError(
                f"--wall {x_px:g},{y_px:g} is outside the {width_px}×{height_px} picture. "
                "Count pixels from its top left."
            )
    if not flip:
        return setup
    taps = tuple(replace(t, pixel=(width_px - 1 - t.pixel[0], t.pixel[1])) for t in setup.wall_taps)
    corners = setup.corners_px
    flipped = corners and tuple((width_px - 1 - corners[k][0], corners[k][1]) for k in (1, 0, 3, 2))
    return replace(setup, corners_px=flipped, wall_taps=taps)


def _check_overlay(overlay: Path, photo: Path) -> None:
    if overlay.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise InputError(f"{overlay}: an overlay is a picture. End its name with .png or .jpg.")
    if overlay.exists() and photo.exists() and overlay.samefile(photo):
        raise InputError(f"{overlay}: the overlay would replace the photo. Give it another name.")


def _save(picture: Image, path: Path) -> None:
    try:
        path.write_bytes(cv2.imencode(path.suffix.lower(), picture)[1].tobytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Choose another place for the overlay.") from error


def _advise(found: Scan) -> None:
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
    walls = Table("Wall", "x mm", "y mm", "Bricks high", box=None)
    for number, wall in enumerate(found.walls, 1):
        spans = (f"{min(mm):.0f}–{max(mm):.0f}" for mm in zip(*wall.footprint_mm, strict=True))
        walls.add_row(str(number), *spans, f"{wall.height_mm / BRICK_MM:.3g}")
    out.print(units if found.units else "No units.", walls if found.walls else "No walls.", sep="\n")
    if missing := [name for name in names if name not in {unit.name for unit in found.units}]:
        out.print("Not seen:", ", ".join(missing))
    for stranger in found.strangers:
        out.print(
            f"Badge {stranger.code} at pixel {stranger.pixel[0]:.0f},{stranger.pixel[1]:.0f} is in no roster."
        )


def _print_changes(t_s: float, before: Sequence[Sighting], now: Sequence[Sighting], walls: bool) -> None:
    changes = [
        f"{unit.name} at {unit.x_mm:.0f}, {unit.y_mm:.0f} mm, facing {unit.heading_deg:.0f}°"
        + ("" if unit.turret_heading_deg is None else f", turret {unit.turret_heading_deg:.0f}°")
        + ("" if unit.seen else " (hidden)")
        for unit in now
        if unit not in before
    ]
    changes += [f"{unit.name} is gone" for unit in before if unit.name not in {u.name for u in now}]
    for change in changes + (["the walls have changed"] if walls else []):
        print(f"{t_s:6.1f} s  {change}", flush=True)
