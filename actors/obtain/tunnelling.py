"""Digging a tunnel of a given shape: dry, floored and lit, with the ore in its walls taken."""

from collections import Counter

import attrs

from actors.body.body import Body
from actors.game import BlockPos, Face
from actors.game.secrets import is_ore
from actors.gate import Land
from actors.hands import aim
from actors.hands.speed import best_tool, uses_left, weakest_tool_for
from actors.movement import Goal, Span
from actors.obtain.free_slots import at_work, make_room
from actors.obtain.run import ObtainRun, add_to, remove_from
from actors.obtain.tunnel import BRANCH_EVERY, SIDES, Layout, Tunnel
from actors.runtime import BodyError, Catching, Full, Reason, trying_target
from actors.skills.blocks import mine, sealing
from actors.skills.blocks.place import place_block
from actors.skills.items.creative import supplied
from actors.skills.items.spoil import fetch_spoil
from actors.world import World
from actors.world.light import block_light, light_at
from actors.world.limits import Area

TORCH_EVERY = 10
_DIM = 5
"""Less light than this gets a torch, which leaves some for the holes that ore leaves."""
_RELIT_WITHIN = 24
_MOST_FALLS = 48
_LONGEST_CROSSING = 32
_LOADING_SECONDS = 10.0
_FLOORS_KEPT, _VEIN_TICKS, _NEARBY = 10, 400.0, 8
_IN_THE_WAY = (Reason.OBSTRUCTED, Reason.NOT_OURS, Reason.PROTECTED, Reason.OUT_OF_WORLD)
_SPARED = ("raw_copper", "redstone", "lapis_lazuli")
"""`make_room` takes these for rubble unless they are needed."""


async def dig_tunnel(body: Body, tunnel: Tunnel, run: ObtainRun) -> None:
    """To its end. Raises `BodyError` for want of a tool, a torch, blocks or room; call it again."""
    layout, digger = tunnel.layout, _Digger(body, tunnel, run)
    run.state.needed = list(_SPARED)
    with at_work(body.world, run):
        await digger.finish_step()
        await digger.fetch_drops()  # We may have been called away, or been full.
        while not tunnel.has_ended:
            if not tunnel.sides and (tunnel.tip.y, tunnel.level) == (layout.depth, layout.length):
                tunnel.has_ended = True
                continue
            await (digger.extend_branch() if tunnel.sides else digger.extend())
            await digger.finish_step()
        await digger.finish_stretch()


def foreseen_end(world: World, layout: Layout) -> str | None:
    """Where and why the main line would end early, as far as its land is loaded."""
    tip = layout.start
    while tip != layout.end and world.terrain.is_loaded(ahead := tip.beside(layout.heading)):
        if layout.to_surface and _is_under_the_sky(world, ahead):
            break
        rise = (layout.depth > tip.y) - (layout.depth < tip.y)
        feet = ahead.offset(0, rise, 0)
        cells = [feet.offset(0, y, 0) for y in reversed(range(1, 3 if rise else 2))]
        cells = [tip.offset(0, 2, 0), *cells] if rise > 0 else cells
        with Catching(*_IN_THE_WAY) as tried:
            for cell in (feet, *(cell for cell in cells if not _is_open(world, cell))):
                _check(world, cell)
        if tried.error:
            return f"it would end at {tip}: {tried.error.why}"
        tip = feet
    return None


