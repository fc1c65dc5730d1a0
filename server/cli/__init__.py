"""The `studsight` command. Heavy imports wait until a command runs, so that --help answers at once."""

from __future__ import annotations

import io
import os
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(
    help="A webcam referee for LEGO wargames. Start with `studsight demo`.",
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Roster = Annotated[Path | None, typer.Option(metavar="FILE", help="The units and their badges, as TOML.")]
Height = Annotated[str | None, typer.Option(metavar="LENGTH", help="Lens above the table: 85cm, 33.5in.")]
Corners = Annotated[
    str | None,
    typer.Option(metavar='"X,Y X,Y X,Y X,Y"', help="A bare table's corner pixels, clockwise from top left."),
]
Size = Annotated[str | None, typer.Option(metavar="WIDTHxDEPTH", help="Between the corners: 1024x512mm.")]
Walls = Annotated[
    list[str] | None,
    typer.Option(metavar="X,Y,BRICKS", help="A pixel on a wall's top: that colour is wall this high."),
]
Mirror = Annotated[bool, typer.Option("--flip", help="The camera gives a mirrored picture: flip it back.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Game = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="brick-war (the default), skirmish, deep-space, ancient-worlds or free-play."
    ),
]
HouseRules = Annotated[Path | None, typer.Option(metavar="FILE", help="The game's settings, as TOML.")]
Host = Annotated[str, typer.Option(help="The address to listen on; 127.0.0.1 keeps phones out.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 takes a free one.")]
Data = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Where games, armies and tables are kept.")]
Browser = Annotated[bool, typer.Option(help="Open the host's page.")]

EVERY_ADDRESS, PORT = "0.0.0.0", 8420


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if show_version:
        print(f"studsight {version('studsight')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


@app.command()
def demo(
    game: Game = None,
    host: Host = EVERY_ADDRESS,
    port: Port = PORT,
    data: Data = None,
    browser: Browser = True,
) -> None:
    """Play on a bundled table, with no camera."""
    from server.cli import hosting

    hosting.demo(game, hosting.Venue(host, port, data, browser))


@app.command()
def play(
    source: Annotated[
        str | None, typer.Argument(help="A camera, a stream's URL, a video or a photo.")
    ] = None,
    roster: Roster = None,
    camera_height: Height = None,
    corners: Corners = None,
    size: Size = None,
    wall: Walls = None,
    game: Game = None,
    house_rules: HouseRules = None,
    host: Host = EVERY_ADDRESS,
    port: Port = PORT,
    data: Data = None,
    browser: Browser = True,
) -> None:
    """Referee a real table. Whatever is left out here is set up in the browser."""
    from server.cli import flags, hosting

    told = camera_height or corners or size or wall
    setup = flags.setup(camera_height, corners, size, wall) if told else None
    entries = flags.roster(roster, game) if roster else None
    settings = flags.house_rules(house_rules, game)
    hosting.play(source, setup, entries, game, settings, hosting.Venue(host, port, data, browser))


@app.command()
def scan(
    photo: Annotated[Path, typer.Argument(help="A JPEG, PNG or WebP of the table from above.")],
    roster: Roster = None,
    camera_height: Height = None,
    corners: Corners = None,
    size: Size = None,
    wall: Walls = None,
    game: Game = None,
    flip: Mirror = False,
    as_json: Json = False,
    overlay: Annotated[Path | None, typer.Option(metavar="OUT.png", help="Draw what was found.")] = None,
) -> None:
    """List the units and walls in a photo; with no roster, the badges seen."""
    from server.cli import flags, looking

    entries = flags.roster(roster, game) if roster else ()
    looking.scan(photo, entries, flags.setup(camera_height, corners, size, wall), flip, as_json, overlay)


@app.command()
def track(
    video: Annotated[Path, typer.Argument(help="An MP4, MOV, MKV or AVI of the table from above.")],
    roster: Roster = None,
    camera_height: Height = None,
    corners: Corners = None,
    size: Size = None,
    wall: Walls = None,
    game: Game = None,
    flip: Mirror = False,
    as_json: Json = False,
) -> None:
    """Follow the pieces through a video, reporting each time they come to rest."""
    from server.cli import flags, looking

    entries = flags.roster(roster, game) if roster else ()
    looking.track(video, entries, flags.setup(camera_height, corners, size, wall), flip, as_json)


@app.command()
def check(
    scan_file: Annotated[Path, typer.Argument(metavar="SCAN.json", help="From `scan --json`.")],
    attacker: str,
    target: str,
    roster: Annotated[Path, typer.Option(metavar="FILE", help="The units, as TOML.")],
    house_rules: HouseRules = None,
    as_json: Json = False,
) -> None:
    """Judge one Brick War shot in a scan, by geometry alone."""
    from server.cli import checking, flags

    entries, settings = flags.roster(roster), flags.house_rules(house_rules)
    checking.check(scan_file, entries, settings, attacker, target, as_json)


@app.command()
def cameras(as_json: Json = False) -> None:
    """List the cameras on this computer."""
    from server.cli import looking

    looking.cameras(as_json)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # old Windows consoles cannot print every name
    try:
        sys.exit(app(standalone_mode=False, prog_name="studsight"))
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails too
    except typer.TyperException as error:
        _fail(f"{error.format_message()} See --help.", 2)
    except Exception as error:
        if not isinstance(error, _expected_errors()):
            raise
        _fail(str(error), 1)


def _expected_errors() -> tuple[type[Exception], ...]:
    from calibration.result import CalibrationError
    from rules.play import Refusal
    from server.files import InputError
    from server.store import StoreError
    from vision.sources import SourceError

    return CalibrationError, InputError, Refusal, SourceError, StoreError


def _fail(words: str, status: int) -> None:
    print("studsight:", *words.split(), file=sys.stderr)
    sys.exit(status)
