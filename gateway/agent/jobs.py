"""Telling the owner how each job ended. The words come from the ledger, never from the model."""

from collections.abc import Callable
from typing import NoReturn

import attrs

from actors import Reason
from actors.jobs import JobStatus
from actors.runtime import Signal
from gateway.agent.phrases import Phrase
from gateway.agent.voice import Asker, CallTool, Voice
from gateway.calls.results import Outcome
from gateway.calls.tool import Result

UNDER_WAY = (JobStatus.RUNNING, JobStatus.WAITING, JobStatus.PAUSED)
_LOOK_SECONDS = 30
"""A job that is cancelled, or ended by another process, wakes nobody."""


@attrs.frozen
class _Promise:
    asker: Asker
    goal: str


class JobWatch:
    def __init__(self, call: CallTool, voice: Voice, ended: Callable[[str, str], None]) -> None:
        """`ended` is given a job's id and its last report."""
        self._call, self._voice, self._ended = call, voice, ended
        self._promises: dict[str, _Promise] = {}
        self._stale = False
        self._stirred = Signal()

    def goal_of(self, job: Result) -> str:
        promise = self._promises.get(job["taskId"])
        return promise.goal if promise else str(job["goal"])

    def watch(self, task_id: str, asker: Asker, goal: str) -> None:
        self._promises[task_id] = _Promise(asker, goal)
        self.stir()

    def adopt(self, job: Result, asker: Asker) -> None:
        """Watch it in the ledger's words, unless we already do."""
        if (task_id := job["taskId"]) not in self._promises:
            self.watch(task_id, asker, job.get("goal") or task_id)

    async def adopt_all(self, asker: Asker) -> None:
        for job in await self.under_way():
            self.adopt(job, asker)

    def stir(self) -> None:
        self._stale = True
        self._stirred.fire()

    async def under_way(self) -> list[Result]:
        listing = await self._call("mc_task", {"action": "list", "limit": 100})
        return [job for job in listing.fields.get("tasks", ()) if job["status"] in UNDER_WAY]

    async def run(self) -> NoReturn:
        while True:
            await self._stirred.until(lambda: self._stale, _LOOK_SECONDS)
            self._stale = False
            for task_id in list(self._promises):
                reply = await self._call("mc_task", {"action": "get", "taskId": task_id})
                job = reply.fields
                if job.get("reason") == Reason.NO_TASK:
                    del self._promises[task_id]
                elif "status" in job and job["status"] not in UNDER_WAY:
                    promise = self._promises.pop(task_id)
                    if job["status"] != JobStatus.CANCELLED:
                        self._report(promise, job)
                        self._ended(task_id, reply.text)

    def _report(self, promise: _Promise, job: Result) -> None:
        asker, goal = promise.asker, promise.goal
        if job.get("outcome") == Outcome.CONFIRMED:
            self._voice.tell(asker, Phrase.DONE, goal=goal)
        elif "why" in job:
            self._voice.tell(asker, Phrase.BLOCKED, goal=goal, why=asker.cause(job))
        else:
            self._voice.tell(asker, Phrase.UNCONFIRMED, goal=goal)
