"""Our changes to minecraft-data's packet descriptions: corrections, and the releases it lacks.

To add a release, write a module whose `apply` edits the release before it, and list it below.
"""

from actors.game import Version, version_for_protocol
from actors.game.bundle import read_table
from actors.game.numbering import Numbering
from actors.protocol.codec.description import Description
from actors.protocol.errors import ProtocolError
from actors.protocol.overlays import (
    item_corrections,
    loaders,
    packet_corrections,
    renumbering,
    v26_2,
    v26_3,
)
from actors.protocol.releases import V26_1, V26_2, V26_3

_NEWEST_BUNDLED = V26_1
_LATER_RELEASES = ((V26_2, v26_2.apply), (V26_3, v26_3.apply))


def describe(version: Version, numbering: Numbering | None = None) -> Description:
    base = version_for_protocol(min(version.protocol, _NEWEST_BUNDLED))
    if base is None or version.protocol > _LATER_RELEASES[-1][0]:
        raise ProtocolError(f"no packet descriptions for protocol {version.protocol}")
    description = Description(read_table(base, "protocol"))
    packet_corrections.apply(description, base.protocol)
    item_corrections.apply(description, base.protocol)
    for protocol, apply in _LATER_RELEASES:
        if protocol <= version.protocol:
            apply(description)
    if numbering:
        renumbering.apply(description, numbering)
        loaders.apply(description, version.protocol, numbering)
    return description