@attrs.frozen
class _Digger:
    _body: Body
    _tunnel: Tunnel
    _run: ObtainRun

    async def extend(self) -> None:
        tunnel, layout = self._tunnel, self._tunnel.layout
        rise = (layout.depth > tunnel.tip.y) - (layout.depth < tunnel.tip.y)
        ahead = tunnel.tip.beside(layout.heading)
        if layout.to_surface and _is_under_the_sky(self._body.world, ahead):
            tunnel.has_ended = True
            return
        with Catching(*_IN_THE_WAY) as tried:
            feet = await self._step(layout.heading, rise)
        if error := tried.error:
            tunnel.obstacle, tunnel.has_ended = (error.why, error.reason, error.hint), True
            return
        tunnel.crossing = tunnel.crossing + 1 if rise and feet.y == tunnel.tip.y else 0
        tunnel.tip, tunnel.level = feet, tunnel.level + (not rise)
        if not rise and layout.branch and tunnel.level % BRANCH_EVERY == 0:
            tunnel.sides = SIDES

    async def extend_branch(self) -> None:
        tunnel = self._tunnel
        if tunnel.aside < tunnel.layout.branch:
            with Catching(*_IN_THE_WAY) as tried:
                await self._step(tunnel.side, 0)
            if not tried.error:
                tunnel.aside += 1
                return
            tunnel.cut_short += 1
        await self.finish_stretch()
        tunnel.sides, tunnel.aside = tunnel.sides - 1, 0

    async def finish_step(self) -> None:
        """Be at the face, with its ore taken and its light up."""
        await self._mend_floor()
        await self._stand_at(self._tunnel.face)
        if await self._take_veins():
            await self._mend_floor()
            await self._stand_at(self._tunnel.face)
            await self._light(_DIM)
            await self._light_holes()
            await self._stand_at(self._tunnel.face)
        await self._light(_DIM)

    async def finish_stretch(self) -> None:
        await self.fetch_drops()
        await self._light_holes()

    async def fetch_drops(self) -> None:
        await fetch_spoil(self._body, Area.around([self._tunnel.face]).grown(_NEARBY))

    async def _step(self, heading: Face, rise: int) -> BlockPos:
        """Open the next cell and stand in it. Stairs go level over a cave."""
        body, world, back = self._body, self._body.world, self._tunnel.face
        ahead = back.beside(heading)
        await self._make_room()
        if not await world.until(lambda: world.terrain.is_loaded(ahead), _LOADING_SECONDS):
            raise _obstructed(f"the server sends no terrain at {ahead}")
        _check(world, ahead.offset(0, rise, 0))
        if rise < 0 and not await self._has_floor(ahead.offset(0, rise, 0)):
            rise = 0
            if self._tunnel.crossing >= _LONGEST_CROSSING:
                raise _obstructed(f"there is no ground to go down into at {ahead}")
        feet = ahead.offset(0, rise, 0)
        cells = [feet.offset(0, y, 0) for y in reversed(range(3 if rise else 2))]
        await self._open([back.offset(0, 2, 0), *cells] if rise > 0 else cells)
        if not await self._has_floor(feet):
            if rise < 0:  # It was gravel, and has fallen.
                return await self._step(heading, rise)
            name = await sealing.filler(body)
            await body.legs.ask(Span(ahead, name, body.progress, body.lease))
            if rise:
                await body.pillar(ahead, world.game.items.named(await sealing.filler(body)))
        await self._stand_at(feet)
        self._tunnel.steps += 1
        add_to(self._tunnel.trail, back, feet, most=2 * _FLOORS_KEPT)
        return feet

    async def _has_floor(self, feet: BlockPos) -> bool:
        """One is laid if that can be done from here, also in place of what would hurt."""
        world, floor = self._body.world, feet.beside(Face.DOWN)
        block = world.terrain.block(floor)
        is_firm = world.game.blocks.collision(world.terrain.state(*floor))
        if block.name in ("magma_block", "pointed_dripstone") or not (is_firm or block.replaceable):
            if not _is_open(world, feet):
                return True  # We ask again once it shows.
            _check(world, floor)
            await self._body.dig(floor)
        return not world.terrain.block(floor).replaceable or await sealing.plug(self._body, floor)

    async def _open(self, cells: list[BlockPos]) -> None:
        """Until no more gravel comes down."""
        body, world = self._body, self._body.world
        for _ in range(_MOST_FALLS):
            if not (shut := [cell for cell in cells if not _is_open(world, cell)]):
                return
            for cell in shut:
                _check(world, cell)
            await sealing.seal_around(body, cell := shut[0])
            if not self._can_harvest(cell):
                self._leave(cell)
            await mine.dig_and_settle(body, cell)
            self._note_ores(cell)
        raise _obstructed(f"{cells[-1]} keeps filling up")

    def _can_harvest(self, cell: BlockPos) -> bool:
        """Raises `BodyError` if it takes a tool that may yet be had."""
        world, tunnel = self._body.world, self._tunnel
        block = world.terrain.block(cell)
        if world.vitals.creative or best_tool(world, block).harvests:
            return True
        tool = weakest_tool_for(world, block) if is_ore(block.name) else None
        if tool in tunnel.without or (tool is None and uses_left(world, "pickaxe")):
            return False
        tunnel.tool = tool if uses_left(world, "pickaxe") else None
        raise BodyError(f"we have no pickaxe that will do for {cell}", reason=Reason.NO_TOOL)

    def _leave(self, cell: BlockPos) -> None:
        if is_ore(name := self._body.world.terrain.block(cell).name):
            self._tunnel.ores_left = dict(Counter(self._tunnel.ores_left) + Counter([name]))

    def _note_ores(self, dug: BlockPos) -> None:
        terrain, ores = self._body.world.terrain, self._tunnel.ores
        beside = (at for at in map(dug.beside, Face) if is_ore(terrain.block(at).name))
        add_to(ores, *(at for at in beside if at not in ores))

    async def _take_veins(self) -> bool:
        """Whether there were any."""
        world, tunnel, took = self._body.world, self._tunnel, False
        body = attrs.evolve(self._body, rules=attrs.evolve(self._body.rules, place=False))
        while not world.vitals.creative:
            tunnel.ores = [at for at in tunnel.ores if is_ore(world.terrain.block(at).name)]
            if not (seen := [at for at in tunnel.ores if not world.vision.hides(at)]):
                break
            cell, took = min(seen, key=lambda at: at.centre.distance(world.pose.eye)), True
            if Land.of(world).may_take(cell) and self._can_harvest(cell):
                await self._make_room()
                with trying_target(Reason.PROTECTED):
                    await self._take(body, cell)
            self._leave(cell)
            remove_from(tunnel.ores, cell)
        return took

    async def _take(self, body: Body, ore: BlockPos) -> None:
        world = body.world
        world.check_may_change(ore)
        earlier = len(body.progress.dug)
        await body.travel([Goal.to_dig(ore)], max_cost=_VEIN_TICKS)
        for cell in (ore, *(change.position for change in body.progress.dug[earlier:])):
            self._note_ores(cell)
        if is_ore(world.terrain.block(ore).name) and self._can_harvest(ore):
            await sealing.seal_around(body, ore)
            await mine.harvest(body, ore)
            if world.pose.position.cell.beside(Face.UP) not in self._tunnel.trail:
                await self._light(2)

    async def _mend_floor(self) -> None:
        body, terrain = self._body, self._body.world.terrain
        trail = list(dict.fromkeys(self._tunnel.trail))

        def is_hole(feet: BlockPos) -> bool:
            return terrain.block(feet.beside(Face.DOWN)).replaceable

        for feet in filter(is_hole, trail):
            firm = [at for at in trail if not is_hole(at)]
            if firm:
                await self._stand_at(min(firm, key=lambda at: at.centre.distance(feet.centre)))
            await sealing.plug(body, feet.beside(Face.DOWN))

    async def _light(self, least: int) -> None:
        body, world = self._body, self._body.world
        feet = body.planner.standing().cell
        if light_at(world.game, world.terrain, feet).block >= least:
            return
        # Here a torch may not stand, or be wanted; the next step tries again.
        with trying_target(Reason.PROTECTED):
            await body.place(feet, await supplied(body, "torch"))
            self._tunnel.torches += 1

    async def _light_holes(self) -> None:
        """Where a monster could spawn in what we have dug, as when a vein took a torch's floor."""
        world, rules = self._body.world, attrs.evolve(self._body.rules, dig=False, place=False)
        terrain, on_foot = world.terrain, attrs.evolve(self._body, rules=rules)
        face, dug = self._tunnel.face, (each.position for each in self._body.progress.dug[::-1])
        cells = [face, *(at for at in dug if at.centre.distance(face.centre) <= _RELIT_WITHIN)]
        area = Area.around(cells)
        light, (x, y, z) = block_light(world.game, terrain, area), area.low
        for cell in (at for at in cells if not light[at.y - y, at.z - z, at.x - x]):
            has_floor = terrain.blocks.is_cube[terrain.state(*cell.beside(Face.DOWN))]
            has_room = terrain.block(cell).air and terrain.block(cell.beside(Face.UP)).air
            if has_floor and has_room and not light_at(world.game, terrain, cell).block:
                with trying_target(Reason.PROTECTED):
                    await place_block(on_foot, cell, await supplied(on_foot, "torch"))
                    self._tunnel.torches += 1

    async def _make_room(self) -> None:
        """Raises `Full` once what is worth keeping leaves no slot for the next find."""
        world = self._body.world
        if not world.vitals.creative:
            await make_room(self._body, self._run)
            if world.slots.empty_slot() is None:
                raise Full("the inventory is full of what is worth keeping")

    async def _stand_at(self, feet: BlockPos) -> None:
        body = self._body
        goals = [Goal.near(feet.centre._replace(y=feet.y), 0.1, 0.4, 0.6)]
        if not await body.try_travel(goals, place=False):
            await body.travel(goals)


