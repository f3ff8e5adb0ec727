"""Reading a command line. A command reads all of it before changing anything."""

import re
from collections.abc import Collection

from actors.game import BlockPos, Box, Item, Vec3
from actors.game.names import with_namespace, without_namespace
from actors.sim.server.config import WORLD_BORDER
from actors.sim.server.entities.entities import Entity
from actors.sim.server.player.player import Player

LARGEST_INTEGER = 2**31 - 1
_WORD = re.compile(r"(?:[^ \[]|\[[^\]]*\]?)+")  # Brackets may hold spaces.
_SPAWN_DATA = re.compile(r'\{SpawnData:\{entity:\{id:"(?:minecraft:)?(\w+)"\}\}\}$')
_LOOT_TABLE = re.compile(r'\{LootTable:"(?:minecraft:)?chests/([a-z_/]+)"\}$')
_INTEGER = re.compile(r"-?[0-9]{1,10}")
_DECIMAL = re.compile(r"-?(?:[0-9]{1,10}\.?[0-9]*|\.[0-9]+)")
_DURATION = re.compile(rf"({_DECIMAL.pattern})([a-z]?)")
_SELECTOR = re.compile(r"@([spare])(?:\[(.*)\])?")
_VOLUME = ("x", "y", "z", "dx", "dy", "dz")
_TICKS_IN = (("", 1), ("t", 1), ("s", 20), ("d", 24000))
_LONGEST_QUOTE = 100


class CommandError(Exception):
    """A translation key and its arguments; `context` is the text at fault, if any."""

    def __init__(self, key: str, *details: object, context: str | None = None) -> None:
        super().__init__(key)
        self.key, self.context = key, context
        self.details = [str(detail)[:_LONGEST_QUOTE] for detail in details]


