"""Settings that cannot be read stop the bot changing the world, until they are mended."""

import pytest

from actors import Area, Limits
from actors.runtime.files import BrokenFile
from gateway.agent.env_file import with_env_file
from gateway.settings.config import read_config
from gateway.settings.environment import Environment, Misuse, read_environment
from gateway.settings.file import SettingsFile
from tests.gateway.table import FEET, GROUND, at, write_config

FAULTS = [
    ('{\n"walkCanDig": false\n"xray": true}', "line 3"),
    ('{\n"walkCanDig": "never"}', "line 2"),
    (
        '{\n"walkCanDig": false,\n"walkCanDig": true}',
        'line 3: "walkCanDig" is already set on line 2',
    ),
    ('{\n"wlakCanDig": false}', "line 2"),
    ('{"protectedAreas": [\n"0,0,0,1,1,1", // "a"\n"0,0,0,1,1"]}', "line 3"),
    ('{"protectedAreas": [],\n"protectedArea": ["0,0,0,1,1,1"]}', "line 2"),
    ('{\n"noDigZones": ["0,0,0,1,1,1"]}', "line 2"),
    ('{\n"safety": {"walkCanDig": false}}', "line 2"),
    ('{\n"allowDropItems": false}', "line 2: .*ALLOW_DROP_ITEMS"),
    ('{\n"memoryDir": "C:\\Users\\me"}', "line 2: .*backslash"),
    ("\n[]", "line 2"),
]


@pytest.mark.parametrize(("text", "saying"), FAULTS)
def test_a_fault_halts_and_names_its_line(tmp_path, text, saying):
    (tmp_path / "config.json").write_text(text)
    environment = Environment(state_dir=tmp_path)
    with pytest.raises(Exception, match=f"config.json, {saying}"):
        read_config(environment).settings(environment).limits.check_not_halted()


def test_a_misnamed_file_is_not_passed_over(tmp_path):
    (tmp_path / "config.json.txt").write_text('{"walkCanDig": false}')
    assert "rename it" in read_config(Environment(state_dir=tmp_path)).problems[0]


def test_comments_trailing_commas_and_remarks_are_no_fault(tmp_path):
    text = '// it\'s mine\n{/* "xray": true, */ "walkCanDig": false, "_comment": "protect",\n'
    (tmp_path / "config.json").write_text(text + '"expressBase": "http://a/*b*/", "mine": 1,}')
    config = read_config(Environment(state_dir=tmp_path))
    assert (config.problems, config.values.walk_can_dig, config.values.xray) == ((), False, False)
    assert config.values.express_base == "http://a/*b*/"


@pytest.mark.parametrize(
    "values", [{}, {"a": [1, 2]}, {"b": "}"}, {"a": 5, "b": ",", "c": {"d": []}}, {"c": "é"}]
)
@pytest.mark.parametrize("comma", ["", ","])
def test_a_change_keeps_every_comment(tmp_path, values, comma):
    path = tmp_path / "a.json"
    path.write_text(f"// 1\n{{a /* 2 */: [1, // 3\n2], // 4\n'b': 'x'{comma} // 5\n}} // 6")
    SettingsFile.read(path).changed(values).save(path)
    file = SettingsFile.read(path)
    assert file.values == values
    assert all(each in file.text for each in ("// 1", "/* 2 */", "// 3", "// 4", "// 5", "// 6"))


def test_a_link_to_nothing_is_not_an_empty_file(tmp_path):
    try:
        (tmp_path / "a.json").symlink_to(tmp_path / "unmounted")
    except OSError:
        pytest.skip("this user may not make links")
    with pytest.raises(BrokenFile, match="link"):
        SettingsFile.read(tmp_path / "a.json")


@pytest.mark.parametrize(
    "name", ["ALLOW_DROP_ITEM", "MC_MAX_ACTION_DISTANCE", "max_plan_steps", "PROTECTED_AREAS"]
)
def test_a_misspelt_limit_stops_the_start(name):
    with pytest.raises(Misuse, match=f"{name} is not read"):
        read_environment({name: "0"})


