"""Where mobs come from: packs at random places in the loaded chunks, up to a cap.

Every species is the overworld's, so none spawns in another level.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import BlockPos, Face, Vec3
from actors.sim.server.blocks import traits as t
from actors.sim.server.blocks.collision import obstacles
from actors.sim.server.blocks.world import Cell
from actors.sim.server.entities.mobs import spawn_rules
from actors.sim.server.entities.mobs.herds import Herds
from actors.sim.server.entities.mobs.mob import VANISHES_BEYOND, Mob
from actors.sim.server.entities.mobs.routes import Routes
from actors.sim.server.entities.mobs.species import SPECIES, Species
from actors.sim.server.terrain import FlatTerrain, SeededTerrain, Terrain
from actors.sim.server.terrain.base import Chunk

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

MONSTER_CAP, ANIMAL_CAP, SQUID_CAP, FISH_CAP = 70, 10, 5, 20
SQUID_HEIGHTS, SQUID_TRIES = (50, 61), 16
CHUNKS_FOR_THE_CAP, FARTHEST_CHUNK = 201, 8
"""Those within 128 blocks, which hold vanilla's 70. Fewer chunks get the same density."""
SURFACE_TRIES = 0.2
"""Ours, not vanilla's: without them, caves hold most of the cap and many nights are quiet."""
NEAREST = 24.0
EVERY_TICKS, ANIMALS_EVERY_TICKS = 20, 400
"""Vanilla tries every chunk on every tick. Under its cap, either way fills up within seconds."""
GROUPS, PACK, SCATTER = 3, 4, 6
ANIMALS_NEED_LIGHT = 9
SLEEPLESS_TICKS, PHANTOMS_EVERY_TICKS, PHANTOMS_FROM_DARKNESS = 72000, (1200, 2400), 5
_BARREN = ("bedrock", "magma_block")
_UNFIT = t.SOLID | t.WATER | t.HARMFUL


def summon(level: Level, name: str, position: Vec3, *, natural: bool = False) -> Mob:
    """A natural one that turns out too large for the place is not `alive`."""
    if name not in SPECIES:
        raise ValueError(f"no mob {name!r} is simulated; there are {', '.join(SPECIES)}")
    if SPECIES[name].hostile and level.server.peaceful:
        raise ValueError(f"no {name} exists on peaceful difficulty")
    mob = Mob(level, SPECIES[name], position, natural)
    if natural:
        mob.ai.vary()
    if not (natural and obstacles(level.world, mob.box)):
        level.entities.add(mob)
    else:
        mob.vanish()
    return mob


def _ticked_around(player: Player) -> list[Chunk]:
    """A player is sent one more ring of chunks than things happen in."""
    x, z = player.position.cell.chunk
    reach = min(player.connection.view_distance, FARTHEST_CHUNK)
    return [each for each in player.view.sent if max(abs(each[0] - x), abs(each[1] - z)) <= reach]


