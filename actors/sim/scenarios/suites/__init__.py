"""Whole tasks, scored by the server. Each module has a `SUITE`."""

from actors.sim.scenarios.suites import (
    building,
    dragon,
    fights,
    goals,
    guard,
    items,
    settling,
    survival,
    travel,
)
from actors.sim.scenarios.suites.trial import Choice, Part, Result, Suite, Trial

SUITES = (
    travel.SUITE,
    survival.SUITE,
    goals.SUITE,
    guard.SUITE,
    items.SUITE,
    settling.SUITE,
    building.SUITE,
    fights.SUITE,
    dragon.SUITE,
)

__all__ = ["SUITES", "Choice", "Part", "Result", "Suite", "Trial"]
