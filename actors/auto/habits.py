"""What an idle body does: eat, dress, keep clear of harm, follow, tidy up, look about."""

import random
from collections import Counter
from functools import partial

import trio

from actors.auto.dangers import touching
from actors.auto.reflex import Reflex
from actors.auto.settings import Reflexes
from actors.body import Body, BodyParts, Skill
from actors.game import BlockPos, Stack, Vec3
from actors.game.floats import f32
from actors.game.geometry import wrap_degrees
from actors.gate import whose_drop
from actors.gate.mobs import GOLD_ARMOUR, gold_worn
from actors.inventory import PART_SLOTS, BodyPart, identity, slots_of, worn_on
from actors.movement import Goal
from actors.runtime import BodyError, Priority
from actors.skills.combat.windups import is_under_fire
from actors.skills.items import boxes, pickup, use
from actors.skills.travel import goto
from actors.world import Entity, Pose, World
from actors.world.slots import OFF_HAND

HEALING_FOOD = 18
_STARVING, _BADLY_HURT = 6, 10
_LONGEST_MEAL = 5.0
_NEVER_EATEN = frozenset(
    {"golden_apple", "enchanted_golden_apple", "suspicious_stew", "chorus_fruit"}
)
_MAY_CAUSE_HUNGER = frozenset({"rotten_flesh", "chicken"})
_POISONOUS = frozenset({"spider_eye", "poisonous_potato", "pufferfish"})
_PICKUP_BLOCKS, _GRASP_BLOCKS = 6.0, 3.0
_WATCH_BLOCKS = 8.0
_GLANCE_SECONDS = 8.0
_SHORT_WALK = 80.0
_MOST_FETCHES = 3


