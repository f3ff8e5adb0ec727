"""Commands pass the gate too: what one would change, whom it would harm, and what it would run."""

from actors.gate.commands.check import check_command

__all__ = ["check_command"]
