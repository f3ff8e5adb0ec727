"""Which entities and items are ridden."""

HORSES = ("horse", "donkey", "mule", "skeleton_horse", "zombie_horse")
MINECART = "minecart"


def is_boat(name: str) -> bool:
    return ":" not in name and name.endswith(("boat", "_raft"))
