"""The embedded world, for trying the tools with no Minecraft."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

import attrs
import trio

from actors import Settings, game_data
from actors.sim.server import Server, ServerConfig, open_server
from actors.sim.server.terrain import SeededTerrain
from gateway.calls.actor import Gateway, open_gateway
from gateway.settings.environment import Environment
from gateway.tools.sets import listed_tools

HOST = "simulator"
VIEW_DISTANCE = 8


def open_world(
    seed: int, view_distance: int = VIEW_DISTANCE
) -> AbstractAsyncContextManager[Server]:
    config = ServerConfig(seed=seed, op=True, view_distance=view_distance)
    return open_server(config, SeededTerrain(game_data(config.version), seed))


def open_gateway_in(
    server: Server, environment: Environment
) -> AbstractAsyncContextManager[Gateway]:
    """A gateway that can reach only `server`. Calls wait until `Gateway.start_up` has joined."""
    embedded = attrs.evolve(
        environment,
        simulated=True,
        host=HOST,
        port=None,
        subserver=None,
        login_command=None,
        username=environment.username or Settings().username,
    )

    async def dial(host: str, port: int) -> trio.abc.Stream:
        if host.lower() != HOST:
            raise OSError("with --sim there is only the embedded world")
        return await server.dial(host, port)

    return open_gateway(embedded, dial=dial, tools=listed_tools(environment))


@asynccontextmanager
async def open_simulated(
    environment: Environment, seed: int, view_distance: int = VIEW_DISTANCE
) -> AsyncIterator[tuple[Gateway, Server]]:
    """A world, and a gateway whose bot plays in it."""
    async with (
        open_world(seed, view_distance) as server,
        open_gateway_in(server, environment) as gateway,
    ):
        yield gateway, server
