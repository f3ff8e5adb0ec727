"""What must be true of any bot on the simulator, whatever it was asked and whatever went wrong."""

from collections import Counter

import numpy as np
import trio

from actors import Bot, Progress, Stack
from actors.sim.server import Player, Server
from actors.sim.server.terrain import HEIGHT, MIN_Y


class Broken(AssertionError):
    """An invariant does not hold."""


def require(holds: object, invariant: str) -> None:
    if not holds:
        raise Broken(invariant)


def check_let_go(bot: Bot, player: Player) -> None:
    """An idle body also treads water and holds on to ladders; these worlds have only water."""
    keys = player.keys
    held = [key for key in ("forward", "backward", "left", "right", "sneak") if getattr(keys, key)]
    held += [
        key
        for key in bot.diagnostics().keys
        if key != "jump" or (bot.status().on_ground and not bot.status().in_water)
    ]
    require(not held, f"keys are still held after a cancel: {held}")
    require(not player.sprinting and not player.sneaking, "still sprinting or sneaking")
    require(player.digging is None, f"still digging {player.digging} after a cancel")


def check_changes(server: Server, player: Player, progress: Progress, since: int) -> None:
    """Each block that a call reports was changed by us, after entry `since` of the server's log."""
    block_of = server.game.blocks.of_state
    log = [change for change in server.block_log[since:] if change.player == player.name]
    for reported, done, verb in (
        (progress.dug, {(c.pos, block_of(c.old).name) for c in log}, "dug"),
        (progress.placed, {(c.pos, block_of(c.new).name) for c in log}, "placed"),
    ):
        for change in reported:
            require((change.position, change.block) in done, f"the server never {verb} {change}")


def check_mirror(bot: Bot, server: Server, player: Player) -> None:
    require(player.loaded_chunks, "the server has sent no chunks")
    require(bot.diagnostics().chunks == len(player.loaded_chunks), "we hold other chunks than sent")
    for x, z in sorted(player.loaded_chunks):
        ours = bot.read_blocks(
            (x * 16, MIN_Y, z * 16), (x * 16 + 15, MIN_Y + HEIGHT - 1, z * 16 + 15), xray=True
        )
        theirs = server.world.column(x, z)
        require(theirs is not None and np.array_equal(ours, theirs), f"chunk {x},{z} differs")
    carried, status = bot.belongings(), bot.status()
    ours_by_slot = {slot: _brief(stack) for slot, stack in carried.slots.items()}
    theirs_by_slot = {slot: _brief(stack) for slot, stack in enumerate(player.slots) if stack}
    require(ours_by_slot == theirs_by_slot, f"we carry {theirs_by_slot}, not {ours_by_slot}")
    require(carried.held_slot - 36 == player.hotbar_index, "we hold another slot")
    # A body that treads water never comes to rest.
    apart = status.position.distance(player.position)
    require(apart < (1e-3 if status.on_ground else 1.5), f"we are {apart} from where we think")


def _brief(stack: Stack) -> tuple[str, int, int]:
    return stack.name, stack.count, stack.damage


def living_tasks() -> Counter[str]:
    tasks, waiting = Counter[str](), [trio.lowlevel.current_root_task()]
    while waiting:
        if (task := waiting.pop()) is not None:
            tasks[task.name] += 1
            waiting += [child for nursery in task.child_nurseries for child in nursery.child_tasks]
    return tasks