class Habits:
    """None of them digs or builds, but to take back a shulker box of ours."""

    def __init__(self, parts: BodyParts) -> None:
        self._world = world = parts.world
        self._inventory = parts.inventory
        self._random = random.Random(world.name)
        self._passed_over: set[int] = set()
        self._failed_fetches = Counter[BlockPos]()
        self._glanced_at = trio.current_time()
        self._harmless: object = None
        """The terrain and position in which we last found no harm near."""

    def needs(self, settings: Reflexes, *, rested: bool) -> list[Reflex]:
        """What does not wait for the model to fall silent. `rested`: no recent action."""
        world, reflexes = self._world, self._box_fetches(Priority.IDLE)
        pressing = world.vitals.food <= _STARVING or world.vitals.health <= _BADLY_HURT
        may_eat = settings.auto_eat and (pressing or not world.slots.menu)
        if may_eat and (food := meal(world, settings)):
            reflexes.append(_habit("eating", partial(eat, food=food)))
        leader = followed(world, settings) if rested else None
        if leader and leader.position.distance(world.pose.position) > settings.follow_distance + 1:
            follow = partial(goto.keep_up, entity=leader, distance=settings.follow_distance)
            reflexes.append(_habit("following", follow))
        return reflexes

    def during_job(self, settings: Reflexes, job: str) -> list[Reflex]:
        """What is worth interrupting a job for, at a moment when that does no harm."""
        world, pose = self._world, self._world.pose
        is_steady = (pose.on_ground or pose.in_water) and not pose.submerged
        if not is_steady or world.slots.open or self._inventory.using_box:
            return []
        reflexes = self._box_fetches(Priority.NEED) if pose.on_ground else []
        food = meal(world, settings) if pose.on_ground and settings.auto_eat else None
        if food and not is_under_fire(world):
            reflexes.append(Reflex("eating", Priority.NEED, partial(eat, food=food)))
        piece = settings.wear_armor and better_armour(world, self._inventory.dressed_on_request)
        # A piece that the job is there to make or hand over has to stay in the inventory.
        if piece and piece.name not in job.split():
            reflexes.append(Reflex("putting on armour", Priority.NEED, partial(wear, piece=piece)))
        return reflexes

    def when_idle(self, settings: Reflexes, *, keep_aim: bool) -> list[Reflex]:
        """Most pressing first. With `keep_aim`, none that would turn us for its own sake."""
        world, reflexes = self._world, []
        if settings.wear_armor and (
            piece := better_armour(world, self._inventory.dressed_on_request)
        ):
            reflexes.append(_habit("putting on armour", partial(wear, piece=piece)))
        if settings.avoid and self._is_near_harm():
            reflexes.append(_habit("stepping back", _step_back))
        if keep_aim:
            return reflexes
        if settings.pickup and (drop := self._drop()):
            reflexes.append(_habit("picking up", partial(self._pick_up, drop=drop)))
        if settings.watch_players and (player := nearest_player(world, _WATCH_BLOCKS)):
            if not _faces(world.pose, player.eye):
                reflexes.append(_habit("watching", partial(goto.look, target=player.eye)))
        elif settings.look_around and trio.current_time() - self._glanced_at > _GLANCE_SECONDS:
            reflexes.append(_habit("looking around", self._glance))
        return reflexes

    def _box_fetches(self, priority: Priority) -> list[Reflex]:
        return [
            Reflex("fetching our shulker box", priority, partial(self._fetch, cell=at), warns=True)
            for at in boxes.left_near(self._world)
            if self._failed_fetches[at] < _MOST_FETCHES
        ]

    async def _fetch(self, body: Body, cell: BlockPos) -> None:
        try:
            await boxes.pack_up(body, cell)
        except BodyError:
            self._failed_fetches[cell] += 1
            raise
        del self._failed_fetches[cell]

    def _is_near_harm(self) -> bool:
        world = self._world
        place = world.terrain, world.terrain.revision, world.pose.position
        if place != self._harmless and not touching(world, 0.75):
            self._harmless = place
        return place != self._harmless

    def _drop(self) -> Entity | None:
        world = self._world
        drops = pickup.drops_near(world, world.pose.position, _PICKUP_BLOCKS)
        self._passed_over = {number for number in self._passed_over if world.entities.get(number)}
        return next(
            (
                drop
                for drop in drops
                if drop.id not in self._passed_over
                and not drop.thrown_by_us
                and world.slots.has_room_for(drop.stack or "")
                and _is_clear_of_others(world, drop)
            ),
            None,
        )

    async def _pick_up(self, body: Body, drop: Entity) -> None:
        self._passed_over.add(drop.id)
        await pickup.pick_up(body, drop, dearest=_SHORT_WALK)

    async def _glance(self, body: Body) -> None:
        self._glanced_at = trio.current_time()
        turn, tilt = self._random.uniform(-70, 70), self._random.uniform(-10, 15)
        body.motor.turn(body.world.pose.yaw + turn, tilt, body.lease)


def _is_clear_of_others(world: World, drop: Entity) -> bool:
    """It is free to take, and so is all that would come with it."""
    around = pickup.drops_near(world, drop.position, _GRASP_BLOCKS)
    return all(whose_drop(world, each).is_free for each in around)


def nearest_player(world: World, radius: float) -> Entity | None:
    here = world.pose.position
    players = list(filter(world.entities.is_player, world.entities))
    nearest = min(players, key=lambda player: player.position.distance(here), default=None)
    return nearest if nearest and nearest.position.distance(here) <= radius else None


def _faces(pose: Pose, point: Vec3) -> bool:
    """So well that turning to it would change nothing."""
    yaw, pitch = pose.angles_to(point)
    return (f32(pose.yaw + wrap_degrees(yaw - pose.yaw)), f32(pitch)) == (pose.yaw, pose.pitch)


def followed(world: World, settings: Reflexes) -> Entity | None:
    players, name = world.entities.players, settings.follow
    if not name:
        return None
    return next(
        (e for e in world.entities if players.get(e.uuid, "").lower() == name.lower()), None
    )


