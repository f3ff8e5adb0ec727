"""The game client's own movement rules, to the last bit. No I/O and no waiting."""

from actors.movement.physics.tick import Physics

__all__ = ["Physics"]
