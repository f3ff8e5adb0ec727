"""How a bot is, as the feed's state message."""

from typing import Any

from actors import Bot, Stack, Status, one_line
from actors.jobs import Job
from gateway.live import messages
from gateway.tools.shared import views
from gateway.tools.shared.places import exact

_LONGEST_NAME = 64
_CLOCK_TICKS = 100
"""A finer clock would make every state a new one."""
_MOST_GAINS = 6


def state_of(bot: Bot) -> str:
    link, status, job = bot.connection, views.status_or_none(bot), bot.jobs.current
    return messages.text(
        messages.Topic.STATE,
        online=status is not None,
        phase=link.phase,
        lastError=link.last_error and one_line(link.last_error),
        name=link.name and _name(link.name),
        server=link.target and link.target.host,
        version=link.version and link.version.name,
        doing=bot.doing,
        job=job and _job(job),
        player=status and _player(status),
        inventory=status and _inventory(bot),
    )


def pose_of(status: Status) -> dict[str, Any]:
    return {
        "position": exact(status.position),
        "yaw": round(status.yaw % 360, 1),
        "pitch": round(status.pitch, 1),
    }


def _player(status: Status) -> dict[str, Any]:
    return pose_of(status) | {
        "dimension": _name(status.dimension),
        "gamemode": status.game_mode,
        "timeOfDay": status.time_of_day // _CLOCK_TICKS * _CLOCK_TICKS,
        "weather": status.weather,
        "health": round(status.health, 1),
        "food": status.food,
        "air": views.air_points(status),
        "players": [_name(name) for name in status.players[: views.MOST_PLAYERS]],
        "playersTotal": len(status.players),
    }


def _inventory(bot: Bot) -> dict[str, Any]:
    owned = bot.belongings()
    return {
        "items": [{"slot": slot} | _stack(stack) for slot, stack in sorted(owned.slots.items())],
        "heldSlot": owned.held_slot,
        "freeSlots": owned.free_slots,
    }


def _stack(stack: Stack) -> dict[str, Any]:
    most = stack.traits.max_damage
    return {
        "name": _name(stack.name),
        "count": stack.count,
        "customName": stack.shown_name and _name(stack.shown_name),
        "durability": {"left": most - stack.damage, "of": most} if most else None,
    }


def _job(job: Job) -> dict[str, Any]:
    keys = ("id", "kind", "goal", "status", "phase", "done", "total", "unit", "remark")
    gained = dict(job.deeds.gained.most_common(_MOST_GAINS))
    return {key: getattr(job, key) for key in keys} | {"gained": gained}


def _name(name: str) -> str:
    return one_line(name, _LONGEST_NAME)
