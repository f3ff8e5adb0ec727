"""The checks, one file for each subject.

Each public async function there is a check, named `subject.function`, and they run in order.
"""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from importlib import import_module
from types import MappingProxyType

from actors.selftest.scene import Scene

Check = Callable[[Scene], Awaitable[None]]

_SUBJECTS = (
    "move dig place inventory container craft station worktop brew trade "
    "eat plant animal fight monster nether_mob light bucket portal use throw ride glide chat death"
)

_LASTING = ("portal.round_trip",)

ALL_CHECKS: Mapping[str, Check] = MappingProxyType(
    {
        f"{subject}.{name}": function
        for subject in _SUBJECTS.split()
        for name, function in vars(import_module(f"{__name__}.{subject}")).items()
        if inspect.iscoroutinefunction(function)
        and function.__module__ == f"{__name__}.{subject}"
        and not name.startswith("_")
    }
)
CHECKS: Mapping[str, Check] = MappingProxyType(
    {name: check for name, check in ALL_CHECKS.items() if name not in _LASTING}
)
"""Those that leave no trace. The others run only if they are named."""
