"""When mobs come by themselves, and up to which caps."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

from actors.game import BlockPos, Face, Stack
from actors.sim.server.blocks.world import Cell
from actors.sim.server.entities.frames import ItemFrame
from actors.sim.server.entities.mobs import packs, spawn_rules
from actors.sim.server.entities.mobs.herds import Herds
from actors.sim.server.entities.mobs.packs import summon
from actors.sim.server.entities.mobs.routes import Routes
from actors.sim.server.terrain import FlatTerrain, SeededTerrain, Terrain
from actors.sim.server.terrain.base import Chunk, HasEntities
from actors.sim.server.terrain.end import EndTerrain

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

MONSTER_CAP, ANIMAL_CAP, SQUID_CAP, FISH_CAP = 70, 10, 5, 20
SQUID_HEIGHTS, SQUID_TRIES = (50, 61), 16
GLOW_HEIGHTS, GLOW_PACK = (-63, 30), (4, 6)
CHUNKS_FOR_THE_CAP, FARTHEST_CHUNK = 201, 8
"""Those within 128 blocks, which hold vanilla's 70. Fewer chunks get the same density."""
EVERY_TICKS, ANIMALS_EVERY_TICKS = 20, 400
"""Vanilla tries every chunk on every tick. Under its cap, either way fills up within seconds."""
SLEEPLESS_TICKS, PHANTOMS_EVERY_TICKS, PHANTOMS_FROM_DARKNESS = 72000, (1200, 2400), 5
_DWELLERS = ("piglin", "piglin_brute", "hoglin", "shulker")


def _ticked_around(player: Player) -> list[Chunk]:
    """A player is sent one more ring of chunks than things happen in."""
    x, z = player.position.cell.chunk
    reach = min(player.connection.view_distance, FARTHEST_CHUNK)
    return [each for each in player.view.sent if max(abs(each[0] - x), abs(each[1] - z)) <= reach]


