"""The file in the state directory that says which process last joined a server."""

import os
import secrets
from datetime import UTC, datetime

from actors.runtime import off_loop
from actors.runtime.files import write_json
from gateway.session.session import Session

FILE_NAME = ".instance.mcp.json"


class InstanceMarker:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._id = secrets.token_hex(8)

    async def write(self) -> None:
        """Raises `UnwritableFile`."""
        target = self._session.bot.connection.target
        marker = {
            "pid": os.getpid(),
            "instanceId": self._id,
            "at": datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            "sub": target and target.subserver,
        }
        await off_loop(lambda: write_json(self._session.environment.state_dir / FILE_NAME, marker))
