"""What attributes, effects and armour make of a body's speed, weight and grip."""

from actors.game import Feature
from actors.game.floats import f32
from actors.world import World
from actors.world.slots import FEET, LEGS

_SPRINT_BONUS = 1.0 + f32(0.3)
_SLOW_FALLING_GRAVITY = 0.01
_STRIDER_DRAG = f32(0.54600006)
_ATTRIBUTES = {
    # Default, least, most.
    "air_drag_modifier": (1.0, 0.0, 2048.0),
    "bounciness": (0.0, 0.0, 1.0),
    "friction_modifier": (1.0, 0.0, 2048.0),
    "gravity": (0.08, -1.0, 1.0),
    "jump_strength": (0.42, 0.0, 32.0),
    "movement_efficiency": (0.0, 0.0, 1.0),
    "movement_speed": (f32(0.1), 0.0, 1024.0),
    "sneaking_speed": (0.3, 0.0, 1.0),
    "step_height": (0.6, 0.0, 10.0),
    "water_movement_efficiency": (0.0, 0.0, 1.0),
}


class Traits:
    def __init__(self, world: World) -> None:
        self._world = world
        self._by_attribute = world.game.version.has(Feature.MOVEMENT_ATTRIBUTES)

    def attribute(self, name: str) -> float:
        """Held to its range as in the game, or strong slowness would walk us backwards."""
        default, least, most = _ATTRIBUTES[name]
        value = self._world.vitals.attribute(name, default)
        return min(value, most) if value >= least else least

    def speed(self) -> float:
        walking = self.attribute("movement_speed")
        return f32(walking * _SPRINT_BONUS if self._world.pose.sprinting else walking)

    def sneaking_pace(self) -> float:
        if self._by_attribute:
            return f32(self.attribute("sneaking_speed"))
        return min(f32(f32(0.3) + f32(self._level(LEGS, "swift_sneak") * f32(0.15))), 1.0)

    def gravity(self) -> float:
        world, gravity = self._world, self.attribute("gravity")
        gliding = "slow_falling" in world.vitals.effects and world.pose.velocity.y <= 0
        return min(gravity, _SLOW_FALLING_GRAVITY) if gliding else gravity

    def speed_kept(self, share: float, modifier: str) -> float:
        """The `share` of speed that friction or air leaves, with the loss scaled by `modifier`."""
        if modifier not in self._world.vitals.attributes:
            return share
        return max(f32(1.0 - f32(f32(1.0 - share) * f32(self.attribute(modifier)))), 0.0)

    def eased(self, factor: float, on_soul_block: bool) -> float:
        """A floor's speed factor, after soul speed."""
        if not self._by_attribute:
            return 1.0 if on_soul_block and self._level(FEET, "soul_speed") else factor
        return f32(factor + f32(f32(self.attribute("movement_efficiency")) * f32(1.0 - factor)))

    def in_water(self, drag: float, control: float) -> tuple[float, float]:
        """Water's drag and our push, which depth strider brings towards those of land."""
        world = self._world
        if self._by_attribute:
            level, most = f32(self.attribute("water_movement_efficiency")), 1
        else:
            level, most = min(self._level(FEET, "depth_strider"), 3), 3
        if level := level * (1.0 if world.pose.on_ground else 0.5):
            drag = f32(drag + f32(f32(f32(_STRIDER_DRAG - drag) * level) / most))
            control = f32(control + f32(f32(f32(self.speed() - control) * level) / most))
        return f32(0.96) if "dolphins_grace" in world.vitals.effects else drag, control

    def _level(self, slot: int, enchantment: str) -> int:
        worn = self._world.slots[slot]
        return max(worn.enchantments.get(enchantment, 0), 0) if worn else 0
