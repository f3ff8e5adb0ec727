"""Fabric API's payloads: registry sync, split packets, and menus with data of their own."""

from collections.abc import Iterator, Mapping

from actors.game import Version
from actors.game.names import without_namespace
from actors.protocol.codec.description import Type, array
from actors.protocol.codec.scalars import Fields
from actors.protocol.errors import DecodeError
from actors.protocol.loaders import payloads
from actors.protocol.loaders.payloads import Numbers, Parts, Payload, list_of

EARLY_REGISTRATION = "fabric-networking-api-v1:early_registration"
PING = 0xFAB71C
SLICED_SYNC = "fabric:registry/sync/direct"
SYNC = "fabric:registry/sync"
SYNC_COMPLETE = "fabric:registry/sync/complete"
SPLIT = "fabric:split"
OPEN_SCREEN = "fabric-screen-handler-api-v1:open_screen"
OPEN_MENU = "fabric-menu-api-v1:open_screen"


def _sync(**flags: Type) -> Payload:
    groups = list_of(namespace="string", runs=list_of(gap="varint", paths=array("string")))
    registries = list_of(path="string", **flags, groups=groups)
    return Payload(groups=list_of(namespace="string", registries=registries))


_SYNCS = (_sync(flags="u8"), _sync())
_FIRST_PART = Payload(size="varint", data="restBuffer")
_SCREEN = Payload(menu="string", window="varint", rest="restBuffer")


def read_sync(data: bytes) -> Numbers:
    """The byte of flags came with a build of the API, not a release of the game, so try both."""
    readings, failure = [], DecodeError()
    for layout in _SYNCS:
        try:
            readings.append(_numbers(layout.read(data)))
        except DecodeError as error:
            failure = error
    if not readings:
        raise failure
    # Some builds pad the data, so the wrong layout may also end early without an error.
    return max(readings, key=lambda numbers: sum(map(len, numbers.values())))


def _numbers(fields: Fields) -> Numbers:
    numbers: Numbers = {}
    for group in fields["groups"]:
        for registry in group["registries"]:
            numbers |= payloads.numbered(_id(group, registry["path"]), _entries(registry))
    return numbers


def _entries(registry: Fields) -> Iterator[tuple[str, int]]:
    last = 0
    for group in registry["groups"]:
        for run in group["runs"]:
            first = last + run["gap"]
            yield from ((_id(group, path), n) for n, path in enumerate(run["paths"], first))
            last = first + len(run["paths"]) - 1


def _id(group: Fields, path: str) -> str:
    # Cut, or one long namespace would be copied for each of its many paths.
    return f"{group['namespace'][:65] or 'minecraft'}:{path}"


def open_window(version: Version, data: bytes, menus: Mapping[str, int]) -> bytes:
    fields = _SCREEN.read(data)
    menu = menus.get(without_namespace(fields["menu"]))
    if menu is None:
        raise DecodeError("the server has not told us of this kind of menu")
    return payloads.open_window(version, fields["window"], menu, fields["rest"])


class Split:
    """The first part begins with the size of the whole."""

    def __init__(self) -> None:
        self._parts = Parts()
        self._size = self._missing = 0

    def add(self, part: bytes) -> bytes | None:
        """The whole packet, once it is."""
        if self._missing <= 0:
            fields = _FIRST_PART.read(part)
            self._size = self._missing = fields["size"]
            part = fields["data"]
        self._missing -= len(part)
        if not 0 < self._size <= payloads.LARGEST_JOINED:
            raise DecodeError(f"its size is not from 1 to {payloads.LARGEST_JOINED} bytes")
        self._parts.add(part)
        return self._parts.take() if self._missing <= 0 else None
