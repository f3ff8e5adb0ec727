"""Digging without letting water or lava in, and filling holes."""

from collections import deque

from actors.body.body import Body
from actors.game import BlockPos, Face
from actors.gate import Land
from actors.hands import aim
from actors.movement.hazards import SCAFFOLDS
from actors.runtime import BodyError, Reason, trying_target
from actors.skills.items.creative import supplied
from actors.world import World

_LONGEST_CHAIN = 5


def is_fluid(world: World, cell: BlockPos) -> bool:
    blocks, state = world.game.blocks, world.terrain.state(*cell)
    return bool(blocks.is_water[state] or blocks.is_lava[state])


async def filler(body: Body) -> str:
    """The cheap block that we have most of. Raises `BodyError` if there is none."""
    world = body.world
    if world.vitals.creative:
        return (await supplied(body, "cobblestone")).name
    carried = world.slots.materials()
    if not carried[name := max(SCAFFOLDS, key=carried.__getitem__)]:
        raise BodyError("we have no dirt or cobblestone to fill with", reason=Reason.NO_ITEM)
    return name


async def plug(body: Body, cell: BlockPos) -> bool:
    """Fill a cell from where we stand, building out to it if need be. False if we cannot."""
    world = body.world
    if not (chain := chain_to(world, cell)):
        return False
    with trying_target() as tried:
        for each in chain:
            await body.place(each, world.game.items.named(await filler(body)), scaffold=True)
    return tried.error is None


async def seal_around(body: Body, cell: BlockPos) -> None:
    """So that nothing flows in once it is dug. Raises `BodyError` if that cannot be done."""
    world, below = body.world, cell.beside(Face.DOWN)
    if world.terrain.block(below).name == "lava":  # It would burn the drop.
        await plug(body, below)
    around = (cell, *(cell.beside(face) for face in Face if face is not Face.DOWN))
    while leaks := [at for at in around if is_fluid(world, at)]:
        # One that is sealed may give another something to go against.
        if not any([await plug(body, at) for at in leaks if is_fluid(world, at)]):
            fluid = "lava" if world.terrain.block(leaks[0]).name == "lava" else "water"
            raise BodyError(
                f"we cannot seal off the {fluid} at {leaks[0]}",
                reason=Reason.OBSTRUCTED,
                hint="dig in another direction, or at another depth",
            )


def chain_to(world: World, cell: BlockPos) -> list[BlockPos] | None:
    """The fewest blocks to place in turn, each against a face that is turned to our eyes."""
    eye, land, block = world.pose.eye, Land.of(world), world.game.blocks.named("cobblestone")
    chains, seen = deque([[cell]]), {cell}
    while chains:
        chain = chains.popleft()
        at = chain[0]
        if not world.terrain.block(at).replaceable or aim.obstructs(world, block, at):
            continue
        if not land.whose(at).is_free or world.is_off_limits(at):
            continue
        if aim.best_aim(world, aim.placing_aims(world, at, None)):
            return chain
        for face in Face if len(chain) < _LONGEST_CHAIN else ():
            beyond = sum(n * (a - b) for n, a, b in zip(face.normal, at.centre, eye, strict=True))
            if beyond + 0.5 > aim.LEAST_DEPTH and (prop := at.beside(face)) not in seen:
                seen.add(prop)
                chains.append([prop, *chain])
    return None
