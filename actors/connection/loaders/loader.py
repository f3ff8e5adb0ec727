"""What a conversation with a loader is, and what those of one login share."""

from collections.abc import Iterable
from typing import ClassVar

import attrs

from actors.connection.kicks import NEEDS_MODS
from actors.connection.link import Link
from actors.connection.loaders.demands import Demands
from actors.connection.state import Phase, StateHolder
from actors.game import Version
from actors.protocol import messages as m
from actors.protocol.errors import DecodeError
from actors.protocol.loaders.payloads import Numbers, is_id
from actors.runtime import BodyError

MOST_REGISTRIES = 2**10
MOST_NAMES = 2**20
MOST_BLAMED = 4
"""Mods that one error names."""


class NeedsMods(BodyError):
    reason = NEEDS_MODS
    hint = "ask the operator whether the server can do without that mod, or make it optional"


class Rejoin(NeedsMods):
    """We have learnt something with which the next login may get further."""


@attrs.define
class Exchange:
    link: Link
    state_holder: StateHolder
    version: Version
    demands: Demands
    numbers: Numbers = attrs.Factory(dict)
    """Gathered until `apply`, since each renumbering rebuilds the game's tables."""
    unanswered: dict[str, None] = attrs.Factory(dict)
    """The channels on which mods have spoken since the server last moved on, in order."""

    @property
    def phase(self) -> Phase:
        return self.state_holder.state.phase

    def learn(self, numbers: Numbers) -> None:
        known = self.numbers | numbers
        if len(known) > MOST_REGISTRIES or sum(map(len, known.values())) > MOST_NAMES:
            raise DecodeError(f"we keep {MOST_REGISTRIES} registries and {MOST_NAMES} names")
        self.numbers = known

    def apply(self) -> None:
        if self.numbers:
            self.link.renumber(self.numbers)

    def forget(self) -> None:
        self.numbers = {}
        self.link.forget_numbers()
        self.state_holder.post(loader=None)


class Loader:
    """Says nothing until the server has shown that it runs this loader."""

    name: ClassVar[str]

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange

    def handle(self, message: m.Message) -> m.Message | bytes | None:
        """`message` if it is left to others, None if it is dealt with, or the packet it holds.

        Raises `DecodeError`, which costs only the message, and `NeedsMods`.
        """
        raise NotImplementedError

    def _recognise(self) -> None:
        self._exchange.state_holder.post(loader=self.name)

    def _send(self, channel: str, data: bytes = b"") -> None:
        self._exchange.link.send(m.PluginMessage(channel, data))


def mods_of(channels: Iterable[str]) -> str:
    """Such as 'the mod "gems" (channel gems:sync)'. A channel's namespace is its mod's id."""
    mods = {channel.partition(":")[0]: channel for channel in channels if is_id(channel)}
    named = [f'"{mod}" (channel {channel})' for mod, channel in list(mods.items())[:MOST_BLAMED]]
    more = f" and {len(mods) - len(named)} more" if len(mods) > len(named) else ""
    return f"the mod{'s' * (len(mods) > 1)} {', '.join(named)}{more}" if mods else "a mod"
