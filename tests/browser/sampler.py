"""A game that the page has never heard of, which uses every ability that a rule set may ask of it."""

import json

from rules.display import CardSection, Offer, Overlay, Reading, Shape, Terrain, Verdict
from rules.forms import Ask, Choice
from rules.play import Command
from rules.roster import Entry
from rules.ruleset import About, RuleSet, Scenario
from rules.state import Prompt, Unit
from rules.table import Area, Grid, Item, Ladder, Pose, Table, Wall

STRIDE_MM = 120


def box(x, y, width, depth):
    return (x, y), (x + width, y), (x + width, y + depth), (x, y + depth)


def choices(*values):
    return tuple(Choice(value=value, label=value.title()) for value in values)


FORM = (
    Ask(key="meal", label="Meal", type="choice", choices=choices("soup", "pie")),
    Ask(key="slices", label="Slices", type="whole", default=2, maximum=8, only_if={"meal": ("pie",)}),
    Ask(key="salt", label="Salt", type="number", default=0.5, only_if={"meal": ("soup",)}),
    Ask(key="hot", label="Hot", type="bool", help="Mind your tongue."),
    Ask(key="motto", label="Motto", type="text"),
    Ask(key="bonus", label="Bonus", type="by-team"),
    Ask(key="chart", label="Chart", type="chart", rows=choices("cat", "dog"), columns=choices("hen", "fox"),
        missing_from_source=True),
    Ask(key="events", label="Events", type="list", parts=(Ask(key="words", label="Words", type="text"),)),
)  # fmt: skip
POINTING = (
    Ask(key="escort", label="Who comes?", type="units", minimum=2, maximum=2),
    Ask(key="pace", label="Pace", type="whole", default=3),
    Ask(key="to", label="Where to?", type="place"),
    Ask(key="facing", label="Facing?", type="heading"),
    Ask(key="guide", label="Who leads?", type="unit", choices=choices("Ann", "Cart")),
    Ask(key="foe", label="Against?", type="target"),
)
SPOTS = {"Ann": (100, 100), "Abe": (240, 60), "Cart": (100, 260), "Bo": (300, 200), "Bea": (306, 200)}
TABLE = Table(
    size_mm=(480, 400),
    walls=(
        Wall(id="wall", footprint_mm=box(200, 240, 16, 120), height_mm=48),
        Wall(id="door", footprint_mm=box(216, 344, 40, 16), height_mm=48, door="closed"),
        Wall(id="roof", footprint_mm=box(400, 20, 60, 60), bottom_mm=48, height_mm=58),
    ),
    areas=(
        Area(id="pond", kind="water", outline_mm=box(280, 280, 80, 40)),
        Area(id="home", kind="base", outline_mm=box(8, 8, 70, 50), team="Owls"),
    ),
    ladders=(Ladder(id="ladder", foot=Pose(x_mm=170, y_mm=330), top=Pose(x_mm=205, y_mm=330, z_mm=48)),),
    items=(Item(id="flag", kind="flag", icon="🚩", at=Pose(x_mm=420, y_mm=220)),),
    grid=Grid(origin_mm=(0, 0), square_mm=40, columns=12, rows=10, terrain={"10,8": "wood", "11,8": "wood"}),
)
SCENARIO = Scenario(
    table=TABLE,
    roster=tuple(Entry(name=name, team="red" if name[0] == "B" else "Owls") for name in [*SPOTS, "Al"]),
    poses={name: Pose(x_mm=x, y_mm=y) for name, (x, y) in SPOTS.items()},
)


class Sampler(RuleSet):
    about = About(
        id="sampler",
        title="Sampler",
        blurb="A little of everything.",
        credit="Made for the tests.",
        terrains=(
            Terrain(id="grass", label="Grass", colour="#7ab85c"),
            Terrain(id="wood", label="Wood", colour="#2f6b3a", icon="🌲"),
        ),
        card=(CardSection(heading="Your turn", lines=("Stride, poke or dare.",)),),
    )

    def muster(self, entry):
        hull_mm = (80, 48) if entry.name == "Cart" else None
        return Unit(name=entry.name, team=entry.team, hull_mm=hull_mm, health=6, max_health=6)

    def start(self, play, roster):
        play.state.turn.team, play.state.turn.points = "Owls", 4
        play.state.counters["acorns"] = 3

    def act(self, play, command):
        state = play.state
        other = next(team for team in state.teams if team != play.team)
        match command.action:
            case "stride":
                unit = state.units[command.unit]
                is_near = command.to and abs(command.to.x_mm - unit.pose.x_mm) <= STRIDE_MM
                play.insist(is_near, "too-far", "That is too far.")
                unit.pose = Pose(x_mm=command.to.x_mm, y_mm=command.to.y_mm)
                play.say(f"{unit.name} strides.", "move", unit.name)
            case "poke":
                state.units[command.target].health -= play.roll(6, "for the poke")
                play.say(f"{command.target} is poked.", "hit", command.target)
            case "dare":
                state.prompt = Prompt(teams=(other,), words="Do you give in?")
            case "yield":
                state.prompt, state.winners = None, [other]
                play.say(f"{other} win.", "win")
            case "end":
                state.turn.team = other
                play.say(f"Over to {other}.", "turn")
            case _:
                state.data["echo"] = json.loads(command.model_dump_json())
                play.say("Noted.")

    def offers(self, state, team, unit):
        def offer(label, action, **more):
            return Offer(label=label, command=Command(action=action, unit=unit and unit.name), **more)

        if state.prompt:
            return [offer("Give in", "yield")] if team in state.prompt.teams and not unit else []
        if unit is None:
            return [offer("End turn", "end"), offer("Dare", "dare"), offer("Order lunch", "echo", asks=FORM)]
        return [
            offer("Stride", "stride", price="1 point", asks=(Ask(key="to", label="Where?", type="place"),)),
            offer("Parade", "echo", asks=POINTING),
            offer("Fly", "fly", refusal="It has no wings."),
        ]

    def overlay(self, state, command):
        unit = state.units.get(command.unit)
        if unit is None or unit.pose is None:
            return Overlay()
        reach = Shape(style="reach", rings_mm=(box(unit.pose.x_mm - STRIDE_MM, 0, 2 * STRIDE_MM, 400),))
        paths = [Shape(style="path", line_mm=(unit.pose.spot, command.to.spot))] if command.to else []
        verdicts = [
            Verdict(target=foe.name, can_hit=True, words="near enough", offer=self._poke(unit, foe))
            for foe in state.units.values()
            if foe.team != unit.team and foe.pose
        ]
        return Overlay(shapes=(reach, *paths), verdicts=tuple(verdicts))

    def _poke(self, unit, foe):
        return Offer(label="Poke", command=Command(action="poke", unit=unit.name, target=foe.name))

    def read(self, state, moved):
        return [
            Reading(label="Stride", command=Command(action="stride", unit=name, to=to), units=(name,))
            for name, to in moved.items()
            if to and state.units[name].pose
        ]
