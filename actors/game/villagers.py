"""What a villager can be."""

PROFESSIONS = (
    "none", "armorer", "butcher", "cartographer", "cleric", "farmer", "fisherman", "fletcher",
    "leatherworker", "librarian", "mason", "nitwit", "shepherd", "toolsmith", "weaponsmith",
)  # fmt: skip
"""By id, in the order of azalea and Pumpkin."""
