"""mc_kit_memory, which serves two memories."""

from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import by_action
from gateway.session.instructions import Instructions
from gateway.tools.memory.kit_memory import notes, recalling
from gateway.tools.memory.kit_memory.fields import READS, Arguments


async def run(call: Call, arguments: Arguments) -> Result:
    if arguments.action == "instructions":
        return {"text": call.session.part(Instructions).text}
    if action := recalling.ACTIONS.get(arguments.action):
        result = await action(call, arguments)
        call.notes += call.bot.recall.problems
        return result
    return await notes.run(call, arguments)


TOOL = Tool(
    "mc_kit_memory",
    "Notes (record: kind, key, text; search: query), places (mark: name) and past chat.",
    Arguments,
    run,
    reads=by_action(**READS),
    reference="""
        [Memory](../guides/memory.md) has the formats and limits. A note is named by `path`, from the memory
        root, or by `topic`, which means `<server>/<topic>.md`. `server` defaults to the subserver,
        else the host, else `_global`.

        | Action | Takes | Does |
        |---|---|---|
        | `index`, `kinds` | | Lists the notes; counts the entries of each kind |
        | `record` | `kind`, `key`, `text`; `from`, `version`, `ok`, `condition` | Keeps one fact. A repeated key sums successes and failures. `ok` false needs `condition` |
        | `read` | `path` or `topic` | Returns text, a folder's entries or a picture |
        | `append` | `path` or `topic`, `text`; `key` | Adds a line, or replaces the one with that key |
        | `write` | `path` or `topic`, `content` | Replaces a whole note |
        | `put` | `source`; `name` or `path` | Copies a file in from the workspace |
        | `delete` | `path` or `topic`; `key` | Removes a file, a whole folder, or the entry with that key |
        | `search` | `query`; `path` or `server` | Finds lines, in any case |
        | `places` | `query` | Nearest first: a kind, a block, or an item seen in a container. Ores only on request |
        | `mark`, `forget` | `name`; `x`, `y`, `z` | Names a spot, by default ours; forgets a name or a position |
        | `share` | `x`, `y`, `z`; `ok` | When the user says so: lets the bot [use as its own](../guides/memory.md#sharing-with-the-bot) the chest, field, pen, boat, cart or saddled horse there. `ok` false ends that |
        | `sameWorld` | | Where that is in doubt, says that this is [the world that we were in](../guides/memory.md#which-world-this-is) |
        | `chat`, `events` | `query`, `name` | Searches kept chat, or deaths, damage and connections. `name` is the speaker |
        | `instructions` | | The server's [instructions](../guides/memory.md#instructions-and-resources), for a client that cut them short |
    """,  # noqa: E501
)
