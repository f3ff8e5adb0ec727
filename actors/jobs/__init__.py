"""`bot.jobs`: work that goes on between calls."""

from actors.builder.sketch import Sketch
from actors.jobs.api import Jobs
from actors.jobs.kind import Preview, Spec
from actors.jobs.record import JobStatus
from actors.jobs.snapshot import Job, Step
from actors.jobs.steps import STEP_STATES, Action, Did, Repeat, StepReader, StepRunner

__all__ = [
    "STEP_STATES",
    "Action",
    "Did",
    "Job",
    "JobStatus",
    "Jobs",
    "Preview",
    "Repeat",
    "Sketch",
    "Spec",
    "Step",
    "StepReader",
    "StepRunner",
]
