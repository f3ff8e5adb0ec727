"""A real MCP client plays on flying-squid through stdio. The server's own state is the judge."""

import json
import math
import subprocess
from contextlib import asynccontextmanager

import mcp
import pytest
import trio

from tests.gateway.processes import COMMAND, environment, free_port
from tests.interop.node import node_command

pytestmark = pytest.mark.interop

NAME = "Tester"
MOST_CALLS = 8


class Squid:
    def __init__(self, process, port):
        self.process, self.port, self._buffer = process, port, b""

    async def ask(self, *query):
        await self.process.stdin.send_all(json.dumps(query).encode() + b"\n")
        return await self.line()

    async def line(self):
        while b"\n" not in self._buffer:
            data = await self.process.stdout.receive_some()
            assert data, "flying-squid has exited"
            self._buffer += data
        line, self._buffer = self._buffer.split(b"\n", 1)
        return json.loads(line)

    async def position(self):
        return (await self.ask("player", NAME))["position"]

    async def items(self):
        return (await self.ask("player", NAME))["items"]


@asynccontextmanager
async def flying_squid(version):
    port = free_port()
    process = await trio.lowlevel.open_process(
        node_command("flying_squid.js", version, port),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    try:
        squid = Squid(process, port)
        assert await squid.line() == "ready"
        yield squid
    finally:
        process.kill()
        with trio.CancelScope(shield=True):
            await process.wait()


async def done(client, tool, **arguments):
    """Repeats the call while it runs out of budget, as a model would."""
    for _ in range(MOST_CALLS):
        reply = await client.call_tool(tool, arguments)
        print(tool, arguments, reply.content[0].text)
        if reply.structured_content.get("reason") != "budget":
            break
    assert reply.structured_content["outcome"] == "confirmed", reply.content[0].text
    return reply.structured_content


async def walk_over_hills(client, squid):
    start = await squid.position()
    x, z = math.floor(start[0]) + 41, math.floor(start[2])
    heights = [await squid.ask("ground", along, z) for along in range(x - 41, x + 1)]
    assert max(heights) - min(heights) >= 2
    await done(client, "mc_move", x=x, y=heights[-1] + 1, z=z)
    end = await squid.position()
    assert math.dist(end, (x + 0.5, heights[-1] + 1, z + 0.5)) <= 1.6
    assert math.dist(start, end) >= 40
    return x, z


async def dig_three(client, squid, x, z):
    for column in ((x + 2, z), (x, z + 2), (x - 2, z)):
        cell = {"x": column[0], "y": await squid.ask("ground", *column), "z": column[1]}
        assert await squid.ask("block", *cell.values()) == "grass_block"
        await done(client, "mc_dig", **cell)
        assert await squid.ask("block", *cell.values()) == "air"
    assert (await squid.items())["dirt"] == 3
    carried = (await client.call_tool("mc_inventory")).structured_content["items"]
    assert {item["name"]: item["count"] for item in carried} == await squid.items()
    return cell


@pytest.mark.parametrize("version", ["1.21.4", "1.21.1", "1.20.1"])
async def test_a_client_joins_walks_digs_places_and_chats(version, tmp_path):
    program = mcp.StdioServerParameters(
        command=COMMAND[0], args=COMMAND[1:], env=environment(tmp_path, MC_USERNAME=NAME)
    )
    with trio.fail_after(400):
        async with flying_squid(version) as squid, mcp.Client(program) as client:
            joined = await done(client, "mc_connect", host="127.0.0.1", port=squid.port)
            assert joined["version"] == version

            hole = await dig_three(client, squid, *await walk_over_hills(client, squid))

            await done(client, "mc_act", mode="place", name="dirt", **hole)
            assert await squid.ask("block", *hole.values()) == "dirt"
            assert (await squid.items())["dirt"] == 2

            await done(client, "mc_say", message="Hello from Python")
            assert await squid.ask("chat") == [[NAME, "Hello from Python"]]

            await client.call_tool("mc_disconnect")
            while await squid.ask("player", NAME):  # noqa: ASYNC110 (another process)
                await trio.sleep(0.1)
