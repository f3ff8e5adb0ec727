"""Counting what we put into containers and take out of them, whichever skill does the clicking."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import attrs

from actors.game import BlockPos
from actors.game.short_names import stack_of
from actors.world.claims import Stored
from actors.world.slots import Window, totals_of

if TYPE_CHECKING:
    from actors.world.mirror import World

_FURNACES = ("furnace", "blast_furnace", "smoker")
_INPUT = 0


@attrs.frozen
class _Visit:
    """One opening of a container, and how things stood when it was first shown."""

    window: Window
    cell: BlockPos
    block: str
    found: Counter[str]
    """With what the input of a furnace will become."""
    carried: Counter[str]
    ours: Counter[str]


class Stowing:
    def __init__(self, world: World) -> None:
        self._world = world
        self._visit: _Visit | None = None
        self._expected = Counter[str]()

    @contextmanager
    def loading(self, window: Window, items: Counter[str], raw: str) -> Iterator[None]:
        """Count `items` as ours in a furnace before the server answers, which it may never do.

        If the block is cut off, the next visit finds out how much of them went in.
        """
        if (visit := self._visit) and visit.window is window:
            self._expected = Counter(self._count(visit)) + items
            if product := self._product(window, raw):
                self._expected[product] += items[raw]
            self.look_inside(window.id)
        yield
        self._expected = Counter()
        self.look_inside(window.id)

    def look_inside(self, window_id: int) -> None:
        """A visit outlasts its window, since answers to our last clicks may follow the closing."""
        window = self._world.slots.open
        if window and window.unread:
            return
        if window and window.slots and (self._visit is None or self._visit.window is not window):
            self._visit, self._expected = self._begin(window), Counter()
        if (visit := self._visit) and visit.window.id == window_id:
            counts = self._count(visit)
            counts |= {name: max(n, counts.get(name, n)) for name, n in self._expected.items()}
            store = Stored(visit.block, counts) if counts else None
            self._world.claims.set_stores(
                (half, store) for half in self._world.terrain.halves(visit.cell)
            )

    def correct(self, window: Window, more: Counter[str]) -> None:
        """So many `more` of what it holds are ours than our clicks suggest, or fewer."""
        if (visit := self._visit) and visit.window is window:
            visit.ours.update(more)
            self.look_inside(window.id)

    def note_joined(self, cell: BlockPos) -> None:
        """A chest that has gained a half holds what it held."""
        claims = self._world.claims
        if store := claims.store_at(cell):
            claims.set_stores((half, store) for half in self._world.terrain.halves(cell))

    def _begin(self, window: Window) -> _Visit | None:
        world, cell = self._world, window.at
        if cell is None or not (block := world.terrain.block(cell)).has_entity:
            return None
        found = self._contents(window)
        store = next(
            filter(None, map(world.claims.store_at, self._world.terrain.halves(cell))), None
        )
        ours = Counter({n: min(c, found[n]) for n, c in (store.counts if store else {}).items()})
        return _Visit(window, cell, block.name, found, self._carried(window), ours)

    def _count(self, visit: _Visit) -> dict[str, int]:
        """A hopper or another player changes it too, but not by way of our pockets."""
        window = visit.window
        now, carried = self._contents(window), self._carried(window)
        gone, gained = visit.carried - carried, carried - visit.carried
        put, taken = gone & (now - visit.found), gained & (visit.found - now)
        if window.menu in _FURNACES:
            # Some of what we put in may be smelted by now, and some that we took be replaced.
            put, taken = gone & now, Counter()
            for name, count in gone.items():
                if product := self._product(window, name):
                    more = now[product] + gained[product] - visit.found[product]
                    put[product] += min(count, max(more, 0))
            for name, count in (gained & (visit.found + put)).items():
                taken[name] += count
                if product := self._product(window, name):
                    fewer = visit.found[product] - now[product] - gained[product]
                    taken[product] += min(count, max(fewer, 0))
        ours = visit.ours.copy()
        ours.update(put)
        ours.subtract(taken)
        return {name: kept for name, count in ours.items() if (kept := min(count, now[name]))}

    def _contents(self, window: Window) -> Counter[str]:
        contents = window.totals(window.inner)
        raw = window.slots[_INPUT] if window.menu in _FURNACES else None
        if raw and (product := self._product(window, raw.name)):
            contents[product] += raw.count
        return contents

    def _carried(self, window: Window) -> Counter[str]:
        slots = self._world.slots
        return slots.all_carried() + totals_of([slots.cursor if slots.open is window else None])

    def _product(self, window: Window, item: str) -> str | None:
        game = self._world.game
        results = (c.result for c in game.recipes.cooking_of(item) if c.station == window.menu)
        return next((stack_of(game, result).name for result in results), None)
