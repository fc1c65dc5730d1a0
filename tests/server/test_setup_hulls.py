"""A vehicle's first outline, from the scenery that was made of it."""

import pytest
import shapely
from shapely import affinity

from rules.roster import Entry
from rules.table import Pose, Wall
from server.setup.hulls import scanned_hull
from server.setup.scenery import ring_of

# Forward and left of the badge, round which the scan has left a gap.
WAGON = [(-96, -30, -18, 30), (18, -30, 56, 30)]
TREE, FAR_WALL = (-60, 30, -20, 70), (90, -200, 106, 200)


def hull_among(boxes, badge="RYBW", heading_deg=30, height_mm=90):
    """The boxes stand turned by 30° about a badge at 300, 200."""
    shapes = (affinity.translate(affinity.rotate(shapely.box(*box), 30, (0, 0)), 300, 200) for box in boxes)
    walls = [Wall(footprint_mm=ring_of(shape.exterior), height_mm=height_mm) for shape in shapes]
    pose = Pose(x_mm=300, y_mm=200, z_mm=51.2, heading_deg=heading_deg)
    return scanned_hull(Entry(name="Ace", team="red", badge=badge), pose, walls)


@pytest.mark.parametrize(("badge", "heading_deg"), [("RYBW", 30), ("WRYB", 120)])
def test_it_runs_along_the_vehicle_and_takes_in_no_neighbour(badge, heading_deg):
    assert dict(hull_among([*WAGON, TREE, FAR_WALL], badge, heading_deg)) == {
        "badge": "RYBW",
        "hull_studs": (19, 8),
        "badge_offset_studs": (2.5, 0),
        "badge_height_mm": 96,
    }


def test_where_the_figure_was_stood_on_the_roof_the_badge_lies_on_it():
    assert hull_among([(-96, -30, 56, 30)], height_mm=51.2).badge_height_mm == 57.6


@pytest.mark.parametrize("boxes", [[], [FAR_WALL], [(-200, -16, 200, 16)]], ids=["bare", "apart", "rampart"])
def test_there_is_none_on_bare_ground_or_on_a_castle(boxes):
    assert hull_among(boxes) is None
