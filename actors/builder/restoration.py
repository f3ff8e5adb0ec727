"""What it takes to restore a site with what we carry, and what cannot be as it was."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping

import attrs

from actors.builder.blueprint import Wanted
from actors.builder.history import Differences, posture_of
from actors.builder.report import summarise
from actors.game import Block, BlockPos, GameData
from actors.game.secrets import secrets_of
from actors.hands.speed import best_tool, drops_with, weakest_tool_for
from actors.world import World
from actors.world.claiming import lasting_name
from actors.world.slots import CARRIED

_OPENED = (
    *("chest", "barrel", "shulker_box", "furnace", "smoker", "hopper", "dispenser", "dropper"),
    *("brewing_stand", "crafter"),
)
_UNSEEN_INSIDE = ("decorated_pot", "_shelf")
_HOLDING = ("has_book", "has_record", "_occupied")
_SEVERAL = ("candles", "pickles", "flower_amount")
FILLED = "it has been filled, so it stays"


@attrs.define
class Restoration:
    take: dict[BlockPos, Wanted] = attrs.Factory(dict)
    put: dict[BlockPos, Wanted] = attrs.Factory(dict)
    """The last to have gone first."""
    unloaded: list[BlockPos] = attrs.Factory(list)
    in_turn: set[BlockPos] = attrs.Factory(set)
    """The cells that may be filled without closing the way to the `unloaded`."""
    returns: Counter[str] = attrs.Factory(Counter)
    uses: Counter[str] = attrs.Factory(Counter)
    exact: Counter[str] = attrs.Factory(Counter)
    """The items that would put back all that can be."""
    tools: dict[str, str] = attrs.Factory(dict)
    """Those that we lack, each with a block that drops nothing without it."""
    left: dict[BlockPos, str] = attrs.Factory(dict)
    """As somebody has made it, with the cause."""
    lost: dict[BlockPos, str] = attrs.Factory(dict)
    """What does not come back as it was, with the cause."""
    broken: dict[BlockPos, str] = attrs.Factory(dict)
    """Our blocks that do not drop themselves, likewise."""
    later: set[BlockPos] = attrs.Factory(set)
    """Of `left` and `lost`, those that another try may restore."""

    @property
    def size(self) -> int:
        return len(self.take) + len(self.put) + len(self.unloaded)

    @property
    def containers(self) -> list[BlockPos]:
        """Of the blocks to take, those that must be looked into first."""
        return [cell for cell, there in self.take.items() if is_opened(there.block)]

    @property
    def remark(self) -> str:
        """To end a job's summary with."""
        kinds = ("left alone", self.left), ("not as before", self.lost)
        return "".join(
            f"; {len(cells)} {how} ({summarise(cells)[0]})" for how, cells in kinds if cells
        )

    def outcome(self, world: World) -> dict[BlockPos, Wanted]:
        """What each cell to be changed will hold."""
        return dict.fromkeys(self.take, Wanted(world.game.blocks.named("air"))) | self.put

    def particulars(self) -> dict[str, list[str]]:
        lists = {"leftAlone": summarise(self.left), "notRestored": summarise(self.lost)}
        return {key: lines for key, lines in lists.items() if lines}


def restoration(
    world: World,
    found: Differences,
    spared: Mapping[BlockPos, str],
    reserved: Counter[str],
    *,
    by_commands: bool = False,
) -> Restoration:
    """The `spared` cells stay, for the cause given. What is `reserved` fills no hole."""
    plan = Restoration(unloaded=list(found.unloaded), in_turn=found.in_turn)
    plan.left = found.theirs | found.supports
    plan.later.update(found.supports)
    for cell in (*found.standing, *found.gone):
        there = found.standing.get(cell)
        if why := spared.get(cell) or (there and why_it_stays(there)):
            plan.left[cell] = why
            plan.later.add(cell)
    plan.take = {cell: there for cell, there in found.standing.items() if cell not in plan.left}
    if by_commands:  # They take no items and give none.
        gone = {cell: was for cell, was in found.gone.items() if cell not in plan.left}
        plan.put = {cell: was for cell, was in gone.items() if was.block.name != "unknown"}
        plan.lost = dict.fromkeys(gone.keys() - plan.put.keys(), "we do not know what it was")
        return plan
    drops = drops_of(world, plan.take)
    stock = world.slots.totals() + _total(drops.values()) - reserved
    for cell, was in sorted(found.gone.items(), key=lambda row: row[1].is_second_half):
        if cell not in plan.left:
            _put_back(world, plan, cell, was, stock)
    plan.returns = _total(drop for cell, drop in drops.items() if cell in plan.take)
    plan.returns += _total(drops_of(world, found.unloaded).values())
    for cell, there in () if world.vitals.creative else plan.take.items():
        block, item = there.block, drops[cell][0] if cell in drops else "nothing"
        if block.item and not there.is_second_half and item != block.item:
            plan.broken[cell] = f"{block.name} drops {item}"
    for block in {there.block.name: there.block for there in plan.take.values()}.values():
        if block.drops and not world.vitals.creative and not best_tool(world, block).harvests:
            plan.tools[weakest_tool_for(world, block)] = block.name
    return plan


