"""What a finished homestead has, judged from the server's state alone."""

from collections.abc import Iterator

import attrs

from actors.game import BlockPos, Face
from actors.sim.server import Player, Server
from actors.sim.server.blocks import chests
from actors.sim.server.blocks.traits import CUBE
from actors.sim.server.entities.mobs.mob import Mob

ARMOUR = ("iron_helmet", "iron_chestplate", "iron_leggings", "iron_boots")
FEWEST_WHEAT = 9
_LARGEST_ROOM, _LARGEST_PEN, _ACROSS_A_PEN = 400, 40, 10.0
_KINDS = {
    "stone": ("cobblestone", "cobbled_deepslate", "granite", "diorite", "andesite", "tuff"),
    "wood": ("_log", "_planks"),
    "ore": ("raw_iron", "raw_copper", "raw_gold", "_ingot", "diamond"),
    "monsters' drops": ("rotten_flesh", "bone", "gunpowder", "spider_eye"),
}
"""By the ends of names. Only what anybody would keep together; any other item is its own kind."""


@attrs.define
class Holding:
    """What `player` has made, wherever that is."""

    server: Server
    player: Player
    _calves: set[Mob] = attrs.Factory(set)

    def watch(self) -> None:
        """Call it every few seconds: a calf may be grown by the end."""
        self._calves |= {cow for cow in self._cows() if cow.baby}

    def lacks(self) -> list[str]:
        self.watch()
        faults = self._shelter(), self._field(), self._herd(), self._armour(), self._chests()
        return [fault for fault in faults if fault]

    def _placed(self, ending: str) -> list[BlockPos]:
        """Those that still stand."""
        world, log = self.server.world, self.server.block_log
        made = (c for c in log if world.blocks.of_state(c.new).name.endswith(ending))
        cells = dict.fromkeys(change.pos for change in made if change.player == self.player.name)
        return [cell for cell in cells if world.name(cell).endswith(ending)]

    def _shelter(self) -> str | None:
        level, fault = self.server.overworld, "no bed"
        for bed in self._placed("_bed"):
            if (room := self._room(bed)) is None:
                fault = "the bed is not in a closed room with a door"
            elif not level.light.block(bed) or any(map(level.spawner.could_spawn_monster, room)):
                fault = "the room is dark"
            else:
                return None
        return fault

    def _room(self, bed: BlockPos) -> list[BlockPos] | None:
        """Only whole blocks and shut doors close one."""
        world, room, seen, has_door = self.server.world, [bed], {bed}, False
        for here in room:
            for cell in {here.beside(face) for face in Face} - seen:
                seen.add(cell)
                if world.name(cell).endswith("_door") and world.properties(cell)["open"] == "false":
                    has_door = True
                elif not world.traits[world.get(cell)] & CUBE:
                    room.append(cell)
            if len(room) > _LARGEST_ROOM:
                return None
        return room if has_door else None

    def _field(self) -> str | None:
        soil = [self.server.block_name(cell.beside(Face.DOWN)) for cell in self._placed("wheat")]
        sown = soil.count("farmland")
        return f"only {sown} wheat on farmland" if sown < FEWEST_WHEAT else None

    def _cows(self) -> list[Mob]:
        return [mob for mob in self.server.mobs if mob.type.name == "cow" and mob.alive]

    def _herd(self) -> str | None:
        """The simulator has no calves but those that are bred."""
        if not self._calves:
            return "no calf was born"
        shut_in = [cow for cow in self._cows() if cow.routes.is_shut_in(cow.position, _LARGEST_PEN)]
        for gate in self._placed("_fence_gate"):
            herd = {cow for cow in shut_in if cow.position.distance(gate.centre) <= _ACROSS_A_PEN}
            if herd & self._calves and len(herd - self._calves) >= 2:
                return None
        return "the calf and its parents are not shut in a pen"

    def _armour(self) -> str | None:
        held = {stack.name for stack in self.player.slots if stack}
        missing = [piece for piece in ARMOUR if piece not in held]
        return f"no {', '.join(missing)}" if missing else None

    def _chests(self) -> str | None:
        """A double chest is one."""
        world = self.server.world
        stores = {tuple(chests.halves(world, cell)) for cell in self._placed("chest")}
        kinds = [held for store in stores if (held := set(self._kinds_in(store)))]
        if len(kinds) < 2:
            return "fewer than two chests hold anything"
        split = sorted(kind for kind in set().union(*kinds) if sum(kind in k for k in kinds) > 1)
        return f"more than one chest holds {', '.join(split)}" if split else None

    def _kinds_in(self, halves: tuple[BlockPos, ...]) -> Iterator[str]:
        for name in (
            stack.name for cell in halves for stack in self.server.contents(cell) if stack
        ):
            yield next((kind for kind, ends in _KINDS.items() if name.endswith(ends)), name)
