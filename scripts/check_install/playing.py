"""What an installed mcbody must do on its first run."""

import os
import time
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import mcp
import trio
from mcp.types import ImageContent
from PIL import Image

from actors.runtime import CALL_SECONDS, plain_failure
from gateway.transports.server import fields_of
from scripts.check_install import CheckFailed
from scripts.check_install.installs import Command, run

DEMO_SECONDS = 60
_READY_SECONDS = 300
_NOT_YET = ("compiling", "starting", "budget")
_CALLS: Mapping[str, dict[str, Any]] = {
    "mc_status": {},
    "mc_connect": {},
    "mc_move": {"mode": "jump"},
    "mc_find_path": {"x": 0, "y": 70, "z": 0},
    "mc_map": {"mode": "surface", "format": "image"},
    "mc_observe": {"width": 320},
    "mc_photo": {"width": 320},
    "mc_goal": {"action": "obtain", "item": "dirt"},
}
_PICTURES = ("mc_map", "mc_observe", "mc_photo")


def demo(mcbody: Command, folder: Path, variables: Mapping[str, str]) -> str:
    started, spent = time.monotonic(), _children_cpu()
    said = run([*mcbody, "demo"], folder, variables)
    seconds = time.monotonic() - started
    took = f"{seconds:.0f} s, with {_children_cpu() - spent:.0f} s of CPU"
    if "1 iron_pickaxe" not in said.partition("Carrying")[2]:
        raise CheckFailed(f"the demo ended without its pickaxe:\n{said[-1000:]}")
    for name in ("view.png", "map.png"):
        with Image.open(folder / "mcbody-demo" / name) as picture:
            if picture.getcolors(8):
                raise CheckFailed(f"{name} is blank")
    # A time depends on the machine, so it is shown and not judged.
    return took + (", which is over a minute" if seconds > DEMO_SECONDS else "")


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def first_calls(mcbody: Command, folder: Path, variables: Mapping[str, str]) -> str:
    """Every call is repeated until it works, and each answer must come within the budget."""
    program, *arguments = map(str, [*mcbody, "--sim"])
    server = mcp.StdioServerParameters(
        command=program, args=arguments, env=dict(variables), cwd=folder
    )
    return trio.run(_call_all, server)


async def _call_all(server: mcp.StdioServerParameters) -> str:
    seconds: list[tuple[float, str]] = []
    excuses: Counter[str] = Counter()

    async def insist(client: mcp.Client, tool: str) -> None:
        while True:
            asked = trio.current_time()
            reply = await client.call_tool(tool, _CALLS[tool])
            seconds.append((trio.current_time() - asked, tool))
            result = fields_of(reply)
            if result.get("reason") not in _NOT_YET or "taskId" in result:
                break
            if result["reason"] == "compiling" and tool not in _PICTURES:
                raise CheckFailed(f"{tool} waited for a kernel: {result}")
            excuses[result["reason"]] += 1
        drawn = any(isinstance(block, ImageContent) for block in reply.content)
        if reply.is_error or drawn != (tool in _PICTURES):
            raise CheckFailed(f"{tool} answered {result}")

    started = trio.current_time()
    with plain_failure(), trio.move_on_after(_READY_SECONDS) as waiting:
        async with mcp.Client(server) as client, trio.open_nursery() as nursery:
            for tool in _CALLS:
                nursery.start_soon(insist, client, tool)
    if waiting.cancelled_caught:
        raise CheckFailed(f"not ready after {_READY_SECONDS} s: {dict(excuses)}")
    longest, tool = max(seconds)
    summary = (
        f"{len(seconds)} calls in {trio.current_time() - started:.0f} s, the longest {tool} at "
        f"{longest:.1f} s; told to repeat: {dict(excuses)}"
    )
    if longest > CALL_SECONDS:
        raise CheckFailed(summary)
    return summary
