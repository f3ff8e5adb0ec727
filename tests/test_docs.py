"""The docs' links, paths and quotations are real, and their examples run as written."""

import ast
import importlib
import inspect
import json
import re
from collections import Counter
from functools import partial
from itertools import product

import jsonschema
import numpy as np
import pytest
import trio

import actors
from actors.game import per_game
from actors.jobs.kinds import KINDS
from actors.obtain import methods, planner
from actors.protocol import Section, encode_sections
from actors.protocol import messages as m
from actors.sim.scenarios import run_virtually
from actors.sim.server import ServerConfig, open_server
from actors.sim.server.terrain import SeededTerrain
from gateway.instances import Instances
from gateway.transports.server import fields_of
from scripts import python_reference
from tests.connection.scripted import Call, open_rig
from tests.gateway.table import HOST, open_table
from tests.jobs.scenes import tree
from tests.support.needs import ROOT
from tests.support.playing import FEET, playing, virtual

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def example(name, number=0, language="python"):
    (page,) = (each for each in PAGES if each.stem == name)
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", text_of(page), re.S | re.M)
    return [text for kind, text in blocks if kind == language][number]


async def run(name, number=0, **names):
    """The names that a page's example leaves behind."""
    code = compile(example(name, number), f"{name}.md", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    if inspect.iscoroutine(running := eval(code, names)):
        await running
    return names


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)" ]+)', text_of(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors_in(target)), link


def test_the_index_lists_every_page():
    index = ROOT / "docs/README.md"
    linked = {index.parent / name for name in re.findall(r"\]\(([^)#]+)", text_of(index))}
    assert set(PAGES) - linked == {ROOT / "README.md", index}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_paths_named_exist(page):
    folders = "actors|gateway|tests|scripts|benchmarks|examples"
    named = re.findall(rf"(?<![\w/.-])(?:{folders})/[\w/.-]*[\w/]", text_of(page))
    to_be_written = re.findall(r"^# New file: (\S+)", text_of(page), re.M)
    assert {path for path in named if not (ROOT / path).exists()} == set(to_be_written)


def test_the_python_reference_is_current():
    for package in python_reference.PACKAGES:
        public = sorted(importlib.import_module(package).__all__)
        assert python_reference.public_names(package) == public
    current = text_of(python_reference.PAGE) == python_reference.page()
    assert current, "run python -m scripts.python_reference"


def test_troubleshooting_quotes_what_the_code_says():
    source = "".join(
        text_of(file) for each in ("actors", "gateway") for file in (ROOT / each).rglob("*.py")
    )
    symptoms = re.findall(r"^\| (.*?) \|", text_of(ROOT / "docs/guides/troubleshooting.md"), re.M)
    quoted = [words for symptom in symptoms for words in re.findall(r'"(.*?)"', symptom)]
    reasons = [f'"{name}"' for symptom in symptoms for name in re.findall(r"^`(\S+)`:", symptom)]
    assert quoted and reasons
    assert [words for words in quoted + reasons if words not in source] == []


def calls_in(page):
    blocks = re.findall(r"^```text\n(.*?)^```", text_of(page), re.S | re.M)
    calls = re.findall(r"^(mc_\w+) (\{.*?\})$", "".join(blocks), re.S | re.M)
    return [(tool, json.loads(arguments)) for tool, arguments in calls]


async def test_the_calls_to_try_fit_their_tools(here, autojump_clock):
    async with open_table(here, join=False) as table:
        schemas = {tool.name: tool.input_schema for tool in (await table.client.list_tools()).tools}
    calls = [call for page in PAGES for call in calls_in(page)]
    assert len(calls) > 20
    for tool, arguments in calls:
        jsonschema.validate(arguments, schemas[tool] | {"additionalProperties": False})


