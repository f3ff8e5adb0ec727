"""docs/reference/tools.md, written from the tools themselves: `python -m gateway.reference`."""

import inspect
import json
from pathlib import Path
from typing import Any

from actors.runtime.files import write_atomic
from gateway.calls.tool import Tool
from gateway.common.arguments import Parameter, parameters
from gateway.tools import TOOLS

PAGE = Path(__file__).resolve().parent.parent / "docs" / "reference" / "tools.md"

_INTRODUCTION = """\
# Tools

This page is generated: change the tool in `gateway/tools/`, then run `python -m gateway.reference`.

## Results

Some clients show a model only `structuredContent`, and others only the text, so a result has both
and each is complete. The text block is the `text` key followed by the keys below, or else the
result as JSON.

A result with a picture has no `structuredContent`, or some clients would drop the picture.
Its first block is the result as JSON, and the picture follows. So a program reads any result as
`reply.structured_content or json.loads(reply.content[0].text)`. The exception is a
build's [dry run](../guides/sites.md#what-a-dry-run-says) at a given x,y,z, which has both.

| Key | Meaning |
|---|---|
| `outcome` | `confirmed` by the server, `failed`, or `unknown`. Only `failed` sets `isError` |
| `reason`, `why`, `hint` | Unless confirmed: a short code, the cause, and what to do next |
| `remaining` | With reason `budget`: what is left, or null if it cannot be measured |
| `doing` | With reason `budget`: the reflex or other call that holds the body |
| `changes` | Every block `dug`, `placed` or `opened`, however the call ended |
| `gained` | What the inventory gained. A job adds up its steps, and may since have used some |
| `left` | What its digging dropped and it did not pick up |
| `notes` | Clamped values, arguments that look misspelt, and setbacks on the way |
| `wakeups` | Unread [wake-ups](../guides/reflexes.md) in one line, most urgent first, on errors too
|

An action is cancelled after 10 s and answers within 11 s. Running out of that budget is not an
error: repeat the call. Actions queue and never overlap, and time in the queue counts. Reading tools
do not wait for them. Cancelling a call stops its work. Connecting and leaving have no budget, and
`waitSec` waits for up to 50 s.

Angles are radians: yaw 0 faces north and grows westwards, and positive pitch is up. A stack is
`<item>x<count>` in a key. Text from players and servers is quoted, cut to length and labelled.

## Arguments

`"12"` is taken for a number and `"true"` for a boolean; an empty optional string counts as left
out. Null, other wrong types and numbers beyond a billion are refused. Unknown arguments are
ignored, but the usual slips are understood, such as `item` for `name`, `text` for `message`,
or `action` for the `mode` of `mc_act`. An argument that the chosen mode or action has no use
for is refused, unless it is at its default. Give all of `x`, `y` and `z` or none. Names may be ids
(`oak_log`), spelt out (`Oak Log`) or, for common things, Chinese.
"""


def page() -> str:
    return "\n".join([_INTRODUCTION, *map(_section, TOOLS)])


def _section(tool: Tool[Any]) -> str:
    parts = [f"## {tool.name}", tool.description]
    if rows := [_row(parameter) for parameter in parameters(tool.arguments)]:
        parts.append(
            "\n".join(["| Argument | Type | Default | Notes |", "|---|---|---|---|", *rows])
        )
    return "\n\n".join([*parts, inspect.cleandoc(tool.reference).strip()]) + "\n"


def _row(parameter: Parameter) -> str:
    rules = parameter.rules
    notes = [
        rules.about,
        ", ".join(f"`{choice}`" for choice in rules.choices),
        "Clamped to {} to {}".format(*rules.clamp) if rules.clamp else "",
        "From {} to {}".format(*rules.within) if rules.within else "",
    ]
    default = "" if parameter.default in (None, "") else f"`{json.dumps(parameter.default)}`"
    kind = "whole number" if parameter.kind is int else parameter.json_type
    cells = (f"`{parameter.key}`", kind, "required" if parameter.required else default)
    return f"| {' | '.join(cells)} | {'. '.join(filter(None, notes))} |"


if __name__ == "__main__":
    write_atomic(PAGE, page())
