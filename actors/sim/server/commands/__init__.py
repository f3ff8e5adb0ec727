"""Commands: who may run which, the tree that clients are sent, and how errors are worded."""

from collections.abc import Callable, Mapping
from types import MappingProxyType

from actors.protocol import messages as m
from actors.sim.server.commands import border, conditions, data, players, slots, tick, world
from actors.sim.server.commands.arguments import Arguments, CommandError
from actors.sim.server.config import Behaviour
from actors.sim.server.player.player import Player

Command = Callable[[Arguments], None]

_FOR_EVERYONE: Mapping[str, Command] = MappingProxyType(
    dict.fromkeys(("msg", "tell", "w"), players.whisper)
)
_FOR_OPERATORS: Mapping[str, Command] = MappingProxyType(
    {
        "clear": players.clear,
        "data": data.get,
        "effect": players.effect,
        "enchant": players.enchant,
        "execute": lambda arguments: conditions.execute(arguments, _dispatch),
        "experience": players.experience,
        "fill": world.fill,
        "gamemode": players.gamemode,
        "give": players.give,
        "item": slots.replace,
        "kill": players.kill,
        "setblock": world.setblock,
        "summon": world.summon,
        "teleport": players.teleport,
        "tick": tick.tick,
        "time": world.time,
        "tp": players.teleport,
        "weather": world.weather,
        "worldborder": border.worldborder,
        "xp": players.experience,
    }
)


def run(player: Player, line: str) -> None:
    try:
        _dispatch(Arguments(player, line))
    except CommandError as error:
        player.tell(error.key, *error.details)
        if error.context is not None:
            player.send(m.SystemChat(f"{error.context}<--[HERE]"))


def _dispatch(arguments: Arguments) -> None:
    available = {**_FOR_EVERYONE, **(_FOR_OPERATORS if arguments.server.config.op else {})}
    name = arguments.word()
    if arguments.server.config.profile.has(Behaviour.NAMESPACED_COMMANDS):
        name = name.removeprefix("minecraft:")
    command = available.get(name)
    if command is None:
        raise arguments.error("command.unknown.command")
    command(arguments)


def tree(op: bool) -> m.Commands:
    """/msg has vanilla's shape, since its text is signed. The others take the rest of the line."""
    rest, message, target, msg = range(4)
    nodes = [
        m.CommandNode("arguments", "brigadier:string", executable=True),
        m.CommandNode("message", "minecraft:message", executable=True),
        m.CommandNode("targets", "minecraft:entity", (message,)),
        m.CommandNode("msg", None, (target,)),
        *(m.CommandNode(name, None, redirect=msg) for name in _FOR_EVERYONE if name != "msg"),
        *(m.CommandNode(name, None, (rest,), executable=True) for name in _FOR_OPERATORS if op),
    ]
    root = m.CommandNode(None, None, tuple(range(msg, len(nodes))))
    return m.Commands((*nodes, root), len(nodes))
