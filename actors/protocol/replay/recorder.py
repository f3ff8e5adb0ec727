"""Following one link to a server, through each configuration and login."""

import logging

from actors.game import GameData
from actors.protocol import messages as m
from actors.protocol.errors import ProtocolError
from actors.protocol.replay.kept import Kept
from actors.protocol.replay.packets import Packets
from actors.protocol.replay.recording import Recording
from actors.protocol.schema import MISSHAPEN
from actors.protocol.states import State

_CONFIGURATION = ("feature_flags", "select_known_packs", "registry_data", "tags")
"""In the order that a client needs them. The bot knows no packs, so registries come in full."""
_MOST_BYTES = 32 * 2**20

logger = logging.getLogger(__name__)


class Recorder:
    """A `Tap`. What it cannot read costs that packet, and never the link."""

    def __init__(self, game: GameData) -> None:
        self.game = game
        self.recording: Recording | None = None
        """None between worlds."""
        self._packets = {state: Packets(game, state) for state in State}
        self._bot: m.LoginSuccess | None = None
        self._configuration = Kept[str](_MOST_BYTES)
        self._counts: dict[str, int] = {}
        """Of the packets of this configuration. A client keeps what it leaves out."""

    def received(self, state: State, packet: bytes) -> None:
        try:
            self._take(state, self._packets[state], packet)
        except (ProtocolError, *MISSHAPEN) as error:
            logger.debug("spectators miss a packet: %r", error)

    def stop(self) -> None:
        """For good."""
        self.recording = self._bot = None

    def sent(self, message: m.Message) -> None:
        if self.recording and isinstance(message, m.Swing):
            self.recording.swing(off_hand=message.off_hand)

    def _take(self, state: State, packets: Packets, packet: bytes) -> None:
        match state, name := packets.name_of(packet):
            case State.LOGIN, "success":
                fields = packets.read(packet, "username")
                self._bot = m.LoginSuccess(fields["uuid"], fields["username"])
            case State.CONFIGURATION, _ if name in _CONFIGURATION:
                if name not in self._counts:
                    self._configuration.drop(name)
                self._counts[name] = self._counts.get(name, 0) + 1
                frame = packets.tags(packet) if name == "tags" else packets.frame(packet)
                self._configuration.put(name, self._counts[name], frame)
            case State.PLAY, "start_configuration":
                self.recording, self._counts = None, {}
            case State.PLAY, "login" if self._bot:
                self.recording = None
                frames = [each for name in _CONFIGURATION for each in self._configuration.of(name)]
                self.recording = Recording(self.game, self._bot, frames, packet)
            case State.PLAY, _ if self.recording:
                self.recording.take(name, packet)
