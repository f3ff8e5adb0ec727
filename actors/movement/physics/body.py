"""One tick of a player's body."""

import math

from actors.game import ZERO, BlockPos, Feature, Vec3
from actors.game.floats import f32, sin_cos
from actors.movement.physics import contact, fluids
from actors.movement.physics.collision import EPSILON, Collider
from actors.protocol.messages import Keys
from actors.world import Posture, World
from actors.world.pose import body_box

_INPUT = f32(0.98)
_AIR_DRAG, _FALL_DRAG = f32(0.91), f32(0.98)
_AIR_CONTROL, _SPRINT_AIR_CONTROL = f32(0.02), f32(0.025999999)
_WATER_DRAG, _SPRINT_WATER_DRAG = f32(0.8), f32(0.9)
_SPRINT_BONUS = 1.0 + f32(0.3)
_CLIMB_LIMIT = f32(0.15)
_SWIM_STROKE = f32(0.04)
_WATER_PUSH, _LAVA_PUSH, _HOT_LAVA_PUSH = 0.014, 0.0023333333333333335, 0.007
_AT_REST = 0.003
_JUMP_DELAY = 10
_FRICTION_DEPTH, _FLOOR_DEPTH = f32(0.500001), f32(0.2)
_GLANCING_ANGLE = 0.13962634


