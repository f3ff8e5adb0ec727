"""What a check works with: ways to arrange the room, and to hold the bot to the server's word."""

import contextlib
import math
from collections.abc import Callable
from uuid import UUID

import trio

from actors.game import BlockPos, GameData
from actors.inventory import BodyPart
from actors.runtime import TICK, Unconfirmed
from actors.selftest import box as boxes
from actors.selftest import saved
from actors.selftest.box import HALF_WIDTH
from actors.selftest.console import Console
from actors.selftest.judge import Judge
from actors.selftest.player import give_effect
from actors.selftest.results import Denied, NotInVersion, Unavailable
from actors.selftest.room import NOTHING_FILLED, Room, feet_at, spelled
from actors.selftest.saved import Effect, SavedStack
from actors.workshop import Site

Cell = tuple[int, int, int]
"""From the middle of the floor: x and z from -4 to 4, and y from 0 to 6."""

_EFFECT_TICKS = 2400
_ARRIVAL = 1.6
_AGREEMENT = 0.5


class Scene:
    """A check starts in the middle of an empty room, in survival mode, fed and empty-handed.

    Arranging raises `Unavailable` if the server cannot, and expecting raises `Denied`.
    """

    def __init__(self, console: Console, judge: Judge, room: Room, game: GameData) -> None:
        self.console, self.judge, self.room, self.game = console, judge, room, game
        self.bot = console.bot
        self.confirmed: list[str] = []
        """A check that has had nothing confirmed does not pass."""

    def at(self, x: int, y: int, z: int) -> BlockPos:
        cell = self.room.box.at.offset(x, y, z)
        if cell not in self.room.box.inside:
            raise ValueError(f"{x, y, z} is outside the room")
        return cell

    # Arranging

    async def fill(self, first: Cell, last: Cell, block: str) -> None:
        self.room.check()
        corners, name = (self.at(*first), self.at(*last)), block.partition("[")[0]
        await self.console.run(f"fill {spelled(*corners)} {block}", NOTHING_FILLED)

        def holds(cell: BlockPos) -> bool:
            state = self.bot.read_blocks(cell, cell, xray=True).item()
            return self.game.blocks.of_state(state).name == name

        await self.heard(lambda: all(map(holds, corners)), f"the {name}")

    async def put(self, cell: Cell, block: str) -> BlockPos:
        await self.fill(cell, cell, block)
        return self.at(*cell)

    async def across(
        self, ys: tuple[int, int], zs: tuple[int, int], block: str = "oak_planks"
    ) -> None:
        """From the west wall to the east, so that there is no way round."""
        await self.fill((-HALF_WIDTH, ys[0], zs[0]), (HALF_WIDTH, ys[1], zs[1]), block)

    async def station(self, block: str) -> Site:
        return Site(await self.put((0, 0, -2), block))

    async def flood(self, depth: int) -> None:
        """With the bot at the bottom. Left alone, it swims up."""
        await self.across((0, depth - 1), (-HALF_WIDTH, HALF_WIDTH), "water")
        await self.stand(0, 0, 0)
        await self.heard(lambda: self.bot.status().submerged, "the water")

    async def stand(self, x: int, y: int, z: int) -> None:
        await self.console.teleport(feet_at(self.at(x, y, z)))

    async def give(self, item: str, count: int = 1, **enchantments: int) -> None:
        """An enchanted item ends up in the hand."""
        bot = self.bot
        if item not in self.game.items:
            raise NotInVersion(f"this version has no {item}")
        self.room.check()
        wanted = bot.belongings().totals.get(item, 0) + count
        await self.console.run(f"give @s {item} {count}")
        await self.heard(lambda: bot.belongings().totals.get(item) == wanted, f"the {item}")
        if enchantments:
            with contextlib.suppress(Unconfirmed):  # The enchanting will show it.
                await bot.equip(item, BodyPart.HAND)
            await self.enchant(**enchantments)

    async def enchant(self, **enchantments: int) -> None:
        """What is in the hand."""

        def shown() -> bool:
            held = self.bot.status().held
            return held is not None and enchantments.items() <= held.enchantments.items()

        for name, level in enchantments.items():
            await self.console.run(f"enchant @s minecraft:{name} {level}")
        await self.heard(shown, "the enchantment")

    async def effect(self, name: str, level: int = 1) -> None:
        await give_effect(self.console, Effect(name, level - 1, _EFFECT_TICKS, particles=True))
        await self.heard(lambda: name in self.bot.status().effects, f"the {name} effect")

    async def levels(self, levels: int) -> None:
        await self.console.run(f"xp set @s {levels} levels")
        if await saved.experience(self.console, "levels") != levels:
            raise Unavailable("the server does not set levels")
        await trio.sleep(2 * TICK)

    async def summon(self, kind: str, cell: Cell, nbt: str = "{}") -> UUID:
        self.room.check()
        line = f"summon {kind} {spelled(self.at(*cell))}"

        def arrived() -> list[UUID]:
            inside = boxes.entities_in(self.bot, self.room.box.inside)
            return [each.uuid for each in inside if each.spot.name == kind]

        self.room.summoned.add(kind)
        # With NBT, however empty, it is not made a baby, a rider or a caller of reinforcements.
        if not (await self.console.ask(f"{line} {nbt}")).succeeded:
            await self.console.run(line)
        if not await self.console.until(arrived, 3):
            raise Unavailable(f"no {kind} appeared; on peaceful, monsters do not")
        self.room.mobs.update(arrived())
        return arrived()[0]

    async def heard(self, condition: Callable[[], object], what: str) -> None:
        if not await self.console.until(condition):
            raise Denied(f"the bot never heard of {what} from the server")

    # Judging

    def expect(self, holds: object, claim: str, otherwise: object = None) -> None:
        """`holds` must come from the server. `otherwise` is what it says instead."""
        if not holds:
            instead = "" if otherwise is None else f" (it has {otherwise})"
            raise Denied(f"the server denies that {claim}{instead}")
        self.confirmed.append(claim)

    async def expect_block(self, cell: BlockPos, block: str) -> None:
        self.expect(await self.judge.holds(cell, block), f"{cell} is {block}")

    async def expect_counts(self, **counts: int) -> None:
        """And that the bot believes the same."""
        for item, wanted in counts.items():
            count = await self.judge.count(item)
            self.expect(count == wanted, f"the bot has {wanted} {item}", count)

        def believed() -> dict[str, int]:
            stacks = self.bot.belongings().slots.values()
            return {item: sum(s.count for s in stacks if s.name == item) for item in counts}

        if not await self.console.until(lambda: believed() == counts, 2):
            raise Denied(f"the bot believes that it has {believed()}, and the server {counts}")

    async def expect_at(self, cell: BlockPos) -> None:
        """And that the bot believes the same."""
        believed, actual = self.bot.status().position, await self.judge.position()
        there = math.dist(actual, feet_at(cell)) <= _ARRIVAL and abs(actual.y - cell.y) < 0.6
        self.expect(there, f"the bot is at {cell}", f"it at {actual.cell}")
        if min(map(actual.distance, (believed, self.bot.status().position))) > _AGREEMENT:
            raise Denied(f"the bot believes that it is at {believed}, and the server at {actual}")

    async def stack_of(self, item: str) -> SavedStack:
        """The server's only stack of it."""
        found = [stack for stack in (await self.judge.stacks()).values() if stack.name == item]
        self.expect(len(found) == 1, f"the bot has one stack of {item}", len(found))
        return found[0]

    async def expect_in(self, slot: str, item: str) -> None:
        """`slot` is "hand", or as /item names it."""
        if slot == "hand":
            (index,) = await saved.numbers(self.console, "SelectedItemSlot")
        stack = (await self.judge.stacks()).get(f"container.{index}" if slot == "hand" else slot)
        name = stack.name if stack else "nothing"
        self.expect(name == item, f"{item} is in {slot}", name)
