from gateway.tools.jobs.goals.row import Goal

GOAL = Goal(
    "goto",
    "x,y,z or place",
    "x|place",
    "Travel to x,y,z or to a remembered `place`, however far, as `mc_move` would.",
    spec=lambda a: {"place": a.place} if a.place else {"point": a.needed_point("goto")},
)
