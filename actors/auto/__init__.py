"""Reflexes and idle prompts: what the body does while the model thinks."""

from actors.auto.runner import ATTACKING, LOOKING, ReflexRunner
from actors.auto.settings import OnThreat, Reflexes

__all__ = ["ATTACKING", "LOOKING", "OnThreat", "ReflexRunner", "Reflexes"]
