"""One module a tool. To add one, write its module and list it here."""

from typing import Any

from gateway.calls.tool import Tool
from gateway.tools.actions import act, dig, give, move, sequence
from gateway.tools.admin import (
    admin_config,
    auto,
    capabilities,
    config,
    diag,
    events,
    instance,
    watch,
)
from gateway.tools.connection import (
    accounts,
    command,
    connect,
    disconnect,
    lan,
    ping,
    say,
    sessions,
    stop,
)
from gateway.tools.jobs import goal, task
from gateway.tools.memory import kit_express, kit_image, kit_memory, knowledge
from gateway.tools.senses import (
    find_path,
    inventory,
    observe,
    photo,
    query,
    reachable,
    scan,
    status,
)
from gateway.tools.senses import map as map_
from gateway.tools.workshop import build, chest, craft, furnace

TOOLS: tuple[Tool[Any], ...] = (
    accounts.TOOL,
    act.TOOL,
    admin_config.TOOL,
    auto.TOOL,
    build.TOOL,
    capabilities.TOOL,
    chest.TOOL,
    command.TOOL,
    config.TOOL,
    connect.TOOL,
    craft.TOOL,
    diag.TOOL,
    dig.TOOL,
    disconnect.TOOL,
    events.TOOL,
    find_path.TOOL,
    furnace.TOOL,
    give.TOOL,
    goal.TOOL,
    instance.TOOL,
    inventory.TOOL,
    kit_express.TOOL,
    kit_image.TOOL,
    kit_memory.TOOL,
    knowledge.TOOL,
    lan.TOOL,
    map_.TOOL,
    move.TOOL,
    observe.TOOL,
    photo.TOOL,
    ping.TOOL,
    query.TOOL,
    reachable.TOOL,
    say.TOOL,
    scan.TOOL,
    sequence.TOOL,
    sessions.TOOL,
    status.TOOL,
    stop.TOOL,
    task.TOOL,
    watch.TOOL,
)
