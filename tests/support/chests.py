"""Chests on the simulator."""

from collections import Counter

from actors import Stack


def stock(server, cell, *stacks, **counts):
    """A chest with these stacks, and then these counts in as few stacks as they take."""
    slots = list(stacks)
    for name, count in counts.items():
        item = server.game.items.named(name)
        slots += [
            Stack(item, min(left, item.stack_size)) for left in range(count, 0, -item.stack_size)
        ]
    if server.block_name(cell) == "air":
        server.set_block(cell, "chest")
    server.set_contents(cell, slots)


def held(server, *cells):
    counts = Counter()
    for cell in cells:
        for stack in filter(None, server.contents(cell)):
            counts[stack.name] += stack.count
    return counts
