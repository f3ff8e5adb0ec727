"""The arguments that all of mc_kit_memory's actions share."""

import attrs

from gateway.common.arguments import argument, missing
from gateway.common.values import Document
from gateway.notes.entries import CATEGORIES
from gateway.tools.shared.places import Located

_ACTIONS = (
    *("index", "kinds", "record", "read", "append", "write", "put", "delete", "search"),
    *("places", "mark", "forget", "share", "sameWorld", "chat", "events", "instructions"),
)


@attrs.frozen(kw_only=True)
class Arguments(Located):
    action: str = argument(default="index", choices=_ACTIONS)
    kind: str | None = argument(choices=[*CATEGORIES, "rule"])
    key: str | None = argument()
    text: str | None = argument()
    source: str | None = argument("File to put")
    origin: str | None = argument(key="from")
    version: str | None = argument()
    ok: bool | None = argument()
    condition: str | None = argument()
    path: str | None = argument()
    topic: str | None = argument()
    server: str | None = argument()
    content: Document | None = argument()  # noqa: RUF009 (a field, and immutable)
    name: str | None = argument()
    query: str | None = argument()
    limit: int = argument(default=30, clamp=(1, 100))


def needed(key: str, value: str | None) -> str:
    if value is None or not value.strip():
        raise missing(key)
    return value