class Spawner:
    def __init__(self, level: Level, terrain: Terrain) -> None:
        usual = not level.server.peaceful or isinstance(terrain, SeededTerrain | EndTerrain)
        asked = level.server.config.spawn_mobs
        self._enabled = usual if asked is None else asked
        self.routes: dict[int, Routes] = {tall: Routes(level.world, tall) for tall in (1, 2, 3)}
        self._level = level
        is_land = level.is_overworld and not isinstance(terrain, FlatTerrain)
        self.herds = Herds(level) if is_land and (asked or not level.server.peaceful) else None
        self._settled: set[Chunk] = set()
        self._phantoms_on = 0
        self._glow_dice = Random(f"{level.server.config.seed} glow squid")

    def tick(self) -> None:
        level = self._level
        if not self._enabled or level.server.tick % EVERY_TICKS:
            return
        players = [player for player in level.players if not player.spectator]
        chunks = list({chunk: None for player in players for chunk in _ticked_around(player)})
        for name, feet in self.herds.load(chunks) if self.herds else ():
            summon(level, name, feet, natural=True)
        # Those that live in a structure never despawn, and the game does not count them.
        monsters = sum(m.species.hostile and (m.natural or level.is_overworld) for m in level.mobs)
        area = min(len(chunks), CHUNKS_FOR_THE_CAP * len(players))
        if not level.server.peaceful:
            self._send_phantoms(players)
            room = MONSTER_CAP * area // CHUNKS_FOR_THE_CAP - monsters
            packs.fill(level, chunks, room, hostile=True)
        if not level.is_overworld:
            self._settle(chunks)
        elif level.server.tick % ANIMALS_EVERY_TICKS == 0:
            wild = [mob for mob in level.mobs if mob.natural and not mob.species.hostile]
            squid = sum(mob.name == "squid" for mob in wild)
            fish = sum(mob.name in spawn_rules.SCHOOLS for mob in wild)
            glowing = sum(mob.name == "glow_squid" for mob in wild)
            on_land = len(wild) - squid - fish - glowing
            packs.fill(level, chunks, ANIMAL_CAP - on_land, hostile=False)
            self._fill_aquifers(chunks, SQUID_CAP - glowing)
            self._fill_water(
                chunks, SQUID_CAP - squid, FISH_CAP * area // CHUNKS_FOR_THE_CAP - fish
            )
            level.hives.populate(chunks)
            self._settle(chunks)

    def _settle(self, chunks: list[Chunk]) -> None:
        """Once, each generated structure gets those who live in it."""
        level, terrain = self._level, self._level.terrain
        for chunk in [chunk for chunk in chunks if chunk not in self._settled]:
            self._settled.add(chunk)
            if isinstance(terrain, SeededTerrain):
                if cell := terrain.villager(chunk):
                    summon(level, "villager", BlockPos(*cell).centre.offset(0.0, -0.5, 0.0))
                for feet in () if level.server.peaceful else terrain.monuments.elders(chunk):
                    summon(level, "elder_guardian", feet)
            elif isinstance(terrain, HasEntities) and not level.is_overworld:
                for name, feet in terrain.entities(chunk):
                    if name in _DWELLERS and not level.server.peaceful:
                        summon(level, name, feet).ai.vary()
                    elif name == "item_frame" and isinstance(terrain, EndTerrain):
                        elytra = Stack(level.game.items.named("elytra"))
                        level.entities.add(ItemFrame(level, feet.cell, elytra))

    def _send_phantoms(self, players: list[Player]) -> None:
        """Paper's patch to PhantomSpawner, as if the local difficulty were at its highest."""
        level, random, age = self._level, self._level.random, self._level.server.age
        weary = [each for each in players if age - each.rested_on > SLEEPLESS_TICKS]
        if not (weary and level.rules.has_sky) or age < self._phantoms_on:
            return
        self._phantoms_on = age + random.randint(*PHANTOMS_EVERY_TICKS)
        for player in weary if level.server.sky.darkness >= PHANTOMS_FROM_DARKNESS else ():
            feet = player.position
            exposed = feet.y >= spawn_rules.SEA_LEVEL and level.is_open_above(player.eyes)
            if exposed and random.randrange(age - player.rested_on) >= SLEEPLESS_TICKS:
                x, y, z = (random.randint(*ends) for ends in ((-10, 10), (20, 34), (-10, 10)))
                for _ in range(random.randint(1, 3)):
                    summon(level, "phantom", feet.offset(x, y, z), natural=True)

    def _fill_water(self, chunks: list[Chunk], squid: int, fish: int) -> None:
        """With room for so many of each."""
        world, random = self._level.world, self._level.random
        for _ in range(SQUID_TRIES if chunks else 0):
            x, z = (16 * along + random.randrange(16) for along in random.choice(chunks))
            cell = BlockPos(x, random.randint(*SQUID_HEIGHTS), z)
            is_deep = all(world.name(cell.offset(0, y, 0)) == "water" for y in (-1, 0, 1))
            if not (is_deep and packs.is_in_range(self._level, cell.centre)):
                continue
            if squid > 0:
                squid -= summon(self._level, "squid", cell.centre, natural=True).alive
            if fish > 0 and (weights := spawn_rules.fish_of(world.biome(cell))):
                (name,) = random.choices(list(weights), list(weights.values()))
                for _ in range(random.randint(*spawn_rules.SCHOOLS[name])):
                    fish -= summon(self._level, name, cell.centre, natural=True).alive

    def _fill_aquifers(self, chunks: list[Chunk], room: int) -> None:
        """Glow squid need water with no light at all. The height is from memory."""
        level, dice = self._level, self._glow_dice
        for chunk in chunks if room > 0 else ():
            x, z = (16 * along + dice.randrange(16) for along in chunk)
            cell = BlockPos(x, dice.randint(*GLOW_HEIGHTS), z)
            is_wet = level.world.name(cell) == "water" and packs.is_in_range(level, cell.centre)
            if is_wet and not (level.light.block(cell) or level.light.sky(cell)):
                for _ in range(min(dice.randint(*GLOW_PACK), room)):
                    summon(level, "glow_squid", cell.centre.offset(0.0, -0.5, 0.0), natural=True)
                return

    def could_spawn_monster(self, pos: Cell) -> bool:
        """Whether one ever could, on some night and with no player near."""
        cell = BlockPos(*pos)
        world, light = self._level.world, self._level.light
        barren = world.name(cell.beside(Face.DOWN)) in spawn_rules.BARREN
        return packs.has_room(self._level, cell) and not barren and not light.block(cell)
