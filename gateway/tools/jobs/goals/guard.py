from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "guard",
    "who or a place, until stopped; mode stay",
    "who x|place radius mode",
    """[Protect](../guides/homestead.md#guarding) a player, a mob or a place (by default home, else
    here) from monsters until stopped. It goes after those within `radius` (6), and shoots or
    rushes archers. A hurt to `who` is a wake-up. It gives way to other jobs. With `mode`
    `stay` it holds the spot where it stands, or the place given, and fights only what comes.""",
    spec=lambda a: {"who": a.who, "mode": a.mode, **a.site, **a.reach},
)
