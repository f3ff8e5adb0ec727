"""Plain async functions that compose the actors into whole actions."""

from actors.skills.body import Body, Organs
from actors.skills.performer import Perform, Performer, Skill

__all__ = ["Body", "Organs", "Perform", "Performer", "Skill"]
