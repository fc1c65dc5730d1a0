"""Short ways to place units, and seeded random tables."""

import math
import random
from dataclasses import replace

from rules.geometry import Body
from rules.table import Place, Pose, Wall
from tests.rules.castles import BRICK, block, stairs, table_of, water

SIDE = 320


def figure(x, y, z=0.0, name=None):
    return Body(name or f"figure at {x:g}, {y:g}", Pose(x_mm=x, y_mm=y, z_mm=z))


def tank(x, y, heading=0.0, z=0.0, name="tank", hull=(64, 32), top=28.8, **more):
    return Body(name, Pose(x_mm=x, y_mm=y, z_mm=z, heading_deg=heading), hull, top, **more)


def place(x, y, z=None):
    return Place(x_mm=x, y_mm=y, z_mm=z)


def random_table(seed, noise=0.0, count=12):
    """Walls, platforms, bridges, stairs and a pond on the studs, so that edges line up and corners meet."""
    chance = random.Random(seed)

    def corner():
        return chance.randrange(0, SIDE - 64, 16), chance.randrange(0, SIDE - 64, 16)

    x, y = corner()
    things = [*stairs(x, y, y + 32, 3, tread=16), block(x + 48, y, x + 64, y + 64, 4 * BRICK, id="landing")]
    for index in range(count):
        x, y = corner()
        long, short = chance.choice([32, 48, 64, 96]), chance.choice([8, 16, 16, 48])
        width, depth = chance.choice([(long, short), (short, long)])
        bottom, top = chance.choice([(0, 1), (0, 2), (0, 3), (0, 4), (0, 6), (0, 6), (4, 5), (3, 6)])
        things.append(block(x, y, x + width, y + depth, top * BRICK, bottom * BRICK, f"wall {index}"))
    if noise:
        things = [_roughened(wall, chance, noise) for wall in things]
    x, y = corner()
    return table_of(*things, water(x, y, x + 48, y + 32), size=(SIDE, SIDE))


def _roughened(wall, chance, noise):
    corners = [
        (x + chance.uniform(-noise, noise), y + chance.uniform(-noise, noise)) for x, y in wall.footprint_mm
    ]
    return Wall(**{**wall.model_dump(), "footprint_mm": corners})


def random_figure(scene, chance, name):
    """A figure that stands on one of the floors."""
    while True:
        spot = chance.uniform(1, SIDE - 1), chance.uniform(1, SIDE - 1)
        if floors := scene.floors_at(spot):
            return figure(*spot, chance.choice(floors), name)


class Turn:
    """Moves a table and all on it: mirrored or not, then turned."""

    def __init__(self, degrees, mirrored):
        self.degrees, self.sign = degrees, -1 if mirrored else 1

    def spot(self, spot):
        x, y, angle = spot[0], self.sign * spot[1], math.radians(self.degrees)
        return 900 + x * math.cos(angle) - y * math.sin(angle), 900 + x * math.sin(angle) + y * math.cos(
            angle
        )

    def heading(self, degrees):
        return self.sign * degrees + self.degrees

    def ring(self, ring):
        return tuple(map(self.spot, ring))

    def body(self, body):
        moved = body.at(self.spot(body.pose.spot))
        return replace(
            moved, pose=moved.pose.model_copy(update={"heading_deg": self.heading(body.pose.heading_deg)})
        )

    def table(self, table):
        width, depth = table.size_mm
        walls = [
            wall.model_copy(
                update={
                    "footprint_mm": self.ring(wall.footprint_mm),
                    "holes_mm": tuple(map(self.ring, wall.holes_mm)),
                }
            )
            for wall in table.walls
        ]
        areas = [area.model_copy(update={"outline_mm": self.ring(area.outline_mm)}) for area in table.areas]
        outline = self.ring([(0, 0), (width, 0), (width, depth), (0, depth)])
        return table_of(*walls, *areas, size=(1800, 1800)).model_copy(update={"outline_mm": outline})


TURNS = [Turn(0, False), Turn(90, True), Turn(37, False), Turn(201.5, True)]
