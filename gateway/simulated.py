"""The embedded world, for trying the tools with no Minecraft."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import attrs
import trio

from actors import Settings, game_data
from actors.sim.server import Server, ServerConfig, open_server
from actors.sim.server.terrain import SeededTerrain
from gateway.actor import Gateway, open_gateway
from gateway.environment import Environment

HOST = "simulator"


@asynccontextmanager
async def open_simulated(
    environment: Environment, seed: int, view_distance: int = 8
) -> AsyncIterator[tuple[Gateway, Server]]:
    """Calls wait until `Gateway.start_up` has joined."""
    config = ServerConfig(seed=seed, op=True, view_distance=view_distance)
    embedded = attrs.evolve(
        environment,
        simulated=True,
        host=HOST,
        port=None,
        subserver=None,
        login_command=None,
        username=environment.username or Settings().username,
    )
    async with open_server(config, SeededTerrain(game_data(config.version), seed)) as server:

        async def dial(host: str, port: int) -> trio.abc.Stream:
            if host.lower() != HOST:
                raise OSError("with --sim there is only the embedded world")
            return await server.dial(host, port)

        async with open_gateway(embedded, dial=dial) as gateway:
            yield gateway, server
