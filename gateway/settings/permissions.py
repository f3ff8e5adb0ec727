"""Whether a change to config.json lets the model do more than before."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

from actors import Area
from gateway.common.arguments import parameters
from gateway.settings.config import Config, ConfigFile
from gateway.settings.whitelist import Whitelist

TUNING = frozenset(
    {
        *("viewDistance", "walkAllowParkour", "walkDigCost", "walkPlaceCost", "walkMaxDropDown"),
        *("pfThinkTimeoutMs", "pfSearchRadius", "moveBudgetMs", "collectBudgetMs"),
        *("onThreat", "autoEatAt", "changeDetection"),
    }
)
"""Free to change. A key that is neither here nor in `_NARROWS` is the user's alone."""


def widened(before: ConfigFile, after: ConfigFile) -> list[str]:
    """The keys whose change only the user may make."""
    keys = []
    for each in parameters(Config):
        old, new = (getattr(config.values, each.attribute) for config in (before, after))
        narrows = _NARROWS.get(each.key)
        if old != new and each.key not in TUNING and not (narrows and narrows(old, new)):
            keys.append(each.key)
    # An unreadable key forbids everything, so mending it is the user's business too.
    keys += [key for key in before.problems_by_key if key not in (*TUNING, *after.problems_by_key)]
    return list(dict.fromkeys(keys))


def _is_off(_: object, new: object) -> bool:
    return not new


def _is_subset(old: Sequence[str], new: Sequence[str]) -> bool:
    return set(new) <= set(old)


def _allows_no_more(old: Sequence[str], new: Sequence[str]) -> bool:
    """A new pattern cannot be compared with the old list, so it counts as more."""
    before = Whitelist(old)
    names = [entry.removeprefix("/") for entry in set(new) - set(old)]
    return "*" in old or all(
        name != "*" and "/" not in name and before.allows(name) for name in names
    )


def _protects_no_less(old: Sequence[str], new: Sequence[str]) -> bool:
    areas = list(map(Area.parse, new))
    return all(
        any(
            area.dimension in (None, was.dimension) and was.low in area and was.high in area
            for area in areas
        )
        for was in map(Area.parse, old)
    )


_NARROWS: Mapping[str, Callable[[Any, Any], bool]] = MappingProxyType(
    {
        **dict.fromkeys(("allowAllCommands", "xray", "reconnect"), _is_off),
        **dict.fromkeys(
            ("walkCanDig", "walkCanPlace", "walkCanRide", "walkViaNether", "walkBreakCrafted"),
            _is_off,
        ),
        **dict.fromkeys(("acceptResourcePacks", "acceptCodeOfConduct"), _is_off),
        **dict.fromkeys(("expressEnabled", "expressBase"), _is_off),
        **dict.fromkeys(("transferHosts", "resourcePacks", "sharedAreas"), _is_subset),
        "commandWhitelist": _allows_no_more,
        "protectedAreas": _protects_no_less,
    }
)
