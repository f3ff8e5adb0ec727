"""Which tools are listed: --tools, and those that need a flag of their own."""

from collections.abc import Mapping
from typing import Any, get_args

from gateway.calls.tool import Tool, ToolSet
from gateway.common.quoting import quoted
from gateway.common.values import did_you_mean
from gateway.settings.environment import Environment, Misuse
from gateway.tools import TOOLS

_PREFIX = "mc_"


def listed_tools(environment: Environment) -> list[Tool[Any]]:
    """Words count from left to right, and a leading removal starts from all. Raises `Misuse`."""
    tools = {tool.name.removeprefix(_PREFIX): tool for tool in TOOLS}
    given = {None: True, "--instances": environment.instances, "MC_OWNER": environment.owner}
    offered = {name for name, tool in tools.items() if given[tool.only_with]}
    groups = {name: {name} for name in tools} | {"all": offered}
    for group in get_args(ToolSet):
        groups[group] = {name for name in offered if group in tools[name].sets}
    groups["readonly"] |= {name for name in offered if tools[name].read_only}
    words = environment.tools
    chosen = set(offered) if not words or words[0].startswith("-") else set()
    for word in words:
        members = _members(word.removeprefix("-"), groups)
        chosen = chosen - members if word.startswith("-") else chosen | members
    if withheld := [tools[name] for name in sorted(chosen - offered)]:
        raise Misuse(f"--tools: {withheld[0].name} needs {withheld[0].only_with}")
    if not chosen:
        raise Misuse("--tools leaves no tool")
    return [tool for name, tool in tools.items() if name in chosen]


def _members(word: str, groups: Mapping[str, set[str]]) -> set[str]:
    name = word.strip().lower().removeprefix(_PREFIX)
    if name not in groups:
        raise Misuse(
            f"--tools: no tool or set is named {quoted(word, 40)}{did_you_mean(name, groups)}"
        )
    return groups[name]
