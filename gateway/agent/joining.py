"""Getting into the game, and then putting away the tools that the model must not have."""

from collections.abc import Mapping
from typing import Any

from actors import AccountType, BodyError
from gateway.calls.actor import Gateway
from gateway.calls.dispatch import Dispatcher
from gateway.calls.tool import Tool
from gateway.session.session import Session
from gateway.settings.environment import Failure, Misuse

_PLAY = """act build chest command craft dig find_path furnace give goal inventory kit_memory
knowledge map move observe photo query reachable say scan sequence status task"""
PLAY_TOOLS = frozenset(f"mc_{name}" for name in _PLAY.split())
"""A list of those allowed, so that a new tool stays out until it is named here."""
_NEEDED = ("mc_connect", "mc_say", "mc_goal", "mc_task", "mc_status")
_CHAT_WAKEUPS = ("mention", "nearbySpeech", "anyChat")


async def join(gateway: Gateway, auth: AccountType | None) -> None:
    """Raises `Misuse` or `Failure`."""
    if lacking := [name for name in _NEEDED if name not in gateway.tools]:
        raise Misuse(f"--tools: the agent needs {', '.join(lacking)}")
    # We hear chat for ourselves. As wake-ups, strangers' words would ride on every result.
    patch = {
        "wakeOn": dict.fromkeys(_CHAT_WAKEUPS, False),
        "topicWindowSec": 0,
        "followUpAfterSec": 0,
    }
    await gateway.call("mc_config", {"patch": patch})
    online = auth not in (None, AccountType.OFFLINE)
    account = {"account": await _account(gateway.session, auth)} if auth and online else {}
    result = (await gateway.call("mc_connect", account)).fields
    if "prompt" in result and not result.get("connected"):
        raise Failure(
            "the server shows a prompt; see acceptCodeOfConduct in docs/reference/configuration.md"
        )
    if not result.get("connected"):
        raise Failure(f"cannot join: {result.get('why', 'the server did not let us in')}")


def restrict_tools(gateway: Gateway) -> Mapping[str, Tool[Any]]:
    """The tools that are left. A step of an mc_task plan can name any that the dispatcher has."""
    dispatcher = gateway.session.part(Dispatcher)
    dispatcher.tools = {name: tool for name, tool in gateway.tools.items() if name in PLAY_TOOLS}
    gateway.session.tool_names = tuple(dispatcher.tools)
    return dispatcher.tools


async def _account(session: Session, auth: AccountType) -> str:
    try:
        stored = (await session.accounts.list()).accounts
    except BodyError as error:
        raise Failure(error.why) from None
    wanted = (session.environment.username or "").lower()
    matches = [
        each.inner_id
        for each in stored
        if each.type is auth
        and wanted in ("", each.name.lower(), (each.login or "").lower(), each.inner_id.lower())
    ]
    if len(matches) != 1:
        raise Misuse(
            f"MC_AUTH is {auth}, and {len(matches)} such accounts match MC_USERNAME; "
            "`mcbody accounts` adds and lists them"
        )
    return matches[0]
