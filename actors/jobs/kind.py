"""What a kind of job must provide. Each is a module in `kinds/`, and a line in `KINDS`."""

import abc
import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, cast

import attrs
import cattrs

from actors.builder.sketch import Sketch
from actors.events import now_ms, one_line
from actors.jobs.record import Counts, JobRecord, JobStatus, Json, Meta, Outline
from actors.jobs.venue import Venue
from actors.runtime import BodyError, Reason

if TYPE_CHECKING:
    from actors.jobs.context import JobContext, JobView

Spec = Mapping[str, Any]
State = TypeVar("State")

_FULL_INVENTORY = 36 * 64


@attrs.frozen
class Preview:
    """What a job would do."""

    steps: Sequence[str]
    materials: Mapping[str, int] = attrs.Factory(dict)
    shortages: Sequence[str] = ()
    """What stands in its way."""
    notes: Sequence[str] = ()
    """What may make it take longer, or go otherwise."""
    site: Spec = attrs.Factory(dict)
    """Where a build will stand, and the figures that its `notes` put into words."""
    sketch: Sketch | None = None
    """What it will leave standing, for `Eyes.view_of`."""


@attrs.frozen
class NoState:
    pass


class JobKind(abc.ABC, Generic[State]):
    """An attrs class whose fields are the job's spec, which is stored as JSON."""

    name: ClassVar[str]
    state_type: ClassVar[type] = NoState
    """An attrs class with a default for every field. It is saved, and outlasts the process."""
    unit: ClassVar[str] = "steps"
    """Of its progress."""
    endless: ClassVar[bool] = False
    """It runs until it is stopped, so it gives way to any other job."""
    means: ClassVar[tuple[str, ...]] = ()
    """The fields that say how, not what. Asking again with other values amends the live job."""
    amending_restarts: ClassVar[bool] = False
    """Its state is of no use to other means."""
    is_one_work: ClassVar[bool] = True
    """All that it and its children change is undone together. Otherwise each child's is apart."""

    @classmethod
    def from_spec(cls, spec: Spec) -> Self:
        try:
            return cattrs.structure(spec, cls)
        except cattrs.BaseValidationError as error:
            faults = "; ".join(cattrs.transform_error(error))
            raise BodyError(f"the job is malformed: {faults}", reason=Reason.BAD_ARGUMENT) from None

    @classmethod
    def never_ends(cls, spec: Spec) -> bool:
        """A job with a field `tend` is `endless` while that is set."""
        return cls.endless or bool(spec.get("tend"))

    @classmethod
    def after_cancel(cls, spec: Spec, state: Spec) -> Self | None:
        """A job that takes over this saved `state`, if being cancelled would leave harm behind."""
        return None

    @property
    def crosses(self) -> bool:
        """It minds which dimension each of its places is in, so it may run in any.

        Every other job is first brought to its own.
        """
        return False

    @property
    def roams(self) -> bool:
        """It `crosses`, and its work is not bound to the dimension where it was asked for."""
        return self.crosses

    def spec(self) -> Json:
        spec: Json = json.loads(json.dumps(cattrs.unstructure(self)))
        return spec

    def outline(self) -> Outline:
        """Where its unit is the job's, its count is the total to begin with."""
        return Outline(unit=self.unit)

    def new_record(self, venue: Venue | None) -> JobRecord:
        outline, now = self.outline(), now_ms()
        record = JobRecord(
            None, JobStatus.WAITING, self.name, one_line(str(self)), spec=self.spec()
        )
        record.progress = Counts(0, outline.count if outline.unit == self.unit else 0, self.unit)
        record.outline, record.meta = outline, Meta(venue)
        record.started_at = record.epoch_at = now
        record.note("Started.")
        return record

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

    async def prepare(self, view: "JobView") -> Self:
        """Check the spec, and return it with its names resolved.

        A plan does this before its first step, so judge nothing here that earlier steps may
        change. Raises `BodyError` or `UnknownName`.
        """
        return self

    async def check(self, view: "JobView") -> None:
        """Raise `BodyError` if it cannot start now. A dry run skips this."""

    async def dimension_of(self, view: "JobView") -> str | None:
        """That of its place, if that is another than the one that we are in."""
        place = self.spec().get("site", {}).get("place")
        far = await view.recall.elsewhere(place) if place else None
        return far[0] if far else None

    async def preview(self, view: "JobView") -> Preview:
        return Preview([str(self)])

    @abc.abstractmethod
    async def run(self, job: "JobContext[State]") -> str:
        """Do what is left, and say in a sentence what the server confirmed.

        It starts from the top after each interruption or failure, maybe in another process, so it
        must look at the world and its state first. A `BodyError` is tried again, unless its
        `recovery` is `GIVE_UP`.
        """


def check_range(name: str, value: int, most: int = _FULL_INVENTORY) -> None:
    if not 1 <= value <= most:
        raise BodyError(
            f'"{name}" must be from 1 to {most}, not {value}', reason=Reason.BAD_ARGUMENT
        )
