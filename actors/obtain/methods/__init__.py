"""Every method of getting items, each in its own file."""

from actors.game import GameData, per_game
from actors.obtain import orders
from actors.obtain.enchantments import why_no_table_gives
from actors.obtain.method import Method
from actors.obtain.methods.barter import Barter
from actors.obtain.methods.brew import Brew
from actors.obtain.methods.camp import Camp
from actors.obtain.methods.cast import Cast
from actors.obtain.methods.craft import Craft
from actors.obtain.methods.cut import Cut
from actors.obtain.methods.dive import Dive
from actors.obtain.methods.earn import Earn
from actors.obtain.methods.eggs import Eggs
from actors.obtain.methods.enchant import Enchant
from actors.obtain.methods.enter import Enter
from actors.obtain.methods.fill import Fill
from actors.obtain.methods.fish import Fish
from actors.obtain.methods.grow import Grow
from actors.obtain.methods.honey import Honey
from actors.obtain.methods.hunt import Hunt
from actors.obtain.methods.loot import Loot
from actors.obtain.methods.lure import Lure
from actors.obtain.methods.milk import Milk
from actors.obtain.methods.mine import Mine
from actors.obtain.methods.rework import Carve, Harden, Soak, Strip
from actors.obtain.methods.salvage import Salvage
from actors.obtain.methods.scoop import Scoop
from actors.obtain.methods.shear import Shear
from actors.obtain.methods.smelt import Smelt
from actors.obtain.methods.smith import Smith
from actors.obtain.methods.trade import Trade, sellers_of
from actors.obtain.methods.weather import Scrape, Weather
from actors.obtain.methods.weave import Weave
from actors.planning import WayIndex

METHODS: tuple[Method, ...] = (
    Craft(),
    Smelt(),
    Mine(),
    Hunt(),
    Camp(),
    Lure(),
    Dive(),
    Barter(),
    Grow(),
    Shear(),
    Milk(),
    Eggs(),
    Honey(),
    Fill(),
    Scoop(),
    Cast(),
    Strip(),
    Weather(),
    Scrape(),
    Carve(),
    Harden(),
    Soak(),
    Fish(),
    Loot(),
    Salvage(),
    Cut(),
    Smith(),
    Weave(),
    Brew(),
    Enchant(),
    Earn(),
    Trade(),
    Enter(),
)


def method_named(name: str) -> Method:
    return {method.name: method for method in METHODS}[name]


@per_game
def ways_of(game: GameData) -> WayIndex:
    return WayIndex(game, (way for method in METHODS for way in method.ways(game)), _why_not)


def _why_not(ways: WayIndex, item: str) -> str:
    sellers = "" if ways.to(item) else ", ".join(sellers_of(ways.game, item))
    return _why_no_way(ways, item) + (sellers and f"; a merchant in sight may sell it ({sellers})")


def _why_no_way(ways: WayIndex, item: str) -> str:
    game = ways.game
    if elsewhere := {way.habitat.dimension for way in ways.to(item) if way.habitat}:
        return f"found only in {' or '.join(sorted(elsewhere))}"
    if any(found.source in game.tagged("crops") for found in game.drops.from_blocks(item)):
        return "grows from a seed that only farms and loot hold; with one, we can grow more"
    if item.endswith("_smithing_template"):
        return "made only from itself, and only structures hold the first"
    if orders.is_order(item) and (order := orders.Order.named(item)).item == orders.BOOK:
        why = why_no_table_gives("book", order.enchantments)
        return f"{why}, and no merchant that we have met sells it"
    if unseen := sorted({way.source for way in ways.to(item) if way.source}):
        return f"needs a {' or '.join(unseen)} in sight"
    if any(found.needs == "silk_touch" for found in game.drops.from_blocks(item)):
        return "needs silk touch, on a block that is not found in the wild"
    if ways.to(item):
        return "made only from itself"
    return f"no recipe makes it, and {_why_not_found(ways, item)}"


def _why_not_found(ways: WayIndex, item: str) -> str:
    game = ways.game
    if "potion[" in item:
        return "no stand brews it"
    if dropped := game.drops.from_mobs(item):
        best = max(dropped, key=lambda found: (found.needs is None, found.average))
        if all(way.source != best.source for way in ways.all):
            return f"we do not hunt the {best.source} that drops it"
        return f"a {best.source} drops it only " + ("in special cases" if best.needs else "rarely")
    if item.startswith(("exposed_", "weathered_", "oxidized_")):
        return "we weather only whole blocks of copper"
    if mined := game.drops.from_blocks(item):
        return f"we know of no place where {mined[0].source} lies wild"
    return "no block or mob drops it"
