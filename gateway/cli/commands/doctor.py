import os

from gateway.process.logs import start_logging
from gateway.settings.environment import read_environment
from gateway.settings.flags import FAILURE, SUCCESS, Parser, print_anything

USAGE = """\
mcbody doctor HOST[:PORT] [--version V] [--account ID] [--state-dir DIR]
    check that we can play on a server"""


def main(words: list[str]) -> int:
    from gateway.cli import doctor

    parser = Parser()
    parser.add_argument("address", metavar="HOST[:PORT]")
    parser.add_argument("--version")
    parser.add_argument("--account")
    flags = parser.parse_args(words)
    environment = read_environment(os.environ, flags.state_dir)
    start_logging(os.environ, environment.state_dir)
    print_anything()
    checkup = doctor.Checkup(flags.address, flags.version, flags.account)
    return SUCCESS if doctor.run(environment, checkup) else FAILURE
