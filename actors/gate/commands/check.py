"""Which words of each command name places, players and other commands."""

import re
from types import MappingProxyType

import attrs

from actors.gate.commands import changes
from actors.gate.commands.source import Source
from actors.gate.commands.syntax import name_in, readings, words_of
from actors.gate.mobs import is_hostile
from actors.runtime import BodyError, Reason
from actors.world import World
from actors.world.limits import Area, Limits

_TALK = (
    *("say", "tell", "msg", "w", "me", "teammsg", "tm", "r", "reply", "whisper"),
    *("login", "l", "register", "list", "help", "seed", "locate"),
)
"""The rest of the line is only text, and nothing changes."""
_RUNS_UNSEEN = ("function", "schedule", "sudo", "debug", "test", "datapack", "reload")
_PAYLOAD = re.compile(r"""(?i:run_command)|[{,]\s*["']?Command["']?\s*:|^\S*data\s.*\bCommand\b""")
_TARGET_AT = MappingProxyType(
    dict.fromkeys(("kill", "clear", "damage", "spawnpoint", "ride", "rotate", "attribute"), 0)
    | dict.fromkeys(("kick", "ban", "ban-ip", "deop", "smite", "burn", "tphere"), 0)
    | dict.fromkeys(("gamemode", "spectate", "xp", "experience", "advancement", "recipe"), 1)
    | {"effect": 1, "enchant": 0, "transfer": 2}
)
"""Commands that can harm an entity, and which argument names it."""
_ALSO_HARMFUL = ("tp", "teleport", "spreadplayers", "item", "loot", "summon", "fill", "setblock")
_HARMFUL = re.compile(rf"(?i)\b({'|'.join((*_TARGET_AT, *_RUNS_UNSEEN, *_ALSO_HARMFUL))})\b")
_KIND_EFFECTS = (
    *("speed", "haste", "strength", "instant_health", "jump_boost", "regeneration", "resistance"),
    *("fire_resistance", "water_breathing", "invisibility", "night_vision", "health_boost"),
    *("absorption", "saturation", "luck", "slow_falling", "conduit_power", "dolphins_grace"),
    "hero_of_the_village",
)
_HIGHEST_KIND_LEVEL = 28
"""Healing overflows into harm from the amplifier 29."""
_CONDITION_WORDS = MappingProxyType(
    {"biome": 4, "block": 4, "blocks": 10, "loaded": 3, "stopwatch": 2}
    | dict.fromkeys(("dimension", "entity", "function", "predicate"), 1)
)
_STORE_WORDS = MappingProxyType({"block": 6, "entity": 4, "storage": 4, "score": 2, "bossbar": 2})


def check_command(command: str, limits: Limits, world: World | None) -> None:
    """Raises `BodyError`. `world` is None until we have spawned.

    A command that we do not know, such as a plugin's, is left to whoever allowed it.
    """
    _check(Source.ours(limits, world), words_of(command))


