"""A whisper is a command, so the whitelist has a say."""

from gateway.session.session import Session
from gateway.settings.config import check_whitelisted


async def check_may_whisper(session: Session) -> None:
    """Raises `BodyError`."""
    await check_whitelisted(session.environment, session.bot.connection.whispers_with)