def drops_of(world: World, cells: Mapping[BlockPos, Wanted]) -> dict[BlockPos, tuple[str, int]]:
    """The item that digging each gives, and how many, once we have a tool for it."""

    def drop(block: Block) -> str | None:
        tool = best_tool(world, block)
        items = sorted(drops_with(world, block, tool)) if tool.harvests else block.drops
        return (
            block.item if block.item in items else items[0] if items and block.sure_drop else None
        )

    kinds = {there.block.name: there.block for there in cells.values()}
    items = {} if world.vitals.creative else {name: drop(block) for name, block in kinds.items()}
    return {
        cell: (item, _count(there))
        for cell, there in cells.items()
        if (item := items.get(there.block.name)) and not there.is_second_half
    }


def fitting(world: World, cells: Mapping[BlockPos, Wanted]) -> list[BlockPos]:
    """From the top down, as many as we have room for the drops of."""
    drops, carried, named = drops_of(world, cells), world.slots.totals(), world.game.items.named
    free, taken = sum(world.slots[slot] is None for slot in CARRIED), []
    for cell in sorted(cells, key=lambda cell: -cell.y):
        if cell in drops:
            item, count = drops[cell]
            size = named(item).stack_size
            free -= math.ceil((carried[item] + count) / size) - math.ceil(carried[item] / size)
            carried[item] += count
        if free < 0:
            break
        taken.append(cell)
    return taken


def _put_back(
    world: World, plan: Restoration, cell: BlockPos, was: Wanted, stock: Counter[str]
) -> None:
    game, block, count = world.game, was.block, _count(was)
    exact = Wanted(block, posture_of(was) or _facing(was))
    if was.is_second_half:
        if was.other_half is not None and cell.beside(was.other_half) in plan.put:
            plan.put[cell] = exact
        return
    item, stand_in = _item_for(game, block), _stand_in(game, block)
    is_ore = bool(secrets_of(game.blocks).embedded[block.default_state])
    if stand_in and (is_ore or not item or lasting_name(stand_in) == lasting_name(block.name)):
        plan.exact[stand_in] += 1
    elif item and (stand_in or item in block.drops):
        plan.exact[item] += count
    if item and (world.vitals.creative or stock[item] >= count):
        used, plan.put[cell] = item, exact
    elif stand_in and (world.vitals.creative or stock[stand_in] > 0):
        used, count = stand_in, 1
        became = "became an item, and gives way to" if is_ore else "comes back as"
        plan.lost[cell] = f"{block.name} {became} {stand_in}"
        if cell in plan.take and plan.take[cell].block.name == stand_in:
            del plan.take[cell]
            stock[used] -= count
            return
        plan.put[cell] = Wanted(game.blocks.named(stand_in))
    else:
        lacking = stand_in or (item if item in block.drops else None)
        why = f"we have no {lacking} to put back" if lacking else f"{block.name} cannot be put back"
        plan.lost[cell] = why
        plan.later.update([cell] if lacking else [])
        return
    stock[used] -= count
    plan.uses[used] += count


def _total(drops: Iterable[tuple[str, int]]) -> Counter[str]:
    return Counter(item for item, count in drops for _ in range(count))


def _facing(was: Wanted) -> dict[str, str]:
    return {key: value for key, value in was.properties.items() if key == "facing"}


def _item_for(game: GameData, block: Block) -> str | None:
    """Leaves that are placed never decay, so they would not be those of a tree."""
    if block.liquid:
        return f"{block.name}_bucket"
    if block.item is None or block.name.endswith("_leaves"):
        return None
    is_placed = game.items.named(block.item).block == block.name or "wall_" in block.name
    return block.item if is_placed else None


def _stand_in(game: GameData, block: Block) -> str | None:
    """The other block that it drops, or that the rock round an ore does."""
    blocks, secrets = game.blocks, secrets_of(game.blocks)
    if secrets.embedded[block.default_state]:
        host = blocks.of_state(int(secrets.host[block.default_state]))
        return next(iter(host.drops), None)
    drop = blocks.by_name.get(block.drops[0]) if block.sure_drop and block.drops else None
    return drop.name if drop and drop is not block and blocks.is_cube[drop.default_state] else None


def _count(there: Wanted) -> int:
    several = (int(there.properties[key]) for key in _SEVERAL if key in there.properties)
    return next(several, 1) + (there.properties.get("type") == "double")


def is_opened(block: Block) -> bool:
    return block.name.endswith(_OPENED) and block.name != "ender_chest"


def why_it_stays(there: Wanted) -> str | None:
    if any(key.endswith(_HOLDING) and value == "true" for key, value in there.properties.items()):
        return FILLED
    if there.block.name.endswith(_UNSEEN_INSIDE) or there.block.modded:
        return f"we cannot see whether the {there.block.name} is empty, so it stays"
    return None
