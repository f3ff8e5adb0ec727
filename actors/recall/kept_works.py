"""`bot.recall.works`: what this bot has built and changed in this world."""

import difflib
from collections.abc import Collection, Mapping
from functools import partial
from sqlite3 import Connection

from actors.context import BotContext
from actors.events import quoted
from actors.game import BlockPos
from actors.recall import works
from actors.recall.places import Realm, folded
from actors.recall.recorder import Recorder
from actors.recall.watcher import realm_of
from actors.recall.works import Change, Remembered
from actors.runtime import BodyError, Busy, Reason
from actors.world.journal import Work


class Works:
    """Like all that we notice, these wait in memory while the database cannot be written."""

    def __init__(self, context: BotContext, recorder: Recorder) -> None:
        self._context, self._worlds, self._writer = context, recorder.worlds, recorder.writer

    async def all(self) -> list[Remembered]:
        """Of every dimension, the latest first."""
        realm, bot = await self._whose()
        return await self._writer.read(lambda db: works.listed(db, realm.server, bot))

    async def here(self) -> list[Remembered]:
        """Those of this dimension."""
        realm, _ = await self._whose()
        return [each for each in await self.all() if each.dimension == realm.dimension]

    async def meant(self, name: str | None, *, only_builds: bool = False) -> Remembered:
        """The build of that name, in any case, or else the latest work. Raises `BodyError`."""
        (realm, _), known = await self._whose(), await self.all()
        builds = {folded(each.name): each.name for each in known if each.name}
        if name:
            found = [each for each in known if each.key == works.key_of(name)]
            found.sort(key=lambda each: each.dimension != realm.dimension)
            why = f"no build called {quoted(name, 60)} is remembered"
            if near := difflib.get_close_matches(folded(name), builds):
                why += f"; did you mean {' or '.join(quoted(builds[each]) for each in near)}?"
        else:
            found = [
                each for each in known if (each.blueprint if only_builds else not each.is_undone)
            ]
            why = "no build is remembered" if only_builds else "we remember no change to undo"
        if not found:
            raise BodyError(why, reason=Reason.NOT_FOUND, hint="list the builds")
        if found[0].dimension != realm.dimension:
            why = f"{quoted(found[0].name or found[0].title, 80)} is in {found[0].dimension}"
            raise BodyError(why, reason=Reason.ELSEWHERE, hint="go there first")
        return found[0]

    async def changes(self, key: str) -> dict[BlockPos, Change]:
        realm, bot = await self._whose()
        return await self._writer.read(lambda db: works.changes(db, realm, bot, key))

    async def lay(self, work: Remembered, rows: Mapping[BlockPos, Change]) -> None:
        """See `works.lay`. It is written when this returns. Raises `BodyError`."""
        realm, bot = await self._whose()
        self._writer.enter(partial(works.lay, realm=realm, bot=bot, work=work, rows=rows))
        if not any((e.key, e.laid_by) == (work.key, work.laid_by) for e in await self.here()):
            raise Busy("we could not write down what stands on the site")

    async def note(self, work: Work, before: Mapping[BlockPos, str], after: str) -> None:
        """Changes that no click makes, so that the journal misses them."""
        realm, bot = await self._whose()

        def write(db: Connection) -> None:
            for cell, was in before.items():
                works.note(db, realm, bot, work, cell, was, after)

        self._writer.enter(write)
        await self._writer.read(lambda _: None)

    async def settle(
        self, key: str, restored: Collection[BlockPos], in_use: Collection[BlockPos]
    ) -> None:
        """See `works.settle`."""
        realm, bot = await self._whose()
        self._writer.enter(lambda db: works.settle(db, realm, bot, key, restored, in_use))
        await self._writer.read(lambda _: None)

    async def _whose(self) -> tuple[Realm, str]:
        world = await self._context.settled()
        return realm_of(self._worlds.key, world), world.name
