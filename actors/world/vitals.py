"""What the server says about our own condition."""

import math

import attrs
import trio

from actors.game import EntityType
from actors.protocol import messages as m
from actors.protocol.messages import Abilities, Attribute, GameMode
from actors.world.entities import named_metadata
from actors.world.part import WorldPart

FULL_AIR = 300
"""In ticks."""
_ADD, _ADD_BASE_TIMES, _MULTIPLY = range(3)
_FOOD_TO_SPRINT = 7
_LONGEST_REACH = 64.0
_ON_FIRE = _HAND_IN_USE = 0x01


@attrs.define
class Vitals(WorldPart):
    handles = (
        *(m.Health, m.Death, m.Damage, m.Experience, m.Abilities, m.GameEvent, m.Attributes),
        *(m.EffectAdded, m.EffectRemoved, m.EntityData),
    )

    _own_id: int
    _player_type: EntityType
    game_mode: GameMode = GameMode.SURVIVAL
    health: float = 20.0
    food: int = 20
    saturation: float = 5.0
    air: int = FULL_AIR
    level: int = 0
    experience: int = 0
    """In points."""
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
        base = attribute.base + sum(x.amount for x in modifiers if x.operation == _ADD)
        value = base + sum(base * x.amount for x in modifiers if x.operation == _ADD_BASE_TIMES)
        for modifier in modifiers:
            if modifier.operation == _MULTIPLY:
                value *= 1.0 + modifier.amount
        return value

    def apply(self, message: m.Message) -> None:
        match message:
            case m.EntityData():
                if message.id == self._own_id:
                    self._take_metadata(named_metadata(self._player_type, message))
            case m.Health():
                self.health = max(message.health, 0.0) if math.isfinite(message.health) else 0.0
                self.food, self.saturation = message.food, message.saturation
            case m.Death(entity_id=self._own_id):
                self.health = 0.0
            case m.Damage(entity_id=self._own_id):
                self.hurt_at, self.hurt_by = trio.current_time(), message.type
            case m.Experience():
                self.level, self.experience = message.level, message.total
            case m.Abilities():
                self.abilities = message
            case m.GameEvent(kind=m.GameEventKind.GAME_MODE) if message.value in range(4):
                self.game_mode = GameMode(int(message.value))
            case m.Attributes(id=self._own_id):
                self.attributes |= message.attributes
            case m.EffectAdded(id=self._own_id):
                self.effects[message.effect] = message.amplifier + 1
            case m.EffectRemoved(id=self._own_id):
                self.effects.pop(message.effect, None)

    def reset(self, place: m.Respawn, *, new_dimension: bool) -> "Vitals":
        kept = self.attributes if place.keep_attributes else {}
        return Vitals(self._own_id, self._player_type, place.game_mode, attributes=kept)

    def _take_metadata(self, data: dict[str, object]) -> None:
        if isinstance(air := data.get("air_supply"), int):
            self.air = air
        if isinstance(flags := data.get("shared_flags"), int):
            self.burning = bool(flags & _ON_FIRE)
        if isinstance(flags := data.get("living_entity_flags"), int):
            self.using_item = bool(flags & _HAND_IN_USE)
