import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from actors import BodyError
from actors.knowledge import Guides, Hit
from actors.knowledge.guides.passages import LONGEST_PASSAGE, passages_of
from tests.support.needs import ROOT

GUIDE = """\
# Mining
## Diamonds
Branch mining finds the most.

## 下界
远古残骸在第十五层最多。铁在山里。
"""
BRANCH = Hit("guides/a.md", "Mining > Diamonds", 3, "Branch mining finds the most.")
DEBRIS = Hit("guides/a.md", "Mining > 下界", 6, "远古残骸在第十五层最多。铁在山里。")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "guides").mkdir()
    (tmp_path / "guides/a.md").write_text(GUIDE, encoding="utf-8")
    return tmp_path / "guides"


@pytest.fixture
def guides(tmp_path):
    return Guides(tmp_path / "state")


def counts(report):
    return report.added, report.changed, report.unchanged, report.removed


def files(guides, query):
    return sorted(hit.file for hit in guides.search(query, 20).hits)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("branches", [BRANCH]),
        ("How do I find a DIAMOND?", [BRANCH]),
        ("ｄｉａｍｏｎｄ", [BRANCH]),
        ("残骸", [DEBRIS]),
        ("下界", [DEBRIS]),
        ("铁在哪里", [DEBRIS]),
        ("怎么找远古残骸？", [DEBRIS]),
        ("骸残", []),
        ("多铁", []),
        ("where is the emerald", []),
    ],
)
def test_english_is_stemmed_and_chinese_needs_no_spaces(guides, folder, query, expected):
    guides.index(folder)
    assert guides.search(query).hits == expected


def test_the_passage_with_more_of_the_words_comes_first(guides, folder):
    for number, text in enumerate(["iron bars", "an iron golem farm", "a wheat farm", "x", "y"]):
        (folder / f"{number}.txt").write_text(text)
    guides.index(folder)
    found = guides.search("iron farm", 1)
    assert (found.hits[0].file, len(found.hits), found.total) == ("guides/1.txt", 1, 3)


@pytest.mark.parametrize(
    "text", ["§6Beacon§r", "\x1b[1;31mbeacon\x1b[0m", "a\xa0beacon", "**beacon**"]
)
def test_decoration_hides_no_word(guides, folder, text):
    (folder / "b.txt").write_text(text + " and so on" * 30, encoding="utf-8")
    guides.index(folder)
    assert files(guides, "beacon") == ["guides/b.txt"]


def test_no_query_is_syntax(guides, folder):
    guides.index(folder)
    for query in [
        '"branch',
        "branch*",
        "NOT branch",
        "title:branch",
        "NEAR(branch",
        "\0branch\ud800",
    ]:
        assert guides.search(query).hits == [BRANCH]

    @settings(phases=[Phase.generate], max_examples=60, deadline=None, derandomize=True)
    @given(st.text())
    def finds_it_beside(noise):
        assert BRANCH in guides.search(f"branch {noise}").hits

    finds_it_beside()
    assert guides.search("*()").total == 0
    with pytest.raises(BodyError, match="at most 500"):
        guides.search("a" * 501)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gbk"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_files_as_people_save_them_read_the_same(guides, folder, encoding, newline):
    (folder / "a.md").write_text(GUIDE, encoding=encoding, newline=newline)
    guides.index(folder)
    assert guides.search("branch").hits + guides.search("残骸").hits == [BRANCH, DEBRIS]


def test_headings_are_told_from_code_and_front_matter():
    text = "---\ntitle: x\n---\nTop\n===\n```\n# code\n```\n##红石\nwire\n## Empty\n# Last #"
    assert [(each.heading, each.line) for each in passages_of(text)] == [
        ("", 1),
        ("Top", 6),
        ("Top > 红石", 10),
        ("Top > Empty", 11),
        ("Last", 12),
    ]


@pytest.mark.parametrize("unit", ["word ", "字", "a line\n", "One. Two.\n\n"])
def test_long_text_is_cut_and_loses_nothing(unit):
    pieces = [each.text for each in passages_of(unit * 1000)]
    assert max(map(len, pieces)) <= LONGEST_PASSAGE
    assert "".join("".join(pieces).split()) == "".join(unit.split()) * 1000


def test_only_what_changed_is_read_and_what_is_gone_is_forgotten(guides, folder):
    (folder / "deep/er").mkdir(parents=True)
    for name in ("deep/er/B.TXT", "c.Md", "d.pdf", "._c.md"):
        (folder / name).write_text("beacon")
    assert counts(guides.index(folder)) == (3, 0, 0, 0)
    assert files(guides, "beacon") == ["guides/c.Md", "guides/deep/er/B.TXT"]
    (folder / "c.Md").write_text("a conduit")
    (folder / "deep/er/B.TXT").unlink()
    read = []
    assert counts(guides.index(folder, lambda paths: read.extend(paths) or paths)) == (0, 1, 1, 1)
    assert [path.name for path in read] == ["c.Md"]
    assert (guides.search("beacon").total, files(guides, "conduit")) == (0, ["guides/c.Md"])


