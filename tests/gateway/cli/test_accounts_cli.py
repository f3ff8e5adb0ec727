import getpass
import io
import sys

import attrs
import pytest

from gateway.cli.commands import accounts as command
from tests.connection.accounts import support
from tests.connection.accounts.fake_microsoft import AZURE_APP, USER_CODE
from tests.connection.accounts.fake_sessions import SECRET
from tests.connection.accounts.support import LOGIN, PASSWORD, load

auth, offline_auth, only_loopback = support.auth, support.offline_auth, support.only_loopback
no_secret_is_logged = support.no_secret_is_logged


@attrs.frozen
class Run:
    code: int
    out: str
    err: str


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def accounts(tmp_path, offline_auth, capsys, monkeypatch):
    def run(*words, stdin=None):
        monkeypatch.setattr(sys, "stdin", stdin or io.TextIOWrapper(io.BytesIO()))
        code = command.run(words, tmp_path, None, services=offline_auth.services())
        result = Run(code, *capsys.readouterr())
        assert SECRET not in result.out + result.err
        return result

    return run


def yggdrasil(auth):
    return ("add", "yggdrasil", "--url", auth.yggdrasil_url, "--login", LOGIN)


def rows(accounts):
    return [line.split() for line in accounts("list").out.splitlines()]


def test_rows_start_with_the_inner_id_and_a_star_marks_the_default(accounts, tmp_path):
    uuid = "11111111-2222-4333-8444-555555555555"
    assert (
        accounts("add", "offline", "麦块", "--uuid", uuid.replace("-", ""), "--default").code == 0
    )
    stored = load(tmp_path / "accounts.json")["accounts"][1]
    assert stored["uuid"] == uuid
    assert rows(accounts)[1] == [stored["innerID"], "★", "offline", "麦块", uuid]
    assert "★" not in rows(accounts)[0]


def test_listing_is_the_default_command_and_writes_nothing(accounts, tmp_path):
    assert accounts() == accounts("list")
    assert list(tmp_path.iterdir()) == []


def test_servers_shows_id_name_and_url(accounts):
    assert accounts("servers").out.split() == [
        "littleskin",
        "LittleSkin",
        "https://littleskin.cn/api/yggdrasil",
    ]


@pytest.mark.parametrize("words", [["help"], ["--help"], ["add", "offline", "-h"]])
def test_help_succeeds(accounts, words):
    result = accounts(*words)
    assert (result.code, "add yggdrasil --url" in result.out) == (0, True)


def test_use_and_remove_change_the_default(accounts):
    accounts("add", "offline", "Ann")
    assert accounts("use", rows(accounts)[1][0]).code == 0
    assert rows(accounts)[1][1] == "★"
    removed = accounts("remove", "Ann")
    assert (removed.code, "now acc-deepseek" in removed.out) == (0, True)
    assert len(rows(accounts)) == 1


@pytest.mark.parametrize(
    "words",
    [
        "frobnicate",
        "add",
        "add offline",
        "add offline Bob Ann",
        "add offline Bob --uuid nope",
        "add offline Bob --defualt",
        "add offline ABCDEFGHIJKLMNOPQ",
        "add offline a/b",
        "add microsoft",
        "add microsoft --email=",
        "add yggdrasil --url auth.invalid",
        "add yggdrasil --url http://auth.invalid --login a",
        "add yggdrasil --url auth.invalid --login a --password-stdin",
        f"add yggdrasil --url auth.invalid --login a --password {SECRET} --password-stdin",
        f"add yggdrasil --url auth.invalid --login a --password two {SECRET}",
        f"add yggdrasil --url auth.invalid --login a --pasword={SECRET}",
        f"add yggdrasil --url auth.invalid --login a --password-stdin={SECRET}",
        f"add --password {SECRET} yggdrasil",
        f"add --pasword {SECRET} yggdrasil",
        "use",
        "login",
        "refresh",
        "remove",
    ],
)
def test_misuse_exits_with_2_and_changes_nothing(accounts, tmp_path, words):
    result = accounts(*words.split())
    assert (result.code, result.out, result.err[:6]) == (2, "", "error:")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", ["use", "login", "refresh", "remove"])
def test_an_unknown_account_exits_with_1(accounts, command):
    result = accounts(command, "DeepSeak")
    assert (result.code, "did you mean acc-deepseek" in result.err) == (1, True)


def test_a_broken_file_exits_with_1_and_is_kept(accounts, tmp_path):
    (tmp_path / "accounts.json").write_text('{\n"accounts": [,]}')
    result = accounts("add", "offline", "Bob")
    assert (result.code, "accounts.json, line 2" in result.err) == (1, True)
    assert (tmp_path / "accounts.json").read_text() == '{\n"accounts": [,]}'


