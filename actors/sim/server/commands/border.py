"""`/worldborder`."""

from actors.game import Feature
from actors.sim.server.blocks.border import WIDEST
from actors.sim.server.commands.arguments import Arguments, CommandError
from actors.sim.server.config import WORLD_BORDER

_KEY = "commands.worldborder"


def worldborder(arguments: Arguments) -> None:
    (_set if arguments.choice(("set", "center")) == "set" else _centre)(arguments)


def _set(arguments: Arguments) -> None:
    border, size, ticks = arguments.level.border, arguments.decimal(-WIDEST, WIDEST), 0
    if arguments.left:
        in_ticks = arguments.server.game.version.has(Feature.BORDER_IN_TICKS)
        ticks = arguments.ticks() if in_ticks else 20 * arguments.integer(0)
    arguments.end()
    if size == border.size:
        raise CommandError(f"{_KEY}.set.failed.nochange")
    if size < 1:
        raise CommandError(f"{_KEY}.set.failed.small")
    change = "immediate" if not ticks else "grow" if size > border.size else "shrink"
    border.set_size(size, ticks)
    arguments.player.tell(f"{_KEY}.set.{change}", f"{size:.1f}", f"{ticks / 20:g}")


def _centre(arguments: Arguments) -> None:
    border, here = arguments.level.border, arguments.player.position
    x, z = (arguments.coordinate(origin, centred=True) for origin in (here.x, here.z))
    arguments.end()
    if (x, z) == (border.x, border.z):
        raise CommandError(f"{_KEY}.center.failed")
    if max(abs(x), abs(z)) > WORLD_BORDER:
        raise CommandError(f"{_KEY}.set.failed.far", WORLD_BORDER)
    border.set_centre(x, z)
    arguments.player.tell(f"{_KEY}.center.success", f"{x:.2f}", f"{z:.2f}")
