"""Resource packs, made up here. tests/interop/test_assets.py has the game's own."""

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from actors.eyes import Packs
from actors.render.models import Appearance, Tint
from actors.render.packs import textures
from actors.render.packs.launchers import client_jars
from tests.eyes.test_observing import observe
from tests.gateway.table import FEET, STILL, open_table, settle
from tests.render.packs import (
    BLUE,
    GREEN,
    RED,
    WHITE,
    colours,
    cube,
    element,
    look_of,
    png,
    write_pack,
)
from tests.render.scenes import BLOCKS, GAME, MIDDLE, camera, flat, look, shoot

STONE = "textures/block/stone.png"


def style_of(folder, files):
    packs = Packs([write_pack(folder / "pack.zip", files)])
    return packs(GAME)


def test_an_earlier_pack_overrides_a_later_one_file_by_file(tmp_path):
    jar = write_pack(tmp_path / "client.jar", cube() | cube("dirt", GREEN))
    folder = write_pack(tmp_path / "mine", {STONE: png(BLUE)})
    packs = Packs([folder, jar])
    style = packs(GAME)
    assert (colours(style), colours(style, "dirt")) == ({BLUE}, {GREEN})
    assert (packs.name, packs.problems) == ("mine + client.jar", ())
    assert colours(Packs([jar, folder])(GAME)) == {RED}
    assert style.block(sand := BLOCKS.state("sand")) == look().style.block(sand)


def test_a_zip_of_the_packs_folder_and_json_from_notepad_are_read(tmp_path):
    model = b'\xef\xbb\xbf{"parent": "block/cube",\r\n"textures": {"all": "block/x"}}'
    files = cube() | {"models/block/stone.json": model}
    path = write_pack(tmp_path / "a.zip", files | {"textures/block/x.png": png(BLUE)}, "My Pack/")
    assert colours(Packs([path])(GAME)) == {BLUE}


def test_textures_alone_are_put_on_our_shapes(tmp_path):
    named = {
        "oak_log": RED,
        "oak_log_top": GREEN,
        "oak_planks": BLUE,
        "poppy": WHITE,
        "wheat_stage7": RED,
        "lantern": [[RED, (0, 0, 0, 0)]],
    }
    style = style_of(tmp_path, {f"textures/block/{k}.png": png(v) for k, v in named.items()})
    assert colours(style, "oak_log") == {RED, GREEN}
    assert colours(style, "lantern") == colours(look().style, "lantern")
    assert colours(style, "oak_stairs") == colours(style, "oak_sign") == {BLUE}
    assert (colours(style, "poppy"), colours(style, "wheat", age="7")) == ({WHITE}, {RED})


@pytest.mark.parametrize(
    ("state", "parts"),
    [({}, 1), ({"north": "true"}, 3), ({"east": "true"}, 1), ({"east": "true", "west": "true"}, 2)],
)
def test_a_multipart_block_has_the_parts_whose_conditions_hold(tmp_path, state, parts):
    both = {"AND": [{"east": True}, {"west": "!false"}]}
    conditions = {}, {"north": "maybe|true"}, {"OR": [{"north": "true"}, both]}
    multipart = [{"when": when, "apply": {"model": "block/stone"}} for when in conditions]
    style = style_of(tmp_path, cube() | {"blockstates/oak_fence.json": {"multipart": multipart}})
    assert len(style.block(BLOCKS.state("oak_fence", **state))) == 6 * parts


