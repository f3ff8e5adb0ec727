"""The arguments that all of mc_kit_memory's actions share."""

from types import MappingProxyType

import attrs

from gateway.common.arguments import argument
from gateway.common.values import Document
from gateway.notes.entries import CATEGORIES
from gateway.tools.shared.places import Located

_NOTE = "path topic kind server"
READS = MappingProxyType(
    {
        **dict.fromkeys(("index", "kinds"), ""),
        "record": "kind key text from version ok condition server",
        "read": _NOTE,
        "append": f"{_NOTE} text key",
        "write": f"{_NOTE} content|text",
        "put": "source name topic path server",
        "delete": f"{_NOTE} key",
        "search": "query path server limit",
        "places": "query limit",
        "mark": "name x",
        "forget": "name|x",
        "share": "x ok",
        "sameWorld": "",
        **dict.fromkeys(("chat", "events"), "query name limit"),
        "instructions": "",
    }
)


@attrs.frozen(kw_only=True)
class Arguments(Located):
    action: str = argument(default="index", choices=list(READS))
    kind: str | None = argument(choices=[*CATEGORIES, "rule"])
    key: str | None = argument()
    text: str | None = argument()
    source: str | None = argument()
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