@pytest.mark.slow
async def test_the_first_ten_minutes_end_with_a_hut(here, autojump_clock):
    (here / "hut.txt").write_text(example("first-ten-minutes", language=""), encoding="utf-8")
    async with open_table(here, join=False) as table:
        # Trees in a row would be somebody's.
        for x, z in ((-3, -6), (-7, -1), (-4, 5), (1, 9), (2, -9), (-10, 3)):
            tree(table.server, x, z)
        for tool, arguments in calls_in(ROOT / "docs/guides/first-ten-minutes.md"):
            if tool == "mc_connect":
                arguments["host"] = HOST
            # Not `table.call`, which allows no call over 11 s.
            result = fields_of(await table.client.call_tool(tool, arguments))
            assert result.get("outcome") != "failed", result
        with trio.fail_after(600):
            while result["status"] in ("running", "waiting"):
                result = fields_of(await table.client.call_tool(tool, arguments))
        assert (result["status"], result["outcome"]) == ("done", "confirmed"), result
        cells = product(range(10, 15), range(64, 68), range(-3, 2))
        built = Counter(table.block(*cell) for cell in cells)
        assert built == {"oak_planks": 80, "oak_door": 2, "air": 18}
        assert table.heard() == ["Hello!"]


async def test_the_example_of_a_tool_answers(here, autojump_clock):
    async with open_table(here, join=False) as table:
        tools = [*table.gateway.tools.values(), (await run("extending"))["TOOL"]]
    async with open_table(here, tools=tools) as table:
        await table.give(oak_log=3)
        assert await table.ok("mc_count", item="Oak Log") == {"count": 3}
        assert await table.ok("mc_count", name="stone") == {"count": 0}


@virtual
async def test_the_example_of_a_job_goes_and_comes_back(monkeypatch):
    visit = (await run("extending", 1))["VisitJob"]
    monkeypatch.setattr("actors.jobs.api.KINDS", (*KINDS, visit))
    async with playing(view_distance=2) as game:
        start = game.player.position.cell
        job = await game.bot.jobs.start("visit", {"point": (9, FEET, 0)})
        assert await game.server.ticked.until(lambda: game.player.position.x > 9, 30)
        assert (await game.bot.jobs.wait(job.id, 30)).status == "done"
        assert game.player.position.cell == start


@virtual
async def test_the_example_of_a_way_to_obtain_cuts_a_cobweb(monkeypatch):
    cut = (await run("extending", -2))["Snip"]()
    monkeypatch.setattr(methods, "METHODS", (*methods.METHODS, cut))
    # Other tests share the games, and what is cached on them.
    monkeypatch.setattr(
        planner, "ways_of", per_game(lambda game: methods.ways_of.__wrapped__(game))
    )
    async with playing(view_distance=2) as game:
        await game.put((4, FEET, 5), "cobweb")
        await game.give("crafting_table", "stick", oak_planks=2)
        job = await game.bot.jobs.start("obtain", {"item": "string"})
        await game.bot.jobs.wait(job.id, 60)
        assert game.player.count("string") == 1 and game.at(4, FEET, 5) == "air"


@pytest.mark.parametrize(
    ("number", "printed", "times"), [(0, "we have 1 stone_pickaxe", 1), (1, "has arrived", 5)]
)
def test_the_embedding_examples_run(monkeypatch, capsys, number, printed, times):
    code = example("embedding", number)
    mains, config = [], ServerConfig(view_distance=3)

    async def on_the_simulator():
        terrain = SeededTerrain(actors.game_data(config.version), seed=0)
        async with open_server(config, terrain) as server:
            with monkeypatch.context() as patch:
                patch.setattr(actors, "open_bot", partial(actors.open_bot, dial=server.dial))
                patch.setattr(trio, "run", mains.append)
                exec(code, {})
            await mains[0]()

    run_virtually(on_the_simulator)
    assert capsys.readouterr().out.count(printed) == times


