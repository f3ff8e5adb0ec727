"""The order in which a tick's rules apply, and skipping the ticks that would change nothing."""

import operator

import attrs

from actors.movement.physics import contact, controls, crowd, fluids, gliding, posture
from actors.movement.physics.body import Carried, PhysicsBody
from actors.movement.physics.travel import travel
from actors.protocol.messages import Keys
from actors.world import Pose, World
from actors.world.slots import FEET, LEGS

_ALL_OF_POSE = operator.attrgetter(*attrs.fields_dict(Pose))
_ALL_CARRIED = operator.attrgetter(*attrs.fields_dict(Carried))


class Physics:
    """Advances `world.pose`. The order of the steps, and each rounding, is the game's."""

    def __init__(self, world: World) -> None:
        self._body = PhysicsBody(world)
        self.collider = self._body.collider
        self._moving = True
        self._at_rest: object = None
        """The circumstances of a tick that left them exactly as they were."""

    def step(self, keys: Keys) -> None:
        body = self._body
        before = None if self._moving else self._circumstances(keys)
        if before is None or before != self._at_rest:
            start = body.pose.position
            advance(body, keys)
            self._moving = body.pose.position != start
            if before is not None and before == self._circumstances(keys):
                self._at_rest = before
        crowd.jostle(body)

    def _circumstances(self, keys: Keys) -> tuple[object, ...]:
        """Everything that `advance` reads."""
        world = self._body.world
        vitals = world.vitals
        return (
            keys,
            _ALL_OF_POSE(world.pose),
            _ALL_CARRIED(self._body.carried),
            (world.terrain, world.terrain.revision, world.predicted.copy(), world.game.block_tags),
            (vitals.attributes.copy(), vitals.effects.copy(), vitals.abilities, vitals.may_sprint),
            (world.slots[FEET], world.slots[LEGS]),
            [boat.position for boat in world.entities.boats],
        )


def advance(body: PhysicsBody, keys: Keys) -> None:
    """One tick of a body that is alone."""
    pose = body.pose
    was_submerged = pose.submerged
    body.look_around(pose.position)
    fluids.sense(body, was_submerged)
    slow = posture.is_slow(body)
    body.keys, pose.sneaking = keys, keys.sneak
    posture.leave_walls(body)
    controls.apply(body, slow, was_submerged and pose.in_water)
    travel(body)
    contact.touch_blocks_late(body)
    pose.climbing = contact.is_climbing(body)
    pose.flying = pose.flying and not pose.on_ground
    posture.update(body)
    if pose.gliding:
        gliding.boost(body)
