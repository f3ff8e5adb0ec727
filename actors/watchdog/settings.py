"""Which happenings wake the model."""

import enum

import attrs
import regex

from actors.runtime import BodyError, Reason
from actors.runtime.patterns import MOST_PATTERNS, checked_pattern


class Cause(enum.StrEnum):
    MENTION = "mention"
    NEARBY_SPEECH = "nearbySpeech"
    ANY_CHAT = "anyChat"
    DAMAGE = "damage"
    DEATH = "death"
    TELEPORT = "teleport"
    DISCONNECT = "disconnect"
    PUSHED = "pushed"
    ITEM_PICKUP = "itemPickup"
    PLAYER_JOIN = "playerJoin"
    PLAYER_LEAVE = "playerLeave"
    VISUAL_CHANGE = "visualChange"
    HEARTBEAT = "heartbeat"
    # These have no switch in `wake_on`.
    TOPIC = "topic"
    REMINDER = "reminder"
    EMERGENCY = "emergency"
    THREAT = "threat"
    WARNING = "warning"
    IDLE = "idle"
    NOTICE = "notice"
    JOB = "job"


SWITCHABLE = tuple(Cause)[: tuple(Cause).index(Cause.HEARTBEAT) + 1]


@attrs.frozen(kw_only=True)
class WatchSettings:
    """Raises `BodyError` for a pattern that is not a regular expression."""

    auto_arm: bool = True
    notify_on_disarm: bool = True
    near_radius: float = 16
    heartbeat_sec: float = 300
    observe_window_ms: float = 2000
    """Triggers this soon after the first share its wake-up."""
    topic_window_sec: float = 120
    """Any chat this soon after a wake-up for chat wakes again."""
    follow_up_after_sec: float = 45
    """One reminder of a wake-up that nobody attended to; 0 for none."""
    max_wake_per_minute: int = 6
    mention_patterns: tuple[str, ...] = (
        *("deepseek", r"deep\s*seek", r"\bds\b", r"\bdsh\b", r"\bai\b", "agent", "机器人", "麦块"),
    )
    """Our own name always counts too."""
    wake_on: frozenset[Cause] = frozenset(SWITCHABLE[: SWITCHABLE.index(Cause.PUSHED)])

    def __attrs_post_init__(self) -> None:
        if len(self.mention_patterns) > MOST_PATTERNS:
            raise BodyError(f"at most {MOST_PATTERNS} mention patterns", reason=Reason.BAD_ARGUMENT)
        for pattern in self.mention_patterns:
            try:
                checked_pattern(pattern)
            except regex.error as error:
                raise BodyError(
                    f"the mention pattern {pattern[:60]!r} cannot be used: {error}",
                    reason=Reason.BAD_ARGUMENT,
                    hint="give a regular expression",
                ) from None

    def wants(self, cause: Cause) -> bool:
        return cause not in SWITCHABLE or cause in self.wake_on
