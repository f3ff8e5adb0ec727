"""The server's account of a player, in whichever layout its version saves it."""

from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from actors.game import GameData, Vec3
from actors.game.names import without_namespace
from actors.selftest.console import Console
from actors.selftest.results import Unavailable

_WORN = (
    ("armor.feet", "feet", 100),
    ("armor.legs", "legs", 101),
    ("armor.chest", "chest", 102),
    ("armor.head", "head", 103),
    ("weapon.offhand", "offhand", -106),
)
"""Each slot's name in a command, its key under `equipment`, and its number before there was one."""


@attrs.frozen
class SavedStack:
    data: Mapping[str, Any]
    """All but its slot."""

    @property
    def name(self) -> str:
        return without_namespace(str(self.data.get("id")))

    @property
    def count(self) -> int:
        return int(self.data.get("count", self.data.get("Count", 1)))

    @property
    def damage(self) -> int:
        return int(self._detail("damage", "Damage") or 0)

    @property
    def enchantments(self) -> dict[str, int]:
        found = self._detail("enchantments", "Enchantments") or {}
        if isinstance(found, list):
            found = {each["id"]: each["lvl"] for each in found}
        return {without_namespace(name): n for name, n in found.get("levels", found).items()}

    def is_named(self, name: str) -> bool:
        return name in str(self._detail("custom_name", "display"))

    def _detail(self, component: str, tag: str) -> Any:
        components = self.data.get("components", {})
        return components.get(f"minecraft:{component}", self.data.get("tag", {}).get(tag))


@attrs.frozen
class Effect:
    name: str
    amplifier: int
    ticks: int
    """Negative for ever."""
    particles: bool


def stacks_in(items: Iterable[Mapping[str, Any]] | None) -> dict[str, SavedStack]:
    """By the slot's name in a command."""
    worn, found = {number: name for name, _, number in _WORN}, {}
    for item in items or ():
        slot = item.get("Slot", 0)
        rest = {key: value for key, value in item.items() if key != "Slot"}
        found[worn.get(slot, f"container.{slot}")] = SavedStack(rest)
    return found


async def inventory(console: Console) -> dict[str, SavedStack]:
    carried, worn = await console.data("Inventory"), await console.data("equipment") or {}
    return stacks_in(carried) | {
        name: SavedStack(worn[key]) for name, key, _ in _WORN if key in worn
    }


async def position(console: Console) -> Vec3:
    return Vec3(*await numbers(console, "Pos", 3))


async def numbers(console: Console, key: str, count: int = 1) -> list[float]:
    """Raises `Unavailable`."""
    value = await console.data(key)
    found = value if isinstance(value, list) else [value]
    if len(found) != count or not all(isinstance(each, int | float) for each in found):
        raise Unavailable(f"the server does not tell a player's {key}")
    return found


async def experience(console: Console, unit: str) -> int:
    return (await console.run(f"xp query @s {unit}", f"commands.experience.query.{unit}")).number(1)


async def effects(console: Console, game: GameData) -> list[Effect]:
    named = [
        Effect(
            each["id"],
            each.get("amplifier", 0) % 256,
            each.get("duration", 0),
            each.get("show_particles", 1) != 0,
        )
        for each in await console.data("active_effects") or ()
    ]
    return named or [
        Effect(
            game.effects[each["Id"]],
            each["Amplifier"] % 256,
            each["Duration"],
            each.get("ShowParticles", 1) != 0,
        )
        for each in await console.data("ActiveEffects") or ()
    ]
