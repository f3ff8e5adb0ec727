"""The one set of messages that every version's packets are turned into and made from.

Registry, tag, effect and attribute names carry no "minecraft:" prefix; channels and cookie keys do.
"""

from actors.protocol.messages.actions import *  # noqa: F403
from actors.protocol.messages.base import *  # noqa: F403
from actors.protocol.messages.chat import *  # noqa: F403
from actors.protocol.messages.displays import *  # noqa: F403
from actors.protocol.messages.recipes import *  # noqa: F403
from actors.protocol.messages.session import *  # noqa: F403
from actors.protocol.messages.vehicles import *  # noqa: F403
from actors.protocol.messages.windows import *  # noqa: F403
from actors.protocol.messages.world import *  # noqa: F403
