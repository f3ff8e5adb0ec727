"""Getting the bot's eyes ready for a tool call."""

import os

import attrs

from actors.eyes import Eyes, Packs, SkinRules, built_in_style
from gateway.session.session import Session
from gateway.settings.config import Config, reading_variables
from gateway.settings.environment import PREFIX, Environment, switch, whole_number

PATIENCE_SECONDS = 6.0
_LONGEST_SKIN_SECONDS = 6.0
_MOST_PROBLEMS = 3


async def ready_eyes(session: Session) -> Eyes:
    """Set the eyes up. Raises `BodyError` while offline or compiling, or for a bad variable."""
    session.bot.status()  # Offline, say so before loading anything.
    eyes = session.bot.eyes
    eyes.skin_rules = await _skin_rules(session, eyes.skin_rules)
    if eyes.style is built_in_style:
        with reading_variables():
            eyes.style = packs_for(session.environment, session.config.values)
    await eyes.prepare(PATIENCE_SECONDS)
    return eyes


def packs_for(environment: Environment, config: Config) -> Packs:
    """The look that the user chose. Raises `Misuse`."""
    paths = [environment.workspace / os.path.expanduser(path) for path in config.resource_packs]
    search = switch(environment.variables, f"{PREFIX}FIND_JAR", default=True)
    return Packs(paths, environment.variables if search else None)


def look_words(style: object) -> str:
    """Which look has been drawn in, and what it had to pass over."""
    if not isinstance(style, Packs):
        return "built-in" if style is built_in_style else "the host's own"
    shown, more = style.problems[:_MOST_PROBLEMS], len(style.problems) - _MOST_PROBLEMS
    return "; ".join([style.name, *shown, *[f"{more} more problems"] * (more > 0)])


async def _skin_rules(session: Session, rules: SkinRules) -> SkinRules:
    variables = session.environment.variables
    with reading_variables():
        most = whole_number(variables, f"{PREFIX}SKIN_MAX", least=0)
        ms = whole_number(variables, f"{PREFIX}SKIN_TIMEOUT_MS")
        ask_mojang = switch(variables, f"{PREFIX}SKIN_MOJANG", default=rules.ask_mojang)
    return attrs.evolve(
        rules,
        most=rules.most if most is None else most,
        seconds=rules.seconds if ms is None else min(ms / 1000, _LONGEST_SKIN_SECONDS),
        ask_mojang=ask_mojang,
        auth_server=await _auth_server(session),
    )


async def _auth_server(session: Session) -> str | None:
    account = session.account_in_use
    if account is None or account["type"] != "yggdrasil":
        return None
    views = (await session.accounts.list()).accounts
    server = next((view.server for view in views if view.inner_id == account["innerID"]), None)
    return server.url if server else None
