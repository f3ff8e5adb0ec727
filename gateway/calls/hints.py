"""Adding tools to a hint. The body says what to do in plain words, since it knows of no tools."""

import re
from collections.abc import Collection, Mapping
from types import MappingProxyType

from actors import BodyError, Reason, one_line

_LONGEST_HINT = 1000
_TOOL_NAME = re.compile(r"\bmc_[a-z_]+")
_BETWEEN_CLAUSES = re.compile("(?=; |, or |, then )")
_JOINING = {"mc_accounts": "account", "mc_lan": "LAN", "mc_ping": "ping", "mc_connect": "join "}
_JOINING_REASONS = (
    *("dropped", "duplicate-login", "kicked", "no-status", "not-ready"),
    *("not-whitelisted", "online-mode", "protocol", "refused", "server-closed", "unknown-host"),
    *("transfer-refused", "wrong-version", "account-required", "unknown-account"),
    *("ambiguous-account", Reason.TIMEOUT, Reason.CRASHED),
)
ANY_REASON = {
    "mc_status": "bot's status",
    "mc_events": "recent events",
    "mc_query": "look a",
    "mc_inventory": "the inventory",
    "mc_scan": "scan ",
    "mc_menu show": "show the menu",
    "mc_menu close": "close the menu",
    "mc_act break": "break ",
    "mc_goal obtain": "obtain ",
    "mc_task resume": "resume",
}
"""Tools, with the words that call for them whatever the reason."""

HELPFUL_TOOLS: Mapping[str, Mapping[str, str]] = MappingProxyType(
    {
        **dict.fromkeys(_JOINING_REASONS, _JOINING),
        "chat-unavailable": {"mc_connect force": "rejoin", "mc_accounts": "account"},
        Reason.AMBIGUOUS: {"mc_command": "run "},
        Reason.BAD_ARGUMENT: {
            "mc_command": "a command",
            "mc_connect": "join",
            "mc_task": "list the jobs",
            "mc_sequence": "without a job",
        },
        Reason.BUSY: {"mc_task cancel": "cancel"},
        Reason.COMPILING: {"mc_query": "queries", "mc_map": "maps"},
        Reason.ELSEWHERE: {"mc_connect": "go back", "mc_task cancel": "cancel"},
        Reason.ENDED: {"mc_goal": "new"},
        Reason.FULL: {
            "mc_goal store": "store",
            "mc_chest put": "store",
            "mc_act toss": "toss",
            "mc_goal obtain": "chest",
            "mc_act place": "place",
        },
        Reason.GONE: {"mc_act use": "a use", "mc_command": "a command"},
        Reason.NO_FUEL: {"mc_dig": "dig", "mc_furnace": ""},
        Reason.NO_ITEM: {"mc_act equip": "equip", "mc_dig": "dig", "mc_craft": "craft"},
        Reason.NO_RECIPE: {
            "mc_furnace": "smelt it",
            "mc_furnace list": "list",
            "mc_craft": "craft",
        },
        Reason.NO_ROOM: {"mc_move": "move"},
        Reason.NO_TABLE: {"mc_craft": ""},
        Reason.NO_TARGET: {
            "mc_say": "chat",
            "mc_move": "move ",
            "mc_craft": "craft",
            "mc_status": "online",
            "mc_kit_memory places": "remembered places",
            "mc_kit_memory sameWorld": "same world",
        },
        Reason.NO_TASK: {"mc_task": ""},
        Reason.NO_TOOL: {"mc_goal obtain": "tool", "mc_act anvil": "anvil"},
        Reason.NO_WAY_OUT: {"mc_say": "chat"},
        Reason.NOT_ALLOWED: {"mc_chest put": "chest", "mc_act attack": "attack"},
        Reason.NOT_FOUND: {"mc_goal goto": "go "},
        Reason.NOT_OURS: {
            "mc_move": "move",
            "mc_act attack": "attack",
            "mc_act place": "place it",
            "mc_act use": "use it",
            "mc_chest": "chest",
            "mc_kit_memory share": "shared",
        },
        Reason.NOT_SPAWNED: {"mc_connect force": "rejoin"},
        Reason.OCCUPIED: {"mc_furnace": "smelt"},
        Reason.OFFLINE: {"mc_connect": "join "},
        Reason.OUT_OF_REACH: {"mc_move": "move", "mc_dig": "dig", "mc_act toward": "toward"},
        Reason.SERVER_REFUSED: {"mc_goal goto": "land"},
        Reason.STUCK: {"mc_move": "move"},
        Reason.UNCONFIRMED: {"mc_act look": "aim"},
        Reason.UNLOADED: {"mc_move": "closer"},
        Reason.UNOBTAINABLE: {"mc_chest take": "other means", "mc_say": "other means"},
        Reason.UNREACHABLE: {
            **_JOINING,
            "mc_query can_stand": "can stand",
            "mc_goal goto": "somewhere else",
        },
        Reason.UNSAFE: {"mc_act attack": "kill"},
        Reason.WRONG_MODE: {"mc_say": "chat", "mc_command": "/give"},
    }
)
"""By reason, each tool with the words of a hint that call for it, as one reason has many causes."""
_SUGGESTED = {tool.split()[0] for tools in (ANY_REASON, *HELPFUL_TOOLS.values()) for tool in tools}
_SUGGESTED |= {"mc_capabilities", "mc_config", "mc_instance", "mc_kit_image"}
"""Every tool that a hint names. A player or a file may be called mc_something too."""


def only_listed(hint: str, listed: Collection[str]) -> str:
    """`hint` without the clauses that name a tool which is not `listed`."""
    unlisted = _SUGGESTED.difference(listed)
    clauses = _BETWEEN_CLAUSES.split(hint)
    kept = "".join(each for each in clauses if unlisted.isdisjoint(_TOOL_NAME.findall(each)))
    return re.sub("^[;,] (or |then )?", "", kept) or "ask the user: the tool for this is not listed"


def hint_for(error: BodyError, listed: Collection[str]) -> str:
    """The error's hint, followed by those of the `listed` tools that do what it says."""
    hint = one_line(error.hint, _LONGEST_HINT) or "check the bot's status and the recent events"
    if _TOOL_NAME.search(hint):  # The gateway's own hints have chosen already.
        return hint
    helpful = [*HELPFUL_TOOLS.get(error.reason, {}).items(), *ANY_REASON.items()]
    asked_for = (tool for tool, words in helpful if re.search(f"(?<![a-z]){words}", hint))
    tools = [tool for tool in asked_for if tool.split()[0] in listed]
    return f"{hint} ({', '.join(dict.fromkeys(tools))})" if tools else hint
