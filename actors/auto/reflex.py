"""Something that the body wants to do unasked."""

from collections.abc import Awaitable, Callable

import attrs

from actors.body import BodyParts, Skill
from actors.movement import TravelRules
from actors.runtime import Priority


@attrs.frozen
class Reflex:
    name: str
    """Also what `Bot.doing` says meanwhile."""
    priority: Priority
    skill: Skill[object]
    alarm: str | None = None
    """What to tell the model, which also hears if it fails."""
    rank: int = 0
    """Among emergencies, a higher one interrupts a lower."""
    check: Callable[[BodyParts, TravelRules], Awaitable[None]] | None = None
    """Raises `BodyError` if it is hopeless, before anything is interrupted for it."""
    warns: bool = False
    """The model hears if it fails, though it has no `alarm`."""
