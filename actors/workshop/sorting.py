"""Bringing one chest nearer to what it should hold, and keeping count of what we took out."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

import attrs

from actors.body.body import Body
from actors.game import BlockPos, GameData, Stack
from actors.game.categories import category_of, in_order
from actors.game.items import LARGEST_STACK
from actors.inventory import Batch
from actors.inventory.batch import room_in
from actors.inventory.clicks import refused
from actors.skills.items import windows
from actors.workshop import container
from actors.workshop.shelving import Thing, Things, by_name, thing_of, things_of
from actors.world import World
from actors.world.slots import CARRIED, Window

_CLICKS_AT_ONCE = 60
Slots = Sequence[Stack | None]


@attrs.define
class Load:
    """What we have taken out of the chests and must put back. It is saved before every click."""

    taken: list[tuple[Thing, int]] = attrs.Factory(list)
    """While clicks are under way, the most that it can be."""
    own: list[tuple[Thing, int]] = attrs.Factory(list)
    """Only while they are: how many of the same we had of our own."""
    of_others: dict[str, int] = attrs.Factory(dict)
    """For each item that we have taken, how many we looked after already."""
    not_ours: dict[str, int] = attrs.Factory(dict)
    """How much of it somebody else had put in an unshared chest. That stays theirs."""

    @property
    def things(self) -> Things:
        return Things(dict(self.taken))

    def expect(self, world: World, taking: Things) -> None:
        taken, have = self.things, carried_things(world)
        self.own = [(thing, have[thing] - taken[thing]) for thing in taken + taking]
        self._set(world, taken + taking)

    def recount(self, world: World) -> Things:
        """Go by what we carry now, and return what is no longer there."""
        taken, have = self.things, carried_things(world) - Things(dict(self.own))
        there, rest = taken & have, have - taken
        for thing in (taken - have).elements() if not self.own else ():
            # A fight may have worn it.
            worn = (t for t in +rest if t[:3] == thing[:3] and t.damage > thing.damage)
            if same := min(worn, default=None):
                there[same] += 1
                rest[same] -= 1
                taken[thing] -= 1
        self.own, self.not_ours = [], dict(Counter(self.not_ours) & by_name(there))
        self._set(world, there)
        return taken - there

    def _set(self, world: World, taken: Things) -> None:
        """As things that we only look after, they are not eaten, worn or used up meanwhile."""
        names, now = by_name(taken), world.slots.of_others
        before = {name: now[name] for name in names} | self.of_others
        world.drops.look_after({name: count + names[name] for name, count in before.items()})
        self.taken, self.of_others = list(taken.items()), {name: before[name] for name in names}


def carried_things(world: World) -> Things:
    return things_of(world.slots[slot] for slot in CARRIED)


@attrs.define
class Porter:
    """Carries things between chests."""

    load: Load
    save: Callable[[], Awaitable[None]]
    giving: Things
    """What is to go into chests: the load, and what we can spare."""

    async def visit(
        self, body: Body, at: BlockPos, target_for: Callable[[Slots], Things], *, tidy: bool = True
    ) -> Slots:
        """Open it, work towards the target for what it holds, and return what it holds then."""
        failures = 0
        async with container.opened(body, at) as window:
            target = target_for(window.slots[: window.own_slots])
            while (batch := _batch(body.world.game, Batch(window), target, self.giving, tidy)) and (
                failures < windows.ATTEMPTS
            ):
                failures += not await self._send(body, at, batch)
            if batch:
                raise refused(f"move things in the chest at {at}")
            return window.slots[: window.own_slots]

    async def _send(self, body: Body, at: BlockPos, batch: Batch) -> bool:
        world, window = body.world, batch.window
        have, shown = carried_things(world), list(window.slots)
        taking = things_of(batch.draft[slot] for slot in window.carried) - have
        kept = have - self.giving
        self.load.expect(world, taking)
        with self._keeping_owners(world, at, window, by_name(taking)):
            await self.save()
            worked = shown == window.slots and await windows.send_clicks(
                body, batch, lambda: window.slots == batch.draft
            )
        self.load.recount(world)
        self.giving = (self.giving + taking) & (carried_things(world) - kept)
        return worked

    @contextmanager
    def _keeping_owners(
        self, world: World, at: BlockPos, window: Window, taking: Counter[str]
    ) -> Iterator[None]:
        """What goes into a chest counts as ours, unless it was somebody's where we took it."""
        before, carried = window.totals(window.inner), Counter(self.load.not_ours)
        ours = before if container.is_shared(world, at) else world.claims.stored_in(at, before)
        self.load.not_ours = dict(carried + (taking - ours))
        try:
            yield
        finally:
            after = window.totals(window.inner)
            moved = before - after - ours
            moved.subtract((after - before) & carried)
            self.load.not_ours = dict(carried + moved)
            world.claimer.stowing.correct(window, moved)


