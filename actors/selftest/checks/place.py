"""Every family of block whose state depends on how it is clicked."""

from collections.abc import Sequence

from actors.selftest.judge import Topic
from actors.selftest.scene import Cell, Scene

_SPOTS = ((0, 0, -3), (0, 0, 3), (-3, 0, 0), (3, 0, 0), (1, 0, 1))
"""Each leaves room to stand back on both sides, if they face as in `_LEVEL`."""
_LEVEL = tuple(f"facing={way}" for way in ("east", "west", "south", "north"))
_POST = (0, 0, -2)
_AROUND_POST = ((1, 0, -2), (-1, 0, -2), (0, 0, -1), (0, 0, -3))
"""In the order of `_LEVEL`."""


async def block(scene: Scene) -> None:
    await scene.give("oak_planks", 2)
    await scene.bot.place(scene.at(0, 0, -2), "oak_planks")
    await scene.expect_block(scene.at(0, 0, -2), "oak_planks")
    await scene.expect_counts(oak_planks=1)


async def against_a_chest(scene: Scene) -> None:
    """Without sneaking, the click would open it."""
    await scene.put((0, 0, -2), "chest")
    await scene.give("oak_planks")
    await scene.bot.place(scene.at(0, 1, -2), "oak_planks")
    await scene.expect_block(scene.at(0, 1, -2), "oak_planks")


async def log(scene: Scene) -> None:
    await _by_post(scene, "oak_log", ("axis=x", "axis=y", "axis=z"))


async def slab(scene: Scene) -> None:
    await _by_post(scene, "oak_slab", ("type=top", "type=bottom", "type=double"))


async def stairs(scene: Scene) -> None:
    await _build(scene, "oak_stairs", _LEVEL)


async def stairs_upside_down(scene: Scene) -> None:
    await _by_post(scene, "oak_stairs", ("facing=west,half=top", "facing=east,half=top"))


async def door(scene: Scene) -> None:
    await _build(scene, "oak_door", ("facing=east,hinge=left", "facing=north,hinge=right"))


async def trapdoor(scene: Scene) -> None:
    await _by_post(scene, "oak_trapdoor", ("facing=east,half=top", "facing=west,half=bottom"))


async def gate(scene: Scene) -> None:
    await _build(scene, "oak_fence_gate", _LEVEL[1:3])


async def bed(scene: Scene) -> None:
    await _build(scene, "red_bed", ("facing=east,part=foot", "facing=south,part=foot"))


async def furnace(scene: Scene) -> None:
    await _build(scene, "furnace", _LEVEL)


async def chest(scene: Scene) -> None:
    await _build(scene, "chest", _LEVEL[1:3])


async def glazed_terracotta(scene: Scene) -> None:
    await _build(scene, "white_glazed_terracotta", _LEVEL[1:3])


async def repeater(scene: Scene) -> None:
    await _build(scene, "repeater", _LEVEL[1:3])


async def anvil(scene: Scene) -> None:
    await _build(scene, "anvil", _LEVEL[1:3])


# Vanilla turns these by the head's yaw, which follows the body's a tick late.


async def piston(scene: Scene) -> None:
    await _build(scene, "piston", (*_LEVEL, "facing=up"))


async def observer(scene: Scene) -> None:
    await _build(scene, "observer", (*_LEVEL, "facing=down"))


async def dispenser(scene: Scene) -> None:
    await _build(scene, "dispenser", _LEVEL)


async def dropper(scene: Scene) -> None:
    await _build(scene, "dropper", _LEVEL[:2])


async def barrel(scene: Scene) -> None:
    await _build(scene, "barrel", _LEVEL)


async def hopper(scene: Scene) -> None:
    await _by_post(scene, "hopper", ("facing=west", "facing=down"))


async def end_rod(scene: Scene) -> None:
    await _by_post(scene, "end_rod", ("facing=east", "facing=up"))


async def wall_torch(scene: Scene) -> None:
    await _by_post(scene, "wall_torch", _LEVEL[:3])


async def ladder(scene: Scene) -> None:
    await _by_post(scene, "ladder", _LEVEL[:2])


async def lever(scene: Scene) -> None:
    await _by_post(scene, "lever", ("face=wall,facing=east", "face=floor,facing=south"))


async def sign(scene: Scene) -> None:
    await _build(scene, "oak_sign", ("rotation=3", "rotation=8"))


async def skull(scene: Scene) -> None:
    await _build(scene, "skeleton_skull", ("rotation=2", "rotation=12"))


async def lantern(scene: Scene) -> None:
    await scene.put((0, 2, -2), "oak_planks")
    await _build(scene, "lantern", ("hanging=true", "hanging=false"), ((0, 1, -2), (2, 0, 0)))


async def _by_post(scene: Scene, name: str, states: Sequence[str]) -> None:
    await scene.put(_POST, "oak_planks")
    await _build(scene, name, states, _AROUND_POST)


async def _build(
    scene: Scene, name: str, states: Sequence[str], cells: Sequence[Cell] = _SPOTS
) -> None:
    scene.judge.require(Topic.STATES)
    wanted = {cell: f"{name}[{state}]" for cell, state in zip(cells, states, strict=False)}
    await scene.give(scene.game.blocks.named(name).item or name, len(wanted) + 1)
    lines = (f"box {block} {cell} {cell}" for cell, block in wanted.items())
    builder = scene.bot.builder
    await builder.build(await builder.parse("\n".join(lines)), scene.at(0, 0, 0))
    for cell, block in wanted.items():
        await scene.expect_block(scene.at(*cell), block)
