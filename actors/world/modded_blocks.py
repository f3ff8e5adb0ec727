"""Telling which of a mod's blocks a state is, which no loader says.

States are counted off block by block in the order of the registry, but we do not know how many
each block has. So one that is known, by placing or digging it, bounds all the others, and a state
is named only when a single block is left that it can belong to.
"""

import bisect
import hashlib
import itertools
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

import numpy as np

from actors.game import Block, BlockPos, GameData, per_game
from actors.game.drops import Yield
from actors.protocol import messages as m
from actors.protocol.chunks import Modded

if TYPE_CHECKING:
    from actors.world.mirror import World

MOST_LEARNT = 4096
_DROP_SECONDS = 0.25

Chunk = tuple[int, int]


class _Order:
    def __init__(self, game: GameData) -> None:
        blocks = game.blocks
        self.first = len(blocks.from_wire) - 1
        self.blocks = blocks.uncounted
        self.place = {block.name: n for n, block in enumerate(self.blocks) if block}
        fewest = (game.mods.fewest_states.get(b.name, 1) if b else 1 for b in self.blocks)
        self.starts = list(itertools.accumulate(fewest, initial=0))
        """Counted from `first`, if every block had its fewest states."""
        listed = " ".join([game.version.name, *game.numbering["block"]])
        self.digest = hashlib.sha256(listed.encode()).hexdigest()[:16]

    def bounds(self, known: Iterable[tuple[int, int]]) -> tuple[list[int], list[int]]:
        """For each block, the earliest and the latest number at which its states may start."""
        starts = np.array(self.starts) + self.first
        least, most = np.zeros_like(starts), np.full_like(starts, 2**40)
        for number, place in known:  # How many more states than the fewest come before it.
            most[place] = min(most[place], number - starts[place])
            least[place + 1] = max(least[place + 1], number + 1 - starts[place + 1])
        least, most = np.maximum.accumulate(least), np.minimum.accumulate(most[::-1])[::-1]
        return (starts + least).tolist(), (starts + most).tolist()


_order_of = per_game(_Order)


