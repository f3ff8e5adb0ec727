from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "dragon",
    "beat the game; mode crystals|fight stops there",
    "mode",
    """Go from whatever the bot has to [the dragon's death](../guides/dimensions.md#the-dragon) and
    home again, skipping what is done. `mode` names the last stage: `equipment`, `rods`, `pearls`,
    `eyes`, `supplies`, `stronghold`, `portal`, `crystals`, `fight` or `home`. The result has
    `stage_seconds` and `deaths`.""",
    spec=lambda a: {"mode": a.mode or "home"},
)
