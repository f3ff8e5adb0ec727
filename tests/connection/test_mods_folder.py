"""Reading a folder of mods."""

import random
import time

import pytest

from actors.connection.mods_folder import jars, read_mods
from actors.game.mods import ModRecipe
from tests.support.modded import jar, loot_table

SHAPED = {"type": "minecraft:crafting_shaped", "pattern": ["R ", "SR"]}
GEMS = {
    "data/gems/recipes/old.json": SHAPED
    | {"key": {"R": {"tag": "c:gems"}, "S": [{"item": "minecraft:stick"}]}}
    | {"result": {"item": "gems:wand", "count": 2}},
    "data/gems/recipe/new.json": SHAPED
    | {"key": {"R": "#c:gems", "S": "minecraft:stick"}, "result": {"id": "gems:wand", "count": 2}},
    "data/gems/recipe/cook.json": {
        "type": "minecraft:smelting",
        "ingredient": {"item": "gems:ore"},
        "result": "gems:ruby",
    },
    "data/gems/recipe/press.json": {"type": "gems:pressing", "result": "gems:plate"},
    "data/gems/recipe/torn.json": b"{",
    "data/c/tags/item/gems.json": {"values": ["gems:ruby", {"id": "#c:jade", "required": False}]},
    "data/gems/loot_table/blocks/ore.json": loot_table("gems:ruby"),
    "assets/gems/blockstates/lamp.json": {"variants": {"lit=true,n=1": {}, "lit=false,n=2": {}}},
    "assets/gems/lang/en_us.json": {"container.gems.press": "Gem Press", "odd": 1},
    "assets/gems/lang/de_de.json": {"container.gems.press": "Presse"},
}


def read(folder, **packed):
    for name, data in packed.items():
        (folder / f"{name}.jar").write_bytes(data)
    return read_mods(folder)


@pytest.mark.parametrize("inside", [None, "META-INF/jars/a.jar", "META-INF/jarjar/a.jar"])
def test_recipes_tags_names_drops_and_states_are_read(inside, tmp_path):
    mods = read(tmp_path, gems=jar({inside: jar(GEMS)}) if inside else jar(GEMS))
    gem, stick = frozenset({"#c:gems"}), frozenset({"stick"})
    wand = ModRecipe("crafting_shaped", "gems:wand", 2, (gem, None, stick, gem), 2)
    ruby = ModRecipe("smelting", "gems:ruby", 1, (frozenset({"gems:ore"}),), ticks=200)
    assert mods.recipes == (wand, wand, ruby)
    assert mods.item_tags == {"c:gems": {"gems:ruby", "#c:jade"}}
    assert mods.language == {"container.gems.press": "Gem Press"}
    assert [(each.source, each.item) for each in mods.drops] == [("gems:ore", "gems:ruby")]
    assert (mods.fewest_states, mods.problems) == ({"gems:lamp": 4}, ())
    assert read_mods(tmp_path) is mods


def nested(depth):
    return jar({"META-INF/jars/a.jar": nested(depth - 1)} if depth else {})


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (lambda: b"not a jar", "not a zip file"),
        (lambda: jar({"data/a/recipe/b.json": bytes(2**22 + 1)}), "larger than 4 MiB"),
        (lambda: jar({f"data/a/recipe/{n}.json": bytes(2**19) for n in range(3)}), "what it holds"),
        (lambda: jar({f"{n:0999}": b"" for n in range(1100)}), "its index"),
        (lambda: nested(4), "nested more than 3 deep"),
    ],
)
def test_a_bad_jar_costs_only_itself(data, why, tmp_path, monkeypatch):
    monkeypatch.setattr(jars, "MOST_UNPACKED", 2**20)
    monkeypatch.setattr(jars, "LARGEST_INDEX", 2**20)
    mods = read(tmp_path, bad=data(), gems=jar(GEMS))
    (problem,) = mods.problems
    assert ("bad.jar" in problem, why in problem, len(mods.recipes)) == (True, True, 3)


def test_a_jar_that_understates_a_size_is_not_unpacked(tmp_path):
    bomb = jar({"data/a/recipe/b.json": bytes(2**24)})
    bomb = bomb.replace((2**24).to_bytes(4, "little"), (9).to_bytes(4, "little"))
    started = time.process_time()
    assert "CRC" in read(tmp_path, bomb=bomb).problems[0]
    assert time.process_time() - started < 0.5


def test_a_missing_or_empty_folder_is_reported(tmp_path):
    assert "holds no jar" in read_mods(tmp_path).problems[0]
    assert "cannot be read" in read_mods(tmp_path / "gone").problems[0]


def mangled(value, rng):
    if rng.random() < 0.15:
        return rng.choice([None, -1, 1e999, "", "#", "Say this", [], {}, [[]], "a=b=c", True])
    if isinstance(value, dict):
        return {key: mangled(each, rng) for key, each in value.items()}
    return [mangled(each, rng) for each in value] if isinstance(value, list) else value


def test_damaged_jars_and_files_never_raise(tmp_path):
    rng, whole, packed = random.Random(1), jar({"META-INF/jars/a.jar": jar(GEMS), **GEMS}), {}
    for n in range(200):
        data = bytearray(whole)
        for _ in range(3):
            data[rng.randrange(len(data))] = rng.randrange(256)
        packed[f"bytes{n}"] = bytes(data)
        packed[f"json{n}"] = jar({f"{k[:-5]}{n}.json": mangled(v, rng) for k, v in GEMS.items()})
    mods = read(tmp_path, **packed)
    assert len(mods.problems) > 50 and len(mods.recipes) > 20
    assert not any("json" in problem.split()[2] for problem in mods.problems)
