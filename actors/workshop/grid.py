"""Crafting on a grid: lay the ingredients out, see the server offer the result, take it."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby

import attrs

from actors.body.body import Body
from actors.game import BlockPos, Stack
from actors.game.recipes import Ingredient, Recipe
from actors.game.short_names import stack_of
from actors.inventory import Batch
from actors.inventory.batch import all_fit
from actors.inventory.clicks import refused
from actors.planning import TABLE, Step
from actors.runtime import BodyError, Full, Reason, Recovery
from actors.skills.items import windows
from actors.world import World
from actors.world.slots import Window

Layout = dict[int, Stack]
"""One of which item goes in which slot of the window, for one craft."""

_RESULT = 0


class RecipeDiffers(BodyError):
    """The grid does not give what the recipe promises. Nothing was used up."""

    def __init__(self, recipe: Recipe, instead: str) -> None:
        super().__init__(
            f"this server's recipe differs: the ingredients of {recipe.count} {recipe.result} "
            f"make {instead}",
            reason=Reason.RECIPE_DIFFERS,
            hint="nothing was used up; the recipe may be changed or locked, so get it another way",
        )
        self.recipe = recipe


async def craft_all(
    body: Body, steps: Sequence[Step], table: BlockPos | None, *, gains: list[int] | None = None
) -> list[int]:
    """What each step gained. The table is opened once, and only if a step needs it.

    Cancelling keeps what was made, and `gains` then shows the steps that were finished.
    """
    gains = [] if gains is None else gains
    needing = next((step for step in steps if step.recipe.needs_table), None)
    await windows.bring_out(body, sum((Counter(step.uses) for step in steps), Counter[str]()))
    if needing is None:
        view = windows.own_window(body)
    elif table is None:
        raise BodyError(
            f"{needing.item} needs a crafting table",
            reason=Reason.NO_TABLE,
            hint="craft it at a table",
        )
    else:
        windows.station_at(body.world, table, [TABLE], "a crafting table")
        view = windows.opened(body, table, lambda menu: menu == "crafting")
    async with view as window:
        for step in steps:
            try:
                gains.append(await _make(body, window, step))
            except BodyError as error:
                if error.recovery is not Recovery.INTERRUPTED:
                    _check_grid_fits(window)
                raise
    return gains


def _check_grid_fits(window: Window) -> None:
    """A gift or a pickup may have taken the room, and closing the window drops what has none."""
    batch, staying = Batch(window), Counter[str]()
    for slot, stack in window.stacks(_cells(window)):
        staying[stack.name] += stack.count - batch.shift(slot, window.carried)
    if fallen := " and ".join(f"{count} {name}" for name, count in (+staying).items()):
        raise Full(
            f"the inventory filled up while we crafted, so {fallen} fell from the grid",
            hint="store or toss something, and pick that up",
        )


async def _make(body: Body, window: Window, step: Step) -> int:
    windows.check_carried(body.world, step.uses)
    before = _carried(body.world, window, step)
    for layout, alike in groupby(_layouts(window, step)):
        left, most = len(list(alike)), min(kind.traits.stack_size for kind in layout.values())
        while left:
            times = min(left, most, _sure_to_stack(body.world, step) or left)
            await _make_round(body, window, step, layout, times)
            left -= times
    return _carried(body.world, window, step) - before


def _sure_to_stack(world: World, step: Step) -> int | None:
    """How many crafts of a mod's item we know to fit in two slots. The server shows more."""
    item = world.game.items.by_name.get(step.item)
    if item is None or not item.modded:
        return None
    return max(2 * world.guesses.corrected(item).stack_size // step.recipe.count, 1)


def _carried(world: World, window: Window, step: Step) -> int:
    stacks = window.stacks(window.carried)
    return sum(stack.count for _, stack in stacks if _is_result(world, stack, step))


def _is_result(world: World, stack: Stack | None, step: Step) -> bool:
    """A stick with a name is no stick, but a pickaxe with one still digs."""
    if stack is None or stack.name != step.item:
        return stack is not None and world.game.recipes.product_of(stack) == step.item
    return not stack.is_precious or world.game.items.named(stack.name).max_damage > 0


def _cells(window: Window) -> range:
    return range(1, 10 if window.menu else 5)


def _layouts(window: Window, step: Step) -> list[Layout]:
    """One for each craft. Each cell keeps to one item for as long as that lasts."""
    pool: list[Stack] = []
    carried = [stack for _, stack in window.stacks(window.carried) if not stack.is_precious]
    for name, count in step.uses.items():
        for stack in (stack for stack in carried if stack.name == name):
            taken = min(count, stack.count)
            pool += [attrs.evolve(stack, count=1)] * taken
            count -= taken
    grid = step.recipe.grid(3 if window.menu else 2)
    wanted: list[tuple[int, Ingredient]] = [
        (slot, choices) for slot, choices in zip(_cells(window), grid, strict=True) if choices
    ]
    layouts: list[Layout] = [{} for _ in range(step.times)]
    for slot, choices in sorted(wanted, key=lambda cell: len(cell[1])):
        for layout in layouts:
            index = next((i for i, kind in enumerate(pool) if kind.name in choices), None)
            if index is None:
                raise BodyError(
                    f"{step.times} crafts of {step.item} need more than {dict(step.uses)}",
                    reason=Reason.NO_ITEM,
                    hint="a dry run of the craft shows what it takes",
                )
            layout[slot] = pool.pop(index)
    return layouts


async def _make_round(body: Body, window: Window, step: Step, layout: Layout, times: int) -> None:
    world, game = body.world, body.world.game
    remainders = game.recipes.remainders
    left_over = {slot: remainders[k.name] for slot, k in layout.items() if k.name in remainders}
    coming = Counter([*left_over.values()] * times) + Counter(
        {step.item: times * step.recipe.count}
    )

    def check_room(slots: list[Stack | None]) -> None:
        """Or the server would throw what does not fit on the ground."""
        stacks = [world.guesses.correct(stack_of(game, *each)) for each in coming.items()]
        if not all_fit(stacks, [slots[slot] for slot in window.carried]):
            raise windows.full(" and ".join(f"{n} {name}" for name, n in coming.items()))

    await _lay_out(body, window, step, layout, times, check_room)
    check_room(window.slots)
    before = _carried(world, window, step)
    batch = Batch(window)
    batch.quick_move(_RESULT)
    for slot, stack in window.stacks(layout):
        if slot in left_over or stack.count > times:
            batch.quick_move(slot)

    def crafts_left() -> int:
        gained = _carried(world, window, step) - before
        return times - gained // step.recipe.count

    def is_made() -> bool:
        return crafts_left() <= 0

    if await windows.send_clicks(
        body, batch, lambda: is_made() and not window.totals(_cells(window))
    ):
        return
    for _ in range(windows.ATTEMPTS - 1):
        if _is_result(world, window.slots[_RESULT], step) and not is_made():
            batch = Batch(window)
            batch.take_result(_RESULT, window.carried, crafts_left())
            await windows.send_clicks(body, batch, is_made)
        if is_made():
            await windows.withdraw(body, window, _cells(window))
            return
    raise refused(f"take the {step.item}")


async def _lay_out(
    body: Body,
    window: Window,
    step: Step,
    layout: Layout,
    times: int,
    check_room: Callable[[list[Stack | None]], None],
) -> None:
    """The result is taken only after this, so a spoilt grid never makes the wrong thing."""

    def is_laid_out() -> bool:
        grid = dict(window.stacks(_cells(window)))
        same = {slot: s.name for slot, s in grid.items()} == {s: k.name for s, k in layout.items()}
        return same and min(stack.count for stack in grid.values()) == times

    def is_offered() -> bool:
        return _is_result(body.world, window.slots[_RESULT], step) and is_laid_out()

    for _ in range(windows.ATTEMPTS):
        await windows.withdraw(body, window, _cells(window))
        batch = Batch(window)
        for slot, kind in layout.items():
            if batch.gather(batch.holding_like(kind), slot, times) < times:
                raise BodyError(
                    f"the {kind.name} for the {step.item} has left the inventory",
                    reason=Reason.NO_ITEM,
                    hint="check the inventory",
                )
        check_room(batch.draft)
        offered = await windows.send_clicks(body, batch, is_offered)
        if not (offered or is_laid_out()):
            continue
        result = window.slots[_RESULT]
        if result and offered and result.count == step.recipe.count:
            return
        if result and offered:
            body.world.recipes.note_count(step.recipe, result.count)
        instead = result and f"{result.count} {'custom ' * result.is_precious}{result.name}"
        await windows.withdraw(body, window, _cells(window))
        raise RecipeDiffers(step.recipe, instead or "nothing")
    raise refused(f"lay out the ingredients of {step.item}")
