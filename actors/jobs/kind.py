"""What a job is for. A module in `goals/` that defines `GOAL`, a subclass, is one kind."""

import abc
import importlib
import json
import pkgutil
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self, cast

import attrs
import cattrs

from actors.jobs.context import JobContext
from actors.jobs.record import Json
from actors.jobs.scene import Scene
from actors.runtime import BodyError, Reason

_GOALS = "actors.jobs.kinds"
_FULL_INVENTORY = 36 * 64


@attrs.frozen
class Preview:
    """What a goal would do."""

    steps: Sequence[str]
    materials: Mapping[str, int] = attrs.Factory(dict)
    shortages: Sequence[str] = ()
    """What stands in its way."""


class JobKind(abc.ABC):
    """An attrs class whose fields are its spec, which is stored as JSON. Its module names it."""

    unit: ClassVar[str] = "steps"
    """Of its progress."""
    endless: ClassVar[bool] = False
    """It runs until it is stopped, so it gives way to any other job."""
    means: ClassVar[tuple[str, ...]] = ()
    """The fields that say how, not what. Asking again with other values amends the live job."""
    amending_restarts: ClassVar[bool] = False
    """Its memo is of no use to other means."""

    @classmethod
    def from_spec(cls, spec: Mapping[str, Any]) -> Self:
        try:
            return cattrs.structure(spec, cls)
        except cattrs.BaseValidationError as error:
            faults = "; ".join(cattrs.transform_error(error))
            raise BodyError(
                f"the goal is malformed: {faults}", reason=Reason.BAD_ARGUMENT
            ) from None

    def spec(self) -> Json:
        spec: Json = json.loads(json.dumps(cattrs.unstructure(self)))
        return spec

    def outline(self) -> Json:
        """The ledger's `goalSpec`."""
        return {"type": "custom", "item": None, "count": 0, "unit": self.unit}

    def is_met_by(self, other: Self, *, under_way: bool) -> bool:
        """Whether asking for this only repeats `other`, a live job that may have stalled."""
        return self == other

    def amends(self, other: Self) -> bool:
        """Whether this is the work of `other`, by other means."""
        mine = {name: getattr(self, name) for name in self.means}
        return self != other and self == attrs.evolve(cast(Any, other), **mine)

    @abc.abstractmethod
    def __str__(self) -> str:
        """A few words, such as "obtain 3 iron_ingot"."""

    async def prepare(self, scene: Scene) -> Self:
        """Check it before it is accepted, and return it with its names resolved.

        Raises `BodyError` or `UnknownName`.
        """
        return self

    async def check(self, scene: Scene) -> None:  # noqa: B027 (optional)
        """Raises `BodyError` if it cannot start. Unlike `prepare`, a dry run skips this."""

    async def preview(self, scene: Scene) -> Preview:
        return Preview([str(self)])

    @abc.abstractmethod
    async def run(self, shift: JobContext) -> str:
        """Do what is left, and say in a sentence what the server confirmed.

        It starts from the top after each interruption or failure, maybe in another process, so it
        must look at the world and its memo first. A `BodyError` is tried again, unless its reason
        is in `verdicts.HOPELESS`.
        """


def check_range(name: str, value: int, most: int = _FULL_INVENTORY) -> None:
    if not 1 <= value <= most:
        raise BodyError(
            f'"{name}" must be from 1 to {most}, not {value}', reason=Reason.BAD_ARGUMENT
        )


def objective_of(kind: str, spec: Mapping[str, Any]) -> JobKind:
    """Raises `BodyError`."""
    kinds = sorted(m.name for m in pkgutil.iter_modules(importlib.import_module(_GOALS).__path__))
    if kind not in kinds:
        raise BodyError(
            f"there is no goal {kind[:40]!r}",
            reason=Reason.BAD_ARGUMENT,
            hint=f"the goals are {', '.join(kinds)}",
        )
    goal: type[JobKind] = importlib.import_module(f"{_GOALS}.{kind}").GOAL
    return goal.from_spec(spec)
