"""What the server says about our own condition."""

import math

import attrs

from actors.protocol.messages import Abilities, Attribute, GameMode

FULL_AIR = 300
"""In ticks."""
_ADD, _ADD_BASE_TIMES, _MULTIPLY = range(3)
_FOOD_TO_SPRINT = 7
_LONGEST_REACH = 64.0


@attrs.define
class Vitals:
    game_mode: GameMode = GameMode.SURVIVAL
    health: float = 20.0
    food: int = 20
    saturation: float = 5.0
    air: int = FULL_AIR
    level: int = 0
    burning: bool = False
    using_item: bool = False
    hurt_at: float = -math.inf
    """On Trio's clock."""
    hurt_by: str = ""
    """A damage type."""
    abilities: Abilities = attrs.Factory(Abilities)
    effects: dict[str, int] = attrs.Factory(dict)
    """Name to level, from 1."""
    attributes: dict[str, Attribute] = attrs.Factory(dict)

    @property
    def dead(self) -> bool:
        return self.health <= 0

    @property
    def creative(self) -> bool:
        return self.game_mode is GameMode.CREATIVE

    @property
    def may_fly(self) -> bool:
        return self.abilities.may_fly or self.creative

    @property
    def may_sprint(self) -> bool:
        return (self.food >= _FOOD_TO_SPRINT or self.may_fly) and "blindness" not in self.effects

    @property
    def reach(self) -> float:
        """How far from the eyes a block can be touched."""
        return self._range("block_interaction_range", 5.0 if self.creative else 4.5)

    @property
    def entity_reach(self) -> float:
        return self._range("entity_interaction_range", 5.0 if self.creative else 3.0)

    def _range(self, name: str, default: float) -> float:
        """Held to the game's limits for it."""
        value = self.attribute(name, default)
        return min(value, _LONGEST_REACH) if value > 0 else 0.0

    def attribute(self, name: str, default: float) -> float:
        """Its value, leaving out sprinting: the server hears of that after we do."""
        attribute = self.attributes.get(name)
        if attribute is None:
            return default
        modifiers = [modifier for modifier in attribute.modifiers if modifier.id != "sprinting"]
        base = attribute.base + sum(m.amount for m in modifiers if m.operation == _ADD)
        value = base + sum(base * m.amount for m in modifiers if m.operation == _ADD_BASE_TIMES)
        for modifier in modifiers:
            if modifier.operation == _MULTIPLY:
                value *= 1.0 + modifier.amount
        return value
