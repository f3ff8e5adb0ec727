"""One cell, cuts through many, and the summary."""

import pytest

from actors.survey import Opening, Role

HERE = (2, 64, 0)


def test_a_block_comes_with_its_state_light_and_ground(scene):
    scene.fill((2, 64, 0), (2, 70, 0), "oak_log", axis="x")
    scene.put((3, 64, 0), "torch")
    facts = scene.survey.block(HERE)
    assert (facts.name, facts.properties) == ("oak_log", {"axis": "x"})
    assert (facts.ground.y, facts.ground.name) == (63, "stone")
    light = scene.survey.block((5, 64, 1)).light
    assert (light.sky, light.block, light.exact) == (15, 11, True)


def test_what_is_not_a_known_block_has_three_names(scene):
    scene.put_modded(HERE)
    cells = [HERE, (99, 64, 0), (0, 320, 0), (0, -65, 0)]
    names = [scene.survey.block(cell).name for cell in cells]
    assert names == ["unknown", "unloaded", "out_of_world", "out_of_world"]
    footings = [scene.survey.can_stand(cell) for cell in cells[:2] + cells[3:]]
    assert [(each.possible, each.reason) for each in footings] == [
        (None, "unknown"),
        (None, "unloaded"),
        (False, "out_of_world"),
    ]


@pytest.mark.parametrize(
    ("blocks", "answer"),
    [
        ({}, 64),
        ({64: "stone_slab"}, 64.5),
        ({63: "stone_slab"}, 63.5),
        ({63: "oak_fence"}, 64.5),
        ({63: "dirt_path"}, 63.9375),
        ({64: "dirt_path"}, 64.9375),
        ({64: "white_carpet", 66: "stone"}, 64.0625),
        ({64: "ladder", 65: "ladder"}, 64),
        ({64: "water"}, 64),
        ({64: "stone_slab", 66: "stone"}, "stone at 2,66,0 is where the head would be"),
        ({64: "oak_stairs"}, "oak_stairs at 2,64,0 is where the feet would be"),
        ({63: "magma_block"}, "magma_block at 2,63,0 is harmful"),
        ({64: "water", 65: "water"}, "the head would be under water"),
        ({63: "water"}, "there is only water to swim in"),
        (
            {63: "air", 62: "air", 61: "lava"},
            "there is no floor; the next thing below is lava at y 61",
        ),
        (dict.fromkeys(range(-64, 64), "air"), "there is only the void below"),
    ],
)
def test_where_a_player_can_stand(scene, blocks, answer):
    for y, name in blocks.items():
        scene.put((2, y, 0), name)
    footing = scene.survey.can_stand(HERE)
    assert (footing.feet_y if footing.possible else footing.why) == answer


@pytest.mark.parametrize(
    ("plane", "rows"),
    [
        ("xy", {66: ".....", 65: "..@..", 64: "..@.c", 63: "#####", 62: "!####"}),
        ("zy", {66: ".....", 65: "..@..", 64: "~.@..", 63: "#####", 62: "#####"}),
        ("xz", {-2: "..~..", -1: ".....", 0: "..@.c", 1: ".....", 2: "....."}),
    ],
)
def test_a_slice_in_each_plane(scene, plane, rows):
    for cell, name in (((2, 64, 0), "chest"), ((0, 64, -2), "water"), ((-2, 62, 0), "lava")):
        scene.put(cell, name)
    cut = scene.survey.slice(plane=plane, radius=2)
    assert list(cut.rows.items()) == list(rows.items())
    assert set(cut.legend) == set("".join(rows.values()))


def test_a_letter_means_one_block_in_every_slice(scene):
    scene.fill((20, 62, -1), (22, 64, 1), "cobblestone")
    scene.put((1, 64, 0), "clay")
    here, there = (scene.survey.slice(at, radius=1).legend for at in (None, (21, 63, 0)))
    assert (here["#"], here["c"], there) == ("stone", "clay", {"C": "cobblestone"})


def test_on_a_path_we_are_drawn_above_it(scene):
    scene.put((0, 63, 0), "dirt_path")
    scene.stand(0.5, 63.9375, 0.5)
    assert scene.survey.slice(radius=1).rows == {65: ".@.", 64: ".@.", 63: "#d#"}


async def test_a_slice_tells_the_edges_of_what_we_know_apart(scene):
    scene.put_modded((62, -63, 0))
    assert list(scene.survey.slice((63, -64, 0), radius=1).rows.values()) == ["%#?", "##?", "---"]


async def test_the_surroundings_say_how_far_each_way_is_walkable(scene):
    scene.fill((0, 64, -4), (0, 65, -4), "bricks")
    scene.put((2, 64, 0), "stone")
    scene.put((6, 63, 0), "lava")
    scene.fill((0, 60, 3), (0, 63, 3), "air")
    scene.put((0, 70, 0), "glass")
    around = scene.survey.surroundings()
    assert around.openings == {
        "north": Opening(3, "bricks"),
        "east": Opening(5, "lava"),
        "south": Opening(2, "drop"),
        "west": Opening(16, None),
    }
    [lava] = around.hazards
    assert (lava.name, lava.position.cell, lava.bearing) == ("lava", (6, 63, 0), "E")
    assert (around.floor, around.roof.name, around.roof.distance) == ("stone", "glass", 6)


async def test_hidden_ore_is_a_resource_only_with_xray(scene):
    scene.put((1, 60, 0), "diamond_ore")
    scene.fill((-5, 62, -5), (-4, 63, -5), "iron_ore")

    def resources():
        return [(each.name, each.count) for each in scene.survey.surroundings().resources]

    assert resources() == [("iron_ore", 2)]
    scene.world.vision.xray = True
    assert resources() == [("diamond_ore", 1), ("iron_ore", 4)]


async def test_company_is_grouped_by_kind_with_the_nearest_of_each(scene):
    for name, x in (("cow", 9), ("cow", -3), ("zombie", 20), ("creeper", 50), ("arrow", 2)):
        scene.summon(name, x + 0.5, 64, 0.5)
    company = scene.survey.surroundings().company
    assert {role: [(s.name, s.count, s.bearing) for s in company[role]] for role in company} == {
        Role.MOB: [("cow", 2, "W")],
        Role.HOSTILE: [("zombie", 1, "E")],
    }


async def test_a_walk_ends_at_a_closed_door_and_passes_an_open_one(scene):
    for y, half in ((64, "lower"), (65, "upper")):
        scene.put((0, y, 2), "oak_door", facing="south", half=half, open="false")
        scene.put((0, y, -2), "oak_door", facing="south", half=half, open="true")
    openings = scene.survey.surroundings().openings
    assert openings["south"] == Opening(1, "closed oak_door")
    assert openings["north"] == Opening(16, None)
