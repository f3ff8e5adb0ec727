"""What the bundled data says of a thing, as short JSON."""

from collections.abc import Iterable
from typing import Any

from actors.game import NEWEST, GameData, UnknownName, Version, game_data, groups
from actors.game.brewing import potion_meant
from actors.game.optics import optics_of
from actors.game.short_names import stack_of
from actors.knowledge.wording import Wording, yields
from actors.obtain import habitats
from actors.obtain.journey import plan_from_nothing
from actors.obtain.methods.mine import tool_for
from actors.planning import Habitat
from actors.planning.way import OVERWORLD

Answer = dict[str, Any]

MOST_WANTED = 100_000
_MODDED: Answer = {"modded": True}
"""In place of what we could only guess."""


class Facts:
    """Of one version. A key that does not apply is left out.

    Methods raise `UnknownName` with near matches. A list is cut at `limit`, and its length is
    then given as `<key>Total`. The first use reads files, and planning takes milliseconds.
    """

    def __init__(self, version: GameData | Version | str = NEWEST, limit: int = 12) -> None:
        """Raises `UnsupportedVersion`."""
        self._game = version if isinstance(version, GameData) else game_data(version)
        self._limit = limit
        self.version = self._game.version
        self._recipes, self._drops = self._game.recipes, self._game.drops
        self._wording = Wording(self._game)

    def item(self, name: str) -> Answer:
        name, recipes = self._item_name(name), self._recipes
        item = stack_of(self._game, name).traits
        made = {
            "crafting": recipes.making(name),
            "cooking": recipes.cooking_into(name),
            "smithing": [way for way in recipes.smithing if way.result == name],
        }
        fights = (item.attack_damage, item.attack_speed) != (1, 4)
        size = _MODDED if item.modded else {"stackSize": item.stack_size}
        return {"name": name, **size} | self._present(
            durability=item.max_damage,
            places=item.block,
            wornOn=item.worn_on,
            food=item.nutrition,
            saturation=round(item.saturation, 3),
            attackDamage=fights and round(item.attack_damage, 3),
            attackSpeed=fights and round(item.attack_speed, 3),
            armor=item.armour,
            toughness=item.toughness,
            burnSeconds=recipes.fuel_ticks.get(name, 0) / 20,
            repairedWith=self._wording.ingredient(recipes.repairs(name)),
            madeBy=[how for how, ways in made.items() if ways],
            fromBlocks=list(yields(self._drops.from_blocks(name), by_source=True)),
            fromMobs=list(yields(self._drops.from_mobs(name), by_source=True)),
        )

    def block(self, name: str) -> Answer:
        block, tags = self._game.blocks.named(name), self._game.block_tags
        kinds = [tag for tag in tags if tag.startswith("mineable/") and block.name in tags[tag]]
        tool, emission = tool_for(self._game, block), optics_of(self._game).emission
        light = int(emission[block.default_state])
        brightest = int(emission[block.states.start : block.states.stop].max())
        drops = list(yields(self._drops.of_block(block.name)))
        hardness = {"unbreakable": True} if block.hardness < 0 else {"hardness": block.hardness}
        hardness = _MODDED if block.modded else hardness
        return {"name": block.name, **hardness, "drops": []} | self._present(
            tool="|".join(kind.removeprefix("mineable/") for kind in kinds),
            needsAtLeast=tool and tool.weakest,
            drops=drops,
            light=light,
            brightest=brightest != light and brightest,
            falls=block.falls,
            liquid=block.liquid,
            states={key: _values(values) for key, values in block.properties.items()},
            found=_where(habitats.of_blocks(self._game).get(block.name)),
        )

    def mob(self, name: str) -> Answer:
        """Any kind of entity. The data has no health or damage."""
        kind = self._game.entities.named(name)
        size = _MODDED if kind.modded else {"width": kind.width, "height": kind.height}
        return {"name": kind.name, "category": kind.category, **size, "drops": []} | self._present(
            drops=list(yields(self._drops.of_mob(kind.name))),
            found=_where(habitats.of_mobs(self._game).get(kind.name)),
        )

    def recipe(self, name: str) -> Answer:
        """How it is made, and what it is used in."""
        name, recipes, wording = self._item_name(name), self._recipes, self._wording
        crafted = (r for r in recipes.crafting if any(name in i for i in r.ingredients if i))
        smithed = (s for s in recipes.smithing if name in s.template | s.base | s.addition)
        made = self._present(
            crafting=[wording.crafting(recipe) for recipe in recipes.making(name)],
            cooking=wording.cooking(recipes.cooking_into(name)),
            smithing=[wording.smithing(way) for way in recipes.smithing if way.result == name],
        )
        used = self._present(
            usedIn=_distinct([*(r.result for r in crafted), *(s.result for s in smithed)]),
            cooksInto=_distinct(way.result for way in recipes.cooking_of(name)),
        )
        return {"name": name} | (made or {"crafting": []}) | used

    def materials(self, name: str, count: int = 1) -> Answer:
        """All that it takes from empty hands, tools, stations and fuel included. Never cut."""
        if not 1 <= count <= MOST_WANTED:
            raise ValueError(f"count must be from 1 to {MOST_WANTED}")
        potion = potion_meant(name)
        name = str(potion) if potion else self._item_name(name)
        plan = plan_from_nothing(self._game, {name: count})
        abroad = (step for step in plan.steps if step.dimension not in (None, OVERWORLD))
        elsewhere = {step.item: step.dimension for step in abroad}
        answer = {"name": name, "count": count, "materials": plan.materials}
        extras = {"elsewhere": elsewhere, "missing": [*map(str, plan.shortages)]}
        steps = {"steps": [*map(str, plan.steps)]}
        return answer | {key: value for key, value in extras.items() if value} | steps

    def _item_name(self, typed: str) -> str:
        first, *others = groups.members(self._game, groups.name_meant(self._game, typed))
        if others:
            raise UnknownName("item", typed, (first, *others[:7]))
        return first

    def _present(self, **values: Any) -> Answer:
        answer: Answer = {}
        for key, value in values.items():
            if isinstance(value, list) and len(value) > self._limit:
                answer |= {key: value[: self._limit], f"{key}Total": len(value)}
            elif value:
                answer[key] = value
        return answer


def _where(habitat: Habitat | None) -> Answer | None:
    if habitat is None:
        return None
    depth = {} if habitat.depth is None else {"searchY": habitat.depth}
    return {"dimension": habitat.dimension, **depth}


def _values(values: list[str]) -> str:
    numbers = len(values) > 2 and values[0].isdecimal()
    return f"{values[0]}..{values[-1]}" if numbers else "|".join(values)


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))
