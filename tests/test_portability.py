"""Rules that keep the package installable, and running on Windows and macOS."""

import ast
import errno
import os
import re
import subprocess
import sys
import tomllib
from functools import cache
from importlib import metadata
from pathlib import Path, PureWindowsPath

import pytest

from actors import BodyError
from actors.connection.errors import code_of
from actors.runtime import files
from gateway.common import about
from gateway.features import FEATURES
from gateway.instances import folders
from gateway.service import service
from gateway.settings.environment import Environment
from gateway.settings.workspace import Workspace, is_on_another_drive
from tests.gateway.processes import environment
from tests.support.needs import ROOT

PACKAGES = ("actors", "gateway")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
FILES = [
    path.relative_to(ROOT)
    for package in PACKAGES
    for path in (ROOT / package).rglob("*")
    if "__pycache__" not in path.parts
]
POSIX_MODULES = {"fcntl", "resource", "pwd", "grp", "termios", "tty", "pty", "curses", "readline"}
POSIX_HABITS = re.compile(r"^/(tmp|dev|proc|etc|var)/|%-[dmHIMSj]")
"""Its folders, and strftime's unpadded numbers."""


@cache
def nodes():
    sources = [path for path in FILES if path.suffix == ".py"]
    return [(p, node) for p in sources for node in ast.walk(ast.parse((ROOT / p).read_bytes()))]


def imported_by(node):
    if isinstance(node, ast.Import):
        return {alias.name.partition(".")[0] for alias in node.names}
    return {node.module.partition(".")[0]} if isinstance(node, ast.ImportFrom) else set()


def distribution(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def test_the_dependencies_are_what_the_code_imports():
    required = set(map(distribution, PROJECT["dependencies"]))
    extras = PROJECT["optional-dependencies"]
    optional = {distribution(r) for name in extras.keys() - {"test", "lint"} for r in extras[name]}
    modules = {module for _, node in nodes() for module in imported_by(node)}
    providers = metadata.packages_distributions()
    used = {
        distribution(providers.get(module, [module])[0])
        for module in modules - sys.stdlib_module_names - set(PACKAGES)
    }
    assert used - optional == required


def test_the_program_knows_its_version():
    assert PROJECT["version"] == about.VERSION


def test_every_file_can_be_checked_out_on_windows_and_macos():
    assert not [path for path in FILES if files.is_device(path.name)]
    assert not [path for path in FILES if not re.fullmatch(r"[\w.-]*\w", path.name, re.ASCII)]
    assert not [path for path in FILES if (ROOT / path).is_symlink()]
    assert len({str(path).lower() for path in FILES}) == len(FILES)


def test_no_module_starts_by_importing_what_windows_lacks():
    assert not [
        f"{path}:{node.lineno}"
        for path, node in nodes()
        if imported_by(node) & POSIX_MODULES and node.col_offset == 0
    ]


def test_no_text_assumes_posix():
    assert not [
        f"{path}:{node.lineno}"
        for path, node in nodes()
        if isinstance(node, ast.Constant) and POSIX_HABITS.search(str(node.value))
    ]


def test_no_text_is_read_or_written_in_the_default_encoding():
    def relies_on_default(call):
        keywords = {keyword.arg for keyword in call.keywords}
        if "encoding" in keywords:
            return False
        method = getattr(call.func, "attr", None)
        if getattr(call.func, "id", None) == "open":
            return "mode" not in keywords and not any("b" in ast.unparse(a) for a in call.args[1:2])
        return (method, len(call.args)) in (("read_text", 0), ("write_text", 1), ("open", 0))

    calls = [(path, node) for path, node in nodes() if isinstance(node, ast.Call)]
    assert not [f"{path}:{call.lineno}" for path, call in calls if relies_on_default(call)]


def test_only_the_pipe_can_read_stdin(tmp_path):
    script = (
        "import os; from gateway.common.stdio_pipe import StdioPipe; pipe = StdioPipe(); "
        "print(os.read(0, 9), os.read(pipe._input, 9))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment(tmp_path), input=b"hi", capture_output=True
    )
    assert done.stderr.strip() == b"b'' b'hi'"


def test_a_winsock_error_has_its_usual_name(monkeypatch):
    monkeypatch.setitem(errno.errorcode, 10065, "WSAEHOSTUNREACH")
    assert code_of(OSError(10065, "no route")) == "EHOSTUNREACH"


@pytest.mark.parametrize(
    ("given", "elsewhere"),
    [
        ("pictures/a.png", False),
        ("c:/work/a.png", False),
        (r"D:\a.png", True),
        (r" \\nas.test\share\a.png", True),
        ("//nas.test/share/a.png", True),
        (r"\\.\pipe\a", True),
    ],
)
def test_another_drive_or_a_share_is_known_without_looking(given, elsewhere):
    assert is_on_another_drive(given, PureWindowsPath(r"C:\work")) == elsewhere


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(files, "WINDOWS", True)
    monkeypatch.setattr(files, "_IN_USE_DELAYS", (0, 0))


@pytest.mark.parametrize("operation", ["open", "replace", "rename"])
def test_a_file_that_is_in_use_for_a_moment_is_waited_for(
    tmp_path, monkeypatch, windows, operation
):
    usual, refusals = getattr(Path, operation), [PermissionError(13, "in use")] * 2

    def in_use(*arguments, **named):
        if refusals:
            raise refusals.pop()
        return usual(*arguments, **named)

    monkeypatch.setattr(Path, operation, in_use)
    with folders.drafted(tmp_path / "folder") as draft:
        files.write_atomic(draft / "file", "text")
    assert files.read_text(tmp_path / "folder/file") == "text" and not refusals


def test_saves_with_a_read_only_file_can_be_emptied(tmp_path, monkeypatch):
    saves, unlink = tmp_path / "saves", os.unlink

    def as_on_windows(path, *, dir_fd=None):
        if not os.lstat(path, dir_fd=dir_fd).st_mode & 0o200:
            raise PermissionError(13, "read-only")
        unlink(path, dir_fd=dir_fd)

    files.write_atomic(saves / "world/pack.zip", "")
    (saves / "world/pack.zip").chmod(0o444)
    monkeypatch.setattr(os, "unlink", as_on_windows)
    folders.empty(saves)
    assert list(tmp_path.rglob("*")) == [saves]


@pytest.mark.parametrize(
    "given", ["cafe\u0301/credentials.json", "caf\xe9/credential\u017f.json", "CAF\xc9/MSA/a"]
)
def test_a_secret_is_private_by_every_name_that_macos_takes_for_its_own(tmp_path, given):
    with pytest.raises(BodyError, match="private"):
        Workspace(tmp_path, tmp_path / "memory", tmp_path / "caf\xe9").resolve(given)


async def test_a_bot_named_like_a_device_gets_a_folder_on_windows(tmp_path, windows):
    own = await service._environments(Environment(state_dir=tmp_path), ["Aux", "Ann"])
    assert [each.memory_dir.name for each in own.values()] == ["Aux-bot", "Ann"]


async def test_many_bots_get_more_files_than_macos_starts_with(tmp_path, monkeypatch):
    resource, raised = pytest.importorskip("resource"), []
    monkeypatch.setattr(resource, "getrlimit", lambda _: (256, resource.RLIM_INFINITY))
    monkeypatch.setattr(resource, "setrlimit", lambda _, limits: raised.append(limits[0]))
    environment = Environment(state_dir=tmp_path, workspace=tmp_path)
    async with service.open_service(FEATURES, environment, bots=["Ann", "Bo"]):
        assert raised == [276]
