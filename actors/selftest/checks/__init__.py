"""The checks, one file for each subject.

Each public async function there is a check, named `subject.function`, and they run in order.
"""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from types import MappingProxyType

from actors.selftest.checks import (
    bucket,
    chat,
    container,
    craft,
    death,
    dig,
    eat,
    fight,
    inventory,
    move,
    place,
    station,
)
from actors.selftest.scene import Scene

Check = Callable[[Scene], Awaitable[None]]

_SUBJECTS = (
    move,
    dig,
    place,
    inventory,
    container,
    craft,
    station,
    eat,
    fight,
    bucket,
    chat,
    death,
)

CHECKS: Mapping[str, Check] = MappingProxyType(
    {
        f"{subject.__name__.rpartition('.')[2]}.{name}": function
        for subject in _SUBJECTS
        for name, function in vars(subject).items()
        if inspect.iscoroutinefunction(function)
        and function.__module__ == subject.__name__
        and not name.startswith("_")
    }
)