class Arguments:
    def __init__(self, player: Player, line: str) -> None:
        self.player = player
        self.server = player.server
        self.level = player.level
        """Where positions are. `/execute in` changes it."""
        self._line = line
        self._words = list(_WORD.finditer(line))
        self._read = 0

    @property
    def left(self) -> int:
        return len(self._words) - self._read

    def error(self, key: str, *details: object) -> CommandError:
        """An error at the word last read."""
        end = self._words[self._read - 1].end() if self._read else 0
        return CommandError(key, *details, context=self._line[:end][-_LONGEST_QUOTE:])

    def end(self) -> None:
        if self.left:
            self.word()
            raise self.error("command.unknown.argument")

    def peek(self) -> str:
        return self._words[self._read][0] if self.left else ""

    def word(self) -> str:
        if not self.left:
            raise self.error("command.unknown.command")
        self._read += 1
        return self._words[self._read - 1][0]

    def rest(self) -> str:
        self.word()
        return self._line[self._words[self._read - 1].start() :]

    def choice(self, options: Collection[str]) -> str:
        if (word := self.word()) not in options:
            raise self.error("command.unknown.argument")
        return word

    def integer(self, lowest: int, highest: int = LARGEST_INTEGER) -> int:
        if not _INTEGER.fullmatch(word := self.word()):
            raise self.error("command.unknown.argument")
        if int(word) < lowest:
            raise self.error("argument.integer.low", lowest, word)
        if int(word) > highest:
            raise self.error("argument.integer.big", highest, word)
        return int(word)

    def decimal(self, lowest: float, highest: float) -> float:
        if not _DECIMAL.fullmatch(word := self.word()):
            raise self.error("command.unknown.argument")
        if float(word) < lowest:
            raise self.error("argument.double.low", lowest, word)
        if float(word) > highest:
            raise self.error("argument.double.big", highest, word)
        return float(word)

    def ticks(self) -> int:
        if not (match := _DURATION.fullmatch(self.word())):
            raise self.error("command.unknown.argument")
        if (unit := dict(_TICKS_IN).get(match[2])) is None:
            raise self.error("argument.time.invalid_unit")
        if (ticks := round(float(match[1]) * unit)) < 0:
            raise self.error("argument.time.tick_count_too_low", 0, ticks)
        return ticks

    def coordinate(self, origin: float, *, centred: bool = False, whole: bool = False) -> float:
        """A number, or `~` and an offset from `origin`."""
        word = self.word()
        if word.startswith("~") and (word == "~" or _DECIMAL.fullmatch(word[1:])):
            return origin + float(word[1:] or 0)
        if not (_INTEGER if whole else _DECIMAL).fullmatch(word):
            raise self.error(f"argument.pos.missing.{'int' if whole else 'double'}")
        return float(word) + (0.5 if centred and "." not in word else 0.0)

    def point(self, *, whole: bool = False) -> Vec3:
        if 0 < self.left < 3:
            self._read = len(self._words)
            raise self.error("argument.pos3d.incomplete")
        x, y, z = self.player.position
        return Vec3(
            self.coordinate(x, centred=not whole, whole=whole),
            self.coordinate(y, whole=whole),
            self.coordinate(z, centred=not whole, whole=whole),
        )

    def cell(self) -> BlockPos:
        cell = self.point(whole=True).cell
        self.require_loaded(cell)
        return cell

    def require_loaded(self, cell: BlockPos) -> None:
        views = [player.view for player in self.level.players]
        if not (self.level.min_y <= cell.y <= self.level.max_y and is_inside_border(cell.centre)):
            raise CommandError("argument.pos.outofworld")
        seen = any(cell.chunk in view.sent or cell.chunk in view.pending for view in views)
        if not (seen and self.level.world.has(cell)):
            raise CommandError("argument.pos.unloaded")

    def resource(self, known: Collection[str], registry: str) -> str:
        if (name := without_namespace(self.word())) not in known:
            raise self.error(
                "argument.resource.not_found", with_namespace(name), f"minecraft:{registry}"
            )
        return name

    def item(self) -> Item:
        name = without_namespace(self.word())
        if "[" in name or "{" in name:  # Components are not read.
            raise self.error("command.unknown.argument")
        if name not in self.server.game.items:
            raise self.error("argument.item.id.invalid", with_namespace(name))
        return self.server.game.items.named(name)

    def loot_table(self) -> str | None:
        """That of the block which comes next."""
        return self._in_next(_LOOT_TABLE)

    def spawner_kind(self) -> str | None:
        """Likewise. No other NBT of a block is read."""
        return self._in_next(_SPAWN_DATA)

    def _in_next(self, pattern: re.Pattern[str]) -> str | None:
        found = pattern.search(self._words[self._read][0]) if self.left else None
        return found[1] if found else None

    def block(self) -> tuple[str, dict[str, str]]:
        """`oak_stairs[facing=east]`, checked."""
        plain = _SPAWN_DATA.sub("", _LOOT_TABLE.sub("", self.word()))
        typed, bracket, inside = plain.partition("[")
        name, blocks = without_namespace(typed), self.server.game.blocks
        if name not in blocks:
            raise self.error("argument.block.id.invalid", with_namespace(name))
        if bracket and not inside.endswith("]"):
            raise self.error("argument.block.property.unclosed")
        allowed, properties = blocks.named(name).properties, {}
        for pair in filter(None, inside[:-1].replace(" ", "").split(",")):
            key, _, value = pair.partition("=")
            if key not in allowed:
                raise self.error("argument.block.property.unknown", with_namespace(name), key)
            if value not in allowed[key]:
                raise self.error(
                    "argument.block.property.invalid", with_namespace(name), value, key
                )
            properties[key] = value
        return name, properties

    def entities(self) -> list[Entity]:
        """A name, a UUID, or a selector that filters by `type` and by volume."""
        word, server = self.word(), self.server
        online: list[Entity] = list(server.players.values())
        everyone = [e for level in server.levels.values() for e in level.entities.by_id.values()]
        if not word.startswith("@"):
            named = [each for name, each in server.players.items() if name.lower() == word.lower()]
            return [*named, *(each for each in everyone if str(each.uuid) == word.lower())]
        if not (match := _SELECTOR.fullmatch(word)):
            raise self.error("command.unknown.argument")
        found: list[Entity] = [self.player]
        if match[1] in "ae":
            found = online if match[1] == "a" else everyone
        elif match[1] == "r":
            found = [server.random.choice(online)]
        numbers = {}
        for option in filter(None, (match[2] or "").replace(" ", "").split(",")):
            key, _, value = option.partition("=")
            if key == "type":
                kind, negated = without_namespace(value.lstrip("!")), value.startswith("!")
                found = [each for each in found if (each.type.name == kind) != negated]
            elif key not in _VOLUME:
                raise self.error("argument.entity.options.unknown", key)
            elif _DECIMAL.fullmatch(value):
                numbers[key] = float(value)
            else:
                raise self.error("command.unknown.argument")
        if numbers.keys().isdisjoint(_VOLUME[3:]):
            return found
        here = zip("xyz", self.player.position, strict=True)
        start = {axis: numbers.get(axis, along) for axis, along in here}
        end = [along + numbers.get(f"d{axis}", 0.0) for axis, along in start.items()]
        far = (along + 1 for along in map(max, start.values(), end))
        volume = Box(*map(min, start.values(), end), *far)
        return [each for each in found if each.level is self.level and each.box.intersects(volume)]

    def entity(self) -> Entity:
        found = self.entities()
        if len(found) != 1:
            raise CommandError(f"argument.entity.{'toomany' if found else 'notfound.entity'}")
        return found[0]

    def holds(self, cell: BlockPos, block: tuple[str, dict[str, str]]) -> bool:
        """Whether the cell matches what `block` read."""
        world, (name, wanted) = self.level.world, block
        return world.name(cell) == name and wanted.items() <= world.properties(cell).items()

    def players(self) -> list[Player]:
        ids = {entity.id for entity in self.entities()}
        if found := [player for player in self.server.players.values() if player.id in ids]:
            return found
        raise CommandError("argument.entity.notfound.player")

    def players_or_self(self) -> list[Player]:
        return self.players() if self.left else [self.player]


def title_of(name: str) -> str:
    return name.replace("_", " ").title()


def name_of(entity: Entity) -> str:
    return entity.name if isinstance(entity, Player) else title_of(entity.type.name)


def is_inside_border(point: Vec3) -> bool:
    return max(map(abs, point)) < WORLD_BORDER
