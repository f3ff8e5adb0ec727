"""Putting a plan in an order that wastes no time on what only has to be waited for."""

from collections.abc import Sequence

from actors.game import GameData
from actors.game.groups import meals
from actors.planning.way import Step, Wait, WayIndex


def smelted_together(steps: Sequence[Step], game: GameData) -> tuple[Step, ...]:
    """Smelting waits for the next of its kind, or a meal for the next meal, if nothing needs it."""

    def kind(step: Step) -> str | None:
        if not step.way.burn_ticks:
            return None
        return "food" if step.item in meals(game) else step.item

    done: list[Step] = []
    for step in steps:
        waiting, needed = list[Step](), set(step.needs)
        for index in reversed(range(len(done) if kind(step) else 0)):
            if kind(done[index]) == kind(step) and needed.isdisjoint(done[index].gives):
                waiting.insert(0, done.pop(index))
            else:
                needed |= done[index].needs
        done += [*waiting, step]
    return tuple(done)


def overlapped(steps: Sequence[Step], ways: WayIndex) -> tuple[Step, ...]:
    """What sets a wait going comes first, and what needs its outcome last."""
    awaited = {step.item for step in steps if step.way.wait}
    awaited |= {s.item for s in steps if any(way.is_own_seed for way in ways.to(s.item))}
    if not awaited:
        return tuple(steps)
    first, leading_up = set[int](), set[str]()
    for index, step in reversed(list(enumerate(steps))):
        if step.way.wait is Wait.AHEAD or not leading_up.isdisjoint(step.gives):
            first.add(index)
            leading_up |= step.needs
    while more := {name for s in steps if s.needs & awaited for name in s.gives} - awaited:
        awaited |= more

    def rank(index: int) -> int:
        step = steps[index]
        is_last = step.way.wait or (step.needs & awaited and not step.way.copies)
        return 0 if index in first else 2 if is_last else 1

    # Among the last, a wait goes before the steps that could use up its seed.
    free = [i for i in range(len(steps)) if steps[i].way.wait and not steps[i].needs & awaited]
    return tuple(
        steps[i]
        for i in sorted(range(len(steps)), key=lambda i: (rank(i), i not in free or rank(i) == 0))
    )