@pytest.mark.parametrize(
    ("variant", "face", "red_corner"),
    [
        ({}, {}, "north-west"),
        ({"y": 90}, {}, "north-east"),
        ({"y": 90, "uvlock": True}, {}, "north-west"),
        ({"x": 90, "y": 270, "uvlock": True}, {}, "north-west"),
        ({}, {"rotation": 90}, "north-east"),
        ({"y": 90}, {"rotation": 90}, "south-east"),
        ({}, {"uv": [0, 16, 16, 0]}, "south-west"),
    ],
)
def test_a_texture_turns_with_its_face_and_block_unless_locked(tmp_path, variant, face, red_corner):
    files = cube(colour=[[RED, BLUE], [BLUE, BLUE]]) | {
        "blockstates/stone.json": {"variants": {"": {"model": "block/stone", **variant}}},
        "models/block/cube.json": {"elements": [element(**face)]},
    }
    seen_in = look_of(write_pack(tmp_path / "p", files))
    north_up = shoot(flat(), camera((0.5, 64.5, 0.5), 180, 90), seen_in=seen_in).rgb
    corners = {
        f"{a}-{b}": north_up[row, column]
        for a, row in (("north", 16), ("south", 48))
        for b, column in (("west", 16), ("east", 48))
    }
    assert [name for name, (red, _, blue) in corners.items() if red > blue] == [red_corner]


@pytest.mark.parametrize(("rescale", "reach"), [(False, 0.5**1.5), (True, 0.5)])
@pytest.mark.parametrize("tilt", [{"axis": "y", "angle": 45}, {"y": 45}])
def test_an_element_turns_anticlockwise_and_may_be_stretched(tmp_path, tilt, rescale, reach):
    sheet = element((0, 0, 8), (16, 16, 8)) | {"rotation": tilt | {"rescale": rescale}}
    style = style_of(tmp_path, cube() | {"models/block/cube.json": {"elements": [sheet]}})
    north_face = style.block(BLOCKS.state("stone"))[0]
    assert north_face.corner == approx((0.5 + reach, 1, 0.5 - reach))


def test_an_overlay_is_merged_and_alone_takes_the_tint(tmp_path):
    layers = [element(), element(texture="#over", tintindex=0)]
    files = cube("grass_block") | {
        "models/block/cube.json": {"elements": layers, "textures": {"over": {"sprite": "block/o"}}},
        "textures/block/o.png": png([[WHITE], [(0, 0, 0, 0)]]),
    }
    model = style_of(tmp_path, files).block(BLOCKS.state("grass_block"))
    texture = model[0].paint.texture
    assert len(model) == 6 and model[0].paint.tint is Tint.GRASS
    assert texture.pixels[[0, 15], 0].tolist() == [list(WHITE), list(RED)]
    assert texture.tinted[[0, 15], 0].tolist() == [True, False]


def test_a_colour_map_tints_the_grass(tmp_path):
    files = cube("grass_block", WHITE) | {
        "models/block/cube.json": {"elements": [element(tintindex=0)]},
        "textures/colormap/grass.png": png(BLUE),
    }
    scene = flat("grass_block")
    scene.terrain.biome_names = ["plains"]
    scene.terrain.load((0, 0), scene.terrain.column((0, 0)), (0,) * 4)
    seen_in = look_of(write_pack(tmp_path / "p", files))
    red, green, blue = shoot(scene, camera((8, 66, 8), pitch=90), seen_in=seen_in).rgb[
        MIDDLE, MIDDLE
    ]
    assert (red, green) == (0, 0) and blue > 150


@pytest.mark.parametrize(
    ("animation", "colour"),
    [({}, RED), ({"frames": [2, 0]}, BLUE), ({"frames": [{"index": 1}]}, GREEN)],
)
def test_an_animation_shows_its_first_frame(tmp_path, animation, colour):
    files = {STONE: png([[RED], [GREEN], [BLUE]]), f"{STONE}.mcmeta": {"animation": animation}}
    pixels = style_of(tmp_path, files).textures.get("block/stone").pixels
    assert pixels.tolist() == [[list(colour)]]


def test_fine_textures_shrink_keep_their_holes_and_stay_within_the_budget(tmp_path, monkeypatch):
    monkeypatch.setattr(textures, "TEXEL_BUDGET", 64 * 64)
    fine = np.tile(np.uint8(GREEN), (512, 512, 1))
    fine[::3], fine[:, :256] = 0, 0
    data = png(fine)
    packs = Packs([write_pack(tmp_path / "p.zip", {f"textures/{n}.png": data for n in range(20)})])
    store = packs(GAME).textures
    loaded = [store.first(str(n)) for n in range(20)]
    assert [each and len(each.pixels) for each in loaded] == [64, *[16] * 17, None, None]
    assert set(map(tuple, loaded[0].pixels[:, 32:].reshape(-1, 4).tolist())) == {GREEN}
    assert not loaded[0].pixels[:, :32, 3].any() and "too many textures" in packs.problems[0]


