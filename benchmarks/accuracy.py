"""How right the vision is on rendered tables: `python -m benchmarks.accuracy [FOLDER...] [--way WAY]`.

A folder is a table, or holds tables; the default is tests/tables. Each way of looking is scored on the
tables that have its pictures. docs/accuracy.md describes the files and the figures.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from benchmarks import scoring
from benchmarks.scoring import Alignment, Json, Scores
from calibration.camera import STUD_MM, Camera
from calibration.fit import on_level
from calibration.placing import place_photos
from calibration.result import CalibrationError, PlacedPhoto
from calibration.studs import calibrate_from_studs
from vision.sources import open_photo

ROOT = Path(__file__).resolve().parents[1]
CAMERA_LEVEL_MM = 100.0  # where cameras are compared: about a castle wall's top


class TableFolder:
    """A folder with pictures, what a player would tell of them, and their truth."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.truth: Json = json.loads((folder / "truth.json").read_bytes())
        self.told: Json = json.loads((folder / "setup.json").read_bytes())
        self.phone: list[str] = list(self.truth.get("phone", ()))

    def webcam_flags(self) -> list[str]:
        flags = ["--camera-height", f"{self.told['camera_height_mm']}mm"]
        if "corners_px" in self.told:
            flags += ["--corners", " ".join(f"{x},{y}" for x, y in self.told["corners_px"])]
            flags += ["--size", "{}x{}mm".format(*self.told["size_mm"])]
            for tap in self.told.get("wall_taps", ()):
                flags += ["--wall", "{},{},{}".format(*tap["px"], tap["bricks"])]
        return flags

    def run(
        self, command: str, files: Sequence[str], flags: Sequence[str] = (), views: Sequence[str] = ()
    ) -> list[Json]:
        """The lines that the command prints. A refusal gives none, which counts against every figure."""
        words = [str(self.folder / name) for name in files]
        words += [f"--view={self.folder / name}" for name in views]
        words += [*flags, "--roster", str(self.folder / "roster.toml"), "--json"]
        done = subprocess.run(
            [sys.executable, "-m", "server", command, *words],
            capture_output=True,
            encoding="utf-8",
            cwd=ROOT,
            check=False,
        )
        if done.returncode:
            print(f"{self.folder.name}: {done.stderr.strip()}", file=sys.stderr)
        return [json.loads(line) for line in done.stdout.splitlines()]


def score_scan(
    table: TableFolder, lines: list[Json], units: list[Json], scores: Scores, scenery: bool = True
) -> None:
    scan = lines[0] if lines else {"table": {"size_mm": (0, 0)}, "units": [], "walls": []}
    alignment = Alignment.of(scan["units"], units)
    sizes_mm = np.sort([scan["table"]["size_mm"], table.truth["table_mm"]])
    scores.add("table size right %", [np.ptp(sizes_mm, axis=0).max() < STUD_MM])
    scoring.score_units(scan["units"], units, alignment, scores)
    if scenery:
        scoring.score_scenery(scan["walls"], table.truth, alignment, scores)


def webcam(table: TableFolder, scores: Scores) -> None:
    if (table.folder / "photo.jpg").exists():
        score_scan(
            table, table.run("scan", ["photo.jpg"], table.webcam_flags()), table.truth["units"], scores
        )


def walk_round(table: TableFolder, scores: Scores) -> None:
    if table.phone:
        lines = table.run("scan", ["photo.jpg"], table.webcam_flags(), table.phone)
        score_scan(table, lines, table.truth["units"], scores)


def phones(table: TableFolder, scores: Scores) -> None:
    if table.phone:
        lines = table.run("scan", table.phone[:1], views=table.phone[1:])
        score_scan(table, lines, table.truth["phone"][table.phone[0]]["units"], scores)


