"""Serving one client on stdin and stdout."""

import gc
import logging
import os
import signal
from collections.abc import AsyncIterator
from typing import Any, cast

import trio
from mcp.server.stdio import stdio_server

from actors import AuthServices
from gateway import about
from gateway.actor import Gateway, open_gateway
from gateway.environment import Environment
from gateway.server import mcp_server
from gateway.wire import Wire

logger = logging.getLogger(__name__)


async def serve(wire: Wire, environment: Environment, sim_seed: int | None) -> None:
    """Until stdin closes or a signal comes; then leave the game and return."""
    logger.info("%s %s serving on stdio", about.NAME, about.VERSION)
    with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
        if sim_seed is None:
            services = AuthServices.from_environment(os.environ)
            async with open_gateway(environment, services=services) as gateway:
                await _serve(wire, gateway, signals)
        else:
            from gateway.simulated import open_simulated  # Slow to import, and rarely wanted.

            async with open_simulated(environment, sim_seed) as (gateway, _):
                await _serve(wire, gateway, signals)


async def _serve(wire: Wire, gateway: Gateway, signals: AsyncIterator[int]) -> None:
    async def start_up() -> None:
        await wire.answered.wait()
        await gateway.start_up()
        # A full collection would walk all of numba and the MCP SDK, and hold up a tick by 0.1 s.
        gc.freeze()

    async def stop_on_signal() -> None:
        logger.info("stopping on %s", signal.Signals(await anext(signals)).name)
        nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        nursery.start_soon(start_up)
        nursery.start_soon(stop_on_signal)
        await _converse(wire, gateway)
        nursery.cancel_scope.cancel()


async def _converse(wire: Wire, gateway: Gateway) -> None:
    server = mcp_server(gateway)
    try:
        async with stdio_server(cast(Any, await wire.lines()), cast(Any, wire)) as streams:
            await server.run(streams[0], streams[1], server.create_initialization_options())
    except* OSError:
        logger.info("the client has stopped reading")
