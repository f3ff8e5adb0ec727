import pytest

from gateway import cli
from gateway.agent.env_file import with_env_file
from gateway.agent.settings import read_settings
from gateway.calls.actor import open_gateway
from gateway.settings.environment import Misuse
from gateway.tools.sets import listed_tools
from tests.support.needs import ROOT

PLAIN = "# 设置\nMC_OWNER=Alex\n\nLLM_API_KEY=a${HOME}$b#c\n"
READ = {"MC_OWNER": "Alex", "LLM_API_KEY": "a${HOME}$b#c"}


def read(tmp_path, data, **real):
    (tmp_path / ".env").write_bytes(data)
    return with_env_file(real, tmp_path / ".env", required=True)


@pytest.mark.parametrize(
    "data",
    [
        *(PLAIN.encode(each) for each in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gbk")),
        PLAIN.replace("\n", "\r\n").encode(),
        b"export mc_owner = \"Alex\"  # me\nSET Llm_Api_Key='a${HOME}$b#c'",
        b'MC_OWNER=\nMC_OWNER=Alex \nLLM_API_KEY="a${HOME}$b#c"\nMC_OWNER=Alex',
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    assert read(tmp_path, data) == READ


def test_real_variables_win_unless_blank(tmp_path):
    assert read(tmp_path, PLAIN.encode(), MC_OWNER="Sam", LLM_API_KEY="") == READ | {
        "MC_OWNER": "Sam"
    }


@pytest.mark.parametrize(
    "line",
    [
        *('LLM_API_KEY="hunter2', "LLM_API_KEY: hunter2", "hunter2", "LLM_API_KEY=“hunter2”"),
        *("LLM_API_KEY＝hunter2", "mc_owner=hunter2", r'MC_LOG="C:\temp\hunter2"'),
    ],
)
def test_a_bad_line_is_named_and_not_quoted(tmp_path, line):
    with pytest.raises(Misuse, match=r"\.env, line 4: ") as caught:
        read(tmp_path, f"MC_OWNER=Alex\n\n\n{line}\nA=b\n".encode())
    assert "hunter2" not in str(caught.value)


def test_the_example_runs_with_no_model():
    assert read_settings(with_env_file({}, ROOT / ".env.example", required=True)).llm is None


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("LLM_API_KEY=hunter2 LLM_MODEL=m", "set LLM_BASE_URL"),
        ("LLM_MODE=fake", "LLM_MODE must be api or mock"),
        ("LLM_BASE_URL=localhost:1 LLM_MODEL=m", "LLM_BASE_URL must be"),
        ("LLM_BASE_URL=http://me:hunter2@127.0.0.1 LLM_MODEL=m", "may not hold a password"),
        ("LLM_BASE_URL=http://127.0.0.1", "LLM_MODEL must"),
        ("LLM_MODE=Mock MC_AUTH=mojang", "MC_AUTH must be"),
        ("LLM_MODE=mock", "set MC_HOST"),
        ("LLM_MODE=mock MC_HOST=127.0.0.1", "set MC_OWNER"),
        ("LLM_MODE=mock MC_HOST=127.0.0.1 MC_OWNER=alex MC_USERNAME=Alex", "must differ"),
    ],
)
def test_it_refuses_to_start_and_says_why(tmp_path, monkeypatch, capsys, lines, cause):
    monkeypatch.setattr("os.environ", {})
    (tmp_path / ".env").write_text(lines.replace(" ", "\n"))
    assert cli.main(["agent", "--cwd", str(tmp_path), "--state-dir", str(tmp_path)]) == 2
    printed = capsys.readouterr().err
    assert cause in printed and "hunter2" not in printed


def test_the_model_cannot_read_an_env_file_in_the_workspace(tmp_path, monkeypatch):
    async def run(work, features, environment, *_):
        async with open_gateway(environment, listed_tools(environment)) as gateway:
            put = {"action": "put", "source": "agent.txt", "path": "a.txt"}
            reasons.append((await gateway.call("mc_kit_memory", put)).fields.get("reason"))

    reasons, path = [], tmp_path / "agent.txt"
    path.write_text("LLM_MODE=mock\nMC_HOST=127.0.0.1\nMC_OWNER=Alex")
    monkeypatch.setattr("os.environ", {})
    monkeypatch.setattr("gateway.service.service.run", run)
    monkeypatch.setattr("gateway.cli.commands.agent.start_logging", lambda *_: None)
    folders = ["--cwd", str(tmp_path), "--state-dir", str(tmp_path / "state")]
    assert cli.main(["agent", "--env-file", str(path), *folders]) == 0
    assert reasons == ["not-allowed"]
