"""What each server's refusals have taught us, kept so that the next join takes one login."""

import hashlib
import logging
from pathlib import Path

import attrs
import cattrs

from actors.connection.address import Address
from actors.protocol.loaders.neoforge import Channel
from actors.runtime import off_loop
from actors.runtime.files import BrokenFile, UnwritableFile, read_json_object, write_json

FORMAT = 1

logger = logging.getLogger(__name__)


@attrs.frozen
class Demands:
    forge: bool = False
    """The host name in the handshake must bear Forge's mark."""
    channels: dict[str, Channel] = attrs.Factory(dict)
    """Those that NeoForge wants us to declare, besides its own or otherwise than we would."""


class DemandStore:
    """One file for each server. All of it can be learnt again, so no fault of a file stops us."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._known: dict[Address, Demands] = {}
        self._of_later_format: set[Address] = set()

    async def get(self, server: Address) -> Demands:
        if server not in self._known and (path := self._path(server)):
            self._known[server] = await off_loop(lambda: self._read(server, path))
        return self._known.get(server, Demands())

    async def put(self, server: Address, demands: Demands) -> None:
        if demands == self._known.get(server, Demands()):
            return
        self._known[server] = demands
        if (path := self._path(server)) and server not in self._of_later_format:
            document = {"version": FORMAT, "server": str(server), **attrs.asdict(demands)}
            try:
                await off_loop(lambda: write_json(path, document))
            except UnwritableFile as error:
                logger.warning("%s; the next run will have to learn it again", error.why)

    def _path(self, server: Address) -> Path | None:
        name = hashlib.sha256(str(server).encode()).hexdigest()[:16]
        return self._folder and self._folder / f"{name}.json"

    def _read(self, server: Address, path: Path) -> Demands:
        try:
            document = read_json_object(path)
            if document.get("version", FORMAT) == FORMAT:
                return cattrs.structure(document, Demands)
            self._of_later_format.add(server)
            logger.warning("%s is from another release of mcbody, and is left as it is", path)
        except (BrokenFile, cattrs.BaseValidationError) as error:
            logger.warning("%s is damaged, so we will learn it again: %s", path, error)
        return Demands()
