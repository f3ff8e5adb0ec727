"""Noting hurts and deaths in the event log, and coming back to life."""

from collections.abc import Callable

import trio

from actors.events import EventLog, Kind
from actors.protocol import messages as m
from actors.skills.body import Organs

_RETRY_SECONDS = 2.0
_LAST_WORDS_SECONDS = 0.25


class Chronicler:
    """A listener for the world. Servers send the cause of a hurt just before the new health."""

    def __init__(self, organs: Organs, events: EventLog) -> None:
        self._world = organs.world
        self._events = events
        self._health: float | None = None
        self._cause = ""
        self._attacker: str | None = None
        self.epitaph = ""

    def __call__(self, message: m.Message) -> None:
        world = self._world
        match message:
            case m.Damage(entity_id=world.entity_id):
                attacker = world.entities.get(message.attacker_id or -1)
                self._attacker = world.entities.name_of(attacker) if attacker else None
                self._cause = f" by {self._attacker}" if attacker else f" ({message.type})"
            case m.Death(entity_id=world.entity_id):
                self.epitaph = message.message
            case m.Health():
                before, self._health = self._health, world.vitals.health
                if before is not None and self._health < before:
                    text = f"hurt{self._cause}: health {before:.0f} to {self._health:.0f}"
                    self._events.add(Kind.DAMAGE, text, who=self._attacker)
                    self._cause, self._attacker = "", None


async def keep_alive(organs: Organs, events: EventLog, send: Callable[[m.Message], None]) -> None:
    world, chronicler = organs.world, Chronicler(organs, events)
    with world.listening(chronicler):
        while True:
            await world.until(lambda: world.vitals.dead)
            await trio.sleep(_LAST_WORDS_SECONDS)
            how = f": {chronicler.epitaph}" if chronicler.epitaph else ""
            events.add(Kind.LIFECYCLE, f"died at {world.pose.position.cell}{how}")
            chronicler.epitaph = ""
            while world.vitals.dead:
                send(m.RequestRespawn())
                await world.until(lambda: not world.vitals.dead, _RETRY_SECONDS)
            await organs.motor.until(lambda: organs.motor.loaded)
            events.add(Kind.LIFECYCLE, f"respawned at {world.pose.position.cell}")
