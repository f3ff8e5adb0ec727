"""`python -m actors.sim serve ...`"""

import sys

from actors.sim import serve


def main(argv: list[str]) -> int:
    if argv[:1] == ["serve"]:
        return serve.main(argv[1:])
    print("usage: python -m actors.sim serve --help", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
