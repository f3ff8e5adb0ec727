"""Putting a block down, turning it into another, and digging that up."""

import abc
from collections.abc import Iterator, Sequence

import attrs

from actors.body.body import Body
from actors.game import SIDES, BlockPos, GameData, Item
from actors.inventory import identity
from actors.obtain import habitats
from actors.obtain.free_slots import make_room
from actors.obtain.method import Method, pick_up_lying, shunning
from actors.obtain.methods.mine import tool_for
from actors.obtain.run import ObtainRun
from actors.obtain.shores import ShoreMethod, is_source
from actors.planning import Step, Tool, Way, marked
from actors.skills.blocks import mine
from actors.skills.blocks.place import place_block
from actors.skills.items import buckets, use
from actors.workshop.stations import put_down
from actors.world import Terrain

_SECONDS = 5.0


@attrs.define
class _Workpiece:
    at: BlockPos | None = None
    blocks: list[str] = attrs.Factory(list)
    """What it is before and after."""


class _Rework(Method):
    @abc.abstractmethod
    async def work(self, body: Body, run: ObtainRun, step: Step, raw: Item) -> bool:
        """Leave one finished block standing, and `keep` it. False calls for a new plan."""

    def keep(self, run: ObtainRun, step: Step, cell: BlockPos) -> None:
        piece = run.state_of(self.name, _Workpiece)
        piece.at, piece.blocks = cell, [*step.ingredients, step.item]

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        step = steps[0]
        for name in step.ingredients.elements():
            if not await self.work(body, run, step, body.world.game.items.named(name)):
                return
            await self.collect(body, run)

    async def collect(self, body: Body, run: ObtainRun) -> None:
        """Dig the block up, finished or not."""
        piece = run.state_of(self.name, _Workpiece)
        if piece.at is None:
            return
        if body.world.terrain.block(piece.at).name in piece.blocks:
            await make_room(body, run)
            with shunning(body, run, piece.at):
                await mine.mine(body.naming(piece.at), piece.at)
        await pick_up_lying(body, run, [*piece.blocks, "pumpkin_seeds"])
        piece.at = None


class _WithTool(_Rework):
    async def work(self, body: Body, run: ObtainRun, step: Step, raw: Item) -> bool:
        (tool,), world = step.way.tools, body.world
        fit = [s for _, s in world.slots.stacks() if s.name in (tool.weakest, *tool.others)]
        if not (fit := [stack for stack in fit if not stack.is_about_to_break]):
            return False
        self.keep(run, step, cell := await put_down(body, raw))
        await use.take_in_hand(
            body, min(fit, key=lambda s: (s.is_precious, s.traits.max_damage)).item
        )
        await use.use_block(body.naming(cell), cell)
        return True


class Strip(_WithTool):
    name = "strip"

    def ways(self, game: GameData) -> Iterator[Way]:
        axe = Tool("wooden_axe", game.item_tags["axes"])
        for item in game.items.by_name:
            if (raw := item.removeprefix("stripped_")) != item and raw in game.items:
                yield Way(self.name, item, _SECONDS, consumes={frozenset({raw}): 1}, tools=(axe,))


class Carve(_WithTool):
    name = "carve"

    def ways(self, game: GameData) -> Iterator[Way]:
        uses = {frozenset({"pumpkin"}): 1}
        yield Way(self.name, "carved_pumpkin", _SECONDS, consumes=uses, tools=(Tool("shears"),))


class Harden(_Rework, ShoreMethod):
    """Concrete powder sets as it is put into water."""

    name = "harden"

    def ways(self, game: GameData) -> Iterator[Way]:
        for item in game.items.by_name:
            if f"{item}_powder" in game.items and item.endswith("_concrete"):
                pickaxe = tool_for(game, game.blocks.named(item))
                yield Way(
                    self.name,
                    item,
                    _SECONDS,
                    consumes={frozenset({f"{item}_powder"}): 1},
                    tools=(pickaxe,) if pickaxe else (),
                    source="water",
                    habitat=habitats.POOLS["water"],
                )

    def suits(self, terrain: Terrain, cell: BlockPos, step: Step) -> bool:
        """Between two sources the water closes again, so the pool is left as it was."""
        closes = sum(is_source(terrain, cell.beside(side), "water") for side in SIDES) >= 2
        return closes and super().suits(terrain, cell, step)

    async def work(self, body: Body, run: ObtainRun, step: Step, raw: Item) -> bool:
        if cell := await self.go_to_shore(body, run, step):
            self.keep(run, step, cell)
            with shunning(body, run, cell):
                await place_block(body, cell, raw)
                return True
        return False


class Soak(_Rework, ShoreMethod):
    """One bottle, filled again for each block, turns dirt into mud."""

    name = "soak"

    def ways(self, game: GameData) -> Iterator[Way]:
        yield Way(
            self.name,
            "mud",
            _SECONDS,
            consumes={frozenset({"dirt"}): 1},
            tools=(Tool("glass_bottle", frozenset({marked("potion", "water")})),),
            source="water",
            habitat=habitats.POOLS["water"],
        )

    async def work(self, body: Body, run: ObtainRun, step: Step, raw: Item) -> bool:
        world = body.world

        def bottles() -> list[str]:
            stacks = (stack for _, stack in world.slots.stacks() if stack.name == "potion")
            return [identity(stack) for stack in stacks if stack.potion == "water"]

        if not bottles() and (pool := await self.go_to_shore(body, run, step)):
            with shunning(body, run, pool):
                await buckets.use_on(body, pool, world.game.items.named("glass_bottle"))
        if not bottles():
            return False
        self.keep(run, step, cell := await put_down(body, raw))
        body = body.naming(cell, singled=bottles()[0])
        await use.take_in_hand(body, world.game.items.named("potion"))
        await use.use_block(body, cell)
        return True
