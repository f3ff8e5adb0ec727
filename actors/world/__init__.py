"""The mirror of what the server told us, our pose, and questions about both."""

from actors.world.entities import Entity
from actors.world.mirror import World
from actors.world.pose import Pose, Posture
from actors.world.progress import Change, Progress
from actors.world.terrain import Terrain

__all__ = ["Change", "Entity", "Pose", "Posture", "Progress", "Terrain", "World"]
