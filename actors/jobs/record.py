"""One row of the ledger. It is the stored JSON itself, so keys that we do not know survive."""

import enum
import math
from types import MappingProxyType
from typing import Any

import attrs

from actors.connection.address import Address
from actors.context import Whereabouts
from actors.events import now_ms, one_line
from actors.runtime import BodyError, Reason

Json = dict[str, Any]

MOST_ATTEMPTS = 3
_KEPT_HISTORY = 40
UNCOUNTED = frozenset(
    {Reason.BUDGET, Reason.TIMEOUT, Reason.PREEMPTED, Reason.OFFLINE, Reason.RESPAWNED}
)
"""Interruptions, which say nothing against the work."""
_ERROR_KINDS = MappingProxyType(
    {kind: kind for kind in ("no-tool", "no-target", "unreachable", "server-refused", "full")}
    | {kind: kind for kind in ("budget", "timeout", "preempted")}
    | dict.fromkeys(("stuck", "unloaded", "out-of-reach"), "unreachable")
    | dict.fromkeys(("offline", "respawned", "died"), "aborted")
)
"""The format has fewer kinds than we have reasons."""
_SHAPES = MappingProxyType[str, type](
    dict.fromkeys(("kind", "goal", "phase", "pauseReason"), str)
    | dict.fromkeys(("progress", "params", "meta", "attempts", "lastError", "goalSpec"), dict)
    | dict.fromkeys(("steps", "history"), list)
    | dict.fromkeys(("epoch", "maxAttempts", "updatedAt"), int)
)
_META_SHAPES = MappingProxyType[str, type](
    dict.fromkeys(("home", "memo", "result"), dict) | {"setbacks": int, "summary": str}
)


class JobStatus(enum.StrEnum):
    RUNNING = "running"
    WAITING = "waiting"
    PAUSED = "paused"
    BLOCKED = "blocked"
    FAILED = "failed"
    DONE = "done"
    CANCELLED = "cancelled"

    @property
    def live(self) -> bool:
        return self not in (JobStatus.FAILED, JobStatus.DONE, JobStatus.CANCELLED)


@attrs.frozen
class Home:
    """Where a job was started, and so the only place where it means anything."""

    server: str
    player: str
    dimension: str
    world: str = ""
    """Its key. Earlier releases had none."""

    @property
    def key(self) -> str:
        return self.world or str(Address.read(self.server))

    def __str__(self) -> str:
        return f"{self.player} in {self.dimension} on {self.server}"


@attrs.frozen
class Here:
    """Where we are."""

    home: Home
    world: Whereabouts

    def is_world_of(self, home: Home) -> bool:
        return home.key in self.world.names

    def suits(self, home: Home) -> bool:
        """But for the world."""
        return (home.player, home.dimension) == (self.home.player, self.home.dimension)

    def may_be_world_of(self, home: Home) -> bool:
        """We doubt it, or know nothing of that world but that it was at this host."""
        unknown = home.key not in self.world.others and self.is_beside(home)
        return unknown or home.key in self.world.doubted

    def is_beside(self, home: Home) -> bool:
        return Address.read(home.server).is_beside(Address.read(self.home.server))

    def why_not(self, home: Home) -> str | None:
        """Why a job of ours waits, if the world is another than one might think."""
        if self.is_world_of(home) or home.player != self.home.player:
            return None
        if self.may_be_world_of(home):
            why = self.world.doubted.get(home.key, "we have no record of that one")
            return (
                f"this may not be the world where it was started: {why}."
                " If it is, call mc_task resume"
            )
        if self.is_beside(home):
            return (
                f"this is not the world where it was started: {self.world.others[home.key]}."
                " It goes on when we are back there"
            )
        return None


