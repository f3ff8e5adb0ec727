"""What the tests of jobs share."""

import json
from contextlib import asynccontextmanager

import trio

from actors import Reflexes, Settings, Vec3, open_bot
from tests.gateway.table import HOST, Result, settle


async def long_call(table, tool, /, progress=None, **arguments):
    """With the longest wait, which outlasts the budget that `Table.call` holds calls to."""
    started = trio.current_time()
    reply = await table.client.call_tool(
        tool, {"waitSec": 50} | arguments, progress_callback=progress
    )
    assert trio.current_time() - started < 51
    result = Result(reply.structured_content)
    result.block = reply.content[0].text
    return result


async def follow(table, job):
    """Until it has ended or is blocked."""
    for _ in range(12):
        if job.get("status") not in ("running", "waiting", "paused"):
            break
        job = await long_call(table, "mc_task", action="get", taskId=job["taskId"])
    return job


async def pursue(table, action, **arguments):
    return await follow(table, await long_call(table, "mc_goal", action=action, **arguments))


async def achieve(table, action, **arguments):
    job = await pursue(table, action, **arguments)
    assert (job.get("status"), job["outcome"]) == ("done", "confirmed"), job
    return job


@asynccontextmanager
async def joined(table, name, position):
    """Another player, who does nothing unasked."""
    settings = Settings(name, reflexes=Reflexes(enabled=False))
    async with open_bot(HOST, settings=settings, dial=table.server.dial) as other:
        table.server.players[name].teleport(Vec3(*position))
        await settle()
        yield other


def ledger_path(workspace):
    return workspace / ".mcp-mc-agent" / "tasks.json"


def stored(workspace):
    return json.loads(ledger_path(workspace).read_text(encoding="utf-8"))
