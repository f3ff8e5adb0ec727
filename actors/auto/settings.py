"""What the body does unasked."""

import enum

import attrs


class OnThreat(enum.StrEnum):
    WAKE = "wake"
    FLEE = "flee"
    DEFEND = "defend"


class AtNight(enum.StrEnum):
    NOTHING = "nothing"
    HUT = "hut"
    SLEEP = "sleep"
    SHELTER = "shelter"


@attrs.frozen(kw_only=True)
class Reflexes:
    enabled: bool = True
    """Off, the body does nothing unasked: no emergencies, habits, warnings or idle prompts."""
    on_threat: OnThreat = OnThreat.DEFEND
    danger_stop_work: bool = True
    """Whether a monster that hurts us interrupts an action. Emergencies always do."""
    auto_eat: bool = True
    auto_eat_at: int = 14
    wear_armor: bool = True
    pickup: bool = True
    avoid: bool = True
    watch_players: bool = True
    look_around: bool = True
    follow: str | None = None
    follow_distance: float = 3
    leash: float | None = None
    """The farthest that searches, hunts and flights stray. None is 256, once there is a home."""
    wake_at_dusk: bool = False
    wake_at_dawn: bool = False
    at_night: AtNight = AtNight.HUT
    player_near_radius: float = 24
    quiet_after_tool_ms: float = 6000
    """Habits that walk or turn wait this long after the model was last heard from."""
    idle_wake: bool = True
    idle_wake_sec: float = 5
    idle_wake_near_player_sec: float = 5
    min_idle_gap_sec: float = 5
    idle_wake_backoff: bool = True
    idle_wake_max_per_hour: int = 120
    standing: str | None = None
    """A long-term goal, repeated in idle prompts."""
