"""Crafting by name: choosing the item, planning its parts, and getting a table."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import attrs

from actors.body.body import Body, BodyParts
from actors.game import BlockPos, GameData
from actors.game.recipes import Recipe
from actors.game.short_names import stack_of
from actors.planning import TABLE, ItemPlan, Step, plan_crafting
from actors.planning.plan import merged
from actors.runtime import NO_ROUTE, BodyError, Catching, Reason, off_loop
from actors.skills.items import windows
from actors.workshop import grid
from actors.workshop.stations import Site
from actors.workshop.workplaces import Workplace


@attrs.frozen
class CraftRequest:
    names: tuple[str, ...]
    """Any of these will do."""
    count: int
    more: bool
    """`count` is on top of what we carry."""
    table: Site | None
    """None keeps to the inventory's own grid."""
    avoided: frozenset[Recipe] = frozenset()
    """Those that the grid has shown to differ."""


@attrs.define
class Crafting:
    """A plan, filled in as it is carried out, so that a cancelled caller can read it."""

    item: str = ""
    total: int = 0
    """How many we want to have."""
    had: int = 0
    steps: Sequence[Step] = ()
    gains: list[int] = attrs.Factory(list)
    """What each finished step added to the inventory."""
    shortages: Sequence[str] = ()
    table: BlockPos | None = None
    """The one to use. If a step needs one and this is None, we put ours down."""

    @property
    def needs_table(self) -> bool:
        return any(step.recipe.needs_table for step in self.steps)


async def prepare(
    body: BodyParts, request: CraftRequest, work: Crafting, *, look: bool = True
) -> None:
    """Fill in the plan, touching nothing. Without `look`, tables nearby are disregarded."""
    world, site = body.world, request.table
    await world.recipes.caught_up()
    game, have = _without(world.game, request.avoided), world.slots.materials()
    usable = world.slots.totals() + world.recipes.totals()
    names = [name for name in request.names if game.recipes.making(name)]
    work.item, work.had = request.names[0], sum(usable[name] for name in request.names)
    work.total = request.count + (work.had if request.more else 0)
    work.steps, work.shortages, work.table = (), (), None
    if work.had >= work.total:
        work.item = max(request.names, key=lambda name: usable[name])
        return
    if not names:
        raise _no_recipe(game, request.names[0], world.recipes.caveat)
    wanting = work.total - work.had
    work.item, work.steps, work.shortages = await off_loop(
        lambda: _choose(game, names, wanting, have, table=site is not None)
    )
    if site is None or work.shortages or not work.needs_table:
        return
    place = Workplace([TABLE], site)
    tables = await place.standing(body) if look else []
    if tables:
        work.table = tables[0]
    elif not site.place:
        raise place.none_near()
    elif not have[TABLE]:
        work.steps, work.shortages = _with_own_table(game, work.steps, have, work.item)


def _without(game: GameData, avoided: frozenset[Recipe]) -> GameData:
    if not avoided:
        return game
    crafting = tuple(recipe for recipe in game.recipes.crafting if recipe not in avoided)
    return game.overridden(recipes=attrs.evolve(game.recipes, crafting=crafting))


async def make(body: Body, request: CraftRequest, work: Crafting) -> None:
    """If a recipe differs on this server, go on by another that what we carry allows."""
    done: list[tuple[Step, int]] = []
    try:
        while True:
            try:
                return await _make(body, request, work)
            except grid.RecipeDiffers as error:
                avoided = request.avoided | {error.recipe}
                request = attrs.evolve(request, count=work.total, more=False, avoided=avoided)
                with Catching(Reason.NO_RECIPE, Reason.NO_TABLE) as tried:
                    await prepare(body, request, other := Crafting())
                if tried.error or other.shortages:
                    raise
                body.progress.notes.append(error.why)
                done += zip(work.steps, work.gains, strict=False)
                work.gains = []
    finally:
        work.steps = (*(step for step, _ in done), *work.steps)
        work.gains[:0] = (gain for _, gain in done)


