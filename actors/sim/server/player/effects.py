"""The effects on a player, and their running out."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

from actors.protocol import messages as m

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

FOREVER = -1


@attrs.define
class Effect:
    amplifier: int
    ticks: int


class Effects:
    def __init__(self, player: Player) -> None:
        self.active: dict[str, Effect] = {}
        self._player = player

    def level(self, name: str) -> int:
        """0 without the effect, 1 for its weakest form."""
        return self.active[name].amplifier + 1 if name in self.active else 0

    def add(self, name: str, amplifier: int = 0, ticks: int = FOREVER) -> None:
        self._player.send(m.EffectAdded(self._player.id, name, amplifier, ticks))
        self.active[name] = Effect(amplifier, ticks)
        if name == "absorption":
            self._player.absorption = 4.0 * (amplifier + 1)

    def remove(self, name: str) -> None:
        del self.active[name]
        self._player.send(m.EffectRemoved(self._player.id, name))

    def send_all(self) -> None:
        for name, effect in self.active.items():
            self._player.send(m.EffectAdded(self._player.id, name, effect.amplifier, effect.ticks))

    def tick(self) -> None:
        for name, effect in list(self.active.items()):
            if effect.ticks != FOREVER:
                effect.ticks -= 1
                if effect.ticks <= 0:
                    self.remove(name)
