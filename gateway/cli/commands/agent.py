"""`mcbody agent`: play with no MCP host."""

import os
from functools import partial

import attrs
import trio

from actors import AccountType, Settings
from gateway.agent import terminal
from gateway.agent.env_file import with_env_file
from gateway.agent.settings import read_settings
from gateway.features import FEATURES
from gateway.process.logs import start_logging
from gateway.service import service
from gateway.settings.environment import Environment, Misuse, folder
from gateway.settings.flags import SUCCESS, ServiceParser, environment_of, sim_seed
from gateway.settings.whitelist import PLAYER_NAME
from gateway.web.listening import check_name

_USUAL_OWNER = "Player"


def main(words: list[str]) -> int:
    parser = ServiceParser()
    parser.add_argument("--env-file")
    flags = parser.parse_args(words)
    if flags.allow_admin or flags.instances:
        raise Misuse("the agent never has the tools of --allow-admin or --instances")
    if flags.seed is not None and not flags.sim:
        raise Misuse("--seed needs --sim")

    path = folder(flags.env_file) if flags.env_file else folder(flags.cwd or ".") / ".env"
    variables = with_env_file(os.environ, path, required=bool(flags.env_file))
    settings = read_settings(variables)
    environment = attrs.evolve(environment_of(flags, variables), env_file=path)
    if flags.sim or settings.auth is AccountType.OFFLINE:
        environment = attrs.evolve(
            environment, username=environment.username or Settings().username
        )
    bots: tuple[str, ...] = ()
    if flags.sim:
        name = environment.username if settings.auth in (None, AccountType.OFFLINE) else None
        bots = (name or Settings().username, environment.owner or _USUAL_OWNER)
        check_name(bots[0], "MC_USERNAME")
        check_name(bots[1], "MC_OWNER")
        settings = attrs.evolve(settings, auth=None)
        environment = attrs.evolve(environment, username=bots[0], owner=bots[1])
    elif not environment.host:
        raise Misuse(f"set MC_HOST to the server, here or in {path}; or try --sim")
    _check_owner(environment)
    start_logging(variables, environment.state_dir)

    trio.run(
        service.run, partial(terminal.serve, settings), FEATURES, environment, sim_seed(flags), bots
    )
    return SUCCESS


def _check_owner(environment: Environment) -> None:
    if not PLAYER_NAME.fullmatch(environment.owner or ""):
        raise Misuse("set MC_OWNER to the name of the one player whose orders count")
    if (environment.owner or "").lower() == (environment.username or "").lower():
        raise Misuse("MC_USERNAME is the agent's name and MC_OWNER is yours, so they must differ")
