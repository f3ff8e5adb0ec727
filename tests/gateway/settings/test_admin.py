import json
import shutil

import pytest

from gateway.settings.config import read_config
from gateway.settings.environment import Environment
from tests.gateway.table import write_config
from tests.support.needs import shared

TOOL = "mc_admin_config"
STRICT = {
    "commandWhitelist": ["msg", "/^te/"],
    "protectedAreas": ["overworld 0,0,0,9,9,9"],
    "walkCanDig": False,
    "acceptResourcePacks": False,
    "reconnect": False,
    "memoryDir": "notes",
}
WIDER = [
    *(("commandWhitelist", [entry]) for entry in ("op", "*", "/./", "/msg/", "other:msg")),
    *(("protectedAreas", areas) for areas in ([], ["0,0,0,9,9,8"], ["the_end 0,0,0,9,9,9"])),
    *((key, True) for key in ("allowAllCommands", "xray", "walkBreakCrafted", "walkCanDig")),
    *((key, "true") for key in ("acceptCodeOfConduct", "expressEnabled", "memoryPerSession")),
    ("transferHosts", ["a.test"]),
    ("resourcePacks", ["pack.zip"]),
    ("expressBase", "https://a.test"),
    ("MEMORYDIR", "elsewhere"),
]


def saved(state_dir):
    return json.loads((state_dir / "config.json").read_text(encoding="utf-8"))


async def test_a_call_cannot_widen_its_own_permissions(opened, autojump_clock, tmp_path):
    write_config(tmp_path, **STRICT)
    async with opened(join=False) as table:
        for key, value in WIDER:
            await table.fails(TOOL, "not-allowed", action="set", path=key, value=value)
        for key in STRICT:
            await table.fails(TOOL, "not-allowed", action="unset", path=key)
        await table.fails(TOOL, "not-allowed", action="reset")
        for key in ("allowPvp", "expressMode", "loginCommand", "mcMode.xray"):
            await table.fails(TOOL, "bad-argument", action="set", path=key, value=True)
    assert saved(tmp_path) == STRICT


async def test_the_flag_allows_it(opened, autojump_clock, tmp_path):
    write_config(tmp_path, **STRICT, mine=1)
    async with opened(join=False, environment={"allow_admin": True}) as table:
        for key, value in WIDER:
            result = await table.ok(TOOL, action="set", path=key, value=value)
            assert result["value"] == saved(tmp_path)[result["path"]] == (value == "true" or value)
        await table.ok(TOOL, action="reset")
    assert saved(tmp_path) == {"mine": 1}


async def test_narrowing_and_tuning_are_allowed(opened, autojump_clock, tmp_path):
    write_config(tmp_path, **STRICT, xray=True)
    async with opened() as table:
        await table.ok(TOOL, action="set", path="commandWhitelist", value='["/tell"]')
        assert "restartNeeded" not in await table.ok(TOOL)
        await table.fails("mc_command", "not-allowed", command="/msg Alex hi")
        await table.ok(TOOL, action="set", path="protectedAreas", value=["-5,0,0,9,99,9"])
        await table.ok(TOOL, action="unset", path="xray")
        await table.fails(TOOL, "bad-argument", action="set", path="walkDigCost", value=0)
        result = await table.ok(TOOL, action="set", path="walkDigCost", value="7")
        assert result["restartNeeded"] == ["walkDigCost", "xray", "protectedAreas"]


async def test_mending_a_key_that_forbade_everything_is_widening(opened, autojump_clock, tmp_path):
    async with opened(join=False) as table:
        for key in ("commandWhitelist", "allowAllCommands", "protectedAreas"):
            write_config(tmp_path, **{key: 5})
            await table.fails(TOOL, "not-allowed", action="unset", path=key)


async def test_the_legacy_files_limits_move_with_the_first_change(opened, autojump_clock, tmp_path):
    write_config(tmp_path / "legacy", **STRICT, expressMode="online")
    async with opened(join=False, environment={"legacy_dir": tmp_path / "legacy"}) as table:
        assert (await table.ok(TOOL, path="expressEnabled"))["value"] is True
        await table.ok(TOOL, action="set", path="viewDistance", value=4)
    assert saved(tmp_path) == STRICT | {"expressEnabled": True, "viewDistance": 4}


async def test_the_contracts_sample_survives_every_action(opened, autojump_clock, tmp_path):
    shutil.copyfile(shared("contract/samples/state/config.json"), tmp_path / "config.json")
    before = saved(tmp_path) | {"mine": [{"a": None}]}
    before["mcMode"]["later"] = 1
    write_config(tmp_path, **before)
    tools = json.loads(shared("contract/tools.json").read_text(encoding="utf-8"))
    [keys] = [tool["result_keys"] for tool in tools if tool["name"] == TOOL]
    async with opened(join=False, environment={"allow_admin": True}) as table:

        async def call(variant, **arguments):
            result = await table.ok(TOOL, action=variant.partition("_")[0], **arguments)
            assert set(keys.pop(variant)) <= set(result) and result["lastError"] is None
            return result

        assert (await call("get"))["values"]["commandWhitelist"] == before["commandWhitelist"]
        keys["list"].remove("mcModePresets")  # It has no effect, so it is kept but not shown.
        assert (await call("list"))["defaults"]["reconnect"] is True
        await call("set", path="transferHosts", value=["a"])
        assert (await call("get_with_path", path="transferHosts"))["value"] == ["a"]
        await call("unset", path="transferHosts")
        assert saved(tmp_path) == before
        await call("reset")
    assert saved(tmp_path) == {key: before[key] for key in ("mine", "mcMode")} and not keys


async def test_a_broken_file_is_named_with_its_line_and_kept(opened, autojump_clock, tmp_path):
    broken = '{\r\n"xray": false;\r\n}'.encode("utf-16")
    (tmp_path / "config.json").write_bytes(broken)
    async with opened(join=False, environment={"allow_admin": True}) as table:
        assert "config.json, line" in (await table.ok(TOOL))["lastError"]
        await table.fails(TOOL, "broken-file", action="set", path="viewDistance", value=4)
        await table.fails(TOOL, "broken-file", action="reset")
    assert (tmp_path / "config.json").read_bytes() == broken


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"protectedAreas": ["0,0,0,9,9"]}', "is not"),
        (b'{"protectedAreas": "0,0,0,9,9,9"}', "must be a list"),
        (b'{"protected_areas": ["0,0,0,9,9,9"]}', "did you mean"),
        ('{\n"protectedAreas": ["0,0,0,9,9,9"]\n'.encode("utf-16"), "line 3"),
    ],
)
def test_areas_that_cannot_be_read_halt_the_body(tmp_path, data, cause):
    (tmp_path / "config.json").write_bytes(data)
    environment = Environment(state_dir=tmp_path)
    assert cause in read_config(environment).settings(environment).limits.halted
