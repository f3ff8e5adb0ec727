"""/execute, after Pumpkin's `commands/execute.rs` and the language file."""

from collections.abc import Callable

from actors.game.names import with_namespace, without_namespace
from actors.sim.server.commands.arguments import Arguments, CommandError
from actors.sim.server.dimensions import DIMENSIONS

_KEY = "commands.execute.conditional"


def execute(arguments: Arguments, dispatch: Callable[[Arguments], None]) -> None:
    """A condition reports only if it comes last. Earlier, a false one ends the command silently."""
    while (word := arguments.choice(("if", "unless", "in", "run"))) != "run":
        if word == "in":
            if (name := without_namespace(arguments.word())) not in DIMENSIONS:
                raise CommandError("argument.dimension.invalid", with_namespace(name))
            arguments.level = arguments.server.level(name)
            continue
        count = None
        if arguments.choice(("block", "entity")) == "block":
            holds = arguments.holds(arguments.cell(), arguments.block())
        else:
            holds = bool(count := len(arguments.entities()))
        passed, suffix = holds == (word == "if"), "_count" if count else ""
        if arguments.left:
            if passed:
                continue
        elif passed:
            arguments.player.tell(f"{_KEY}.pass{suffix}", *filter(None, [count]))
        else:
            raise CommandError(f"{_KEY}.fail{suffix}", *filter(None, [count]))
        return
    dispatch(arguments)
