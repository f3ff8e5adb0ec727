"""`/tick`."""

from actors.game import Feature
from actors.sim.server.commands.arguments import Arguments, CommandError
from actors.sim.server.net.clock import FASTEST_RATE, SLOWEST_RATE


def tick(arguments: Arguments) -> None:
    clock, player = arguments.server.clock, arguments.player
    if not arguments.server.game.version.has(Feature.TICK_RATE):
        raise arguments.error("command.unknown.command")
    verb = arguments.choice(("rate", "freeze", "unfreeze", "step"))
    if verb == "step":
        _step(arguments)
    elif verb == "rate":
        rate = arguments.decimal(SLOWEST_RATE, FASTEST_RATE)
        arguments.end()
        clock.set_rate(rate)
        player.tell("commands.tick.rate.success", f"{rate:.1f}")
    else:
        arguments.end()
        clock.freeze(verb == "freeze")
        player.tell(f"commands.tick.status.{'frozen' if clock.frozen else 'running'}")


def _step(arguments: Arguments) -> None:
    ticks = arguments.ticks() if arguments.left else 1
    if not ticks:
        raise arguments.error("argument.time.tick_count_too_low", 1, ticks)
    arguments.end()
    if not arguments.server.clock.frozen:
        raise CommandError("commands.tick.step.fail")
    arguments.server.clock.step(ticks)
    arguments.player.tell("commands.tick.step.success", ticks)
