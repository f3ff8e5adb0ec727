from pathlib import Path

from gateway.settings.flags import FAILURE, SUCCESS, Parser, print_anything, seed

USAGE = """\
mcbody demo [--seed N] [--out DIR]
    watch an MCP client go from nothing to an iron pickaxe; pictures go to DIR"""


def main(words: list[str]) -> int:
    from gateway.cli import demo

    parser = Parser()
    parser.add_argument("--seed", type=seed, default=demo.SEED)
    parser.add_argument("--out", type=Path, default=Path(demo.FOLDER))
    flags = parser.parse_args(words)
    print_anything()
    return SUCCESS if demo.run(flags.seed, flags.out) else FAILURE
