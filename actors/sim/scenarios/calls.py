"""Each call that a scenario can make, and what the server must show if it succeeds."""

from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import attrs
import trio

from actors import BlockPos, Bot, Progress
from actors.runtime import plain_failure
from actors.sim.scenarios.invariants import require
from actors.sim.scenarios.script import Call
from actors.sim.server import Player, Server
from actors.sim.server.player.inventory import totals

KIT = {"iron_pickaxe": 1, "iron_axe": 1, "iron_helmet": 1, "cobblestone": 40, "oak_planks": 20}
FILLER = {"stick": 64 * 5, "iron_shovel": 1, "sand": 8, "torch": 8, "bread": 16}
"""Overflows the hotbar, so that some items have to be clicked into it."""
_PLACED = ("cobblestone", "oak_planks", "sand", "torch")
_COLLECTED = ("dirt", "stone", "oak_log", "grass_block", "sand", "oak_leaves")


@attrs.frozen
class Caller:
    bot: Bot
    server: Server
    player: Player
    call: Call
    target: BlockPos
    progress: Progress

    async def make(self) -> None:
        action: Callable[[], Awaitable[None]] = getattr(self, f"_{self.call.action}")
        await action()

    def _one_of(self, names: tuple[str, ...]) -> str:
        return names[self.call.pick % len(names)]

    def _logged(self, changes: int) -> bool:
        ours = self.target, self.player.name
        return any((each.pos, each.player) == ours for each in self.server.block_log[changes:])

    @asynccontextmanager
    async def _tallied(self) -> AsyncIterator[tuple[Counter[str], Counter[str]]]:
        """What comes into the server's inventory meanwhile, and what leaves it.

        Tick by tick, because earlier calls in the queue move the same items.
        """
        came, left, before = Counter[str](), Counter[str](), self._carried()

        def look() -> bool:
            nonlocal before
            now = self._carried()
            came.update(now - before)
            left.update(before - now)
            before = now
            return False

        with plain_failure():
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self.server.ticked.until, look)
                yield came, left
                look()
                nursery.cancel_scope.cancel()

    def _carried(self) -> Counter[str]:
        return totals((*self.player.slots, self.player.cursor))

    async def _walk(self) -> None:
        dx, _, dz = self.call.offset
        x, z = self.target.x + 3 * dx, self.target.z + 3 * dz
        near = range(self.target.y + 12, self.target.y - 12, -1)
        ground = (y for y in near if self.server.block_name((x, y - 1, z)) != "air")
        goal = BlockPos(x, next(ground, self.target.y), z)
        await self.bot.walk_to(goal, progress=self.progress)
        off = self.player.position.distance(goal.centre.offset(0, -0.5, 0))
        require(
            off <= 1.6 + (not self.bot.status().on_ground), f"arrived, but {off:.2f} from {goal}"
        )

    async def _break(self) -> None:
        changes = len(self.server.block_log)
        if await self.bot.break_block(self.target, progress=self.progress):
            require(self._logged(changes), f"broke {self.target}, but the server did not")

    async def _mine(self) -> None:
        changes = len(self.server.block_log)
        await self.bot.mine(self.target, progress=self.progress)
        require(self._logged(changes), f"mined {self.target}, but the server did not")

    async def _collect(self) -> None:
        name, count = self._one_of(_COLLECTED), 1 + self.call.pick % 2
        async with self._tallied() as (came, _):
            await self.bot.collect(name, count, progress=self.progress)
        require(self.progress.collected >= count, f"collected too few {name}")
        for item, gained in self.progress.gained.items():
            require(
                came[item] >= gained, f"gained {gained} {item}, but the server gave {came[item]}"
            )

    async def _place(self) -> None:
        changes = len(self.server.block_log)
        await self.bot.place(self.target, self._one_of(_PLACED), progress=self.progress)
        require(self._logged(changes), f"placed at {self.target}, but the server did not")

    async def _equip(self) -> None:
        name = self._one_of((*KIT, *FILLER))
        done = await self.bot.equip(name)
        worn = self.player.slots[5] if done.part == "head" else self.player.held
        require(worn and worn.name == name, f"equipped {name}, but the server has {worn}")

    async def _toss(self) -> None:
        async with self._tallied() as (_, left):
            tossed = await self.bot.toss("stick", 1 + self.call.pick % 3, progress=self.progress)
        require(left["stick"] >= tossed, f"tossed {tossed} sticks, but the server took fewer")

    async def _say(self) -> None:
        text, lines = f"line {self.call.pick}", len(self.server.chat_log)
        if (await self.bot.say(text)).confirmed:
            require(any(line.text == text for line in self.server.chat_log[lines:]), "said nothing")

    async def _attack(self) -> None:
        self.server.summon("chicken", self.player.position.offset(0.0, 0.5, 0.0))
        await trio.sleep(0.5)
        hurts = len(self.server.damage_log)
        await self.bot.attack("chicken", progress=self.progress)
        ours = [
            hurt for hurt in self.server.damage_log[hurts:] if hurt.attacker == self.player.name
        ]
        require(
            any(hurt.victim == "chicken" for hurt in ours), "killed a chicken that we never hit"
        )

    async def _eat(self) -> None:
        self.player.food, self.player.saturation = 15, 0.0
        await trio.sleep(0.5)
        loaves = self.player.count("bread")
        await self.bot.use_item("bread")
        require(self.player.count("bread") < loaves or self.player.food > 15, "ate nothing")

    async def _bridge(self) -> None:
        deck = self.target._replace(y=self.player.position.cell.y - 1)
        await self.bot.bridge(deck, "cobblestone", progress=self.progress)
        off = self.player.position.distance(deck.centre.offset(0.0, 0.5, 0.0))
        require(off < 1.0, f"bridged, but stand {off:.2f} from the end")

    async def _jump(self) -> None:
        await self.bot.jump()

    async def _look(self) -> None:
        await self.bot.look(self.target.centre)
