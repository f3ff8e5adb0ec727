"""The hands: digging, placing and using blocks, each judged by the server's answer."""

from actors.hands.digger import PAUSE_TICKS, Dig, Dug
from actors.hands.hands import Hands, Place, Placed, Use

__all__ = ["PAUSE_TICKS", "Dig", "Dug", "Hands", "Place", "Placed", "Use"]
