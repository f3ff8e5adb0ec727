"""What the suites share."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

import attrs
import trio

from actors import (
    BlockPos,
    Bot,
    ConnectionSettings,
    Reflexes,
    Settings,
    TravelRules,
    game_data,
    open_bot,
)
from actors.sim.scenarios.clock import run_virtually
from actors.sim.server import Player, Profile, Server, ServerConfig, open_server
from actors.sim.server.dimensions import OVERWORLD
from actors.sim.server.terrain import FlatTerrain, Terrain

_NAME = "Tester"
_ARRIVING_SECONDS = 2.0
_LONGEST_SECONDS = 4 * 3600


@attrs.frozen
class Result:
    """The same for one trial wherever it is played, but for `cpu_seconds`."""

    passed: bool
    ending: str
    seconds: float = 0.0
    """Of game time."""
    figures: Mapping[str, float] = attrs.Factory(dict)
    objections: tuple[str, ...] = ()
    broke: bool = False
    """It crashed or hung, and so says nothing of how well we play."""
    flagged: bool = False
    """It drew an objection under the anti-cheat, and so did not pass."""
    cpu_seconds: float = attrs.field(default=0.0, eq=False)


@attrs.frozen
class Trial:
    """One scenario. It is pickled on its way to a worker."""

    name: str
    game: Callable[[], Awaitable[Result]]
    seed: int = 0
    """Of Trio's scheduler."""
    profile: Profile = Profile.VANILLA
    """That `game` is played on."""

    def play(self, wall_seconds: float = 1800) -> Result:
        result = run_virtually(self.game, seed=self.seed, wall_seconds=wall_seconds)
        if self.profile is Profile.ANTICHEAT and result.objections:
            ending = f"{len(result.objections)} flagged; {result.ending}"
            return attrs.evolve(result, passed=False, flagged=True, ending=ending)
        return result


@attrs.frozen
class Choice:
    """Which trials of a row to play."""

    first: int | None = None
    count: int | None = None
    regions: Sequence[Path] = ()
    verbose: bool = False
    profile: Profile = Profile.VANILLA
    items: Path | None = None
    """Of the task lists."""
    draw: int = 0
    """The seed of their shuffle."""
    nether: Path | None = None
    """A save of the Nether, to travel in."""
    end: Path | None = None
    """A save of the End."""
    fortress: Path | None = None
    """The save of the Nether that `fights/rods` is set in."""
    schematics: Sequence[Path] = ()

    def numbers(self, first: int, count: int) -> range:
        """The arguments are the row's defaults."""
        first = first if self.first is None else self.first
        return range(first, first + (self.count or count))


@attrs.frozen
class Part:
    """Some of a row's trials, with a line of their own in the table."""

    name: str
    remark: str
    has: Callable[[str], bool]
    """By a trial's name."""


@attrs.frozen
class Suite:
    name: str
    rows: Mapping[str, Callable[[Choice], Sequence[Trial]]]
    """A row that plays saves has no trials without them."""
    summarise: Callable[[Sequence[Result]], str]
    title: str
    """Of its plot."""
    endures: bool = False
    """Passing means lasting to the end, rather than finishing soon."""
    parts: Callable[[Choice], Iterable[Part]] = lambda choice: ()
    long_rows: Sequence[str] = ()
    """Those that take hours. They are played only when named, and are given longer."""


@attrs.frozen
class Joined:
    server: Server
    bot: Bot
    player: Player

    async def give(self, kit: Mapping[str, int]) -> None:
        for name, count in kit.items():
            self.player.give(name, count)
        await trio.sleep(0.5)

    @property
    def objections(self) -> tuple[str, ...]:
        return tuple(f"{each.rule}: {each.detail}" for each in self.server.violations)


@asynccontextmanager
async def joined(
    config: ServerConfig,
    terrain: Terrain,
    *,
    reflexes: bool,
    hands: bool = True,
    xray: bool = False,
    dimension: str = OVERWORLD,
) -> AsyncIterator[Joined]:
    """`terrain` and `config.spawn` are of `dimension`. Beside another, the overworld is a plain."""
    overworld, feet = terrain, config.spawn
    if dimension != OVERWORLD:
        overworld, config = FlatTerrain(game_data(config.version)), attrs.evolve(config, spawn=None)
    settings = Settings(
        _NAME,
        ConnectionSettings(view_distance=config.view_distance, thorough=True),
        TravelRules(dig=hands, place=hands),
        reflexes=Reflexes(enabled=reflexes),
        xray=xray,
    )
    async with (
        open_server(config, overworld) as server,
        open_bot("sim", settings=settings, dial=server.dial) as bot,
    ):
        with trio.fail_after(_LONGEST_SECONDS):
            if dimension != OVERWORLD:
                level = server.add_level(dimension, terrain)
                floor = BlockPos(*feet or terrain.spawn()).centre.offset(0.0, -0.5, 0.0)
                server.players[_NAME].teleport(floor, level=level)
                await trio.sleep(_ARRIVING_SECONDS)
            yield Joined(server, bot, server.players[_NAME])
