"""`mcbody photo`: photograph a place in a saved world."""

import argparse
import math
import os
from functools import partial
from pathlib import Path

import trio

from actors import BodyError, Vec3, eyes
from actors.eyes import LONGEST_SIDE, RADII, RADIUS
from actors.game import NEWEST, game_data
from actors.runtime.files import write_atomic
from actors.sim.saves import WorldFileError, read_terrain
from gateway.pictures.eyes import look_words, packs_for
from gateway.pictures.photos import account, verdict
from gateway.settings.config import read_config
from gateway.settings.environment import Failure, Misuse, read_environment
from gateway.settings.flags import SUCCESS, Parser, with_values_attached

_WORLD = 30_000_000
_DIMENSIONS = {"DIM-1": "the_nether", "DIM1": "the_end"}
_MID_MORNING = 3000


def main(words: list[str]) -> int:
    parser = Parser()
    parser.add_argument("--world", type=Path, required=True)
    parser.add_argument("--at", type=_point, required=True)
    parser.add_argument("--radius", type=int, default=RADIUS)
    parser.add_argument("--size", type=_size, default=(1280, 720))
    parser.add_argument("--time", type=int, default=_MID_MORNING)
    parser.add_argument("--out", type=Path, default=Path("photo.png"))
    flags = parser.parse_args(with_values_attached(words, "--at"))
    for flag, values, low, high in (
        ("--radius", [flags.radius], *RADII),
        ("--size", flags.size, 18, LONGEST_SIDE),
        ("--time", [flags.time], 0, 24000),
    ):
        if not all(low <= value <= high for value in values):
            raise Misuse(f"{flag} must be from {low} to {high}")
    if flags.out.suffix.lower() != ".png":
        raise Misuse("--out must end in .png")
    try:
        trio.run(_photograph, flags)
    except WorldFileError as error:
        raise Failure(str(error)) from None
    except BodyError as error:
        raise Failure(error.why) from None
    return SUCCESS


async def _photograph(flags: argparse.Namespace) -> None:
    environment = read_environment(os.environ, flags.state_dir)
    packs = packs_for(environment, read_config(environment).values)
    game = game_data(NEWEST)
    terrain = read_terrain(game, flags.world, flags.at, eyes.FARTHEST + flags.radius)
    scene = eyes.Scene(game, terrain, flags.time, dimension=_dimension(flags.world))
    draw = partial(eyes.Renderer().render, look=eyes.Look(game, packs(game)))
    subjects = eyes.Subjects(target=flags.at)
    (width, height), radius = flags.size, None if flags.radius == RADIUS else flags.radius
    viewing = eyes.Viewing(width=width, height=height, radius=radius)
    if views := eyes.views_of(eyes.Witness(game), scene, subjects, viewing):
        [view], words = views, account(views)
        frame = await draw(view.scene, view.camera, quality=await view.quality(draw))
    else:
        framing = await eyes.frame_photo(draw, scene, subjects, flags.radius, *flags.size)
        frame = await draw(scene, framing.best.camera, quality=framing.best.quality)
        words = verdict(framing)
        if (lifted := framing.subjects.target) and lifted != flags.at:
            print(f"{flags.at.cell} is buried, so the photo shows {lifted.cell}, above it")
    write_atomic(flags.out, eyes.encode_png(eyes.brightened(frame.rgb)))
    print(f"{words}\nLook: {look_words(packs)}\nSaved {flags.out}")


def _dimension(folder: Path) -> str:
    """As the game names its folders."""
    name = folder.resolve().parent.name if folder.resolve().name == "region" else folder.name
    return name if name in _DIMENSIONS.values() else _DIMENSIONS.get(name, "overworld")


def _point(text: str) -> Vec3:
    try:
        numbers = [float(part) for part in text.replace("，", ",").split(",")]
    except ValueError:
        numbers = []
    if len(numbers) != 3 or not all(math.fabs(number) < _WORLD for number in numbers):
        raise argparse.ArgumentTypeError(f"expected X,Y,Z within the world, not {text[:60]!r}")
    return Vec3(*(number + 0.5 * number.is_integer() for number in numbers))


def _size(text: str) -> tuple[int, int]:
    width, _, height = text.lower().partition("x")
    try:
        return int(width), int(height)
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected one like 1280x720, not {text[:40]!r}") from None
