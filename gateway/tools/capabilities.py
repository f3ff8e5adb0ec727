import os
from pathlib import Path

from actors import EVENTS_KEPT, VERSIONS, AccountType
from actors.runtime import CALL_SECONDS, off_loop
from gateway import about
from gateway.arguments import parameters
from gateway.checked import CHECKED_AGAINST, NOT_CHECKED
from gateway.config import BUDGET_MS, Config, ConfigFile, read_config
from gateway.tool import Call, NoArguments, Result, Tool


async def run(call: Call, _: NoArguments) -> Result:
    session = call.session
    config = await off_loop(lambda: read_config(session.environment))
    call.notes += map(_masked, [*config.problems, *session.auto.problems])
    return {
        "plugin": {
            "name": about.NAME,
            "version": about.VERSION,
            "dir": _masked(Path(about.__file__).parent),
        },
        "game": _game(),
        "auth": {
            "modes": list(AccountType),
            "notSupported": ["Bedrock Edition", "Realms"],
            "note": "the user adds accounts in a terminal, with `mcbody accounts`",
        },
        "tools": {
            "namespaces": ["mc_"],
            "count": len(session.tool_names),
            "names": session.tool_names,
        },
        "limits": {
            "perCallMs": round(CALL_SECONDS * 1000),
            "sequence": None,
            "memory": None,
            "eventsQueued": EVENTS_KEPT,
            "timeoutsMs": {"action": BUDGET_MS},
        },
        "config": _config(config) | {"allowPvp": call.bot.settings.allow_pvp},
        "prompt": {"agentsMd": None, "injectRulesMd": False, "injectWorkspaceAgentsMd": False},
    }


def _game() -> Result:
    return {
        "testedVersions": [name for name, programs in CHECKED_AGAINST.items() if programs],
        "checkedAgainst": {version.name: CHECKED_AGAINST[version.name] for version in VERSIONS},
        "oldest": VERSIONS[0].name,
        "latest": VERSIONS[-1].name,
        "mineflayer": None,
        "dataVersions": [release for version in VERSIONS for release in version.releases],
        "note": NOT_CHECKED,
    }


def _config(config: ConfigFile) -> Result:
    clear = config.commands_problem is None
    return {
        "file": _masked(config.path),
        "keys": [parameter.key for parameter in parameters(Config)],
        "commandWhitelist": config.values.command_whitelist if clear else [],
        "allowAllCommands": clear and config.values.allow_all_commands,
        "memoryDir": config.values.memory_dir and _masked(config.values.memory_dir),
        "workspaceConfigFile": None,
        "mcModePresets": None,
        "mcPlusPresets": None,
    }


def _masked(text: Path | str) -> str:
    home = os.path.expanduser("~").rstrip(os.sep)
    return str(text).replace(home + os.sep, "~" + os.sep) if home else str(text)


TOOL = Tool(
    "mc_capabilities",
    "Supported versions, limits and allowed commands.",
    NoArguments,
    run,
    read_only=True,
    reference="""
        `plugin`, `game`, `auth`, `tools`, `limits`, `config` and `prompt`. `game.checkedAgainst`
        names, for each version, the independent programs that it was checked against. Anything
        wrong with config.json or auto.json is in `notes`.
    """,
)
