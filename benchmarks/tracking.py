"""The cost and memory of tracking: `python -m benchmarks.tracking [TABLE_FOLDER] [--frames N]`.

The folder holds a game.mp4, with its roster.toml and setup.json. Every ratio is of times from this run.
"""

from __future__ import annotations

import argparse
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import psutil

from benchmarks.peers import THREADS, aruco_pass_s
from calibration.camera import Image
from tests.rendered import TABLES, Rendered
from vision.sources import read_video
from vision.tracking import Tracker

FULL_HD, UHD = (1920, 1080), (3840, 2160)
PEER_EVERY = 25  # frames; the peer is timed among ours, so that both feel the same load
MOST_ARUCO_PASSES, MOST_4K_RATIO, MOST_MB, MOST_GROWTH_MB = 0.5, 4.5, 500, 20


def frames_of(table: Rendered, size_px: tuple[int, int]) -> Iterator[tuple[float, Image]]:
    for t_s, image in read_video(table.folder / "game.mp4"):
        yield t_s, cv2.resize(image, size_px, interpolation=cv2.INTER_CUBIC)


def tracker_for(table: Rendered, size_px: tuple[int, int]) -> Tracker:
    """With its first scan made."""
    setup, (_, image) = table.setup(), next(frames_of(table, size_px))
    scale = size_px[0] / table.image.shape[1]
    corners = setup.corners_px and tuple((x * scale, y * scale) for x, y in setup.corners_px)
    taps = tuple(replace(tap, pixel=(tap.pixel[0] * scale, tap.pixel[1] * scale)) for tap in setup.wall_taps)
    tracker = Tracker(table.pieces(), replace(setup, corners_px=corners, wall_taps=taps))
    tracker.feed(image, -1.0)
    if tracker.problem:
        raise SystemExit(str(tracker.problem))
    return tracker


def frame_cost(table: Rendered, size_px: tuple[int, int]) -> tuple[float, float]:
    """The mean seconds of a frame, and of an ArUco pass at 1080p."""
    tracker, ours, peers = tracker_for(table, size_px), [], []
    for index, (t_s, image) in enumerate(frames_of(table, size_px)):
        started = time.perf_counter()
        tracker.feed(image, t_s)
        ours.append(time.perf_counter() - started)
        if index % PEER_EVERY == 0:
            peers.append(aruco_pass_s([cv2.resize(image, FULL_HD)]))
    return sum(ours) / len(ours), sum(peers) / len(peers)


def memory_mb(table: Rendered, count: int) -> list[float]:
    """The process's peak in each playing of the video. Starting again is a bump and many moves at once."""
    tracker, peaks, fed, start_s = tracker_for(table, FULL_HD), [], 0, 0.0
    process = psutil.Process()
    while fed < count:
        peaks.append(0.0)
        for t_s, image in frames_of(table, FULL_HD):
            tracker.feed(image, start_s + t_s)
            peaks[-1] = max(peaks[-1], process.memory_info().rss / 1e6)
            fed += 1
        start_s += t_s + 0.1
    return peaks


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=TABLES / "game-city")
    parser.add_argument("--frames", type=int, default=10_000, help="for the memory figures")
    arguments = parser.parse_args()
    cv2.setNumThreads(THREADS)
    table = Rendered(arguments.folder)

    peaks_mb = memory_mb(table, arguments.frames)  # first, before 4K frames swell the process
    settled_mb = max(peaks_mb[: len(peaks_mb) // 4 + 1])
    ours_s, aruco_s = frame_cost(table, FULL_HD)
    large_s, aruco_meanwhile_s = frame_cost(table, UHD)
    for name, seconds in {"1080p frame": ours_s, "4K frame": large_s, "ArUco pass": aruco_s}.items():
        print(f"{name + ', ms':40}{1000 * seconds:8.2f}")
    figures = [
        ("Mean frame, in ArUco passes", ours_s / aruco_s, MOST_ARUCO_PASSES),
        ("4K frame, in 1080p frames", large_s / aruco_meanwhile_s / (ours_s / aruco_s), MOST_4K_RATIO),
        (f"Memory over {arguments.frames} frames, MB", max(peaks_mb), MOST_MB),
        ("Growth after the first quarter, MB", max(peaks_mb) - settled_mb, MOST_GROWTH_MB),
    ]
    for name, figure, most in figures:
        print(f"{name:40}{figure:8.2f}   at most {most}{'' if figure <= most else '   MISSED'}")
    return any(figure > most for _, figure, most in figures)


if __name__ == "__main__":
    sys.exit(main())
