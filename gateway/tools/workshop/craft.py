from collections import Counter

import attrs

from actors.game.recipes import Ingredient, Recipe
from actors.jobs import Repeat
from actors.workshop import Crafting
from gateway.calls.results import CONFIRMED
from gateway.calls.tool import AsStep, Call, Result, Tool
from gateway.common.arguments import Reading, argument, naming, needed
from gateway.tools.shared.items import FARTHEST, site_of
from gateway.tools.shared.places import Located

_MOST_RECIPES = 12
_MOST_NAMES = 120


@attrs.frozen(kw_only=True)
class Arguments(Located):
    name: str | None = argument("Item id, or short: planks", also=("item",))
    count: int = argument("Total to have", 1, clamp=(1, 1024))
    more: bool = argument("count is extra", False)
    table: bool = argument(default=True)
    place_table: bool = argument(default=True)
    radius: int = argument(default=4, clamp=(1, FARTHEST))
    list_: bool = argument("Recipes, or what we can make", False, key="list")
    dry_run: bool = argument(default=False)


async def run(call: Call, arguments: Arguments) -> Result:
    name = arguments.name
    with naming("name"):
        if arguments.list_:
            return _recipes(call, name) if name else await _makeable(call)
        name = needed("name", name, "give an item, or list to see what can be made")
        return await _craft(call, name, arguments)


async def _craft(call: Call, name: str, arguments: Arguments) -> Result:
    work = Crafting()
    site = site_of(arguments, arguments.radius, place=arguments.place_table)
    call.so_far = lambda: _made(work) if work.item else {}
    call.to_continue = lambda: (
        f"repeat the call with count {work.total or arguments.count}"
        + (' and without "more"' if arguments.more and work.total else "")
    )
    await call.bot.workshop.craft(
        name,
        arguments.count,
        more=arguments.more,
        table=site if arguments.table else None,
        dry_run=arguments.dry_run,
        report=work,
        progress=call.progress,
    )
    if not work.steps and not work.shortages:
        text = f'We already have {work.had} {work.item}; "more" makes extra'
        return _made(work) | {"text": text, **CONFIRMED}
    return _planned(work) if arguments.dry_run else _made(work) | CONFIRMED


def _made(work: Crafting) -> Result:
    done = list(zip(work.steps, work.gains, strict=False))
    made = ", then ".join(f"{got} {step.item}" for step, got in done) or f"no {work.item}"
    lines = [f"Crafted {made}"]
    if work.table and any(step.recipe.needs_table for step, _ in done):
        lines.append(f"The table is at {work.table}")
    rows = [{"name": step.item, "times": step.times, "got": got} for step, got in done]
    return {"text": "\n".join(lines), "target": work.item, "count": work.total, "steps": rows}


def _planned(work: Crafting) -> Result:
    lines = [f"Plan for {work.total} {work.item}; nothing was done:", *map(str, work.steps)]
    if work.shortages:
        lines += [f"missing: {shortage}" for shortage in work.shortages]
    elif work.needs_table:
        lines.append(f"at the table at {work.table}" if work.table else "at a table that we place")
    rows = [{"name": step.item, "times": step.times, "got": 0} for step in work.steps]
    return _made(work) | {"text": "\n".join(lines), "steps": rows, "missing": work.shortages}


async def _makeable(call: Call) -> Result:
    names = await call.bot.workshop.makeable()
    rest = f" and {len(names) - _MOST_NAMES} more" if names[_MOST_NAMES:] else ""
    text = f"With a table we can make: {', '.join(names[:_MOST_NAMES]) or 'nothing'}{rest}"
    return {"text": text, "total": len(names)}


def _recipes(call: Call, name: str) -> Result:
    recipes = call.bot.workshop.recipes(name)
    lines = [_line(recipe) for recipe in recipes[:_MOST_RECIPES]]
    if recipes[_MOST_RECIPES:]:
        lines.append(f"and {len(recipes) - _MOST_RECIPES} more")
    return {"text": "\n".join(lines) or "No crafting recipe makes that", "total": len(recipes)}


def _line(recipe: Recipe) -> str:
    parts = Counter(_label(cell) for cell in recipe.ingredients if cell)
    uses = " + ".join(f"{count} {label}" for label, count in parts.items())
    where = " (table)" if recipe.needs_table else ""
    return f"{recipe.count} {recipe.result} <- {uses}{where}"


def _label(choices: Ingredient) -> str:
    names, endings = sorted(choices), {name.rpartition("_")[2] for name in choices}
    if len(names) > 2 and len(endings) == 1:
        return f"any {endings.pop()}"
    return "/".join(names[:4]) + ("/..." if names[4:] else "")


def reads(arguments: Arguments) -> Reading:
    if arguments.list_:
        return Reading("list", "list name dryRun")
    if not arguments.table:
        return Reading("crafting without a table", "name count more table placeTable dryRun")
    return Reading("crafting", "name count more x radius placeTable dryRun")


async def as_step(call: Call, arguments: Arguments) -> AsStep:
    with naming("name"):
        items = call.bot.workshop.results_meant(needed("name", arguments.name, "give an item"))
    return Repeat(arguments.count if arguments.more else None, items, gains=True)


TOOL = Tool(
    "mc_craft",
    "Craft from what you carry, with any parts and table needed.",
    Arguments,
    run,
    reads=reads,
    acts=True,
    sets=("core",),
    step_names={"craft": {}},
    as_step=as_step,
    reference="""
        Returns `target`, `count` and `steps` (`name`, `times`, `got`); `gained` includes what the
        ingredients leave, such as buckets. A short name means the most durable kind that can be
        made, and any kind counts towards the total. It uses the table at x,y,z or the nearest
        within `radius`, else places one and leaves it there. A shortage is shown as a chain, and
        nothing is made. `dryRun` gives the plan and what is `missing`. See
        [crafting](../guides/crafting.md).
    """,
)