def test_broken_credentials_are_reported_below_the_list(accounts, auth, tmp_path):
    accounts(*yggdrasil(auth), "--password", PASSWORD)
    (tmp_path / "credentials.json").write_text(PASSWORD, encoding="utf-8")
    result = accounts("list")
    assert (result.code, "Steve" in result.out, "credentials.json" in result.err) == (1, True, True)


@pytest.mark.parametrize("password", [PASSWORD, f"-{SECRET}", f" {SECRET} "])
def test_a_password_can_be_an_argument(accounts, auth, password):
    auth.yggdrasil.users[LOGIN].password = password
    assert accounts(*yggdrasil(auth), "--password", password).code == 0
    assert accounts("refresh", "Steve").code == 0


@pytest.mark.parametrize("form", ["{}", "{}\n", "\ufeff{}\r\n"], ids=ascii)
@pytest.mark.parametrize(
    ("sent", "expected"), [("utf-8", "utf-8"), ("utf-8", "cp1252"), ("gb18030", "gb18030")]
)
def test_a_password_can_be_piped(accounts, auth, form, sent, expected):
    piped = io.TextIOWrapper(io.BytesIO(form.format(PASSWORD).encode(sent)), expected)
    assert accounts(*yggdrasil(auth), "--password-stdin", stdin=piped).code == 0


def test_a_terminal_is_asked_for_the_password(accounts, auth, monkeypatch):
    monkeypatch.setattr(getpass, "getpass", lambda prompt: PASSWORD)
    assert "Steve" in accounts(*yggdrasil(auth), stdin=Terminal()).out


def test_giving_up_at_the_prompt_changes_nothing(accounts, auth, monkeypatch, tmp_path):
    def interrupt(prompt):
        raise KeyboardInterrupt

    monkeypatch.setattr(getpass, "getpass", interrupt)
    assert accounts(*yggdrasil(auth), stdin=Terminal()) == Run(1, "", "cancelled\n")
    assert list(tmp_path.iterdir()) == []


def test_a_wrong_password_exits_with_1(accounts, auth):
    assert accounts(*yggdrasil(auth), "--password", PASSWORD + "x").code == 1


def test_refreshing_without_a_stored_password_exits_with_1(accounts, auth):
    assert accounts(*yggdrasil(auth)).code == 0
    result = accounts("refresh", "steve")
    assert (result.code, "no password" in result.err) == (1, True)


def test_microsoft_login_shows_the_code_and_learns_the_name(accounts, auth):
    added = accounts("add", "microsoft", "--login", "a@b.invalid", "--name", "Label")
    inner_id = rows(accounts)[1][0]
    assert f"mcbody accounts login {inner_id}" in added.out
    result = accounts("login", inner_id)
    assert (result.code, USER_CODE in result.out) == (0, True)
    assert rows(accounts)[1][:3] == [inner_id, "microsoft", "Alex"]


def test_the_client_id_is_read_from_the_environment(tmp_path, monkeypatch, capsys):
    command.run(["add", "microsoft", "--email", "farmer@example.com"], tmp_path, None)
    folder = tmp_path / "msa" / load(tmp_path / "accounts.json")["accounts"][1]["innerID"]
    support.save(folder / "836c33_azure-cache.json", {"token": {"refresh_token": "r"}})
    for client_id, signed_in in [("", False), (AZURE_APP, True)]:
        monkeypatch.setenv("MCP_MC_AGENT_MSA_CLIENT_ID", client_id)
        command.run(["list"], tmp_path, None)
        assert ("not signed in" not in capsys.readouterr().out) == signed_in


def test_a_console_that_cannot_show_a_star_still_gets_the_list(accounts, monkeypatch):
    accounts("add", "offline", "麦块", "--default")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", console := io.TextIOWrapper(io.BytesIO(), "cp1252"))
        assert accounts("list").code == 0
    assert console.buffer.getvalue().splitlines()[1].split()[1:4] == [b"*", b"offline", b"??"]


def test_columns_line_up_and_control_characters_are_not_sent_to_the_terminal(accounts, tmp_path):
    names = ["麦块", "e\u0301\xa0x", "a\n\x1b["]
    stored = [{"innerID": f"acc-{n}", "type": "offline", "name": names[n]} for n in range(3)]
    support.save(tmp_path / "accounts.json", {"accounts": stored})
    shown = [line[19:-36] for line in accounts("list").out.splitlines()]
    assert shown == ["麦块  ", "e\u0301\xa0x   ", "a??[  "]