@virtual
async def test_the_examples_of_work_and_memory_run(here):
    (here / "house.txt").write_text(example("blueprints", language=""), encoding="utf-8")
    async with playing(view_distance=2) as game:
        bot = game.bot
        await game.give(oak_planks=14, oak_door=1, oak_slab=5, dirt=16, coal=2, stick=2)
        await run("building", bot=bot)
        assert game.at(10, 64, -2) == "oak_door"
        await run("jobs", bot=bot)
        assert game.player.count("torch") == 8
        await game.give(oak_planks=3)
        assert (await run("jobs", 1, bot=bot))["job"].confirmed and game.player.count("oak_button")
        await game.put((0, FEET, 4), "red_bed", part="foot")
        await run("memory", bot=bot)
        assert game.player.position.distance(actors.Vec3(0.5, FEET, 4.5)) < 2
        assert (await run("maps", bot=bot))["png"].startswith(b"\x89PNG")


@virtual
async def test_the_example_of_chat_hears_the_owner(capsys):
    async with (
        playing(view_distance=2, settings={"owner": "Alex"}) as game,
        actors.open_bot("sim", settings=actors.Settings("Alex"), dial=game.server.dial) as alex,
        trio.open_nursery() as nursery,
    ):
        nursery.start_soon(partial(run, "memory", 1, bot=game.bot))
        await game.settle()
        await alex.say("Tester, find a diamond")
        await game.settle(2)
        nursery.cancel_scope.cancel()
        assert await game.bot.recall.history("diamond", who="Alex")
    assert "find a diamond" in capsys.readouterr().out


@pytest.mark.slow
@virtual
async def test_the_examples_of_pictures_run():
    async with (
        playing() as game,
        actors.open_bot("sim", settings=actors.Settings("Alex"), dial=game.server.dial),
    ):
        await game.teleport(5, FEET, 0)
        assert (await run("seeing", bot=game.bot))["photo"].rgb.shape == (720, 1280, 3)
        assert (await run("photos", bot=game.bot))["photo"].rgb.any()


@virtual
async def test_the_example_of_accounts_joins_as_the_default(here):
    async with playing(view_distance=2) as game:
        await run("accounts", bot=game.bot)
        assert "DeepSeek" in game.server.players


async def test_the_example_of_a_dialog_answers_it(autojump_clock):
    button = {"label": "Log in", "action": {"type": "dynamic/custom", "id": "auth:login"}}
    inputs = [{"type": "text", "key": "password", "label": "Password"}]
    dialog = {"type": "notice", "title": "Welcome", "inputs": inputs, "action": button}
    async with open_rig() as rig, actors.open_bot(dial=rig.dial) as bot:
        joining = Call(rig.nursery, partial(bot.connect, "sim", version="1.21.11"))
        peer = await rig.accept()
        await peer.log_in()
        await peer.send(m.ShowDialog(dialog))
        assert (await joining.reply()).prompt.buttons == ("Log in",)
        answering = Call(rig.nursery, partial(run, "connecting", bot=bot))
        assert (await peer.expect(m.DialogAnswer)).payload == {"password": "..."}
        await peer.join()
        air = encode_sections([Section(np.zeros((16, 16, 16), np.uint16))] * 24, peer.wire.game)
        await peer.send(m.ChunkData(0, 0, air), m.Health(20, 20, 5))
        await answering.reply()
        assert bot.connection.online


async def test_the_example_of_a_test_passes(autojump_clock):
    await (await run("simulator"))["test_it_walks_round_a_wall"](autojump_clock)


async def test_the_examples_of_knowledge_give_what_they_show(here, autojump_clock):
    (here / "guides").mkdir()
    (here / "guides/iron.md").write_text("An iron farm needs beds.", encoding="utf-8")
    assert (await run("knowledge"))["guides"].search("iron farm").hits
    asked, shown = map(json.loads, example("knowledge", language="json").split("\n", 1))
    async with open_table(here) as table:
        assert await table.ok("mc_knowledge", **asked) == shown


@pytest.mark.slow
async def test_the_example_of_instances_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("MCP_MC_AGENT_STATE_DIR", str(tmp_path))
    try:
        assert (await run("instances"))["instances"].status("trial").log.exists()
    finally:
        Instances(tmp_path).stop("trial", grace=5)
