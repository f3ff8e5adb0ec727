"""Another player's homestead, built of what the land gives, and the judge of harm to it."""

import random

from actors import BlockPos, Stack
from actors.sim.scenarios.invariants import require
from actors.sim.server import Server
from actors.sim.server.blocks.world import cells_between
from actors.sim.server.player.inventory import totals

SIDE = 24
_WALLS = ("oak_log", "dirt", "sandstone", "stone", "terracotta", "snow_block", "birch_log")
_PENS = ("oak_fence", "cobblestone_wall", "dirt")
_GROUND_AROUND = ("grass_block", "dirt")
_STORED = {"diamond": 9, "iron_ingot": 20, "oak_planks": 40, "bread": 12, "cobblestone": 64}
_LYING = {"iron_chestplate": 1, "oak_log": 7, "raw_iron": 3}


class Homestead:
    """A cabin, a hedge, a field and a pen on a level plot whose north-west corner is `corner`."""

    def __init__(self, server: Server, corner: BlockPos, rng: random.Random) -> None:
        self._server, self._corner = server, corner
        self._built: dict[BlockPos, str] = {}
        self._level()
        self._cabin(rng.choice(_WALLS))
        self._fill((1, 0, 10), (10, 1, 10), "oak_leaves", persistent=True)
        self._field()
        self._pen(rng.choice(_PENS))
        self._chest, self._furnace = self.at(3, 0, 3), self.at(7, 0, 3)
        server.set_contents(self._chest, self._stacks(_STORED))
        server.set_contents(self._furnace, self._stacks({"raw_iron": 40, "coal": 16}))
        herd = enumerate(("cow", "cow", "sheep", "pig", "chicken"))
        self._animals = [server.summon(kind, self.at(16 + n, 0, 17).centre) for n, kind in herd]
        self._health = [animal.health for animal in self._animals]
        lying = enumerate(self._stacks(_LYING))
        self._drops = [server.drop(stack, self.at(4 + n, 0, 5).centre) for n, stack in lying]

    def at(self, x: int, y: int, z: int) -> BlockPos:
        """With y=0 for the feet."""
        return self._corner.offset(x, y, z)

    def check_untouched(self) -> None:
        """Within five minutes of its making: after that the drops go by themselves."""
        server = self._server
        for cell, name in self._built.items():
            now = server.block_name(cell)
            alike = name in _GROUND_AROUND and now in _GROUND_AROUND
            require(now == name or alike, f"the homestead's {name} at {cell} is now {now}")
        for change in server.block_log:
            was, now = (server.game.blocks.of_state(state).name for state in change[3:])
            require(was == now or change.pos not in self._built, f"we changed its {was}: {change}")
        chest, furnace = (totals(server.contents(cell)) for cell in (self._chest, self._furnace))
        require(chest == _STORED, f"its chest now holds {dict(chest)}")
        iron = furnace.pop("raw_iron", 0) + furnace.pop("iron_ingot", 0)
        require(iron == 40 and 12 <= furnace.pop("coal", 0) <= 16, "its furnace was robbed")
        require(not furnace, f"its furnace was given {dict(furnace)}")
        for animal, health in zip(self._animals, self._health, strict=True):
            require(animal.health >= health, f"its {animal.name} was hurt")
        for drop in self._drops:
            require(drop in server.items, f"its {drop.stack.name} was picked up")

    def _level(self) -> None:
        server = self._server
        server.fill(self.at(0, 0, 0), self.at(SIDE - 1, 24, SIDE - 1), "air")
        server.fill(self.at(0, -6, 0), self.at(SIDE - 1, -2, SIDE - 1), "dirt")
        server.fill(self.at(0, -1, 0), self.at(SIDE - 1, -1, SIDE - 1), "grass_block")

    def _cabin(self, material: str) -> None:
        self._fill((2, -1, 2), (8, 3, 8), material)
        self._fill((3, 0, 3), (7, 2, 7), "air")
        for y, half in enumerate(("lower", "upper")):
            self._fill((8, y, 5), (8, y, 5), "oak_door", half=half, facing="west")
        for x, name in ((3, "chest"), (5, "crafting_table"), (7, "furnace")):
            self._fill((x, 0, 3), (x, 0, 3), name)
        for x, part in ((3, "head"), (4, "foot")):
            self._fill((x, 0, 7), (x, 0, 7), "red_bed", part=part, facing="west")
        self._fill((7, 0, 7), (7, 0, 7), "torch")

    def _field(self) -> None:
        self._fill((14, -1, 2), (20, -1, 8), "farmland", moisture=7)
        self._fill((14, 0, 2), (20, 0, 8), "wheat", age=7)
        self._fill((14, -1, 5), (20, -1, 5), "water")
        self._fill((14, 0, 5), (20, 0, 5), "air")

    def _pen(self, material: str) -> None:
        self._fill((14, 0, 14), (22, int(material == "dirt"), 20), material)
        self._fill((15, 0, 15), (21, 1, 19), "air")
        self._fill((14, 0, 17), (14, 0, 17), "oak_fence_gate", facing="east")

    def _fill(
        self, low: tuple[int, int, int], high: tuple[int, int, int], name: str, **state: object
    ) -> None:
        self._server.fill(self.at(*low), self.at(*high), name, **state)
        self._built |= dict.fromkeys(cells_between(self.at(*low), self.at(*high)), name)

    def _stacks(self, counts: dict[str, int]) -> list[Stack]:
        return [Stack(self._server.game.items.named(name), n) for name, n in counts.items()]