def is_tidy(game: GameData, slots: Slots) -> bool:
    stacks = [stack for stack in slots if stack]
    return not _mergeable(slots) and (len(stacks) == len(slots) or _is_grouped(game, stacks))


def _batch(
    game: GameData, batch: Batch, target: Things, giving: Things, tidy: bool
) -> Batch | None:
    size, giving = len(batch.window.inner), giving.copy()
    while len(batch.messages) < _CLICKS_AT_ONCE:
        inside = things_of(batch.draft[:size])
        short, surplus = (target - inside) & giving, inside - target
        if tidy and (pair := _mergeable(batch.draft[:size])):
            batch.move(*pair, LARGEST_STACK)
        elif not (_give(batch, short, giving) or _take(batch, surplus, short, giving)):
            if tidy and inside == target and not is_tidy(game, batch.draft[:size]):
                _arrange(game, batch)
            break
    return batch if batch.messages else None


def _mergeable(slots: Slots) -> tuple[int, int] | None:
    """A part stack, and an earlier one that it tops up."""
    parts = [(at, s) for at, s in enumerate(slots) if s and s.count < s.traits.stack_size]
    pairs = ((b, a) for b, last in parts[::-1] for a, s in parts if a < b and room_in(s, last))
    return next(pairs, None)


def _holding(batch: Batch, slots: range, wanted: Things) -> list[tuple[int, Thing, int]]:
    """Each slot with its thing and count. Those that can go whole come first."""
    names = by_name(wanted)
    stacks = ((at, s) for at in slots if (s := batch.draft[at]) and s.name in names)
    found = [(at, thing, s.count) for at, s in stacks if wanted[thing := thing_of(s)]]
    return sorted(found, key=lambda f: (f[2] != wanted[f[1]], f[2] > wanted[f[1]], -f[2]))


def _give(batch: Batch, short: Things, giving: Things) -> bool:
    for slot, thing, _ in _holding(batch, batch.window.carried, short):
        if count := batch.spread(slot, batch.window.inner, short[thing]):
            giving[thing] -= count
            return True
    return False


def _take(batch: Batch, surplus: Things, short: Things, giving: Things) -> bool:
    """Into a free slot. With none, and the chest full, in exchange for a stack that it lacks."""
    window = batch.window
    free = next((slot for slot in window.carried if batch.draft[slot] is None), None)
    for slot, thing, count in _holding(batch, window.inner, surplus):
        if free is not None:
            giving[thing] += batch.move(slot, free, surplus[thing])
            return True
        for ours, other, held in _holding(batch, window.carried, short):
            if count <= surplus[thing] and held <= giving[other] and batch.exchange(ours, slot):
                giving.update(Counter({thing: count, other: -held}))
                return True
    return False


def _is_grouped(game: GameData, stacks: list[Stack]) -> bool:
    names = [name for name, _ in groupby(stack.name for stack in stacks)]
    kinds = [kind for kind, _ in groupby(category_of(game, name) for name in names)]
    return len(set(names)) == len(names) and len(set(kinds)) == len(kinds)


def _arrange(game: GameData, batch: Batch) -> None:
    """By way of a free slot of the chest's, so that nothing leaves it."""
    draft, inner = batch.draft, batch.window.inner
    stacks = [stack for slot in inner if (stack := draft[slot])]
    for slot, stack in enumerate(sorted(stacks, key=lambda s: (in_order(game, s.name), -s.count))):
        if len(batch.messages) >= _CLICKS_AT_ONCE:
            return
        if (there := draft[slot]) != stack:
            if there:
                batch.move(slot, max(at for at in inner if draft[at] is None), there.count)
            batch.move(draft.index(stack, slot), slot, stack.count)
