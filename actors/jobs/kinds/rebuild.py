"""Building a remembered blueprint again: where it stands, or somewhere else."""

from typing import Self

import attrs

from actors.jobs.context import JobView
from actors.jobs.kinds import commanding
from actors.jobs.kinds.build import BuildJob, LayOut, layout_of
from actors.jobs.kinds.build_layout import Layout, check_request
from actors.recall import works
from actors.recall.works import Remembered
from actors.runtime import BodyError, Reason


@attrs.frozen
class RepairJob(BuildJob):
    """With no name, of the latest build."""

    name = "repair"

    @property
    def title(self) -> str:
        return "the last build"

    async def prepare(self, view: JobView) -> Self:
        works.check_name(self.called)
        await commanding.check_mode(view, self.mode)
        if self != type(self)(**{key: getattr(self, key) for key in self._takes}):
            why = f"{self.name} takes only {', '.join(self._takes)}"
            raise BodyError(why, reason=Reason.BAD_ARGUMENT)
        return self

    @property
    def _takes(self) -> tuple[str, ...]:
        return "called", "replace", "gather", "mode"

    async def _earlier(self, view: JobView) -> Remembered:
        return await view.recall.works.meant(self.called, only_builds=True)

    async def _layout(self, view: JobView, earlier: Remembered | None, lay: LayOut) -> Layout:
        return await layout_of(view.world, earlier or await self._earlier(view))


@attrs.frozen
class MoveJob(RepairJob):
    name = "move"

    async def prepare(self, view: JobView) -> Self:
        if self.called is None or not (self.origin or self.site.is_given or self.rotate):
            why = "move needs the name of a build, and where it is to go or how it is to turn"
            raise BodyError(why, reason=Reason.BAD_ARGUMENT)
        return await super().prepare(view)

    @property
    def _takes(self) -> tuple[str, ...]:
        return *super()._takes, "origin", "site", "rotate"

    async def _layout(self, view: JobView, earlier: Remembered | None, lay: LayOut) -> Layout:
        old = await super()._layout(view, earlier, lay)
        is_placed, blueprint = self.origin or self.site.is_given, old.blueprint.rotated(self.rotate)
        request = self if is_placed else attrs.evolve(self, origin=old.origin)
        await check_request(view, request, blueprint)
        return await lay(view, request, blueprint)
