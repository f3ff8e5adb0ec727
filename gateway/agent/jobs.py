"""Telling the owner how each job ended. The words come from the ledger, never from the model."""

from collections.abc import Callable, Iterator
from typing import NoReturn

import attrs

from actors import Reason
from actors.jobs import JobStatus
from actors.runtime import Signal
from gateway.agent.chat import Asker, CallTool, ChatSender
from gateway.agent.phrases import THEN, Phrase, Words
from gateway.calls.results import Outcome
from gateway.calls.tool import Result

UNDER_WAY = (JobStatus.RUNNING, JobStatus.WAITING, JobStatus.PAUSED)
_LOOK_SECONDS = 30
"""A job that is cancelled, or ended by another process, wakes nobody."""


@attrs.frozen
class _Watched:
    asker: Asker
    goal: Words
    then: Words | None = None
    """The last step of a plan, if it goes on as a job of its own."""

    @property
    def whole(self) -> Words:
        return THEN.joining([self.goal, self.then]) if self.then else self.goal


class JobWatch:
    def __init__(
        self, call: CallTool, sender: ChatSender, ended: Callable[[str, str], None]
    ) -> None:
        """`ended` is given a job's id and its last report."""
        self._call, self._sender, self._ended = call, sender, ended
        self._watched: dict[str, _Watched] = {}
        self._stale = False
        self._check_wanted = Signal()

    def goal_of(self, job: Result) -> Words:
        watched = self._watched.get(job["taskId"])
        return watched.whole if watched else Words(job["goal"], job["goal"])

    def watch(self, task_id: str, asker: Asker, goal: Words, then: Words | None = None) -> None:
        self._watched[task_id] = _Watched(asker, goal, then)
        self.check_soon()

    def adopt(self, job: Result, asker: Asker) -> None:
        """Watch it in the ledger's words, unless we already do."""
        if (task_id := job["taskId"]) not in self._watched:
            goal = job.get("goal") or task_id
            self.watch(task_id, asker, Words(goal, goal))

    async def adopt_all(self, asker: Asker) -> None:
        for job in await self.under_way():
            self.adopt(job, asker)

    def check_soon(self) -> None:
        self._stale = True
        self._check_wanted.fire()

    async def under_way(self) -> list[Result]:
        listing = await self._call("mc_task", {"action": "list", "limit": 100})
        return [job for job in listing.fields.get("tasks", ()) if job["status"] in UNDER_WAY]

    async def run(self) -> NoReturn:
        while True:
            await self._check_wanted.until(lambda: self._stale, _LOOK_SECONDS)
            self._stale = False
            for task_id in list(self._watched):
                reply = await self._call("mc_task", {"action": "get", "taskId": task_id})
                job = reply.fields
                if job.get("reason") == Reason.NO_TASK:
                    del self._watched[task_id]
                elif "status" in job and job["status"] not in UNDER_WAY:
                    watched = self._watched.pop(task_id)
                    if job["status"] != JobStatus.CANCELLED:
                        self._report(watched, job)
                        self._ended(task_id, reply.text)

    def _report(self, watched: _Watched, job: Result) -> None:
        asker, goal, steps = watched.asker, watched.goal, job.get("steps", ())
        if "why" in job:
            self._sender.tell(asker, Phrase.BLOCKED, goal=watched.whole, why=asker.cause(job))
            return
        confirmed = job.get("outcome") == Outcome.CONFIRMED
        answer = asker.wording(Phrase.DONE if confirmed else Phrase.UNCONFIRMED, goal=goal)
        whole = job.get("result", {})
        results = [whole.get(step["id"], {}) for step in steps] or [whole]
        for result in results:
            answer += "".join(map(asker.reading, _shortfalls(result)))
        if left := sum(job.get("left", {}).values()):
            answer += asker.wording(Phrase.LEFT_LYING, count=left)
        self._sender.say(asker, answer)
        if task_id := results[-1].get("goesOnAs"):
            self.watch(task_id, asker, watched.then or goal)


def _shortfalls(result: Result) -> Iterator[Words]:
    """What a bare "done" would hide."""
    if result.get("bed") is False:
        yield Phrase.NO_BED.words()
    if result.get("dark"):
        yield Phrase.STILL_DARK.words(count=result["dark"])
    if result.get("skipped"):
        yield Phrase.SKIPPED.words()
    if result.get("pickedUp") == {}:
        yield Phrase.NOTHING_PICKED_UP.words()
    if result.get("leftLying"):
        yield Phrase.SOME_LEFT.words()
    if result.get("lost"):
        yield Phrase.LOST.words()
    if result.get("ripe") == 0:
        yield Phrase.NOTHING_RIPE.words()