async def _make(body: Body, request: CraftRequest, work: Crafting) -> None:
    await body.close_window()
    await prepare(body, request, work)
    if work.table is not None:
        try:
            await windows.approach(body, work.table)
        except BodyError as error:
            if error.reason not in NO_ROUTE or not (request.table and request.table.may_place):
                raise
            body.progress.notes.append(error.why)
            await prepare(body, request, work, look=False)
        else:
            # The walk may have used some of the ingredients up.
            await prepare(body, attrs.evolve(request, table=Site(work.table)), work)
    if work.shortages:
        raise BodyError(
            f"missing: {'; '.join(work.shortages)}",
            reason=Reason.NO_ITEM,
            hint=f"gather that, or start a job to obtain {work.item}",
        )
    steps = list(work.steps)
    if request.table and work.needs_table and work.table is None:
        first = next(index for index, step in enumerate(steps) if step.recipe.needs_table)
        await grid.craft_all(body, steps[:first], None, gains=work.gains)
        work.table = await Workplace([TABLE], request.table).put_down(body)
        steps = steps[first:]
    await grid.craft_all(body, steps, work.table, gains=work.gains)


def makeable(game: GameData, have: Mapping[str, int]) -> list[str]:
    """Every item that one more could be made of, given a table."""
    recipes, reached = game.recipes.crafting, set(have)
    products = set[str]()
    while fresh := {
        recipe.result
        for recipe in recipes
        if recipe.result not in products
        and all(not reached.isdisjoint(cell) for cell in recipe.ingredients if cell)
    }:
        products |= fresh
        reached |= fresh
    return [name for name in sorted(products) if not _plan(game, name, 1, have).shortages]


def _plan(
    game: GameData, name: str, more: int, have: Mapping[str, int], *, table: bool = True
) -> ItemPlan:
    return plan_crafting(game, name, have.get(name, 0) + more, have, table=table)


def _after(have: Mapping[str, int], steps: Collection[Step]) -> Counter[str]:
    stock = Counter(have)
    for step in steps:
        stock.subtract(step.uses)
        stock.update(step.gives)
    return +stock


def _choose(
    game: GameData, names: Sequence[str], more: int, have: Mapping[str, int], *, table: bool
) -> tuple[str, Sequence[Step], list[str]]:
    """The most durable that can be made, else some of each, else the one that lacks least."""
    plans = {name: _plan(game, name, more, have, table=table) for name in names}
    if possible := [name for name in names if not plans[name].shortages]:
        best = min(
            possible, key=lambda n: (-stack_of(game, n).traits.max_damage, len(plans[n].steps))
        )
        return best, plans[best].steps, []
    if len(names) > 1 and (mixed := _some_of_each(game, names, more, have, table=table)):
        return mixed[-1].item, mixed, []
    best = min(names, key=lambda name: len(plans[name].shortages))
    if not table and not _plan(game, best, more, have).shortages:
        raise BodyError(
            f"{best} needs a crafting table", reason=Reason.NO_TABLE, hint='leave out "table"'
        )
    return best, plans[best].steps, [str(shortage) for shortage in plans[best].shortages]


def _some_of_each(
    game: GameData, names: Sequence[str], more: int, have: Mapping[str, int], *, table: bool
) -> list[Step] | None:
    steps: list[Step] = []
    for name in names:
        stock = _after(have, steps)

        def plan(count: int, name: str = name, stock: Counter[str] = stock) -> ItemPlan:
            return _plan(game, name, count, stock, table=table)

        if plan(1).shortages:
            continue
        most = bisect_left(range(1, more + 1), True, key=lambda n: bool(plan(n).shortages))
        steps += plan(most).steps
        more -= _after(have, steps)[name] - stock[name]
        if more <= 0:
            return steps
    return None


def _with_own_table(
    game: GameData, steps: Sequence[Step], have: Mapping[str, int], item: str
) -> tuple[Sequence[Step], list[str]]:
    """A table from what the steps leave over, made before the first of them that needs it."""
    early: list[Step] = []
    late: list[Step] = []
    for step in steps:
        by_hand = not step.recipe.needs_table and _after(have, early) >= Counter(step.uses)
        (early if by_hand else late).append(step)
    spare = _after(have, early) & _after(have, steps)
    del spare[item]
    plan = _plan(game, TABLE, 1, spare, table=False)
    ordered = merged([*early, *plan.steps, *late], have)
    return ordered, [str(shortage) for shortage in plan.shortages]


def _no_recipe(game: GameData, name: str, caveat: str) -> BodyError:
    smelted = game.recipes.cooking_into(name)
    return BodyError(
        f"no crafting recipe makes {name}{caveat}",
        reason=Reason.NO_RECIPE,
        hint="smelt it in a furnace" if smelted else "a job to obtain it mines or hunts for it",
    )
