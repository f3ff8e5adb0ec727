"""Reflexes and idle prompts: what the body does while the model thinks."""

from actors.auto.instinct import ATTACKING, LOOKING, Instinct
from actors.auto.settings import OnThreat, Reflexes

__all__ = ["ATTACKING", "LOOKING", "Instinct", "OnThreat", "Reflexes"]
