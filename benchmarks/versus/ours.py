"""Our bots under orders, with default settings: the counterpart of theirs.js."""

import itertools
import json
import math
import sys
import time
from contextlib import AsyncExitStack
from typing import NamedTuple

import trio

from actors import BodyError, Settings, game_data, open_bot
from actors.movement import load_kernel
from actors.protocol import Side, State, Wire
from actors.protocol import messages as m
from actors.protocol.codec.cursor import varint_bytes
from actors.runtime import Ticker, common
from gateway.process.tuning import tune_collector


class Orders:
    def __init__(self, version, stack):
        self._version, self._stack, self._bots = version, stack, []

    async def chunks(self, file):
        from tests.support.bare_world import empty_world

        packets = [bytes.fromhex(line) for line in (await trio.Path(file).read_text()).split()]
        wire, times = Wire(game_data(self._version), Side.CLIENT), []
        wire.incoming = State.PLAY
        # In a new world, and then twice again, as bots beside the first would.
        for packet in packets * 5:
            world = empty_world(self._version)
            times.append([_take_in(packet, wire, world) for _ in range(3)])
        return times[-len(packets) :]

    async def join(self, port, count):
        if not self._bots:
            await load_kernel()
            tune_collector()  # as `mcbody --bots` does, before any has joined
        for _ in range(count):
            settings = Settings(username=f"Ours{len(self._bots)}")
            opening = open_bot("127.0.0.1", port, settings=settings)
            self._bots.append(await self._stack.enter_async_context(opening))

    async def loaded(self):
        return sum(bot.diagnostics().chunks for bot in self._bots)

    async def place(self, cells):
        async with trio.open_nursery() as nursery:
            for bot, (x, y, z) in zip(self._bots, cells, strict=True):
                nursery.start_soon(bot.command, f"/tp @s {x + 0.5} {y} {z + 0.5}")

    async def walk(self, rounds, seconds):
        records, clock = [_record(bot) for bot in self._bots], []

        def note_time(message):
            if isinstance(message, m.Time):
                clock.append((time.perf_counter(), message.age))

        with self._bots[0]._context.world.listening(note_time), trio.move_on_after(seconds):
            async with trio.open_nursery() as nursery:
                for bot, stops in zip(self._bots, rounds, strict=True):
                    nursery.start_soon(_go_round, bot, stops)
        return {
            "ticks": [[tick.at for tick in record] for record in records],
            "late": [[tick.late for tick in record] for record in records],
            "blocks": [
                sum(math.dist(a.place, b.place) for a, b in itertools.pairwise(record))
                for record in records
            ],
            "clock": clock,
        }


def _take_in(packet, wire, world):
    started = time.perf_counter()
    wire.feed(varint_bytes(len(packet)) + packet)
    world.apply(chunk := wire.next_message())
    state = world.terrain.state(chunk.x * 16 + 5, 40, chunk.z * 16 + 5)
    return time.perf_counter() - started, state


class Tick(NamedTuple):
    at: float
    late: float
    """Its end, after the beat that all bots share: waiting for the others' ticks counts."""
    place: tuple[float, float]


def _record(bot):
    """Each tick from now on."""
    motor, pose, record = bot._context.organs.motor, bot._context.world.pose, []
    tick, ticker = motor._tick, common(Ticker)

    def recorded():
        tick()
        late = trio.current_time() - ticker.due
        record.append(Tick(time.perf_counter(), late, pose.position[::2]))

    motor._tick = recorded
    return record


async def _go_round(bot, stops):
    for stop in itertools.cycle([*stops[1:], stops[0]]):
        try:
            await bot.walk_to(stop)
        except BodyError as error:
            print(f"{bot.settings.username}: {error.why}", file=sys.stderr)
            await trio.sleep(0.5)


async def main(version):
    async with AsyncExitStack() as stack:
        orders = Orders(version, stack)
        while line := await trio.to_thread.run_sync(sys.stdin.readline, abandon_on_cancel=True):
            request = json.loads(line)
            print(json.dumps(await getattr(orders, request.pop("order"))(**request)), flush=True)


if __name__ == "__main__":
    trio.run(main, sys.argv[1])