class Spawner:
    def __init__(self, level: Level, terrain: Terrain) -> None:
        usual = not level.server.peaceful or isinstance(terrain, SeededTerrain)
        asked = level.server.config.spawn_mobs
        self._enabled = level.is_overworld and (usual if asked is None else asked)
        self.routes: dict[int, Routes] = {tall: Routes(level.world, tall) for tall in (1, 2, 3)}
        self._level = level
        self._terrain = terrain if isinstance(terrain, SeededTerrain) else None
        is_land = not isinstance(terrain, FlatTerrain)
        self.herds = Herds(level) if is_land and (asked or not level.server.peaceful) else None
        self._settled: set[Chunk] = set()
        self._phantoms_on = 0

    def tick(self) -> None:
        level = self._level
        if not self._enabled or level.server.tick % EVERY_TICKS:
            return
        players = [player for player in level.players if not player.spectator]
        chunks = list({chunk: None for player in players for chunk in _ticked_around(player)})
        for name, feet in self.herds.load(chunks) if self.herds else ():
            summon(level, name, feet, natural=True)
        monsters = sum(mob.species.hostile for mob in level.mobs)
        area = min(len(chunks), CHUNKS_FOR_THE_CAP * len(players))
        if not level.server.peaceful:
            self._send_phantoms(players)
            self._fill(chunks, MONSTER_CAP * area // CHUNKS_FOR_THE_CAP - monsters, hostile=True)
        if level.server.tick % ANIMALS_EVERY_TICKS == 0:
            wild = [mob for mob in level.mobs if mob.natural and not mob.species.hostile]
            squid = sum(mob.name == "squid" for mob in wild)
            fish = sum(mob.name in spawn_rules.SCHOOLS for mob in wild)
            self._fill(chunks, ANIMAL_CAP - (len(wild) - squid - fish), hostile=False)
            self._fill_water(
                chunks, SQUID_CAP - squid, FISH_CAP * area // CHUNKS_FOR_THE_CAP - fish
            )
            level.hives.populate(chunks)
            self._settle(chunks)

    def _settle(self, chunks: list[Chunk]) -> None:
        """A generated village gets its people once."""
        for chunk in chunks:
            if self._terrain and chunk not in self._settled:
                self._settled.add(chunk)
                if cell := self._terrain.villager(chunk):
                    summon(self._level, "villager", BlockPos(*cell).centre.offset(0.0, -0.5, 0.0))

    def _send_phantoms(self, players: list[Player]) -> None:
        """Paper's patch to PhantomSpawner, as if the local difficulty were at its highest."""
        level, random, age = self._level, self._level.random, self._level.server.age
        weary = [each for each in players if age - each.rested_on > SLEEPLESS_TICKS]
        if not weary or age < self._phantoms_on:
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
            if not (is_deep and self._is_in_range(cell.centre)):
                continue
            if squid > 0:
                squid -= summon(self._level, "squid", cell.centre, natural=True).alive
            if fish > 0 and (weights := spawn_rules.fish_of(world.biome(cell))):
                (name,) = random.choices(list(weights), list(weights.values()))
                for _ in range(random.randint(*spawn_rules.SCHOOLS[name])):
                    fish -= summon(self._level, name, cell.centre, natural=True).alive

    def _fill(self, chunks: list[Chunk], room: int, *, hostile: bool) -> None:
        world, random = self._level.world, self._level.random
        kinds = [each for each in SPECIES.values() if each.hostile == hostile]
        kinds = [each for each in kinds if hostile or not each.swims]
        for _ in chunks:
            if room <= 0:
                return
            x, z = (16 * along + random.randrange(16) for along in random.choice(chunks))
            surface = world.roof(x, z) + 1
            anywhere = hostile and random.random() >= SURFACE_TRIES
            start = BlockPos(x, random.randint(world.min_y, surface) if anywhere else surface, z)
            if not world.traits[world.get(start)] & t.OPAQUE:
                room -= self._spawn_pack(start, kinds)

    def _spawn_pack(self, start: BlockPos, kinds: list[Species]) -> int:
        random, spawned = self._level.random, 0
        drowned = spawn_rules.drowned_weight(self._level.world.biome(start))
        weights = [drowned if each.name == "drowned" else each.spawn_weight for each in kinds]
        for species in random.choices(kinds, weights, k=GROUPS):
            cell = start
            for _ in range(species.pack):
                x, z = (random.randrange(SCATTER) - random.randrange(SCATTER) for _ in "xz")
                cell = cell.offset(x, 0, z)
                feet = cell.centre.offset(0.0, -0.5, 0.0)
                fits = spawned < PACK and (species.swims or self._has_room(cell))
                if fits and self._is_in_range(feet) and self._suits(species, cell):
                    spawned += summon(self._level, species.name, feet, natural=True).alive
        return spawned

    def _is_in_range(self, feet: Vec3) -> bool:
        level, chunk = self._level, feet.cell.chunk
        players = level.players
        gap = min(feet.distance(player.position) for player in players)
        loaded = any(chunk in player.view.sent for player in players)
        from_spawn = feet.distance(level.server.spawn_point)
        return loaded and NEAREST < gap <= VANISHES_BEYOND and from_spawn > NEAREST

    def _has_room(self, cell: BlockPos) -> bool:
        world, (x, y, z) = self._level.world, cell
        if not (world.is_ready(cell.chunk) and world.traits[world.get((x, y - 1, z))] & t.OPAQUE):
            return False
        return not (world.traits[world.get(cell)] | world.traits[world.get((x, y + 1, z))]) & _UNFIT

    def _suits(self, species: Species, cell: BlockPos) -> bool:
        level = self._level
        if species.name == "slime":
            return spawn_rules.suits_slime(level, cell)
        if species.name == "drowned" and not spawn_rules.suits_drowned(level, cell):
            return False
        ground = level.world.name(cell.beside(Face.DOWN))
        if species.hostile:
            return spawn_rules.is_dark_enough(level, cell) and ground not in _BARREN
        return ground in species.spawns_on and level.light.at(cell) >= ANIMALS_NEED_LIGHT

    def could_spawn_monster(self, pos: Cell) -> bool:
        """Whether one ever could, on some night and with no player near."""
        cell = BlockPos(*pos)
        world, light = self._level.world, self._level.light
        barren = world.name(cell.beside(Face.DOWN)) in _BARREN
        return self._has_room(cell) and not barren and not light.block(cell)
