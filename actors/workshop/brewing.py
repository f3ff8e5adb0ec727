"""Brewing: up to three bottles at a time, through one ingredient after another."""

from collections import Counter

from actors.body.body import Body
from actors.game import BlockPos, GameData, Stack
from actors.game.brewing import FUEL, WATER, Chain, Potion, chains_from, mixes, potion_meant
from actors.inventory import Batch
from actors.inventory.clicks import refused
from actors.runtime import BodyError, Reason
from actors.skills.items import windows
from actors.world import World
from actors.world.slots import Window

STAND = "brewing_stand"
BOTTLES, _INGREDIENT, _FUEL = range(3), 3, 4
_TICKS_LEFT, _CHARGES = _PROPERTIES = range(2)
_LATE_SECONDS, _LONGEST_SECONDS = 0.25, 24.0


def ordered(game: GameData, typed: str) -> Potion | None:
    """None if `typed` names no potion. Raises `BodyError` for a grade that the game lacks."""
    potion = potion_meant(typed)
    if potion and potion not in mixes(game):
        plain = potion.brew.removeprefix("long_").removeprefix("strong_")
        kinds = [each.brew for each in mixes(game) if each == (potion.form, each.brew)]
        there_are = ", ".join(brew for brew in kinds if brew.endswith(plain))
        raise BodyError(
            f"there is no potion of {potion.brew}, only {there_are}", reason=Reason.BAD_ARGUMENT
        )
    return potion


def carried(world: World) -> Counter[Potion]:
    """Those that may be brewed further."""
    stacks = (stack for _, stack in world.slots.stacks() if not stack.is_precious)
    return Counter(filter(None, map(Potion.of, stacks)))


def choose(world: World, potion: Potion) -> Chain:
    """The shortest way to it from what we carry. Raises `BodyError`."""
    game, have, bases = world.game, world.slots.materials(), carried(world)
    chains = [
        c for base in (*bases, WATER) for c in chains_from(game, base) if potion in c.stages[-1:]
    ]
    if not chains:
        raise BodyError(f"no stand brews {potion}", reason=Reason.NO_RECIPE)

    def lacking(chain: Chain) -> list[str]:
        base = [] if chain.stages[0] in bases else [str(chain.stages[0])]
        return [*base, *(Counter(chain.ingredients) - have)]

    chain = min(chains, key=lambda chain: (len(lacking(chain)), len(chain.ingredients)))
    if short := lacking(chain):
        why = f"{potion} needs {', '.join(short)}"
        raise BodyError(why, reason=Reason.NO_ITEM, hint="obtain the potion, which gets those too")
    return chain


async def brew(body: Body, at: BlockPos, chain: Chain, count: int, *, is_ours: bool) -> int:
    """One batch of up to `count`. Returns how many came out. Raises `BodyError`.

    If what the stand holds `is_ours`, that batch is finished instead, or taken out if it cannot be.
    """
    world = body.world
    windows.station_at(world, at, [STAND], "a brewing stand")
    world.limits.check_unprotected(at, world.dimension)
    await windows.bring_out(body, Counter([*chain.ingredients, FUEL, chain.stages[0].form]))
    async with windows.opened(body.naming(at), at, lambda menu: menu == STAND) as window:
        await world.until(lambda: len(window.properties) >= len(_PROPERTIES), _LATE_SECONDS)
        if not is_ours and (theirs := window.totals([*BOTTLES, _INGREDIENT])):
            raise BodyError(
                f"the brewing stand at {at} already holds {' and '.join(theirs)}",
                reason=Reason.OCCUPIED,
                hint="use another, or empty it",
            )
        try:
            if not _bottles(window):
                await _put_bottles(body, window, chain.stages[0], count)
            while (stage := _bottles(window)[0]) in chain.stages[:-1]:
                await _add(body, window, chain.ingredients[chain.stages.index(stage)])
        except BodyError:
            if world.slots.open is window:
                await windows.withdraw(body, window, [*BOTTLES, _INGREDIENT])
            raise
        made = _bottles(window).count(chain.stages[-1])
        await windows.withdraw(body, window, [*BOTTLES, _INGREDIENT])
    if not made:
        why = f"this server's recipe differs: the stand made {stage}, not {chain.stages[-1]}"
        raise BodyError(why, reason=Reason.NO_RECIPE)
    return made


def _bottles(window: Window) -> list[Potion | None]:
    return [Potion.of(stack) for _, stack in window.stacks(BOTTLES)]


async def _put_bottles(body: Body, window: Window, base: Potion, count: int) -> None:
    def suits(stack: Stack) -> bool:
        return Potion.of(stack) == base and not stack.is_precious

    sources = [slot for slot, stack in window.stacks(window.carried) if suits(stack)]
    batch = Batch(window)
    moved = sum(batch.gather(sources, slot, 1) for slot in BOTTLES[:count])
    if not moved:
        raise BodyError(f"we have no {base}", reason=Reason.NO_ITEM, hint="obtain it")
    if not await windows.send_clicks(body, batch, lambda: len(_bottles(window)) == moved):
        raise refused(f"put the {base.form} in")


async def _add(body: Body, window: Window, ingredient: str) -> None:
    """And wait until the bottles have changed."""
    world, before, orders = body.world, _bottles(window), []
    if not (window.slots[_FUEL] or any(map(window.properties.get, (_TICKS_LEFT, _CHARGES)))):
        orders.append((_FUEL, FUEL, 1))
    if not window.slots[_INGREDIENT]:
        orders.append((_INGREDIENT, ingredient, 1))
    windows.check_carried(world, Counter(name for _, name, _ in orders))
    await windows.insert(body, window, orders)
    await world.until(
        lambda: _bottles(window) != before or world.slots.open is not window, _LONGEST_SECONDS
    )
    await world.round_trip()  # For the other slots.
    if world.slots.open is not window or not _bottles(window):
        raise BodyError("the brewing stand was closed or emptied", reason=Reason.CHANGED)
    if _bottles(window) == before:
        why = f"the stand brewed nothing from {before[0]} and {ingredient}"
        raise BodyError(why, reason=Reason.NO_RECIPE, hint="this server may have other recipes")
