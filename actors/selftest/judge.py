"""Asking the server what is so, by whichever of its commands can tell true from false."""

import enum
from collections import Counter
from uuid import UUID

from actors.game import BlockPos, Vec3
from actors.selftest import saved
from actors.selftest.console import Console, read_data
from actors.selftest.player import clear_inventory
from actors.selftest.results import Unavailable
from actors.selftest.room import NOTHING_FILLED, SHELL, feet_at, spelled
from actors.selftest.saved import SavedStack

_PASSED, _FAILED = (f"commands.execute.conditional.{word}" for word in ("pass", "fail"))


class Topic(enum.StrEnum):
    POSITION = "where the bot is"
    BLOCKS = "which block is in a cell"
    STATES = "the state of a block"
    COUNTS = "how many of an item the bot has"
    STACKS = "what is in the bot's slots"
    CONTENTS = "what a container holds"


class Judge:
    """It answers on a topic only once the server has got a true and a false control right."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._doubts: dict[Topic, str] = dict.fromkeys(Topic, "it has not been tried")
        self._by_filling = False

    async def try_controls(self, at: BlockPos) -> None:
        """In an empty room, with an empty inventory."""
        cell = at.offset(2, 0, 2)
        for topic, control in (
            (Topic.POSITION, self._tells_position),
            (Topic.BLOCKS, self._tells_blocks),
            (Topic.STATES, self._tells_states),
            (Topic.COUNTS, self._tells_counts),
            (Topic.STACKS, self._tells_stacks),
            (Topic.CONTENTS, self._tells_contents),
        ):
            del self._doubts[topic]
            try:
                if not await control(cell):
                    self._doubts[topic] = "it got a control wrong"
            except Unavailable as error:
                self._doubts[topic] = error.why

    def knows(self, topic: Topic) -> bool:
        return topic not in self._doubts

    def require(self, topic: Topic) -> None:
        if doubt := self._doubts.get(topic):
            raise Unavailable(f"the server cannot tell {topic}: {doubt}")

    async def position(self) -> Vec3:
        self.require(Topic.POSITION)
        return await saved.position(self._console)

    async def holds(self, cell: BlockPos, block: str) -> bool:
        """`block` may have states, as in `oak_stairs[facing=east]`."""
        self.require(Topic.STATES if "[" in block else Topic.BLOCKS)
        if self._by_filling:
            return await self._replaces(cell, block)
        answer = await self._console.ask(f"execute if block {spelled(cell)} {block}")
        if answer.key not in (_PASSED, _FAILED):
            raise Unavailable(f"the server does not take /execute if block: {answer.text}")
        return answer.key == _PASSED

    async def count(self, item: str) -> int:
        self.require(Topic.COUNTS)
        found, none = "commands.clear.test.single", "clear.failed.single"
        answer = await self._console.run(f"clear @s {item} 0", found, none)
        return 0 if answer.key == none else answer.number()

    async def stacks(self) -> dict[str, SavedStack]:
        self.require(Topic.STACKS)
        return await saved.inventory(self._console)

    async def contents(self, cell: BlockPos) -> Counter[str]:
        self.require(Topic.CONTENTS)
        items = read_data(await self._console.ask(f"data get block {spelled(cell)} Items"))
        totals = Counter[str]()
        for stack in saved.stacks_in(items).values():
            totals[stack.name] += stack.count
        return totals

    async def health(self, mob: UUID) -> float:
        """Nothing for one that is gone. Its check must see it alive first, as the control."""
        return await self._console.data("Health", str(mob)) or 0

    async def _replaces(self, cell: BlockPos, block: str) -> bool:
        """Without /execute: swap it for glass if it is that block, and swap it back."""
        fill = f"fill {spelled(cell, cell)}"
        answer = await self._console.run(f"{fill} {SHELL} replace {block}", NOTHING_FILLED)
        if answer.succeeded:
            await self._console.run(f"{fill} {block} replace {SHELL}", NOTHING_FILLED)
        return answer.succeeded

    async def _tells_position(self, cell: BlockPos) -> bool:
        for spot in (feet_at(cell.offset(-4, 0, 0)), feet_at(cell.offset(0, 0, -4))):
            await self._console.teleport(spot)
            if (await self.position()).distance(spot) > 0.5:
                return False
        return True

    async def _tells_blocks(self, cell: BlockPos) -> bool:
        await self._console.run(f"setblock {spelled(cell)} oak_planks")
        answer = await self._console.ask(f"execute if block {spelled(cell)} oak_planks")
        self._by_filling = answer.key not in (_PASSED, _FAILED)
        return not await self.holds(cell, "stone") and await self.holds(cell, "oak_planks")

    async def _tells_states(self, cell: BlockPos) -> bool:
        true, false = "oak_stairs[facing=east]", "oak_stairs[facing=west]"
        await self._console.run(f"setblock {spelled(cell)} {true}")
        return not await self.holds(cell, false) and await self.holds(cell, true)

    async def _tells_counts(self, _: BlockPos) -> bool:
        await clear_inventory(self._console)
        await self._console.run("give @s stick 3")
        return [await self.count(item) for item in ("stick", "bone", "stick")] == [3, 0, 3]

    async def _tells_stacks(self, _: BlockPos) -> bool:
        await clear_inventory(self._console)
        before = await self.stacks()
        await self._console.run("give @s bone 2")
        after = [(stack.name, stack.count) for stack in (await self.stacks()).values()]
        return not before and after == [("bone", 2)]

    async def _tells_contents(self, cell: BlockPos) -> bool:
        await self._console.run(f"setblock {spelled(cell)} barrel")
        await self._console.run(f"item replace block {spelled(cell)} container.0 with bone 2")
        first = await self.contents(cell)
        await self._console.run(f"item replace block {spelled(cell)} container.0 with stick 3")
        return (first, await self.contents(cell)) == ({"bone": 2}, {"stick": 3})
