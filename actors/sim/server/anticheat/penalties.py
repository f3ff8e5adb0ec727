"""Every check, and what its flag does besides being written down."""

import math
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple


class Penalty(NamedTuple):
    """From which of a check's flags, counted from 1, each measure is taken."""

    cancel: float = math.inf
    set_back: float = math.inf


_CHECKS = {
    Penalty(): """
        AimDuplicateLook AimModulo360 AntiKB BadPacketsE BadPacketsJ BadPacketsM BadPacketsN
        BadPacketsR BadPacketsV BadPacketsX BadPacketsZ DuplicateRotPlace Hitboxes MultiActionsD
        NegativeTimer NoSwingBreak PacketOrderE PacketOrderH PacketOrderO PacketOrderP
        InvalidInteractCursor PositionBreakB Post Reach Simulation SprintG TransactionOrder
    """,
    Penalty(cancel=1): """
        AirLiquidBreak AirLiquidPlace BadPacketsA BadPacketsD BadPacketsF BadPacketsG BadPacketsH
        BadPacketsI BadPacketsL BadPacketsP BadPacketsQ BadPacketsY ChatB ChatC CrashB CrashF
        FarBreak FastBreak MultiActionsA MultiActionsB MultiActionsC MultiActionsE MultiActionsF
        MultiBreak MultiInteractA MultiInteractB PacketOrderB PacketOrderC PacketOrderF
        PacketOrderG PacketOrderI PacketOrderJ PacketOrderL PacketOrderM PositionBreakA
        InvalidInteractTarget RotationBreak SelfInteract WrongBreak
    """,
    Penalty(cancel=5): """
        FabricatedPlace FarPlace MultiPlace PacketOrderN PositionPlace RotationPlace
    """,
    Penalty(set_back=2): "TickTimer",
    Penalty(set_back=6): "NoSlow SprintB SprintC SprintD SprintE",
    Penalty(set_back=11): "GroundSpoof NoFall",
    Penalty(cancel=1, set_back=1): "Elytra SprintA",
    Penalty(cancel=1, set_back=11): "Timer",
}
PENALTIES: Mapping[str, Penalty] = MappingProxyType(
    {name: penalty for penalty, names in _CHECKS.items() for name in names.split()}
)
