"""Repairing and disenchanting at a grindstone. Either takes every enchantment off but a curse."""

from collections.abc import Sequence

from actors.body.body import Body
from actors.game import Stack
from actors.runtime import BodyError, Reason
from actors.workshop.item_station import LATE_SECONDS, Worked, opened
from actors.workshop.stations import Site
from actors.world import World

GRINDSTONE = "grindstone"


def to_disenchant(world: World, name: str) -> list[Stack]:
    """The held one, else the only enchanted one of that name. Raises `BodyError`."""
    held = world.slots.held
    named = [stack for stack in _ours(world, name) if stack.all_enchantments]
    if held and held in named:
        return [held]
    if not named:
        why = f"we carry no enchanted {name}"
        raise BodyError(why, reason=Reason.NO_ITEM, hint='to repair two worn ones, give "name"')
    if any(stack != named[0] for stack in named):
        why = f"we carry {len(named)} enchanted {name}, and will not guess which to strip"
        raise BodyError(why, reason=Reason.AMBIGUOUS, hint="equip the one that is meant")
    return named[:1]


def to_join(world: World, name: str, *, force: bool) -> list[Stack]:
    """The two most worn. Precious ones only with `force`, and last. Raises `BodyError`."""
    named = sorted(_ours(world, name), key=lambda stack: (stack.is_precious, -stack.damage))[:2]
    if len(named) < 2 or not any(stack.damage for stack in named):
        why = f"a repair takes two {name}, at least one of them worn"
        raise BodyError(why, reason=Reason.NO_ITEM, hint="check the inventory")
    if named[1].is_precious and not force:
        raise BodyError(
            f"a grindstone would strip or use up our enchanted, named or custom {name}",
            reason=Reason.NOT_ALLOWED,
            hint='an anvil keeps enchantments; or give "force"',
        )
    return named[::-1]  # The first keeps its name.


def _ours(world: World, name: str) -> list[Stack]:
    slots = world.slots
    return [s for _, s in slots.stacks() if s.name == name and not slots.is_only_anothers(s)]


async def grind(body: Body, stacks: Sequence[Stack], site: Site) -> Worked:
    """Exactly these, one or two."""
    names = [stack.name for stack in stacks]
    async with opened(body, site, [GRINDSTONE], GRINDSTONE, names) as stone:
        for slot, stack in enumerate(stacks):
            await stone.lay(stack, slot)
        await body.world.until(lambda: stone.window.slots[2], LATE_SECONDS)
        return Worked(stone.at, stone.inputs(2), await stone.take_result(" and ".join(names)))
