"""Commands that act on players."""

from collections.abc import Sequence

import attrs

from actors.game import Item
from actors.game.geometry import wrap_degrees
from actors.protocol.messages import GameMode
from actors.sim.server.commands.arguments import (
    LARGEST_INTEGER,
    Arguments,
    CommandError,
    is_inside_border,
    name_of,
    title_of,
)
from actors.sim.server.entities.entities import Entity
from actors.sim.server.entities.living import Living
from actors.sim.server.player import vitals
from actors.sim.server.player.effects import FOREVER
from actors.sim.server.player.enchantments import ENCHANTMENTS, clash
from actors.sim.server.player.experience import points_for_next
from actors.sim.server.player.inventory import RESULT, fewer
from actors.sim.server.player.player import Player

MOST_STACKS_GIVEN = 100
LONGEST_WHISPER = 256
_EFFECT_SECONDS, _LONGEST_EFFECT_SECONDS = 30, 1_000_000


def whisper(arguments: Arguments) -> None:
    sender, targets, text = arguments.player, arguments.players(), arguments.rest()
    if len(text) > LONGEST_WHISPER:
        raise CommandError("argument.message.too_long", len(text), LONGEST_WHISPER)
    for target in targets:
        # `PlayerChat` has no field for the recipient, so the sender's copy is plain text.
        sender.tell("commands.message.display.outgoing", target.name, text)
        target.hear(sender.name, sender.uuid, text, "msg_command_incoming")


def give(arguments: Arguments) -> None:
    targets, item = arguments.players(), arguments.item()
    count = arguments.integer(1) if arguments.left else 1
    arguments.end()
    shown = f"[{title_of(item.name)}]"
    if count > (most := MOST_STACKS_GIVEN * item.stack_size):
        raise CommandError("commands.give.failed.toomanyitems", most, shown)
    for target in targets:
        target.give(item.name, count)
    _report(arguments, "commands.give.success", targets, before=(count, shown))


def clear(arguments: Arguments) -> None:
    targets = arguments.players_or_self()
    item = arguments.item() if arguments.left else None
    most = arguments.integer(0) if arguments.left else None
    arguments.end()
    removed = sum(_remove(target, item, most) for target in targets)
    if not removed:
        form, who = ("single", targets[0].name) if len(targets) == 1 else ("multiple", len(targets))
        raise CommandError(f"clear.failed.{form}", who)
    key = "commands.clear.test" if most == 0 else "commands.clear.success"
    _report(arguments, key, targets, before=(removed,))


def _remove(player: Player, item: Item | None, most: int | None) -> int:
    """With a `most` of 0, only counts."""
    removed = 0
    for slot, stack in enumerate(player.slots):
        if stack and slot != RESULT and item in (None, stack.item):
            count = min(stack.count, most - removed) if most else stack.count
            player.slots[slot] = stack if most == 0 else fewer(stack, count)
            removed += count
    return removed


def teleport(arguments: Arguments) -> None:
    targets = [arguments.player] if arguments.left in (1, 3) else arguments.players()
    if arguments.left == 1 and not arguments.peek().lstrip("-~.").isdecimal():
        _teleport_to_entity(arguments, targets)
        return
    position, rotation = arguments.point(), None
    if arguments.left:
        yaw = wrap_degrees(arguments.coordinate(arguments.player.yaw))
        rotation = yaw, max(-90.0, min(arguments.coordinate(arguments.player.pitch), 90.0))
    arguments.end()
    if not is_inside_border(position):
        raise CommandError("commands.teleport.invalidPosition")
    for target in targets:
        target.teleport(position, rotation, arguments.level)
    shown = [f"{along:f}" for along in position]
    _report(arguments, "commands.teleport.success.location", targets, after=shown)


def _teleport_to_entity(arguments: Arguments, targets: list[Player]) -> None:
    found = arguments.entity()
    for target in targets:
        target.teleport(found.position, (found.yaw, found.pitch), found.level)
    _report(arguments, "commands.teleport.success.entity", targets, after=(name_of(found),))


def enchant(arguments: Arguments) -> None:
    targets = arguments.players()
    name = arguments.resource(arguments.server.game.enchantments, "enchantment")
    level = arguments.integer(0) if arguments.left else 1
    arguments.end()
    kind = ENCHANTMENTS[name]
    if level > kind.max_level:
        raise CommandError("commands.enchant.failed.level", level, kind.max_level)
    for target in targets:
        if (held := target.held) is None:
            raise CommandError("commands.enchant.failed.itemless", target.name)
        rivals = (other == name or clash(other, name) for other in held.enchantments)
        if not kind.fits(held.item) or any(rivals):
            raise CommandError("commands.enchant.failed.incompatible", title_of(held.name))
        enchantments = {**held.enchantments, name: level} if level else held.enchantments
        enchanted = attrs.evolve(held, enchantments=enchantments, extra=None)
        target.slots[target.inventory.held_slot] = enchanted
    _report(arguments, "commands.enchant.success", targets, before=(title_of(name),))


