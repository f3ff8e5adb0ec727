"""Commands that change the world."""

import math

from actors.game import BlockPos
from actors.game.vehicles import MINECART, is_boat
from actors.sim.server.blocks import loot, neighbours
from actors.sim.server.blocks.world import cells_between
from actors.sim.server.commands.arguments import Arguments, CommandError, is_inside_border
from actors.sim.server.entities import items
from actors.sim.server.entities.entities import Entity
from actors.sim.server.entities.mobs.monsters import Zombie
from actors.sim.server.entities.mobs.slimes import Slime
from actors.sim.server.entities.mobs.species import SPECIES
from actors.sim.server.entities.vehicles.boats import Boat
from actors.sim.server.entities.vehicles.minecarts import Minecart
from actors.sim.server.sky import DAY_TICKS, Weather

FILL_LIMIT = 32768
_SLIME_SIZES = {f"{{Size:{size - 1}}}": size for size in (1, 2, 4)}
_TIMES = (("day", 1000), ("noon", 6000), ("night", 13000), ("midnight", 18000))
_WEATHERS: tuple[Weather, ...] = ("clear", "rain", "thunder")


def setblock(arguments: Arguments) -> None:
    cell, loot_table, kind = arguments.cell(), arguments.loot_table(), arguments.spawner_kind()
    state = _state(arguments)
    mode = arguments.choice(("replace", "keep", "destroy")) if arguments.left else "replace"
    arguments.end()
    if not _change(arguments, {cell: state}, mode):
        raise CommandError("commands.setblock.failed")
    if loot_table:
        arguments.level.containers.set_loot(cell, loot_table)
    if kind and arguments.level.block_name(cell) == "spawner":
        arguments.level.spawners.put(cell, kind)
    neighbours.changed(arguments.level, cell)
    arguments.player.tell("commands.setblock.success", *cell)


def fill(arguments: Arguments) -> None:
    world = arguments.level.world
    a, b, state = arguments.cell(), arguments.cell(), _state(arguments)
    modes = ("replace", "keep", "destroy", "hollow", "outline")
    mode = arguments.choice(modes) if arguments.left else "replace"
    only = arguments.block() if mode == "replace" and arguments.left else None
    arguments.end()
    volume = math.prod(abs(start - end) + 1 for start, end in zip(a, b, strict=True))
    if volume > FILL_LIMIT:
        raise CommandError("commands.fill.toobig", FILL_LIMIT, volume)
    plan = dict.fromkeys(filter(world.has, cells_between(a, b)), state)
    if only:
        plan = {cell: state for cell in plan if arguments.holds(cell, only)}
    if mode in ("hollow", "outline"):
        for cell in [cell for cell in plan if not _is_on_shell(cell, a, b)]:
            plan[cell] = world.air if mode == "hollow" else world.get(cell)
    if not (changed := _change(arguments, plan, mode)):
        raise CommandError("commands.fill.failed")
    for cell in changed:
        if mode == "keep" or only or _is_on_shell(cell, a, b):
            neighbours.changed(arguments.level, cell)
    arguments.player.tell("commands.fill.success", len(changed))


def _state(arguments: Arguments) -> int:
    name, properties = arguments.block()
    return arguments.server.game.blocks.state(name, **properties)


def _is_on_shell(cell: BlockPos, a: BlockPos, b: BlockPos) -> bool:
    return any(at in (start, end) for at, start, end in zip(cell, a, b, strict=True))


def _change(arguments: Arguments, plan: dict[BlockPos, int], mode: str) -> list[BlockPos]:
    level, world = arguments.level, arguments.level.world
    changed = [
        cell
        for cell, state in plan.items()
        if (old := world.get(cell)) != state and (mode != "keep" or world.blocks.is_air[old])
    ]
    for cell in changed:
        if mode == "destroy":
            items.pop_from(level, cell, loot.drops(level, cell, None))
        elif cell in level.containers.by_cell:
            level.containers.put(cell, [])
        world.set(cell, plan[cell])
    return changed


def summon(arguments: Arguments) -> None:
    server, level = arguments.server, arguments.level
    kind = arguments.resource(server.game.entities.by_name, "entity_type")
    position = arguments.point() if arguments.left else arguments.player.position
    # Other NBT is not read.
    nbt = arguments.choice(("{}", "{IsBaby:1b}", *_SLIME_SIZES)) if arguments.left else "{}"
    arguments.end()
    if not is_inside_border(position):
        raise CommandError("commands.summon.invalidPosition")
    hostile = server.game.entities.named(kind).category == "hostile"
    unwelcome = server.peaceful and (SPECIES[kind].hostile if kind in SPECIES else hostile)
    if unwelcome or kind in ("player", "item", "falling_block", "fishing_bobber"):
        raise CommandError("commands.summon.failed")
    if kind in SPECIES:
        ai = level.summon(kind, position).ai
        if isinstance(ai, Slime):
            ai.resize(_SLIME_SIZES.get(nbt, 1))
        elif isinstance(ai, Zombie) and nbt == "{IsBaby:1b}":
            ai.make_baby()
    elif is_boat(kind):
        level.entities.add(
            Boat(level, kind if kind in level.game.items else f"oak_{kind}", position)
        )
    elif kind == MINECART:
        level.entities.add(Minecart(level, kind, position))
    else:
        level.entities.add(Entity(level, kind, position))
    arguments.player.tell("commands.summon.success", server.translate(f"entity.minecraft.{kind}"))


def time(arguments: Arguments) -> None:
    sky, named = arguments.server.sky, dict(_TIMES)
    verb = arguments.choice(("set", "add", "query"))
    if verb == "query":
        days, of_day = divmod(sky.day_time, DAY_TICKS)
        answers = {"daytime": of_day, "gametime": arguments.server.tick, "day": days}
        answer = answers[arguments.choice(answers)]
        arguments.end()
        arguments.player.tell("commands.time.query", answer)
        return
    is_named = verb == "set" and arguments.peek() in named
    ticks = named[arguments.word()] if is_named else arguments.ticks()
    arguments.end()
    sky.set_time(ticks if verb == "set" else sky.day_time + ticks)
    arguments.player.tell("commands.time.set", ticks if verb == "set" else sky.day_time % DAY_TICKS)


def weather(arguments: Arguments) -> None:
    kind = _WEATHERS[_WEATHERS.index(arguments.choice(_WEATHERS))]
    ticks = arguments.ticks() if arguments.left else None
    arguments.end()
    arguments.server.sky.set_weather(kind, ticks)
    arguments.player.tell(f"commands.weather.set.{kind}")
