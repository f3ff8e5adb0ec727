"""`python -m actors.sim serve`: the simulator on a loopback port."""

import argparse
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

import trio

from actors.game import BlockPos, game_data
from actors.protocol.messages import GameMode
from actors.sim.server import Difficulty, Profile, Server, ServerConfig
from actors.sim.server.dimensions import END, NETHER
from actors.sim.server.terrain import (
    AnvilTerrain,
    FlatTerrain,
    SeededTerrain,
    Terrain,
    WorldFileError,
)

HOST = "127.0.0.1"
FAILED, BAD_USAGE = 1, 2


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def main(argv: Sequence[str]) -> int:
    """Serve until SIGINT or SIGTERM. `argv` is what follows the word `serve`."""
    try:
        flags = _parser().parse_args(_joined_spawn(argv))
        config = _config(flags)
    except ValueError as error:
        return _fail(error, BAD_USAGE)
    status = 0
    try:
        trio.run(_serve, flags, config)
    except* (WorldFileError, OSError) as errors:
        status = _fail(errors, FAILED)
    return status


def _parser() -> argparse.ArgumentParser:
    defaults = ServerConfig()
    parser = _Parser(
        prog="python -m actors.sim serve",
        description=f"Run the simulator on {HOST}. It prints `ready` once players can join.",
        allow_abbrev=False,
    )
    parser.add_argument("--port", type=_port, default=25565)
    parser.add_argument("--version", default=defaults.version, help="a release of the game")
    parser.add_argument(
        "--profile", choices=[*map(str, Profile)], default="vanilla", help="whose rules to play"
    )
    parser.add_argument("--seed", type=int, help="of hills, trees, caves and chance (default: 0)")
    world = parser.add_mutually_exclusive_group()
    world.add_argument("--world", metavar="REGION_DIR", help="read a save; it is never written")
    world.add_argument("--flat", action="store_true", help="a plain with grass at y=63")
    parser.add_argument("--nether", metavar="REGION_DIR", help="read the Nether from a save")
    parser.add_argument("--end", metavar="REGION_DIR", help="read the End from a save")
    parser.add_argument("--spawn", type=_cell, metavar="X,Y,Z", help="the cell for the feet")
    parser.add_argument("--mode", choices=("survival", "creative"), default="survival")
    parser.add_argument("--difficulty", choices=[*map(str, Difficulty)], default="peaceful")
    parser.add_argument("--op", action="store_true", help="let everyone run commands")
    parser.add_argument(
        "--spawn-protection", type=int, default=0, metavar="BLOCKS", help="vanilla's is 16"
    )
    parser.add_argument("--view-distance", type=int, default=defaults.view_distance)
    return parser


def _joined_spawn(argv: Sequence[str]) -> list[str]:
    """argparse would take the value in `--spawn -5,64,0` for another flag."""
    rest = iter(argv)
    return [f"{word}={next(rest, '')}" if word == "--spawn" else word for word in rest]


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"expected a port from 1 to 65535, not {text!r}")
    return int(text)


def _cell(text: str) -> BlockPos:
    try:
        x, y, z = map(int, text.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected whole numbers X,Y,Z, not {text!r}") from None
    return BlockPos(x, y, z)


def _config(flags: argparse.Namespace) -> ServerConfig:
    if flags.seed is not None and flags.world is not None:
        raise ValueError("argument --seed: not allowed with argument --world")
    return ServerConfig(
        version=flags.version,
        profile=Profile(flags.profile),
        mode=GameMode[flags.mode.upper()],
        difficulty=Difficulty(flags.difficulty),
        op=flags.op,
        spawn_protection=flags.spawn_protection,
        view_distance=flags.view_distance,
        spawn=flags.spawn,
        seed=flags.seed or 0,
    )


def _terrain(flags: argparse.Namespace, config: ServerConfig) -> Terrain:
    game = game_data(config.version)
    if flags.world is not None:
        terrain = AnvilTerrain(game, flags.world)
        if config.spawn and terrain.column(*config.spawn.chunk) is None:
            raise WorldFileError(f"{flags.world}: no generated chunk holds --spawn {config.spawn}")
        return terrain
    return FlatTerrain(game) if flags.flat else SeededTerrain(game, config.seed)


async def _serve(flags: argparse.Namespace, config: ServerConfig) -> None:
    with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
        server = Server(config, _terrain(flags, config))
        for name, folder in ((NETHER, flags.nether), (END, flags.end)):
            if folder is not None:
                server.add_level(name, AnvilTerrain(server.game, folder, name))
        listeners = await _listen(flags.port)
        async with trio.open_nursery() as nursery:
            await nursery.start(server.run)
            await nursery.start(trio.serve_listeners, server.serve_stream, listeners)
            print("ready", flush=True)
            await anext(signals)
            await server.shut_down()
            nursery.cancel_scope.cancel()


async def _listen(port: int) -> list[trio.SocketListener]:
    try:
        return await trio.open_tcp_listeners(port, host=HOST)
    except OSError as error:
        why = error.strerror or error
        raise OSError(f"cannot listen on {HOST}:{port}: {why}") from error


def _fail(error: BaseException, status: int) -> int:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    print(f"error: {error}", file=sys.stderr)
    return status
