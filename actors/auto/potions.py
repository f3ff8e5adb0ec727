"""Taking a potion of fire resistance, when we burn."""

from functools import partial

from actors.auto.reflex import Reflex
from actors.body import Body
from actors.game import SIDES, Stack
from actors.inventory import identity
from actors.movement import Goal
from actors.runtime import Priority
from actors.skills.items.use import use_item
from actors.world import World

_EFFECT = "fire_resistance"
_SPLASH_SECONDS = 1.5


def against_fire(world: World, rank: int) -> Reflex | None:
    """In lava, a step onto the bank is quicker than a drink, and a splash would sink."""
    pose = world.pose
    if pose.in_lava and _is_by_the_bank(world):
        return None
    forms = ("potion",) if pose.in_lava else ("potion", "splash_potion")
    stacks = (stack for _, stack in world.slots.stacks() if stack.name in forms)
    potions = [stack for stack in stacks if (stack.potion or "").endswith(_EFFECT)]
    if not potions:
        return None
    best = min(potions, key=lambda stack: (stack.is_precious, stack.name, stack.potion or ""))
    alarm = f"{'in lava' if pose.in_lava else 'on fire'} at {pose.position.cell}"
    return Reflex("taking fire resistance", Priority.EMERGENCY, partial(_take, best), alarm, rank)


def _is_by_the_bank(world: World) -> bool:
    terrain, blocks, feet = world.terrain, world.game.blocks, world.pose.position.cell
    banks = [feet.beside(side) for side in SIDES]
    return terrain.block(feet.offset(0, 1, 0)).air and any(
        blocks.is_cube[terrain.state(*bank)] and terrain.block(bank.offset(0, 1, 0)).air
        for bank in banks
    )


async def _take(potion: Stack, body: Body) -> None:
    world = body.world
    if potion.name == "splash_potion":
        await body.look_at(world.pose.position)
    await body.close_window()
    await use_item(body.naming(singled=identity(potion)), potion.item, 0.0)
    await world.until(lambda: _EFFECT in world.vitals.effects, _SPLASH_SECONDS)
    if world.pose.in_lava:
        await body.travel([Goal.safe_ground()], desperate=True)
