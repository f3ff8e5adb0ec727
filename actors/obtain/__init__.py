"""Coming by any item: plan, take the first step, and plan again from what the world then shows."""

from actors.obtain.loop import obtain, preview
from actors.obtain.run import ObtainRun

__all__ = ["ObtainRun", "obtain", "preview"]
