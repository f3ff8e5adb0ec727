"""Whether we know which world this is. A proxy may change it with any respawn."""

from collections.abc import Callable

import attrs

from actors.protocol import messages as m
from actors.runtime import Signal


@attrs.define
class Arrival:
    """Of one stay."""

    switched: bool
    """The stay began without a new login."""
    hashed_seed: int
    settled: bool = False
    """From a login or a respawn until this is set, nothing acts and nothing is remembered."""
    moves: int = 0
    """How often the stay has turned out to go on in another world."""
    respawns: int = 0
    """Counting the times that the chunks were replaced without one."""
    upsets: int = 0
    """How often it was unsettled, by a respawn or by what we found."""
    after_death: bool = False
    fresh: set[tuple[int, int]] = attrs.Factory(set)
    """The chunks sent since the last respawn. Any other may be left over from another world."""
    inspect: Callable[[tuple[int, int]], None] | None = None
    """Shown each new chunk before anything is concluded from it. It may `unsettle`."""
    changed: Signal = attrs.Factory(Signal)

    def settle(self) -> None:
        self.settled = True
        self.changed.fire()

    def apply(self, message: m.Message, *, dead: bool) -> None:
        """Before the world applies it."""
        match message:
            case m.Respawn():
                self.hashed_seed = message.hashed_seed
                self._start_over(after_death=dead)
            case m.UnloadChunk():
                self.fresh.discard((message.x, message.z))

    def note_chunk(self, chunk: tuple[int, int], is_changed: Callable[[], bool]) -> None:
        """Before it is loaded.

        Minestom, which shows no seed, moves a player between the worlds of one dimension with no
        respawn: it only sends other chunks in place of those that we hold.
        """
        if self.settled and not self.hashed_seed and chunk in self.fresh and is_changed():
            self._start_over(after_death=False)
        self.fresh.add(chunk)

    def _start_over(self, *, after_death: bool) -> None:
        self.respawns += 1
        self.after_death, self.fresh = after_death, set()
        self.unsettle()

    def unsettle(self) -> None:
        self.settled = False
        self.upsets += 1
        self.changed.fire()
