"""What a job's digging has left lying: kept in its state, so that the next process knows it."""

from uuid import UUID

from actors.jobs.record import JobRecord
from actors.world import World

_STATE = "dug_drops"
_MOST_KEPT = 128


def recall(record: JobRecord, world: World) -> None:
    world.drops.recall_dug(map(UUID, record.meta.state.get(_STATE, ())))


def note(record: JobRecord, world: World, since: float) -> None:
    """Those in sight that it knew of or that fell `since`, and those not yet seen again."""
    drops, known = world.drops, set(map(UUID, record.meta.state.pop(_STATE, ())))
    dug = (each for each in world.entities if each.stack and drops.is_dug(each))
    lying = {each.uuid for each in dug if each.uuid in known or drops.origin(each).at >= since}
    if kept := sorted(map(str, lying | (known & drops.record.uncounted))):
        record.meta.state[_STATE] = kept[:_MOST_KEPT]
