"""A data pack's recipes, as a server states them."""

from actors.game import Stack, game_data
from actors.game.recipes import SHAPED, SHAPELESS, SMITHING, StatedRecipe


def made(version, name, count=1, **fields):
    return Stack(game_data(version).items.named(name), count, **fields)


def cells(*names):
    """ "a|b" is either, and "" a gap."""
    return tuple(frozenset(name.split("|")) if name else None for name in names)


def shaped(result, width, *names):
    return StatedRecipe(SHAPED, result, cells(*names), width)


def shapeless(result, *names):
    return StatedRecipe(SHAPELESS, result, cells(*names))


def smelted(result, name):
    return StatedRecipe("furnace", result, cells(name), ticks=20, experience=0.5)


def one_of_each(version):
    wand = made(version, "stick", custom_name="Magic Wand")
    return (
        shaped(made(version, "saddle", 2), 3, "leather", "", "leather", "string|vine", "stick", ""),
        shapeless(wand, "stick", "diamond"),
        smelted(made(version, "leather"), "rotten_flesh"),
        StatedRecipe(SMITHING, made(version, "trident"), cells("paper", "stick", "diamond")),
    )