def test_folders_are_kept_apart(guides, folder):
    (other := folder.with_name("guides2")).mkdir()
    (other / "b.md").write_text("branch")
    guides.index(other)
    assert guides.index(folder).removed == 0
    assert guides.forget(folder) == 1
    assert files(guides, "branch") == ["guides2/b.md"]


def test_a_bad_file_is_named_and_stops_nothing(guides, folder):
    (folder / "0.txt").write_bytes(bytes(range(256)))
    (folder / "1.txt").write_bytes(b"PK\3\4\0\0")
    report = guides.index(folder)
    assert report.problems == [f"{folder / name}: is not text" for name in ("0.txt", "1.txt")]
    assert report.added == 1 and guides.search("branch").hits == [BRANCH]


def test_a_folder_that_cannot_be_read_is_not_forgotten(guides, folder, monkeypatch):
    guides.index(folder)

    def refuse(path):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "iterdir", refuse)
    assert guides.index(folder).problems == [f"{folder}: cannot be read: Permission denied"]
    with pytest.raises(BodyError, match="is not a folder"):
        guides.index(folder / "a.md")
    assert guides.search("branch").hits == [BRANCH]


@pytest.mark.skipif(sys.platform != "linux", reason="links, pipes and names that are not UTF-8")
def test_links_are_not_followed_and_odd_files_do_no_harm(guides, folder, tmp_path):
    (tmp_path / "private.txt").write_text("secret")
    links = {"loop": folder, "out": tmp_path, "out.md": "../private.txt", "self.md": "self.md"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.txt")
    (folder / os.fsdecode("攻略.txt".encode("gbk"))).write_text("beacon")
    report = guides.index(folder)
    assert [link.name for link in report.links] == list(links)
    assert report.problems == [f"{folder / 'pipe.txt'}: is not a regular file"]
    assert (guides.search("secret").total, guides.search("beacon").total) == (0, 1)
    assert counts(guides.index(folder)) == (0, 0, 2, 0)


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(statement)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("x"), "is not a database"),
        (lambda path: path.write_text("notes\n" * 99), "is damaged"),
        (
            lambda path: path.write_bytes(
                path.read_bytes()[:4096].ljust(path.stat().st_size, b"x")
            ),
            "is damaged",
        ),
        (lambda path: run_sql(path, "PRAGMA user_version = 2"), "has version 2"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "some other database"),
    ],
)
def test_a_broken_database_is_reported_and_left_alone(guides, folder, spoil, cause):
    guides.index(folder)
    spoil(guides.path)
    before = guides.path.read_bytes()
    for use in (lambda: guides.index(folder), lambda: guides.search("branch")):
        with pytest.raises(BodyError, match=f"guides.db: .*{cause}"):
            use()
    assert guides.path.read_bytes() == before


INDEXER = """
import sys
from actors.knowledge.guides import Guides, library
library._BATCH_ROWS, store, batches = 20, library._store, []
def pausing(connection, batch):
    connection.execute("PRAGMA cache_size = 1")  # So that half a transaction reaches the file.
    store(connection, batch)
    batches.append(batch)
    if len(batches) == int(sys.argv[3]):
        print("writing", flush=True)
        sys.stdin.readline()
library._store = pausing
Guides(sys.argv[1]).index(sys.argv[2])
"""


def paused_indexer(guides, folder, batch):
    for number in range(60):
        (folder / f"n{number}.txt").write_text(f"beacon {number} " + "filler " * 70)
    command = [sys.executable, "-c", INDEXER, guides.path.parent, folder, str(batch)]
    process = subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdout.readline().strip() == b"writing"
    return process


def test_a_killed_indexer_keeps_what_it_had_finished(guides, folder):
    with paused_indexer(guides, folder, 3) as process:
        process.kill()
    kept = guides.search("beacon")
    assert 0 < kept.total == kept.files - 1 < 60
    assert counts(guides.index(folder)) == (60 - kept.total, 0, kept.files, 0)
    assert guides.search("beacon").total == 60


def test_two_indexers_at_once_store_each_file_once(guides, folder):
    with paused_indexer(guides, folder, 2) as process:
        process.stdin.close()
        assert not guides.index(folder).problems
    assert process.returncode == 0
    assert (guides.search("beacon").total, guides.search("beacon").files) == (60, 61)


def test_an_indexer_overtaken_by_another_loses_and_repeats_nothing(guides, folder):
    def overtaken(paths):
        (folder / "late.md").write_text("branch")
        guides.index(folder)
        return paths

    guides.index(folder, overtaken)
    assert files(guides, "branch") == ["guides/a.md", "guides/late.md"]
