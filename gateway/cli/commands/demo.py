"""`mcbody demo`: the SDK's own MCP client plays the embedded world, faster than real time."""

import base64
import json
import sys
import tempfile
import textwrap
import time
from pathlib import Path
from typing import Any

import mcp
import trio
from mcp.types import CallToolResult, ImageContent, TextContent
from tqdm import tqdm
from trio.testing import MockClock

from actors import BodyError, open_bot
from actors.runtime import plain_failure
from actors.runtime.files import write_atomic
from gateway.calls.jobs import LONGEST_WAIT
from gateway.calls.tool import Result
from gateway.service.simulated import open_simulated
from gateway.settings.environment import Environment
from gateway.settings.flags import FAILURE, SUCCESS, Parser, seed
from gateway.transports.server import fields_of, mcp_server

SEED = 1
GOAL = "iron_pickaxe"
FOLDER = "mcbody-demo"
_VIEW_DISTANCE = 7
_LOADING_SECONDS = 3
_MOST_WAITS = 40


def main(words: list[str]) -> int:
    parser = Parser()
    parser.add_argument("--seed", type=seed, default=SEED)
    parser.add_argument("--out", type=Path, default=Path(FOLDER))
    flags = parser.parse_args(words)
    return _run(flags.seed, flags.out)


class StepFailed(Exception):
    pass


class Player:
    """Stands in for the model: it knows only what the tools tell it."""

    def __init__(self, client: mcp.Client, pictures: Path) -> None:
        self._client, self._pictures = client, pictures

    async def play(self) -> None:
        status = fields_of(await self.call("mc_status"))
        here = status["position"]
        await self.call("mc_query", kind="surroundings")
        await self.call("mc_act", mode="look", x=here["x"] + 30, y=here["y"], z=here["z"] - 12)
        await self.keep_picture("view", "mc_observe", distance=96, crosshair=False, percept=False)
        await self.keep_picture("map", "mc_map", mode="surface", format="image", radius=72)
        await self.call("mc_goal", action="obtain", item=GOAL, dryRun=True)
        await self.pursue(action="obtain", item=GOAL)
        await self.call("mc_inventory")
        await self.call("mc_disconnect")

    async def call(self, tool: str, /, **arguments: Any) -> CallToolResult:
        _show_call(tool, arguments)
        return _shown(tool, await self._client.call_tool(tool, arguments))

    async def keep_picture(self, name: str, tool: str, /, **arguments: Any) -> None:
        reply, path = await self.call(tool, **arguments), self._pictures / f"{name}.png"
        [image] = [block for block in reply.content if isinstance(block, ImageContent)]
        write_atomic(path, base64.b64decode(image.data))
        print(f"  [saved as {path}]")

    async def pursue(self, **goal: Any) -> None:
        """One call starts the job; after it we only wait, as its result says to."""
        _show_call("mc_goal", goal)
        tool, arguments = "mc_goal", goal
        with tqdm(bar_format="  {bar:24} {n:.0f}/{total_fmt} {desc}", file=sys.stdout) as bar:

            async def advance(progress: float, total: float | None, message: str | None) -> None:
                if bar.desc != message:
                    bar.n, bar.total = int(progress), total and int(total)
                    bar.set_description_str(message)

            for _ in range(_MOST_WAITS):
                arguments = arguments | {"waitSec": LONGEST_WAIT}
                reply = await self._client.call_tool(tool, arguments, progress_callback=advance)
                job = fields_of(reply)
                if job.get("status") != "running":
                    break
                tool, arguments = "mc_task", {"action": "get", "taskId": job["taskId"]}
            if job.get("status") == "done":
                await advance(job["progress"]["done"], job["progress"]["total"], "done")
        _shown(tool, reply)
        if job.get("outcome") != "confirmed":
            raise StepFailed(f"mc_goal: the job is {job.get('status')}")


def _show_call(tool: str, arguments: Result) -> None:
    print(f"\n> {tool} {json.dumps(arguments) if arguments else ''}".rstrip())


def _shown(tool: str, reply: CallToolResult) -> CallToolResult:
    fields, (block, *pictures) = fields_of(reply), reply.content
    if isinstance(block, TextContent):
        print(textwrap.indent(fields["text"] if pictures else block.text, "  "))
    if reply.is_error:
        raise StepFailed(f"{tool}: {fields['why']}")
    return reply


def _run(seed: int, pictures: Path) -> int:
    print(f"Playing the embedded world of seed {seed}. The first run compiles for 30 s or so.")
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="mcbody-demo-") as state_dir:
        try:
            trio.run(_compile)
            clock = MockClock(autojump_threshold=0)
            played = trio.run(_play, Path(state_dir), seed, pictures, clock=clock)
        except (StepFailed, BodyError) as failure:
            print(f"\nThe demo failed at {failure}")
            return FAILURE
    print(f"\nPlayed {played:.0f} s of the game in {time.monotonic() - started:.0f} s.")
    return SUCCESS


async def _compile() -> None:
    """Side by side, which takes real time: under a virtual clock they would take turns."""
    async with open_bot() as bot, trio.open_nursery() as nursery:
        nursery.start_soon(bot.prepare)
        nursery.start_soon(bot.eyes.prepare)


async def _play(state_dir: Path, seed: int, pictures: Path) -> float:
    environment = Environment(state_dir=state_dir, workspace=state_dir)
    async with open_simulated(environment, seed, _VIEW_DISTANCE) as (gateway, server):
        await gateway.start_up()
        await trio.sleep(_LOADING_SECONDS)
        with plain_failure():
            async with mcp.Client(mcp_server(gateway)) as client:
                await Player(client, pictures).play()
        if server.violations:
            raise StepFailed(f"the end: the server objected: {server.violations[0].detail}")
    return trio.current_time()
