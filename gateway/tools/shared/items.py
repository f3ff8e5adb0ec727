"""What the tools of the workshop share: where to work, and lists of items."""

from collections.abc import Mapping

from actors import Stack
from actors.workshop import Site
from gateway.common.quoting import quoted, word
from gateway.tools.shared.places import Located

FARTHEST = 32


def site_of(arguments: Located, radius: int, *, place: bool = False) -> Site:
    return Site(arguments.point.cell if arguments.point else None, radius, place)


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {word(name)}" for name, count in counts.items()) or "nothing"


def enchantments_of(stack: Stack) -> dict[str, int]:
    return {**stack.enchantments, **stack.stored_enchantments}


def described(stack: Stack) -> str:
    """With what sets it apart from a new one."""
    marks = [f"{word(name)} {level}" for name, level in enchantments_of(stack).items()]
    if stack.damage:
        marks.append(f"{stack.item.max_damage - stack.damage}/{stack.item.max_damage} uses")
    if stack.custom_name:
        marks.append(f"a player named it {quoted(stack.custom_name, 50)}")
    return listed({stack.name: stack.count}) + (f" ({', '.join(marks)})" if marks else "")
