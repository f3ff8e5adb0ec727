import os

from gateway.settings.environment import state_dirs
from gateway.settings.flags import Parser

USAGE = """\
mcbody accounts [help]
    manage the accounts"""
OWN_HELP = True


def main(words: list[str]) -> int:
    from gateway.cli import accounts

    flags, rest = Parser().parse_known_args(words)
    return accounts.main(rest, *state_dirs(os.environ, flags.state_dir))
