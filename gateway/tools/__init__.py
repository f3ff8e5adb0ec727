"""One module a tool. To add one, write its module and list it here."""

from importlib import import_module
from typing import Any

from gateway.calls.tool import Tool

_MODULES = {
    "actions": "act dig give menu move sequence",
    "admin": "admin_config auto capabilities config diag events instance watch",
    "connection": "accounts command connect disconnect lan pair ping say sessions stop",
    "jobs": "goal task",
    "memory": "kit_express kit_image kit_memory knowledge",
    "senses": "find_path inventory map observe photo query reachable scan status",
    "workshop": "build chest craft furnace",
}
"""By package. Each has a `TOOL`."""

_DECLARED = [
    import_module(f"{__name__}.{package}.{module}").TOOL
    for package, modules in _MODULES.items()
    for module in modules.split()
]
TOOLS: tuple[Tool[Any], ...] = tuple(sorted(_DECLARED, key=lambda tool: tool.name))
