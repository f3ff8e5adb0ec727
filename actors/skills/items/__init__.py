"""Using, picking up and handing over items."""