class Physics:
    """Advances `world.pose`. The order of the steps, and each rounding, is the game's."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._pose = world.pose
        self._has = world.game.version.has
        self.collider = Collider(world)
        self._keys = Keys()
        self._stride = (0.0, 0.0)
        self._jump_delay = 0
        self._support: BlockPos | None = None
        self._stuck: Vec3 | None = None
        self._glancing = False
        self._water_depth = self._lava_depth = 0.0

    def step(self, keys: Keys) -> None:
        pose = self._pose
        was_submerged = pose.submerged
        self._sense_fluids(was_submerged)
        slow = self._is_slow()
        self._keys, pose.sneaking = keys, keys.sneak
        self._leave_walls()
        self._update_sprint(slow, was_submerged and pose.in_water)
        self._rise_or_sink()
        self._come_to_rest()
        self._stride = self._read_stride(slow)
        self._jump()
        self._travel()
        if self._has(Feature.LATE_BLOCK_EFFECTS):
            self._touch_blocks()
        pose.climbing = not pose.flying and contact.is_climbing(self._world)
        pose.flying = pose.flying and not pose.on_ground
        self._update_posture()

    def _sense_fluids(self, was_submerged: bool) -> None:
        world, pose = self._world, self._pose
        self._sense_water()
        depth, current = fluids.immersion(world.terrain, world.game.blocks.is_lava, pose.box)
        pose.in_lava, self._lava_depth = bool(depth), depth or 0.0
        if not pose.flying:
            strength = _HOT_LAVA_PUSH if world.dimension == "the_nether" else _LAVA_PUSH
            pose.velocity = fluids.pushed(pose.velocity, current, strength)
        water = world.game.blocks.is_water
        top = fluids.surface(world.terrain, water, pose.eye.cell)
        pose.submerged = top is not None and top > pose.eye.y
        diving = was_submerged and bool(water[world.terrain.state(*pose.position.cell)])
        pose.swimming = (
            pose.sprinting and pose.in_water and (pose.swimming or diving) and not pose.flying
        )

    def _sense_water(self) -> None:
        world, pose = self._world, self._pose
        depth, current = fluids.immersion(world.terrain, world.game.blocks.is_water, pose.box)
        pose.in_water, self._water_depth = depth is not None, depth or 0.0
        if pose.in_water:
            self.collider.fall_distance = 0.0
        if not pose.flying:
            pose.velocity = fluids.pushed(pose.velocity, current, _WATER_PUSH)

    def _fits(self, posture: Posture) -> bool:
        box = body_box(self._pose.position, posture)
        return self.collider.is_free(box.grown(-EPSILON, -EPSILON, -EPSILON))

    def _is_slow(self) -> bool:
        """Crouching or crawling. It follows the sneak key by a tick."""
        pose = self._pose
        if pose.posture is Posture.PRONE and not pose.in_water:
            return True
        if pose.flying or pose.swimming or (pose.posture is Posture.STANDING and not pose.sneaking):
            return False
        return self._fits(Posture.CROUCHING) and (pose.sneaking or not self._fits(Posture.STANDING))

    def _update_posture(self) -> None:
        pose = self._pose
        wanted = Posture.CROUCHING if pose.sneaking and not pose.flying else Posture.STANDING
        wanted = Posture.PRONE if pose.swimming else wanted
        choices = (wanted, Posture.CROUCHING, Posture.PRONE)
        pose.posture = next((posture for posture in choices if self._fits(posture)), pose.posture)

    def _leave_walls(self) -> None:
        """A body inside a full block drifts towards the nearest open side."""
        pose, terrain = self._pose, self._world.terrain
        box = pose.box.grown(-EPSILON, -EPSILON, -EPSILON)
        rows = range(math.floor(box.y0), math.ceil(box.y1))

        def walled(x: int, z: int) -> bool:
            return any(terrain.blocks.is_cube[terrain.state(x, y, z)] for y in rows)

        for dx, dz in ((-0.21, 0.21), (-0.21, -0.21), (0.21, -0.21), (0.21, 0.21)):
            corner = pose.position.offset(dx, 0.0, dz)
            x, _, z = corner.cell
            if not walled(x, z):
                continue
            exits = [
                (corner.x - x, -1, 0),
                (x + 1 - corner.x, 1, 0),
                (corner.z - z, 0, -1),
                (z + 1 - corner.z, 0, 1),
            ]
            if free := [way for way in exits if not walled(x + way[1], z + way[2])]:
                _, out_x, out_z = min(free, key=lambda way: way[0])
                vx, vy, vz = pose.velocity
                pose.velocity = Vec3(0.1 * out_x or vx, vy, 0.1 * out_z or vz)

    def _update_sprint(self, slow: bool, under_water: bool) -> None:
        pose, keys = self._pose, self._keys
        able = keys.forward and not keys.backward and self._world.vitals.may_sprint
        wading = pose.in_water and not under_water and not pose.flying
        if keys.sprint and able and not wading and (not slow or under_water):
            pose.sprinting = True
        if pose.swimming:
            afloat = not pose.on_ground and not keys.sneak
            pose.sprinting &= pose.in_water and (able or not afloat)
        elif not able or wading or (pose.against_wall and not self._glancing):
            pose.sprinting = False

    def _rise_or_sink(self) -> None:
        pose, keys = self._pose, self._keys
        if pose.flying:
            speed = f32(f32(self._world.vitals.abilities.flying_speed) * 3)
            self._accelerate(0.0, (keys.jump - keys.sneak) * speed, 0.0)
        elif pose.in_water and keys.sneak:
            self._accelerate(0.0, -_SWIM_STROKE, 0.0)

    def _come_to_rest(self) -> None:
        x, y, z = self._pose.velocity
        if not self._has(Feature.SQUARE_INPUT):
            x, z = (0.0 if abs(speed) < _AT_REST else speed for speed in (x, z))
        elif x * x + z * z < 9e-6:
            x = z = 0.0
        self._pose.velocity = Vec3(x, 0.0 if abs(y) < _AT_REST else y, z)

    def _read_stride(self, slow: bool) -> tuple[float, float]:
        """How hard the keys push to the left and forwards."""
        left, ahead = self._keys.left - self._keys.right, self._keys.forward - self._keys.backward
        factor = f32(self._world.vitals.attribute("sneaking_speed", 0.3)) if slow else 1.0
        if not (left and ahead and self._has(Feature.SQUARE_INPUT)):
            return f32(left * factor * _INPUT), f32(ahead * factor * _INPUT)
        part = f32(f32(f32(1 / f32(math.sqrt(2))) * _INPUT) * factor)
        length = f32(math.sqrt(f32(2 * f32(part * part))))
        part = f32(f32(part * f32(1 / length)) * min(f32(length * f32(math.sqrt(2))), 1.0))
        return left * part, ahead * part

    def _jump(self) -> None:
        pose = self._pose
        self._jump_delay = max(self._jump_delay - 1, 0)
        if not self._keys.jump or pose.flying:
            self._jump_delay = 0
            return
        depth = self._lava_depth if pose.in_lava else self._water_depth
        if depth > 0 and (not pose.on_ground or depth > fluids.SHALLOW):
            self._accelerate(0.0, _SWIM_STROKE, 0.0)
        elif pose.on_ground and not self._jump_delay:
            self._leap()

    def _leap(self) -> None:
        world, pose = self._world, self._pose
        factor = world.terrain.block(pose.position.cell).jump_factor
        if factor == 1.0:
            factor = world.terrain.block(self._under(_FRICTION_DEPTH)).jump_factor
        power = f32(f32(world.vitals.attribute("jump_strength", 0.42)) * f32(factor))
        power = f32(power + f32(f32(0.1) * world.vitals.effects.get("jump_boost", 0)))
        keeps_rise = self._has(Feature.LATE_BLOCK_EFFECTS) and pose.velocity.y > power
        pose.velocity = pose.velocity if keeps_rise else pose.velocity._replace(y=power)
        if pose.sprinting:
            sine, cosine = self._heading()
            if self._has(Feature.REACH_ATTRIBUTES):
                self._accelerate(-sine * 0.2, 0.0, cosine * 0.2)
            else:
                self._accelerate(f32(-sine * f32(0.2)), 0.0, f32(cosine * f32(0.2)))
        self._jump_delay = _JUMP_DELAY

    def _travel(self) -> None:
        pose = self._pose
        if pose.swimming:
            self._swim_towards_gaze()
        if pose.flying:
            rise = pose.velocity.y
            self._travel_in_air()
            pose.velocity = pose.velocity._replace(y=rise * 0.6)
        elif pose.in_water or pose.in_lava:
            self._travel_in_fluid()
        else:
            self._travel_in_air()

    def _swim_towards_gaze(self) -> None:
        world, pose = self._world, self._pose
        gaze = -sin_cos(pose.pitch, double_index=self._has(Feature.DOUBLE_SINE_INDEX))[0]
        overhead = world.terrain.state(*pose.position.offset(0.0, 0.9, 0.0).cell)
        if gaze <= 0 or self._keys.jump or world.game.blocks.is_water[overhead]:
            self._accelerate(0.0, (gaze - pose.velocity.y) * (0.085 if gaze < -0.2 else 0.06), 0.0)

    def _travel_in_air(self) -> None:
        world, pose = self._world, self._pose
        friction = 1.0
        if pose.on_ground:
            friction = f32(world.terrain.block(self._under(_FRICTION_DEPTH)).friction)
            grip = f32(f32(0.21600002) / f32(f32(friction * friction) * friction))
            self._push(f32(self._speed() * grip))
        elif pose.flying:
            self._push(f32(world.vitals.abilities.flying_speed) * (2 if pose.sprinting else 1))
        else:
            self._push(_SPRINT_AIR_CONTROL if pose.sprinting else _AIR_CONTROL)
        if not pose.flying and contact.is_climbing(world):
            self._hold_on()
        gravity = self._gravity()
        self._move()
        x, y, z = pose.velocity
        if (pose.against_wall or self._keys.jump) and self._can_climb():
            y = 0.2
        if levitation := world.vitals.effects.get("levitation", 0):
            y += (0.05 * levitation - y) * 0.2
        else:
            y -= gravity
        drag = f32(friction * _AIR_DRAG)
        pose.velocity = Vec3(x * drag, y * _FALL_DRAG, z * drag)

    def _can_climb(self) -> bool:
        in_snow = self._world.terrain.block(self._pose.position.cell).name == "powder_snow"
        return contact.is_climbing(self._world) or (in_snow and self.collider.walks_on_snow)

    def _hold_on(self) -> None:
        pose = self._pose
        self.collider.fall_distance = 0.0
        x, z = (max(-_CLIMB_LIMIT, min(_CLIMB_LIMIT, pose.velocity[axis])) for axis in (0, 2))
        y = max(pose.velocity.y, -_CLIMB_LIMIT)
        scaffolding = self._world.terrain.block(pose.position.cell).name == "scaffolding"
        pose.velocity = Vec3(x, 0.0 if y < 0 and pose.sneaking and not scaffolding else y, z)

    def _travel_in_fluid(self) -> None:
        world, pose = self._world, self._pose
        start_y, gravity = pose.position.y, self._gravity()
        sinking = 0.0 if pose.sprinting else gravity / 16
        if pose.in_water:
            drag, control = self._water_handling()
            self._push(control)
            self._move()
            x, y, z = pose.velocity
            y = 0.2 if pose.against_wall and contact.is_climbing(world) else y
            pose.velocity = Vec3(x * drag, y * _WATER_DRAG - sinking, z * drag)
        else:
            self._push(_AIR_CONTROL)
            self._move()
            x, y, z = pose.velocity
            y = y * _WATER_DRAG - sinking if self._lava_depth <= fluids.SHALLOW else y * 0.5
            pose.velocity = Vec3(x * 0.5, y - gravity / 4, z * 0.5)
        if pose.against_wall:
            x, y, z = pose.velocity
            bank = pose.box.moved(x, y + f32(0.6) - pose.position.y + start_y, z)
            blocks, states = world.game.blocks, [world.terrain.state(*c) for c in bank.cells()]
            wet = any(blocks.is_water[state] or blocks.is_lava[state] for state in states)
            if not wet and self.collider.is_free(bank):
                pose.velocity = Vec3(x, f32(0.3), z)

    def _water_handling(self) -> tuple[float, float]:
        vitals, pose = self._world.vitals, self._pose
        drag, control = _SPRINT_WATER_DRAG if pose.sprinting else _WATER_DRAG, _AIR_CONTROL
        strider = f32(vitals.attribute("water_movement_efficiency", 0.0))
        if strider := strider * (1.0 if pose.on_ground else 0.5):
            drag = f32(drag + f32(f32(f32(0.54600006) - drag) * strider))
            control = f32(control + f32(f32(self._speed() - control) * strider))
        return f32(0.96) if "dolphins_grace" in vitals.effects else drag, control

    def _move(self) -> None:
        world, pose, collider = self._world, self._pose, self.collider
        wanted, box = pose.velocity, pose.box
        if self._stuck is not None:
            wanted = Vec3(*(speed * part for speed, part in zip(wanted, self._stuck, strict=True)))
            pose.velocity, self._stuck = ZERO, None
        step = f32(world.vitals.attribute("step_height", 0.6))
        if pose.sneaking and not pose.flying:
            wanted = collider.hold_edge(box, wanted, step)
        made = collider.travel(box, wanted, step)
        unhindered = _squared(wanted) - _squared(made) < EPSILON
        if _squared(made) > EPSILON or (unhindered and self._has(Feature.LATE_BLOCK_EFFECTS)):
            pose.position = pose.position.offset(*made)
        hit_x, hit_z = abs(wanted.x - made.x) >= 1e-5, abs(wanted.z - made.z) >= 1e-5
        pose.against_wall = hit_x or hit_z
        self._glancing = pose.against_wall and self._is_glancing(made)
        pose.on_ground = wanted.y != made.y and wanted.y < 0
        self._support = None
        if pose.on_ground:
            self._support = collider.support(pose.box, pose.position) or collider.support(
                pose.box.moved(-made.x, 0.0, -made.z), pose.position
            )
        if not pose.in_water:
            self._sense_water()
        collider.fall_distance = 0.0 if pose.on_ground else collider.fall_distance - min(made.y, 0)
        x, y, z = pose.velocity
        if wanted.y != made.y:
            y = contact.rebound(world, self._under(_FLOOR_DEPTH), y)
        pose.velocity = Vec3(0.0 if hit_x else x, y, 0.0 if hit_z else z)
        if not self._has(Feature.LATE_BLOCK_EFFECTS):
            self._touch_blocks()
        if (factor := self._speed_factor()) != 1.0:
            x, y, z = pose.velocity
            pose.velocity = Vec3(x * factor, y, z * factor)

    def _touch_blocks(self) -> None:
        self._stuck = contact.touch_blocks(self._world, self._under(_FLOOR_DEPTH))
        if self._stuck is not None:
            self.collider.fall_distance = 0.0

    def _is_glancing(self, made: Vec3) -> bool:
        x, z = self._turned(*self._stride)
        pushing, moving = x * x + z * z, made.x * made.x + made.z * made.z
        if pushing < 1e-5 or moving < 1e-5:
            return False
        return (x * made.x + z * made.z) / math.sqrt(pushing * moving) > math.cos(_GLANCING_ANGLE)

    def _speed_factor(self) -> float:
        world = self._world
        block = world.terrain.block(self._pose.position.cell)
        if block.speed_factor == 1.0 and block.name not in ("water", "bubble_column"):
            block = world.terrain.block(self._under(_FRICTION_DEPTH))
        if block.speed_factor == 1.0 or self._pose.flying:
            return 1.0
        factor, ease = f32(block.speed_factor), world.vitals.attribute("movement_efficiency", 0.0)
        return f32(factor + f32(f32(ease) * f32(1.0 - factor)))

    def _speed(self) -> float:
        walking = self._world.vitals.attribute("movement_speed", f32(0.1))
        return f32(walking * _SPRINT_BONUS if self._pose.sprinting else walking)

    def _gravity(self) -> float:
        vitals = self._world.vitals
        gravity = vitals.attribute("gravity", 0.08)
        gliding = "slow_falling" in vitals.effects and self._pose.velocity.y <= 0
        return min(gravity, 0.01) if gliding else gravity

    def _push(self, strength: float) -> None:
        stride = Vec3(self._stride[0], 0.0, self._stride[1])
        if stride != ZERO:
            left, _, ahead = fluids.unit(stride) if _squared(stride) > 1.0 else stride
            x, z = self._turned(left * strength, ahead * strength)
            self._accelerate(x, 0.0, z)

    def _turned(self, left: float, ahead: float) -> tuple[float, float]:
        sine, cosine = self._heading()
        return left * cosine - ahead * sine, ahead * cosine + left * sine

    def _heading(self) -> tuple[float, float]:
        return sin_cos(self._pose.yaw, double_index=self._has(Feature.DOUBLE_SINE_INDEX))

    def _accelerate(self, x: float, y: float, z: float) -> None:
        self._pose.velocity = self._pose.velocity.offset(x, y, z)

    def _under(self, depth: float) -> BlockPos:
        return contact.cell_under(self._world, self._support, depth)


def _squared(vector: Vec3) -> float:
    return vector.x * vector.x + vector.y * vector.y + vector.z * vector.z
