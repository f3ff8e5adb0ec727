from actors.inventory import BodyPart
from actors.selftest.results import Denied
from actors.selftest.scene import Scene
from actors.world import Progress

_TOOLS = ("iron_pickaxe", "iron_axe", "iron_shovel")


async def hand(scene: Scene) -> None:
    await _break(scene, "dirt")


async def pickaxe(scene: Scene) -> None:
    await _choose(scene, "iron_pickaxe", "stone")


async def axe(scene: Scene) -> None:
    await _choose(scene, "iron_axe", "oak_log")


async def shovel(scene: Scene) -> None:
    await _choose(scene, "iron_shovel", "clay")


async def hoe(scene: Scene) -> None:
    await _choose(scene, "iron_hoe", "hay_block")


async def shears(scene: Scene) -> None:
    await _choose(scene, "shears", "white_wool")


async def sword(scene: Scene) -> None:
    await scene.give("iron_sword")
    await _break(scene, "cobweb")
    await scene.expect_in("hand", "iron_sword")


async def drop(scene: Scene) -> None:
    await scene.give("stone_pickaxe")
    await _mine(scene, "iron_ore", "raw_iron")


async def in_a_row(scene: Scene) -> None:
    """Anti-cheats add up how early each dig starts."""
    await scene.give("diamond_shovel")
    await scene.fill((-2, 0, -2), (2, 1, -2), "dirt")
    cells = [scene.at(x, y, -2) for y in (1, 0) for x in range(-2, 3)]
    for cell in cells:
        await scene.bot.break_block(cell)
    for cell in cells:
        await scene.expect_block(cell, "air")


async def efficiency(scene: Scene) -> None:
    await scene.give("wooden_pickaxe")
    unaided = await _break(scene, "stone")
    await scene.enchant(efficiency=5)
    await _break_faster(scene, "stone", unaided)


async def instant_after_tool_change(scene: Scene) -> None:
    """It is instant only with an attribute that the server updates a tick after the change."""
    await scene.give("diamond_pickaxe", efficiency=5)
    await scene.give("stick")
    for _ in range(4):
        await scene.bot.equip("stick", BodyPart.HAND)
        await _break(scene, "netherrack")


async def silk_touch(scene: Scene) -> None:
    await scene.give("iron_pickaxe", silk_touch=1)
    await _mine(scene, "stone", "stone")


async def fortune(scene: Scene) -> None:
    """How much drops is luck, so the bot must choose that tool and count what it gains."""
    await scene.give("iron_pickaxe", fortune=3)
    await scene.give("stone_pickaxe")
    await scene.bot.equip("stone_pickaxe", BodyPart.HAND)
    progress = Progress()
    await scene.bot.mine(await scene.put((0, 0, -3), "coal_ore"), progress=progress)
    await scene.expect_in("hand", "iron_pickaxe")
    await scene.expect_counts(coal=max(progress.gained["coal"], 1))


async def haste(scene: Scene) -> None:
    unaided = await _break(scene, "clay")
    await scene.effect("haste", 20)
    await _break_faster(scene, "clay", unaided)


async def mining_fatigue(scene: Scene) -> None:
    await scene.effect("mining_fatigue")
    await _break(scene, "dirt")


async def under_water(scene: Scene) -> None:
    await scene.give("iron_pickaxe")
    await _submerge(scene)
    await _break(scene, "netherrack")


async def aqua_affinity(scene: Scene) -> None:
    await scene.give("iron_helmet", aqua_affinity=1)
    await scene.give("iron_pickaxe")
    await _submerge(scene)
    unaided = await _break(scene, "netherrack")
    await scene.bot.equip("iron_helmet")
    await scene.expect_in("armor.head", "iron_helmet")
    await _break_faster(scene, "netherrack", unaided)


async def creative(scene: Scene) -> None:
    await scene.console.set_mode("creative")
    await _break(scene, "obsidian")


async def _break(scene: Scene, block: str) -> int:
    """Returns the ticks that the bot spent on it."""
    cell = await scene.put((0, 0, -2), block)
    dug = await scene.bot.break_block(cell)
    scene.expect(not await scene.judge.holds(cell, block), f"the {block} at {cell} is gone")
    return dug.ticks if dug else 0


async def _break_faster(scene: Scene, block: str, unaided: int) -> None:
    """Against a dig on the same server, which may be running slow."""
    if 2 * (ticks := await _break(scene, block)) > unaided:
        raise Denied(f"the {block} took {ticks} ticks, against {unaided} unaided")


async def _submerge(scene: Scene) -> None:
    await scene.effect("water_breathing")
    await scene.across((2, 2), (-4, 4))
    await scene.flood(2)


async def _choose(scene: Scene, tool: str, block: str) -> None:
    for each in (*(other for other in _TOOLS if other != tool), tool):
        await scene.give(each)
    await _break(scene, block)
    await scene.expect_in("hand", tool)


async def _mine(scene: Scene, block: str, drop: str) -> None:
    cell = await scene.put((0, 0, -3), block)
    await scene.bot.mine(cell)
    await scene.expect_block(cell, "air")
    await scene.expect_counts(**{drop: 1})
