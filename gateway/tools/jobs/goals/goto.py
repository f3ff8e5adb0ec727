from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "goto",
    "x,z (y?) or place",
    "x|place",
    """Travel to x,z (and y, if not on the ground) or to a remembered `place` such as `home`,
    however far, as `mc_move` would.""",
    spec=lambda a: {"place": a.place} if a.place else {"point": a.destination("goto")},
)
