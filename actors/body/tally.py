"""Counting what a skill's digging drops, and how much of that we pick up."""

import trio

from actors.protocol import messages as m
from actors.world import Entity, Progress, World

_AT_OUR_FEET, _PICKUP_SECONDS = 1.4, 0.7


class DropTally:
    """Use it with `World.listening`. Counts go by name, since drops merge."""

    def __init__(self, world: World, progress: Progress) -> None:
        self._world, self._progress = world, progress
        self._began = trio.current_time()
        self._counted: set[Entity] = set()
        for drop in world.entities if world.drops.record.uncounted else ():
            self._count(drop)

    def __call__(self, message: m.Message) -> None:
        world, progress = self._world, self._progress
        match message:
            case m.EntityData() if drop := world.entities.get(message.id):
                self._count(drop)
            case m.ItemCollected() if message.collector_id == world.entity_id:
                drop = world.entities.get(message.item_id)
                if drop and drop.stack and not drop.thrown_by_us:
                    progress.picked_up[drop.stack.name] += message.count

    def _count(self, drop: Entity) -> None:
        drops = self._world.drops
        if not drop.stack or drop in self._counted or not drops.is_dug(drop):
            return
        if drop.uuid in drops.record.uncounted or drops.origin(drop).at >= self._began:
            self._counted.add(drop)
            drops.record.uncounted.discard(drop.uuid)
            self._progress.dropped[drop.stack.name] += drop.stack.count

    async def settle(self) -> None:
        """A fresh drop at our feet is about to be ours, and must not be reported as left."""
        world = self._world

        def is_coming(drop: Entity) -> bool:
            near = drop.position.distance(world.pose.position) <= _AT_OUR_FEET
            lies = near and world.entities.get(drop.id) is drop
            return bool(lies and drop.stack and world.slots.has_room_for(drop.stack))

        if self._progress.left:
            await world.until(lambda: not any(map(is_coming, self._counted)), _PICKUP_SECONDS)
