"""The only redstone: a button or a lever opens an iron door beside it, or beside its block."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import BlockPos, Face

if TYPE_CHECKING:
    from actors.sim.server.blocks.world import World


def power(world: World, switch: BlockPos) -> None:
    state = world.properties(switch)
    mounts = {
        "floor": Face.DOWN,
        "ceiling": Face.UP,
        "wall": Face[state["facing"].upper()].opposite,
    }
    near = {
        at.beside(face) for at in (switch, switch.beside(mounts[state["face"]])) for face in Face
    }
    for door in sorted(cell for cell in near if world.name(cell) == "iron_door"):
        twin = door.beside(Face.UP if world.properties(door)["half"] == "lower" else Face.DOWN)
        for half in (door, twin) if world.name(twin) == "iron_door" else (door,):
            now = state["powered"]
            world.set(half, world.blocks.with_properties(world.get(half), open=now, powered=now))
