import json
import os
import stat
import subprocess
import sys

import pytest

from actors.runtime import Busy, files
from actors.runtime.files import (
    BrokenFile,
    UnwritableFile,
    edit_json,
    locked,
    read_json,
    read_text,
    write_atomic,
    write_json,
)
from tests.support.needs import ROOT

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "state.json"


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gbk"]
)
def test_a_file_is_read_however_it_was_saved(path, encoding, newline):
    text = '{\n"name": "麦块机器人"\n}'
    path.write_bytes(text.replace("\n", newline).encode(encoding))
    assert read_text(path) == text
    assert read_json(path) == {"name": "麦块机器人"}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("我們在這裡建一個家", "gbk"),
        ("pässe wörd", "cp1252"),
        ("Größe", "cp1252"),
        ("Шахта за рекой, железо на глубине 16", "cp1251"),
        ("村の北に鉄の鉱脈があります", "cp932"),
        ("pw=+AGEAYgBj-", "ascii"),
        ("a ~{ab~} c", "ascii"),
        pytest.param("plain words " * 30_000 + "é 🧑‍🌾", "utf-8", id="a late accent"),
    ],
)
def test_text_is_read_in_the_code_page_of_its_language(path, text, encoding):
    path.write_bytes(text.encode(encoding))
    assert read_text(path) == text


@pytest.mark.parametrize(
    "data",
    [
        "Größe und Höhe\n".encode() + b"\x80 mehr",
        "# 笔记\n我们的家在山上".encode()[:-1],
        "家在山上，铁矿在北边\n".encode() + "Größe".encode("cp1252"),
        b"\xef\xbb\xbfa\nb\xff",
    ],
    ids=["a stray byte", "cut short", "added to in a code page", "with a mark"],
)
def test_damaged_utf8_is_refused_with_its_line_and_not_read_as_a_code_page(path, data):
    path.write_bytes(data)
    with pytest.raises(BrokenFile, match=r"line 2: .* damaged"):
        read_text(path)


def test_what_is_not_text_is_refused(path):
    path.write_bytes(bytes(range(256)))
    with pytest.raises(BrokenFile, match="is not text"):
        read_text(path)


def test_a_missing_or_blank_file_gives_the_default(path):
    assert (read_text(path), read_json(path), read_json(path, {})) == (None, None, {})
    path.write_bytes(b"\xef\xbb\xbf \r\n")
    assert read_json(path, []) == []


def test_broken_json_is_located_but_not_quoted(path):
    path.write_bytes(b'{\r\n"a": 1,\r\n"password": hunter2\r\n}')
    with pytest.raises(BrokenFile) as caught:
        read_json(path)
    error = caught.value
    assert (error.path, error.line) == (path, 3)
    assert error.why == f"{path}, line 3: not valid JSON: Expecting value at column 13"
    assert error.__context__ is None


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"\x89PNG\r\n\x1a\n", "not text"), (b"[" * 10**6, "nested"), (b"9" * 5000, "too long")],
    ids=["binary", "deep", "number"],
)
def test_a_file_that_is_no_document_names_the_cause(path, data, cause):
    path.write_bytes(data)
    with pytest.raises(BrokenFile, match=cause):
        read_json(path)


def test_a_folder_or_a_huge_file_is_refused(path):
    with pytest.raises(BrokenFile, match="not a regular file"):
        read_json(path.parent)
    path.write_bytes(b" " * (files.LARGEST_FILE + 1))
    with pytest.raises(BrokenFile, match="over 16 MiB"):
        read_json(path)


def test_json_is_written_readably_and_comes_back_the_same(tmp_path):
    path, document = tmp_path / "new" / "folder" / "a.json", {"名": "\ud83d", "b": "\\ud83d"}
    write_json(path, document)
    assert "名" in path.read_text(encoding="utf-8")
    assert read_json(path) == document


def test_a_failed_write_keeps_the_old_file_and_leaves_no_draft(path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    write_atomic(path, "old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(UnwritableFile, match="No space left"):
        write_atomic(path, "new")
    assert (path.read_text(), list(path.parent.iterdir())) == ("old", [path])


@posix_only
def test_a_private_file_is_never_readable_by_others(path, monkeypatch):
    path.write_text("old")
    path.chmod(0o644)
    while_writing = []
    monkeypatch.setattr(os, "fsync", lambda fd: while_writing.append(os.fstat(fd).st_mode & 0o777))
    write_atomic(path, b"secret", private=True)
    assert (while_writing, mode(path)) == ([0o600], 0o600)


@posix_only
def test_a_rewrite_keeps_permissions_and_links(path, tmp_path):
    path.write_text("old")
    path.chmod(0o640)
    (link := tmp_path / "link").symlink_to(path)
    write_atomic(link, "new")
    assert (link.is_symlink(), path.read_text(), mode(path)) == (True, "new", 0o640)


def test_an_edit_that_changes_nothing_or_fails_writes_nothing(path):
    path.write_text('{ "a":1 }')
    with edit_json(path) as document:
        document["a"] = 1
    with pytest.raises(KeyError), edit_json(path) as document:
        document.clear()
        raise KeyError
    assert path.read_text() == '{ "a":1 }'


@pytest.mark.parametrize("text", ["{", "[]", "null"])
def test_an_edit_never_overwrites_a_broken_file(path, text):
    path.write_text(text)
    with pytest.raises(BrokenFile), edit_json(path) as document:
        document["a"] = 1
    assert path.read_text() == text


def test_a_held_lock_is_given_up_on_and_free_afterwards(path):
    with locked(path), pytest.raises(Busy, match="locked"), locked(path, timeout=0.02):
        pytest.fail("entered twice")
    with locked(path, timeout=0):
        pass


def test_two_processes_lose_no_edit(path):
    code = """
import pathlib, sys, types
sys.modules["actors"] = package = types.ModuleType("actors")  # skips importing the whole body
package.__path__ = ["actors"]
from actors.runtime.files import edit_json
print(flush=True); sys.stdin.read()
for _ in range(40):
    with edit_json(pathlib.Path(sys.argv[1])) as document:
        document["count"] = document.get("count", 0) + 1
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": ROOT}
    command = [sys.executable, "-c", code, path]
    with subprocess.Popen(command, **pipes) as one, subprocess.Popen(command, **pipes) as two:
        for writer in (one, two):
            writer.stdout.readline()
        for writer in (one, two):
            writer.stdin.close()
    assert json.loads(path.read_text()) == {"count": 80}
