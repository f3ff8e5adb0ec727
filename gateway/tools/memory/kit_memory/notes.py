"""The actions on the notes that the model writes."""

import time

import attrs

from actors import BodyError, ConnectionState, Reason, one_line
from actors.runtime import off_loop
from gateway.calls.tool import Call, Result
from gateway.common.arguments import BadArgument, missing, needed
from gateway.notes import reading, writing
from gateway.notes.entries import CATEGORIES, GLOBAL, Entry
from gateway.notes.paths import Paths, server_folder, topic_file
from gateway.pictures import save
from gateway.tools.memory.kit_memory.fields import Arguments

LONGEST_KEY, LONGEST_RECORD, LONGEST_LINE, LONGEST_DETAIL = 60, 1000, 4000, 200
_MOST_PROBLEMS = 5


async def run(call: Call, arguments: Arguments) -> Result:
    session, folder = call.session, arguments.server or _folder(call.bot.connection)

    def work() -> tuple[Result, _NoteActions]:
        actions = _NoteActions(Paths(session.workspace), arguments, folder)
        try:
            result: Result = getattr(actions, arguments.action)()
        except OSError as error:
            raise BodyError(
                f"cannot {arguments.action} {error.filename or 'it'}: {error.strerror}",
                reason=Reason.UNWRITABLE_FILE,
                hint="check the memory root's permissions and free space",
            ) from error
        return result, actions

    result, actions = await off_loop(work, abandon=arguments.action in ("index", "kinds", "search"))
    call.notes += actions.problems[:_MOST_PROBLEMS]
    if actions.image:
        save.show(call, actions.image)
    return result


def _folder(state: ConnectionState) -> str:
    if state.target and (state.online or state.reconnecting):
        return server_folder(state.target.host, state.target.subserver)
    return GLOBAL


@attrs.define
class _NoteActions:
    """A method for each action on notes. They block."""

    paths: Paths
    arguments: Arguments
    folder: str
    problems: list[str] = attrs.Factory(list)
    image: bytes | None = None

    def index(self) -> Result:
        return reading.index(self.paths, self.problems)

    def kinds(self) -> Result:
        return reading.kinds(self.paths, self.problems)

    def record(self) -> Result:
        given = self.arguments
        purpose = f'record needs one of {", ".join(CATEGORIES)}, a "key" and "text"'
        kind = needed("kind", given.kind, purpose)
        if kind not in CATEGORIES:
            why = "rules are the user's: you may read RULES.md, but not change it"
            raise BodyError(why, reason=Reason.NOT_ALLOWED, hint='record it with kind "exp"')
        if given.ok is False and not given.condition:
            raise missing("condition", "a failure is only of use with its circumstances")
        entry = Entry(
            key=_key(needed("key", given.key)),
            text=_line("text", needed("text", given.text), LONGEST_RECORD),
            source=given.origin and _line("from", given.origin, LONGEST_DETAIL),
            updated=time.strftime("%Y-%m-%d"),
            ok=int(given.ok is True),
            fail=int(given.ok is False),
            version=given.version and _line("version", given.version, LONGEST_DETAIL),
            condition=given.condition and _line("condition", given.condition, LONGEST_RECORD),
        )
        category = CATEGORIES[kind]
        stored, fields = writing.record(self.paths, f"{self.folder}/{category.file}", entry)
        details = attrs.asdict(stored)
        details["updatedAt"] = details.pop("updated")
        note = "merged with the earlier entry" if fields["merged"] else "recorded"
        details["text"] = f"{fields['path']}, {note}: {stored.text}"
        return details | fields | {"kind": kind, "label": category.label, "note": note}

    def read(self) -> Result:
        found = reading.read(self.paths, self.paths.find(self._path(or_global=True)))
        self.image = found.image
        return found.fields

    def append(self) -> Result:
        given = self.arguments
        text = _line("text", needed("text", given.text), LONGEST_LINE)
        entry = Entry(given.key and _key(given.key), text)
        return writing.append(self.paths, self._path(or_global=True), entry)

    def write(self) -> Result:
        content = needed("content", self.arguments.content or self.arguments.text)
        if "\0" in content:
            raise BadArgument('"content" has a NUL character, so it is not text')
        return writing.write(self.paths, self._path(), content)

    def put(self) -> Result:
        given = self.arguments
        source = self.paths.workspace.resolve(needed("source", given.source))
        name = f"{given.name or given.topic or source.stem}{source.suffix}"
        return writing.put(self.paths, given.path or f"{self.folder}/{name}", source)

    def delete(self) -> Result:
        if key := self.arguments.key:
            return writing.delete_entry(self.paths, self._path(), key)
        return writing.delete(self.paths, self._path())

    def search(self) -> Result:
        given = self.arguments
        query, scope = needed("query", given.query), given.path or given.server
        under = reading.existing(self.paths, self.paths.find(scope)) if scope else None
        return reading.search(self.paths, under, query, given.limit, self.problems)

    def _path(self, *, or_global: bool = False) -> str:
        """With `or_global`, a topic that only the global folder has means that one."""
        given = self.arguments
        if given.path:
            return given.path
        if not (given.topic or given.kind in CATEGORIES):
            raise missing("path", f"{given.action} needs a path or a topic")
        name = topic_file(given.topic) if given.topic else CATEGORIES[given.kind or ""].file
        own, shared = f"{self.folder}/{name}", f"{GLOBAL}/{name}"
        if or_global and not given.server and not self.paths.find(own).real.exists():
            return shared if self.paths.find(shared).real.exists() else own
        return own


def _line(key: str, text: str, longest: int) -> str:
    if len(text) > longest:
        raise BadArgument(f'"{key}" has {len(text)} characters, and may have {longest}')
    return needed(key, " ".join(one_line(text, longest).split()))


def _key(key: str) -> str:
    if "**" in key or key.endswith("*"):
        raise BadArgument('"key" cannot contain "**" or end in "*", which would end it early')
    return _line("key", key, LONGEST_KEY)
