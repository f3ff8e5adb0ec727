"""Reflexes and idle prompts: what the body does while the model thinks."""

from actors.auto.instinct import ATTACKING, Instinct
from actors.auto.settings import OnThreat, Reflexes

__all__ = ["ATTACKING", "Instinct", "OnThreat", "Reflexes"]
