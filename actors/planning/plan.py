"""A plan: its steps, and what it lacks."""

from collections import Counter
from collections.abc import Mapping, Sequence

import attrs

from actors.planning.way import Step


@attrs.frozen
class ShortageLink:
    count: int
    name: str
    have: int = 0

    def __str__(self) -> str:
        return f"{self.count} {self.name}" + (f" (have {self.have})" if self.have else "")


@attrs.frozen
class Shortage:
    item: str
    count: int
    chain: tuple[ShortageLink, ...]
    """From what is wanted down to what is missing."""
    why: str = ""

    def __str__(self) -> str:
        return " <- ".join(map(str, self.chain)) + (f": {self.why}" if self.why else "")


@attrs.frozen
class ItemPlan:
    steps: tuple[Step, ...]
    shortages: tuple[Shortage, ...]
    """If there are any, the steps assume that they have been made up."""
    spare: Counter[str] = attrs.Factory(Counter)
    """What is left at the end, besides what was wanted."""

    @property
    def destinations(self) -> list[str]:
        """The dimensions that it goes to, in order."""
        return [step.way.destination for step in self.steps if step.way.destination]

    @property
    def materials(self) -> Mapping[str, int]:
        """What must be gathered. What has ingredients, as a bucket of water does, is made."""
        gathered = Counter[str]()
        for step in self.steps:
            if step.way.source and not step.ingredients:
                gathered[step.item] += step.count
        return dict(gathered)


def merged(steps: Sequence[Step], have: Mapping[str, int]) -> tuple[Step, ...]:
    """Each step joined to the first like it, where what it uses is at hand by then."""
    done: list[Step] = []
    for step in steps:
        for index, earlier in enumerate(done):
            if _are_alike(earlier, step):
                both = attrs.evolve(
                    earlier,
                    times=earlier.times + step.times,
                    count=earlier.count + step.count,
                    ingredients=earlier.ingredients + step.ingredients,
                    fuel=earlier.fuel + step.fuel,
                )
                trial = [*done[:index], both, *done[index + 1 :]]
                if _is_feasible(trial, have):
                    done = trial
                    break
        else:
            done.append(step)
    return tuple(done)


def _are_alike(first: Step, second: Step) -> bool:
    # A furnace holds one kind of ingredient and one of fuel.
    return first.way is second.way and (not first.fuel or list(first.uses) == list(second.uses))


def _is_feasible(steps: Sequence[Step], have: Mapping[str, int]) -> bool:
    stock = Counter(have)
    for step in steps:
        stock.subtract(uses := step.uses)
        if any(stock[name] < 0 for name in uses):
            return False
        stock.update(step.gives)
    return True