def _check(source: Source, words: list[str]) -> None:
    first, *rest = words or [""]
    name = name_in(first.lstrip("/"))
    if name in _TALK and not first.startswith("/"):
        return
    source.limits.check_not_halted()
    what = f"/{name}"
    if first.startswith("/") or first.lower().startswith("worldedit:"):
        changes.check_unknown_place(source, "a WorldEdit command")
    texts = list(readings(" ".join(words)))
    if name not in ("execute", "return") and any(map(_PAYLOAD.search, texts)):
        _check_runs_unseen(source, f"the command inside {what}")
        if any(_HARMFUL.search(text.partition(" ")[2]) for text in texts):
            source.limits.check_pvp(f"the command inside {what} could harm a player")
    plain = [word.lower() for word in rest]
    match name, plain:
        case "execute", _:
            _check_execute(source, rest)
        case "return", ["run", *_]:
            _check_runs(source, "/return run")
            _check(source, rest[1:])
        case _ if name in _RUNS_UNSEEN:
            _check_runs_unseen(source, what)
        case "setblock" | "fill", _:
            corners = 1 if name == "setblock" else 2
            block = rest[3 * corners : 3 * corners + 1] or ["air"]
            changes.check_blocks(source, source.box(rest, corners), block, what)
        case "clone", _:
            _check_clone(source, rest)
        case "fillbiome", _:
            box = source.box(rest, 2)
            changes.check_box(source, box and box.grown(3), what)  # Biomes come in cubes of 4.
        case "place", _:
            changes.check_unknown_place(source, what)
        case ("item" | "loot" | "data", [action, "block", *_]) if action != "get":
            changes.check_box(source, source.box(rest[2:]), what)
            if name == "data" and re.search(r"Spawn(Data|Potentials)|\bmode\b", texts[-1]):
                changes.check_unknown_place(source, what)
        case "loot", ["insert", *_]:
            changes.check_box(source, source.box(rest[1:]), what)
        case ("item" | "loot", [_, "entity", _, *_]):
            _check_harm(source, rest[2], what)
        case ("data", [action, "entity", _, *_]) if action != "get":
            _check_altered(source, rest[2], what)
        case "summon", [kind, *_]:
            box = source.box(rest[1:] or ["~"] * 3)
            changes.check_entity(source, box, name_in(kind), " ".join(rest[4:]), what)
        case "tp" | "teleport", _:
            _check_teleport(source, rest)
        case "spreadplayers", [_, *_]:
            _check_harm(source, rest[-1], what)
        case ("worldborder", [action, *_]) if action not in ("get", "warning"):
            source.limits.check_pvp("moving the border could hurt any player")
        case _ if name in _TARGET_AT and not _is_kind(name, plain):
            _check_harm(source, next(iter(rest[_TARGET_AT[name] :]), "@s"), what)


def _is_kind(name: str, plain: list[str]) -> bool:
    """Whether it only gives or asks."""
    match name, plain:
        case "effect", ["give", _, effect, *more]:
            level = more[1] if len(more) > 1 else "0"
            mild = level.isdecimal() and int(level) <= _HIGHEST_KIND_LEVEL
            return name_in(effect) in _KIND_EFFECTS and mild
        case "xp" | "experience", ["add", _, amount, *_]:
            return amount.isdecimal()
        case "enchant", [_, enchantment, *_]:
            return "curse" not in enchantment
        case "xp" | "experience" | "advancement" | "recipe", [action, *_]:
            return action in ("query", "grant") or (name, action) == ("recipe", "give")
        case "attribute", [_, _, "get", *_]:
            return True
        case "clear", [_, _, "0"]:
            return True
    return False


def _check_runs(source: Source, what: str) -> None:
    if not source.limits.allow_all_commands:
        raise BodyError(
            f"{what} could be any command, so it needs allowAllCommands",
            reason=Reason.NOT_ALLOWED,
            hint="run the inner command by itself; only the user may set allowAllCommands",
        )


def _check_runs_unseen(source: Source, what: str) -> None:
    _check_runs(source, what)
    changes.check_unknown_place(attrs.evolve(source, dimension=None), what)


def _check_harm(source: Source, target: str, what: str) -> None:
    if source.may_be_another_player(target):
        source.limits.check_pvp(f"{what} could reach another player")
    world = source.world
    if world is None or source.is_us(target) or not source.limits.areas_in(world.dimension):
        return
    for entity in world.entities:
        spared = entity.type.name != "player" and not is_hostile(entity)
        if spared and source.may_match(target, entity):
            source.limits.check_unprotected(entity.position.cell, world.dimension, what)


def _check_altered(source: Source, target: str, what: str) -> None:
    """Data can put an entity anywhere, and give it any power. The game lets no player's change."""
    if changes.is_destructive(source.kind_of(target)):
        changes.check_unknown_place(attrs.evolve(source, dimension=None), what)
    _check_harm(
        attrs.evolve(source, limits=attrs.evolve(source.limits, _allow_pvp=True)), target, what
    )


def _check_teleport(source: Source, words: list[str]) -> None:
    is_place = all(re.fullmatch(r"[~^]?-?[\d.]*", word) for word in words)
    alone = len(words) <= 1 or (len(words) in (3, 5) and is_place)
    target, *to = ["@s", *words] if alone else words
    _check_harm(source, target, "/tp")
    if (kind := source.kind_of(target)) != "player":
        box = source.box(["~"] * 3 if len(to) == 1 and source.is_us(to[0]) else to)
        changes.check_entity(source, box, kind or "tnt", "", "/tp")