class ModdedBlocks:
    """`TerrainLoader` tells it the server's numbers, and it puts the names into the terrain."""

    def __init__(self, world: "World") -> None:
        self._world = world
        self._known: list[tuple[int, int]] = []
        """A state's number and its block's place in the order."""
        self._bounds: tuple[str, list[int], list[int]] | None = None
        self._sections: dict[Chunk, dict[int, Modded]] = {}
        self._drops: dict[str, Yield] = {}
        self._save: Callable[[str, Mapping[int, str]], None] = lambda digest, names: None

    def resume(
        self,
        by_digest: Mapping[str, Mapping[int, str]],
        save: Callable[[str, Mapping[int, str]], None],
    ) -> None:
        """Take what was learnt in this world, if it then had the same blocks."""
        order, self._save = _order_of(self._world.game), save
        learnt = by_digest.get(order.digest, {}).items()
        self._take([(number, order.place[name]) for number, name in learnt if name in order.place])

    def yields(self, block: Block) -> tuple[Yield, ...]:
        """What it drops: by the game's data, else as we have seen, else itself unless an ore."""
        game = self._world.game
        if (listed := game.drops.of_block(block.name)) or not block.modded:
            return listed
        if block.name in self._drops:
            return (self._drops[block.name],)
        is_own = block.name in game.items and not block.name.endswith("_ore")
        return (_yield(block.name, block.name),) if is_own else ()

    def number_at(self, cell: BlockPos) -> int | None:
        """The state that the server sent, if it is a mod's."""
        section, index = self._locate(cell)
        cells, numbers = self._sections.get(cell.chunk, {}).get(section, _NONE)
        return int(numbers[found[0]]) if len(found := np.flatnonzero(cells == index)) else None

    def forget(self, chunk: Chunk | None = None) -> None:
        if chunk is None:
            self._sections.clear()
        else:
            self._sections.pop(chunk, None)

    def take_chunk(self, chunk: Chunk, sections: Mapping[int, Modded]) -> None:
        self.forget(chunk)
        if sections and self._world.game.blocks.uncounted:
            self._sections[chunk] = dict(sections)
            self._name(chunk)

    def take_changes(
        self, states: Mapping[BlockPos, int], numbers: Mapping[BlockPos, int]
    ) -> dict[BlockPos, int]:
        """`states`, with names for those of the server's `numbers` that can be known."""
        world, named = self._world, dict(states)
        if not world.game.blocks.uncounted:
            return named
        for cell in filter(world.terrain.is_loaded, states):
            if cell in numbers and cell in world.predicted:
                self._note_placed(numbers[cell], world.game.blocks.of_state(world.predicted[cell]))
            self._put(cell, numbers.get(cell))
        return named | {cell: self._state(number) for cell, number in numbers.items()}

    @asynccontextmanager
    async def watching_dig(self, cell: BlockPos) -> AsyncIterator[list[Block]]:
        """Learn from digging `cell`. The list then holds the block, if that has become known.

        The server's statistics say which block we mined. Failing those, its drop may.
        """
        world, number, found = self._world, self.number_at(cell), list[Block]()
        if number is None:
            yield found
            return
        mined, spawned = set[int](), list[int]()

        def hear(message: m.Message) -> None:
            if isinstance(message, m.Statistics):
                mined.update(message.mined)
            elif isinstance(message, m.SpawnEntity) and message.position.cell == cell:
                spawned.append(message.id)

        def drops() -> list[str]:
            entities = filter(None, map(world.entities.get, spawned))
            return [entity.stack.name for entity in entities if entity.stack]

        await world.round_trip()  # A server reports only the figures that have changed since.
        with world.listening(hear):
            yield found
            await world.round_trip()
            await world.until(drops, _DROP_SECONDS)
        order, names = _order_of(world.game), world.game.numbered("block")
        told = [name for each in mined if (name := names.get(each)) in order.place]
        if len(suspects := told or self._dropping(number, drops())) == 1:
            self.learn(number, suspects[0])
        block = world.game.blocks.of_state(self._state(number))
        if block.name in order.place:
            found.append(block)
            if len(set(drops())) == 1:
                self._drops[block.name] = _yield(block.name, drops()[0])

    def learn(self, number: int, name: str) -> None:
        """Whatever contradicts it is dropped, as the server's mods may have been updated."""
        order = _order_of(self._world.game)
        place = order.place[name]
        if self._places(number) == range(place, place + 1) or len(self._known) >= MOST_LEARNT:
            return
        if order.starts[place] > number - order.first:
            return

        def agrees(other: tuple[int, int]) -> bool:
            (low, early), (high, late) = sorted([other, (number, place)])
            return early == late or (
                early < late and order.starts[late] - order.starts[early + 1] < high - low
            )

        self._take([*filter(agrees, self._known), (number, place)])
        names = {n: block.name for n, at in self._known if (block := order.blocks[at])}
        self._save(order.digest, names)

    def _note_placed(self, number: int, block: Block) -> None:
        """Not a torch or a sign, whose item also places another block on walls."""
        places = _order_of(self._world.game).place
        twins = (name for name in places if "wall_" in name)
        if block.name in places and all(t.replace("wall_", "") != block.name for t in twins):
            self.learn(number, block.name)

    def _dropping(self, number: int, items: list[str]) -> list[str]:
        blocks = (_order_of(self._world.game).blocks[place] for place in self._places(number))
        return [b.name for b in blocks if b and any(y.item in items for y in self.yields(b))]

    def _places(self, number: int) -> range:
        """Of the blocks that this state may belong to."""
        order = _order_of(self._world.game)
        if self._bounds is None or self._bounds[0] != order.digest:
            self._bounds = order.digest, *order.bounds(self._known)
        _, earliest, latest = self._bounds
        low, high = bisect.bisect_right(latest, number) - 1, bisect.bisect_right(earliest, number)
        return range(max(low, 0), min(high, len(order.blocks)))

    def _state(self, number: int) -> int:
        blocks, places = self._world.game.blocks, self._places(number)
        block = blocks.uncounted[places[0]] if len(places) == 1 else None
        return block.default_state if block else blocks.unknown_state

    def _take(self, known: list[tuple[int, int]]) -> None:
        if known != self._known:
            self._known, self._bounds = known, None
            for chunk in self._sections:
                self._name(chunk)

    def _name(self, chunk: Chunk) -> None:
        for section, (cells, numbers) in self._sections[chunk].items():
            distinct, which = np.unique(numbers, return_inverse=True)
            states = np.array(list(map(self._state, distinct.tolist())), np.uint16)
            self._world.terrain.restate(chunk, section, cells, states[which])

    def _locate(self, cell: BlockPos) -> tuple[int, int]:
        height = cell.y - self._world.terrain.min_y
        return height >> 4, (cell.y & 15) << 8 | (cell.z & 15) << 4 | cell.x & 15

    def _put(self, cell: BlockPos, number: int | None) -> None:
        section, index = self._locate(cell)
        sections = self._sections.setdefault(cell.chunk, {})
        if 0 <= section < self._world.terrain.section_count and (number or section in sections):
            cells, numbers = sections.get(section, _NONE)
            cells, numbers = cells[cells != index], numbers[cells != index]
            if number is not None:
                cells = np.append(cells, np.uint16(index))
                numbers = np.append(numbers, np.uint32(number & 0xFFFFFFFF))
            sections[section] = cells, numbers


_NONE: Modded = np.empty(0, np.uint16), np.empty(0, np.uint32)


def _yield(block: str, item: str) -> Yield:
    return Yield(block, item, 1.0, False, None, {})
