"""Each measure takes one side, "ours" or "theirs", and returns its figures by name."""

import json
import statistics
import sys
import time

import numpy as np

from actors.runtime import TICK
from benchmarks.versus import children

STARTS, STATUS_CALLS = 5, 1000
FURTHER_BOTS = 10
CHUNKS = 121
_HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "benchmark", "version": "1"},
}


def chunks(side, options):
    packets = [packet.hex() for packet in options.land.packets()]
    return _time_chunks(side, options, packets, options.land.game.version.name)


def captured(side, options):
    if options.capture is None:
        return {}
    lines = map(json.loads, options.capture.read_text().splitlines())
    packets = [line["hex"] for line in lines if line["name"] == "map_chunk"]
    # As many as from the land, or its JIT would be colder here than there.
    packets *= -(-CHUNKS // len(packets))
    return _time_chunks(side, options, packets, options.capture.stem)


def _time_chunks(side, options, packets, version):
    file = options.scratch / "chunks.hex"
    file.write_text("\n".join(packets))
    with (
        children.simulator(options.scratch, options.land, version) as (_, port),
        children.bots(options.scratch, side, version) as bots,
    ):
        if side == "theirs":  # It has no world until it has joined one.
            bots.ask(order="join", port=port, count=1)
            _settle(bots)
        taken = np.array(bots.ask(order="chunks", file=str(file)))
    first, *_, again = np.median(taken[..., 0], axis=0) * 1000
    return {"chunk": first, "chunk again": again, "states": taken[..., 1].tolist()}


def start(side, options):
    times = []
    for _ in range(1 + STARTS):
        started = time.perf_counter()
        with children.mcp_server(options.scratch, side) as server:
            _request(server, "initialize", _HELLO)
            greeted = time.perf_counter()
            server.tell(jsonrpc="2.0", method="notifications/initialized")
            _request(server, "tools/list", {})
            times.append((greeted - started, time.perf_counter() - started))
    greeted, listed = np.median(times[1:], axis=0)
    return {"start": greeted, "listed": listed}


def mcp(side, options):
    with (
        children.simulator(options.scratch, options.land) as (_, port),
        children.mcp_server(options.scratch, side) as server,
    ):
        _request(server, "initialize", _HELLO)
        server.tell(jsonrpc="2.0", method="notifications/initialized")
        _call(server, "mc_connect", host="127.0.0.1", port=port)
        time.sleep(options.seconds)
        times = []
        for _ in range(STATUS_CALLS):
            time.sleep(0.003)
            started = time.perf_counter()
            _call(server, "mc_status")
            times.append((time.perf_counter() - started) * 1000)
        figures = {"status": np.percentile(times, 99), "usual status": np.median(times)}
        figures["with MCP"] = server.megabytes()
        if side == "ours":
            _picture(server)
            figures["with a picture"] = server.megabytes()
        return figures


def idle(side, options):
    with (
        children.simulator(options.scratch, options.land) as (_, port),
        children.bots(options.scratch, side) as bots,
    ):
        memory, busy = [], []
        for count in (1, FURTHER_BOTS):
            bots.ask(order="join", port=port, count=count)
            _settle(bots)
            time.sleep(options.seconds)
            busy.append(100 * bots.busy_share(options.seconds))
            memory.append(bots.megabytes())
    return {
        "one bot": memory[0],
        "further memory": (memory[1] - memory[0]) / FURTHER_BOTS,
        "further CPU": (busy[1] - busy[0]) / FURTHER_BOTS,
    }


def walk(side, options):
    rounds = options.rounds
    with (
        children.simulator(options.scratch, options.land) as (server, port),
        children.bots(options.scratch, side) as bots,
    ):
        bots.ask(order="join", port=port, count=len(rounds))
        bots.ask(order="place", cells=[stops[0] for stops in rounds])
        _settle(bots)
        time.sleep(options.seconds)
        bots.pin(0)
        server.pin(1)
        before, started = (bots.cpu_seconds(), server.cpu_seconds()), time.perf_counter()
        walked = bots.ask(order="walk", rounds=rounds, seconds=2 * options.seconds)
        took = time.perf_counter() - started
        (first_at, first_age), *_, (last_at, last_age) = walked["clock"]
        # Each of theirs has a timer of its own, whose beat must be inferred.
        lates = walked["late"] if side == "ours" else map(lateness, walked["ticks"])
        late = [each for own in lates for each in own]
        return {
            "ticks": statistics.mean((len(t) - 1) / (t[-1] - t[0]) for t in walked["ticks"]),
            "late": np.percentile(late, 99) * 1000,
            "speed": statistics.mean(walked["blocks"]) / took,
            "walking CPU": 100 * (bots.cpu_seconds() - before[0]) / took,
            "server CPU": 100 * (server.cpu_seconds() - before[1]) / took,
            "server ticks": (last_age - first_age) / (last_at - first_at),
        }


def lateness(times):
    """Of each tick, against a 20 Hz beat that gives up on what is over two ticks behind."""
    due = min(at - number * TICK for number, at in enumerate(times))
    for at in times:
        yield at - due
        due = max(due, at - 2 * TICK) + TICK


def _settle(bots):
    before = None
    while before != (now := bots.ask(order="loaded")):
        before = now
        time.sleep(2)


def _request(server, method, parameters):
    server.tell(jsonrpc="2.0", id=1, method=method, params=parameters)
    while "id" not in (reply := json.loads(server.line())):
        pass
    return reply["result"]


def _call(server, tool, **arguments):
    result = _request(server, "tools/call", {"name": tool, "arguments": arguments})
    if result.get("isError"):
        sys.exit(f"{tool} failed: {result['content']}")
    return result


def _picture(server):
    """The first calls on a machine only start the compiler."""
    for _ in range(20):
        result = _request(server, "tools/call", {"name": "mc_observe", "arguments": {}})
        if any(part["type"] == "image" for part in result["content"]):
            return
        time.sleep(3)
    sys.exit(f"no picture came: {result['content']}")
