"""The enumerations in packets that a modded server numbers for itself."""

from collections.abc import Iterator
from typing import Any

from actors.game.names import without_namespace
from actors.game.numbering import Numbering, Numbers, merged
from actors.protocol.codec.description import Description

_PATHS = {
    "data_component_type": "SlotComponentType",
    "particle_type": "Particle>type",
    "command_argument_type": "command_node>extraNodeData>2>parser",
}


def apply(description: Description, numbering: Numbering) -> None:
    """A mod's entries stay unnamed, so that reading stops at data whose size we do not know."""
    for registry, mapper in _mappers(description):
        spelling = {without_namespace(name): name for name in mapper["mappings"].values()}
        bundled = {without_namespace(name): int(n, 0) for n, name in mapper["mappings"].items()}
        sent = numbering[registry]
        if not _is_appended(bundled, sent):
            numbers = merged(bundled, sent).items()
            mapper["mappings"] = {str(n): spelling[name] for name, n in numbers if name in spelling}


def _is_appended(bundled: dict[str, int], sent: Numbers) -> bool:
    """Nothing has moved, though our descriptions spell a few names otherwise than the game."""
    last = max(bundled.values())
    return all(
        bundled[name] == number if name in bundled else number > last or ":" not in name
        for name, number in sent.items()
    )


def _mappers(description: Description) -> Iterator[tuple[str, dict[str, Any]]]:
    for registry, path in _PATHS.items():
        if path.partition(">")[0] in description.types:
            kind = description.get(path)
            if kind[0] == "mapper":
                yield registry, kind[1]
