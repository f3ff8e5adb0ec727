"""A whisper is a command, so the whitelist has a say."""

from actors import BodyError, Reason
from actors.runtime import off_loop
from gateway.session.session import Session
from gateway.settings.config import read_config


async def check_may_whisper(session: Session) -> None:
    """Raises `BodyError`."""
    command = session.bot.connection.whispers_with
    config = await off_loop(lambda: read_config(session.environment))
    if not config.whitelist().allows(command):
        raise BodyError(
            f"/{command} is not on the command whitelist",
            reason=Reason.NOT_ALLOWED,
            hint="only the user may change commandWhitelist",
        )
