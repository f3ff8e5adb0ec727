"""A field, and what the world shows of it."""

from itertools import product

import attrs

from actors.farming.plants import Form, Plant, plants_of
from actors.game import BlockPos, Face
from actors.runtime import BodyError, Reason
from actors.world import Terrain, World
from actors.world.limits import Area

_PATIENCE = 4
"""In average times from seed to harvest."""


@attrs.define
class Field:
    """It is part of a job's saved state."""

    crop: str
    """The plant's block."""
    plots: list[BlockPos]
    """Where the seeds go, in the order to sow them."""
    soil: list[BlockPos] = attrs.Factory(list)
    """The ground that is to be level. Bare farmland beside a crop speeds it up."""
    water: list[BlockPos] = attrs.Factory(list)
    """To dig out. The bucket is poured into the first."""
    named: bool = False
    """It was pointed out or shared, so it may lie in somebody's yard."""
    failed: list[BlockPos] = attrs.Factory(list)
    last_sown: int = 0
    """How many plants stood when we left."""
    looks: int = 0
    """A sum of its blocks' states, to tell whether anything grows."""
    unchanged: float = 0.0

    @property
    def area(self) -> Area:
        return Area.around([*self.plots, *self.soil])

    def plant(self, world: World) -> Plant:
        return plants_of(world.game)[self.crop]

    def sown(self, world: World) -> list[BlockPos]:
        names = self.crop, f"attached_{self.crop}", f"{self.crop}_sapling"
        return [cell for cell in self.plots if world.terrain.block(cell).name in names]

    def bare(self, world: World) -> list[BlockPos]:
        done = {*self.sown(world), *self.failed}
        return [cell for cell in self.plots if cell not in done]

    def ripe(self, world: World) -> list[BlockPos]:
        """The cells to take a harvest from."""
        plant, terrain = self.plant(world), world.terrain
        cells = (_harvest_of(terrain, plant, cell) for cell in self.sown(world))
        return [cell for cell in dict.fromkeys(cells) if cell and cell not in self.failed]

    def lacks_water(self, world: World) -> bool:
        return bool(self.water) and world.terrain.block(self.water[0]).name != "water"

    def note_wait(self, world: World, seconds: float) -> None:
        """Raises `BodyError` once we have waited far too long with nothing growing."""
        looks = sum(world.terrain.state(*cell) for cell in self.plots) + len(self.ripe(world))
        self.unchanged = self.unchanged + seconds if looks == self.looks else 0.0
        self.looks = looks
        if (waited := self.unchanged) > _PATIENCE * self.plant(world).seconds:
            self.unchanged = 0.0
            raise BodyError(
                f"the {self.crop} at {self.plots[0]} has not grown in {waited / 60:.0f} minutes",
                reason=Reason.UNOBTAINABLE,
                hint="it may lack light or room, or the server may have stopped growth",
            )


def is_mature(terrain: Terrain, cell: BlockPos) -> bool:
    ages = terrain.block(cell).properties.get("age")
    return not ages or terrain.blocks.properties(terrain.state(*cell))["age"] == ages[-1]


def has_room(terrain: Terrain, plant: Plant, cell: BlockPos) -> bool:
    """Trees and huge mushrooms push leaves aside."""
    radius, height = plant.room
    across = range(-radius, radius + plant.side)
    for y, x, z in product(range(plant.grows_wild, height), across, across):
        block = terrain.block(cell.offset(x, y, z))
        gives_way = block.replaceable or (plant.grows_wild and block.name.endswith("_leaves"))
        if block.liquid or not gives_way:
            return False
    return True


def _harvest_of(terrain: Terrain, plant: Plant, cell: BlockPos) -> BlockPos | None:
    match plant.form:
        case Form.CROP | Form.BUSH if is_mature(terrain, cell):
            return cell
        case Form.STALK if terrain.block(cell.beside(Face.UP)).name == plant.block:
            return cell.beside(Face.UP)
        case Form.STEM if facing := terrain.blocks.properties(terrain.state(*cell)).get("facing"):
            fruit = cell.beside(Face[facing.upper()])
            return fruit if f"{terrain.block(fruit).name}_stem" == plant.block else None
    return None
