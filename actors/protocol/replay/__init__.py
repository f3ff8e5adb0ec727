"""A server's own packets, kept so that a spectator's client can be shown the same world."""

from actors.protocol.replay.packets import SPECTATOR as SPECTATOR
from actors.protocol.replay.packets import THRESHOLD as THRESHOLD
from actors.protocol.replay.recorder import Recorder as Recorder
from actors.protocol.replay.recording import Recording as Recording
