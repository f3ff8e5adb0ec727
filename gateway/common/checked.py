"""Which independent programs each game version has been checked against."""

from collections.abc import Mapping
from types import MappingProxyType

_NODE = ("node-minecraft-protocol", "mineflayer")
_SQUID, _MINESTOM = "flying-squid", "Minestom"

CHECKED_AGAINST: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {
        "1.20.1": (*_NODE, _SQUID),
        "1.20.2": _NODE,
        "1.20.4": _NODE,
        "1.20.6": _NODE,
        "1.21.1": (*_NODE, _SQUID),
        "1.21.3": _NODE,
        "1.21.4": (*_NODE, _SQUID),
        "1.21.5": _NODE,
        "1.21.6": _NODE,
        "1.21.8": (*_NODE, _MINESTOM),
        "1.21.10": _NODE,
        "1.21.11": (*_NODE, _MINESTOM),
        "26.1.2": (*_NODE, _MINESTOM),
        "26.2": (_MINESTOM,),
        "26.3": (),
    }
)
NOT_CHECKED = "Mojang's own server and live Microsoft login were not available to test."
