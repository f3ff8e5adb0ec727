"""Serving one client on stdin and stdout. It is greeted first, and then the body is imported."""

import gc
import importlib
import logging
import signal
from typing import TYPE_CHECKING, Any, cast

import trio
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from actors.runtime import off_loop, plain_failure
from gateway.common import about
from gateway.common.stdio_pipe import StdioPipe
from gateway.process.tuning import tune_collector
from gateway.session.instructions import read_instructions
from gateway.settings.environment import Environment
from gateway.transports.server import early_server

if TYPE_CHECKING:
    from gateway.calls.actor import Gateway
    from gateway.service.service import Service

GREETING_SECONDS = 0.1
"""How long the body waits for a first reply to go out. A client may never ask for one."""
_LAST_REPLIES_SECONDS = 0.25

logger = logging.getLogger(__name__)


async def serve(pipe: StdioPipe, environment: Environment, sim_seed: int | None) -> None:
    """Until stdin closes or a signal comes. Raises `Misuse` or `Failure`, even if stdin closed."""
    conversation = _Conversation(pipe)
    server = early_server(read_instructions(environment), conversation.gateway)
    # These are the signals that come before `service.run` listens, with no game to leave.
    with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals, plain_failure():
        async with trio.open_nursery() as nursery:

            async def stop_on_signal() -> None:
                await anext(signals)
                nursery.cancel_scope.cancel()

            nursery.start_soon(stop_on_signal)
            nursery.start_soon(conversation.serve, server)
            with trio.move_on_after(GREETING_SECONDS):
                await pipe.answered.wait()
            await off_loop(_import_body, abandon=True)

            from gateway.features import FEATURES
            from gateway.service import service

            await service.run(conversation.hand_over, FEATURES, environment, sim_seed)
            nursery.cancel_scope.cancel()


def _import_body() -> None:
    gc.disable()  # Importing leaves little garbage, and looking for it would take 0.3 s.
    try:
        importlib.import_module("gateway.features")  # It brings the service and the tools.
    finally:
        tune_collector()
        gc.enable()


class _Conversation:
    def __init__(self, pipe: StdioPipe) -> None:
        self._pipe = pipe
        self._gateway: Gateway
        self._opened, self._over = trio.Event(), trio.Event()
        self._serving = trio.CancelScope()

    async def gateway(self) -> "Gateway":
        await self._opened.wait()
        return self._gateway

    async def serve(self, server: Server[Any]) -> None:
        pipe = self._pipe
        try:
            with self._serving:
                lines = await pipe.lines(before_end=self._let_early_requests_through)
                async with stdio_server(cast(Any, lines), cast(Any, pipe)) as streams:
                    await server.run(streams[0], streams[1], server.create_initialization_options())
        except* OSError:
            logger.info("the client has stopped reading")
        finally:
            self._over.set()

    async def _let_early_requests_through(self) -> None:
        """The end of stdin cancels all requests, and a pipe ends long before we are ready."""
        if not self._opened.is_set():
            await self._opened.wait()
            await trio.sleep(_LAST_REPLIES_SECONDS)

    async def hand_over(self, service: "Service") -> None:
        """Hand over the gateway, and return once the client has gone."""
        logger.info("%s %s serving on stdio", about.NAME, about.VERSION)
        self._gateway = service.gateway
        self._opened.set()

        async def start_up() -> None:
            await self._pipe.answered.wait()
            await service.start_up()

        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(start_up)
                await self._over.wait()
                nursery.cancel_scope.cancel()
        finally:
            # Calls end before the bot leaves.
            self._serving.cancel()
            with trio.CancelScope(shield=True):
                await self._over.wait()
