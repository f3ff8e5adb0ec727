"""A read-only mirror of the bot's world, which the user joins with their own game."""

from actors.spectate.mirror import PORT as PORT
from actors.spectate.mirror import Mirror as Mirror
from actors.spectate.mirror import NoSpectator as NoSpectator
from actors.spectate.mirror import open_mirror as open_mirror
