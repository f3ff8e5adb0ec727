from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "farm",
    "make a field of item; else harvest and replant",
    "item count|tend x|place radius mode",
    """With `item`, [make a field](../guides/homestead.md#farming) that reaches `radius` (2, at
    most 4) from its middle, and water, sow and light it. With `count` it goes on until it has
    harvested so many, and with `tend` until it is stopped. `mode` `rows` sows every other row,
    which ripens twice as fast. With no `item`, harvest the ripe wheat, carrots, potatoes, beetroots
    and nether wart within `radius` (16), and sow each again.""",
    spec=lambda a: {
        "item": a.item,
        "count": a.given_count,
        "tend": a.tend,
        "mode": a.mode,
        **a.site,
        **a.reach,
    },
)
