"""Reflexes and idle prompts: what the body does while the model thinks."""

from actors.auto.actor import Auto
from actors.auto.runner import ATTACKING, LOOKING
from actors.auto.settings import AtNight, OnThreat, Reflexes

__all__ = ["ATTACKING", "LOOKING", "AtNight", "Auto", "OnThreat", "Reflexes"]
