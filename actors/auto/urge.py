"""Something that the body wants to do unasked."""

import attrs

from actors.runtime import Priority
from actors.skills import Skill


@attrs.frozen
class Urge:
    name: str
    """Also what `Bot.doing` says meanwhile."""
    priority: Priority
    skill: Skill[object]
    alarm: str | None = None
    """What to tell the model. It is told how it ended too."""
    rank: int = 0
    """Among emergencies, a higher one interrupts a lower."""
