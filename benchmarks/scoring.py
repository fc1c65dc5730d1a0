"""What the commands print, held against the truth of a rendered table."""

from __future__ import annotations

import cmath
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

Json = dict[str, Any]

WRONG_MM, WRONG_DEG = 8.0, 30.0  # further off is a wrong answer, and no longer a measuring error
SAME_LEVEL_MM = 5.0  # half a brick
SAME_PLACE_MM = 6.0
DIE_MM = 12.0
EYE_MM, BODY_MM = (34.0, 34.0), (14.0, 39.0)  # the heights between which scenery stops sight, and a walk
LOWEST_WALL_MM = 15.0  # less is decoration
DRAWN_LINES = 600  # for a truth that has walls in place of lines


class Scores:
    """Samples by figure. A name's ending says how they are summed up."""

    def __init__(self) -> None:
        self.samples: dict[str, list[float]] = defaultdict(list)

    def add(self, figure: str, samples: Iterable[float]) -> None:
        self.samples[figure] += map(float, samples)

    def extend(self, other: Scores) -> None:
        for figure, samples in other.samples.items():
            self.add(figure, samples)

    def figures(self) -> dict[str, float]:
        def summed(figure: str, samples: list[float]) -> float:
            if figure.endswith("%"):
                return 100 * float(np.mean(samples))
            return float(np.percentile(samples, 95)) if "p95" in figure else sum(samples)

        return {figure: summed(figure, samples) for figure, samples in self.samples.items() if samples}


def spot(thing: Json) -> complex:
    return complex(thing["x_mm"], thing["y_mm"])


@dataclass(frozen=True)
class Alignment:
    """The turn and shift from a scan's frame to the truth's. A scan may choose any corner as its origin."""

    turn: complex = 1
    shift: complex = 0

    @classmethod
    def of(cls, reported: Sequence[Json], true: Sequence[Json]) -> Alignment:
        """The fit to the most units that agree, so that a wrong unit does not spoil the others."""
        truth = {unit["name"]: spot(unit) for unit in true}
        pairs = np.array([(spot(unit), truth[unit["name"]]) for unit in reported if unit["name"] in truth])
        if len(pairs) < 2:
            return cls()
        trials = [cls._fitted(pairs[list(two)]) for two in combinations(range(len(pairs)), 2)]
        agreeing = [abs(trial.moved(pairs[:, 0]) - pairs[:, 1]) < WRONG_MM for trial in trials]
        most = max(agreeing, key=np.sum)
        return cls._fitted(pairs[most] if most.sum() >= 2 else pairs)

    @classmethod
    def _fitted(cls, pairs: NDArray[Any]) -> Alignment:
        middles = pairs.mean(0)
        turn = cmath.exp(1j * cmath.phase(complex(np.vdot(*(pairs - middles).T))))
        return cls(turn, middles[1] - turn * middles[0])

    def moved(self, spots: ArrayLike) -> Any:
        return np.asarray(spots) * self.turn + self.shift


@dataclass(frozen=True)
class Prisms:
    shapes: NDArray[Any]
    bottoms: NDArray[Any]
    tops: NDArray[Any]

    @classmethod
    def of(cls, walls: Sequence[Json], alignment: Alignment) -> Prisms:
        def ring(corners: list[list[float]]) -> NDArray[Any]:
            moved = alignment.moved(np.array(corners) @ (1, 1j))
            return np.column_stack([moved.real, moved.imag])

        shapes = [
            shapely.Polygon(
                ring(wall["footprint_mm"]), [ring(hole) for hole in wall.get("holes_mm", ())]
            ).buffer(0)
            for wall in walls
        ]
        levels = np.reshape([(wall.get("bottom_mm", 0), wall["height_mm"]) for wall in walls], (-1, 2))
        return cls(np.array(shapes, object), *levels.T)

    def between(self, low_mm: float, high_mm: float) -> shapely.Geometry:
        return shapely.union_all(self.shapes[(self.bottoms <= high_mm) & (self.tops > low_mm)])

    def stop(self, line: Sequence[Sequence[float]]) -> bool:
        """Whether a line through space meets a prism."""
        start, end = np.array(line)
        rise = (end[2] - start[2]) or 1e-9
        enter, leave = np.sort(np.clip((np.array([self.bottoms, self.tops]) - start[2]) / rise, 0, 1), 0)
        parts = start[:2] + np.stack([enter, leave], 1)[..., None] * (end - start)[:2]
        crossing = enter < leave
        return bool(
            crossing.any()
            and shapely.intersects(self.shapes[crossing], shapely.linestrings(parts[crossing])).any()
        )

    def top_at(self, point: shapely.Point) -> float:
        return float(self.tops[shapely.dwithin(self.shapes, point, 2)].max(initial=0))


