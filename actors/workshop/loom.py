"""Adding a pattern to a banner."""

from actors.body.body import Body
from actors.game import Stack, banners
from actors.game.names import resolve
from actors.runtime import BodyError, Reason
from actors.skills.items import windows
from actors.workshop.item_station import Worked, main_item, opened
from actors.workshop.stations import Site

LOOM = "loom"


async def weave(body: Body, banner: Stack | str | None, dye: str, typed: str, site: Site) -> Worked:
    """One more layer, on the banner that has the most. `typed` is a pattern or its item."""
    world, items = body.world, body.world.game.items
    known = banners.patterns(items)
    by_item = {banners.pattern_item(name, items): name for name in known}
    pattern = by_item.get(typed) or resolve(typed, dict.fromkeys(known), "banner pattern")
    kind = await main_item(body, banner, lambda stack: len(stack.layers) % banners.MOST_LAYERS)
    if not (kind.name.endswith("_banner") and dye.endswith("_dye")):
        why = f"a loom takes a banner and a dye, not {kind.name} and {dye}"
        raise BodyError(why, reason=Reason.BAD_ARGUMENT)
    if len(kind.layers) >= banners.MOST_LAYERS:
        why = f"the {kind.name} has all {banners.MOST_LAYERS} layers that a loom weaves"
        raise BodyError(why, reason=Reason.NO_RECIPE, hint="use another banner")
    item = banners.pattern_item(pattern, items)
    parts = [dye, item] if item else [dye]
    windows.check_carried(world, dict.fromkeys(parts, 1))
    buttons = [pattern] if item else [n for n in known if not banners.pattern_item(n, items)]
    layers = (*kind.layers, (dye.removesuffix("_dye"), pattern))
    async with opened(body, site, [LOOM], LOOM, [kind.name, *parts]) as loom:
        await loom.lay(kind, 0, [(slot, name, 1) for slot, name in enumerate(parts, 1)])
        likeliest = buttons.index(pattern)
        if not await loom.press_until(lambda made: made.layers == layers, likeliest, len(buttons)):
            why = f"this server's loom does not weave {pattern}"
            raise BodyError(why, reason=Reason.RECIPE_DIFFERS, hint="choose another pattern")
        return Worked(loom.at, loom.inputs(3), await loom.take_result(f"{kind.name} and {dye}"))