def experience(arguments: Arguments) -> None:
    verb, targets = arguments.choice(("add", "set", "query")), arguments.players()
    if verb == "query":
        unit = arguments.choice(("levels", "points"))
        arguments.end()
        if len(targets) > 1:
            raise CommandError("argument.player.toomany")
        has = targets[0].experience
        shown = has.level if unit == "levels" else has.points
        arguments.player.tell(f"commands.experience.query.{unit}", targets[0].name, shown)
        return
    amount = arguments.integer(0 if verb == "set" else -LARGEST_INTEGER)
    unit = arguments.choice(("levels", "points")) if arguments.left else "points"
    arguments.end()
    for has in (target.experience for target in targets):
        if unit == "levels":
            has.add_levels(amount - has.level if verb == "set" else amount)
        elif verb == "add":
            has.add_points(amount)
        elif amount < points_for_next(has.level):
            has.progress = amount / points_for_next(has.level)
        else:
            raise CommandError("commands.experience.set.points.invalid")
    _report(arguments, f"commands.experience.{verb}.{unit}.success", targets, before=(amount,))


def gamemode(arguments: Arguments) -> None:
    modes = {mode.name.lower(): mode for mode in GameMode}
    if (word := arguments.word()) not in modes:
        raise arguments.error("argument.gamemode.invalid", word)
    targets, shown = arguments.players_or_self(), arguments.server.translate(f"gameMode.{word}")
    arguments.end()
    for target in targets:
        if target.mode is modes[word]:
            continue  # Vanilla says nothing.
        target.set_mode(modes[word])
        if target is arguments.player:
            target.tell("commands.gamemode.success.self", shown)
        else:
            target.tell("gameMode.changed", shown)
            arguments.player.tell("commands.gamemode.success.other", target.name, shown)


def kill(arguments: Arguments) -> None:
    targets = arguments.entities() if arguments.left else [arguments.player]
    arguments.end()
    if not targets:
        raise CommandError("argument.entity.notfound.entity")
    for target in targets:
        if isinstance(target, Player):
            target.kill()
        elif isinstance(target, Living):
            target.hurt(2 * target.max_health, "generic_kill")
        else:
            target.level.entities.remove(target)
    _report(arguments, "commands.kill.success", targets)


def effect(arguments: Arguments) -> None:
    if arguments.choice(("give", "clear")) == "clear":
        _clear_effects(arguments)
        return
    targets, name = arguments.players(), _effect_name(arguments)
    if arguments.peek() == "infinite":
        arguments.word()
        seconds, ticks = None, FOREVER
    else:
        seconds = arguments.integer(1, _LONGEST_EFFECT_SECONDS) if arguments.left else None
        ticks = 20 * (seconds or _EFFECT_SECONDS)
    amplifier = arguments.integer(0, 255) if arguments.left else 0
    if arguments.left:
        arguments.choice(("true", "false"))
    arguments.end()
    for target in targets:
        # These act at once, and their duration is in ticks.
        times = seconds or 1
        if name == "instant_health":
            target.heal(times * (4 << amplifier))
        elif name == "saturation":
            vitals.feed(target, times * (amplifier + 1), 2.0 * times * (amplifier + 1))
        else:
            target.effects.add(name, amplifier, ticks)
    _report(arguments, "commands.effect.give.success", targets, before=(title_of(name),))


def _clear_effects(arguments: Arguments) -> None:
    targets = arguments.players_or_self()
    only = _effect_name(arguments) if arguments.left else None
    arguments.end()
    key = f"commands.effect.clear.{'specific' if only else 'everything'}"
    found = [
        (each, name) for each in targets for name in each.effects.active if only in (None, name)
    ]
    if not found:
        raise CommandError(f"{key}.failed")
    for target, name in found:
        target.effects.remove(name)
    _report(arguments, f"{key}.success", targets, before=(title_of(only),) if only else ())


def _effect_name(arguments: Arguments) -> str:
    return arguments.resource(arguments.server.game.effects.values(), "mob_effect")


def _report(
    arguments: Arguments,
    key: str,
    targets: Sequence[Entity],
    before: Sequence[object] = (),
    after: Sequence[object] = (),
) -> None:
    form, who = ("single", name_of(targets[0])) if len(targets) == 1 else ("multiple", len(targets))
    arguments.player.tell(f"{key}.{form}", *before, who, *after)