@pytest.mark.parametrize("line", ["ALLOW_DROP_ITEMS=never", "MAX_ACTON_DISTANCE=9"])
def test_a_bad_limit_in_an_env_file_is_named_with_its_line(tmp_path, line):
    (tmp_path / ".env").write_text(f"MC_HOST=a\n{line}\n")
    with pytest.raises(Misuse, match="line 2"):
        with_env_file({}, tmp_path / ".env", required=True)


@pytest.mark.parametrize(
    ("name", "broken", "mended"),
    [
        ("config.json", '{\n"walkCanDig" false}', '{"walkCanDig": false,}'),
        ("config.json", '{"protectedAreas": [\n"nether 0,0,0,9,99,9"]}', '{"walkCanDig": false}'),
        (".mcp-mc-agent/auto.json", '{\n"enabld": false}', '// off\n{"enabled": false}'),
    ],
)
async def test_nothing_changes_until_the_file_is_mended(
    opened, autojump_clock, tmp_path, name, broken, mended
):
    (file := tmp_path / name).parent.mkdir(exist_ok=True)
    file.write_text(broken)
    async with opened(world={"op": True}) as table:
        await table.give(dirt=5, water_bucket=1)
        for tool, arguments in (
            ("mc_dig", at(1, GROUND, 0)),
            ("mc_act", {"mode": "place", "name": "dirt", **at(2, FEET, 0)}),
            ("mc_act", {"mode": "useItem", "name": "water_bucket"}),
            ("mc_command", {"command": "/setblock 3 64 0 stone"}),
        ):
            assert "line 2" in (await table.fails(tool, "broken-file", **arguments))["why"]
        assert not (await table.call("mc_find_path", **at(0, 60, 0))).get("dig")
        assert "line 2" in (await table.ok("mc_diag"))["notes"][0]
        await table.ok("mc_move", **at(-3, FEET, 0))
        file.write_text(mended)
        await table.ok("mc_dig", **at(-2, GROUND, 2))
        assert table.block(-2, GROUND, 2) == "air" != table.block(1, GROUND, 0)
        digs = (await table.call("mc_find_path", **at(-9, 60, 0))).get("dig")
        assert bool(digs) == ("walkCanDig" not in mended)


def test_a_dimension_of_the_servers_own_is_no_fault():
    limits = Limits(protected=(Area.parse("my:mines 0,0,0,1,1,1"),))
    assert limits.among(["overworld", "my:mines"]).halted is None
    assert '"my:mines"' in limits.among(["overworld"]).halted


async def test_no_step_of_a_plan_gets_round_the_limits(opened, autojump_clock, tmp_path):
    write_config(tmp_path, protectedAreas=["1,0,0,9,99,9"])
    async with opened(world={"op": True}) as table:
        for command in ("/fill 0 63 0 2 63 0 air", "/clear @a"):
            steps = [{"id": "a", "op": "mc_command", "args": {"command": command}}]
            job = await table.ok("mc_goal", action="goto", waitSec=0, **at(0, FEET, 90))
            await table.ok("mc_task", action="plan", taskId=job["taskId"], steps=steps)
            block = (await table.call("mc_task", action="run")).block
            assert "protected area" in block or "another player" in block
        assert table.heard() == []


async def test_a_new_area_holds_at_once_and_outlasts_its_file(opened, autojump_clock, tmp_path):
    async with opened() as table:
        write_config(tmp_path, protectedAreas=["1,0,0,9,99,9"])
        await table.fails("mc_dig", "protected", **at(1, GROUND, 0))
        (tmp_path / "config.json").unlink()
        await table.fails("mc_dig", "protected", **at(1, GROUND, 0))


async def test_the_tools_keep_the_users_comments(opened, autojump_clock, tmp_path):
    files = tmp_path / "config.json", tmp_path / ".mcp-mc-agent" / "auto.json"
    for file in files:
        file.parent.mkdir(exist_ok=True)
        file.write_text("{ // mine\n}")
    async with opened(join=False) as table:
        await table.ok("mc_admin_config", action="set", path="viewDistance", value=4)
        await table.ok("mc_auto", action="off")
    assert [file.read_text() for file in files] == [
        '{ // mine\n  "viewDistance": 4\n}',
        '{ // mine\n  "version": 1,\n  "enabled": false\n}',
    ]
