"""Keeping memory level in long play."""

import gc
from typing import Any

import trio

from actors.runtime import off_loop
from gateway.process import tuning
from gateway.service.service import Service

_TRIM_SECONDS = 20.0
_TRIMS_A_COLLECTION = 6
"""A full collection can make a tick late, so it is rare."""


async def run(service: Service, *, task_status: trio.TaskStatus[Any]) -> None:
    task_status.started()
    while True:
        for _ in range(_TRIMS_A_COLLECTION):
            await trio.sleep(_TRIM_SECONDS)
            await off_loop(tuning.trim)
        # A world that we have left is held by cycles. Python counts objects, not the terrain in
        # them, so it would let many pile up.
        gc.collect()