def one_photo(table: TableFolder, scores: Scores) -> None:
    """The first of the walk round, and the one from the opposite side."""
    for name in table.phone[:: max(1, len(table.phone) // 2)][:2]:
        score_scan(
            table, table.run("scan", [name]), table.truth["phone"][name]["units"], scores, scenery=False
        )


def snaps(table: TableFolder, scores: Scores) -> None:
    if turns := table.truth.get("turns"):
        lines = table.run("track", [table.phone[0], *turns], views=table.phone[1:])
        rests = [table.truth["units"], *(turn["units"] for turn in turns.values())]
        scoring.score_moves([line["units"] for line in lines] or [[]] * len(rests), rests, scores)


def video(table: TableFolder, scores: Scores) -> None:
    if rests := table.truth.get("rests"):
        lines = table.run("track", ["game.mp4"], table.webcam_flags())
        reports = [
            next((line["units"] for line in reversed(lines) if line["t"] <= rest["to_s"]), [])
            for rest in rests
        ]
        scoring.score_units(
            reports[0], rests[0]["units"], Alignment.of(reports[0], rests[0]["units"]), scores
        )
        scoring.score_moves(reports, [rest["units"] for rest in rests], scores)


def dice(table: TableFolder, scores: Scores) -> None:
    if table.truth.get("dice"):
        lines = table.run("scan", ["photo.jpg"], [*table.webcam_flags(), "--dice"])
        scan = lines[0] if lines else {"units": [], "dice": []}
        scoring.score_dice(
            scan["dice"], table.truth["dice"], Alignment.of(scan["units"], table.truth["units"]), scores
        )


def cameras(table: TableFolder, scores: Scores) -> None:
    """How far from their true places the placed photos see things, all in the webcam's frame."""
    if not table.phone:
        return
    image = open_photo(table.folder / "photo.jpg").image
    try:
        first = PlacedPhoto(image, calibrate_from_studs(image, table.told["camera_height_mm"]))
    except CalibrationError:
        scores.add("photos placed %", [False] * len(table.phone))
        return
    walk = place_photos(first, (open_photo(table.folder / name) for name in table.phone))
    scores.add("photos placed %", [name in {view.name for view in walk.views} for name in table.phone])
    spots = np.random.default_rng(0).uniform(0, table.truth["table_mm"], (200, 2))

    def seen(photo: PlacedPhoto, known: Json, z_mm: float) -> tuple[np.ndarray, np.ndarray]:
        true = true_camera(known, photo.calibration.camera.size_px)
        pixels = true.pixel_from_table(on_level(spots, z_mm))
        shown = ((pixels > 0) & (pixels < true.size_px)).all(1)
        return photo.calibration.camera.table_from_pixel(pixels[shown], z_mm) @ (1, 1j), spots[shown] @ (
            1,
            1j,
        )

    found, true = seen(walk.first, table.truth["camera"], 0)
    turn = 1j ** round(np.angle(np.vdot(found - found.mean(), true - true.mean())) / (np.pi / 2))
    alignment = Alignment(turn, complex(np.round((true - turn * found).mean() / STUD_MM) * STUD_MM))
    known = [table.truth["camera"], *(table.truth["phone"][view.name]["camera"] for view in walk.views)]
    for photo, camera in zip((walk.first, *walk.views), known, strict=True):
        found, true = seen(photo, camera, CAMERA_LEVEL_MM)
        scores.add(
            f"{'webcam' if photo is walk.first else 'phones'} p95 mm", abs(alignment.moved(found) - true)
        )


def true_camera(known: Json, size_px: tuple[int, int]) -> Camera:
    (focal_px, _, x_px), (_, _, y_px), _ = known["matrix"]
    k1, k2, *_ = known["distortion"]
    return Camera(
        size_px, focal_px, (x_px, y_px), (k1, k2), np.array(known["rotation"]), np.array(known["position_mm"])
    )


WAYS: dict[str, Callable[[TableFolder, Scores], None]] = {
    way.__name__.replace("_", "-"): way
    for way in (webcam, walk_round, phones, one_photo, snaps, video, dice, cameras)
}


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument(
        "folders", nargs="*", type=Path, default=[ROOT / "tests" / "tables"], metavar="FOLDER"
    )
    parser.add_argument("--way", action="append", choices=WAYS, help="all by default; may be repeated")
    parser.add_argument("--json", action="store_true", help="print only the totals, as JSON")
    told = parser.parse_args(arguments)
    found = [
        truth
        for folder in told.folders
        for glob in ("truth.json", "*/truth.json")
        for truth in sorted(folder.glob(glob))
    ]
    if not found:
        parser.error("no table is there: name a folder with a truth.json, or one that holds such folders")
    totals = {}
    for way in told.way or WAYS:
        total = Scores()
        for truth in found:
            scores = Scores()
            WAYS[way](TableFolder(truth.parent), scores)
            total.extend(scores)
            if scores.samples and not told.json:
                row = ", ".join(f"{figure} {value:.3g}" for figure, value in scores.figures().items())
                print(f"{way}, {truth.parent.name}: {row}", flush=True)
        totals[way] = total.figures()
    if told.json:
        print(json.dumps(totals))
        return 0
    for way, figures in totals.items():
        if figures:
            print(f"\n{way}", *(f"  {figure:30}{value:8.1f}" for figure, value in figures.items()), sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