@attrs.define(eq=False)
class JobRecord:
    record: Json

    @classmethod
    def new(
        cls, kind: str, goal: str, spec: Json, goal_spec: Json, unit: str, home: Home
    ) -> "JobRecord":
        """The ledger gives it its id."""
        now, total = now_ms(), goal_spec["count"] if goal_spec["unit"] == unit else 0
        return cls(
            {
                "taskId": None,
                "kind": kind,
                "goal": one_line(goal),
                "status": JobStatus.WAITING.value,
            }
            | {"phase": "planning", "params": spec, "goalSpec": goal_spec}
            | {"progress": {"done": 0, "total": total, "unit": unit}}
            | {"steps": [], "maxAttempts": MOST_ATTEMPTS, "attempts": {}}
            | dict.fromkeys(("checkpoint", "lastError", "loopDetected", "epochWhy"))
            | {"history": [{"at": now, "text": "Started."}], "epoch": 1}
            | {"meta": {"home": attrs.asdict(home), "memo": {}}}
            | dict.fromkeys(("epochAt", "startedAt", "updatedAt"), now)
        )

    @property
    def id(self) -> str | None:
        """None until it is in the ledger."""
        task_id: str | None = self.record["taskId"]
        return task_id

    @property
    def kind(self) -> str:
        return self.record.get("kind") or "custom"

    @property
    def goal(self) -> str:
        return one_line(self.record.get("goal") or self.kind)

    @property
    def status(self) -> JobStatus:
        return JobStatus(self.record["status"])

    @property
    def steps(self) -> list[Json]:
        return self.record.get("steps") or []

    @property
    def next_step(self) -> Json | None:
        return next((s for s in self.steps if s.get("status") not in ("done", "skipped")), None)

    @property
    def home(self) -> Home | None:
        stored = self.read("meta").get("home")
        if not stored:
            return None
        return Home(*(str(stored.get(field.name, "")) for field in attrs.fields(Home)))

    def is_at(self, here: Here | None) -> bool:
        home = self.home
        return bool(home and here and here.suits(home) and here.is_world_of(home))

    @property
    def counts(self) -> tuple[int, int]:
        """Done, and the total."""
        progress = self.read("progress")
        return int(progress.get("done") or 0), int(progress.get("total") or 0)

    @property
    def most_attempts(self) -> int:
        return self.record.get("maxAttempts") or MOST_ATTEMPTS

    def read(self, key: str) -> Json:
        return self.record.get(key) or {}

    def part(self, *keys: str) -> Json:
        """The object at that path, to change in place. It is made if need be."""
        place = self.record
        for key in keys:
            if place.get(key) is None:
                place[key] = {}
            place = place[key]
        return place

    def update(self, **keys: Any) -> None:
        if any(self.record.get(key) != value for key, value in keys.items()):
            self.record |= keys | {"updatedAt": now_ms()}

    def note(self, text: str) -> None:
        entry = {"at": now_ms(), "text": one_line(text)}
        self.update(history=[*(self.record.get("history") or []), entry][-_KEPT_HISTORY:])

    def become(self, status: JobStatus, why: str | None = None) -> None:
        """`why` is what it waits for, or why it ended."""
        self.update(status=status.value, pauseReason=why if status.live else None)
        if not status.live:
            self.update(endedAt=now_ms())
            if status is not JobStatus.CANCELLED:
                self.update(phase=status.value)
            self.part("meta")["summary"] = one_line(why or status)
            self.new_epoch(f"{status.title()}{f': {why}' if why else '.'}")

    def tidy(self) -> None:
        """Once nothing is working on it."""
        if not self.status.live:
            self.read("meta").pop("memo", None)

    def new_epoch(self, why: str) -> None:
        epoch = (self.record.get("epoch") or 1) + 1
        self.update(epoch=epoch, epochWhy=one_line(why), epochAt=now_ms())
        self.note(why)

    def fail(self, action: str, error: BodyError, *, retryable: bool = True) -> int:
        """Record it, and return how often in a row it has counted."""
        now, why, kind = now_ms(), one_line(error.why), _ERROR_KINDS.get(error.reason, "unknown")
        self.update(
            lastError={"kind": kind, "reason": why, "detail": error.reason, "action": action}
            | {"at": now, "retryable": retryable, "hint": one_line(error.hint)}
        )
        row = self.part("attempts").setdefault(f"{action}:{error.reason}", {"firstAt": now})
        row |= {"count": row.get("count", 0) + 1, "lastReason": why, "at": now}
        if error.reason in UNCOUNTED:
            row["uncounted"] = True
            return 0
        self.note(f"Failed: {why}")
        count: int = row["count"]
        return count

    def block(self, action: str, error: BodyError, count: int) -> None:
        loop = {"key": f"{action}:{error.reason}", "count": count, "reason": one_line(error.why)}
        self.update(loopDetected=loop | {"at": now_ms()})
        self.become(JobStatus.BLOCKED)
        self.note("Blocked.")

    def forgive(self) -> None:
        self.update(attempts={}, loopDetected=None)


def flaw_in(record: object) -> str | None:
    """Why this cannot be a task."""
    if not isinstance(record, dict) or not isinstance(record.get("taskId"), str):
        return 'has no "taskId"'
    if record.get("status") not in tuple(JobStatus):
        return 'has no known "status"'
    if key := _misshapen(record, _SHAPES) or _misshapen(record.get("meta") or {}, _META_SHAPES):
        return f'has a "{key}" of the wrong type'
    task = JobRecord(record)
    rows = [*task.steps, *(record.get("history") or []), *task.read("attempts").values()]
    if not all(isinstance(row, dict) for row in rows):
        return "has a step, an attempt or a line of history that is not an object"
    counts = [task.read("progress").get(key) or 0 for key in ("done", "total")]
    counts += [row.get("count", 0) for row in task.read("attempts").values()]
    counts += [step.get("attempts") or 0 for step in task.steps]
    if not all(isinstance(n, int) or (isinstance(n, float) and math.isfinite(n)) for n in counts):
        return "has a count that is not a number"
    return None


def _misshapen(record: Json, shapes: MappingProxyType[str, type]) -> str | None:
    wrong = (k for k, kind in shapes.items() if not isinstance(record.get(k), kind | None))
    return next(wrong, None)
