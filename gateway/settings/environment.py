"""What the flags and the environment variables decide. Flags win."""

import difflib
import re
from collections.abc import Mapping
from pathlib import Path

import attrs

PREFIX = "MCP_MC_AGENT_"
_FOLDER = "mcp-mc-agent"
MEMORY_FOLDER = f".{_FOLDER}"
TRUE_WORDS = ("true", "1", "yes", "on", "开", "是")
FALSE_WORDS = ("false", "0", "no", "off", "关", "否")
LIMIT_VARIABLES = ("ALLOW_DROP_ITEMS", "MAX_ACTION_DISTANCE", "MAX_PLAN_STEPS")
"""Those that allow the most when they are unset."""


class Misuse(Exception):
    """A flag or variable makes no sense, so the program exits with 2."""


class Failure(Exception):
    """The program cannot go on, so it says why and exits with 1."""


@attrs.frozen(kw_only=True)
class Environment:
    state_dir: Path
    legacy_dir: Path | None = None
    """Where older releases of mcp-mc-agent kept their state. We read it too."""
    workspace: Path = Path()
    memory_dir: Path | None = None
    mods_dir: Path | None = None
    env_file: Path | None = None
    """Where the agent's variables came from. It holds secrets, whatever its name."""
    host: str | None = None
    port: int | None = None
    subserver: str | None = None
    username: str | None = None
    login_command: str | None = attrs.field(default=None, repr=False)
    allow_pvp: bool = False
    allow_drop_items: bool = True
    max_action_distance: int | None = None
    max_plan_steps: int | None = None
    owner: str | None = None
    allow_admin: bool = False
    """Whether a tool call may widen its own permissions."""
    instances: bool = False
    """Whether the model may create and run servers."""
    tools: tuple[str, ...] = ()
    """The words of --tools, which `gateway.tools.sets` reads."""
    http_port: int | None = None
    """Where MCP is served, unless on stdio."""
    health_port: int | None = None
    view_port: int | None = None
    """Of the live page."""
    spectate_port: int | None = None
    """Of the first bot's mirror."""
    frames_port: int | None = None
    variables: Mapping[str, str] = attrs.field(factory=dict, repr=False)
    """For the features that read their own."""
    auto: bool = True
    """False keeps every reflex off, whatever auto.json and the model say."""
    simulated: bool = False
    """`host` is the embedded world, and nothing else can be reached."""

    def may_log_in_to(self, host: str) -> bool:
        """Whether `host` may be sent the login command, which holds a password."""
        return self.host is None or _bare(self.host) == _bare(host)


def read_environment(
    variables: Mapping[str, str], state_dir: str | None = None, cwd: str | None = None
) -> Environment:
    """Raises `Misuse`."""
    for name in variables:
        _check_spelling(variables, name)
    state, legacy = state_dirs(variables, state_dir)
    memory = variable(variables, f"{PREFIX}MEMORY_DIR")
    mods = variable(variables, "MC_MODS_DIR")
    return Environment(
        state_dir=state,
        legacy_dir=legacy,
        workspace=folder(cwd or variable(variables, f"{PREFIX}CWD") or "."),
        memory_dir=folder(memory) if memory else None,
        mods_dir=folder(mods) if mods else None,
        host=variable(variables, "MC_HOST"),
        port=port_variable(variables, "MC_PORT"),
        subserver=variable(variables, "MC_SUBSERVER"),
        username=variable(variables, "MC_USERNAME"),
        login_command=variable(variables, "MC_LOGIN_COMMAND"),
        allow_pvp=switch(variables, "ALLOW_PVP", default=False),
        allow_drop_items=switch(variables, "ALLOW_DROP_ITEMS", default=True),
        max_action_distance=whole_number(variables, "MAX_ACTION_DISTANCE"),
        max_plan_steps=whole_number(variables, "MAX_PLAN_STEPS"),
        owner=variable(variables, "MC_OWNER"),
        health_port=port_variable(variables, "HEALTH_PORT"),
        variables=dict(variables),
        auto=switch(variables, f"{PREFIX}AUTO", default=True),
    )


def _check_spelling(variables: Mapping[str, str], name: str) -> None:
    """A misspelt limit would leave us without it."""
    plain = re.sub("^(MCP_MC_AGENT|MCBODY|MC)_", "", name.strip().upper())
    if plain == "PROTECTED_AREAS" and variable(variables, name):
        raise Misuse(f"{name} is not read; set protectedAreas in config.json")
    meant = difflib.get_close_matches(plain, LIMIT_VARIABLES, 1, 0.87)
    if plain == "AUTO" and "_" in name:
        meant = [f"{PREFIX}AUTO"]
    if meant and variable(variables, name) and not variable(variables, meant[0]):
        raise Misuse(f"{name} is not read; did you mean {meant[0]}?")


def state_dirs(variables: Mapping[str, str], flag: str | None) -> tuple[Path, Path | None]:
    """The state directory, and the legacy one unless the user has named their own."""
    if chosen := flag or variable(variables, f"{PREFIX}STATE_DIR"):
        return folder(chosen), None
    home = folder(variable(variables, f"{PREFIX}HOME") or "~")
    override = variable(variables, f"{PREFIX}DIR")
    return folder(override) if override else home / f".{_FOLDER}", home / _FOLDER


def variable(variables: Mapping[str, str], name: str) -> str | None:
    return variables.get(name, "").strip() or None


def folder(path: str) -> Path:
    """Clients start us without a shell, so nobody else has expanded "~"."""
    try:
        return Path(path).expanduser().absolute()
    except RuntimeError:
        raise Misuse(f"cannot find the home directory in {path}; give --state-dir") from None


def port_number(text: str, source: str) -> int:
    if not (re.fullmatch("[0-9]{1,5}", text) and 1 <= int(text) <= 65535):
        raise Misuse(f"{source} must be a port from 1 to 65535, not {text[:40]!r}")
    return int(text)


def port_variable(variables: Mapping[str, str], name: str) -> int | None:
    text = variable(variables, name)
    return port_number(text, name) if text else None


def whole_number(variables: Mapping[str, str], name: str, least: int = 1) -> int | None:
    """Raises `Misuse`."""
    text = variable(variables, name)
    if text is not None and not (re.fullmatch("[0-9]{1,9}", text) and int(text) >= least):
        raise Misuse(f"{name} must be a whole number from {least} up, not {text[:40]!r}")
    return None if text is None else int(text)


def switch(variables: Mapping[str, str], name: str, *, default: bool) -> bool:
    text = variable(variables, name)
    if text is None:
        return default
    if text.lower() not in TRUE_WORDS + FALSE_WORDS:
        raise Misuse(f"{name} must be true or false (or on or off), not {text[:40]!r}")
    return text.lower() in TRUE_WORDS


def _bare(address: str) -> str:
    """A host name, without the port that MC_HOST may carry."""
    with_port = re.fullmatch(r"(\[.*\]|[^:]*):[0-9]+", address)
    return (with_port[1] if with_port else address).strip("[]").rstrip(".").lower()
