"""`mcbody knowledge`: index and search the user's guides."""

import os
import sys
from functools import partial

from tqdm import tqdm

from actors import BodyError, one_line
from actors.knowledge import Guides
from gateway.settings.environment import Failure, Misuse, folder, state_dirs
from gateway.settings.flags import FAILURE, SUCCESS, Parser

_HITS = 5


def main(words: list[str]) -> int:
    parser = Parser()
    parser.add_argument("action", choices=("index", "forget", "search"))
    parser.add_argument("given", nargs="+", metavar="DIR or WORDS")
    flags = parser.parse_intermixed_args(words)
    if not all(flags.given):
        raise Misuse(f"knowledge {flags.action} was given an empty argument")

    guides = Guides(state_dirs(os.environ, flags.state_dir)[0])
    try:
        if flags.action == "search":
            return _search(guides, " ".join(flags.given))
        act = _index if flags.action == "index" else _forget
        return max(act(guides, each) for each in flags.given)
    except BodyError as error:
        raise Failure(f"{error.why}\nhint: {error.hint}") from None
    except KeyboardInterrupt:
        raise Failure("interrupted; run it again to go on from there") from None


def _index(guides: Guides, given: str) -> int:
    report = guides.index(folder(given), partial(tqdm, desc="indexing", unit="file", disable=None))
    for link in report.links:
        print(f"skipped the link {link}", file=sys.stderr)
    for problem in report.problems:
        print(f"error: {problem}", file=sys.stderr)
    print(
        f"{report.added} added, {report.changed} changed, {report.unchanged} unchanged, "
        f"{report.removed} removed, {len(report.problems)} unreadable"
    )
    return FAILURE if report.problems else SUCCESS


def _forget(guides: Guides, given: str) -> int:
    print(f"{guides.forget(folder(given))} removed")
    return SUCCESS


def _search(guides: Guides, query: str) -> int:
    found = guides.search(query, _HITS)
    for hit in found.hits:
        print(one_line(f"{hit.file}:{hit.line} {hit.heading}".rstrip()))
        print(f"  {one_line(hit.text, len(hit.text))}")
    print(f"{len(found.hits)} of {found.total} passages, from {found.files} indexed files")
    return SUCCESS
