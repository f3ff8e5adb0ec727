import json

import pytest

from gateway.common.redaction import Redactor
from gateway.process.logs import start_logging
from tests.gateway.settings.test_config import log  # noqa: F401 (a fixture)

SECRET = "Zq7xW2pLm9Rt4Yb8Nc3Vd6Hk"


@pytest.mark.parametrize(
    "line",
    [
        "Authorization: Basic {}",
        "[(b'authorization', b'Bearer {}')]",
        "sent bearer {} twice",
        "XBL3.0 x=123;{}",
        '{{"accessToken": "{}", "name": "Alex"}}',
        "Login(password='a b {}')",
        "LLM_API_KEY={}",
        "x-api-key: {}",
        "Incorrect key: sk-proj-{}",
        "eyJhbGciOiJIUzI1NiJ9.{}.abc",
        "Unknown command: /register a {}",
        "https://alex:{}@a.test/v1",
        "http://127.0.0.1:8080/?token={}&x=1",
        "see http://a.test/s/{}/photo.png",
        "GET /{}/photo.png 200",
    ],
)
def test_what_looks_like_a_secret_is_hidden(line):
    assert SECRET not in Redactor({})(line.format(SECRET))


def test_ordinary_lines_stay_as_they_are():
    for line in (
        "mc_dig: confirmed in 12 ms",
        "cannot read /home/l x",
        "https://a.test/login failed",
    ):
        assert Redactor({"USE_TOKEN": "1", "MAX_TOKENS": "confirmed"})(line) == line


def test_the_log_is_json_lines_without_the_secrets(tmp_path, log, capsys):  # noqa: F811
    start_logging({"MC_LOGIN_COMMAND": "/pw hunter2", "LLM_API_KEY": SECRET}, tmp_path)
    log.error('kicked: "hunter2"\n{"level": "forged"}', exc_info=ValueError(f"bad {SECRET}"))
    [line] = (tmp_path / "logs" / "mcp-mc-agent.log").read_text().splitlines()
    entry = json.loads(line)
    assert (entry["level"], entry["logger"]) == ("error", "gateway.test")
    assert entry["message"].startswith('kicked: "***"') and entry["error"] == "ValueError: bad ***"
    stderr = capsys.readouterr().err
    assert "kicked" in stderr and "hunter2" not in stderr and SECRET not in stderr
