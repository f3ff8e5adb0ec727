"""Bots played against the simulator in virtual time, with the invariants that must hold."""

from actors.sim.scenarios.clock import run_virtually

__all__ = ["run_virtually"]
