"""The attributes that follow from a player's effects and from what is held and worn."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import Feature
from actors.protocol import messages as m
from actors.sim.server.player.enchantments import enchantment_level
from actors.sim.server.player.inventory import HEAD

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

_ADD, _MULTIPLY = 0, 2
_WALKING_SPEED = 0.10000000149011612  # the game widens these from 32 bits
_SPRINTING = m.Modifier("sprinting", 0.30000001192092896, _MULTIPLY)
_BASES = {
    "movement_speed": _WALKING_SPEED,
    "block_interaction_range": 4.5,
    "entity_interaction_range": 3.0,
}
_CREATIVE_RANGE = {"block": 0.5, "entity": 2.0}
_SPEED_PER_LEVEL = (("speed", 0.20000000298023224), ("slowness", -0.15000000596046448))


class PlayerAttributes:
    """Sends each attribute when it changes."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self.efficiency = self.aqua_affinity = 0
        """The levels that digging goes by, with `Feature.MINING_ATTRIBUTES`."""
        self._causes: tuple[object, ...] = ()
        self._sent: dict[str, m.Attribute] = {}
        self._bases = dict(_BASES)

    def set_base(self, name: str, value: float) -> None:
        """As `/attribute ... base set` does. Raises KeyError for one that is not simulated."""
        if name not in self._bases or name not in self._current():
            raise KeyError(name)
        self._bases[name], self._causes = value, ()

    def reach(self, kind: str) -> float:
        """Of a "block" or an "entity"."""
        base = self._bases[f"{kind}_interaction_range"]
        return base + _CREATIVE_RANGE[kind] * self._player.creative

    @property
    def speed_ratio(self) -> float:
        """How many times faster than usual the base speed lets the player walk; at least 1."""
        return max(self._bases["movement_speed"] / _WALKING_SPEED, 1.0)

    def notice_equipment(self) -> None:
        self.efficiency = enchantment_level(self._player.held, "efficiency")
        self.aqua_affinity = enchantment_level(self._player.slots[HEAD], "aqua_affinity")

    def update(self) -> None:
        player = self._player
        levels = [player.effects.level(name) for name, _ in _SPEED_PER_LEVEL]
        causes = player.sprinting, player.mode, self.efficiency, self.aqua_affinity, levels
        if causes == self._causes:
            return
        self._causes = causes
        current = self._current()
        changed = {name: now for name, now in current.items() if self._sent.get(name) != now}
        self._sent = current
        if changed:
            player.send(m.Attributes(player.id, changed))

    def _current(self) -> dict[str, m.Attribute]:
        player, version = self._player, self._player.server.game.version
        speed = [
            m.Modifier(f"effect.{name}", amount * level, _MULTIPLY)
            for name, amount in _SPEED_PER_LEVEL
            if (level := player.effects.level(name))
        ] + [_SPRINTING] * player.sprinting
        found = {"movement_speed": m.Attribute(self._bases["movement_speed"], tuple(speed))}
        if version.has(Feature.REACH_ATTRIBUTES):
            for kind, bonus in _CREATIVE_RANGE.items():
                name = f"{kind}_interaction_range"
                found[name] = _attribute(
                    self._bases[name], f"creative_mode_{kind}_range", bonus * player.creative, _ADD
                )
        if version.has(Feature.MINING_ATTRIBUTES):
            level = self.efficiency
            found["mining_efficiency"] = _attribute(
                0.0, "enchantment.efficiency/mainhand", level and level**2 + 1.0, _ADD
            )
            found["submerged_mining_speed"] = _attribute(
                0.2, "enchantment.aqua_affinity/head", 4.0 * self.aqua_affinity, _MULTIPLY
            )
        return found


def _attribute(base: float, modifier: str, amount: float, operation: int) -> m.Attribute:
    return m.Attribute(base, (m.Modifier(modifier, amount, operation),) if amount else ())
