"""How much of a stack is read. The rest stays in `Stack.extra`, and is sent back with it."""

import math

LONGEST_LINE = 256
"""Of a name, a line of lore, a title or an author."""
LONGEST_PAGE = 2048
MOST_LORE = 64
MOST_PAGES = 100
MOST_ENTRIES = 64
"""Effects, tool rules or attribute modifiers."""
MOST_SLOTS = 256
DEEPEST = 2
"""A shulker box shows its bundle, and that what it holds. Those inside show no lore or pages."""
_LARGEST = 1e9


def finite(number: float) -> float:
    return 0.0 if math.isnan(number) else min(max(number, -_LARGEST), _LARGEST)
