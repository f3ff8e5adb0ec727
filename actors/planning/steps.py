"""What a plan is made of."""

from collections import Counter
from collections.abc import Mapping, Sequence

import attrs

from actors.game.drops import Yield
from actors.game.recipes import Cooking, Recipe

TABLE, FURNACE = "crafting_table", "furnace"


@attrs.frozen
class Craft:
    recipe: Recipe
    times: int
    uses: Mapping[str, int]

    @property
    def item(self) -> str:
        return self.recipe.result

    @property
    def count(self) -> int:
        return self.times * self.recipe.count

    def __str__(self) -> str:
        return f"craft {self.count} {self.item} from {_listed(self.uses)}"


@attrs.frozen
class Smelt:
    cooking: Cooking
    ingredient: str
    count: int
    fuel: str
    fuel_count: int

    @property
    def item(self) -> str:
        return self.cooking.result

    @property
    def uses(self) -> Mapping[str, int]:
        return Counter({self.ingredient: self.count}) + Counter({self.fuel: self.fuel_count})

    def __str__(self) -> str:
        burning = f"{self.fuel_count} {self.fuel}"
        return f"smelt {self.count} {self.ingredient} into {self.item}, burning {burning}"


@attrs.frozen
class _Gather:
    item: str
    count: int
    sources: tuple[Yield, ...]
    """The likeliest first."""

    @property
    def uses(self) -> Mapping[str, int]:
        return {}

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(found.source for found in self.sources))


@attrs.frozen
class Mine(_Gather):
    tool: str | None
    """The weakest that will do."""

    def __str__(self) -> str:
        source = "" if self.names[0] == self.item else f" from {self.names[0]}"
        return f"mine {self.count} {self.item}{source}" + (f" ({self.tool})" if self.tool else "")


@attrs.frozen
class Hunt(_Gather):
    def __str__(self) -> str:
        return f"hunt {self.names[0]} for {self.count} {self.item}"


Step = Craft | Smelt | Mine | Hunt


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

    @property
    def materials(self) -> Mapping[str, int]:
        """What must be gathered."""
        gathered = Counter[str]()
        for step in self.steps:
            if isinstance(step, _Gather):
                gathered[step.item] += step.count
        return dict(gathered)


def merged(steps: Sequence[Step], have: Mapping[str, int]) -> tuple[Step, ...]:
    """Each step joined to the first like it, where what it uses is at hand by then."""
    done: list[Step] = []
    for step in steps:
        for index, earlier in enumerate(done):
            if both := _joined(earlier, step):
                trial = [*done[:index], both, *done[index + 1 :]]
                if is_feasible(trial, have):
                    done = trial
                    break
        else:
            done.append(step)
    return tuple(done)


def is_feasible(steps: Sequence[Step], have: Mapping[str, int]) -> bool:
    stock = Counter(have)
    for step in steps:
        stock.subtract(step.uses)
        if any(stock[name] < 0 for name in step.uses):
            return False
        stock[step.item] += step.count
    return True


def _joined(first: Step, second: Step) -> Step | None:
    if isinstance(first, Craft) and isinstance(second, Craft) and first.recipe is second.recipe:
        uses = Counter(first.uses) + Counter(second.uses)
        return Craft(first.recipe, first.times + second.times, dict(uses))
    if isinstance(first, Smelt) and isinstance(second, Smelt):
        if (first.ingredient, first.fuel) == (second.ingredient, second.fuel):
            fuel = first.fuel_count + second.fuel_count
            return attrs.evolve(first, count=first.count + second.count, fuel_count=fuel)
    elif isinstance(first, _Gather) and type(first) is type(second) and first.item == second.item:
        return attrs.evolve(first, count=first.count + second.count)
    return None


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items())
