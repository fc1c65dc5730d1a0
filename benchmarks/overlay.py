"""What a unit's whole overlay costs, in ArUco passes: `python -m benchmarks.overlay`."""

from __future__ import annotations

import math
import random
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
from shapely import Point, Polygon, union_all

from benchmarks.peers import aruco_pass_s
from calibration.camera import Image
from rules.brick_war import BrickWar
from rules.common import pose_of
from rules.gate import open_game
from rules.play import Command
from rules.roster import Entry
from rules.ruleset import Scenario
from rules.state import State, Unit
from rules.table import BRICK_MM, SPACE_MM, Place, Pose, Table, Wall

PHOTO = Path(__file__).resolve().parents[1] / "tests" / "tables" / "meadow" / "photo.jpg"
MOST_PASSES, MOST_GROWTH = 3, 10
SIZE_MM, UNITS, WALLS = (1024, 512), 40, 60
WEAPONS = ("light", "medium", "heavy", "sniper")
POINTINGS = 2  # for each unit
NOISE_MM = 0.5  # of each corner, as from a camera


def battlefield(times: int, seed: int = 1) -> Scenario:
    """A crowded table with so many times the area, units and walls. One unit in seven is a vehicle."""
    chance = random.Random(seed)
    width_mm, depth_mm = (side * math.sqrt(times) for side in SIZE_MM)
    walls = tuple(_wall(chance, index, width_mm, depth_mm) for index in range(WALLS * times))
    taken = union_all([Polygon(wall.footprint_mm) for wall in walls])
    roster = tuple(_entry(index) for index in range(UNITS * times))
    poses = {}
    for entry in sorted(roster, key=lambda entry: entry.hull_studs is None):
        radius_mm = math.hypot(*entry.hull_mm) / 2 if entry.hull_mm else 6
        while True:
            x_mm, y_mm = (chance.uniform(radius_mm, side - radius_mm) for side in (width_mm, depth_mm))
            if not taken.dwithin(Point(x_mm, y_mm), radius_mm):
                break
        taken = taken.union(Point(x_mm, y_mm).buffer(radius_mm, quad_segs=2))
        poses[entry.name] = Pose(x_mm=x_mm, y_mm=y_mm, heading_deg=chance.uniform(0, 360))
    return Scenario(table=Table(size_mm=(width_mm, depth_mm), walls=walls), roster=roster, poses=poses)


def _wall(chance: random.Random, index: int, width_mm: float, depth_mm: float) -> Wall:
    """A wall of 1 to 8 bricks, on the studs. One in ten is a platform, and one in twenty a bridge."""
    sides = [chance.randrange(32, 129, 16), 48 if index % 10 == 0 else 16]
    chance.shuffle(sides)
    x0, y0 = (
        chance.randrange(0, int(width_mm) - sides[0], 8),
        chance.randrange(0, int(depth_mm) - sides[1], 8),
    )
    x1, y1 = x0 + sides[0], y0 + sides[1]
    corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
    noisy = [(x + chance.gauss(0, NOISE_MM), y + chance.gauss(0, NOISE_MM)) for x, y in corners]
    bottom, top = (5, 6) if index % 20 == 1 else (0, chance.randint(1, 8))
    return Wall(id=str(index), footprint_mm=noisy, bottom_mm=bottom * BRICK_MM, height_mm=top * BRICK_MM)


def _entry(index: int) -> Entry:
    name, team = f"unit {index}", ("red", "blue")[index % 2]
    if index % 7 == 6:
        return Entry(name=name, team=team, hull_studs=(8, 6), traits={"kind": "medium-vehicle"})
    return Entry(
        name=name, team=team, traits={"kind": "minifig", "weapon": WEAPONS[index // 2 % len(WEAPONS)]}
    )


def _shuffle_feet(state: State, chance: random.Random) -> None:
    """Move every unit a little, so that nothing worked out before but the walls can be used again."""
    for unit in state.units.values():
        assert unit.pose
        x_mm, y_mm = (at + chance.uniform(-0.2, 0.2) for at in unit.pose.spot)
        unit.pose = unit.pose.model_copy(update={"x_mm": x_mm, "y_mm": y_mm})


def _places_near(state: State, unit: Unit, chance: random.Random) -> Iterator[Place]:
    """Spots on the table, up to three spaces each way from a unit."""
    for _ in range(POINTINGS):
        x_mm, y_mm = (
            chance.uniform(max(at - 3 * SPACE_MM, 0), min(at + 3 * SPACE_MM, side))
            for at, side in zip(pose_of(unit).spot, state.table.size_mm, strict=True)
        )
        yield Place(x_mm=x_mm, y_mm=y_mm)


def _overlay_s(state: State, command: Command) -> float:
    started = time.perf_counter()
    overlay = BrickWar().overlay(state, command)
    taken_s = time.perf_counter() - started
    if not overlay.verdicts or "reach" not in {shape.style for shape in overlay.shapes}:
        raise SystemExit(f"The overlay of {command.unit} is not whole: {overlay.words}")
    return taken_s


def measure(times: int, frame: Image) -> float:
    """Print a table's costs, and return that of a tapped unit's overlay, in ArUco passes."""
    chance = random.Random(0)
    state = open_game(BrickWar(), battlefield(times), lambda _team, sides, _why: sides).state
    state.table = state.table.model_copy(update={"walls": state.table.walls[::-1]})  # new to the cache
    first_s = _overlay_s(state, Command(action="", unit="unit 0"))
    peer_s, tapped_s, moving_s, pointing_s = [], [], [], []
    for index, unit in enumerate(list(state.units.values())[:UNITS]):
        if index % 8 == 0:  # now and then, so that a busy machine slows both alike
            peer_s.append(aruco_pass_s([frame]))
        _shuffle_feet(state, chance)
        tapped_s.append(_overlay_s(state, Command(action="", unit=unit.name)))
        _shuffle_feet(state, chance)
        move = Command(action="drive" if unit.hull_mm else "walk", unit=unit.name)
        moving_s.append(_overlay_s(state, move))
        for place in _places_near(state, unit, chance):
            pointing_s.append(_overlay_s(state, move.model_copy(update={"to": place})))
    pass_s = statistics.median(peer_s)
    print(f"{UNITS * times} units, {WALLS * times} walls; an ArUco pass takes {1000 * pass_s:.0f} ms")
    for label, cost_s in (
        ("reach, hit area and verdicts, mean", statistics.mean(tapped_s)),
        ("the same, slowest unit", max(tapped_s)),
        ("the same, first after the walls change", first_s),
        ("reach, danger and verdicts, mean", statistics.mean(moving_s)),
        ("the same, then pointing at a spot", statistics.mean(pointing_s)),
    ):
        print(f"  {label:40} {1000 * cost_s:6.0f} ms {cost_s / pass_s:6.1f} passes")
    return statistics.mean(tapped_s) / pass_s


def main() -> None:
    frame = cv2.imread(str(PHOTO))
    assert frame is not None
    small, large = measure(1, frame), measure(10, frame)
    print(f"Overlay: {small:.1f} passes (at most {MOST_PASSES})")
    print(f"Ten times the table: {large / small:.1f} times that (at most {MOST_GROWTH})")
    if small > MOST_PASSES or large > MOST_GROWTH * small:
        raise SystemExit("Too slow.")


if __name__ == "__main__":
    main()
