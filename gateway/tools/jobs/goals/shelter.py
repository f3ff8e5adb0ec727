from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "shelter",
    "hut, as home; mode bed|no_bed|quick (one night)",
    "x|place mode",
    """Choose a site, gather, and build a [lit hut](../guides/homestead.md#shelter) with a door,
    which becomes home if there is none. It has a bed if wool can be had nearby (`result.bed`);
    `mode` `bed` insists and `no_bed` goes without. `quick` digs in from dusk until dawn, and
    `night` does so only if our hut is not near.""",
    spec=lambda a: {**a.site, "mode": a.mode or "hut"},
)