def test_drops_mobs_and_fluids_wear_the_packs_textures(tmp_path):
    named = {
        "item/apple": BLUE,
        "entity/pig/pig": GREEN,
        "block/water_still": WHITE,
        "block/lava_still": BLUE,
    }
    style = style_of(tmp_path, cube() | {f"textures/{k}.png": png(v) for k, v in named.items()})

    def worn(kind, item=None):
        quads = (quad for part in style.entity(Appearance(kind, item=item)) for quad in part.model)
        return {tuple(quad.paint.texture.pixels[0, 0].tolist()) for quad in quads}

    assert (worn("item", "apple"), worn("item", "stone"), worn("pig")) == ({BLUE}, {RED}, {GREEN})
    assert colours(style, "lava") == {BLUE} and style.water().pixels.min() == 255
    assert style.entity(Appearance("cow")) == look().style.entity(Appearance("cow"))


@pytest.mark.parametrize(
    ("variable", "place"),
    [
        ("APPDATA", ".minecraft/versions/{0}/{0}.jar"),
        ("USERPROFILE", "curseforge/minecraft/Install/versions/{0}/{0}.jar"),
        ("APPDATA", "ModrinthApp/meta/versions/{0}-0.16.5/{0}-0.16.5.jar"),
        ("HOME", "Library/Application Support/minecraft/versions/{0}/{0}.jar"),
        (
            "HOME",
            ".local/share/PrismLauncher/libraries/com/mojang/minecraft/{0}/minecraft-{0}-client.jar",
        ),
    ],
)
def test_the_launchers_jar_nearest_the_version_is_taken(tmp_path, variable, place):
    home = tmp_path / "Sam [2]"
    releases = "1.12.2", "1.20.1", "1.21.4", "26.1", "24w14a"
    jars = {name: write_pack(home / place.format(name), cube()) for name in releases}
    variables = {variable: str(home)}
    assert client_jars(variables, "1.21.11") == [jars[n] for n in ("26.1", "1.21.4", "1.20.1")]
    assert client_jars(variables, "1.20.4")[0] == jars["1.20.1"]
    jars["26.1"].write_bytes(b"half a download")
    packs = Packs((), variables)
    assert colours(packs(GAME)) == {RED} and packs.name == jars["1.21.4"].name


@pytest.mark.parametrize(
    ("config", "search", "said"),
    [
        ("{}", "on", "1.21.4.jar"),
        ("{}", "off", "built-in"),
        ('{"resourcePacks": ["mine"]}', "on", "mine"),
        ('{"resourcePacks": ["gone.zip"]}', "on", "gone.zip is not used: "),
    ],
)
async def test_mc_observe_draws_in_the_look_that_it_names(
    autojump_clock, tmp_path, config, search, said
):
    write_pack(tmp_path / ".minecraft/versions/1.21.4/1.21.4.jar", cube(colour=BLUE))
    write_pack(tmp_path / "mine", cube(colour=GREEN))
    (tmp_path / "config.json").write_text(config)
    variables = {"HOME": str(tmp_path), "MCP_MC_AGENT_FIND_JAR": search}
    async with open_table(tmp_path, environment=STILL | {"variables": variables}) as table:
        await table.fill((-1, FEET, 2), (1, FEET + 2, 2), "stone")
        await settle()
        result, _ = await observe(table, crosshair=False)
    assert said in result["look"] and f"Look: {result['look']}" in result["text"]
    lit = [channel > 0 for channel in Image.open(result["image"]["path"]).getpixel((48, 27))]
    assert lit == {"1.21.4.jar": [0, 0, 1], "mine": [0, 1, 0]}.get(said, [1, 1, 1])
