"""The numbers that a modded server gives to blocks, items and the like."""

import re
from collections.abc import Mapping

import attrs

from actors.game.names import LONGEST_NAME, without_namespace

LARGEST_NUMBER = 2**20
Numbers = Mapping[str, int]

_NAME = re.compile(r"(?!unknown:)([a-z0-9_.-]+:)?[a-z0-9_./-]+")
_RESERVED = frozenset({"unknown", "unloaded", "out_of_world"})


def is_name(name: object) -> bool:
    """Whether the game would take it as an id. Such a name is safe to show unquoted."""
    if not isinstance(name, str) or len(name) > LONGEST_NAME or name in _RESERVED:
        return False
    return bool(_NAME.fullmatch(name))


@attrs.frozen(cache_hash=True, repr=False)
class Numbering:
    """Registry ("item") to name ("gems:ruby") to number. Empty for a server without mods."""

    _entries: frozenset[tuple[str, tuple[tuple[str, int], ...]]] = frozenset()

    def __bool__(self) -> bool:
        return bool(self._entries)

    def __contains__(self, registry: str) -> bool:
        return any(name == registry for name, _ in self._entries)

    def __getitem__(self, registry: str) -> Numbers:
        """In order of number, and empty if the server did not send it."""
        return dict(dict(self._entries).get(registry, ()))

    def updated(self, registries: Mapping[str, Numbers]) -> "Numbering":
        """With these registries replaced. A name that is no id becomes "unknown:1400"."""
        sent = {without_namespace(name): _checked(each) for name, each in registries.items()}
        return Numbering(frozenset((dict(self._entries) | sent).items()))


def merged(bundled: Numbers, sent: Numbers) -> dict[str, int]:
    """In order of number. What the server leaves out keeps its number, unless that is taken."""
    taken = set(sent.values())
    kept = {name: number for name, number in bundled.items() if number not in taken}
    return dict(sorted({**kept, **sent}.items(), key=lambda entry: entry[1]))


def _checked(numbers: Numbers) -> tuple[tuple[str, int], ...]:
    plain = {without_namespace(name): number for name, number in numbers.items()}
    by_number = {
        number: name if is_name(name) else f"unknown:{number}"
        for name, number in plain.items()
        if 0 <= number <= LARGEST_NUMBER
    }
    return tuple((by_number[number], number) for number in sorted(by_number))
