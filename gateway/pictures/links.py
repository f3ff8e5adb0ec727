"""Links to files in the memory root's .express folder, served for as long as the session lasts."""

import os
import secrets
from pathlib import Path
from urllib.parse import quote, urlsplit

import trio

from actors import BodyError, Reason
from actors.runtime import off_loop
from actors.runtime.files import UnwritableFile, write_atomic
from gateway.common.quoting import quoted
from gateway.pictures.images.sources import read_bytes
from gateway.session.session import Session
from gateway.settings.environment import MEMORY_FOLDER, variable
from gateway.web.files import file_app
from gateway.web.guard import Guard
from gateway.web.listening import Address
from gateway.web.serving import serve

FOLDER = ".express"
ADDRESS_VARIABLE = "MCBODY_SHARE_ADDRESS"
MOST_LINKS, MOST_COPIES = 1000, 200

_COPIES = "copies"
_ASK_THE_USER = "have the user change it and restart the server"


class Sharing:
    """A session's part."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.enabled = session.config.values.express_enabled
        self._shared: dict[str, Path] = {}
        self._base: str | None = None
        self._starting = trio.Lock()

    async def link(self, path: Path) -> str:
        """A URL that serves the file. One outside .express is first copied there.

        Raises `BodyError` if sharing is off, the file is not in the workspace or we cannot listen.
        """
        if not self.enabled:
            raise BodyError(
                "sharing is off",
                reason=Reason.NOT_ALLOWED,
                hint='have the user set "expressEnabled" in config.json',
            )
        real = await off_loop(lambda: self._brought_in(path))
        async with self._starting:
            self._base = self._base or await self._start()
        token = next((token for token, known in self._shared.items() if known == real), None)
        token = token or secrets.token_urlsafe(16)
        self._shared[token] = real
        if len(self._shared) > MOST_LINKS:
            del self._shared[next(iter(self._shared))]
        return f"{self._base}/{token}/{quote(real.name, safe='')}"

    def find(self, given: str) -> tuple[Path, str]:
        """The file in .express that a model means, and its path from there. It blocks."""
        workspace, folder = self._session.workspace, self._folder()
        from_memory = given.strip().replace("\\", "/").removeprefix("./").startswith(f"{FOLDER}/")
        path = workspace.resolve(f"{MEMORY_FOLDER}/{given.strip()}" if from_memory else given)
        hint = (
            f'put it there first: mc_kit_image "save" with "out": "{MEMORY_FOLDER}/{FOLDER}/NAME"'
        )
        if not path.is_relative_to(folder):
            why = f"{quoted(given, 120)} is not in {MEMORY_FOLDER}/{FOLDER}/"
            raise BodyError(why, reason=Reason.NOT_ALLOWED, hint=hint)
        if not os.path.isfile(path):
            raise BodyError(
                f"there is no file {quoted(given, 120)}", reason=Reason.NOT_FOUND, hint=hint
            )
        return path, path.relative_to(folder).as_posix()

    def _folder(self) -> Path:
        """If it is a link, nothing counts as inside it."""
        return self._session.workspace.resolve(MEMORY_FOLDER) / FOLDER

    def _brought_in(self, path: Path) -> Path:
        real, folder = self._session.workspace.resolve(str(path.absolute())), self._folder()
        if not real.is_relative_to(folder):
            data = read_bytes(real, quoted(real.name, 120))
            real = folder / _COPIES / f"{secrets.token_hex(3)}-{real.name}"
            if self._session.workspace.resolve(str(real)) != real:
                raise BodyError(
                    f"{real.parent} is a link", reason=Reason.NOT_ALLOWED, hint=_ASK_THE_USER
                )
            write_atomic(real, data)
            _prune(real.parent)
        return self.find(str(real))[0]

    async def _start(self) -> str:
        base = self._session.config.values.express_base.rstrip("/")
        given = variable(self._session.environment.variables, ADDRESS_VARIABLE)
        public_host, public_port = _host_and_port(base) if base else (None, 0)
        try:
            address = Address.parse(given) if given else Address(port=public_port or 0)
        except ValueError as error:
            raise _misconfigured(f"{ADDRESS_VARIABLE}: {error}") from None
        if base and not address.port:
            raise _misconfigured(
                f'"expressBase" names no port, so {ADDRESS_VARIABLE} must say where it leads'
            )
        app = Guard(file_app(self._shared), hosts=[address.host, public_host or address.host])
        listening: Address = await self._session.background.start(serve, app, address)
        return base or listening.url


def _host_and_port(base: str) -> tuple[str, int | None]:
    try:
        parts = urlsplit(base)
        plain = not (parts.query or parts.fragment or " " in base)
        if parts.scheme in ("http", "https") and parts.hostname and plain:
            return parts.hostname, parts.port
    except ValueError as error:
        raise _misconfigured(f'"expressBase" is not a URL: {error}') from None
    raise _misconfigured(
        f'"expressBase" must be like http://host:8000/path, not {quoted(base, 80)}'
    )


def _misconfigured(why: str) -> BodyError:
    return BodyError(why, reason="bad-setting", hint=_ASK_THE_USER)


def _prune(folder: Path) -> None:
    try:
        copies = sorted(folder.glob("??????-*"), key=lambda path: path.lstat().st_mtime_ns)
        for old in copies[:-MOST_COPIES]:
            old.unlink(missing_ok=True)
    except OSError as error:
        raise UnwritableFile(folder, error) from error
