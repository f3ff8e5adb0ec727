"""What animals do. The figures are those of Pumpkin's goals and passive mobs, unless noted."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Self

from actors.game import Face, Stack, Vec3
from actors.game.dyes import COLOURS
from actors.protocol import messages as m
from actors.sim.server.actions import holding
from actors.sim.server.blocks import traits as t
from actors.sim.server.entities import items, orbs
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.mobs.ai import Entries, Wanderer
from actors.sim.server.player import equipment
from actors.sim.server.player.inventory import OFF_HAND

if TYPE_CHECKING:
    from actors.sim.server.entities.mobs.mob import Mob
    from actors.sim.server.player.player import Player

IN_LOVE, GRAZES = 18, 10  # entity statuses


class Animal(Wanderer):
    PANIC_TICKS = 40
    _calm_on = 0

    @property
    def panics(self) -> bool:
        return self.mob.server.tick < self._calm_on

    def provoke(self, attacker: Living | None) -> None:
        self._calm_on, self.mob.navigation.route = self.mob.server.tick + self.PANIC_TICKS, []

    def tick(self) -> bool:
        mob = self.mob
        if self.panics and not mob.navigation.route and mob.server.tick % 2 == 0:
            self._roam(5, 4, mob.species.panic_pace)
        return self.panics


class Livestock(Animal):
    """Follows its food, and breeds. Its clocks stand still in a chunk that no player has."""

    FOOD: tuple[str, ...] = ("wheat",)
    TEMPTED_PACE = 1.0
    TEMPTED_WITHIN, STOPS_AT, BORED_TICKS = 10.0, 2.5, 100
    LOVE_TICKS, COURTS_TICKS, MATE_WITHIN, MATES_AT = 600, 60, 8.0, 3.0
    RESTS_TICKS, GROWS_TICKS = 6000, 24000
    ROUTE_CELLS = 256

    age = 0
    """Below zero it is young, and above it rests from breeding."""
    love = 0
    _courted = _bored = 0
    _tempter: Player | None = None

    def think(self, ticks: int, may_stroll: bool) -> None:
        mob = self.mob
        if not (may_stroll or mob.level.is_ticked(mob.position.cell)):
            return
        self.live(ticks)
        if not (self.panics or self._court(ticks) or self._follow_food()):
            super().think(ticks, may_stroll)

    def live(self, ticks: int) -> None:
        self.love, self._bored = max(self.love - ticks, 0), max(self._bored - ticks, 0)
        if self.age:
            self.set_age(min(self.age + ticks, 0) if self.age < 0 else max(self.age - ticks, 0))

    def set_age(self, age: int) -> None:
        self.age = age
        if self.mob.baby != (age < 0):
            self.mob.baby = age < 0
            self.mob.wake()

    def tick(self) -> bool:
        mob, tempter = self.mob, self._tempter
        if tempter and not self.panics and mob.position.distance(tempter.position) < self.STOPS_AT:
            mob.navigation.route = []
        return super().tick()

    def provoke(self, attacker: Living | None) -> None:
        self.love = 0
        super().provoke(attacker)

    def interact(self, player: Player, slot: int) -> None:
        stack = player.slots[slot]
        if stack is None or stack.name not in self.FOOD or self.age > 0 or self.love:
            return
        if self.age:
            self.set_age(self.age + -self.age // 200 * 20)  # A tenth, in whole seconds.
        else:
            self.love = self.LOVE_TICKS
            self.mob.tell_watchers(m.EntityStatus(self.mob.id, IN_LOVE))
        self._use_up(player, slot, stack)

    def metadata(self) -> Entries:
        return {"baby": ("boolean", self.mob.baby)}

    def inherit(self, mother: Self, father: Self) -> None:
        self.set_age(-self.GROWS_TICKS)

    def _use_up(self, player: Player, slot: int, stack: Stack) -> None:
        self.mob.natural = False
        if not player.creative:
            holding.use_up(player, slot, stack, None)

    def _drop(self, name: str, rise: float = 0.0) -> None:
        mob, roll = self.mob, self.mob.server.random.uniform
        toss = Vec3(roll(-0.1, 0.1), 0.2, roll(-0.1, 0.1))
        stack = Stack(mob.level.game.items.named(name))
        items.spawn(mob.level, stack, mob.position.offset(0.0, rise, 0.0), toss)

    def _court(self, ticks: int) -> bool:
        mob, far = self.mob, self.MATE_WITHIN
        near = mob.level.entities.touching(mob.box.grown(far, far, far)) if self.love else ()
        minds = (each.ai for each in near if isinstance(each, type(mob)) and each.alive)
        mates = [ai for ai in minds if isinstance(ai, type(self)) and ai is not self and ai.love]
        if not mates:
            self._courted = 0
            return False
        mate = min(mates, key=lambda ai: ai.mob.position.distance(mob.position))
        self._courted, self._tempter = self._courted + ticks, None
        if mob.position.distance(mate.mob.position) >= self.MATES_AT:
            mob.navigation.go_to(mate.mob.position, 1.0, self.ROUTE_CELLS)
        elif self._courted >= self.COURTS_TICKS:
            for parent in (self, mate):
                parent.love, parent.age = 0, self.RESTS_TICKS
            young = type(mob)(mob.level, mob.species, mob.position, natural=False)
            assert isinstance(young.ai, type(self))
            young.ai.inherit(self, mate)
            mob.level.entities.add(young)
            orbs.award(mob.level, mob.position, 1, 7)
            mob.tell_watchers(m.EntityStatus(mob.id, IN_LOVE))
        return True

    def _follow_food(self) -> bool:
        mob, before = self.mob, self._tempter
        players = () if self._bored else filter(self._is_tempting, mob.level.players)
        tempter = min(players, key=lambda p: p.position.distance(mob.position), default=None)
        self._tempter = tempter
        if tempter is None:
            if before:
                self._bored, mob.navigation.route = self.BORED_TICKS, []
            return False
        mob.natural = False
        if mob.position.distance(tempter.position) >= self.STOPS_AT:
            mob.navigation.go_to(tempter.position, self.TEMPTED_PACE, self.ROUTE_CELLS)
        return True

    def _is_tempting(self, player: Player) -> bool:
        offers = any(s and s.name in self.FOOD for s in (player.held, player.slots[OFF_HAND]))
        near = offers and player.position.distance(self.mob.position) <= self.TEMPTED_WITHIN
        return near and player.alive and not player.spectator


class Cow(Livestock):
    TEMPTED_PACE = 1.25

    def interact(self, player: Player, slot: int) -> None:
        stack = player.slots[slot]
        if stack is None or stack.name != "bucket" or self.mob.baby:
            super().interact(player, slot)
        elif not player.creative:
            holding.use_up(player, slot, stack, "milk_bucket")
        elif not player.count("milk_bucket"):
            player.give("milk_bucket")


class Pig(Livestock):
    FOOD, TEMPTED_PACE = ("carrot", "potato", "beetroot"), 1.2


class Rabbit(Livestock):
    FOOD = ("carrot", "golden_carrot", "dandelion")


class Chicken(Livestock):
    FOOD = (
        *("wheat_seeds", "melon_seeds", "pumpkin_seeds", "beetroot_seeds"),
        *("torchflower_seeds", "pitcher_pod"),
    )
    LAYS_EVERY = (6000, 12000)

    def __init__(self, mob: Mob) -> None:
        super().__init__(mob)
        self.lays_in = mob.server.random.randrange(*self.LAYS_EVERY)

    def live(self, ticks: int) -> None:
        super().live(ticks)
        self.lays_in -= 0 if self.mob.baby else ticks
        if self.lays_in <= 0:
            self.lays_in = self.mob.server.random.randrange(*self.LAYS_EVERY)
            self._drop("egg")


class Sheep(Livestock):
    TEMPTED_PACE = 1.1
    WILD_COLOURS: Mapping[str, float] = MappingProxyType(
        {"white": 81.836, "black": 5, "gray": 5, "light_gray": 5, "brown": 3, "pink": 0.164}
    )
    """In percent, as published mods that copy the sheep have them."""
    GRAZES_ONE_IN, LAMB_GRAZES_ONE_IN, GRAZING_GROWS_TICKS = 1000, 50, 1200
    _SHEARED = 0x10

    colour, sheared = "white", False

    def __init__(self, mob: Mob) -> None:
        super().__init__(mob)
        if mob.natural:
            odds = self.WILD_COLOURS
            (self.colour,) = mob.server.random.choices(list(odds), list(odds.values()))

    def inherit(self, mother: Self, father: Self) -> None:
        super().inherit(mother, father)
        self.colour = self.mob.server.random.choice((mother.colour, father.colour))

    def live(self, ticks: int) -> None:
        """One that has nothing to gain does not graze here, so that wild land stays as it is."""
        super().live(ticks)
        mob = self.mob
        one_in = self.LAMB_GRAZES_ONE_IN if mob.baby else self.GRAZES_ONE_IN
        if (self.sheared or mob.baby) and mob.chance(ticks / one_in) and self._graze():
            self.sheared = False
            self.set_age(min(self.age + self.GRAZING_GROWS_TICKS, 0) if mob.baby else self.age)
            mob.tell_watchers(m.EntityStatus(mob.id, GRAZES))
            mob.wake()

    def interact(self, player: Player, slot: int) -> None:
        stack = player.slots[slot]
        if stack is None or self.sheared or not stack.name.endswith(("shears", "_dye")):
            super().interact(player, slot)
        elif stack.name != "shears":
            if (colour := stack.name.removesuffix("_dye")) != self.colour:
                self.colour = colour
                self._use_up(player, slot, stack)
        elif not self.mob.baby:
            self.sheared = True
            for _ in range(self.mob.server.random.randint(1, 3)):  # Its loot table for shearing.
                self._drop(f"{self.colour}_wool", 1.0)
            equipment.wear(player, slot, 1)

    def metadata(self) -> Entries:
        wool = COLOURS.index(self.colour) | self._SHEARED * self.sheared
        return super().metadata() | {"wool": ("byte", wool)}

    def _graze(self) -> bool:
        world, cell = self.mob.level.world, self.mob.position.cell
        if world.name(cell) in ("grass", "short_grass"):
            world.set(cell, world.air)
        elif world.name(ground := cell.beside(Face.DOWN)) == "grass_block":
            world.set(ground, world.blocks.state("dirt"))
        else:
            return False
        return True


class Squid(Wanderer):
    def think(self, ticks: int, may_stroll: bool) -> None:
        if may_stroll and self.mob.chance(ticks / self.STROLLS_ONE_IN):
            self._drift(self.mob.species.stroll_pace)

    def provoke(self, attacker: Living | None) -> None:
        self._drift(self.mob.species.panic_pace)

    def _drift(self, pace: float) -> None:
        mob, world, roll = self.mob, self.mob.level.world, self.mob.server.random.uniform
        point = mob.position.offset(roll(-4, 4), roll(-1, 1), roll(-4, 4))
        if world.traits[world.get(point.offset(0.0, mob.type.height, 0.0).cell)] & t.WATER:
            mob.navigation.glide_to(point, pace)
