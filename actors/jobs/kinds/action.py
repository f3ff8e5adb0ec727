"""A step of a plan that is one action, such as filling a chest or saying a line."""

import json
from collections import Counter
from functools import partial

import attrs

from actors.body import Body
from actors.context import ACTING_FOR
from actors.game import groups
from actors.jobs.context import JobContext
from actors.jobs.kind import JobKind
from actors.jobs.record import Json
from actors.jobs.retry import Final
from actors.jobs.steps import Action, Did, Repeat
from actors.runtime import BodyError, Priority, Reason, Recovery
from actors.runtime.text import shortened
from actors.world import World

_FETCHING = "fetching"
_CHECK_FIRST = "see whether it was done; then resume to repeat it, or mark the step as done"


@attrs.define
class ActionState:
    begun: bool = False
    """Saved before an action that must not be done twice."""
    left: int | None = None
    had: int | None = None
    """How many of its items we carried when it last began, until its end has been counted."""
    had_each: dict[str, int] = attrs.Factory(dict)
    left_each: dict[str, int] = attrs.Factory(dict)
    """Like `had` and `left`, for an action with a count for each item."""
    then: tuple[str, Json] | None = None
    told: list[str] = attrs.Factory(list)
    unseen: bool = False


@attrs.frozen
class ActionJob(JobKind[ActionState]):
    name = "action"
    state_type = ActionState

    op: str
    args: Json

    def __str__(self) -> str:
        args = json.dumps(self.args, ensure_ascii=False, separators=(",", ":")) if self.args else ""
        return shortened(f"{self.op} {args}".strip(), 120)

    async def run(self, job: JobContext[ActionState]) -> str:
        action, state = await job.read_step(self.op, self.args), job.state
        if not isinstance(action, Action):
            raise Final(f"{self} is no longer an action", reason=Reason.BAD_ARGUMENT)
        count = action.repeat.count if action.repeat else None
        state.left = count if state.left is None else state.left
        if state.begun:
            state.begun = False
            why = f"{self} was cut off, and may or may not have been done"
            raise Final(why, reason=Reason.UNCONFIRMED, hint=_CHECK_FIRST)
        while True:
            await _fetch(job, count or 0)
            await job.act(partial(_get_ready, job, action))
            if state.left == 0:
                break
            await job.save()
            did = await _do(job, action)
            state.told.append(did.text)
            state.unseen |= not did.confirmed
            state.left = None if count is None else did.short
            state.then = did.then and (did.then[0], dict(did.then[1]))
            if not state.left:
                break
            if not state.then:
                raise Final(f"{did.text}; that is {did.short} too few", reason=Reason.INCOMPLETE)
        job.confirms &= not state.unseen
        # First, since a wake-up has room only for the beginning.
        return ("unconfirmed: " if state.unseen else "") + "; ".join(state.told)


async def _get_ready(job: JobContext[ActionState], action: Action, body: Body) -> None:
    """As a skill, so that it is our turn and the server has stated the inventory."""
    state = job.state
    if _count(state, action.repeat, body.world):
        state.unseen = True  # Something else may have moved them while we were away.
    if state.left and action.repeat:
        state.had = _carried(action.repeat, body.world)
        if action.repeat.each:
            state.had_each = dict(body.world.slots.all_carried())
            state.left_each = state.left_each or dict(action.repeat.each)
    state.begun = not action.repeat


async def _do(job: JobContext[ActionState], action: Action) -> Did:
    state, world = job.state, job.world
    priority = None if action.repeat else Priority.CALL
    token = ACTING_FOR.set(lambda skill, progress: job.perform(skill, progress, priority))
    try:
        did = await action.run(state.left_each or state.left)
    except BodyError as error:
        if not action.repeat or (error.reason == Reason.DIED and state.had is not None):
            is_cut = error.recovery is Recovery.INTERRUPTED or error.reason == Reason.DIED
            state.begun, state.had = False, None
            hint = _CHECK_FIRST if is_cut else error.hint
            raise Final(error.why, reason=error.reason, hint=hint) from None
        # Unless the server answers, our last clicks may have worked unseen. The next try counts.
        is_there = job.bot.in_world and job.world is world
        if state.had is not None and is_there and await world.round_trip():
            _count(state, action.repeat, world)
        raise
    finally:
        ACTING_FOR.reset(token)
    state.begun, state.had = False, None
    return did


async def _fetch(job: JobContext[ActionState], count: int) -> None:
    state = job.state
    if state.then:
        summary = await job.child(_FETCHING, job.kind(*state.then))
        child, state.then = job.forget(_FETCHING), None
        if child is None or not child.progress.done:
            raise Final(summary, reason=Reason.INCOMPLETE)
        state.left = max((state.left or 0) - child.progress.done, 0)
        state.told = [f"took {count - state.left} {child.spec['item']}"]


def _count(state: ActionState, repeat: Repeat | None, world: World) -> int:
    """Take off what an interrupted try has moved, and return that."""
    if repeat is None or state.had is None or state.left is None:
        return 0
    change = _carried(repeat, world) - state.had
    moved = min(max(change if repeat.gains else -change, 0), state.left)
    if repeat.each:
        had, now = Counter(state.had_each), world.slots.all_carried()
        left = groups.lacking(world.game, state.left_each, now - had if repeat.gains else had - now)
        moved, state.left_each = sum(state.left_each.values()) - left.total(), dict(left)
    state.had, state.left = None, state.left - moved
    if moved:
        state.told.append(f"{moved} {'came' if repeat.gains else 'went'} before an interruption")
    return moved


def _carried(repeat: Repeat, world: World) -> int:
    carried, products = world.slots.all_carried(), world.recipes.totals()
    return sum(carried[name] + products[name] for name in repeat.items or carried)
