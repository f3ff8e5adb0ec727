"""Bots played against the simulator in virtual time, with the invariants that must hold."""

from actors.sim.scenarios.clock import run_virtually
from actors.sim.scenarios.invariants import Broken
from actors.sim.scenarios.neighbour import play_beside_homestead
from actors.sim.scenarios.play import Record, play
from actors.sim.scenarios.script import Call, Scenario, Upset, random_scenario

__all__ = [
    "Broken",
    "Call",
    "Record",
    "Scenario",
    "Upset",
    "play",
    "play_beside_homestead",
    "random_scenario",
    "run_virtually",
]
