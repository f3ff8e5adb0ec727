"""The anvil: mending, combining and naming, for levels."""

from collections.abc import Mapping, Sequence

import attrs

from actors.game import BlockPos, Stack
from actors.protocol import messages as m
from actors.sim.server.blocks import neighbours
from actors.sim.server.player import components
from actors.sim.server.player.enchantments import ENCHANTMENTS, clash
from actors.sim.server.player.inventory import fewer
from actors.sim.server.player.player import Player
from actors.sim.server.windows.window import BlockWindow

TARGET, SACRIFICE, RESULT = range(3)
TOO_EXPENSIVE = 40
LONGEST_NAME = 50
WEAR_CHANCE = 0.12
STAGES = ("anvil", "chipped_anvil", "damaged_anvil")


@attrs.frozen
class _Work:
    stack: Stack
    levels: int = 0
    used: int = 0
    """How many of the sacrifice."""


class Anvil(BlockWindow):
    menu, title = "anvil", "container.repair"
    result, loose = RESULT, (TARGET, SACRIFICE)

    def __init__(self, player: Player, cell: BlockPos) -> None:
        super().__init__(player, [cell], [None] * 3)
        self._name = ""
        """As in vanilla, an item loses its name unless the client repeats it."""
        self._cost = self._used = 0
        self._seen: tuple[object, ...] = ()

    @property
    def properties(self) -> Sequence[int]:
        return (self._cost,)

    def may_take(self, slot: int) -> bool:
        return slot != RESULT or self.player.creative or self.player.experience.level >= self._cost

    def rename(self, message: m.RenameItem) -> None:
        name = "".join(each for each in message.name if each >= " " and each not in "§\x7f")
        if len(name) <= LONGEST_NAME:
            self._name = name if name.strip() else ""

    def settle(self) -> None:
        target, sacrifice = self[TARGET], self[SACRIFICE]
        if self._seen == (target, sacrifice, self._name):
            return
        self._seen = target, sacrifice, self._name
        self[RESULT], self._cost = None, 0
        if target and (work := self._combine(target, sacrifice) if sacrifice else _Work(target)):
            self._price(work, [each.repair_cost for each in (target, sacrifice) if each])

    def taken(self, slot: int) -> None:
        if slot != RESULT:
            return
        sacrifice = self[SACRIFICE]
        self[TARGET], self[SACRIFICE] = None, sacrifice and fewer(sacrifice, self._used)
        if not self.player.creative:
            self.player.experience.add_levels(-self._cost)
            if self.server.random.random() < WEAR_CHANCE:
                self._wear()
        self.settle()

    def _price(self, work: _Work, earlier_costs: list[int]) -> None:
        stack = work.stack
        shown = stack.custom_name or stack.name.replace("_", " ").title()
        renamed = self._name != shown if self._name else stack.custom_name is not None
        if not (work.levels or renamed):
            return
        self._cost, self._used = sum(earlier_costs) + work.levels + renamed, work.used
        if not work.levels:
            self._cost = min(self._cost, TOO_EXPENSIVE - 1)
        if self._cost < TOO_EXPENSIVE or self.player.creative:
            self[RESULT] = attrs.evolve(
                stack,
                custom_name=(self._name or None) if renamed else stack.custom_name,
                repair_cost=2 * max(earlier_costs) + 1 if work.levels else max(earlier_costs),
            )

    def _combine(self, target: Stack, sacrifice: Stack) -> _Work | None:
        most = components.durability(target)
        if most and sacrifice.name in self.server.game.recipes.repairs(target.name):
            used = min(-(-target.damage // (most // 4)), sacrifice.count)
            mended = attrs.evolve(target, damage=max(target.damage - used * (most // 4), 0))
            return _Work(mended, used, used) if used else None
        if sacrifice.stored_enchantments:
            return self._enchant(_Work(target), sacrifice)
        if not most or sacrifice.item != target.item:
            return None
        damage = max(target.damage - (most - sacrifice.damage) - most * 12 // 100, 0)
        work = _Work(attrs.evolve(target, damage=damage), 2 if damage < target.damage else 0)
        return self._enchant(work, sacrifice)

    def _enchant(self, work: _Work, sacrifice: Stack) -> _Work | None:
        target, cost = work.stack, work.levels
        levels, offered, any_taken = dict(_held_by(target)), _held_by(sacrifice), False
        is_book = target.name == "enchanted_book"
        for name, level in offered.items():
            kind, clashes = ENCHANTMENTS[name], sum(clash(name, other) for other in levels)
            cost += clashes
            if clashes or not (is_book or self.player.creative or kind.fits(target.item)):
                continue
            had, any_taken = levels.get(name, 0), True
            levels[name] = min(level + 1 if had == level else max(had, level), kind.max_level)
            each = (
                max(kind.anvil_cost // 2, 1) if sacrifice.stored_enchantments else kind.anvil_cost
            )
            cost = TOO_EXPENSIVE if target.count > 1 else cost + each * levels[name]
        if offered and not any_taken:
            return None
        if is_book:
            return _Work(attrs.evolve(target, stored_enchantments=levels), cost, sacrifice.count)
        return _Work(attrs.evolve(target, enchantments=levels), cost, sacrifice.count)

    def _wear(self) -> None:
        world, (cell,) = self.level.world, self.cells
        if worse := STAGES[STAGES.index(world.name(cell)) + 1 :]:
            world.set(cell, world.blocks.state(worse[0], **world.properties(cell)))
        else:
            world.set(cell, world.air)
            neighbours.changed(self.level, cell)


def _held_by(stack: Stack) -> Mapping[str, int]:
    """A creative client can write any name on an item."""
    levels = stack.stored_enchantments if stack.name == "enchanted_book" else stack.enchantments
    return {name: level for name, level in levels.items() if name in ENCHANTMENTS}
