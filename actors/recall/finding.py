"""Where an item is, of all that we carry and have seen in containers."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

import attrs

from actors.recall.places import Place
from actors.world import World
from actors.world.slots import CHEST, FEET, HEAD, LEGS, totals_of


@attrs.frozen
class Found:
    carried: Mapping[str, int]
    """With what we wear."""
    packed: Mapping[str, int]
    """In the shulker boxes and bundles that we carry."""
    places: tuple[Place, ...]
    """Nearest first. Their `contents` and `stored` are only what was asked for."""

    @property
    def total(self) -> int:
        heaps = (self.carried, self.packed, *(place.contents or {} for place in self.places))
        return sum(sum(heap.values()) for heap in heaps)


def found_among(world: World, items: Collection[str], places: Iterable[Place]) -> Found:
    def only(counts: Mapping[str, int] | None) -> dict[str, int]:
        return {name: n for name, n in Counter(counts).most_common() if name in items}

    stacks = [s for _, s in (*world.slots.stacks(), *world.slots.stacks((HEAD, CHEST, LEGS, FEET)))]
    packed = totals_of(inner for stack in stacks for inner in stack.contents)
    holding = (attrs.evolve(p, contents=only(p.contents), stored=only(p.stored)) for p in places)
    return Found(only(totals_of(stacks)), only(packed), tuple(p for p in holding if p.contents))
