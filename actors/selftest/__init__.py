"""A conformance run: the bot plays short scenes in a glass room, and the server judges each."""

from actors.selftest.box import Box
from actors.selftest.checks import ALL_CHECKS, CHECKS, Check
from actors.selftest.results import Outcome, Report, Result
from actors.selftest.run import SelfTest

__all__ = ["ALL_CHECKS", "CHECKS", "Box", "Check", "Outcome", "Report", "Result", "SelfTest"]
