"""Which chest should hold what. Nothing here touches the world."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from actors.game import BlockPos, GameData, Stack
from actors.game.categories import Category, category_of
from actors.inventory import identity

CHEST_SLOTS = 27
_WORTH_A_CHEST = 3
"""Kinds with fewer stacks share one."""


class Thing(NamedTuple):
    """What stacks together. It is the same after a restart."""

    name: str
    stack_size: int
    marks: str = ""
    damage: int = 0


Things = Counter[Thing]


class Chest(NamedTuple):
    size: int
    things: Things


Chests = Mapping[BlockPos, Chest]


def thing_of(stack: Stack) -> Thing:
    is_marked = stack.is_precious or (stack.extra and not stack.is_gear)
    marks = identity(stack) if is_marked else ""
    return Thing(stack.name, stack.traits.stack_size, marks, stack.damage)


def things_of(stacks: Iterable[Stack | None]) -> Things:
    things = Things()
    for stack in filter(None, stacks):
        things[thing_of(stack)] += stack.count
    return things


def by_name(things: Things) -> Counter[str]:
    names = Counter[str]()
    for thing, count in things.items():
        names[thing.name] += count
    return names


def slots_for(things: Things) -> int:
    return sum(-(-count // thing.stack_size) for thing, count in things.items())


def slots_by_kind(game: GameData, things: Things) -> Counter[Category]:
    slots = Counter[Category]()
    for thing, count in things.items():
        slots[category_of(game, thing.name)] += -(-count // thing.stack_size)
    return slots


def all_in(chests: Chests) -> Things:
    things = Things()
    for chest in chests.values():
        things.update(chest.things)
    return things


def chests_lacking(game: GameData, chests: Chests, adding: Things) -> tuple[int, int]:
    """How many more it takes to hold everything, and how many to keep the kinds apart too."""
    kinds = slots_by_kind(game, all_in(chests) + adding)
    sizes = sorted(chest.size for chest in chests.values())
    for_room = max(-((sum(sizes) - kinds.total()) // CHEST_SLOTS), 0 if chests else 1)
    few = sum(slots for slots in kinds.values() if slots < _WORTH_A_CHEST)
    heaps, apart = [few, *(n for n in kinds.values() if n >= _WORTH_A_CHEST)], 0
    for left in sorted(heaps, reverse=True):
        while left > 0:
            apart += not sizes
            left -= sizes.pop() if sizes else CHEST_SLOTS
    return for_room, max(for_room, apart, min(len(kinds), 2) - len(chests))


def fitting(chests: Chests, wanted: Things, first: Things) -> Things:
    """As much of `wanted` as the chests have room for, beginning with what is also in `first`."""
    inside, chosen = all_in(chests), Things()
    free = sum(chest.size for chest in chests.values()) - slots_for(inside)
    for thing, count in (*(first & wanted).items(), *(wanted - first).items()):
        on_top = -(inside[thing] + chosen[thing]) % thing.stack_size
        fits = min(count, on_top + max(free, 0) * thing.stack_size)
        free -= -(-max(fits - on_top, 0) // thing.stack_size)
        chosen[thing] += fits
    return +chosen


def sorted_layout(game: GameData, chests: Chests, adding: Things) -> dict[BlockPos, Things]:
    """What each holds once sorted. Kinds and stacks stay where most of them are already."""
    everything = all_in(chests) + adding
    if slots_for(everything) > sum(chest.size for chest in chests.values()):
        return {at: chest.things.copy() for at, chest in chests.items()}
    quotas = _quotas(game, chests, slots_by_kind(game, everything))
    layout, left = {at: Things() for at in chests}, everything.copy()

    def allot(at: BlockPos, thing: Thing, most: int) -> None:
        """Whole stacks, so that only one of each thing is a part stack."""
        kind, size = category_of(game, thing.name), thing.stack_size
        slots = min(quotas[at][kind], -(-most // size), -(-left[thing] // size))
        count = min(slots * size, left[thing])
        quotas[at][kind] -= slots
        layout[at][thing] += count
        left[thing] -= count

    for at, chest in chests.items():
        for thing, count in chest.things.items():
            allot(at, thing, count - count % thing.stack_size)
    for at, chest in chests.items():
        for thing, count in chest.things.items():
            allot(at, thing, count % thing.stack_size)
    for thing in sorted(+left):
        for at in chests:
            allot(at, thing, left[thing])
    return {at: +things for at, things in layout.items()}


def _quotas(
    game: GameData, chests: Chests, slots: Counter[Category]
) -> dict[BlockPos, Counter[Category]]:
    """The largest kinds get chests of their own, and the rest join the smallest of those."""
    there = {at: slots_by_kind(game, chest.things) for at, chest in chests.items()}
    quotas, left, free = {at: Counter[Category]() for at in chests}, slots.copy(), list(chests)

    def room(at: BlockPos) -> int:
        return chests[at].size - quotas[at].total()

    def give(at: BlockPos, kind: Category) -> None:
        count = min(left[kind], room(at))
        quotas[at][kind] += count
        left[kind] -= count

    def largest() -> list[Category]:
        return sorted(+left, key=lambda kind: (-left[kind], kind))

    while free and (kinds := largest()[: len(free)]):
        pairs = [(at, kind) for kind in kinds for at in free]
        at, kind = max(pairs, key=lambda pair: min(there[pair[0]][pair[1]], left[pair[1]]))
        give(at, kind)
        free.remove(at)
    is_small = {at: quotas[at].total() < _WORTH_A_CHEST for at in chests}
    while kinds := largest():
        kind, roomy = kinds[0], filter(room, chests)
        ranks = {c: (room(c) >= left[kind], is_small[c], there[c][kind], room(c)) for c in roomy}
        give(max(ranks, key=ranks.__getitem__), kind)
    return quotas


def best_chest(game: GameData, item: str, contents: Sequence[Mapping[str, int] | None]) -> int:
    """Where to put it: with its kind, else in an empty chest, else where kinds are most mixed.

    `contents` is what each was last seen to hold. Of equals it is the first.
    """
    kind = category_of(game, item)

    def rank(index: int) -> tuple[float, ...]:
        inside = contents[index] or {}
        kinds = Counter(category_of(game, name) for name in inside)
        return kinds[kind] / max(len(inside), 1), item in inside, not inside, len(kinds)

    return max(range(len(contents)), key=rank)
