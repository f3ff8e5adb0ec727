"""What the server says after a click."""

from actors.events import Event, EventKind, EventLog
from actors.runtime.text import plain_letters
from actors.world import World
from actors.world.labels import names_shown

MOST_CHAT = 10


def said_since(events: EventLog, world: World, seq: int) -> tuple[str, ...]:
    """The server's own lines after that event, with those in the name of an NPC nearby."""
    lines = [
        each for each in events.recent([EventKind.SYSTEM, EventKind.CHAT], seq) if not each.own
    ]
    is_claimed = any(line.claimed_channel for line in lines)
    npcs = plain_letters(" ".join(names_shown(world).values())).split() if is_claimed else []

    def is_the_servers(line: Event) -> bool:
        if line.claimed_channel and line.who not in world.entities.players.values():
            return plain_letters(line.who or "") in npcs
        return line.kind is EventKind.SYSTEM

    return tuple(line.text for line in filter(is_the_servers, lines))[:MOST_CHAT]
