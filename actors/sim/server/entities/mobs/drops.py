"""What a mob drops, by its loot table. Each is on foot."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from actors.game import Stack
from actors.game.names import without_namespace as bare
from actors.sim.server.blocks.loot import Node, Roll
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.mobs.animals import Sheep
from actors.sim.server.entities.mobs.slimes import Slime

if TYPE_CHECKING:
    from actors.sim.server.entities.mobs.mob import Mob


def drops(mob: Mob, killer: Living | None) -> list[Stack]:
    tables, name = mob.server.pack.entity_loot, mob.name
    if mob.baby and not mob.species.hostile:
        return []
    # Older releases start from the colour's table, which refers to the sheep's.
    if (colour := _wool(mob)) and len(tables["sheep/white"]["pools"]) > 1:
        name = f"sheep/{colour}"
    return _MobRoll(mob, killer).table(tables[name])


def _wool(mob: Mob) -> str | None:
    return mob.ai.colour if isinstance(mob.ai, Sheep) and not mob.ai.sheared else None


class _MobRoll(Roll):
    def __init__(self, mob: Mob, killer: Living | None) -> None:
        self._mob = mob
        self._player = next((each for each in mob.server.players.values() if each is killer), None)
        super().__init__(mob.level, mob.position.cell, self._player.held if self._player else None)

    def _stacks(self, entry: Node, *enclosing: Node) -> Iterator[Stack]:
        server = self._level.server
        if bare(entry["type"]) == "loot_table":
            name = bare(entry.get("value") or entry["name"]).removeprefix("entities/")
            yield from self.table(server.pack.entity_loot[name])
            return
        smelts = (f for f in entry.get("functions", ()) if bare(f["function"]) == "furnace_smelt")
        if any(map(self._passes, smelts)):
            cooked = server.game.recipes.cooking_of(bare(entry["name"]))
            entry = {**entry, "name": cooked[0].result}
        yield from super()._stacks(entry, *enclosing)

    def _apply(self, function: Node, count: int) -> int:
        if bare(function["function"]) not in ("looting_enchant", "enchanted_count_increase"):
            return super()._apply(function, count)
        each = self._random.uniform(function["count"]["min"], function["count"]["max"])
        return count + round(each * self._enchanted("looting"))

    def _holds(self, condition: Node) -> bool:
        looting = self._enchanted("looting")
        match bare(condition["condition"]):
            case "killed_by_player":
                return self._player is not None
            case "random_chance_with_looting":
                chance = condition["chance"] + looting * condition["looting_multiplier"]
            case "random_chance_with_enchanted_bonus" if looting:
                rising = condition["enchanted_chance"]
                chance = rising["base"] + (looting - 1) * rising["per_level_above_first"]
            case "random_chance_with_enchanted_bonus":
                chance = condition["unenchanted_chance"]
            case "damage_source_properties":  # They ask for frogs and fireballs.
                return False
            case "entity_properties":
                return condition["entity"] == "this" and self._describes(condition["predicate"])
            case _:
                return super()._holds(condition)
        return bool(self._successes(1, chance))

    def _describes(self, predicate: Node) -> bool:
        """Nothing else that a table asks about a mob is ever so here."""
        facts = {bare(key): value for key, value in predicate.items()}
        if facts == {"flags": {"is_on_fire": True}}:
            return self._mob.burning
        if isinstance(slime := self._mob.ai, Slime):
            sizes = (each.get("size") for each in facts.values())
            return any(
                slime.size >= size["min"] if isinstance(size, dict) else slime.size == size
                for size in sizes
            )
        looks = facts.get("components") or facts.get("type_specific", {})
        return _wool(self._mob) in looks.values()
