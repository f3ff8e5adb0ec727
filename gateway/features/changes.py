"""Change detection, for each bot whose config.json asks for it."""

from typing import Any

import trio

from actors.runtime import supervise
from gateway.service.service import Service


async def run(service: Service, *, task_status: trio.TaskStatus[Any]) -> None:
    sessions = [gateway.session for gateway in service.gateways.values()]
    watching = [session for session in sessions if session.config.values.change_detection]
    if not watching:
        task_status.started()
        return
    from gateway.pictures.changes import Watcher

    watchers = list(map(Watcher, watching))
    async with trio.open_nursery() as nursery:
        for watcher in watchers:
            nursery.start_soon(supervise, "change detection", watcher.run)
        task_status.started()
