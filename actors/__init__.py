"""A Minecraft player for Trio programs. Start with `open_bot`; only these names are public.

Each is imported when first named, so that `actors.runtime` can be had without the whole body.
`open_bot` brings all the others with it.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from actors.auto import OnThreat, Reflexes
    from actors.bot import Bot, open_bot
    from actors.connection import (
        ConnectionSettings,
        ConnectionState,
        Dial,
        NetworkError,
        Prompt,
        Quit,
        Target,
        listen_for_lan,
        parse_address,
    )
    from actors.connection.accounts import (
        AccountStore,
        AccountType,
        AccountView,
        AuthServices,
        DeviceCode,
    )
    from actors.events import COARSE as COARSE_KINDS
    from actors.events import KEPT as EVENTS_KEPT
    from actors.events import Event, one_line
    from actors.events import Kind as EventKind
    from actors.game import VERSIONS, BlockPos, Stack, UnknownName, Vec3, game_data
    from actors.inventory import BodyPart
    from actors.movement import TravelRules
    from actors.reports import Belongings, Status
    from actors.runtime import BodyError, Disconnected, Preempted, Unconfirmed
    from actors.settings import Settings
    from actors.skills.going import Gaze
    from actors.skills.routes import Plan, Waypoint
    from actors.skills.using import Opened
    from actors.watchdog import SWITCHABLE, Cause, Wakeup, Watchdog, WatchSettings
    from actors.world import Progress
    from actors.world.limits import Area, Limits

__all__ = [
    "COARSE_KINDS",
    "EVENTS_KEPT",
    "SWITCHABLE",
    "VERSIONS",
    "AccountStore",
    "AccountType",
    "AccountView",
    "Area",
    "AuthServices",
    "Belongings",
    "BlockPos",
    "BodyError",
    "BodyPart",
    "Bot",
    "Cause",
    "ConnectionSettings",
    "ConnectionState",
    "DeviceCode",
    "Dial",
    "Disconnected",
    "Event",
    "EventKind",
    "Gaze",
    "Limits",
    "NetworkError",
    "OnThreat",
    "Opened",
    "Plan",
    "Preempted",
    "Progress",
    "Prompt",
    "Quit",
    "Reflexes",
    "Settings",
    "Stack",
    "Status",
    "Target",
    "TravelRules",
    "Unconfirmed",
    "UnknownName",
    "Vec3",
    "Wakeup",
    "WatchSettings",
    "Watchdog",
    "Waypoint",
    "game_data",
    "listen_for_lan",
    "one_line",
    "open_bot",
    "parse_address",
]

_HOMES = {
    "auto": "OnThreat Reflexes",
    "bot": "Bot open_bot",
    "connection": (
        "ConnectionSettings ConnectionState Dial NetworkError Prompt Quit "
        "Target listen_for_lan parse_address"
    ),
    "connection.accounts": "AccountStore AccountType AccountView AuthServices DeviceCode",
    "events": "COARSE_KINDS EVENTS_KEPT Event one_line EventKind",
    "game": "VERSIONS BlockPos Stack UnknownName Vec3 game_data",
    "inventory": "BodyPart",
    "movement": "TravelRules",
    "reports": "Belongings Status",
    "runtime": "BodyError Disconnected Preempted Unconfirmed",
    "settings": "Settings",
    "skills.going": "Gaze",
    "skills.routes": "Plan Waypoint",
    "skills.using": "Opened",
    "watchdog": "SWITCHABLE Cause Wakeup Watchdog WatchSettings",
    "world": "Progress",
    "world.limits": "Area Limits",
}
_RENAMED = {"COARSE_KINDS": "COARSE", "EVENTS_KEPT": "KEPT", "EventKind": "Kind"}

if not TYPE_CHECKING:  # Or a type checker would accept any name.

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                module = importlib.import_module(f"{__name__}.{home}")
                globals()[name] = value = getattr(module, _RENAMED.get(name, name))
                return value
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
