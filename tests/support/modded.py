"""The simulator with a mod, of which the bot is told only names and numbers."""

import functools
import io
import json
import zipfile

import attrs

from actors.connection import attempt
from actors.game import game_data
from actors.game.blocks import Blocks
from actors.game.bundle import read_table
from actors.game.items import Items
from actors.sim.server import datapack, server
from actors.sim.server.windows import recipe_packs

BLOCKS = {
    "gems:ruby_block": "iron_block",
    "gems:lamp": "redstone_lamp",
    "gems:ruby_ore": "diamond_ore",
    "gems:vault": "obsidian",
    "gems:fern": "cobweb",
    "gems:last": "stone",
}
"""Each is made like this one."""
ITEMS = {
    "gems:ruby": {},
    "gems:candy": {"nutrition": 5, "saturation": 1.0, "stack_size": 16},
    "gems:crown": {"worn_on": "head", "stack_size": 1},
    "gems:diamond": {},
    **{name: {"block": name} for name in BLOCKS},
}
DROPS = {**{name: name for name in BLOCKS}, "gems:ruby_ore": "gems:ruby"}


def loot_table(item):
    return {"pools": [{"rolls": 1, "entries": [{"type": "minecraft:item", "name": item}]}]}


@functools.cache
def modded_game(version):
    """The mod's items come before the game's, whose numbers have so moved."""
    plain = game_data(version)
    table = read_table(plain.version, "game")
    blocks = {row["name"]: row for row in table["blocks"]}
    table["blocks"] += [blocks[like] | {"name": n, "item": n} for n, like in BLOCKS.items()]
    table["blocks"][-2] |= {"hardness": 0.0, "needs_tool": False}
    table["items"][1:1] = [{"name": name, **facts} for name, facts in ITEMS.items()]
    hard = plain.block_tags["mineable/pickaxe"] | BLOCKS.keys() - {"gems:fern"}
    return attrs.evolve(
        plain,
        blocks=Blocks(table),
        items=Items(table["items"]),
        block_tags={**plain.block_tags, "mineable/pickaxe": hard},
    )


def add_mod(monkeypatch, version, **registries):
    """Returns the settings of the world. The bot is told that its pigs are beetles."""
    game, load_wire = modded_game(version), attempt.load_wire
    kinds = {"block": game.blocks, "item": game.items, "entity_type": game.entities}
    numbers = {name: {each.id: each.name for each in of.all} for name, of in kinds.items()}
    sent = {name: {v: k for k, v in each.items()} for name, each in numbers.items()} | registries
    sent["entity_type"]["gems:beetle"] = sent["entity_type"].pop("pig")

    async def told(*arguments, **options):
        wire = await load_wire(*arguments, **options)
        wire.renumber(wire.game.numbering.updated(sent))
        return wire

    monkeypatch.setattr(server, "game_data", lambda _: game)
    monkeypatch.setattr(attempt, "load_wire", told)
    monkeypatch.setattr(recipe_packs, "game_data", lambda _: game)
    datapack.data_pack(game).loot.update({n: loot_table(item) for n, item in DROPS.items()})
    return {"version": version}


def jar(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, value in files.items():
            archive.writestr(name, value if isinstance(value, bytes) else json.dumps(value))
    return packed.getvalue()
