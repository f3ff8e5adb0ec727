"""Upgrades and trims at a smithing table."""

from actors.body.body import Body
from actors.game import Stack
from actors.skills.items import windows
from actors.workshop.item_station import LATE_SECONDS, Worked, main_item, opened
from actors.workshop.stations import Site

UPGRADE = "netherite_upgrade_smithing_template"


async def smith(
    body: Body, name: Stack | str | None, addition: str, template: str | None, site: Site
) -> Worked:
    """Upgrade or trim an item."""
    world = body.world
    kind = await main_item(body, name, prefer=lambda stack: len(stack.enchantments))
    carried = [each for each in world.slots.totals() if each.endswith("_smithing_template")]
    if template is None:
        upgrading = addition == "netherite_ingot" and UPGRADE in carried
        template = carried[0] if len(carried) == 1 and not upgrading else UPGRADE
    windows.check_carried(world, {template: 1, addition: 1})
    names = [kind.name, template, addition]
    async with opened(body, site, ["smithing_table"], "smithing", names) as table:
        await table.lay(kind, 1, [(0, template, 1), (2, addition, 1)])
        await world.until(lambda: table.window.slots[3], LATE_SECONDS)
        return Worked(table.at, table.inputs(3), await table.take_result(" and ".join(names)))
