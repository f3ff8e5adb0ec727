"""One dimension: its blocks, everything in them, and the part of a tick that concerns them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from actors.game import BlockPos, Stack, Vec3
from actors.protocol import messages as m
from actors.sim.server.blocks import neighbours
from actors.sim.server.blocks.border import Border
from actors.sim.server.blocks.containers import Containers
from actors.sim.server.blocks.fluids import Fluids
from actors.sim.server.blocks.growth import Growth
from actors.sim.server.blocks.hives import Hives
from actors.sim.server.blocks.light import Light
from actors.sim.server.blocks.portals import Portals
from actors.sim.server.blocks.signs import Signs
from actors.sim.server.blocks.spawners import Spawners
from actors.sim.server.blocks.world import Cell, World, cells_between
from actors.sim.server.dimensions import END, OVERWORLD, dimension_named
from actors.sim.server.end.fight import Fight
from actors.sim.server.entities import items
from actors.sim.server.entities.items import ItemEntity
from actors.sim.server.entities.mobs.mob import Mob
from actors.sim.server.entities.mobs.packs import summon
from actors.sim.server.entities.mobs.spawning import Spawner
from actors.sim.server.entities.tracking import Entities
from actors.sim.server.player.player import Player
from actors.sim.server.terrain import HasStructures, Terrain

if TYPE_CHECKING:
    from actors.sim.server.server import Server

VOID_DEPTH = 64


class Level:
    """Its `rules` and its height are those of the dimension of the same name."""

    def __init__(self, server: Server, name: str, terrain: Terrain) -> None:
        self.rules, self.terrain = dimension_named(name), terrain
        self.server, self.name, self.is_overworld = server, name, name == OVERWORLD
        self.game, self.random, self.schedule = server.game, server.random, server.schedule
        self.min_y, self.max_y = self.rules.heights[0], self.rules.heights[-1]
        self.void_y = self.min_y - VOID_DEPTH
        self.players: list[Player] = []
        self.on_next_visit: list[Callable[[], None]] = []
        self.world = World(self.game, terrain, self.rules, self._block_changed)
        self._structures = terrain if isinstance(terrain, HasStructures) else None
        self.light = Light(self)
        self.entities = Entities(self)
        self.containers = Containers(self, terrain)
        self.signs = Signs(self)
        self.hives = Hives(self)
        self.portals = Portals(self)
        self.border = Border(self)
        self.fluids = Fluids(self)
        self.growth = Growth(self)
        self.spawner = Spawner(self, terrain)
        self.spawners = Spawners(self, terrain)
        self.fight = Fight(self) if name == END else None

    # Arranging and judging. These change exactly the cells named: nothing reacts until `update`.

    def set_block(self, pos: Cell, name: str, /, **properties: object) -> None:
        self.fill(pos, pos, name, **properties)

    def fill(self, a: Cell, b: Cell, name: str, /, **properties: object) -> None:
        spelled = {key: str(value).lower() for key, value in properties.items()}
        state = self.game.blocks.state(name, **spelled)
        for cell in cells_between(a, b):
            self.world.set(cell, state)

    def update(self, a: Cell, b: Cell | None = None) -> None:
        """Let a cell or a box, and what is beside it, react: flow, fall or break off."""
        for cell in cells_between(a, b or a):
            neighbours.changed(self, cell)

    def block_name(self, pos: Cell) -> str:
        return self.world.name(pos)

    def drop(self, stack: Stack, position: tuple[float, float, float]) -> ItemEntity:
        """An item that falls straight down, and can be picked up after ten ticks."""
        return items.spawn(self, stack, Vec3(*map(float, position)))

    def contents(self, pos: Cell) -> list[Stack | None]:
        """The slots of a chest (one half), a barrel or a furnace (input, fuel, output)."""
        return list(self.containers.slots(BlockPos(*pos)))

    def set_contents(self, pos: Cell, stacks: Iterable[Stack | None]) -> None:
        """From the first slot; the rest are emptied. Raises ValueError if it cannot hold them."""
        self.containers.put(BlockPos(*pos), list(stacks))

    def summon(self, name: str, position: tuple[float, float, float]) -> Mob:
        """It never despawns. Raises ValueError for an unknown kind, or a monster on peaceful."""
        return summon(self, name, Vec3(*map(float, position)))

    @property
    def items(self) -> list[ItemEntity]:
        return [each for each in self.entities.by_id.values() if isinstance(each, ItemEntity)]

    @property
    def mobs(self) -> list[Mob]:
        """The dead stay in it for 20 ticks."""
        return [each for each in self.entities.by_id.values() if isinstance(each, Mob)]

    # For the rules.

    def broadcast(self, message: m.Message) -> None:
        for player in self.players:
            player.send(message)

    def is_ticked(self, cell: BlockPos) -> bool:
        """Furnaces and crops stand still in a chunk that no player has."""
        return any(cell.chunk in player.view.sent for player in self.players)

    def is_inside(self, structure: str, cell: Cell) -> bool:
        """In a piece of a "fortress", "bastion_remnant" or "monument", generated or saved."""
        return self._structures is not None and self._structures.is_inside(structure, cell)

    def is_open_above(self, point: Vec3) -> bool:
        """To the sun and the rain, which only the overworld has."""
        x, y, z = point.cell
        return self.rules.has_sky and y > self.world.roof(x, z)

    def rains_on(self, point: Vec3) -> bool:
        return self.server.sky.is_raining and self.is_open_above(point)

    def tick(self, running: bool) -> None:
        """Changes are sent even while the game is frozen."""
        while self.players and self.on_next_visit:
            self.on_next_visit.pop()()
        if running:
            self.containers.tick()
            if self.fight:
                self.fight.tick()
            self.spawner.tick()
            self.spawners.tick()
        for chunk, changes in self.world.take_changes().items():
            for player in self.players:
                if chunk in player.view.sent:
                    player.send(m.BlockChanges(tuple(changes.items())))
        self.signs.announce()
        if running:
            self.entities.tick()
        self.entities.report_players()

    def _block_changed(self, cell: BlockPos, old: int) -> None:
        self.light.block_changed(cell, old)
        self.entities.wake_near(cell)
        for player in self.players:
            if player.connection.anticheat:
                player.connection.anticheat.block_changed(cell, old)
        name = self.world.name(cell)
        self.growth.block_changed(cell, name, self.game.blocks.of_state(old).name)
        if name != self.game.blocks.of_state(old).name:
            self.containers.block_replaced(cell, old)
            self.signs.block_replaced(cell, name)
            self.hives.block_replaced(cell, name)
            self.portals.block_replaced(cell, name)
            self.spawners.block_replaced(cell)
