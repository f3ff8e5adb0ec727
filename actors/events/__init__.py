"""The event log that every part of the body writes to."""

from actors.events.circumstances import Circumstances as Circumstances
from actors.events.log import COARSE_KINDS as COARSE_KINDS
from actors.events.log import DISCONNECTED as DISCONNECTED
from actors.events.log import EVENTS_KEPT as EVENTS_KEPT
from actors.events.log import Clickable as Clickable
from actors.events.log import Event as Event
from actors.events.log import EventKind as EventKind
from actors.events.log import EventLog as EventLog
from actors.events.log import now_ms as now_ms
from actors.events.log import same_player as same_player
from actors.runtime.text import one_line as one_line
from actors.runtime.text import quoted as quoted
