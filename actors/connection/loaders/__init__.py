"""Joining servers that run Fabric, Forge or NeoForge, with no mods of our own."""

from actors.connection.loaders.demands import Demands as Demands
from actors.connection.loaders.demands import DemandStore as DemandStore
from actors.connection.loaders.dispatch import Loaders as Loaders
from actors.connection.loaders.loader import Rejoin as Rejoin