def _habit(name: str, skill: Skill[object]) -> Reflex:
    return Reflex(name, Priority.IDLE, skill)


def meal(world: World, settings: Reflexes) -> Stack | None:
    """When hungry, or hurt and not fed enough to heal quickly: the most filling safe food."""
    vitals = world.vitals
    enough = use.FULL_FOOD if vitals.health <= 14 else HEALING_FOOD if vitals.health < 20 else 0
    if vitals.creative or vitals.food >= min(max(settings.auto_eat_at + 1, enough), use.FULL_FOOD):
        return None
    refused = _NEVER_EATEN | (world.slots.of_others.keys() - world.slots.totals().keys())
    foods = [
        stack
        for _, stack in world.slots.stacks()
        if stack.traits.is_food and not stack.is_precious and stack.name not in refused
        if stack.traits.eat_seconds <= _LONGEST_MEAL and not _is_usually(stack, _POISONOUS)
        if vitals.food <= _STARVING or not _is_usually(stack, _MAY_CAUSE_HUNGER)
    ]

    def merit(food: Stack) -> tuple[bool, float]:
        return not _is_usually(food, _MAY_CAUSE_HUNGER), food.traits.saturation

    return max(foods, key=merit, default=None)


def _is_usually(food: Stack, names: frozenset[str]) -> bool:
    """A component replaces the usual effects. With harmful ones, the stack counts as precious."""
    return food.name in names and food.components.consumable is None


async def eat(body: Body, food: Stack) -> None:
    """Then take up again what we held."""
    slots = body.world.slots
    held = slots.held
    await use.use_item(body.naming(singled=identity(food)), food.item, 0.0)
    if held is not None and (found := slots_of(body.world, held.item, identity(held))):
        await body.hold(found[0])


def better_armour(world: World, leave_alone: set[BodyPart]) -> Stack | None:
    """In the Nether, one piece of gold comes before the rest, and stays on."""

    def worth(stack: Stack | None) -> tuple[float, float]:
        return (stack.traits.armour, stack.traits.toughness) if stack else (0.0, 0.0)

    in_nether, gold = world.dimension_type == "the_nether", gold_worn(world)
    lacks_gold = in_nether and not gold
    stacks = [stack for _, stack in world.slots.stacks()]
    if lacks_gold:  # The smallest piece costs the least protection.
        stacks.sort(key=lambda stack: (not _is_gold(stack), stack.traits.armour))
    for stack in stacks:
        slot = PART_SLOTS.get(worn_on(stack))
        if worn_on(stack) in leave_alone or stack.name in world.slots.of_others:
            continue
        if slot is None or slot == OFF_HAND or "binding_curse" in stack.enchantments:
            continue
        worn = world.slots[slot]
        # An elytra, a pumpkin or an enchanted piece was put on for a reason.
        chosen = worn is not None and bool(not worn.traits.armour or worn.enchantments)
        is_stuck = worn is not None and "binding_curse" in worn.enchantments
        if lacks_gold and _is_gold(stack) and not (is_stuck or (worn and not worn.traits.armour)):
            return stack
        chosen |= in_nether and gold == [worn] and not _is_gold(stack)
        if stack.traits.armour and not chosen and worth(stack) > worth(worn):
            return stack
    return None


def _is_gold(stack: Stack) -> bool:
    return stack.name in GOLD_ARMOUR


async def wear(body: Body, piece: Stack) -> None:
    await body.naming(singled=identity(piece)).equip(piece.item)


async def _step_back(body: Body) -> None:
    here = body.world.pose.position
    middle = here.cell.centre._replace(y=here.y)
    spots = [middle.offset(dx, 0, dz) for dx in range(-2, 3) for dz in range(-2, 3)]
    goals = [Goal.near(spot, 0.0) for spot in spots if not touching(body.world, 1.0, spot)]
    await body.travel(goals or [Goal.away_from(here, 3.0)], max_cost=_SHORT_WALK)
