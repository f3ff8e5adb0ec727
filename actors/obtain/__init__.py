"""Coming by any item: plan, take the first step, and plan again from what the world then shows."""

from actors.obtain.loop import obtain
from actors.obtain.planner import carried, lacking
from actors.obtain.preview import preview
from actors.obtain.run import ObtainRun, ObtainState

__all__ = ["ObtainRun", "ObtainState", "carried", "lacking", "obtain", "preview"]