def _check(world: World, cell: BlockPos) -> None:
    """Raises `BodyError` unless the tunnel may go there."""
    aim.check_height(world, cell)
    world.border.check(cell, Reason.OBSTRUCTED)
    world.check_may_change(cell)
    block, land = world.terrain.block(cell), Land.of(world)
    if block.hardness < 0:
        raise _obstructed(f"the {block.name} at {cell} cannot be dug")
    if land.spares(cell) and not _is_open(world, cell):
        whose = land.whose(cell)
        what = "is part of what we built" if whose.is_free else f"is somebody's: {whose.why}"
        raise BodyError(
            f"the {world.vision.block(cell).name} at {cell} {what}",
            reason=Reason.NOT_OURS,
            hint="dig in another direction, or from another place",
        )


def _is_under_the_sky(world: World, ahead: BlockPos) -> bool:
    return _is_open(world, ahead) and light_at(world.game, world.terrain, ahead).sky > _DIM


def _is_open(world: World, cell: BlockPos) -> bool:
    """One can walk through it, and stay dry."""
    state = world.terrain.state(*cell)
    block = world.game.blocks.of_state(state)
    is_slight = block.replaceable or block.name.endswith("torch")
    return is_slight and not (world.game.blocks.collision(state) or sealing.is_fluid(world, cell))


def _obstructed(why: str) -> BodyError:
    hint = "dig in another direction, or at another depth"
    return BodyError(why, reason=Reason.OBSTRUCTED, hint=hint)