def _check_clone(source: Source, words: list[str]) -> None:
    origin, words = _in_dimension(source, "from", words)
    copied = origin.box(words, 2)
    destination, words = _in_dimension(source, "to", words[6:])
    box = destination.box(words)
    if box and copied:
        size = (high - low for low, high in zip(copied.low, copied.high, strict=True))
        box = Area(box.low, box.high.offset(*size))
    blocks = changes.blocks_in(origin, copied)
    if any(name.endswith("command_block") for name in blocks):
        _check_runs_unseen(source, "what the copied command block holds")
    changes.check_blocks(destination, copied and box, blocks, "/clone")
    if "move" in map(str.lower, words):
        changes.check_blocks(origin, copied, ["air"], "/clone")


def _in_dimension(source: Source, keyword: str, words: list[str]) -> tuple[Source, list[str]]:
    if len(words) < 2 or words[0].lower() != keyword:
        return source, words
    return attrs.evolve(source, dimension=_dimension(words[1])), words[2:]


def _dimension(word: str) -> str:
    return word.lower().removeprefix("minecraft:")


def _check_execute(source: Source, words: list[str]) -> None:
    while words:
        if words[0].lower() == "run":
            _check_runs(source, "what follows /execute run")
            return _check(source, words[1:])
        source, used = _step(source, words)
        words = words[used:]
    return None


def _step(source: Source, words: list[str]) -> tuple[Source, int]:
    """After one clause of /execute, and how many words that took."""
    match [word.lower() for word in words]:
        case ["as", _, *_]:
            if words[1].startswith("@s"):
                return source, 2
            return attrs.evolve(source, executor=None if source.is_us(words[1]) else words[1]), 2
        case ["on", *_]:
            return attrs.evolve(source, executor="@e"), 2
        case ["at", _, *_]:
            ours = source.is_us(words[1])
            moved = Source.ours(source.limits, source.world if ours else None)
            return attrs.evolve(moved, world=source.world, executor=source.executor), 2
        case ["in", name, *_]:
            # Between dimensions of different scales, the position is scaled too.
            position = source.position if _dimension(name) == source.dimension else None
            return attrs.evolve(source, dimension=_dimension(name), position=position), 2
        case ["positioned", "as" | "over", *_]:
            return attrs.evolve(source, position=None), 3
        case ["positioned", *_]:
            # A whole x or z means the middle of the block.
            x, y, z = [*words[1:4], "", "", ""][:3]
            x, z = (f"{int(w) + 0.5}" if re.fullmatch(r"-?\d{1,9}", w) else w for w in (x, z))
            return attrs.evolve(source, position=source.point([x, y, z])), 4
        case ["align", *_]:
            return attrs.evolve(source, leeway=source.leeway + 1), 2
        case ["anchored" | "rotated" | "facing" as clause, *_]:
            used = {"anchored": 2, "rotated": 3, "facing": 4}[clause]
            return attrs.evolve(source, angles=None), used
        case ["summon", kind, *_]:
            _check(source, ["summon", kind])
            return attrs.evolve(source, executor=f"@e[type={kind}]"), 2
        case ["store", _, kind, _, *_] if kind in _STORE_WORDS:
            if kind in ("block", "entity"):
                _check(source, ["data", "merge", *words[2 : 3 + _STORE_WORDS[kind]]])
            return source, 3 + _STORE_WORDS[kind]
        case ["if" | "unless", "score", _, _, test, *_]:
            return source, 6 if test == "matches" else 7
        case ["if" | "unless", "data" | "items" as kind, holder, *_]:
            return source, (7 if holder == "block" else 5) + (kind == "items")
        case ["if" | "unless", kind, *_] if kind in _CONDITION_WORDS:
            if kind == "function":
                _check_runs_unseen(source, "a function")
            return source, 2 + _CONDITION_WORDS[kind]
    _check_runs_unseen(source, "an /execute that we cannot read")
    source.limits.check_pvp("an /execute that we cannot read could harm a player")
    return source, len(words)
