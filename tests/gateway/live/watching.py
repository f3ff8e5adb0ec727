"""A bot in a small flat world in real time, and the live site in front of it."""

import json
from contextlib import asynccontextmanager

import attrs
import trio
from trio_websocket import open_websocket_url

from actors import game_data
from actors.sim.server import ServerConfig, open_server
from actors.sim.server.terrain import FlatTerrain
from gateway.calls.actor import open_gateway
from gateway.live.site import serve_live
from gateway.settings.environment import Environment
from gateway.tools.sets import listed_tools
from tests.gateway.serving import PATIENCE_SECONDS, TOKEN
from tests.gateway.table import FEET, GROUND, HOST, NAME, plain_errors


@attrs.define
class Stage:
    server: object
    sessions: dict
    nursery: trio.Nursery
    port: int = 0
    _serving: trio.CancelScope = None
    _ended: trio.Event = None

    @property
    def bot(self):
        return self.sessions[NAME].bot

    @property
    def player(self):
        return self.server.players[NAME]

    async def start(self, token=TOKEN):
        """Again on the same port, as after a restart."""
        self._serving, self._ended = trio.CancelScope(), trio.Event()

        async def serve(task_status):
            with self._serving:
                await serve_live(self.sessions, self.port, token, task_status=task_status)
            self._ended.set()

        self.port = (await self.nursery.start(serve)).port

    async def stop(self):
        self._serving.cancel()
        await self._ended.wait()

    def connect(self, query=f"token={TOKEN}", **options):
        return open_websocket_url(f"ws://127.0.0.1:{self.port}/v1/feed?{query}", **options)


@asynccontextmanager
async def open_stage(folder, *, join=True):
    """`NAME` plays, and the bot named Idle is never connected."""
    config = ServerConfig(view_distance=2, spawn=(0, FEET, 0))

    def opened(name):
        own = folder / name
        environment = Environment(state_dir=own, workspace=own, username=name, auto=False)
        return open_gateway(environment, listed_tools(environment), dial=server.dial)

    async with (
        plain_errors(),
        open_server(config, FlatTerrain(game_data(config.version), GROUND)) as server,
        opened(NAME) as playing,
        opened("Idle") as idle,
        trio.open_nursery() as nursery,
    ):
        stage = Stage(server, {NAME: playing.session, "Idle": idle.session}, nursery)
        if join:
            await playing.session.join(HOST, None)
        await stage.start()
        with trio.fail_after(PATIENCE_SECONDS):
            yield stage
        nursery.cancel_scope.cancel()


def decoded(message):
    if isinstance(message, str):
        return json.loads(message)
    header, _, data = message.partition(b"\n")
    return json.loads(header) | {"data": data}


async def ask(socket, type, **fields):
    await socket.send_message(json.dumps({"type": type, **fields}))


async def expect(socket, type, holds=lambda message: True):
    while True:
        message = decoded(await socket.get_message())
        if message["type"] == type and holds(message):
            return message
