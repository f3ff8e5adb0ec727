"""What runs beside the bots in every mode: one module each, whose `run` is a `Feature`.

Every start imports them all, so heavy imports go inside `run`.
"""

from gateway.features import changes, health, memory_trim, spectate, view
from gateway.service.service import Feature

FEATURES: tuple[Feature, ...] = (changes.run, health.run, memory_trim.run, spectate.run, view.run)
