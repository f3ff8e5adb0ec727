"""An MCP client, the gateway and the simulator in one process, for tests in virtual time."""

import json
from contextlib import asynccontextmanager

import attrs
import mcp
import trio

from actors import BlockPos, game_data
from actors.runtime import CALL_SECONDS, in_virtual_time, plain_failure
from actors.sim.server import Difficulty, ServerConfig, open_server
from actors.sim.server.terrain import FlatTerrain
from gateway.calls.actor import open_gateway
from gateway.settings.environment import Environment
from gateway.tools.sets import listed_tools
from gateway.transports.server import fields_of, mcp_server

HOST, NAME = "sim", "Tester"
GROUND, FEET = 63, 64
STILL = {"auto": False}
NORMAL = {"difficulty": Difficulty.NORMAL, "spawn_mobs": False}
UNBUDGETED = ("mc_connect", "mc_disconnect", "mc_stop")


def at(x, y, z):
    return {"x": x, "y": y, "z": z}


def write_config(state_dir, **keys):
    state_dir.mkdir(parents=True, exist_ok=True)
    (state_dir / "config.json").write_text(json.dumps(keys), encoding="utf-8")


class Result(dict):
    """The keys, with the text block as `block`."""


@attrs.define
class Table:
    client: mcp.Client
    gateway: object
    server: object = None
    dialled: list = attrs.Factory(list)

    @property
    def player(self):
        """Us, as the server sees us."""
        return self.server.players[NAME]

    async def call(self, tool, /, **arguments):
        """Checks what every result promises."""
        started = trio.current_time()
        reply = await self.client.call_tool(tool, arguments)
        assert tool in UNBUDGETED or trio.current_time() - started <= CALL_SECONDS
        result = Result(fields_of(reply))
        block, *result.images = reply.content
        result.block = block.text
        result.is_structured = reply.structured_content is not None
        assert result.is_structured != bool(result.images) or arguments.get("dryRun")
        if "text" in result and result.is_structured:
            assert block.text.startswith(result["text"])
        else:
            assert json.loads(block.text) == result
        assert reply.is_error == (result.get("outcome") == "failed")
        if reply.is_error:
            assert result["why"] and result["hint"] and result["reason"]
            assert "text" not in result or result.images or result["why"] in block.text
        return result

    async def ok(self, tool, /, **arguments):
        result = await self.call(tool, **arguments)
        assert "why" not in result, result
        return result

    async def fails(self, tool, reason, /, **arguments):
        result = await self.call(tool, **arguments)
        assert (result.get("outcome"), result.get("reason")) == ("failed", reason), result
        return result

    async def give(self, **counts):
        for name, count in counts.items():
            self.player.give(name, count)
        await settle()

    async def fill(self, a, b, name):
        self.server.fill(BlockPos(*a), BlockPos(*b), name)
        await settle()

    async def put(self, cell, name):
        await self.fill(cell, cell, name)

    def block(self, *cell):
        return self.server.block_name(BlockPos(*cell))

    def heard(self):
        return [line.text for line in self.server.chat_log]


async def settle():
    await trio.sleep(0.3)


@asynccontextmanager
async def plain_errors():
    with plain_failure():
        yield


@asynccontextmanager
async def seated(environment, dial, *, mode="auto", client=None, **options):
    async with (
        plain_errors(),
        open_gateway(
            environment, dial=dial, **{"tools": listed_tools(environment), **options}
        ) as gateway,
        mcp.Client(mcp_server(gateway), mode=mode, **client or {}) as connected,
    ):
        with trio.fail_after(3600):
            yield Table(connected, gateway)


@asynccontextmanager
async def open_table(state_dir, *, join=True, world=None, environment=None, **options):
    """On a flat world. No host but `HOST` answers, and the server may never object."""
    assert in_virtual_time(), "the test needs the argument autojump_clock"
    config = ServerConfig(**{"view_distance": 2, "spawn": (0, FEET, 0)} | (world or {}))
    usual = {"username": NAME, "workspace": state_dir}
    environment = Environment(state_dir=state_dir, **usual | (environment or {}))
    dialled = []
    async with open_server(config, FlatTerrain(game_data(config.version), GROUND)) as server:

        async def dial(host, port):
            dialled.append((host, port))
            if host != HOST:
                raise ConnectionRefusedError
            return await server.dial(host, port)

        async with seated(environment, dial, **options) as table:
            table.server, table.dialled = server, dialled
            if join:
                await table.ok("mc_connect", host=HOST)
            yield table
        assert not server.violations
