"""Handing freed memory back to the system, which glibc does not do by itself."""

from typing import Any

import trio

from actors.runtime import off_loop
from gateway.process import tuning
from gateway.service.service import Service

_TRIM_SECONDS = 20.0


async def run(service: Service, *, task_status: trio.TaskStatus[Any]) -> None:
    task_status.started()
    while True:
        await trio.sleep(_TRIM_SECONDS)
        await off_loop(tuning.trim)
