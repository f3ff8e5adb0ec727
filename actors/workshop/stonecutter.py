"""The stonecutter."""

import math
from collections.abc import Collection

import attrs

from actors.body.body import Body
from actors.game import Stack
from actors.game.recipes import Cutting
from actors.inventory import Batch
from actors.inventory.batch import all_fit
from actors.inventory.clicks import refused
from actors.runtime import BodyError, Reason
from actors.skills.items import windows
from actors.workshop.item_station import Station, Worked, opened
from actors.workshop.stations import Site
from actors.world import World

STONECUTTER = "stonecutter"
_INPUT, _RESULT = range(2)


def choose(
    world: World, results: Collection[str], count: int, block: str | None
) -> tuple[Cutting, str]:
    """The recipe and the carried block that give `count` from the fewest. Raises `BodyError`."""
    have, what = world.slots.materials(), " or ".join(list(results)[:3])
    options = [
        (recipe, name)
        for recipe in world.game.recipes.stonecutting
        if recipe.result in results
        for name in sorted(recipe.ingredient)
        if block in (None, name)
    ]
    if not options:
        why = f"a stonecutter makes no {what}" + (f" from {block}" if block else "")
        raise BodyError(why, reason=Reason.NO_RECIPE, hint="craft it")
    if enough := [(recipe, name) for recipe, name in options if have[name] * recipe.count >= count]:
        return max(enough, key=lambda each: (each[0].count, have[each[1]]))
    options.sort(key=lambda each: -have[each[1]])
    needs = (f"{math.ceil(count / r.count)} {name} (have {have[name]})" for r, name in options[:4])
    raise BodyError(
        f"{count} {what} take {' or '.join(needs)}", reason=Reason.NO_ITEM, hint="obtain the rest"
    )


async def cut(body: Body, recipe: Cutting, block: str, count: int, site: Site) -> Worked:
    """Make at least `count`. Raises `BodyError` "recipe-differs" if no button gives it."""
    world, times = body.world, math.ceil(count / recipe.count)
    windows.check_carried(world, {block: times})
    used, made = 0, Stack(world.game.items.named(recipe.result), 0)
    async with opened(body, site, [STONECUTTER], STONECUTTER, [block]) as cutter:
        while used < times:
            more = [(_INPUT, block, times - used)]
            (laid,) = await windows.insert(body, cutter.window, more)
            made = attrs.evolve(
                made, count=made.count + await _cut_all(cutter, recipe, block, laid)
            )
            used += laid
    return Worked(cutter.at, (Stack(world.game.items.named(block), used),), made)


async def _cut_all(cutter: Station, recipe: Cutting, block: str, laid: int) -> int:
    """The order of the buttons differs by version and server, so the result slot decides."""
    body, window, game = cutter.body, cutter.window, cutter.body.world.game
    listed = sorted(each.result for each in game.recipes.stonecutting if block in each.ingredient)
    wanted = Stack(game.items.named(recipe.result), recipe.count)
    likeliest = sum(name < recipe.result for name in listed)
    if not await cutter.press_until(lambda made: made == wanted, likeliest, len(listed)):
        raise BodyError(
            f"this server's recipe differs: its stonecutter makes no {recipe.result} from {block}",
            reason=Reason.RECIPE_DIFFERS,
            hint="craft it",
        )
    whole = attrs.evolve(wanted, count=laid * recipe.count)
    if not all_fit([whole], [window.slots[slot] for slot in window.carried]):
        raise windows.full(f"{whole.count} {whole.name}")
    had, batch = window.totals(window.carried)[whole.name], Batch(window)
    batch.quick_move(_RESULT)
    if not await windows.send_clicks(body, batch, lambda: window.slots[_INPUT] is None):
        raise refused(f"take the {whole.name}")
    return window.totals(window.carried)[whole.name] - had
