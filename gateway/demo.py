"""`mcbody demo`: the SDK's own MCP client plays the embedded world, faster than real time."""

import json
import tempfile
import textwrap
import time
from pathlib import Path
from typing import Any

import mcp
import trio
from mcp.types import TextContent
from trio.testing import MockClock

from actors.runtime import sole_error
from gateway.environment import Environment
from gateway.server import mcp_server
from gateway.simulated import open_simulated
from gateway.tool import Result

SEED = 0
LOGS_WANTED = 4
_VIEW_DISTANCE = 4
_MOST_REPEATS = 12
_SEARCH = 48


class StepFailed(Exception):
    pass


class Player:
    """Stands in for the model: it knows only what the tools tell it."""

    def __init__(self, client: mcp.Client) -> None:
        self._client = client

    async def play(self) -> None:
        spawn = (await self.call("mc_status"))["position"]
        log = await self._commonest_log()
        scan = await self.call("mc_scan", name=log, radius=_SEARCH, height=8, limit=3)
        await self.call("mc_act", mode="look", **_cell(scan["nearest"]))
        await self.finish("mc_move", **await self._somewhere_to_stand())
        await self.finish("mc_dig", name=log, count=LOGS_WANTED, maxDistance=_SEARCH)
        await self.finish("mc_act", mode="place", name=log, **spawn)
        await self.call("mc_inventory")
        await self.finish("mc_say", message=f"I gathered {LOGS_WANTED} logs and put one down.")
        await self.call("mc_disconnect")

    async def call(self, tool: str, /, **arguments: Any) -> Result:
        print(f"\n> {tool} {json.dumps(arguments) if arguments else ''}".rstrip())
        reply = await self._client.call_tool(tool, arguments)
        for block in reply.content:
            if isinstance(block, TextContent):
                print(textwrap.indent(block.text, "  "))
        result: Result = reply.structured_content or {}
        if reply.is_error:
            raise StepFailed(f"{tool}: {result['why']}")
        return result

    async def finish(self, tool: str, /, **arguments: Any) -> Result:
        """Repeat an action that runs out of budget, as its result says to."""
        for _ in range(_MOST_REPEATS):
            result = await self.call(tool, **arguments)
            if result["outcome"] == "confirmed":
                return result
            if result["reason"] != "budget":
                raise StepFailed(f"{tool}: {result['why']}")
            if "count" in arguments:
                if not result["remaining"]:
                    return result
                arguments["count"] = result["remaining"]
        raise StepFailed(f"{tool} had not finished after {_MOST_REPEATS} calls")

    async def _commonest_log(self) -> str:
        scan = await self.call("mc_scan", radius=_SEARCH, height=8)
        for row in scan["counts"]:
            if row["name"].endswith("_log"):
                return str(row["name"])
        raise StepFailed("there are no trees near the spawn; try another --seed")

    async def _somewhere_to_stand(self) -> dict[str, int]:
        """A tuft of grass grows where the feet can go."""
        scan = await self.call("mc_scan", name="short_grass", radius=16, limit=12)
        if not scan["found"]:
            raise StepFailed("there is no meadow near the spawn; try another --seed")
        return _cell(scan["found"][-1])


def run(seed: int) -> bool:
    """Whether every step worked."""
    print(f"Playing the embedded world of seed {seed}. The first run compiles for half a minute.")
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="mcbody-demo-") as state_dir:
        try:
            played = trio.run(_play, Path(state_dir), seed, clock=MockClock(autojump_threshold=0))
        except StepFailed as failure:
            print(f"\nThe demo failed at {failure}")
            return False
    print(f"\nPlayed {played:.0f} s of the game in {time.monotonic() - started:.0f} s.")
    return True


async def _play(state_dir: Path, seed: int) -> float:
    environment = Environment(state_dir=state_dir, workspace=state_dir)
    async with open_simulated(environment, seed, _VIEW_DISTANCE) as (gateway, server):
        await gateway.start_up()
        try:
            async with mcp.Client(mcp_server(gateway)) as client:
                await Player(client).play()
        except ExceptionGroup as errors:
            raise sole_error(errors) from None
        if server.violations:
            raise StepFailed(f"the end: the server objected: {server.violations[0].detail}")
    return trio.current_time()


def _cell(text: str) -> dict[str, int]:
    return dict(zip("xyz", map(int, text.split(",")), strict=True))
