"""What we have seen of the world's ore, loot and spawners, and looking for more."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, NoReturn
from uuid import UUID

import numpy as np
import trio

from actors.game import Block, BlockPos
from actors.game.secrets import SECRET_ENTITIES, is_secret
from actors.runtime import off_loop
from actors.world.entities import Entity
from actors.world.glimpses import FARTHEST_SIGHT, Candidates, faces_of, glimpsed, in_sight
from actors.world.terrain import Terrain
from actors.world.veil import Veil

if TYPE_CHECKING:
    from actors.world.mirror import World

LOOK_SECONDS = 0.5
_STEP = 0.5
"""How far the eyes must move for a new look."""


class Seen:
    """In one dimension."""

    def __init__(self) -> None:
        self.chunks: dict[tuple[int, int], Mapping[BlockPos, str]] = {}
        """A chunk's entry is replaced and never written to, so a copy of this is a snapshot."""

    def at(self, cell: BlockPos) -> str | None:
        return self.chunks.get(cell.chunk, {}).get(cell)

    def add(self, blocks: Mapping[BlockPos, str]) -> Mapping[BlockPos, str]:
        """Returns those that are news."""
        new = {cell: name for cell, name in blocks.items() if self.at(cell) != name}
        by_chunk = defaultdict[tuple[int, int], dict[BlockPos, str]](dict)
        for cell, name in new.items():
            by_chunk[cell.chunk][cell] = name
        for chunk, cells in by_chunk.items():
            self.chunks[chunk] = {**self.chunks.get(chunk, {}), **cells}
        return new


class Vision:
    """Whatever chooses a target, or tells of a block, asks this and not the terrain."""

    def __init__(self, world: "World") -> None:
        self._world = world
        self.xray = False
        """With it, nothing is hidden and nothing is noted."""
        self._seen = defaultdict[str, Seen](Seen)
        self._save: Callable[[Mapping[BlockPos, str]], None] = lambda _: None
        self.noted = Counter[str]()
        """How many of each block have come into sight in this stay."""
        self._carts: set[UUID] = set()
        self._candidates = Candidates()
        self._looked: object = None

    @property
    def seen(self) -> Seen:
        return self.seen_in(self._world.dimension)

    def seen_in(self, dimension: str) -> Seen:
        return self._seen[dimension]

    def resume(
        self, by_dimension: defaultdict[str, Seen], save: Callable[[Mapping[BlockPos, str]], None]
    ) -> None:
        """Go on with the record of other stays, and pass what is new to `save`."""
        self._seen, self._save, self._looked = by_dimension, save, None

    def release(self) -> None:
        """Let go of the sections that the last look went through."""
        self._candidates = Candidates()

    async def run(self) -> NoReturn:
        while True:
            if self._world.arrival.settled:  # Or we could note it for the wrong world.
                await self._look()
            await trio.sleep(LOOK_SECONDS)

    async def look(self) -> Veil:
        """Note what is in sight, if we have moved or a block has changed."""
        await self._look()
        return self.veil

    async def _look(self) -> None:
        if (moment := self._moment) != self._looked and not self.xray:
            terrain, found = self._world.terrain, await off_loop(self._search())
            if terrain is self._world.terrain:
                self._add(found)
                self._looked = moment

    def over(self, low: BlockPos, high: BlockPos) -> Terrain:
        """`Veil.over` after a look, for those who cannot wait."""
        if (moment := self._moment) != self._looked and not self.xray:
            self._add(self._search()())
            self._looked = moment
        return self.veil.over(low, high)

    def column(self, cell: BlockPos) -> Terrain:
        """`over` all that is above and below `cell`."""
        terrain = self._world.terrain
        return self.over(*(cell._replace(y=terrain.min_y + y) for y in (0, terrain.height)))

    @property
    def veil(self) -> Veil:
        """As of the last look."""
        return Veil(self._world.terrain.frozen(), None if self.xray else dict(self.seen.chunks))

    def note(self, cells: Iterable[BlockPos]) -> None:
        """We have placed, opened or pointed at these."""
        self._add(_secrets_in(self._world.terrain, cells))

    def remember(self, cells: Iterable[BlockPos]) -> None:
        """We have seen these, and they mark a structure."""
        self._add({cell: self._world.terrain.block(cell).name for cell in cells})

    def hides(self, cell: BlockPos) -> bool:
        terrain, eye = self._world.terrain, self._world.pose.eye
        name = terrain.block(cell).name
        if self.xray or not is_secret(name) or self.seen.at(cell) == name:
            return False
        self.note(glimpsed(terrain, eye, faces_of(cell)))
        return self.seen.at(cell) != name

    def state(self, cell: BlockPos) -> int:
        terrain = self.veil.over(cell, cell) if self.hides(cell) else self._world.terrain
        return terrain.state(*cell)

    def block(self, cell: BlockPos) -> Block:
        """What is hidden reads as what surrounds it."""
        return self._world.game.blocks.of_state(self.state(cell))

    def shows(self, entity: Entity) -> bool:
        """False for a minecart with a chest or a spawner that we have not seen."""
        if self.xray or entity.type.name not in SECRET_ENTITIES or entity.uuid in self._carts:
            return True
        terrain, eye, top = self._world.terrain, self._world.pose.eye, entity.box.y1
        end = entity.position._replace(y=top)
        if eye.distance(end) <= FARTHEST_SIGHT and len(in_sight(terrain, eye, np.array([end]))):
            self._carts.add(entity.uuid)
        return entity.uuid in self._carts

    def _add(self, blocks: Mapping[BlockPos, str]) -> None:
        if new := self.seen.add(blocks):
            self.noted.update(new.values())
            self._save(new)

    @property
    def _moment(self) -> object:
        terrain = self._world.terrain
        return id(terrain), terrain.revision, [at // _STEP for at in self._world.pose.eye]

    def _search(self) -> Callable[[], Mapping[BlockPos, str]]:
        for kind in SECRET_ENTITIES:
            for entity in self._world.entities.of_kind(kind):
                self.shows(entity)
        terrain, eye = self._world.terrain.frozen(), self._world.pose.eye
        seen = dict(self.seen.chunks)

        def search() -> Mapping[BlockPos, str]:
            faces = self._candidates.around(terrain, eye, seen)
            return _secrets_in(terrain, glimpsed(terrain, eye, faces)) if len(faces) else {}

        return search


def _secrets_in(terrain: Terrain, cells: Iterable[BlockPos]) -> dict[BlockPos, str]:
    """With the other half of a double chest."""
    whole = sorted({half for cell in cells for half in terrain.halves(cell)})
    return {cell: name for cell in whole if is_secret(name := terrain.block(cell).name)}
