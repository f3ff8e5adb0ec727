"""Telling the model what it may not have noticed: idleness, dusk, a full inventory, a worn tool."""

import math
from collections import deque

import trio

from actors.auto.habits import nearest_player
from actors.auto.settings import Reflexes
from actors.events import quoted
from actors.game.daytime import DUSK, NIGHT, time_word
from actors.watchdog import Cause, Watchdog
from actors.world import World
from actors.world.slots import FEET, HEAD, OFF_HAND

_LONGEST_GAP = 30 * 60
_HOUR = 3600
_SLIP = 40
_WORN, _NEARLY_BROKEN = 0.2, 0.05


class Prompter:
    def __init__(self, world: World, watchdog: Watchdog) -> None:
        self._world = world
        self._watchdog = watchdog
        self._busy_at = trio.current_time()
        self._prompted_at = -math.inf
        self._unanswered = 0
        self._this_hour: deque[float] = deque()
        self._warned: set[str] = set()
        self._is_dark: bool | None = None

    def tell_the_time(self, settings: Reflexes) -> None:
        """At dusk and at dawn, also when a night is slept through."""
        world, was_dark = self._world, self._is_dark
        time = world.sky.time_of_day
        # A slow server puts our count of the time back a little.
        if was_dark is not None and any(0 < edge - time < _SLIP for edge in (DUSK, NIGHT.stop)):
            return
        self._is_dark = is_dark = DUSK <= time < NIGHT.stop
        is_asked = settings.wake_at_dusk if is_dark else settings.wake_at_dawn
        if is_asked and was_dark not in (None, is_dark) and world.terrain.has_sky:
            news = "dusk: monsters are about to come out" if is_dark else "dawn: the night is over"
            self._watchdog.trigger(Cause.NOTICE, f"{news} (time {time})")

    def prompt_if_idle(self, settings: Reflexes, acted_at: float) -> None:
        """Each prompt that no action follows doubles the wait; merely listening is no answer."""
        now, world = trio.current_time(), self._world
        self._busy_at = max(self._busy_at, acted_at, self._watchdog.attended_at)
        if acted_at >= self._prompted_at:
            self._unanswered = 0
        while self._this_hour and now - self._this_hour[0] >= _HOUR:
            self._this_hour.popleft()
        player = nearest_player(world, settings.player_near_radius)
        wait = settings.idle_wake_near_player_sec if player else settings.idle_wake_sec
        gap = max(wait, settings.min_idle_gap_sec)
        if settings.idle_wake_backoff and self._unanswered:
            gap = max(gap, min(gap * 2 ** min(self._unanswered, 20), _LONGEST_GAP))
        due = now - self._busy_at >= wait and now - self._prompted_at >= gap
        allowed = settings.idle_wake and len(self._this_hour) < settings.idle_wake_max_per_hour
        if due and allowed and self._watchdog.armed:
            self._prompted_at, self._unanswered = now, self._unanswered + 1
            self._this_hour.append(now)
            self._watchdog.trigger(Cause.IDLE, idle_prompt(world, settings, now - self._busy_at))

    def warn(self, *, using_box: bool) -> None:
        """Once each time that something becomes so."""
        slots, warnings = self._world.slots, {}
        if slots.empty_slot() is None:
            warnings["full"] = "the inventory is full"
        for box in self._world.boxes_left():
            if box in self._warned or not using_box:
                warnings[box] = box
        for _, stack in slots.stacks((slots.held_slot, OFF_HAND, *range(HEAD, FEET + 1))):
            left = stack.traits.max_damage - stack.damage
            if stack.traits.max_damage and left <= _WORN * stack.traits.max_damage:
                stage = "breaking" if left <= _NEARLY_BROKEN * stack.traits.max_damage else "worn"
                warnings[f"{stack.name} {stage}"] = f"the {stack.name} has {left} uses left"
        for key in (key for key in warnings if key not in self._warned):
            self._watchdog.trigger(Cause.WARNING, warnings[key])
        # A worn tool that is merely put away is not news when it is taken up again.
        carried = {stack.name for _, stack in slots.stacks() if stack.damage}
        self._warned = set(warnings) | {key for key in self._warned if key.split()[0] in carried}


def idle_prompt(world: World, settings: Reflexes, seconds: float) -> str:
    vitals = world.vitals
    parts = [
        f"idle for {seconds:.0f} s at {world.pose.position.cell}",
        f"health {vitals.health:.0f}, food {vitals.food}, {time_word(world.sky.time_of_day)}",
    ]
    if player := nearest_player(world, settings.player_near_radius):
        parts.append(f"{quoted(world.entities.name_of(player))} is near")
    if settings.standing:
        parts.append(f"standing goal: {settings.standing}")
    return "; ".join(parts)