def score_units(reported: Sequence[Json], true: Sequence[Json], alignment: Alignment, scores: Scores) -> None:
    """Only a unit whose badge shows need be found, but any that is reported must be right."""
    seen = {unit["name"]: unit for unit in reported if unit["seen"]}
    for unit in true:
        found = seen.pop(unit["name"], None)
        miss_mm = abs(alignment.moved(spot(found)) - spot(unit)) if found else math.inf
        turn_deg = (
            found["heading_deg"] + math.degrees(cmath.phase(alignment.turn)) - unit["heading_deg"]
            if found
            else 0
        )
        turn_deg = abs((turn_deg + 180) % 360 - 180)
        is_level = bool(found and abs(found["z_mm"] - unit["z_mm"]) <= SAME_LEVEL_MM)
        # On the wrong level, a unit slides along its ray by about as much as its height is out.
        slack_mm = WRONG_MM + (abs(found["z_mm"] - unit["z_mm"]) if found else 0)
        is_right = miss_mm <= slack_mm and turn_deg <= WRONG_DEG
        scores.add("units found %", [is_right] if unit["readable"] else [])
        scores.add("wrong units", [found is not None and not is_right])
        if is_right:
            scores.add("on the right level %", [is_level])
            scores.add("feet p95 mm", [miss_mm] if is_level else [])
            scores.add("heading p95 deg", [turn_deg])
    scores.add("wrong units", [len(seen)])


def score_scenery(walls: Sequence[Json], truth: Json, alignment: Alignment, scores: Scores) -> None:
    prisms = Prisms.of(walls, alignment)
    if "walls" in truth:
        true = Prisms.of(truth["walls"], Alignment())
        _score_walls(prisms, true, scores)
        truth = truth | _lines_among(true, truth["table_mm"])
    for key, name, heights_mm in (("sight", "sight", EYE_MM), ("walks", "walks", BODY_MM)):
        solid = prisms.between(*heights_mm)
        for verdict, lines in truth.get(key, {}).items():
            stopped = [solid.intersects(shapely.LineString(line)) for line in lines]
            scores.add(f"{verdict} {name} right %", np.equal(stopped, verdict == "blocked"))
    for verdict, lines in truth.get("high", {}).items():
        scores.add(
            f"{verdict} high sight right %", [prisms.stop(line) == (verdict == "blocked") for line in lines]
        )


def _score_walls(found: Prisms, true: Prisms, scores: Scores) -> None:
    standing, real = (prisms.between(LOWEST_WALL_MM, math.inf) for prisms in (found, true))
    for shape, top_mm in zip(true.shapes, true.tops, strict=True):
        if top_mm > LOWEST_WALL_MM:
            scores.add("walls found %", [shape.intersection(standing.buffer(2)).area > 0.7 * shape.area])
            middle = shape.representative_point()
            scores.add(
                "wall heights right %", [abs(found.top_at(middle) - true.top_at(middle)) <= SAME_LEVEL_MM]
            )
    scores.add("false wall studs", [round(standing.difference(real.buffer(4)).area / 64)])


def _lines_among(true: Prisms, size_mm: Sequence[float]) -> Json:
    """Lines of about a shot's length that true walls plainly block, or that pass close by them."""
    rng = np.random.default_rng(0)
    starts = rng.uniform(0, size_mm, (DRAWN_LINES, 2))
    lines = np.stack([starts, np.clip(starts + rng.normal(0, 120, starts.shape), 0, size_mm)], 1)
    lines = lines[~shapely.dwithin(true.between(0, math.inf), shapely.multipoints(lines), WRONG_MM)]
    sorted_lines = {}
    for key, heights_mm in (("sight", EYE_MM), ("walks", BODY_MM)):
        solid, drawn = true.between(*heights_mm), shapely.linestrings(lines)
        gaps_mm = shapely.distance(solid, drawn)
        blocked, close = shapely.intersects(solid.buffer(-2), drawn), (gaps_mm > 2) & (gaps_mm < 40)
        sorted_lines[key] = {"blocked": lines[blocked], "clear": lines[close]}
    return sorted_lines


def score_dice(reported: Sequence[Json], true: Sequence[Json], alignment: Alignment, scores: Scores) -> None:
    def is_same(found: Json, die: Json) -> bool:
        return bool(found["value"] == die["value"] and abs(alignment.moved(spot(found)) - spot(die)) < DIE_MM)

    scores.add(
        "dice read %", [any(is_same(found, die) for found in reported) for die in true if die["readable"]]
    )
    scores.add("wrong dice", [not any(is_same(found, die) for die in true) for found in reported])


def score_moves(reports: Sequence[Sequence[Json]], rests: Sequence[Sequence[Json]], scores: Scores) -> None:
    """One report and one truth for each time that the table was at rest."""
    alignment = Alignment.of(reports[0], rests[0])
    held = [{unit["name"]: alignment.moved(spot(unit)) for unit in units} for units in reports]
    true = [{unit["name"]: spot(unit) for unit in units} for units in rests]

    def is_near(one: complex | None, other: complex | None) -> bool:
        return one is not None and other is not None and abs(one - other) <= SAME_PLACE_MM

    has_moved = set()
    for step in range(1, len(rests)):
        for unit in rests[step]:
            name, now = unit["name"], held[step].get(unit["name"])
            if not is_near(true[step - 1].get(name), spot(unit)):
                has_moved.add(name)
                scores.add("moves seen %", [is_near(now, spot(unit))] if unit["readable"] else [])
            was = held[step - 1].get(name)
            changed = was is not None and now is not None and not is_near(was, now)
            scores.add("moves invented", [changed and not (name in has_moved and is_near(now, spot(unit)))])
