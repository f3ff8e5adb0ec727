"""`bot.jobs`: work that goes on between calls."""

from actors.jobs.api import Jobs, Spec
from actors.jobs.kind import Preview
from actors.jobs.record import JobStatus
from actors.jobs.tool_plan import STEP_STATES, StepRunner
from actors.jobs.view import Job, Step

__all__ = ["STEP_STATES", "Job", "JobStatus", "Jobs", "Preview", "Spec", "Step", "StepRunner"]
