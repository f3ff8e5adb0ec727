import os
from pathlib import Path

from actors import EVENTS_KEPT, VERSIONS, AccountType
from actors.runtime import CALL_SECONDS, off_loop
from gateway.calls.tool import Call, NoArguments, Result, Tool
from gateway.common import about
from gateway.common.checked import CHECKED_AGAINST, NOT_CHECKED
from gateway.notes import paths, reading
from gateway.session.instructions import Instructions, memory_problems
from gateway.session.session import Session
from gateway.settings import edit
from gateway.settings.config import BUDGET_MS, ConfigFile, read_config
from gateway.tools.actions import sequence


async def run(call: Call, _: NoArguments) -> Result:
    session = call.session
    config = await off_loop(lambda: read_config(session.environment))
    prompt = session.part(Instructions).prompt
    call.notes += map(
        _masked, [*config.problems, *session.auto.problems, *memory_problems(session)]
    )
    return {
        "plugin": {
            "name": about.NAME,
            "version": about.VERSION,
            "dir": _masked(Path(about.__file__).parents[1]),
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
            "sequence": {"steps": sequence.MOST_STEPS, "budgetMs": BUDGET_MS},
            "memory": {
                "textBytes": reading.LARGEST_TEXT,
                "blobBytes": reading.LARGEST_COPY,
                "files": reading.MOST_FILES,
                "depth": paths.DEEPEST,
            },
            "eventsQueued": EVENTS_KEPT,
            "timeoutsMs": {"action": BUDGET_MS},
        },
        "config": _config(session, config),
        "prompt": {
            "agentsMd": _masked(session.workspace.root / paths.AGENTS),
            "injectRulesMd": prompt.config.inject_rules_md,
            "injectWorkspaceAgentsMd": prompt.config.inject_workspace_agents_md,
        },
    }


def _game() -> Result:
    return {
        "testedVersions": [name for name, programs in CHECKED_AGAINST.items() if programs],
        "checkedAgainst": {version.name: CHECKED_AGAINST[version.name] for version in VERSIONS},
        "oldest": VERSIONS[0].name,
        "latest": VERSIONS[-1].name,
        "dataVersions": [release for version in VERSIONS for release in version.releases],
        "note": NOT_CHECKED,
    }


def _config(session: Session, config: ConfigFile) -> Result:
    clear = config.commands_problem is None
    return {
        "file": _masked(config.path),
        "keys": list(edit.KEYS),
        "commandWhitelist": config.values.command_whitelist if clear else [],
        "allowAllCommands": clear and config.values.allow_all_commands,
        "memoryDir": config.values.memory_dir and _masked(config.values.memory_dir),
        "workspaceConfigFile": _masked(session.workspace.memory / paths.CONFIG),
        "allowPvp": session.bot.settings.allow_pvp,
        "allowAdmin": session.environment.allow_admin,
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
        wrong with config.json, auto.json or the memory is in `notes`.
    """,
)
