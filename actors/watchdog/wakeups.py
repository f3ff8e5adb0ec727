"""Wake-ups, and which of them nothing else may crowd out."""

import attrs

from actors.watchdog.settings import Cause

VITAL = (Cause.DEATH, Cause.DISCONNECT, Cause.JOB)
"""The model would wait for ever, or act on a false belief, if it missed one of these."""


@attrs.frozen
class Wakeup:
    at: int
    cause: Cause
    text: str
    """One line, with what players said in JSON quotes."""
    running: str | None = None
    """What the body was doing."""
    seq: int | None = None
    """Of its event in the log."""

    @property
    def is_vital(self) -> bool:
        return self.cause in VITAL


def keep(kept: list[Wakeup], new: Wakeup, most: int) -> None:
    """Append `new`, keeping the newest `most` of each vital cause, and as many of all the rest."""
    kept.append(new)
    if new.is_vital:
        rivals = [each for each in kept if each.cause is new.cause]
    else:
        rivals = [each for each in kept if each.cause not in VITAL]
    if len(rivals) > most:
        kept.remove(rivals[0])
